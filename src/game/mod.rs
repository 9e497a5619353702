//! The vocabulary of the crate: games, boards, cells, players and results.

mod board;
mod cell;
mod listed_move;
mod name;
mod outcome;
mod position;
mod verdict;

pub use board::{Board, BoardError};
pub use cell::Cell;
pub use listed_move::{ListedMove, MoveTarget};
pub use name::GameError;
pub use outcome::{Player, Reason, Status, Value};
pub use position::{Geometry, Position, at_most_one, set_bits, threats};
pub use verdict::{Claim, Verdict};

/// The rules of a game: the board's size, the length of a line, and the variants.
///
/// It is written `RxCkK[-gravity][-misere]`. X moves first.
///
/// ```
/// use noughts::Game;
///
/// let game: Game = "connect-four".parse()?;
/// assert_eq!(game, Game::new(6, 7, 4)?.with_gravity(true));
/// assert_eq!(game.to_string(), "6x7k4-gravity");
/// # Ok::<(), noughts::GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
// As one word it is copied in one step. In pieces, every lookup would wait for them.
#[repr(align(8))]
pub struct Game {
    rows: u8,
    cols: u8,
    k: u16,
    gravity: bool,
    misere: bool,
}

impl Game {
    /// Three rows, three columns, three in a line.
    pub const TIC_TAC_TOE: Game = Game { rows: 3, cols: 3, k: 3, gravity: false, misere: false };

    /// A game in which `k` or more marks in a line win.
    ///
    /// # Errors
    ///
    /// Each side must be 1 to 255, and `k` 1 to 65,535. A `k` above both sides is a game without lines.
    pub fn new(rows: usize, cols: usize, k: usize) -> Result<Game, GameError> {
        let side = |length| u8::try_from(length).ok().filter(|&length| length > 0);
        Ok(Game {
            rows: side(rows).ok_or(GameError::Rows(rows))?,
            cols: side(cols).ok_or(GameError::Columns(cols))?,
            k: u16::try_from(k).ok().filter(|&k| k > 0).ok_or(GameError::LineLength(k))?,
            gravity: false,
            misere: false,
        })
    }

    /// With gravity a mark falls to the lowest free cell of its column.
    #[must_use]
    pub const fn with_gravity(self, gravity: bool) -> Game {
        Game { gravity, ..self }
    }

    /// In misère play whoever completes a line loses.
    #[must_use]
    pub const fn with_misere(self, misere: bool) -> Game {
        Game { misere, ..self }
    }

    /// The number of rows.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    /// How many marks in a line end the game.
    pub const fn k(self) -> usize {
        self.k as usize
    }

    /// Whether marks fall.
    pub const fn has_gravity(self) -> bool {
        self.gravity
    }

    /// Whether completing a line loses.
    pub const fn is_misere(self) -> bool {
        self.misere
    }

    /// Rows times columns.
    pub const fn cell_count(self) -> usize {
        self.rows() * self.cols()
    }

    /// The cell in `row` and `col`, both from 1, if the board has it.
    pub fn cell(self, row: usize, col: usize) -> Option<Cell> {
        Cell::new(row, col).filter(|_| row <= self.rows() && col <= self.cols())
    }

    /// Every cell in reading order: row by row from the top left.
    pub fn cells(self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + Clone {
        (0..self.cell_count()).map(move |index| self.cell_at(index))
    }

    /// How many [actions](Self::action_of) there are: the columns with gravity, and otherwise the cells.
    pub const fn action_count(self) -> usize {
        if self.gravity { self.cols() } else { self.cell_count() }
    }

    /// The move to `cell` as environments number it, from 0: its column with gravity, and otherwise its place in
    /// reading order. It is signed so that a wrong one, such as -1, can be told as it was given.
    /// [`Board::cell_of`] is its inverse.
    pub const fn action_of(self, cell: Cell) -> i32 {
        self.action_at((cell.row() - 1) * self.cols() + cell.col() - 1)
    }

    /// The action for the cell at `index` in reading order.
    pub(crate) const fn action_at(self, index: usize) -> i32 {
        (if self.gravity { index % self.cols() } else { index }) as i32
    }

    /// The cell at `index` in reading order, from 0.
    #[inline]
    pub(crate) fn cell_at(self, index: usize) -> Cell {
        debug_assert!(index < self.cell_count());
        Cell::from_offsets(index / self.cols(), index % self.cols())
    }

    /// The place of `cell` in reading order, if the board has it.
    #[inline]
    pub(crate) fn index_of(self, cell: Cell) -> Option<usize> {
        (cell.row() <= self.rows() && cell.col() <= self.cols())
            .then(|| (cell.row() - 1) * self.cols() + cell.col() - 1)
    }

    /// Who has won once `player` completes a line.
    pub(crate) fn winner_after_line_of(self, player: Player) -> Player {
        if self.misere { player.opponent() } else { player }
    }
}

impl Default for Game {
    fn default() -> Game {
        Game::TIC_TAC_TOE
    }
}
