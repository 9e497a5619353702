//! A game between people and machines: whose turn it is, and what they ask for.

pub mod command;
mod hint;
mod request;
mod session;

pub use request::Request;
pub use session::{Caveat, MachineMove, Seat, Session};
