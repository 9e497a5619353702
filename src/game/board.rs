//! A board of any size.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};
use smallvec::{SmallVec, smallvec};

use super::{Cell, Game, Player, Position, Reason};

/// Marks on the board of a game. It need not be one that can arise in play, but no cell holds two marks.
///
/// A board of up to 64 cells needs no allocation. It prints as its rows joined by `/`. With serde it is
/// that text too, after its game and a colon unless the game is tic-tac-toe: `"2x3k2:XO./..."`.
///
/// ```
/// use noughts::{Board, Cell, Game, Player};
///
/// let mut board = Board::empty(Game::TIC_TAC_TOE);
/// board.set(Cell::new(2, 2).unwrap(), Some(Player::X))?;
/// assert_eq!(board.to_string(), ".../.X./...");
/// # Ok::<(), noughts::BoardError>(())
/// ```
#[derive(PartialEq, Eq, Hash)]
pub struct Board {
    game: Game,
    /// The cells in reading order, 64 at a time. Bits past the last cell are zero.
    chunks: SmallVec<[Position; 1]>,
}

/// Why some marks make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// Both players have a mark in this cell.
    #[error("row {}, column {} holds both an X and an O", .0.row(), .0.col())]
    DoubleMark(Cell),
    /// A mark lies outside the board of this game.
    #[error("a mark lies outside the {} rows and {} columns of {}", .0.rows(), .0.cols(), .0)]
    OffBoard(Game),
    /// The number of cells given is not the one of the game.
    #[error("a board of {game} has {} cells, not {found}", .game.cell_count())]
    #[non_exhaustive]
    CellCount {
        /// The game asked for.
        game: Game,
        /// The number of cells given.
        found: usize,
    },
}

impl BoardError {
    /// The rule that the marks break, if they break one.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            BoardError::DoubleMark(_) => Some(Reason::DoubleMark),
            BoardError::OffBoard(_) => Some(Reason::OffBoard),
            BoardError::CellCount { .. } => None,
        }
    }
}

impl Board {
    /// The board before the first move.
    #[inline]
    pub fn empty(game: Game) -> Board {
        Board {
            game,
            chunks: smallvec![Position::default(); game.cell_count().div_ceil(Position::MAX_CELLS)],
        }
    }

    /// A board from the contents of its cells, in reading order.
    ///
    /// # Errors
    ///
    /// There must be as many cells as the game has.
    pub fn from_cells(
        game: Game,
        cells: impl IntoIterator<Item = Option<Player>>,
    ) -> Result<Board, BoardError> {
        let mut board = Board::empty(game);
        let mut found = 0;
        for mark in cells {
            if found < game.cell_count() {
                board.set_at(found, mark);
            }
            found += 1;
        }
        if found == game.cell_count() { Ok(board) } else { Err(BoardError::CellCount { game, found }) }
    }

    /// A board from a bitboard for each player. Bit 0 is the top left cell, and the rest follow in reading
    /// order. Cells past the 64th are empty.
    ///
    /// ```
    /// use noughts::{Board, Game, Reason};
    ///
    /// assert_eq!(Board::from_bitboards(Game::TIC_TAC_TOE, 0b001, 0b010)?.to_string(), "XO./.../...");
    /// let overlap = Board::from_bitboards(Game::TIC_TAC_TOE, 0b011, 0b010).unwrap_err();
    /// assert_eq!(overlap.reason(), Some(Reason::DoubleMark));
    /// # Ok::<(), noughts::BoardError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The bitboards must not overlap, nor have bits past the last cell.
    #[inline]
    pub fn from_bitboards(game: Game, x: u64, o: u64) -> Result<Board, BoardError> {
        if (x | o).unbounded_shr(game.cell_count() as u32) != 0 {
            return Err(BoardError::OffBoard(game));
        }
        if x & o != 0 {
            return Err(BoardError::DoubleMark(game.cell_at((x & o).trailing_zeros() as usize)));
        }
        let mut chunks = SmallVec::from_buf([Position { x, o }]);
        if game.cell_count() > Position::MAX_CELLS {
            chunks.resize(game.cell_count().div_ceil(Position::MAX_CELLS), Position::default());
        }
        Ok(Board { game, chunks })
    }

    /// The board that shows `position`, in a game of up to 64 cells.
    #[inline]
    pub(crate) fn from_position(game: Game, position: Position) -> Board {
        debug_assert!(game.cell_count() <= Position::MAX_CELLS && position.x & position.o == 0);
        Board { game, chunks: SmallVec::from_buf([position]) }
    }

    /// The board as two bitboards, if it has at most 64 cells.
    #[inline]
    pub(crate) fn position(&self) -> Option<Position> {
        match *self.chunks {
            [position] => Some(position),
            _ => None,
        }
    }

