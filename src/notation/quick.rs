//! Fast paths for boards of up to 64 cells in plain letters. They allocate nothing, and where they give no
//! board the general path decides.

use super::symbol::Notation;
use crate::game::{Board, Game, Position};

const X: u8 = 1;
const O: u8 = 2;
const NO_CELL: u8 = 4;
/// The two kinds of empty cell, which no board may mix.
const SIGN: u8 = 8;
const LETTER: u8 = 16;

/// What each byte stands for. A lookup takes no branch, which random boards would mispredict.
struct Alphabet([u8; 256]);

impl Alphabet {
    /// The letters X and O, and `b` or these bytes for an `empty` cell.
    const fn new(empty: &[u8]) -> Alphabet {
        Alphabet([NO_CELL; 256]).with(b"Xx", X).with(b"Oo", O).with(b"b", LETTER).with(empty, SIGN)
    }

    const fn with(mut self, bytes: &[u8], meaning: u8) -> Alphabet {
        let [byte, rest @ ..] = bytes else { return self };
        self.0[*byte as usize] = meaning;
        self.with(rest, meaning)
    }

    /// The board whose cells are `bytes`.
    #[inline]
    fn board(&self, game: Game, bytes: impl Iterator<Item = u8>) -> Option<Board> {
        let (mut position, mut count, mut seen) = (Position::default(), 0, 0);
        bytes.for_each(|byte| {
            let cell = self.0[usize::from(byte)];
            position.x |= u64::from(cell == X).wrapping_shl(count);
            position.o |= u64::from(cell == O).wrapping_shl(count);
            seen |= cell;
            count += 1;
        });
        let count = count as usize;
        let are_cells = seen & NO_CELL == 0 && seen & (SIGN | LETTER) != SIGN | LETTER;
        let is_board = are_cells && count == game.cell_count() && count <= Position::MAX_CELLS;
        is_board.then(|| Board::from_position(game, position))
    }
}

const VISIBLE: Alphabet = Alphabet::new(b".-_");
const WITH_SPACES: Alphabet = Alphabet::new(b".-_ ");

/// The board that is all of `text`, with a slash between all its rows or none.
#[inline]
pub fn read_whole(game: Game, text: &str) -> Option<Board> {
    let bytes = text.as_bytes();
    if bytes.len() == game.cell_count() {
        return VISIBLE.board(game, bytes.iter().copied());
    }
    let mut slashes = bytes.iter().skip(game.cols()).step_by(game.cols() + 1);
    let has_rows = bytes.len() == game.cell_count() + game.rows() - 1 && slashes.all(|&byte| byte == b'/');
    has_rows.then(|| VISIBLE.board(game, bytes.iter().copied().filter(|&byte| byte != b'/')))?
}

/// The board whose rows are `parts`.
pub fn read_rows<'a>(notation: &Notation, parts: impl Iterator<Item = &'a str>) -> Option<Board> {
    // A row of another length gives a byte that is no cell.
    let bytes = parts.flat_map(|part| if part.len() == notation.width { part } else { "?" }.bytes());
    notation.options.has_usual_cells().then(|| WITH_SPACES.board(notation.game, bytes))?
}

/// The board whose cells are `parts`, all letters or all numbers.
pub fn read_cells<'a>(notation: &Notation, parts: impl Iterator<Item = &'a str> + Clone) -> Option<Board> {
    let letter = |part: &str| if let &[byte] = part.as_bytes() { byte } else { b'?' };
    let letters = || WITH_SPACES.board(notation.game, parts.clone().map(letter));
    notation.options.has_usual_cells().then(letters)?.or_else(|| read_numbers(notation, parts))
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
    let board = (notation.game.cell_count() > 3).then(|| VISIBLE.board(notation.game, letters))?;
    board.filter(|_| !(has_minus && has_two))
}
