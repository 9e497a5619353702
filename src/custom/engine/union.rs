//! The states that an audit asks about.

use super::explore::Explorer;
use super::run::Run;
use super::set::StateSet;
use crate::custom::{Error, Outcome, Rules};

/// The states that are merged at once.
const ROUND_STATES: usize = 1 << 22;

/// The same game, in which each state stands for itself.
struct Unreduced<'a, R>(&'a R);

impl<R: Rules> Rules for Unreduced<'_, R> {
    type Action = R::Action;

    fn name(&self) -> String {
        self.0.name()
    }

    fn start(&self) -> u64 {
        self.0.start()
    }

    #[inline(always)]
    fn moves(&self, state: u64, play: impl FnMut(R::Action, u64)) {
        self.0.moves(state, play);
    }

    #[inline(always)]
    fn result(&self, state: u64) -> Option<Outcome> {
        self.0.result(state)
    }
}

/// Every state that play reaches, without symmetries, and the `others`. Each comes once, in ascending order.
pub fn played_states_and<R: Rules, I: Iterator<Item = u64>>(
    rules: &R,
    others: I,
    run: &mut Run,
) -> Result<impl Iterator<Item = u64> + use<R, I>, Error> {
    let reached = Explorer::new(&Unreduced(rules), run)?.finish(&Unreduced(rules), run)?;
    let mut states =
        reached.unfinished.into_iter().chain(reached.finished).flat_map(|block| block.states()).chain(others);
    let mut set = StateSet::new().map_err(|_| run.out_of_memory())?;
    while let round = Vec::from_iter(states.by_ref().take(ROUND_STATES))
        && !round.is_empty()
    {
        set.add(&round);
        set.merge(0.0, |_| ()).map_err(|_| run.out_of_memory())?;
        run.room(set.size().bytes)?;
    }
    Ok(set.into_blocks().into_iter().flat_map(|block| block.states()))
}
