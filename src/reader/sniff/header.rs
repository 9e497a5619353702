//! Whether a line is a header. Only its names can show that, so that a damaged row never passes for one.

use super::columns;
use super::names::{self, BOARD_NAMES, Clue};
use super::sheet::{WHOLE_LINE, check_width, named_placement, rows_of};
use crate::notation::error::Problem;
use crate::notation::split::{SEPARATORS, split};
use crate::notation::symbol::{Notation, Token};
use crate::notation::vocabulary::{is_label, plain_words};
use crate::notation::{ParseError, plain_name};
use crate::reader::diagnosis::why_no_board;
use crate::reader::input::Input;
use crate::reader::layout::{Rows, Sheet};
use crate::reader::prose;
use crate::reader::sheet::{arff, texts};

/// A line that is spelled as a header. It is one if rows follow that it fits.
pub struct Header {
    pub line: u64,
    /// Its names and its separator.
    bare: Sheet,
    /// Whether it names a board or a game, which a title would not.
    pub is_telling: bool,
}

impl Header {
    pub fn of(notation: &Notation, line: u64, text: &str) -> Option<Header> {
        check_width(notation, text).ok()?;
        let bare = bare_sheet(text);
        let flagged =
            notation.options.entry_columns().map(|flag| flag.1).filter(|columns| columns.needs_header());
        // The name of the only column may have spaces in it.
        let whole = || Sheet { separator: WHOLE_LINE, names: vec![text.trim().to_owned()], ..bare_sheet("") };
        let has_flagged = |names: &[&str]| flagged.is_some_and(|columns| columns.positions(names).is_ok());
        let bare = if !has_flagged(&texts(&bare.names)) && has_flagged(&[text]) { whole() } else { bare };
        let is_entry =
            |name: &str| BOARD_NAMES.contains(&name) || matches!(name, "moves" | "move1" | "move_1");
        let is_telling = has_flagged(&texts(&bare.names))
            || counts_up(&bare.names, notation.game.cell_count().max(4))
            || columns::by_names(notation, &texts(&bare.names)).is_some()
            || bare.names.iter().any(|name| is_entry(&plain_name(name)));
        (is_telling || are_names(notation, &bare.names, text)).then_some(Header { line, bare, is_telling })
    }

    /// Adds a declaration of ARFF to the `header`.
    pub fn declare(header: &mut Option<Header>, line: u64, text: &str) {
        header.take_if(|header| !header.bare.is_arff);
        let bare = || Sheet { separator: ',', is_arff: true, names: Vec::new(), ..bare_sheet("") };
        let header = header.get_or_insert_with(|| Header { line, bare: bare(), is_telling: true });
        header.bare.names.extend(arff::attribute(text));
    }

    /// Whether it is likelier to be the header than an `earlier` line, which would make it a damaged row.
    pub fn outranks(&self, earlier: Option<&Header>) -> bool {
        earlier.is_none_or(|earlier| {
            self.is_telling
                || !earlier.is_telling
                    && (self.bare.names.len() != earlier.bare.names.len() || !earlier.bare.has_columns())
        })
    }

    /// Its rows, if the current line, `text`, starts one that can be read.
    pub fn over(&self, input: &mut Input, text: &str) -> Option<Rows> {
        let named = named_placement(&input.notation, &self.bare).ok()?;
        let joined = self.bare.row_over_several_lines(input, named.as_ref());
        let (notation, row) = (&input.notation, joined.as_deref().unwrap_or(text));
        let is_row = self.has_room_for(notation, row) && !prose::is_empty_row(row);
        is_row.then(|| rows_of(notation, &self.bare, row).ok())??.filter(|rows| rows.has_entry(notation, row))
    }

    /// Its rows, though none at the start can be read, or why `text`, which is the first on its `line`, shows none.
    pub fn over_damaged(
        &self,
        notation: &Notation,
        line: u64,
        text: &str,
    ) -> Result<Rows, (u64, ParseError)> {
        let Sheet { names, .. } = &self.bare;
        named_placement(notation, &self.bare).map_err(|error| (self.line, error))?;
        let is_move =
            |name: &String| plain_name(name).starts_with("move") && name.ends_with(char::is_numeric);
        let why_none = || match names.iter().position(is_move).zip(names.iter().rposition(is_move)) {
            _ if !self.bare.fits(text) => self.bare.wrong_count(&self.bare.fields(text)),
            Some((first, last)) => {
                Problem::MovesForBoard { text: text.into(), first: first + 1, last: last + 1 }.into()
            }
            None => why_no_board(notation, text),
        };
        rows_of(notation, &self.bare, text)
            .and_then(|rows| rows.ok_or_else(why_none))
            .map_err(|error| (line, error))
    }

