//! A checker for a [custom](crate::custom) game under audit.

use std::panic::{self, AssertUnwindSafe};

use super::function::{FunctionReply, describe_panic};
use super::plan::MAX_FAILURES;
use super::report::{Kind, Report, Subject};
use super::tally::{CRASH, Disagreements};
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
            let ask = |state| {
                let reply = panic::catch_unwind(AssertUnwindSafe(|| checker(state))).map_err(describe_panic);
                Ok((state, self.lookup(state)?.map(Entry::is_finished), reply))
            };
            judge_states(self.stats().game.clone(), states.map(ask))
        });
        report.unwrap_or_else(|error| panic!("cannot audit the checker: {error}"))
    }
}

/// The report on some `cases`. Each has a state, whether it is finished if it is reachable, and the checker's reply.
pub fn judge_states<S: Subject, E>(
    game: String,
    mut cases: impl Iterator<Item = Result<(S, Option<bool>, FunctionReply), E>>,
) -> Result<Report<String, S>, E> {
    let (mut tally, mut failures) = (Disagreements::default(), 0);
    while failures < MAX_FAILURES
        && let Some(case) = cases.next()
    {
        let (state, is_finished, reply) = case?;
        let name = |is_valid| Claim::valid_if(is_valid).name().to_owned();
        tally.boards += 1;
        failures += u64::from(reply.is_err());
        let (kind, cause) = match (&reply, is_finished) {
            (Err(_), _) => (Kind::Failure, CRASH),
            (Ok(true), None) => (Kind::FalseAccept, "unreachable"),
            (Ok(false), Some(true)) => (Kind::FalseReject, "finished"),
            (Ok(false), Some(false)) => (Kind::FalseReject, "ongoing"),
            _ => continue,
        };
        tally.record(kind, cause, &state, || [name(is_finished.is_some()), reply.map_or_else(|it| it, name)]);
    }
    Ok(tally.into_report(game, None, failures == MAX_FAILURES))
}
