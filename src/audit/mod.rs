//! Compares your own checker with the table, on every board.
//!
//! ```no_run
//! use noughts::{Board, Game, Player};
//!
//! fn is_valid(board: &Board) -> bool {
//!     matches!(board.count(Player::X).checked_sub(board.count(Player::O)), Some(0 | 1))
//! }
//!
//! // This fails: the checker lets the game go on after a win.
//! noughts::audit::assert_agrees(Game::TIC_TAC_TOE, is_valid);
//! ```

pub(crate) mod function;
pub(crate) mod plan;
pub(crate) mod report;
pub(crate) mod states;
pub(crate) mod tally;
pub(crate) mod verify;

pub use function::assert_agrees;
pub use plan::{Audit, AuditError};
pub use report::{Group, Kind, Report, Subject};
