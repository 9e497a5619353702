//! A checker for a [custom](crate::custom) game under audit.

use std::panic::{self, AssertUnwindSafe};

use super::function::{FunctionReply, describe_panic};
use super::report::{Kind, Report, Subject};
use super::tally::{CRASH, Disagreements, EarlyEnd};
use crate::custom::{Entry, Rules, Table};
use crate::game::Claim;
use crate::text::Thousands;

/// More would take hours.
const MAX_CANDIDATES: u64 = 1 << 34;

impl<R: Rules> Table<R> {
    /// Compares `checker`, which says whether a state is valid, with the table. It is asked once about each state
    /// that play reaches, mirror images too, and about each of the `candidates`. Only those can show a false
    /// accept, so list all states that look possible.
    ///
    /// A panic of the checker is a failure on its state, and the audit stops after 100 of them.
    ///
    /// # Panics
    ///
    /// If the table is damaged, if there are more than 2^34 candidates, or if the states outgrow the memory, at
    /// about two bytes each.
    pub fn audit(
        &self,
        candidates: impl IntoIterator<Item = u64>,
        mut checker: impl FnMut(u64) -> bool,
    ) -> Report<String, u64> {
        let candidates = candidates.into_iter();
        let fits = candidates.size_hint().0 as u64 <= MAX_CANDIDATES;
        assert!(fits, "an audit takes up to {} candidates", Thousands(MAX_CANDIDATES));
        let report = self.played_states_and(candidates).and_then(|states| {
            let cases = states.map(|state| Ok((state, self.lookup(state)?.map(Entry::is_finished))));
            let ask = |&state: &u64| {
                Ok(panic::catch_unwind(AssertUnwindSafe(|| checker(state))).map_err(describe_panic))
            };
            judge_states(self.stats().game.clone(), cases, ask)
        });
        report.unwrap_or_else(|error| panic!("cannot audit the checker: {error}"))
    }
}

/// Asks a checker about some `cases`. Each has a state, and whether that is finished if it is reachable. An error
/// from `ask` ends the audit.
pub fn judge_states<S: Subject, E>(
    game: String,
    mut cases: impl Iterator<Item = Result<(S, Option<bool>), E>>,
    mut ask: impl FnMut(&S) -> Result<FunctionReply, E>,
) -> Result<Report<String, S>, E> {
    let mut tally = Disagreements::default();
    let ended = cases.try_for_each(|case| {
        tally.may_go_on()?;
        let (state, is_finished) = case.map_err(EarlyEnd::Error)?;
        let reply = ask(&state).map_err(EarlyEnd::Error)?;
        tally.boards += 1;
        let (kind, cause) = match (&reply, is_finished) {
            (Err(_), _) => (Kind::Failure, CRASH),
            (Ok(true), None) => (Kind::FalseAccept, "unreachable"),
            (Ok(false), Some(true)) => (Kind::FalseReject, "finished"),
            (Ok(false), Some(false)) => (Kind::FalseReject, "ongoing"),
            _ => return Ok(()),
        };
        let name = |is_valid| Claim::valid_if(is_valid).name().to_owned();
        tally.record(kind, cause, &state, || [name(is_finished.is_some()), reply.map_or_else(|it| it, name)]);
        Ok(())
    });
    tally.report_after(ended, game, None)
}
