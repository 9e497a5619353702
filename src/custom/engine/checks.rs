//! Whether the rules keep the promises of [`Rules`].

use std::collections::BTreeSet;

use super::block::Block;
use crate::custom::entry::Worth;
use crate::custom::rules::successors;
use crate::custom::{Error, Rules};

/// How many moves are checked for a `canonical` that changes what can be played next.
const CHECKED_MOVES: usize = 50_000;
/// The blocks that they are taken from.
const CHECKED_BLOCKS: usize = 64;

/// Whether a `representative` is its own, and has the `worth` of a state that it stands for.
#[inline(always)]
pub fn can_stand_for(rules: &impl Rules, representative: u64, worth: Worth) -> bool {
    (Worth::by_rules(rules, representative) == worth) & (rules.canonical(representative) == representative)
}

/// Names the fault of a state that play reaches.
pub fn check_state(rules: &impl Rules, state: u64) -> Result<(), Error> {
    let (representative, worth) = (rules.canonical(state), Worth::by_rules(rules, state));
    if let Some(result) = rules.result(state).filter(|_| worth == Worth::CONTRADICTORY) {
        return Err(Error::WrongScore { state, result, score: rules.score(state) });
    }
    if can_stand_for(rules, representative, worth) {
        return Ok(());
    }
    let is_alike = Worth::by_rules(rules, representative) == worth;
    let difference = if is_alike { "another representative in turn" } else { "another result" };
    Err(Error::NotSymmetric { state, representative, difference })
}

/// Compares the moves of a sample of states with those of their representatives. For all states that would take
/// as many times longer as a state has moves.
pub fn check_symmetry(rules: &impl Rules, unfinished: &[Block]) -> Result<(), Error> {
    let blocks = unfinished.iter().step_by(unfinished.len() / CHECKED_BLOCKS + 1);
    let share = CHECKED_MOVES / blocks.len().max(1);
    let reached =
        blocks.flat_map(|block| block.states().flat_map(|state| successors(rules, state)).take(share));
    let moves = |state| -> BTreeSet<_> {
        let class = |child| (rules.canonical(child), rules.moves_again(state, child));
        successors(rules, state).into_iter().map(class).collect()
    };
    for state in std::iter::once(rules.start()).chain(reached) {
        let representative = rules.canonical(state);
        if representative != state && rules.result(state).is_none() && moves(state) != moves(representative) {
            return Err(Error::NotSymmetric { state, representative, difference: "other moves" });
        }
    }
    Ok(())
}
