//! Tables for games of one's own.

mod audit;
mod built_in;
mod command;
#[path = "../../../examples/dobutsu/rules.rs"]
mod dobutsu;
mod faults;
mod files;
#[path = "../../../examples/gobblers/rules.rs"]
mod gobblers;
mod graphs;
#[path = "../../../examples/notakto.rs"]
mod notakto;
mod published;
#[path = "../../../examples/three-marks/src/rules.rs"]
mod three_marks;

use noughts::custom::{Outcome, Rules};

/// Rules from plain functions. Play starts at 0, and an action is the place of a move in its list.
///
/// They are all of one type, since the engine is compiled anew for each.
struct Plain<'a> {
    name: String,
    moves: Box<dyn Fn(u64) -> Vec<u64> + Sync + 'a>,
    result: fn(u64) -> Option<Outcome>,
    canonical: fn(u64) -> u64,
}

fn plain<'a>(moves: impl Fn(u64) -> Vec<u64> + Sync + 'a, result: fn(u64) -> Option<Outcome>) -> Plain<'a> {
    Plain { name: "plain".into(), moves: Box::new(moves), result, canonical: |state| state }
}

impl Rules for Plain<'_> {
    type Action = usize;

    fn name(&self) -> String {
        self.name.clone()
    }

    fn start(&self) -> u64 {
        0
    }

    fn moves(&self, state: u64, mut play: impl FnMut(usize, u64)) {
        (self.moves)(state).into_iter().enumerate().for_each(|(action, child)| play(action, child));
    }

    fn result(&self, state: u64) -> Option<Outcome> {
        (self.result)(state)
    }

    fn canonical(&self, state: u64) -> u64 {
        (self.canonical)(state)
    }
}

/// The state that these `actions` lead to.
fn play<R: Rules<Action: PartialEq>>(rules: &R, actions: &[R::Action]) -> u64 {
    actions.iter().fold(rules.start(), |state, action| {
        assert_eq!(rules.result(state), None);
        let mut next = None;
        rules.moves(state, |other, child| next = next.or((other == *action).then_some(child)));
        next.unwrap()
    })
}

/// Whoever counts up to `N` wins.
fn chain<const N: u64>() -> Plain<'static> {
    plain(|state| vec![state + 1], |state| (state == N).then_some(Outcome::Loss))
}
