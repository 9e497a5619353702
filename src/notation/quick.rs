//! Fast paths for boards of up to 64 cells in plain letters. They allocate nothing, and where they give no board
//! the general path decides.

use super::Order;
use super::symbol::Notation;
use crate::game::{Board, Game, Position};

const X: u8 = 1;
const O: u8 = 2;
const SPACE: u8 = 4;
const NO_CELL: u8 = 8;

/// What each byte stands for. A lookup takes no branch, which random boards would mispredict.
const CELLS: [u8; 256] = {
    let mut cells = [NO_CELL; 256];
    (cells[b'X' as usize], cells[b'x' as usize], cells[b'O' as usize], cells[b'o' as usize]) = (X, X, O, O);
    (cells[b'.' as usize], cells[b'-' as usize], cells[b'_' as usize], cells[b'b' as usize]) = (0, 0, 0, 0);
    cells[b' ' as usize] = SPACE;
    cells
};

/// The board at the start of `bytes` and its length, if it has a `separator` between all its rows or none.
#[inline]
pub(super) fn read_start(game: Game, bytes: &[u8], separator: u8) -> Option<(Board, usize)> {
    let is_separated = game.rows() > 1 && bytes.get(game.cols()) == Some(&separator);
    let stride = game.cols() + usize::from(is_separated);
    let text = bytes.get(..stride * (game.rows() - 1) + game.cols())?;
    let rows = text.chunks(stride).map(|row| match row.split_at(game.cols()) {
        (cells, after) if after.first().is_none_or(|&byte| byte == separator) => cells,
        _ => &[],
    });
    Some((pack(game, rows, game.cols(), SPACE | NO_CELL)?, text.len()))
}

/// The board that is all of `text`.
#[inline]
pub(super) fn read_whole(game: Game, text: &str) -> Option<Board> {
    read_start(game, text.as_bytes(), b'/')
        .filter(|&(_, length)| length == text.len())
        .map(|(board, _)| board)
}

/// The board whose rows, or cells, are `parts` of `length` bytes each.
pub(super) fn read_parts<'a>(
    notation: &Notation,
    parts: impl Iterator<Item = &'a str>,
    length: usize,
) -> Option<Board> {
    applies(notation).then(|| pack(notation.game, parts.map(str::as_bytes), length, NO_CELL))?
}

/// Whether the flags leave letters their usual meaning and order.
pub(super) fn applies(notation: &Notation) -> bool {
    notation.options.symbols.is_none() && notation.options.order == Order::Rows
}

#[inline]
fn pack<'a>(game: Game, parts: impl Iterator<Item = &'a [u8]>, length: usize, refused: u8) -> Option<Board> {
    if game.cell_count() > Position::MAX_CELLS {
        return None;
    }
    let (mut position, mut index, mut seen) = (Position::default(), 0, 0);
    for part in parts {
        if part.len() != length || index + length > game.cell_count() {
            return None;
        }
        for &byte in part {
            let cell = CELLS[usize::from(byte)];
            position.x |= u64::from(cell == X) << index;
            position.o |= u64::from(cell == O) << index;
            seen |= cell;
            index += 1;
        }
    }
    (seen & refused == 0 && index == game.cell_count()).then(|| Board::from_position(game, position))
}
