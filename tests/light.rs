//! The library without its default features: `cargo test --no-default-features --test light`.

#![cfg(not(feature = "openings"))]

use noughts::oracle::Oracle;
use noughts::{Board, Referee};

const FEATURE: &str = "the Cargo feature `openings`";

/// Why the empty board cannot be solved, and why it cannot be labelled.
fn errors(referee: Referee) -> [String; 2] {
    let (board, referee) = (Board::empty(referee.game()), referee.budget(1000));
    let unsolved = referee.solve(&board).unwrap_err();
    [unsolved.to_string(), Oracle::new(referee).label(&[board]).unwrap_err().to_string()]
}

#[test]
fn a_question_that_needs_an_opening_table_names_the_feature() {
    for error in errors(Referee::for_game("connect-four".parse().unwrap()).unwrap()) {
        assert!(error.contains(FEATURE), "{error}");
    }
}

#[test]
fn the_feature_is_not_named_where_it_would_not_help() {
    let searching = Referee::without_table("connect-four".parse().unwrap());
    for error in [Referee::for_game("8x8k5".parse().unwrap()).unwrap(), searching].map(errors).concat() {
        assert!(error.contains("budget") && !error.contains(FEATURE), "{error}");
    }
}

#[test]
fn the_whole_table_of_3x3_is_built_in_all_the_same() {
    let table = noughts::Table::for_game(noughts::Game::TIC_TAC_TOE).unwrap();
    assert_eq!((table.origin(), table.stats().unwrap().positions), (&noughts::Origin::Embedded, 5_478));
}
