//! `noughts solve`

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use noughts::internal::GameInProgress;
use noughts::{Board, Game, Player, Referee, Source};
use serde_json::json;

use crate::minimax::{Minimax, SMALL_GAMES};
use crate::support::{Sandbox, fresh_table};

/// A Connect Four game of 20 moves that goes on.
const LATE_GAME: &str = "22525762534622441115";

fn with_table(minimax: &Minimax) -> Referee {
    fresh_table(&minimax.game.to_string()).into()
}

#[test]
fn the_table_and_the_search_equal_a_plain_minimax_on_every_position() {
    for minimax in SMALL_GAMES.map(Minimax::of) {
        let referees = [with_table(&minimax), Referee::without_table(minimax.game)];
        for (cells, &(value, plies)) in &minimax.verdicts {
            let board = minimax.board(cells);
            let options: Vec<_> = minimax
                .options(cells)
                .into_iter()
                .map(|(cell, (value, plies))| (cell, value, Some(plies)))
                .collect();
            let expected = (value, Some(plies), minimax.best(cells), options);
            for referee in &referees {
                let play = referee.solve(&board).unwrap().play.unwrap();
                let options =
                    play.options.iter().map(|option| (option.cell, option.value, option.plies)).collect();
                assert_eq!(
                    (play.value, play.plies, play.best, options),
                    expected,
                    "{} {board}",
                    minimax.game
                );
            }
        }
    }
}

/// The boards of seeded random games, each from the empty one to the last.
fn played_boards(game: Game) -> impl Iterator<Item = Board> {
    let (mut rng, mut played) = (fastrand::Rng::with_seed(1), GameInProgress::new(game, Player::X));
    std::iter::repeat_with(move || {
        let board = played.board().clone();
        match played.random_move(&mut rng) {
            Some(cell) => played.play(cell).unwrap(),
            None => played = GameInProgress::new(game, Player::X),
        }
        board
    })
}

fn marks(board: &Board) -> usize {
    board.count(Player::X) + board.count(Player::O)
}

fn assert_search_equals(tabled: &Referee, boards: impl Iterator<Item = Board>) {
    for board in boards {
        let (looked_up, searched) =
            (tabled.solve(&board), Referee::without_table(tabled.game()).solve(&board));
        let (looked_up, searched) = (looked_up.unwrap(), searched.unwrap());
        assert_eq!((looked_up.check.source, searched.check.source), (Source::Table, Source::Search));
        assert_eq!(searched.play, looked_up.play, "{} {board}", tabled.game());
    }
}

#[test]
fn the_search_equals_the_whole_tables_of_small_gravity_games() {
    for size in ["4x4k3", "4x4k4", "3x5k3", "5x3k3", "3x5k4", "2x8k3", "4x5k4", "5x4k4"] {
        for rule in ["gravity", "gravity-misere"] {
            let tabled = Referee::from(fresh_table(&format!("{size}-{rule}")));
            let boards =
                played_boards(tabled.game()).filter(|board| marks(board) + 14 >= board.game().cell_count());
            assert_search_equals(&tabled, boards.take(200));
        }
    }
}

#[test]
fn the_search_equals_the_opening_table_on_its_last_plies() {
    let tabled = Referee::open("data/6x7k4-gravity.opening.table").unwrap();
    // The moves of these boards make the last ply.
    assert_search_equals(&tabled, played_boards(tabled.game()).filter(|board| marks(board) == 11).take(12));
}

#[test]
fn the_json_has_the_fields_of_check_and_the_result() {
    let lines = Sandbox::new().run("solve --json XOX/XOO/.X. XXX/OO./...").exits(0).json_lines();
    let ongoing = json!({"board": "XOX/XOO/.X.", "game": "3x3k3", "valid": true, "status": "ongoing", "to_move": "o",
        "source": "table", "value": "draw", "plies": 2, "best": [[3, 1]], "best_actions": [6], "options": [
        {"move": [3, 1], "action": 6, "value": "draw", "plies": 2},
        {"move": [3, 3], "action": 8, "value": "x-wins", "plies": 2}],
        "unsolved": []});
    let finished = json!({"board": "XXX/OO./...", "game": "3x3k3", "valid": true, "status": "x-won", "to_move": null,
        "winning_cells": [[1, 1], [1, 2], [1, 3]], "source": "table", "value": "x-wins", "plies": 0, "best": [],
        "best_actions": [], "options": [], "unsolved": []});
    assert_eq!(lines, [ongoing, finished]);
}

