//! Plays every legal game: forward to find the reachable positions, then backward to find their values.
//!
//! [`whole`] makes a table of every position, and [`opening`] one of the first plies. [`cluster`] shares the
//! work of either among machines, and [`generator`] is the public face. The other modules are what they have
//! in common. docs/architecture.md gives an outline.
//!
//! The generator knows only how to play, and never asks the rule checkers, which are audited against its
//! tables.

mod arena;
mod cluster;
pub mod coverage;
mod error;
mod estimate;
mod generator;
mod meter;
mod opening;
mod pass;
mod resources;
mod simd;
mod staging;
mod whole;

pub use cluster::{Assembler, Worker};
pub use error::GenerateError;
pub use estimate::Estimate;
pub use generator::{Generator, OpeningGenerator, with_simd};
pub use meter::Progress;
pub use simd::Simd;
pub use staging::{Generated, GeneratedOpening};
pub use whole::{Task, table_bytes};
