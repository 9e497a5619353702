//! A game between people and machines: whose turn it is, what they ask for, and hints.

mod hint;
mod request;
mod session;
mod tactics;

pub use hint::Hint;
pub use request::Request;
pub use session::{MachineMove, Seat, Session};