#[test]
fn plain_output_gives_the_result_and_every_move() {
    let expected = "XOX/XOO/.X.  valid: O to move; a draw in 2 moves\n  best: r3c1\n  \
                    r3c1  a draw in 2 moves\n  r3c3  X wins in 2 moves\n";
    assert_eq!(Sandbox::new().run("solve XOX/XOO/.X.").exits(0).stdout, expected);
}

#[test]
fn with_gravity_plain_output_names_columns_and_json_cells() {
    let sandbox = Sandbox::new();
    let expected = "\
.../O../XX.  valid: O to move; X wins in 6 moves
  best: column 3
  column 1  X wins in 2 moves
  column 2  X wins in 2 moves
  column 3  X wins in 6 moves
";
    let plain = sandbox.run("solve --game 3x3k3-gravity .../O../XX.").exits(0).stdout;
    assert_eq!(plain, expected);
    assert_eq!(sandbox.run("solve --game 3x3k3-gravity .../O../XX. --json").json()["best"], json!([[3, 3]]));
    let graded = sandbox.run("solve --game connect-four --moves 1").exits(0).stdout;
    assert!(
        graded.ends_with(
            "move 1, X column 1, gave away a win in 41 moves for a loss in 39 moves; better: column 4\n"
        ),
        "{graded}"
    );
    let witness = sandbox.run("check --game connect-four --moves 4453 --witness").exits(0).stdout;
    assert!(witness.ends_with("moves: columns 4 4 5 3\n"), "{witness}");
}

#[test]
fn a_brief_answer_is_the_full_one_without_moves_and_grades() {
    let sandbox = Sandbox::new();
    let late = format!("--game connect-four --moves {LATE_GAME}");
    for args in
        ["XOX/XOO/.X.", "XXX/OO./...", "O.O/XXX/.O.", "XX./OO./... --first o", "--moves r1c1,r1c1", &late]
    {
        let [full, brief] = ["", "--brief"].map(|flag| sandbox.run(&format!("solve --json {args} {flag}")));
        let mut expected = full.json();
        let is_brief = |field: &str| {
            !["best", "best_actions", "options", "unsolved", "grades", "mistakes"].contains(&field)
        };
        expected.as_object_mut().unwrap().retain(|field, _| is_brief(field));
        assert_eq!((brief.json(), brief.code), (expected, full.code));
    }
    let plain = sandbox.run("solve --brief XOX/XOO/.X. XXX/OO./...").exits(0).stdout;
    assert_eq!(plain, "XOX/XOO/.X.  valid: O to move; a draw in 2 moves\nXXX/OO./...  valid: X won\n");
    // The last ply of the table needs no search, though its moves would.
    let line = format!("solve --json --brief --budget 0 --game connect-four --moves {}", &LATE_GAME[..12]);
    assert_eq!(sandbox.run(&line).exits(0).json()["source"], "table");
}

#[test]
fn an_invalid_board_gets_the_answer_of_check() {
    let sandbox = Sandbox::new();
    for args in ["O.O/XXX/.O.", "--json O.O/XXX/.O."] {
        let solved = sandbox.run(&format!("solve {args}")).exits(1);
        assert_eq!(solved.stdout, sandbox.run(&format!("check {args}")).stdout);
    }
}

#[test]
fn whose_turn_it_is_decides_the_result() {
    let sandbox = Sandbox::new();
    for (flags, value, best) in
        [("", "x-wins", [1, 3]), ("--first o", "o-wins", [2, 3]), ("--to-move o", "o-wins", [2, 3])]
    {
        let answer = sandbox.run(&format!("solve --json XX./OO./... {flags}")).exits(0).json();
        assert_eq!((&answer["value"], &answer["best"]), (&json!(value), &json!([best])), "{flags}");
    }
    sandbox.run("solve XX./OO./... --first either").fails_with("--to-move");
}