    /// Whether it names the columns of an entry, and all that the flags name.
    pub fn is_whole(&self, notation: &Notation) -> bool {
        self.is_telling && named_placement(notation, &self.bare).is_ok()
    }

    /// Whether `text` has the shape of its rows. A word or two above plain lines are only a title.
    pub fn has_room_for(&self, notation: &Notation, text: &str) -> bool {
        let (bare, is_flagged) = (&self.bare, notation.options.entry_columns().is_some());
        match bare.has_columns() {
            true => self.is_telling || bare.fits(text),
            false => (is_flagged || self.is_telling && bare.names.len() > 1) && bare.fits(text),
        }
    }

    /// Whether `text`, which shows no board, is surely one of its rows, damaged or empty.
    pub fn claims(&self, notation: &Notation, text: &str) -> bool {
        let is_header_too = || Header::of(notation, 0, text).is_some_and(|other| other.is_telling);
        let Header { bare, is_telling, .. } = self;
        // No title has a name for each cell.
        let is_wide = bare.names.len() >= notation.game.cell_count().max(4);
        let is_alike = *is_telling && bare.fits(text) || is_wide && text.contains(bare.separator);
        bare.has_columns() && is_alike && !is_header_too()
    }
}

/// Whether the current line, `text`, names the columns 0, 1, 2, ..., as pandas does. It could also be the empty board
/// in numbered cells, but then the next one would repeat some of its numbers.
pub fn numbers_the_columns(input: &mut Input, text: &str) -> bool {
    let Ok(bare) = check_width(&input.notation, text).map(|()| bare_sheet(text)) else { return false };
    let is_no_mark = |name: &str| name.parse().is_ok_and(|number: u32| number > 2);
    let repeats = |next: &str| {
        bare.fields(next).iter().zip(&bare.names).any(|(cell, name)| cell.trim() == name && is_no_mark(name))
    };
    let is_numbered = counts_up(&bare.names, input.notation.game.cell_count().max(4));
    let below =
        (1..=3).take_while(|_| is_numbered).map_while(|ahead| input.source.peek(ahead).map(str::to_owned));
    below
        .into_iter()
        .find(|next| !prose::is_empty_row(next) && !prose::is_rule(next))
        .is_some_and(|next| bare.fits(&next) && !repeats(&next))
}

/// The names in `line`, split at the separator that gives the most.
fn bare_sheet(line: &str) -> Sheet {
    let count = |&separator: &char| split(line, separator).len();
    let widest = SEPARATORS[..4].iter().copied().rev().max_by_key(count).filter(|widest| count(widest) > 1);
    let separator = widest.unwrap_or(if count(&' ') > 1 { ' ' } else { WHOLE_LINE });
    let names = split(line, separator).iter().map(|name| name.trim().to_owned()).collect();
    Sheet { separator, is_arff: false, names, has_header: true }
}

/// Whether the `fields` of `line` are all spelled as names, and none as a board, a cell or a label.
fn are_names(notation: &Notation, fields: &[String], line: &str) -> bool {
    let may_be_numbers = counts_up(fields, 3);
    let is_name = |field: &String| {
        let (words, characters) = (plain_words(field), notation.characters(field));
        let cells = characters.iter().filter(|token| token.is_known() && **token != Token::Blank).count();
        let is_cells = 3 * cells >= 2 * characters.len().max(notation.game.cell_count()).max(6);
        let is_mark = matches!(notation.token(field), Token::Mark(_)) && fields.len() < 15;
        let is_usual =
            names::clue(field) != Clue::Nothing || matches!(&*words, "pos" | "win" | "first" | "second");
        let is_value = words.len() > 1 && is_label(&words) && !is_usual;
        match field.contains(char::is_alphabetic) {
            true => !(is_cells || is_mark || is_value),
            false => may_be_numbers || matches!(field.as_str(), "" | "#"),
        }
    };
    let repeats = fields.windows(2).any(|pair| pair[0] == pair[1] && !pair[0].is_empty());
    !repeats && fields.iter().all(is_name) && !prose::resembles_board(notation, line)
}

/// Whether at least so many `names` are 0, 1, 2, ...
fn counts_up(names: &[String], least: usize) -> bool {
    let numbers: Vec<u32> = names.iter().filter_map(|name| name.parse().ok()).collect();
    numbers.len() >= least && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}
