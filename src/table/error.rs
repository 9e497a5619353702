//! Why a table gave no answer.

use std::fmt;
use std::io;
use std::path::PathBuf;

use crate::game::{Bytes, Escaped, Game};
use crate::generate::{GenerateError, Generator};
use crate::store::{Damage, ReadError};

/// Where a table came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The file at this path.
    File(PathBuf),
    /// It is part of the program.
    Embedded,
    /// It was generated in memory.
    Memory,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::File(path) => Escaped::path(path).fmt(f),
            Origin::Embedded => f.write_str("the embedded table"),
            Origin::Memory => f.write_str("the table in memory"),
        }
    }
}

/// Why a table cannot be had, or cannot answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The game has no table yet, and is too large to generate on the spot.
    #[error("there is no table for {0}{advice}", advice = how_to_get(*.0))]
    Missing(Game),
    /// The system cannot read the file.
    #[error("cannot read {origin}: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// The table.
        origin: Origin,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is something else.
    #[error("{0} is not a noughts table")]
    Foreign(Origin),
    /// The file has a format that this release does not know.
    #[error(
        "{origin} has format version {version}, which this release cannot read: it is from a later one, or damaged"
    )]
    #[non_exhaustive]
    Version {
        /// The table.
        origin: Origin,
        /// The version that it claims.
        version: u32,
    },
    /// The table fails a check.
    #[error("{origin} is damaged: {damage}; generate it again")]
    #[non_exhaustive]
    Damaged {
        /// The table.
        origin: Origin,
        /// The part at fault.
        damage: Damage,
    },
    /// The table is not of the game that it was asked about.
    #[error("{origin} is for {found} ({} rows, {} columns), not for {wanted}", .found.rows(), .found.cols())]
    #[non_exhaustive]
    WrongGame {
        /// The table.
        origin: Origin,
        /// Its game.
        found: Game,
        /// The game asked about.
        wanted: Game,
    },
    /// A small table could not be generated in memory.
    #[error(transparent)]
    Generate(#[from] GenerateError),
}

impl TableError {
    #[cold]
    pub(crate) fn reading(origin: &Origin, error: ReadError) -> TableError {
        let origin = origin.clone();
        match error {
            ReadError::Foreign => TableError::Foreign(origin),
            ReadError::Version(version) => TableError::Version { origin, version },
            ReadError::Damaged(damage) => TableError::Damaged { origin, damage },
            ReadError::Io(cause) => TableError::Unreadable { origin, cause },
        }
    }
}

/// The command that makes the table of `game`, or why there is none.
pub(super) fn how_to_get(game: Game) -> String {
    /// No advice to start a run that would fill a common disk.
    const PRACTICAL_BYTES: u64 = 1_000_000_000_000;
    match Generator::new(game).estimate() {
        Ok(estimate) if estimate.bytes <= PRACTICAL_BYTES => {
            format!("; `noughts generate --game {game}` makes it ({})", Bytes(estimate.bytes))
        }
        Ok(estimate) => format!(", and none would fit a usual disk: it takes {}", Bytes(estimate.bytes)),
        Err(_) => ", and none would fit any disk".to_owned(),
    }
}
