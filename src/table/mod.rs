//! The face of it all: where a table comes from, and the answers that it gives.

mod error;
mod found;
mod grade;
mod lookup;
mod origin;
mod record;
mod referee;
mod review;

pub use error::{AnswerError, TableError};
pub use found::{Found, default_path, stored_games};
pub use grade::Grade;
pub use lookup::Table;
pub use origin::Origin;
pub use record::{Check, MoveResult, PerfectPlay, Solution, Source, Turn, explanation, highlights};
pub use referee::{Referee, check_entry, explaining, solve_checked};
pub use review::{Mistake, Review, review};
