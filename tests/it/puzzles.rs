//! Puzzles against a plain minimax, and as `export` writes them.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use noughts::oracle::{Oracle, OracleError, Puzzle};
use noughts::{Referee, Value};
use serde_json::json;

use crate::minimax::{Minimax, SMALL_GAMES, cells_of, mover};
use crate::support::{Sandbox, game};

/// The classes of all the puzzles that there are.
fn expected(minimax: &Minimax, distances: &RangeInclusive<usize>) -> HashSet<Vec<u8>> {
    let is_puzzle = |cells: &&Vec<u8>| {
        let options = minimax.options(cells);
        let wins = options.iter().filter(|(_, after)| after.0 == Value::win_for(mover(cells)));
        wins.count() == 1 && distances.contains(&minimax.verdicts[*cells].1)
    };
    minimax.verdicts.keys().filter(is_puzzle).map(|cells| minimax.class(cells)).collect()
}

/// Their classes, once they are found to be distinct and to have the right lines.
fn classes(minimax: &Minimax, puzzles: &[Puzzle]) -> HashSet<Vec<u8>> {
    for puzzle in puzzles {
        let mut board = puzzle.board.clone();
        assert_eq!((Value::win_for(puzzle.to_move), puzzle.plies), minimax.verdicts[&cells_of(&board)]);
        assert_eq!((puzzle.line.len(), puzzle.line[0]), (puzzle.plies, puzzle.cell));
        for &cell in &puzzle.line {
            assert!(minimax.best(&cells_of(&board)).contains(&cell), "{puzzle:?}");
            board.play(cell).unwrap();
        }
    }
    let classes = HashSet::from_iter(puzzles.iter().map(|puzzle| minimax.class(&cells_of(&puzzle.board))));
    assert_eq!(classes.len(), puzzles.len());
    classes
}

#[test]
fn puzzles_are_those_of_a_plain_minimax() {
    let mut searched = 0;
    for minimax in SMALL_GAMES.map(Minimax::of) {
        for distances in [1..=2, 3..=4, 5..=9] {
            let expected = expected(&minimax, &distances);
            let oracle = Oracle::for_game(minimax.game).unwrap();
            let too_many = oracle.clone().sample(expected.len() + 1).puzzles(distances.clone(), ..);
            match too_many.unwrap_err() {
                OracleError::FewPuzzles { found, is_exhaustive: true, .. } => {
                    assert_eq!(found, expected.len())
                }
                error => assert!(matches!(error, OracleError::Distance(_)) && expected.is_empty(), "{error}"),
            }
            if !expected.is_empty() {
                assert_eq!(classes(&minimax, &oracle.puzzles(distances.clone(), ..).unwrap()), expected);
                let search =
                    Oracle::new(Referee::without_table(minimax.game)).sample(expected.len().div_ceil(3));
                let some = classes(&minimax, &search.puzzles(distances, ..).unwrap());
                assert!(some.is_subset(&expected), "{}", minimax.game);
                searched += some.len();
            }
        }
    }
    assert!(searched > 200, "{searched}");
}

#[test]
fn a_seed_repeats_puzzles_and_plies_limit_them() {
    for name in ["3x4k3", "connect-four"] {
        let oracle = Oracle::for_game(game(name)).unwrap();
        let make = |size, seed| oracle.clone().sample(size).seed(seed).puzzles(3..=5, 4..=9).unwrap();
        let puzzles = make(12, 1);
        assert!(puzzles[..5] == make(5, 1) && puzzles[..5] != make(5, 2));
        assert!(puzzles.iter().all(|puzzle| (4..=9).contains(&puzzle.board.marks().flatten().count())));
    }
}

#[test]
fn what_a_game_cannot_meet_is_refused() {
    for (flags, words) in [
        ("--distance 4", "takes an odd number"),
        ("--distance 3 --game 3x3k3-misere", "takes an even number"),
        ("--distance 11-99999999999", "no more than there are empty cells"),
        ("--distance 5 --plies 5", "no more than there are empty cells"),
        ("--distance 9", "the game has 0 such puzzles"),
        ("--distance 7-5", "--distance"),
        ("--game 5x5k6 --budget 100000", "found 0 such puzzles: a larger --budget"),
        ("--game gomoku", "at most 64 cells"),
        ("--sample 0", "from 1 to 1,000,000"),
    ] {
        Sandbox::new().run(&format!("export --set puzzles {flags}")).fails_with(words);
    }
    Sandbox::new().run("export --distance 3").fails_with("--distance goes with --set puzzles");
}

#[test]
fn exported_puzzles_have_their_lines_and_pass_an_audit() {
    let (sandbox, export) = (Sandbox::new(), "export --game connect-four --set puzzles --sample 8 --seed 1");
    let puzzles =
        Oracle::for_game(game("connect-four")).unwrap().sample(8).seed(1).puzzles(5..=7, ..).unwrap();
    let rows = sandbox.run(&format!("{export} --json")).exits(0).json_lines();
    assert_eq!(rows.len(), 8);
    for (row, puzzle) in rows.iter().zip(puzzles) {
        let expected = json!([puzzle.board.to_string(), [puzzle.cell], puzzle.line]);
        assert_eq!(json!([row["board"], row["best"], row["line"]]), expected);
    }
    for file in ["puzzles.csv", "puzzles.json"] {
        sandbox.run(&format!("{export} -o {file}")).exits(0);
        sandbox.run(&format!("audit cases --game connect-four {file}")).exits(0);
    }
}

/// The empty board of Connect Four is a puzzle with a long line, and every candidate is that board.
#[test]
fn a_puzzle_that_keeps_coming_up_does_not_hold_up_the_refusal() {
    let referee = Referee::for_game(game("connect-four")).unwrap().budget(20_000_000);
    let error = Oracle::new(referee).sample(2).puzzles(41..=41, 0..=0).unwrap_err();
    assert!(matches!(error, OracleError::FewPuzzles { found: 1, is_exhaustive: false, .. }), "{error}");
}
