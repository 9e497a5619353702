//! Why an export fails.

use std::io;

use crate::cli::flags::Flags;
use crate::game::Game;
use crate::hint::Terms;
use crate::oracle::OracleError;
use crate::table::{AnswerError, TableError};
use crate::text::{Bytes, Thousands};

/// Why an export did not start, or did not end.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The table is damaged, or the game is beyond the search.
    #[error("{}", Flags.message(.0))]
    Answer(AnswerError),
    /// The boards past the table cannot be had.
    #[error("{}", Flags.message(.0))]
    Oracle(OracleError),
    /// The game has no table, and no plies were chosen.
    #[error(
        "{}. Without one, a sample of late boards is found by play and search, as with {} --sample 100",
        Flags.message(&TableError::Missing(*.0)), easy_plies(*.0)
    )]
    NoTable(Game),
    /// The search gave up on a board of this game.
    #[error("{0}: a larger --budget buys more, and later boards are easier, as with {plies}", plies = easy_plies(*.1))]
    OutOfBudget(AnswerError, Game),
    /// The output cannot be written.
    #[error("cannot write the export")]
    Write(#[from] io::Error),
    /// The selection asks for what cannot be.
    #[error("{0}")]
    Contradiction(&'static str),
    /// There are too many boards for a graph.
    #[error(
        "a graph may have at most {} boards: take fewer with --plies A-B",
        Thousands(super::dot::MAX_BOARDS)
    )]
    LargeGraph,
    /// The output would not fit.
    #[error(
        "this export takes about {} for its {} rows, and the disk has room for {}: take fewer with --sample N",
        Bytes(*.bytes), Thousands(*.rows), Bytes(*.room)
    )]
    TooLarge {
        /// The rows, or nearly.
        rows: u64,
        /// Their estimated size.
        bytes: u64,
        /// The space that is free.
        room: u64,
    },
}

/// The flag for the plies of `game` that leave so few cells empty that the usual budget solves their boards.
fn easy_plies(game: Game) -> String {
    let (cells, empty) = (game.cell_count(), if game.has_gravity() { 26 } else { 16 });
    format!("--plies {}-{cells}", cells.saturating_sub(empty))
}

impl From<AnswerError> for ExportError {
    fn from(error: AnswerError) -> ExportError {
        match error {
            AnswerError::OutOfBudget { game, .. } => ExportError::OutOfBudget(error, game),
            _ => ExportError::Answer(error),
        }
    }
}

impl From<OracleError> for ExportError {
    fn from(error: OracleError) -> ExportError {
        match error {
            OracleError::Answer(error) => error.into(),
            _ => ExportError::Oracle(error),
        }
    }
}

impl From<TableError> for ExportError {
    fn from(error: TableError) -> ExportError {
        ExportError::Answer(error.into())
    }
}
