//! A record on each line: a board, a board among words, or a literal, which may go on below.

use super::sniff::diagnosis::why_no_board;
use super::source::HEAD_BYTES;
use super::{Input, InputError, RawRecord, json, one, prose};
use crate::notation::split::{SEPARATORS, split};
use crate::notation::symbol::Notation;
use crate::notation::{Dialect, line};

#[derive(Default)]
pub struct SingleLines {
    /// Whether the records are JSON, so that words beside a board are the remains of a broken one.
    are_literals: bool,
    /// Whether any words may stand between the records, as the prompts of a game do between its grids.
    pub allows_prose: bool,
    /// Whether a board has written out an empty cell, so that a line of spaces is none.
    shows_empties: bool,
}

impl SingleLines {
    /// The reader of the single lines in a file of this `dialect`.
    pub fn among(dialect: Dialect) -> SingleLines {
        let are_grids = dialect == Dialect::Grids;
        SingleLines {
            are_literals: dialect == Dialect::Json,
            allows_prose: are_grids,
            shows_empties: are_grids,
        }
    }

    pub fn read_next(&mut self, input: &mut Input) -> Result<(), InputError> {
        let (notation, number) = (&input.notation, input.source.line());
        if let Some(start) = input.source.head().and_then(|head| json::start_of_literal(notation, head)) {
            return json::read_value(input, start);
        }
        let Some(text) = input.source.peek(0) else { return Ok(()) };
        if prose::is_comment(notation, text) {
            input.skip_comment();
            return Ok(());
        }
        let is_free = notation.options.entry_columns().is_none();
        let may_have_words = is_free && !self.are_literals && text.len() < HEAD_BYTES;
        let among = |separator| may_have_words.then(|| among_words(notation, number, text, separator))?;
        // The commonest labelled line is tried first, since it is slow to fail as a whole board.
        let labelled = (notation.height > 1).then(|| among(' ')).flatten();
        let whole = if is_free && labelled.is_none() { line::read(notation, text).ok() } else { None };
        if prose::is_empty_row(text) && (self.shows_empties || whole.is_none()) {
            input.source.skip(1);
        } else if let Some(entry) = whole {
            self.shows_empties = self.shows_empties || prose::shows_empties(notation, text);
            input.take_line(Ok(entry));
        } else if let Some(record) = labelled.or_else(|| SEPARATORS.into_iter().find_map(among)) {
            input.sink.push(record);
            input.source.skip(1);
        } else if self.is_remark(notation, text) {
            input.skip_line();
        } else {
            let error = why_no_board(notation, text);
            input.take_line(Err(error));
        }
        Ok(())
    }

    /// Whether `text` may stand between records.
    fn is_remark(&self, notation: &Notation, text: &str) -> bool {
        let is_divider = prose::is_rule(text) && !text.contains(['-', '_']);
        let is_words = self.allows_prose && prose::has_word(text) && !prose::is_labelled(text);
        is_divider
            || (prose::is_caption(text) || is_words || notation.is_nested) && prose::is_prose(notation, text)
    }
}

/// The record of a line such as `XO./.X./... true`, in which one word is a board and no other looks so.
fn among_words(notation: &Notation, number: u64, line: &str, separator: char) -> Option<RawRecord> {
    let words = line.trim().contains(separator).then(|| split(line, separator))?;
    let mut boards = words.iter().enumerate().filter(|(_, word)| one::is_board(notation, word));
    let (place, board) = boards.next().filter(|_| boards.next().is_none())?;
    let mut record = RawRecord::new(number, one::read_field(notation, board));
    for (at, word) in words.iter().enumerate().take_while(|_| notation.options.keep_fields) {
        if !prose::is_filler(word) {
            record.fields.push_text(None, word, at == place);
        }
    }
    Some(record)
}
