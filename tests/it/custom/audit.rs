//! Witnesses, and checkers under audit.

use std::collections::BTreeSet;

use noughts::audit::Kind;
use noughts::custom::{Rules, Table};

use super::gobblers::Gobblers;
use super::{chain, play};

const ONE_SIZE: Gobblers<1, true> = Gobblers;

/// Each player has up to two pieces, and so never a line. The player to move is behind by one at most, unless pieces
/// were moved, which takes one of each player on the board.
fn is_valid(state: u64) -> bool {
    let (mine, theirs) = (state & 0o777, state >> 27);
    let counts = (mine.count_ones(), theirs.count_ones());
    mine & theirs == 0 && matches!(counts, (0, 0 | 1) | (1 | 2, 1 | 2))
}

fn candidates() -> impl Iterator<Item = u64> {
    (0..1 << 18).map(|sets| sets & 0o777 | sets >> 9 << 27)
}

#[test]
fn a_witness_ends_in_the_very_image_that_was_asked_for() {
    let table = Table::generate(ONE_SIZE).unwrap();
    for state in candidates().filter(|state| state.count_ones() <= 4) {
        let reached = table.witness(state).map(|game| play(&ONE_SIZE, &game));
        assert_eq!(reached, is_valid(state).then_some(state));
    }
    assert_eq!(Table::generate(chain::<20_000>()).unwrap().witness(20_000), Some(vec![0; 20_000]));
}

#[test]
fn a_checker_is_asked_once_about_every_image_and_every_candidate() {
    let (table, mut asked) = (Table::generate(ONE_SIZE).unwrap(), Vec::new());
    let report = table.audit([7, 0, 7], |state| {
        asked.push(state);
        is_valid(state)
    });
    report.assert_agrees();
    assert!(asked.iter().eq(&BTreeSet::from_iter(candidates().filter(|&it| is_valid(it)).chain([7]))));
    assert!(
        report.exhaustive
            && report.boards == asked.len() as u64
            && report.boards > 4 * table.stats().positions
    );
}

#[test]
fn a_report_has_the_counts_and_the_smallest_examples() {
    let table = Table::generate(ONE_SIZE).unwrap();
    // It lets the player to move start with a piece, and forgets the opponent's first one in a corner.
    let report = table.audit(candidates(), |it| (is_valid(it) || it.count_ones() == 1) && it != 0o400 << 27);
    let groups: Vec<_> = report.groups.iter().map(|group| (group.kind, group.count, group.example)).collect();
    assert_eq!(groups, [(Kind::FalseAccept, 9, 1), (Kind::FalseReject, 1, 0o400 << 27)]);
    let text = report.to_string();
    assert!(
        text.starts_with(&format!("{}: 262,144 states, 9 false accepts, 1 false reject\n", ONE_SIZE.name()))
    );
    let panic = std::panic::catch_unwind(|| report.assert_agrees()).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().ends_with(&text));
}

#[test]
fn a_checker_that_panics_is_given_up() {
    let panics = |_| std::panic::resume_unwind(Box::new("my own bug"));
    let report = Table::generate(chain::<500>()).unwrap().audit([], panics);
    assert!(report.failures == 100 && report.stopped_early && !report.exhaustive);
    assert_eq!(report.groups[0].got, "a panic: my own bug");
}
