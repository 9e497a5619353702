//! All the guessing: from the flags and the start of an input to its [`Layout`].
//!
//! The evidence is flags, names and spelling. Nothing here asks whether a board is valid or a label is right.

mod columns;
mod grid;
mod header;
pub mod json;
#[cfg(feature = "cli")]
pub mod labels;
pub mod moves;
pub mod names;
pub mod rivals;
mod sheet;
#[cfg(feature = "cli")]
mod spelling;

use header::Header;

use super::diagnosis::why_no_board;
use super::error::InputError;
use super::grid::start::starts_here;
use super::input::Input;
use super::json::parser::start_of_literal;
use super::layout::{Above, GridStyle, Layout, Placement, Rows, Sheet};
use super::sheet::arff;
use super::source::HEAD_BYTES;
use super::{count, prose};
use crate::notation::split::split;
use crate::notation::symbol::Notation;
use crate::notation::{Dialect, ParseError, line};

/// How many titles may stand above the first record.
const MAX_TITLES: usize = 20;
/// How many lines are tried in search of one that shows the dialect, or the columns.
const MAX_LINES: usize = 64;

/// Decides how `input` is read, by its first record that can be. It leaves the input at its start.
pub(super) fn layout(input: &mut Input) -> Result<Layout, InputError> {
    let mut sniffer = Sniffer::default();
    input.source.keep();
    let form =
        sniffer.find_record(input).map_err(|error| InputError::Malformed(input.source.line(), error))?;
    let first = form.as_ref().and_then(|_| input.source.head()).unwrap_or_default().to_owned();
    let (dialect, rows) = form.map_or_else(|| sniffer.give_up(input), Ok)?;
    let notation = &input.notation;
    let above = sniffer.into_above(notation, &first, rows.as_ref().map(|rows| &rows.sheet));
    let has_blank_boards = match &rows {
        Some(rows) => sheet::has_blank_boards(notation, rows, &first),
        None => dialect == Dialect::Lines && !prose::shows_empties(notation, &first),
    };
    // Among other records, each literal stands alone.
    let is_plain = !first.is_empty() && start_of_literal(notation, &first).is_none();
    let json = is_plain.then(|| json::of_flags(notation));
    let grids = if dialect == Dialect::Grids { grid::style(input) } else { GridStyle::default() };
    input.source.rewind();
    (input.count, input.blanks) = (None, 0);
    Ok(Layout { dialect, above, has_blank_boards, rows, grids, json })
}

type Form = (Dialect, Option<Rows>);

/// The lines that have shown no dialect so far.
#[derive(Default)]
struct Sniffer {
    /// Those whose part is plain.
    above: Vec<(u64, Above)>,
    /// The others are titles, a header or damaged records. Only the record under them tells which.
    unknown: Vec<(u64, String)>,
    /// The one that is spelled as a header.
    header: Option<Header>,
}

