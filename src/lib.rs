//! Every reachable position of tic-tac-toe and its relatives, with its result under perfect play.
//!
//! A [`Game`] has any number of rows and columns, K in a line, and optionally gravity and misère. Its
//! [`Table`] comes from playing every legal game, and says in constant time whether a [`Board`] can arise and
//! who wins it.
//!
//! ```no_run
//! let table = noughts::Table::for_game("3x3k3".parse()?)?; // or Table::open(path)?
//! let board = noughts::Board::parse(table.game(), "XO./.X./...")?;
//! assert!(table.contains(&board)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | play moves | [`Board::legal_moves`] and [`Board::play`] |
//! | look boards up | [`Table`] |
//! | check and solve with reasons, witnesses and options, or with no table | [`Referee`] |
//! | let a machine move | [`Referee::choose_move`] |
//! | read a file of boards | [`reader`] |
//! | make a table | [`Generator`] |
//! | make one for a game of your own | [`custom`] |
//! | test your own checker on every board | [`audit`] |
//! | label boards, make puzzles, measure an agent, or test an environment | [`oracle`] |
//!
//! The default features build the `noughts` command, which a library that depends on this one can turn off. The
//! feature `openings` builds in the opening tables of Connect Four and four other boards, which take 7 MB.

mod api;
pub mod audit;
mod cancel;
#[cfg(feature = "cli")]
mod cli;
pub mod custom;
mod game;
mod generate;
mod hint;
mod index;
mod notation;
mod once;
pub mod oracle;
mod os;
mod parallel;
mod play;
pub mod reader;
mod rules;
mod sample;
mod search;
mod store;
mod table;
mod text;

pub use cancel::CancelToken;
pub use game::{
    Board, BoardError, Cell, Game, GameError, ListedMove, MoveTarget, Player, Reason, Status, Value,
};
pub use generate::{
    Estimate, GenerateError, Generated, GeneratedOpening, Generator, OpeningGenerator, Progress,
};
pub use notation::ParseError;
pub use play::{ChosenMove, Level, Mistake, Moves, Review};
pub use rules::{Finding, MoveError, Rule};
pub use store::{Count, Damage, OpeningStats, Origin, Split, Stats};
pub use table::{
    AnswerError, Check, Grade, MoveResult, PerfectPlay, Referee, Solution, Source, Table, TableError, Turn,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/own-games.md")]
struct Manual;

/// What `main`, the Python and JavaScript packages, the tests, the benchmarks and the fuzzers need beyond the public API.
///
/// It is offered to no one else, and any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::api::{ApiError, OneGame, Question};
    pub use crate::audit::function::run_sequentially;
    pub use crate::audit::states::judge_states;
    pub use crate::audit::verify::{EntrySample, verify};
    #[cfg(feature = "cli")]
    pub use crate::cli::run_command;
    pub use crate::custom::file::CustomFile;
    pub use crate::generate::{Assembler, Simd, Task, Worker, with_simd};
    pub use crate::hint::{Setting, Terms};
    pub use crate::os::machine::memory as free_memory;
    pub use crate::parallel::{OrderedMap, watched};
    pub use crate::rules::{Fault, GameInProgress, check as exact_rules, four_rules};
    pub use crate::sample::fuzzed;
    pub use crate::store::TableFile;
    pub use crate::table::{default_path, version_of_game};
    pub use crate::text::Escaped;
}
