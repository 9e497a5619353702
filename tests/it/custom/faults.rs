//! Rules that are wrong, and games that are too large.

use std::ops::ControlFlow;
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicU64, Ordering};

use noughts::custom::{Error, Generator, MAX_MOVES, Outcome, Rules, Table};

use super::{Plain, plain};

fn endless() -> Plain<'static> {
    plain(|state| vec![2 * state + 1, 2 * state + 2], |_| None)
}

fn refusal(rules: impl Rules) -> String {
    Table::generate(rules).unwrap_err().to_string()
}

#[test]
fn a_game_that_outgrows_a_limit_stops_with_the_count_so_far() {
    let error = Generator::new(endless()).max_states(1000).generate().unwrap_err();
    assert_eq!(error.to_string(), "stopped after finding 1,023 states, since the limit is 1,000");
    assert!(Generator::new(super::chain::<9>()).max_states(10).generate().is_ok());

    let error = Generator::new(endless()).memory(20_000_000).generate().unwrap_err();
    assert!(matches!(error, Error::OutOfMemory { found: 200_000..12_000_000, .. }), "{error}");
    assert!(error.to_string().ends_with("states, since the table outgrows 20.0 MB of memory"), "{error}");
}

#[test]
fn a_watcher_can_stop_an_endless_game() {
    let watch = |progress: noughts::custom::Progress| match progress.found {
        ..100 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    assert!(matches!(Generator::new(endless()).generate_watched(watch), Err(Error::Stopped)));
}

#[test]
fn a_state_with_no_moves_or_too_many_is_named() {
    let stuck = plain(|state| (state + 1..=20).collect(), |_| None);
    assert_eq!(refusal(stuck), "the state 20 (0x14) has no moves, and no result either");
    let crowded = plain(|state| vec![1; 1 + state as usize * MAX_MOVES], |_| None);
    assert_eq!(refusal(crowded), "the state 1 (0x1) has more than 65,536 moves");
}

#[test]
fn a_canonical_that_is_no_symmetry_is_named() {
    let with =
        |canonical| Plain { canonical, ..plain(|it| vec![it + 1], |it| (it == 9).then_some(Outcome::Loss)) };
    type Canonical = fn(u64) -> u64;
    let cases: [(Canonical, _); 5] = [
        (|it| if it == 9 { 3 } else { it }, "9 (0x9) into 3 (0x3), which has another result"),
        (|it| if it == 5 { 9 } else { it }, "5 (0x5) into 9 (0x9), which has another result"),
        (|it| if it == 0 { 9 } else { it }, "0 (0x0) into 9 (0x9), which has another result"),
        (
            |it| if it == 4 || it == 5 { it + 1 } else { it },
            "4 (0x4) into 5 (0x5), which has another representative in turn",
        ),
        (|it| if it == 4 { 7 } else { it }, "4 (0x4) into 7 (0x7), which has other moves"),
    ];
    for (canonical, words) in cases {
        assert_eq!(refusal(with(canonical)), format!("`canonical` turns the state {words}"));
    }
}

/// One move, which ends the game in a loss with this score.
struct Scored(i32);

impl Rules for Scored {
    type Action = ();

    fn name(&self) -> String {
        "scored".into()
    }

    fn start(&self) -> u64 {
        0
    }

    fn moves(&self, _: u64, mut play: impl FnMut((), u64)) {
        play((), 17);
    }

    fn result(&self, state: u64) -> Option<Outcome> {
        (state == 17).then_some(Outcome::Loss)
    }

    fn score(&self, _: u64) -> i32 {
        self.0
    }
}

#[test]
fn a_score_that_contradicts_the_result_is_named() {
    for score in [3, 0, i32::MIN] {
        assert_eq!(
            refusal(Scored(score)),
            format!("the state 17 (0x11) is a loss, and cannot have the score {score}")
        );
    }
    let line = Table::generate(Scored(-3)).unwrap().stats().to_string();
    assert_eq!(line, "scored: 2 positions, the first player wins by 3 in 1 move under perfect play");
}

#[test]
fn rules_that_change_their_answers_are_refused() {
    let calls = AtomicU64::new(0);
    let moves = |state| vec![if calls.fetch_add(1, Ordering::Relaxed) < 2 { 1 - state } else { 7 }];
    assert!(matches!(Table::generate(plain(moves, |_| None)), Err(Error::Unsteady(0 | 1))));
}

#[test]
fn a_panic_in_the_rules_comes_through() {
    let moves =
        |state| if state == 70_000 { panic!("my own bug") } else { vec![2 * state + 1, 2 * state + 2] };
    let payload = catch_unwind(|| Table::generate(plain(moves, |_| None)).is_ok()).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"my own bug"));
}
