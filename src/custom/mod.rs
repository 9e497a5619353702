//! Tables for a game of your own. Implement [`Rules`], and get every reachable state with its value, its
//! distance and its best moves.
//!
//! ```
//! use noughts::custom::{Outcome, Rules, Table};
//!
//! /// Take one to three stones from a heap of 21. Whoever takes the last one wins.
//! struct Heap;
//!
//! impl Rules for Heap {
//!     type Action = u64;
//!
//!     fn name(&self) -> String {
//!         "heap of 21".into()
//!     }
//!
//!     fn start(&self) -> u64 {
//!         21
//!     }
//!
//!     fn moves(&self, stones: u64, mut play: impl FnMut(u64, u64)) {
//!         (1..=stones.min(3)).for_each(|taken| play(taken, stones - taken));
//!     }
//!
//!     fn result(&self, stones: u64) -> Option<Outcome> {
//!         (stones == 0).then_some(Outcome::Loss)
//!     }
//! }
//!
//! let table = Table::generate(Heap)?;
//! assert_eq!((table.value(21), table.plies(21)), (Some(Outcome::Win), Some(11)));
//! assert_eq!(table.best(21), Some(vec![1]));
//! assert!(!table.contains(22));
//! # Ok::<(), noughts::custom::Error>(())
//! ```
//!
//! [`Generator`] sets limits and reports progress, and [`Table::save`] keeps a table for later.

mod engine;
mod entry;
mod error;
pub(crate) mod file;
mod generator;
mod rules;
mod stats;
mod table;

pub use engine::Progress;
pub use entry::Entry;
pub use error::Error;
pub use generator::Generator;
pub use rules::{MAX_MOVES, MAX_NAME_BYTES, Outcome, Rules};
pub use stats::{Counts, Stats};
pub use table::Table;

/// A number whose high bits depend on all of `state`.
#[inline(always)]
fn hash(state: u64) -> u64 {
    (state ^ state >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