#[test]
fn a_game_is_graded_with_what_was_better() {
    let sandbox = Sandbox::new();
    for (first, second, value) in [("x", "o", "x-wins"), ("o", "x", "o-wins")] {
        let answer =
            sandbox.run(&format!("solve --json --first {first} --moves r1c1,r1c2,r2c2")).exits(0).json();
        assert_eq!(answer["grades"], json!(["best", "blunder", "best"]));
        let mistake = json!({"number": 2, "player": second, "move": [1, 2], "grade": "blunder", "before": "draw",
            "after": value, "plies_before": 8, "plies_after": 5, "better": [[2, 2]]});
        assert_eq!(answer["mistakes"], json!([mistake]));
    }
    let plain = sandbox.run("solve --moves r1c1,r1c2,r1c3").exits(0).stdout;
    assert!(
        plain.contains("move 2, O r1c2, gave away a draw for a loss in 5 moves; better: r2c2\n"),
        "{plain}"
    );
    assert!(
        plain.contains("move 3, X r1c3, gave away a win in 5 moves for a draw; better: r2c1 r2c2 r3c1\n"),
        "{plain}"
    );
}

#[test]
fn an_illegal_list_is_graded_up_to_the_illegal_move() {
    let sandbox = Sandbox::new();
    sandbox.write("games.csv", "id,game\n1,r1c1 r1c2 r1c1 r3c3\n2,r2c2\n");
    let lines = sandbox.run("solve --json --file games.csv --moves-column game").exits(1).json_lines();
    assert_eq!(lines[0]["reason"], "double-mark");
    assert_eq!(lines[0]["grades"], json!(["best", "blunder", "illegal"]));
    assert_eq!(lines[1]["grades"], json!(["best"]));

    let large = sandbox.run("solve --json --game gomoku --moves r8c8,r8c8").exits(1).json();
    assert_eq!(large["grades"], json!([null, "illegal"]));
    assert!(large["ungraded"].as_str().unwrap().contains("64 cells"));
}

#[test]
fn a_game_of_connect_four_is_graded_from_its_first_move() {
    let answer =
        Sandbox::new().run(&format!("solve --json --game connect-four --moves {LATE_GAME}")).exits(0).json();
    let grades = answer["grades"].as_array().unwrap();
    assert_eq!(grades.iter().filter(|grade| grade.is_string()).count(), LATE_GAME.len(), "{answer}");
    assert!(answer.get("ungraded").is_none());
}

#[test]
fn moves_between_the_opening_table_and_the_budget_have_no_grades() {
    let line = format!("solve --json --game connect-four --budget 100000 --moves {LATE_GAME}");
    let answer = Sandbox::new().run(&line).exits(0).json();
    let grades = answer["grades"].as_array().unwrap();
    assert_eq!((grades.len(), &answer["source"]), (LATE_GAME.len(), &json!("search")));
    assert!(grades[..12].iter().all(|grade| grade.is_string()), "{answer}");
    assert!(grades[12].is_null() && grades[LATE_GAME.len() - 1].is_string(), "{answer}");
    assert!(answer["ungraded"].as_str().unwrap().contains("--budget"));
}

#[test]
fn a_search_out_of_budget_keeps_its_place_and_says_what_would_help() {
    let line =
        "solve --json --game 5x5k4 --budget 1000 ...../...../...../...../..... XXXX./OOO../...../...../.....";
    let lines = Sandbox::new().run(line).fails_with("noughts generate --game 5x5k4").json_lines();
    assert!(lines[0]["error"].as_str().unwrap().contains("--budget") && lines[0].get("value").is_none());
    assert_eq!(lines[1]["value"], "x-wins");
    Sandbox::new().run("solve --game gomoku --moves r8c8").fails_with("at most 64 cells");
}

