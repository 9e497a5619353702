//! The processes that an audit starts.
//!
//! ```text
//! children    process groups, their pipes, and what they use
//! confine     the launcher, which limits the rights of a submission
//! supervisor  signals, and the end of every process
//! ```

pub mod children;
pub mod confine;
mod supervisor;

pub use supervisor::Supervisor;
