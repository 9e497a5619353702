//! Shares the oracle's work among the cores, while the caller's thread attends to the watcher.

use std::ops::ControlFlow;

use super::{Oracle, OracleError};
use crate::cancel::CancelToken;
use crate::os::machine;
use crate::parallel::{self, OrderedMap};
use crate::search::MAX_EXACT_CELLS;

/// All results are kept anyway, so a hard board need not hold up those after it.
const PARTS_AHEAD: usize = 4096;
/// So many lookups take longer than it does to start the threads.
const LOOKUPS_PER_PART: usize = 1024;

impl Oracle {
    pub(super) fn watch(&self) -> Result<(), OracleError> {
        if (self.watcher)().is_break() { Err(OracleError::Stopped) } else { self.check() }
    }

    /// Ends the work of any thread, once that has been cancelled.
    pub(super) fn check(&self) -> Result<(), OracleError> {
        if self.referee.is_cancelled() { Err(OracleError::Stopped) } else { Ok(()) }
    }

    /// A copy for another thread, whose searches heed `token`.
    pub(super) fn heeding(&self, token: &CancelToken) -> Oracle {
        Oracle { referee: self.referee.clone().cancelled_by(token), ..self.clone() }
    }

    /// Runs `work`, which may use rayon. It gets the oracle to ask, and should now and then call its
    /// [`check`](Self::check).
    pub(super) fn on_all_cores<T: Send>(
        &self,
        work: impl FnOnce(&Oracle) -> Result<T, OracleError> + Send,
    ) -> Result<T, OracleError> {
        // Rayon's global pool would be missing in a forked child.
        let pool =
            machine::new_pool(parallel::cores()).map_err(|error| OracleError::Threads(error.to_string()))?;
        parallel::watched(|token| pool.install(|| work(&self.heeding(token))), || self.watch())?
    }

    /// How many boards make a fair share of work. One that may need a search is a share by itself.
    pub(super) fn part_length(&self, distances: bool) -> usize {
        let is_lookup =
            self.referee.table().is_some() && (!distances || self.game().cell_count() <= MAX_EXACT_CELLS);
        if is_lookup { LOOKUPS_PER_PART } else { 1 }
    }

    /// The results of `work` on each part of `items`. It gets the oracle to ask, and the place of the part's first
    /// item. The error is that of the first part that has one.
    pub(super) fn map_parts<I: Sync, T: Send>(
        &self,
        items: &[I],
        length: usize,
        work: impl Fn(&Oracle, usize, &[I]) -> Result<T, OracleError> + Sync,
    ) -> Result<Vec<T>, OracleError> {
        if items.len() <= length {
            // Starting a thread can take longer than the work.
            let this = self.clone();
            let token = CancelToken::watching(move || {
                this.watch().map_or(ControlFlow::Break(()), ControlFlow::Continue)
            });
            let oracle = self.heeding(&token);
            let result = work(&oracle, 0, items);
            return oracle.check().and(result).map(|result| vec![result]);
        }
        let mut results = Vec::new();
        OrderedMap { ahead: PARTS_AHEAD, ..OrderedMap::on_all_cores() }.run_watched(
            (0..).step_by(length).zip(items.chunks(length)),
            |(first, part), token| work(&self.heeding(token), first, part),
            |result| result.map(|result| results.push(result)),
            || self.watch(),
        )?;
        Ok(results)
    }

    /// The results of `work` on each item, where that needs values but no distances.
    pub(super) fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&Oracle, &I) -> Result<T, OracleError> + Sync,
    ) -> Result<Vec<T>, OracleError> {
        let each = |oracle: &Oracle, _, part: &[I]| part.iter().map(|item| work(oracle, item)).collect();
        let parts: Vec<Vec<T>> = self.map_parts(items, self.part_length(false), each)?;
        Ok(parts.into_iter().flatten().collect())
    }
}
