//! The limits and the progress of one run.

use std::fmt;
use std::ops::ControlFlow;

use crate::custom::Error;
use crate::os::machine;
use crate::text::Thousands;

/// More than this makes a run no faster.
const MAX_SCRATCH_BYTES: u64 = 256 << 20;

/// How far a run has come. It first finds all the states, and then solves them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The states that have been found.
    pub found: u64,
    /// Those whose moves have been followed, or that are finished. When all are, no more will be found.
    pub explored: u64,
    /// Those that are known to be finished, won or lost. The draws join them only at the end.
    pub solved: u64,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [found, explored, solved] = [self.found, self.explored, self.solved].map(Thousands);
        write!(f, "{found} states found, {explored} explored, {solved} solved")
    }
}

pub struct Run<'a> {
    /// The bytes that it may take.
    pub memory: u64,
    pub max_states: u64,
    pub progress: Progress,
    pub watch: Box<dyn FnMut(Progress) -> ControlFlow<()> + Send + 'a>,
}

impl Run<'_> {
    /// One that nobody watches. It keeps to this `bound` on memory, or else to three quarters of what is free.
    pub fn new(threads: usize, bound: Option<u64>) -> Self {
        let free = machine::memory(threads, 0);
        Run {
            memory: bound.map_or(free / 4 * 3, |bound| bound.min(free)),
            max_states: u64::MAX,
            progress: Progress::default(),
            watch: Box::new(|_| ControlFlow::Continue(())),
        }
    }

    /// Passes the progress on to whoever watches, who may stop the run.
    pub fn report(&mut self) -> Result<(), Error> {
        if (self.watch)(self.progress).is_break() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// The bytes that are set aside for work in progress. They are never lent out, since the allocator may keep
    /// them.
    pub fn scratch(&self) -> u64 {
        (self.memory / 8).min(MAX_SCRATCH_BYTES)
    }

    /// The bytes that are left when so many are `held`.
    pub fn room(&self, held: u64) -> Result<u64, Error> {
        (self.memory - self.scratch()).checked_sub(held).ok_or_else(|| self.out_of_memory())
    }

    pub fn out_of_memory(&self) -> Error {
        Error::OutOfMemory { found: self.progress.found, available: self.memory }
    }
}
