//! Fast paths for boards of up to 64 cells in plain letters. They allocate nothing, and where they give no
//! board the general path decides.

use super::Order;
use super::symbol::Notation;
use crate::game::{Board, Game, Position};

const X: u8 = 1;
const O: u8 = 2;
pub(super) const DOT: u8 = 4;
/// `-`, `_` or `b`.
pub(super) const DASH: u8 = 8;
pub(super) const SPACE: u8 = 16;
const NO_CELL: u8 = 32;

/// What each byte stands for. A lookup takes no branch, which random boards would mispredict.
const CELLS: [u8; 256] = {
    let mut cells = [NO_CELL; 256];
    (cells[b'X' as usize], cells[b'x' as usize], cells[b'O' as usize], cells[b'o' as usize]) = (X, X, O, O);
    (cells[b'-' as usize], cells[b'_' as usize], cells[b'b' as usize]) = (DASH, DASH, DASH);
    (cells[b'.' as usize], cells[b' ' as usize]) = (DOT, SPACE);
    cells
};

/// The board that is all of `text`, with a slash between all its rows or none.
#[inline]
pub(super) fn read_whole(game: Game, text: &str) -> Option<Board> {
    let bytes = text.as_bytes();
    if bytes.len() == game.cell_count() {
        return pack(game, bytes.iter().copied(), DOT | DASH);
    }
    let mut slashes = bytes.iter().skip(game.cols()).step_by(game.cols() + 1);
    let has_rows = bytes.len() == game.cell_count() + game.rows() - 1 && slashes.all(|&byte| byte == b'/');
    has_rows.then(|| pack(game, bytes.iter().copied().filter(|&byte| byte != b'/'), DOT | DASH))?
}

/// The board whose rows are `parts`.
pub(super) fn read_rows<'a>(notation: &Notation, parts: impl Iterator<Item = &'a str>) -> Option<Board> {
    // A row of another length gives a byte that is no cell.
    let bytes = parts.flat_map(|part| if part.len() == notation.width { part } else { "?" }.bytes());
    applies(notation).then(|| pack(notation.game, bytes, DOT | DASH | SPACE))?
}

/// The board whose cells are `parts`, all letters or all numbers.
pub(super) fn read_cells<'a>(
    notation: &Notation,
    parts: impl Iterator<Item = &'a str> + Clone,
) -> Option<Board> {
    let letter = |part: &str| if let &[byte] = part.as_bytes() { byte } else { b'?' };
    let letters = || pack(notation.game, parts.clone().map(letter), DOT | DASH | SPACE);
    applies(notation).then(letters)?.or_else(|| read_numbers(notation, parts))
}

/// The board whose cells are `parts`, each 1 for X, 0 for empty, and either -1 or 2 for O.
fn read_numbers<'a>(notation: &Notation, parts: impl Iterator<Item = &'a str>) -> Option<Board> {
    let (mut has_minus, mut has_two) = (false, false);
    let letters = parts.map(|part| match part.as_bytes() {
        &[digit @ b'0'..=b'2'] => {
            has_two |= digit == b'2';
            b".XO"[usize::from(digit - b'0')]
        }
        b"-1" => {
            has_minus = true;
            b'O'
        }
        _ => b'?',
    });
    // Three cells or fewer could be carrying their own numbers.
    let board =
        (applies(notation) && notation.game.cell_count() > 3).then(|| pack(notation.game, letters, DOT))?;
    board.filter(|_| !(has_minus && has_two))
}

/// Whether the flags leave letters their usual meaning and order.
pub(super) fn applies(notation: &Notation) -> bool {
    notation.options.symbols.is_none() && notation.options.order == Order::Rows
}

/// The board whose cells are `bytes`, if each is a mark or one of `empties`.
#[inline]
pub(super) fn pack(game: Game, bytes: impl Iterator<Item = u8>, empties: u8) -> Option<Board> {
    if game.cell_count() > Position::MAX_CELLS {
        return None;
    }
    let (mut position, mut count, mut seen) = (Position::default(), 0, 0);
    bytes.for_each(|byte| {
        let cell = CELLS[usize::from(byte)];
        position.x |= u64::from(cell == X).wrapping_shl(count);
        position.o |= u64::from(cell == O).wrapping_shl(count);
        seen |= cell;
        count += 1;
    });
    let is_board = seen & !(X | O | empties) == 0 && count as usize == game.cell_count();
    is_board.then(|| Board::from_position(game, position))
}
