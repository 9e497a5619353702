//! A whole table, as users of the library see it.

use std::path::Path;

use super::{TableError, Tablebase};
use crate::game::{Board, Game, Position, Value};
use crate::store::{Entry, Origin, Stats, TableFile};

/// Every reachable position of a game, with its result under perfect play.
///
/// A lookup takes constant time. A table of up to 4 MB is checked once and then read without a lock or an
/// allocation. A larger one is read a page at a time, and keeps up to 64 MB of checked pages. Clones share
/// all that.
///
/// ```
/// use noughts::{Board, Table, Value};
///
/// let table = Table::open("data/3x3k3.table")?;
/// let board = Board::parse(table.game(), "XO./.X./...")?;
/// assert!(table.contains(&board)?);
/// assert_eq!(table.value(&board)?, Some(Value::XWins));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table(pub(super) Tablebase);

impl TryFrom<TableFile> for Table {
    type Error = TableError;

    fn try_from(file: TableFile) -> Result<Table, TableError> {
        Table::if_whole(Tablebase::new(file)?)
    }
}

impl Table {
    pub(super) fn if_whole(table: Tablebase) -> Result<Table, TableError> {
        match table.opening_plies() {
            Some(kept_plies) => Err(TableError::NotWhole { origin: table.origin().clone(), kept_plies }),
            None => Ok(Table(table)),
        }
    }

    /// The table of `game`: the built-in one, else from the tables folder, else up to 16 cells generated in memory.
    ///
    /// The folder is `NOUGHTS_TABLES`, by default `noughts` in the platform's folder for data.
    ///
    /// # Errors
    ///
    /// [`TableError::Missing`] if there is none. One that is there but damaged is an error too.
    pub fn for_game(game: Game) -> Result<Table, TableError> {
        TableFile::whole_for_game(game)?.try_into()
    }

    /// The table in the file at `path`.
    ///
    /// # Errors
    ///
    /// The file must be a whole table, with a sound header. [`Referee::open`](super::Referee::open) takes an
    /// opening table too.
    pub fn open(path: impl AsRef<Path>) -> Result<Table, TableError> {
        TableFile::at(path.as_ref())?.try_into()
    }

    /// The table whose file has these `bytes`, for a program that embeds or downloads it.
    ///
    /// ```
    /// use noughts::Table;
    ///
    /// let bytes = std::fs::read("data/3x3k3.table")?;
    /// assert_eq!(Table::from_bytes(&bytes[..])?.stats()?.positions, 5_478);
    /// assert!(Table::from_bytes(&bytes[..1_000]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Table, TableError> {
        TableFile::from_bytes(bytes.into())?.try_into()
    }

    /// The game that it covers.
    #[inline]
    pub fn game(&self) -> Game {
        self.0.game()
    }

    /// Where it came from.
    pub fn origin(&self) -> &Origin {
        self.0.origin()
    }

    /// Whether `board` can arise in a legal game that X starts.
    ///
    /// # Errors
    ///
    /// The board must be of this table's game, and the page that holds it sound.
    #[inline]
    pub fn contains(&self, board: &Board) -> Result<bool, TableError> {
        Ok(self.0.entry(self.position_of(board)?)? != Entry::Unreachable)
    }

    /// The result of perfect play from `board`, or `None` if it cannot arise in a game that X starts.
    ///
    /// # Errors
    ///
    /// As for [`contains`](Self::contains).
    #[inline]
    pub fn value(&self, board: &Board) -> Result<Option<Value>, TableError> {
        let position = self.position_of(board)?;
        Ok(self.0.entry(position)?.value(position.to_move()))
    }

    /// What the table holds.
    ///
    /// # Errors
    ///
    /// Up to 16 cells this reads every entry, which must be sound.
    pub fn stats(&self) -> Result<Stats, TableError> {
        self.0.stats()
    }

    #[inline]
    fn position_of(&self, board: &Board) -> Result<Position, TableError> {
        board.position().filter(|_| board.game() == self.game()).ok_or_else(|| self.wrong_game(board.game()))
    }

    #[cold]
    fn wrong_game(&self, wanted: Game) -> TableError {
        TableError::WrongGame { origin: self.origin().clone(), found: self.game(), wanted }
    }
}