#[test]
fn a_board_is_solved_though_most_of_its_moves_are_not() {
    let (sandbox, board) = (Sandbox::new(), ".".repeat(36));
    let solve =
        |flags: &str| sandbox.run(&format!("solve --game 6x6k4 --budget 6000000 {board} {flags}")).exits(0);
    let (full, brief) = (solve("--json").json(), solve("--json --brief").json());
    // Uiterwijk and van den Herik (2000) have 6,6,4 as a win for the first player.
    assert_eq!((&full["value"], &full["plies"]), (&json!("x-wins"), &brief["plies"]));
    let [best, options, unsolved] =
        ["best", "options", "unsolved"].map(|field| full[field].as_array().unwrap());
    assert!(!best.is_empty() && !unsolved.is_empty(), "{full}");
    let moves: HashSet<_> = options.iter().map(|option| &option["move"]).chain(unsolved).collect();
    assert_eq!((moves.len(), options.len() + unsolved.len()), (36, 36));
    assert!(solve("").stdout.contains("\n  unsolved: r1c1 "));

    let game =
        sandbox.run_with(&["play", "--game", "6x6k4", "--budget", "6000000"], "hint\n").exits(0).stdout;
    assert!(game.contains("With perfect play X will win."), "{game}");
    let starved =
        sandbox.run(&format!("solve --game 6x6k4 --budget 10 {board}")).fails_with("a larger --budget");
    assert!(!starved.stderr.contains("table"), "{starved:?}");
}

#[test]
fn with_a_table_the_budget_limits_only_the_distances() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 3x6k3-gravity").exits(0);
    let solve = |budget| {
        let line = format!("solve --json --game 3x6k3-gravity --budget {budget} ....../....../......");
        sandbox.run(&line).exits(0).json()
    };
    let (starved, full) = (solve(1), solve(10_000_000));
    let alone = Sandbox::new().run("solve --json --game 3x6k3-gravity ....../....../......").exits(0).json();
    assert_eq!((&full["source"], &alone["source"]), (&json!("table"), &json!("search")));
    assert_eq!(full["options"], alone["options"]);
    assert_eq!((&starved["value"], &starved["plies"]), (&full["value"], &json!(null)));
}

#[test]
fn an_answer_does_not_wait_for_the_searches_after_it() {
    let sandbox = Sandbox::new();
    sandbox.write("games.csv", format!("game\n1212121\n{}", "4\n".repeat(100)));
    let line = "solve --json --game 7x7k4-gravity --file games.csv --moves-column game --budget 20000000";
    let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.contains("x-won") && lines.count() < 5, "{first}");
}

#[test]
fn a_line_is_perfect_play_or_unknown() {
    let sandbox = Sandbox::new();
    let line = |flags: &str| sandbox.run(&format!("solve --json --line {flags}")).json().get("line").cloned();
    assert_eq!(line("OO./XX./... --first o"), Some(json!([[1, 3]])));
    assert_eq!(line("XXX/OO./..."), Some(json!([])));
    assert_eq!(line("XXX/.../..."), None);
    assert_eq!(line("--game connect-four --moves 4 --budget 10"), Some(json!(null)));
    // The published length of a perfect game is 41 moves.
    assert_eq!(line("--game connect-four --moves 4").unwrap().as_array().unwrap().len(), 40);
}

#[test]
fn a_missed_win_in_one_is_told_from_a_delay() {
    for (moves, harm) in [
        ("r1c1;r1c2;r2c2;r1c3;r3c1", "move 5, X r3c1, missed a win in one, which leaves a win in 2 moves;"),
        ("r1c1;r2c1;r1c2;r2c2;r3c3", "move 5, X r3c3, missed a win in one, which leaves a loss in 1 move;"),
        ("r1c1;r1c2;r2c2;r1c3", "move 4, O r1c3, hastened the loss by 2 moves;"),
        ("r2c1;r2c3;r1c3;r3c3;r1c2", "move 5, X r1c2, put off the win by 2 moves;"),
    ] {
        let plain = Sandbox::new().run(&format!("solve --moves {moves}")).exits(0).stdout;
        assert!(plain.contains(harm), "{plain}");
    }
}