impl Sniffer {
    fn find_record(&mut self, input: &mut Input) -> Result<Option<Form>, ParseError> {
        let named = input.notation.options.dialect;
        while self.unknown.len() < MAX_LINES && input.pass_empty_lines() && !input.source.has_kept_enough() {
            let (line, head) = (input.source.line(), input.source.head().unwrap_or_default());
            let is_json = head.starts_with('{')
                || head.len() > HEAD_BYTES && start_of_literal(&input.notation, head).is_some();
            if named.is_none_or(|named| named == Dialect::Json) && is_json {
                return Ok(Some((Dialect::Json, None)));
            }
            let Some(text) = input.source.peek(0).map(str::to_owned) else { break };
            let is_under_words = self.unknown.last().is_some_and(|(above, words)| {
                above + 1 == line && !prose::resembles_board(&input.notation, words)
            });
            let is_padded_title = prose::is_padded_title(&input.notation, &text);
            // The first field of a row may start as a comment does.
            let may_be_row = self
                .header
                .as_ref()
                .is_some_and(|header| header.is_telling && header.over(input, &text).is_some());
            if prose::is_comment(&input.notation, &text) && !may_be_row {
            } else if is_under_words && is_underline(input, &text) && !starts_here(input, sheet::is_row) {
                self.above.push((line, Above::Title));
            } else if arff::is_declaration(&text) {
                self.above.push((line, Above::Header));
                Header::declare(&mut self.header, line, &text);
            } else if let Some(rows) = self.header.as_ref().and_then(|header| header.over(input, &text)) {
                return Ok(Some((Dialect::Csv, Some(rows))));
            } else if self.header.as_ref().is_some_and(|header| header.claims(&input.notation, &text)) {
                self.unknown.push((line, text));
            } else if count::read(input) {
                self.above.push((line, Above::Count));
                continue;
            } else if !is_padded_title && let Some(form) = recognise(input, &text)? {
                return Ok(Some(form));
            } else if prose::is_empty_row(&text) {
                self.above.push((line, Above::Header));
            } else {
                let may_be_header = !is_padded_title && named.is_none_or(|named| named == Dialect::Csv);
                let header = may_be_header.then(|| Header::of(&input.notation, line, &text)).flatten();
                self.header = header.filter(|new| new.outranks(self.header.as_ref())).or(self.header.take());
                self.unknown.push((line, text));
            }
            input.source.skip(1);
            input.blanks = 0;
        }
        Ok(None)
    }

    /// The form of an input whose start has no record that can be read.
    fn give_up(&self, input: &mut Input) -> Result<Form, InputError> {
        let notation = &input.notation;
        let dialect = notation.options.dialect.unwrap_or(Dialect::Lines);
        let under = |header: &Header| {
            let is_row =
                |(line, text): &&(u64, String)| *line > header.line && header.has_room_for(notation, text);
            self.unknown.iter().find(is_row).map(|(line, text)| header.over_damaged(notation, *line, text))
        };
        if let Some(rows) = self.header.as_ref().and_then(under) {
            return Ok((
                Dialect::Csv,
                Some(rows.map_err(|(line, error)| InputError::Malformed(line, error))?),
            ));
        }
        let is_full = self.unknown.len() == MAX_LINES || input.source.has_kept_enough();
        match self.unknown.iter().find(|(_, text)| !is_title(notation, text)) {
            None if !is_full => {
                input.source.finish()?;
                let why = |(line, text): &(u64, String)| {
                    (
                        *line,
                        sheet::of_row(notation, text).err().unwrap_or_else(|| why_no_board(notation, text)),
                    )
                };
                let is_header = self.header.as_ref().is_some_and(|header| header.is_whole(notation));
                Err(InputError::NoBoard(self.unknown.first().filter(|_| !is_header).map(why)))
            }
            None => Ok((dialect, None)),
            // If the board's columns are in doubt or missing, all rows would fail alike.
            Some((line, text)) => {
                let rows =
                    sheet::of_row(notation, text).map_err(|error| InputError::Malformed(*line, error))?;
                Ok((dialect, rows.filter(|_| notation.options.entry_columns().is_some())))
            }
        }
    }

    /// The lines that are no records, now that the `first` record is known, and the `sheet` if it is a row of one.
    fn into_above(mut self, notation: &Notation, first: &str, sheet: Option<&Sheet>) -> Vec<(u64, Above)> {
        let header = self.header.as_ref();
        let (is_used, mut is_damaged) = (sheet.is_some_and(|sheet| sheet.has_header), false);
        for (count, (line, text)) in self.unknown.iter().enumerate() {
            if let Some(header) = header.filter(|header| is_used && *line >= header.line) {
                self.above.extend((*line == header.line).then_some((*line, Above::Header)));
                continue;
            }
            // Only the header under it can show that `OXO results` is a title.
            let is_above_header = header.is_some_and(|header| *line < header.line && header.is_telling);
            let is_like_rows = is_like_record(notation, text, first)
                || sheet.is_some_and(|sheet| {
                    !is_used && sheet.has_columns() && text.contains(sheet.separator) && sheet.fits(text)
                });
            let is_title = prose::is_padded_title(notation, text)
                || is_above_header && prose::has_word(text)
                || is_title(notation, text) && !is_like_rows && (!is_damaged || prose::is_caption(text));
            is_damaged |= !is_title;
            self.above.extend((is_title && count < MAX_TITLES).then_some((*line, Above::Title)));
        }
        self.above.sort_by_key(|above| above.0);
        self.above
    }
}

