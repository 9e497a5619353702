//! Choosing a move, and grading those of a game.

pub mod advice;
mod level;
mod line;
mod record;
mod review;
pub mod tactics;

pub use advice::advise;
pub use level::{ChosenMove, Level};
pub use record::Moves;
pub use review::{Mistake, Review, review};
