//! The face of it all: where a table comes from, and the answers that it gives.

mod error;
mod grade;
mod lookup;
mod record;
mod referee;
mod review;
mod source;

pub use error::{Origin, TableError};
pub use grade::Grade;
pub use lookup::Table;
pub use record::{Check, MoveResult, PerfectPlay, Solution, Source, Turn, explanation, starter};
pub use referee::{AnswerError, Referee, check_entry, solve_checked};
pub use review::{Mistake, Review, review};
pub use source::{Found, default_path, stored_games};
