//! The options of a run.

use std::num::NonZero;
use std::ops::ControlFlow;

use super::engine::{Explorer, Progress, Run, solve};
use super::file::{CustomFile, write};
use super::{Error, MAX_NAME_BYTES, Rules, Table};
use crate::os::machine;

/// Generates a [`Table`] within limits, and says how far it has come. [`Table::generate`] does so with the defaults.
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator<R> {
    rules: R,
    threads: Option<NonZero<usize>>,
    memory: Option<u64>,
    max_states: u64,
    has_symmetries: Option<bool>,
}

impl<R: Rules> Generator<R> {
    /// A generator that uses all cores, and up to three quarters of the memory that is free.
    pub fn new(rules: R) -> Generator<R> {
        Generator { rules, threads: None, memory: None, max_states: u64::MAX, has_symmetries: None }
    }

    /// The number of threads, or 0 for one on each core. The table does not depend on it.
    pub fn threads(self, threads: usize) -> Generator<R> {
        Generator { threads: NonZero::new(threads), ..self }
    }

    /// The most memory to take, in bytes. It never takes more than is free.
    ///
    /// A game whose moves do not fit is solved more slowly, by passes that list them again.
    pub fn memory(self, bytes: u64) -> Generator<R> {
        Generator { memory: Some(bytes), ..self }
    }

    /// The most states that the game may have. A run stops soon after it has found more.
    pub fn max_states(self, max_states: u64) -> Generator<R> {
        Generator { max_states, ..self }
    }

    /// For the Python package, whose `canonical` has been applied before the states get here.
    #[doc(hidden)]
    pub fn claiming_symmetries(self, has_symmetries: bool) -> Generator<R> {
        Generator { has_symmetries: Some(has_symmetries), ..self }
    }

    /// Finds and solves every reachable state.
    ///
    /// # Errors
    ///
    /// If the game outgrows a limit, or the rules break a promise of [`Rules`].
    ///
    /// # Panics
    ///
    /// A panic in the rules is passed on as it is.
    pub fn generate(self) -> Result<Table<R>, Error> {
        self.generate_watched(|_| ControlFlow::Continue(()))
    }

    /// The same, and calls `watch` often, on one thread at a time.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] too, if `watch` breaks.
    pub fn generate_watched(
        self,
        watch: impl FnMut(Progress) -> ControlFlow<()> + Send,
    ) -> Result<Table<R>, Error> {
        let Generator { rules, threads, memory, max_states, has_symmetries } = self;
        if rules.name().len() > MAX_NAME_BYTES {
            return Err(Error::LongName);
        }
        let threads = machine::threads(threads);
        let mut run = Run { max_states, watch: Box::new(watch), ..Run::new(threads, memory) };
        machine::new_pool(threads)
            .map_err(Error::Threads)?
            .install(|| {
                let reached = Explorer::new(&rules, &mut run)?.finish(&rules, &mut run)?;
                let solution = solve(&rules, reached, &mut run)?;
                let has_symmetries = has_symmetries.unwrap_or(solution.has_symmetries());
                Ok(CustomFile::from_bytes(write(
                    &rules,
                    solution.entries(),
                    has_symmetries,
                    solution.bytes(),
                    &mut run,
                )?)?)
            })
            .and_then(|file| Table::new(rules, file))
            .map_err(|error| match error {
                Error::WrongRules { state, .. } => Error::Unsteady(state),
                other => other,
            })
    }
}
