use noughts::custom::Outcome;
use three_marks::{TABLE, is_valid};

/// Every state whose digits are at most 9.
fn candidates() -> impl Iterator<Item = u64> {
    (0..2_000_000).map(|number: u64| (0..7).map(|at| (number / 10u64.pow(at) % 10) << (4 * at)).sum())
}

#[test]
fn the_checker_agrees_with_the_table() {
    TABLE.audit(candidates(), is_valid).assert_agrees();
}

/// The copy that a web page would fetch. To write it again, call `TABLE.save` with this path.
#[test]
fn the_committed_table_is_what_the_rules_give() {
    assert!(TABLE.matches("three-marks.table").unwrap());
}

/// From camitermine/tic-tac-fade, docs/solver-results.md.
#[test]
fn x_wins_in_13_and_only_from_an_edge() {
    let unfinished = TABLE.stats().unfinished;
    assert_eq!((unfinished.total(), unfinished.wins, unfinished.losses), (116_074, 78_613, 24_268));
    assert_eq!((TABLE.value(0), TABLE.plies(0)), (Some(Outcome::Win), Some(13)));
    let winning = (1..=9).filter(|cell| TABLE.value(1 << 24 | cell << 12) == Some(Outcome::Loss));
    assert!(winning.eq([2, 4, 6, 8]));
    let wins = TABLE.entries().filter(|(_, entry)| entry.value() == Outcome::Win);
    assert_eq!(wins.filter_map(|(_, entry)| entry.plies()).max(), Some(17));
}

#[test]
fn the_turn_is_validated_too() {
    assert!(TABLE.contains(0x1_005_000) && !TABLE.contains(0x0_005_000));
    assert_eq!(TABLE.witness(0x0_005_001), Some(vec![5, 1]));
}
