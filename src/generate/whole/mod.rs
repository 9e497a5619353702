//! Makes a table of every position, block by block.
//!
//! A [`Task`] is one block in one pass. [`schedule`] groups the tasks into waves that fit the memory,
//! [`executor`] runs the waves, [`strips`] shares each task among the threads, and [`kernel`] has the inner
//! loops. A block's *reach* is the result of its forward task: a bit for each slot, set if it is reachable.

pub mod block_store;
pub mod draft;
pub mod engine;
pub mod executor;
mod kernel;
mod lines;
mod links;
pub mod plan;
pub mod record;
pub mod run;
pub mod schedule;
pub mod strips;
pub mod task;

pub use plan::table_bytes;
pub use task::Task;