/// The form whose first record is the current line, `text`.
///
/// Only a line that cannot be a whole record waits for the lines after it.
fn recognise(input: &mut Input, text: &str) -> Result<Option<Form>, ParseError> {
    let (named, is_flagged) =
        (input.notation.options.dialect, input.notation.options.entry_columns().is_some());
    let allows = |dialect| named.is_none_or(|named| named == dialect);
    if !is_flagged && allows(Dialect::Grids) && starts_here(input, sheet::is_row) {
        return Ok(Some((Dialect::Grids, None)));
    }
    // With a board in brackets and a label after it, a line is a row if the options count its columns.
    let has_fields =
        || [',', '\t', ';'].into_iter().any(|char| split(text.trim_end_matches(char), char).len() > 1);
    let is_literal = start_of_literal(&input.notation, text).is_some()
        && !prose::is_bracketed_title(text)
        && !(is_flagged && !text.contains('{') && has_fields());
    if is_literal && named != Some(Dialect::Csv) {
        return Ok(Some((named.unwrap_or(Dialect::Json), None)));
    }
    if allows(Dialect::Csv) && header::numbers_the_columns(input, text) {
        return Ok(None);
    }
    if !is_flagged && line::read(&input.notation, text).is_ok() {
        // Nothing but separators is the empty board only among boards that leave their empty cells blank.
        let shows_more = |next: &str| {
            prose::shows_empties(&input.notation, next) || line::read(&input.notation, next).is_err()
        };
        let is_gap = prose::is_empty_row(text) && input.source.peek(1).is_some_and(shows_more);
        return Ok((!is_gap).then_some((named.unwrap_or(Dialect::Lines), None)));
    }
    let Some(rows) = sheet::of_first_row(input, text)? else { return Ok(None) };
    let is_words =
        !is_flagged && matches!(rows.placement, Placement::Board(_)) && rows.sheet.separator == ' ';
    let dialect = named.unwrap_or(if is_words { Dialect::Lines } else { Dialect::Csv });
    Ok(Some((dialect, (dialect == Dialect::Csv || dialect == Dialect::Lines && !is_words).then_some(rows))))
}

/// Whether `text` is spelled as a title, and not as a record that is damaged.
fn is_title(notation: &Notation, text: &str) -> bool {
    if prose::is_rule(text) {
        return !text.contains(['-', '_']) || text.trim().len().abs_diff(notation.game.cell_count()) > 1;
    }
    let is_cells = line::read(notation, text).map_or_else(|error| error.is_near_miss(), |_| true);
    let is_numbers = text.trim_start().starts_with(|char: char| char.is_ascii_digit())
        && (notation.options.entry_columns().is_some() || !prose::has_word(text));
    !(is_cells || is_numbers || prose::is_labelled(text)) && prose::is_prose(notation, text)
}

/// Whether `text` is about as long as a `record`, and is mostly cells, of which it lacks no more than one.
fn is_like_record(notation: &Notation, text: &str, record: &str) -> bool {
    let cells = || notation.characters(text).iter().filter(|token| token.is_known()).count();
    text.len().abs_diff(record.len()) <= 2
        && cells() >= (text.len() / 2).max(notation.game.cell_count().max(5) - 1)
}

/// Whether `text`, which follows a title or a header, is a rule. It may be the empty board only where the
/// board after it writes its empty cells as dashes too.
fn is_underline(input: &mut Input, text: &str) -> bool {
    let is_dashed_board = |next: &str| {
        let is_alike = next.contains(['-', '_']) && !next.contains(['.', '/']) && text.len() == next.len();
        is_alike && line::read(&input.notation, next).is_ok()
    };
    prose::is_rule(&text.replace([',', ';'], " ")) && !input.source.peek(1).is_some_and(is_dashed_board)
}
