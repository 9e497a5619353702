//! Why there is no table, or no answer.

use std::io;

use crate::game::{Game, Position};
use crate::generate::{GenerateError, table_bytes};
use crate::hint::{Hint, Hinted};
use crate::rules::OrderUndecided;
use crate::store::{Damage, Origin, ReadError};
use crate::text::{Bytes, Thousands};

/// Why a table cannot be had, or cannot answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The game has no table yet, and is too large to generate on the spot.
    #[error("there is no table for {0} that holds every position")]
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
    /// The job needs a built-in game, and this is the table of a custom one, which [`custom::Table`](crate::custom::Table)
    /// opens.
    #[error("{0} is the table of a custom game, and this needs that of a built-in one")]
    Custom(Origin),
    /// The job needs a custom game, and this is the table of a built-in one, which [`Referee`](crate::Referee) opens.
    #[error("{0} is the table of a built-in game, and this needs that of a custom one")]
    NotCustom(Origin),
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
    /// The job needs every position, and this is an opening table.
    #[error(
        "{origin} is an opening table, of the boards of up to {kept_plies} marks, and this needs a whole one"
    )]
    #[non_exhaustive]
    NotWhole {
        /// The table.
        origin: Origin,
        /// The most marks on a board that it holds.
        kept_plies: usize,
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
            ReadError::Custom => TableError::Custom(origin),
            ReadError::Damaged(damage) => TableError::Damaged { origin, damage },
            ReadError::Io(cause) => TableError::Unreadable { origin, cause },
        }
    }
}

/// Why a board got no answer. No answer is ever a guess.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnswerError {
    /// The table is damaged, or cannot be read.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The board is not of the referee's game.
    #[error("the board is of {found}, not of {wanted}")]
    #[non_exhaustive]
    WrongGame {
        /// The board's game.
        found: Game,
        /// The referee's.
        wanted: Game,
    },
    /// With gravity and no table, the search for an order of moves gave up.
    #[error(
        "cannot tell whether any order of drops builds this board: the search used up its budget of {} dead ends",
        Thousands(*.dead_ends)
    )]
    #[non_exhaustive]
    OrderUnknown {
        /// How far it went.
        dead_ends: u64,
    },
    /// With no table, the search ran out of its budget before it knew the answer.
    #[error(
        "the search used up its budget of {} positions before it knew the answer{}",
        Thousands(*.budget),
        if *.lacks_openings { " (this game's opening table is built in only with the Cargo feature `openings`)" } else { "" }
    )]
    #[non_exhaustive]
    OutOfBudget {
        /// The game.
        game: Game,
        /// The positions that it was allowed to visit.
        budget: u64,
        /// Whether the referee would have had an opening table with the Cargo feature `openings`.
        lacks_openings: bool,
    },
    /// The board has more cells than the search takes.
    #[error("solving takes at most {} cells, and {} has {}", Position::MAX_CELLS, .0, .0.cell_count())]
    TooLargeToSolve(Game),
    /// Either player could have started, so the result depends on whose turn it is.
    #[error("either player could be to move on this board")]
    TurnUnknown,
    /// The referee's [`CancelToken`](crate::CancelToken) was cancelled.
    #[error("the search was cancelled")]
    Cancelled,
}

impl AnswerError {
    pub(crate) fn undecided(OrderUndecided { dead_ends }: OrderUndecided) -> AnswerError {
        AnswerError::OrderUnknown { dead_ends }
    }
}

impl Hinted for TableError {
    fn hints(&self) -> Vec<Hint> {
        match *self {
            TableError::Missing(game) => {
                vec![Hint::new(
                    how_to_generate(game).unwrap_or_else(|| "none would fit a usual disk".to_owned()),
                )]
            }
            TableError::Custom(_) => vec![Hint::new("read it with {open=custom}")],
            TableError::NotCustom(_) => vec![Hint::new("read it with {open=built-in}")],
            _ => Vec::new(),
        }
    }
}

impl Hinted for AnswerError {
    fn hints(&self) -> Vec<Hint> {
        match *self {
            AnswerError::Table(ref error) => error.hints(),
            AnswerError::OutOfBudget { game, .. } => {
                let table =
                    how_to_generate(game).map(|how| format!("a whole table knows every value: {how}"));
                let both = table.iter().map(|table| format!("a larger {{budget}} buys more, and {table}"));
                both.chain(["a larger {budget} buys more".to_owned()])
                    .chain(table.clone())
                    .map(Hint::new)
                    .collect()
            }
            AnswerError::TurnUnknown => vec![Hint::new("say which with {to_move=x} or {to_move=o}")],
            _ => Vec::new(),
        }
    }
}

/// The template of a hint on making the whole table of `game`, unless that would fill a usual disk.
fn how_to_generate(game: Game) -> Option<String> {
    const PRACTICAL_BYTES: u64 = 1_000_000_000_000;
    let bytes = table_bytes(game).filter(|&bytes| bytes <= PRACTICAL_BYTES)?;
    Some(format!("{{generate={game}}} makes it ({})", Bytes(bytes)))
}
