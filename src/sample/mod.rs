//! Every way to list boards, or to draw them from a seed.
//!
//! A [`BoardSet`] is what audits and exports work through. A sample has one of three distributions:
//!
//! | distribution | drawn by | what it suits |
//! | --- | --- | --- |
//! | uniform over a set | [`BoardSet::batches`] | exports, and a policy's blunder rate |
//! | even over the plies | [`Spread`] | training data, and audits of players |
//! | games and near misses of them | [`fuzzed`] | audits of checkers |

mod all;
mod breadth;
mod by_ply;
mod endings;
mod estimate;
mod fuzzed;
pub mod fuzzer;
mod permutation;
mod playout;
mod set;
mod slots;

pub use all::AllBoards;
pub use breadth::breadth_first;
pub use by_ply::Spread;
pub use endings::GuidedGames;
pub use estimate::seem_more_than;
pub use fuzzed::{fuzzed, simplest_first};
pub use permutation::Permutation;
pub use playout::{after_any, play_safely, play_to};
pub use set::BoardSet;
pub use slots::Phase;