    /// The game that the board belongs to.
    #[inline]
    pub fn game(&self) -> Game {
        self.game
    }

    /// The mark in `cell`. A cell outside the board has none.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Player> {
        self.at(self.game.index_of(cell)?)
    }

    /// Puts `mark` in `cell` in place of what was there, with no regard for the rules.
    ///
    /// # Errors
    ///
    /// The cell must be on the board.
    pub fn set(&mut self, cell: Cell, mark: Option<Player>) -> Result<(), BoardError> {
        self.set_at(self.game.index_of(cell).ok_or(BoardError::OffBoard(self.game))?, mark);
        Ok(())
    }

    /// The free cell that an [action](Game::action_of) would mark, which with gravity is the lowest of its column.
    ///
    /// There is none if the action is out of range, or its cell or its column is full.
    ///
    /// ```
    /// use noughts::{Board, Cell};
    ///
    /// let board = Board::parse("2x3k3-gravity".parse()?, "O../XX.")?;
    /// let cells = [-1, 0, 1, 2, 3].map(|action| board.cell_of(action));
    /// assert_eq!(cells, [None, None, Cell::new(1, 2), Cell::new(2, 3), None]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cell_of(&self, action: i32) -> Option<Cell> {
        let step = self.game.action_count();
        let top = usize::try_from(action).ok().filter(|&action| action < step)?;
        // Without gravity, one step leaves the board.
        let free = (top..self.game.cell_count()).step_by(step).take_while(|&index| self.at(index).is_none());
        free.last().map(|index| self.game.cell_at(index))
    }

    /// The contents of the cells, in reading order.
    pub fn marks(&self) -> impl DoubleEndedIterator<Item = Option<Player>> + ExactSizeIterator + Clone {
        (0..self.game.cell_count()).map(|index| self.at(index))
    }

    /// How many marks `player` has.
    #[inline]
    pub fn count(&self, player: Player) -> usize {
        self.chunks.iter().map(|chunk| chunk.marks(player).count_ones() as usize).sum()
    }

    /// The number of marks.
    #[inline]
    pub(crate) fn ply(&self) -> usize {
        self.count(Player::X) + self.count(Player::O)
    }

    /// The mark at `index` in reading order.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> Option<Player> {
        let (chunk, bit) = (self.chunks[index / Position::MAX_CELLS], index % Position::MAX_CELLS);
        Player::BOTH.into_iter().find(|&player| chunk.marks(player) >> bit & 1 == 1)
    }

    /// Puts `mark` at `index` in reading order.
    #[inline]
    pub(crate) fn set_at(&mut self, index: usize, mark: Option<Player>) {
        debug_assert!(index < self.game.cell_count());
        let (chunk, bit) = (&mut self.chunks[index / Position::MAX_CELLS], index % Position::MAX_CELLS);
        chunk.x = chunk.x & !(1 << bit) | u64::from(mark == Some(Player::X)) << bit;
        chunk.o = chunk.o & !(1 << bit) | u64::from(mark == Some(Player::O)) << bit;
    }

    /// Tables and the search know only games that X starts. The others are those with the colours swapped.
    #[inline]
    pub(crate) fn with_x_first(&self, first: Player) -> Cow<'_, Board> {
        if first == Player::X { Cow::Borrowed(self) } else { Cow::Owned(self.with_colours_swapped()) }
    }

    /// The same board with X and O exchanged.
    pub(crate) fn with_colours_swapped(&self) -> Board {
        let chunks = self.chunks.iter().map(|chunk| Position { x: chunk.o, o: chunk.x }).collect();
        Board { game: self.game, chunks }
    }
}

// A derived `Clone` would copy the chunks one by one through an iterator.
impl Clone for Board {
    #[inline]
    fn clone(&self) -> Board {
        Board { game: self.game, chunks: SmallVec::from_slice(&self.chunks) }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cols = self.game.cols();
        let mut text = SmallVec::<[u8; 128]>::from_elem(b'/', self.game.rows() * (cols + 1));
        for (row, line) in text.chunks_mut(cols + 1).enumerate() {
            for (index, byte) in (row * cols..).zip(&mut line[..cols]) {
                *byte = self.at(index).map_or(b'.', |player| b"XO"[player as usize]);
            }
        }
        text.pop();
        f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({}, {self})", self.game)
    }
}

impl Board {
    /// Serializes the rows alone, for a record that names its game elsewhere.
    pub(crate) fn serialize_rows<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.game {
            Game::TIC_TAC_TOE => self.serialize_rows(serializer),
            game => serializer.collect_str(&format_args!("{game}:{self}")),
        }
    }
}
