//! The questions that front ends ask, and their answers as JSON.
//!
//! All of it is synchronous, and none of it knows how a question arrived. A [`Question`] and a [`Host`], which has
//! the tables, make a [`Job`]. Running that gives the JSON.

mod answer;
mod error;
mod host;
mod job;
mod one_game;
mod page;
mod paste;
mod question;
mod terms;

pub use answer::*;
pub use error::ApiError;
pub use host::Host;
pub use job::Job;
pub use one_game::OneGame;
pub use question::{Question, Route};
