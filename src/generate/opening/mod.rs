//! Plays every legal game of a gravity game, and keeps only the first plies.
//!
//! Nothing is stored but a moving front of positions, one bit for each. One sweep forward counts them. Then a
//! sweep backward for each deadline finds who can force the end by that move, and the earliest deadline that
//! holds for a position is its distance. The sweeps share nothing, so each is a checkpoint.

mod axis;
mod census;
mod class;
mod count;
mod cut;
mod deadline;
pub mod job;
mod kept;
mod kernel;
mod layer;
mod merge;
mod needs;
mod order;
pub mod plan;
pub mod results;
pub mod run;
mod sizes;
pub mod sweeper;
mod tally;
mod transpose;
#[cfg(target_arch = "x86_64")]
mod transpose_avx2;
mod wing;
mod workbench;
