//! From rules to the entry of every reachable state.
//!
//! States are kept sorted, where they lie so close together that each takes about two bytes. `explore` finds them
//! all. `open` numbers those whose entry takes more than a look at their moves, `scan` lists the moves between
//! those in a `graph`, and `solve` follows them backwards.

mod batch;
mod block;
mod checks;
mod explore;
mod graph;
mod index;
mod ledger;
mod open;
mod run;
mod scan;
mod set;
mod solve;
mod union;
mod witness;

pub use explore::Explorer;
pub use run::{Progress, Run};
pub use solve::solve;
pub use union::played_states_and;
pub use witness::Witnesses;
