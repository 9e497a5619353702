//! A move as someone wrote it down, before any rule is applied.

use std::fmt;

use super::{Game, Player};

/// One move of a game's record. It may be illegal in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListedMove {
    /// Who made the move, if the record says.
    pub player: Option<Player>,
    /// Where the mark goes.
    pub target: MoveTarget,
}

/// Where a listed move puts its mark. Rows and columns count from 1, and may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveTarget {
    /// One cell.
    Cell {
        /// The row, from the top.
        row: i64,
        /// The column, from the left.
        col: i64,
    },
    /// With gravity, the lowest free cell of this column.
    Column(i64),
    /// The cell or the column of this [action](Game::action_of).
    Action(i32),
}

impl MoveTarget {
    /// The row, unless gravity decides it, and the column.
    pub fn row_and_col(self, game: Game) -> (Option<i64>, i64) {
        let cols = game.cols() as i64;
        match self {
            MoveTarget::Cell { row, col } => (Some(row), col),
            MoveTarget::Column(col) => (None, col),
            MoveTarget::Action(action) if game.has_gravity() => (None, i64::from(action) + 1),
            MoveTarget::Action(action) => {
                (Some(i64::from(action).div_euclid(cols) + 1), i64::from(action).rem_euclid(cols) + 1)
            }
        }
    }
}

/// As a message names it, in the terms in which it was given.
impl fmt::Display for MoveTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            MoveTarget::Cell { row, col } => write!(f, "row {row}, column {col}"),
            MoveTarget::Column(col) => write!(f, "column {col}"),
            MoveTarget::Action(action) => write!(f, "action {action}"),
        }
    }
}
