//! Where a table comes from, and the answers that it gives, with the rules and the search behind it.

mod check;
mod error;
pub mod find;
mod grade;
mod lookup;
mod record;
mod referee;
mod solve;
mod tablebase;

pub use error::{AnswerError, TableError};
pub use find::{default_path, open_file, version_of_game};
pub use grade::Grade;
pub use lookup::Table;
pub use record::{Brief, Check, MoveResult, PerfectPlay, Solution, Source, Turn};
pub use referee::Referee;
pub use tablebase::Tablebase;
