//! The tests that use the library and the command as users do. They are one binary, so that they link once.
#![cfg(feature = "cli")]

mod check;
mod export;
mod minimax;
mod play;
mod solve;
mod support;
