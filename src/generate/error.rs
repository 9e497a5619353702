//! Why a table was not generated.

use std::io;
use std::path::{Path, PathBuf};

use crate::game::Game;
use crate::store::ReadError;
use crate::text::{Bytes, Escaped};

/// Why a table was not generated. A table that was at the target is still there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No table can cover the game, on any machine.
    #[error(
        "no table can cover {game}: it would need over {} of disk, and the engine takes at most 64 cells, in two \
         regions of at most 2^32 states each",
        super::estimate::least_table_size(*.game)
    )]
    #[non_exhaustive]
    TooLarge {
        /// The game.
        game: Game,
    },
    /// The table would not fit the free disk space, or the limit on a file's size.
    #[error(
        "{game} needs {} of disk and at least {} of memory, but there is room for {} at {}",
        Bytes(*.needed), Bytes(*.memory), Bytes(*.available), Escaped::path(.path)
    )]
    #[non_exhaustive]
    NotEnoughDisk {
        /// The game.
        game: Game,
        /// The target.
        path: PathBuf,
        /// The bytes of disk that it needs.
        needed: u64,
        /// The bytes that there is room for.
        available: u64,
        /// The least bytes of memory that it needs.
        memory: u64,
    },
    /// The bound on memory, or the machine's memory, is below the least that works.
    #[error("{game} needs a minimum of {} of memory, but may use only {}", Bytes(*.needed), Bytes(*.available))]
    #[non_exhaustive]
    NotEnoughMemory {
        /// The game.
        game: Game,
        /// The least bytes that work.
        needed: u64,
        /// The bytes that it may use.
        available: u64,
    },
    /// Another run is writing the same target.
    #[error("another run is already generating {}", Escaped::path(.path))]
    #[non_exhaustive]
    Busy {
        /// The target.
        path: PathBuf,
    },
    /// The target cannot be written. Blocks that are finished stay for the next run.
    #[error("cannot write {}: {cause}", Escaped::path(.path))]
    #[non_exhaustive]
    Write {
        /// The target.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The system refused memory or threads.
    #[error("cannot generate the table: {0}")]
    System(io::Error),
    /// The progress callback asked to stop. Blocks that are finished stay for the next run.
    #[error("the generation was stopped")]
    Stopped,
}

impl GenerateError {
    /// Turns an error of the system into one that names the target.
    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> GenerateError {
        move |cause| match cause.kind() {
            io::ErrorKind::OutOfMemory => GenerateError::System(cause),
            _ => GenerateError::Write { path: path.to_owned(), cause },
        }
    }
}

/// Why a run ended early, before the target's name is added.
pub(super) enum Failure {
    Io(io::Error),
    Stopped,
}

impl Failure {
    pub fn into_error(self, io_error: impl FnOnce(io::Error) -> GenerateError) -> GenerateError {
        match self {
            Failure::Io(cause) => io_error(cause),
            Failure::Stopped => GenerateError::Stopped,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Failure {
        Failure::Io(cause)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Failure {
        Failure::Io(match error {
            ReadError::Io(cause) => cause,
            damage => io::Error::new(io::ErrorKind::InvalidData, damage),
        })
    }
}
