//! Why a custom game has no table.

use std::io;
use std::path::PathBuf;

use super::{MAX_MOVES, MAX_NAME_BYTES, Outcome};
use crate::store::Origin;
use crate::table::TableError;
use crate::text::{Bytes, Counted, Escaped, Thousands};

/// Why a table cannot be generated, saved or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This state has neither a result nor a move.
    #[error("the state {0} ({0:#x}) has no moves, and no result either")]
    NoMoves(u64),
    /// This state has more than [`MAX_MOVES`].
    #[error("the state {0} ({0:#x}) has more than {limit} moves", limit = Thousands(MAX_MOVES as u64))]
    TooManyMoves(u64),
    /// The [score](super::Rules::score) of a finished state has the wrong sign, or is `i32::MIN`.
    #[error("the state {state} ({state:#x}) is a {result}, and cannot have the score {score}")]
    #[non_exhaustive]
    WrongScore {
        /// The state.
        state: u64,
        /// Its result.
        result: Outcome,
        /// Its score.
        score: i32,
    },
    /// [`Rules::canonical`](super::Rules::canonical) is no symmetry of the game.
    #[error(
        "`canonical` turns the state {state} ({state:#x}) into {representative} ({representative:#x}), which has {difference}"
    )]
    #[non_exhaustive]
    NotSymmetric {
        /// A state that play reaches.
        state: u64,
        /// What `canonical` makes of it.
        representative: u64,
        /// How the two differ, in words.
        difference: &'static str,
    },
    /// The rules gave different answers to the same question, about this state or one of its moves.
    #[error("the rules do not always give the same answers about the state {0} ({0:#x})")]
    Unsteady(u64),
    /// The name of the game has more than [`MAX_NAME_BYTES`].
    #[error("the name of a game may have at most {} bytes", Thousands(MAX_NAME_BYTES as u64))]
    LongName,
    /// The game has more states than [`Generator::max_states`](super::Generator::max_states).
    #[error("stopped after finding {}, since the limit is {}", Counted(*.found, "state"), Thousands(*.limit))]
    #[non_exhaustive]
    TooManyStates {
        /// The states that were found so far.
        found: u64,
        /// The limit.
        limit: u64,
    },
    /// The table has outgrown the memory.
    #[error("stopped after finding {}, since the table outgrows {} of memory", Counted(*.found, "state"), Bytes(*.available))]
    #[non_exhaustive]
    OutOfMemory {
        /// The states that were found so far.
        found: u64,
        /// The bytes that it was allowed.
        available: u64,
    },
    /// Whoever watched the progress asked to stop.
    #[error("the run was stopped")]
    Stopped,
    /// The system has no threads to give.
    #[error("cannot start threads: {0}")]
    Threads(io::Error),
    /// The file cannot be written.
    #[error("cannot write {}: {cause}", Escaped::path(.path))]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file cannot be read, is no table of a custom game, or is damaged.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The file is the table of a game with another name.
    #[error("{origin} is for the game {}, not for {}", Escaped::quoted(.found), Escaped::quoted(.wanted))]
    #[non_exhaustive]
    WrongGame {
        /// The table.
        origin: Origin,
        /// The name of its game.
        found: String,
        /// The name that the rules give.
        wanted: String,
    },
    /// The file has the right name, but was made from other rules.
    #[error("{origin} does not agree with these rules on the state {state} ({state:#x}); generate it again")]
    #[non_exhaustive]
    WrongRules {
        /// The table.
        origin: Origin,
        /// A state whose entry does not follow from the rules.
        state: u64,
    },
}
