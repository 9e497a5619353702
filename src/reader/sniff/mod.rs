//! All the guessing: from the flags and the start of an input to its [`Layout`].
//!
//! The evidence is flags, names and spelling. Nothing here asks whether a board is valid or a label is right.

mod columns;
pub mod diagnosis;
pub mod grid;
mod header;
pub mod json;
pub mod moves;
pub mod names;
pub mod rivals;
mod sheet;

use header::Header;

use super::json::{is_certain, start_of_literal};
use super::layout::{Above, Layout, Sheet};
use super::placement::Placement;
use super::sheet::arff;
use super::{Input, InputError, count, prose};
use crate::notation::split::split;
use crate::notation::symbol::Notation;
use crate::notation::{Dialect, line};

/// How many titles may stand above the first record.
const MAX_TITLES: usize = 20;
/// How many lines are tried in search of one that shows the dialect, or the columns.
const MAX_LINES: usize = 64;

/// Decides how `input` is read, by its first record that can be. It leaves the input at its start.
pub(super) fn layout(input: &mut Input) -> Result<Layout, InputError> {
    let mut sniffer = Sniffer::default();
    input.source.keep();
    let (dialect, sheet) = match sniffer.find_record(input)? {
        Some(form) => form,
        None => sniffer.give_up(input)?,
    };
    input.source.rewind();
    (input.count, input.blanks) = (None, 0);
    let above = sniffer.into_above(&input.notation, sheet.as_ref());
    Ok(Layout { dialect, above, sheet })
}

type Form = (Dialect, Option<Sheet>);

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
    fn find_record(&mut self, input: &mut Input) -> Result<Option<Form>, InputError> {
        let named = input.notation.options.dialect;
        while self.unknown.len() < MAX_LINES && input.pass_empty_lines() && !input.source.has_kept_enough() {
            let (line, head) = (input.source.line(), input.source.head().unwrap_or_default());
            if named.is_none_or(|named| named == Dialect::Json) && is_certain(&input.notation, head) {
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
            } else if is_under_words && is_underline(input, &text) && !grid::starts_here(input) {
                self.above.push((line, Above::Title));
            } else if arff::is_declaration(&text) {
                self.above.push((line, Above::Header));
                Header::declare(&mut self.header, line, &text);
            } else if let Some(sheet) = self.header.as_ref().and_then(|header| header.over(input, &text)) {
                return Ok(Some((Dialect::Csv, Some(sheet))));
            } else if self.header.as_ref().is_some_and(|header| header.claims(&input.notation, &text)) {
                self.unknown.push((line, text));
            } else if count::read(input) {
                self.above.push((line, Above::Count));
                continue;
            } else if !is_padded_title && let Some(form) = recognise(input, &text) {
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
        if let Some(header) = &self.header
            && self
                .unknown
                .iter()
                .any(|(line, text)| *line > header.line && header.has_room_for(notation, text))
        {
            let sheet = header.sheet(notation).map_err(|error| InputError::Malformed(header.line, error))?;
            return Ok((Dialect::Csv, Some(sheet)));
        }
        let is_full = self.unknown.len() == MAX_LINES || input.source.has_kept_enough();
        match self.unknown.iter().find(|(_, text)| !is_title(notation, text)) {
            None if !is_full => {
                input.source.finish()?;
                let why = |(line, text): &(u64, String)| (*line, diagnosis::why_no_board(notation, text));
                let is_header = self
                    .header
                    .as_ref()
                    .is_some_and(|header| header.is_telling && header.sheet(notation).is_ok());
                Err(InputError::NoBoard(self.unknown.first().filter(|_| !is_header).map(why)))
            }
            // If the columns that a flag names are missing, all rows would fail alike.
            Some((line, text)) if notation.options.entry_columns().is_some() => Ok((
                dialect,
                sheet::of_row(notation, text).map_err(|error| InputError::Malformed(*line, error))?,
            )),
            _ => Ok((dialect, None)),
        }
    }

    /// The lines that are no records, now that the records are known to be rows of `sheet`, or none.
    fn into_above(mut self, notation: &Notation, sheet: Option<&Sheet>) -> Vec<(u64, Above)> {
        let header = self.header.as_ref();
        let (is_used, mut is_damaged) = (sheet.is_some_and(|sheet| sheet.has_header), false);
        for (count, (line, text)) in self.unknown.iter().enumerate() {
            if let Some(header) = header.filter(|header| is_used && *line >= header.line) {
                self.above.extend((*line == header.line).then_some((*line, Above::Header)));
                continue;
            }
            // Only the header under it can show that `OXO results` is a title.
            let is_above_header = header.is_some_and(|header| *line < header.line && header.is_telling);
            let is_like_rows = sheet.is_some_and(|sheet| !is_used && sheet.has_columns() && sheet.fits(text));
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
fn recognise(input: &mut Input, text: &str) -> Option<Form> {
    let (named, is_flagged) =
        (input.notation.options.dialect, input.notation.options.entry_columns().is_some());
    let allows = |dialect| named.is_none_or(|named| named == dialect);
    if !is_flagged && allows(Dialect::Grids) && grid::starts_here(input) {
        return Some((Dialect::Grids, None));
    }
    // With a board in brackets and a label after it, a line is a row if the options count its columns.
    let has_fields =
        || [',', '\t', ';'].into_iter().any(|char| split(text.trim_end_matches(char), char).len() > 1);
    let is_literal = start_of_literal(&input.notation, text).is_some()
        && !prose::is_bracketed_title(text)
        && !(is_flagged && !text.contains('{') && has_fields());
    if is_literal && named != Some(Dialect::Csv) {
        return Some((named.unwrap_or(Dialect::Json), None));
    }
    if allows(Dialect::Csv) && header::numbers_the_columns(input, text) {
        return None;
    }
    if !is_flagged && line::read(&input.notation, text).is_ok() {
        // Nothing but separators is the empty board only among boards that leave their empty cells blank.
        let shows_more = |next: &str| {
            prose::shows_empties(&input.notation, next) || line::read(&input.notation, next).is_err()
        };
        let is_gap = prose::is_empty_row(text) && input.source.peek(1).is_some_and(shows_more);
        return (!is_gap).then_some((named.unwrap_or(Dialect::Lines), None));
    }
    let sheet = sheet::of_first_row(input, text).filter(|sheet| sheet.has_entry(&input.notation, text))?;
    let is_words =
        !is_flagged && matches!(sheet.placement, Some(Placement::Board(_))) && sheet.separator == ' ';
    let dialect = named.unwrap_or(if is_words { Dialect::Lines } else { Dialect::Csv });
    Some((dialect, (dialect == Dialect::Csv || dialect == Dialect::Lines && !is_words).then_some(sheet)))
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

/// Whether `text`, which follows a title or a header, is a rule. It may be the empty board only where the
/// board after it writes its empty cells as dashes too.
fn is_underline(input: &mut Input, text: &str) -> bool {
    let is_dashed_board = |next: &str| {
        let is_alike = next.contains(['-', '_']) && !next.contains(['.', '/']) && text.len() == next.len();
        is_alike && line::read(&input.notation, next).is_ok()
    };
    prose::is_rule(&text.replace([',', ';'], " ")) && !input.source.peek(1).is_some_and(is_dashed_board)
}
