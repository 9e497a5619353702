//! Why a line holds no board.

use super::prose;
use super::source::HEAD_BYTES;
use crate::game::{ListedMove, MoveTarget};
use crate::notation::error::{MAX_ROW_BYTES, Problem, Size};
use crate::notation::split::{SEPARATORS, split};
use crate::notation::symbol::Notation;
use crate::notation::{ParseError, line, parse_moves};

/// The most telling reason why `line` holds no board.
pub fn why_no_board(notation: &Notation, line: &str) -> ParseError {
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
        .or_else(|| line::read(notation, suspect?).err())
        .or_else(|| whole.filter(|_| prose::resembles_board(notation, line)))
        .unwrap_or_else(|| Problem::NotABoard(line.into()).into())
}
