//! A record on each line: a board, or a board among words.

use super::diagnosis::why_no_board;
use super::input::Input;
use super::layout::Layout;
use super::source::HEAD_BYTES;
use super::{one, prose};
use crate::notation::split::SEPARATORS;
use crate::notation::{Dialect, line};

pub fn read_next(layout: &Layout, input: &mut Input) {
    let (notation, number) = (&input.notation, input.source.line());
    let Some(text) = input.source.peek(0) else { return };
    if prose::is_comment(notation, text) {
        return input.skip_comment();
    }
    let is_free = notation.options.entry_columns().is_none();
    // Among JSON, words beside a board are the remains of a broken record.
    let may_have_words = is_free && layout.dialect != Dialect::Json && text.len() < HEAD_BYTES;
    let among = |separator| may_have_words.then(|| one::among_words(notation, number, text, separator))?;
    // The commonest labelled line is tried first, since it is slow to fail as a whole board.
    let labelled = (notation.height > 1).then(|| among(' ')).flatten();
    let whole = if is_free && labelled.is_none() { line::read(notation, text).ok() } else { None };
    let labelled = labelled.or_else(|| SEPARATORS.into_iter().filter(|_| whole.is_none()).find_map(among));
    if prose::is_empty_row(text) && !(layout.has_blank_boards && whole.is_some()) {
        input.source.skip(1);
    } else if let Some(entry) = whole {
        input.take_line(Ok(entry));
    } else if let Some(record) = labelled {
        input.sink.push(record);
        input.source.skip(1);
    } else if prose::is_remark(notation, text, layout.dialect == Dialect::Grids) {
        input.skip_line();
    } else {
        let error = why_no_board(notation, text);
        input.take_line(Err(error));
    }
}
