//! Why the oracle has no answer.

use crate::game::{Board, Game};
use crate::hint::{Hint, Hinted};
use crate::table::{AnswerError, TableError};
use crate::text::{Counted, Thousands};

/// Why an [`Oracle`](super::Oracle) has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OracleError {
    /// The truth about a board is not known.
    #[error(transparent)]
    Answer(#[from] AnswerError),
    /// The same, for one of the boards that were given.
    #[error("row {row}: {cause}")]
    #[non_exhaustive]
    Row {
        /// Its place among them, from 0.
        row: usize,
        /// What went wrong.
        cause: AnswerError,
    },
    /// The range of plies is empty, or starts past the full board.
    #[error("these plies are none of those of {}, which go from 0 to {}", .0, .0.cell_count())]
    NoPlies(Game),
    /// The positions asked for are too many to hold.
    #[error(
        "at most {} positions can be listed, and this takes more: ask for fewer plies, or for a sample",
        Thousands(*.most as u64)
    )]
    #[non_exhaustive]
    TooMany {
        /// The limit.
        most: usize,
    },
    /// The sample asked for is empty, or too large to hold.
    #[error("a sample has a size from 1 to {}", Thousands(*.most as u64))]
    #[non_exhaustive]
    SampleSize {
        /// The largest.
        most: usize,
    },
    /// Balanced boards were asked for, and none with some result was found.
    #[error("balanced boards need each result, and no {lacking} was found among those asked for")]
    #[non_exhaustive]
    Unbalanced {
        /// The result, for the player to move.
        lacking: &'static str,
    },
    /// No win takes any of the distances asked for.
    #[error(
        "no puzzle has such a distance: a win in {} takes an {} number of moves, and no more than there are empty cells",
        .0, if .0.is_misere() { "even" } else { "odd" }
    )]
    Distance(Game),
    /// There are fewer puzzles than were asked for, or no more were found.
    #[error(
        "there are too few puzzles for this distance and sample: {} {}",
        if *.is_exhaustive { "the game has" } else { "the search gave up after it had found" },
        Counted(*.found as u64, "such puzzle")
    )]
    #[non_exhaustive]
    FewPuzzles {
        /// How many there are, or were found.
        found: usize,
        /// Whether every position was tried.
        is_exhaustive: bool,
    },
    /// The number of draws for each board is 0, or absurdly large.
    #[error("draws must be from 1 to {}", Thousands(*.most as u64))]
    #[non_exhaustive]
    Draws {
        /// The largest.
        most: usize,
    },
    /// The games of a match are 0, or absurdly many.
    #[error("games must be from 1 to {}", Thousands(*.most as u64))]
    #[non_exhaustive]
    Games {
        /// The most.
        most: usize,
    },
    /// One of the positions on which a policy is to be measured is none.
    #[error("row {row} of the positions: {board} cannot arise in play")]
    #[non_exhaustive]
    Unreachable {
        /// Its place among them, from 0.
        row: usize,
        /// The board.
        board: Board,
    },
    /// All of them are finished or of another seat, or there are none.
    #[error("the positions must include one on which the policy is to move")]
    NoPositions,
    /// The game is too large for an audit of an environment.
    #[error("an audit of an environment takes at most {} cells, and {game} has {}", Thousands(*.most as u64), .game.cell_count())]
    #[non_exhaustive]
    TooManyCells {
        /// The game.
        game: Game,
        /// The limit.
        most: usize,
    },
    /// A policy gave more or fewer answers than it had boards.
    #[error("the policy gave {} for {}", Counted(*.answers as u64, "answer"), Counted(*.boards as u64, "board"))]
    #[non_exhaustive]
    AnswerCount {
        /// The boards of the batch.
        boards: usize,
        /// Its answers.
        answers: usize,
    },
    /// A policy's probabilities are no distribution over the actions.
    #[error("row {row}: the policy's probabilities for {board} {problem}")]
    #[non_exhaustive]
    Probabilities {
        /// The board's place in its batch, from 0.
        row: usize,
        /// The board.
        board: Board,
        /// What is wrong with them.
        problem: String,
    },
    /// The chance of a random move is not from 0 to 1.
    #[error("epsilon is a chance from 0 to 1, not {0}")]
    Epsilon(f64),
    /// An opponent was shown a board that is finished, or cannot arise.
    #[error("row {row}: there is no move on {board}, since {why}")]
    #[non_exhaustive]
    NoMove {
        /// Its place among the boards, from 0.
        row: usize,
        /// The board.
        board: Board,
        /// Which of the two it is.
        why: &'static str,
    },
    /// The watcher asked to stop.
    #[error("stopped")]
    Stopped,
    /// The system refuses to start a thread.
    #[error("cannot start the threads: {0}")]
    Threads(String),
}

impl From<TableError> for OracleError {
    fn from(error: TableError) -> OracleError {
        OracleError::Answer(error.into())
    }
}

impl Hinted for OracleError {
    fn hints(&self) -> Vec<Hint> {
        match self {
            OracleError::Answer(cause) | OracleError::Row { cause, .. } => cause.hints(),
            OracleError::FewPuzzles { is_exhaustive: false, .. } => {
                vec![Hint::new("a larger {budget} looks for longer")]
            }
            _ => Vec::new(),
        }
    }
}
