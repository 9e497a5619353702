//! Why a table was not generated.

use std::io;
use std::path::{Path, PathBuf};

use crate::game::Game;
use crate::hint::{Hint, Hinted};
use crate::index::{MAX_SHAPES, Symmetries};
use crate::text::{Bytes, Escaped, Thousands};

/// The plies of the opening table that is advised: enough to be of use, and few enough to cost nothing beside the
/// sweeps.
pub(super) const ADVISED_PLIES: usize = 8;

/// Why a table was not generated. A table that was at the target is still there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No table can cover the game, on any machine.
    #[error("no table can cover {game}: {}", why_too_large(*.game))]
    #[non_exhaustive]
    TooLarge {
        /// The game.
        game: Game,
        /// The memory that a small opening table would take, if the same limits allow one.
        opening_memory: Option<u64>,
    },
    /// Only a gravity game has an opening table.
    #[error("{game} can have no opening table: its sweeps rely on columns that only grow, and so on gravity")]
    #[non_exhaustive]
    NoGravity {
        /// The game.
        game: Game,
    },
    /// The game is beyond the sweeps of an opening table, on any machine.
    #[error(
        "no opening table can cover {game}: a sweep takes at most 64 cells, 2^32 fillings of the columns on one \
         side of the middle, and 64 lines across it"
    )]
    #[non_exhaustive]
    TooLargeToSweep {
        /// The game.
        game: Game,
    },
    /// An opening table cannot keep so many plies of the game.
    #[error(
        "an opening table of {game} cannot keep {plies} plies: it takes at most {} sets of filled cells, and \
         2^40 positions in a ply",
        Thousands(MAX_SHAPES as u64)
    )]
    #[non_exhaustive]
    TooManyPlies {
        /// The game.
        game: Game,
        /// The plies that it was to keep.
        plies: usize,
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
        /// The memory that a small opening table would take, if the same limits allow one.
        opening_memory: Option<u64>,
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
        /// The memory that a small opening table would take, if the same limits allow one.
        opening_memory: Option<u64>,
    },
    /// The table at the target holds more than the new one would. [`Generator::force`](crate::Generator::force)
    /// replaces it all the same.
    #[error("{} is {stored}, and would be replaced by {wanted}, which holds less", Escaped::path(.path))]
    #[non_exhaustive]
    WouldHoldLess {
        /// The target.
        path: PathBuf,
        /// The table that is there, in words.
        stored: String,
        /// The table that was asked for, in words.
        wanted: String,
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

impl Hinted for GenerateError {
    fn hints(&self) -> Vec<Hint> {
        match *self {
            GenerateError::TooLarge { opening_memory: Some(memory), .. }
            | GenerateError::NotEnoughDisk { opening_memory: Some(memory), .. }
            | GenerateError::NotEnoughMemory { opening_memory: Some(memory), .. } => {
                vec![Hint::new(format!(
                    "an opening table would fit: with {{plies={ADVISED_PLIES}}} it takes {} of memory",
                    Bytes(memory)
                ))]
            }
            GenerateError::WouldHoldLess { .. } => vec![Hint::new("to replace it, add {force}")],
            _ => Vec::new(),
        }
    }
}

/// Why `game` cannot be laid out.
fn why_too_large(game: Game) -> String {
    const LIMITS: &str = "the engine takes at most 64 cells, in two regions of at most 2^32 states each";
    let log_choose = |all: usize, some: usize| {
        (0..some).map(|taken| ((all - taken) as f64 / (taken + 1) as f64).log10()).sum::<f64>()
    };
    // The slots of one ply: the full boards with gravity, else the largest ply.
    let ply = if game.has_gravity() { game.cell_count() } else { 2 * game.cell_count() / 3 };
    let log_slots = log_choose(game.cell_count(), ply) + log_choose(ply, ply / 2)
        - (Symmetries::order_for(game) as f64).log10();
    match log_slots - 4f64.log10() {
        ..12.0 => LIMITS.to_owned(),
        log_bytes => format!("{LIMITS}, and it would need over 10^{} bytes of disk", log_bytes.floor()),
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
