//! Whether moves count from 1 or from 0, as far as their numbers show it.

use crate::game::{Game, ListedMove};
use crate::hint::Setting;
use crate::notation::MoveFormat;
use crate::reader::reading::{Flag, flags};

/// What has been seen among moves that no flag describes. They were read from 1.
#[derive(Debug, Default)]
pub struct Counting {
    /// The format of the first.
    format: Option<MoveFormat>,
    has_zero: bool,
    /// Whether there is a number that only counting from 1 allows.
    has_last: bool,
}

impl Counting {
    pub fn add(&mut self, game: Game, listed: ListedMove) {
        let (rows, cols) = (game.rows() as i64, game.cols() as i64);
        let (row, col) = listed.target.row_and_col(game);
        let format = if row.is_some() { MoveFormat::RowCol } else { MoveFormat::Column };
        self.note(format, row == Some(0) || col == 0, row == Some(rows) || col == cols);
    }

    fn note(&mut self, format: MoveFormat, may_be_from_0: bool, is_last: bool) {
        self.format.get_or_insert(format);
        self.has_zero |= may_be_from_0;
        self.has_last |= is_last;
    }

    /// Whether only a flag can say where they start.
    pub fn is_in_doubt(&self) -> bool {
        self.has_zero && !self.has_last
    }

    /// The flags for counting from 1 and from 0, if there have been moves.
    pub fn choices(&self) -> Vec<Flag> {
        flags(
            Setting::MoveFormat,
            self.format.iter().flat_map(|format| [format!("{format}"), format!("{format}-0")]),
        )
    }
}

#[cfg(feature = "cli")]
impl Counting {
    /// Adds a move that is written as the number of a cell. Those have no usual start.
    pub fn add_numbered_cell(&mut self, game: Game, listed: ListedMove) {
        let last = crate::game::MoveTarget::Cell { row: game.rows() as i64, col: game.cols() as i64 };
        self.note(MoveFormat::Cell, true, listed.target == last);
    }

    /// Whether more moves could put the usual reading in doubt.
    pub fn is_open(&self) -> bool {
        self.format.is_some() && !self.has_last
    }
}
