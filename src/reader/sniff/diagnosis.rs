//! Why a line holds no board.

use super::{columns, sheet};
use crate::game::{ListedMove, MoveTarget};
use crate::notation::error::{MAX_ROW_BYTES, Problem, Size};
use crate::notation::split::{SEPARATORS, split};
use crate::notation::symbol::Notation;
use crate::notation::{ParseError, line, parse_moves, plain_name};
use crate::reader::layout::Sheet;
use crate::reader::sheet::texts;
use crate::reader::source::HEAD_BYTES;
use crate::reader::{one::read_field, prose};

/// The most telling reason why `line` holds no board.
pub fn why_no_board(notation: &Notation, line: &str) -> ParseError {
    sheet::of_row(notation, line).err().unwrap_or_else(|| why_no_field_is_one(notation, line))
}

/// The same for a row of a `sheet` in which no column was found to hold the boards.
pub fn why_no_column(notation: &Notation, sheet: &Sheet, line: &str) -> ParseError {
    let fields = sheet.fields(line);
    let is_move = |name: &String| plain_name(name).starts_with("move") && name.ends_with(char::is_numeric);
    if fields.len() != sheet.names.len() {
        sheet.wrong_count(&fields)
    } else if let Err(error) = columns::by_contents(notation, &texts(&sheet.names), &texts(&fields)) {
        error
    } else if let Some((first, last)) =
        sheet.names.iter().position(is_move).zip(sheet.names.iter().rposition(is_move))
    {
        Problem::MovesForBoard { text: line.into(), first: first + 1, last: last + 1 }.into()
    } else {
        why_no_field_is_one(notation, line)
    }
}

fn why_no_field_is_one(notation: &Notation, line: &str) -> ParseError {
    let moves_in = |text: &str, column| {
        let moves = parse_moves(notation.game, text, None).ok()?;
        let could_be_cells = !text.contains(|char: char| char.is_alphanumeric() && !"012".contains(char));
        let is_far_off = |listed: &ListedMove| matches!(listed.target, MoveTarget::Column(col) if col > notation.game.cols() as i64);
        let is_meant = moves.len() > 1 && !could_be_cells && !moves.iter().any(is_far_off)
            || prose::is_game_record(notation, text);
        is_meant.then(|| Problem::MovesForBoard { text: text.into(), first: column, last: column }.into())
    };
    let whole = line::read(notation, line).err();
    let fits_no_game = |error: &ParseError| {
        matches!(error.problem(), Problem::Size { found: Size::Cells(_), .. })
            && error.fitting_game().is_none()
    };
    if line.len() > MAX_ROW_BYTES.max(2 * notation.game.cell_count())
        && whole.as_ref().is_some_and(fits_no_game)
    {
        return Problem::long_row(line).into();
    }
    let is_long = line.len() > HEAD_BYTES;
    let separator = SEPARATORS.into_iter().find(|&char| line.trim().contains(char) && !is_long);
    let fields = separator.map(|separator| split(line, separator)).unwrap_or_default();
    let mut suspects = fields.iter().filter(|field| prose::resembles_board(notation, field));
    let suspect = suspects.next().filter(|_| suspects.next().is_none());
    let longest = (1..).zip(&fields).max_by_key(|(_, field)| field.len()).filter(|_| suspect.is_none());
    (longest.and_then(|(column, field)| moves_in(field, column)))
        .or_else(|| moves_in(line, 1).filter(|_| !prose::resembles_board(notation, line)))
        .or_else(|| whole.clone().filter(ParseError::is_near_miss))
        .or_else(|| read_field(notation, suspect?).err())
        .or_else(|| whole.filter(|_| prose::resembles_board(notation, line)))
        .unwrap_or_else(|| Problem::NotABoard(line.into()).into())
}
