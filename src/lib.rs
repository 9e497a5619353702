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
//! | look boards up | [`Table`] |
//! | check and solve with reasons, witnesses and options, or with no table | [`Referee`] |
//! | make a table | [`Generator`] |
//! | test your own checker on every board | [`audit`] |
//!
//! The default features build the `noughts` command. A library that depends on this one can turn them off.

pub mod audit;
mod export;
mod game;
mod generate;
mod index;
mod named;
mod notation;
mod play;
mod rules;
#[cfg(feature = "serve")]
mod serve;
mod solve;
mod store;
mod table;
mod text;

pub use game::{Board, BoardError, Cell, Game, GameError, Player, Reason, Status, Value};
pub use generate::{Estimate, GenerateError, Generated, Generator, Progress};
pub use notation::ParseError;
pub use store::{Count, Damage, Split, Stats};
pub use table::{
    AnswerError, Check, Grade, MoveResult, Origin, PerfectPlay, Referee, Solution, Source, Table, TableError,
    Turn,
};

/// What the command, the Python package, the tests and the fuzzers need beyond the public API.
///
/// It is offered to no one else, and any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::audit::verify::{EntrySample, Verification, verify};
    pub use crate::game::{Geometry, ListedMove, Position, Target, set_bits};
    pub use crate::generate::{Assembler, Pass, SharedTask, Simd, Worker, room_for, with_simd};
    pub use crate::notation::{
        Column, Columns, Entry, Field, MoveFormat, OptionError, Options, Order, ReadError, Reader, Record,
        Symbols, draw_grid, judge_grid, leetcode_array, parse_entry, parse_moves, spreadsheet_cell,
    };
    pub use crate::play::{Hint, MachineMove, Request, Seat, Session};
    #[cfg(feature = "serve")]
    pub use crate::serve::serve;
    pub use crate::solve::{Analysis, DEFAULT_BUDGET, MAX_EXACT_CELLS, OutOfBudget, Outcome, Solver};
    pub use crate::store::OutputFile;
    pub use crate::table::{
        Found, Mistake, Review, check_entry, default_path, explaining, explanation, highlights, review,
        solve_checked, stored_games,
    };
    pub use crate::text::{Bytes, Counted, Escaped, Thousands};

    /// The audits, and the boards and protocols that they use.
    pub mod audit {
        pub use crate::audit::boards::{AllBoards, Domain};
        pub use crate::audit::cases::{CasesError, CasesReport, MAX_LISTED, Meaning, Rewrite, audit_cases};
        pub use crate::audit::claim::Claim;
        pub use crate::audit::function::{Reply, run_sequentially};
        #[cfg(feature = "cli")]
        pub use crate::audit::program::{Limits, Program, ProgramError, audit_program, shell_command};
        pub use crate::audit::protocol::{Answer, InputWriter, Protocol, UnknownProtocol};
        pub use crate::audit::rules::{Checker, audit_rules};
        pub use crate::audit::sample::sample;
        #[cfg(feature = "cli")]
        pub use crate::audit::solutions::{Graded, Mark, Toolchain, audit_solutions};
    }

    /// Labelled boards, streamed.
    pub mod export {
        pub use crate::export::*;
    }

    /// The parts of a table file.
    pub mod store {
        pub use crate::store::Planes;
    }

    /// The rule checkers, their explanations, and games in progress.
    pub mod rules {
        pub use crate::rules::*;
    }
}
