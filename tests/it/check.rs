//! `noughts check`

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use flate2::Compression;
use flate2::write::GzEncoder;
use noughts::{Board, Game, Player, Referee, Turn};
use serde_json::{Value, json};

use crate::support::{Sandbox, fresh_table};

fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

#[test]
fn the_json_has_the_fields_of_the_interface() {
    let lines = Sandbox::new().run("check --json XXX/OO./... O.O/XXX/.O.").exits(1).json_lines();
    let valid = json!({"board": "XXX/OO./...", "game": "3x3k3", "valid": true, "status": "x-won", "to_move": null,
        "winning_cells": [[1, 1], [1, 2], [1, 3]], "source": "table"});
    let invalid = json!({"board": "O.O/XXX/.O.", "game": "3x3k3", "valid": false, "reason": "played-after-win",
        "message": "X has a line in row 2, but O moved afterwards", "source": "table"});
    assert_eq!(lines, [valid, invalid]);
}

#[test]
fn collapsed_spaces_and_leading_hyphens_need_no_flag() {
    let boards = [
        r#"["O ", " ", " "]"#,
        r#"["XOX", " X ", " "]"#,
        r#"["XXX", " ", "OOO"]"#,
        "---/-X-/---",
        "-o--x----",
    ];
    let lines =
        Sandbox::new().run_with(&[&["check"], &boards[..], &["--json"]].concat(), "").exits(1).json_lines();
    assert_eq!(column(&lines, "reason"), json!(["too-many-o", "too-many-x", "both-have-lines", null, null]));
    assert_eq!(column(&lines[3..], "board"), json!([".../.X./...", ".O./.X./..."]));
}

#[test]
fn a_bad_line_keeps_its_place_and_the_rest_still_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", "X../.../...\nX../\x1b[2J./...\nXX./.../...\n");
    let ran = sandbox.run("check --json --file boards.txt").fails_with("boards.txt: line 2: ");
    assert_eq!(column(&ran.json_lines(), "valid"), json!([true, null, false]));
    assert_eq!(ran.json_lines()[1]["line"], 2);
    assert!(ran.stderr.ends_with("3 boards: 1 valid (1 ongoing), 1 invalid, 1 with an error\n"), "{ran:?}");
    assert!(!ran.stderr.contains('\x1b') && !ran.stdout.contains('\x1b'));
}

#[test]
fn bad_input_gets_one_message() {
    let sandbox = Sandbox::new();
    sandbox.run("check XO../..../..../....").fails_with("--game 4x4k");
    sandbox.run("check --game 4x4 X").fails_with("4x4k4");
    sandbox.run("check --file nowhere.txt").fails_with("nowhere.txt");
    sandbox.run("check").fails_with("no board");
    sandbox.run_with(&["check"], b"PK\x03\x04\0\0\x08\0\xff").fails_with("binary");
}

#[test]
fn the_summary_counts_what_was_skipped() {
    let ran = Sandbox::new().run_with(&["check"], "Openings\nX../.../...\n# XO./.../...\n").exits(0);
    assert_eq!(
        ran.stderr,
        "1 board: 1 valid (1 ongoing), 0 invalid; skipped 2 lines or values, first at line 1\n"
    );
}

#[test]
fn what_export_writes_is_read_as_one_document_and_gzipped() {
    let sandbox = Sandbox::new();
    let records = sandbox.run("export --json --set all").exits(0).json_lines();
    let document = serde_json::to_string_pretty(&records).unwrap();
    assert!(document.len() > 2 << 20, "it is too large to be read whole");
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(document.as_bytes()).unwrap();
    let packed = packed.finish().unwrap();
    sandbox.write("all.json.gz", &packed);
    let report = sandbox.run("audit cases all.json.gz --json").exits(0).json();
    assert_eq!(report["cases"], 19_683);
    sandbox.write("cut.json.gz", &packed[..packed.len() - 1]);
    sandbox.run("check --file cut.json.gz").fails_with("damaged or cut short");
}

#[test]
fn a_large_batch_keeps_its_order() {
    let boards: Vec<String> = every_board().map(|board| board.to_string()).collect();
    let lines = Sandbox::new().run_with(&["check", "--json"], boards.join("\n")).exits(1).json_lines();
    assert_eq!(column(&lines, "board"), json!(boards));
    assert_eq!(lines.iter().filter(|line| line["valid"] == true).count(), 5478);
}

#[test]
fn each_line_of_a_pipe_is_answered_at_once_and_a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["check"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answer) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "X../.../...").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "X../.../...  valid: O to move\n");
    writeln!(input, "XO./.../...").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_record_names_its_first_illegal_move() {
    let sandbox = Sandbox::new();
    for (moves, reason, number) in [
        ("1 1, 1 1", "double-mark", 2),
        ("1 1, 4 1", "off-board", 2),
        ("X 1 1; X 2 2", "out-of-turn", 2),
        ("r1c1 r2c1 r1c2 r2c2 r1c3 r3c3", "played-after-win", 6),
    ] {
        let answer = sandbox.run_with(&["check", "--json", "--moves", moves], "").exits(1).json();
        assert_eq!((&answer["reason"], &answer["illegal_move"]), (&json!(reason), &json!(number)));
        assert!(answer["message"].as_str().unwrap().contains(&format!("move {number}")), "{answer}");
    }
    let won = sandbox.run("check --json --game connect-four --moves 4343434").exits(0).json();
    assert_eq!((&won["status"], &won["source"]), (&json!("x-won"), &json!("table")));
}

#[test]
fn a_witness_replays_to_its_board() {
    let sandbox = Sandbox::new();
    for (flags, board) in [
        ("--first x", "XXX/OOX/OOX"),
        ("--first o", "OOO/XX./..."),
        ("--game=3x4k3-gravity --first=x", "..../OO../XXX."),
    ] {
        let moves = sandbox.run(&format!("check --json --witness {flags} {board}")).exits(0).json()["moves"]
            .to_string();
        assert_eq!(
            sandbox.run(&format!("check --json {flags} --moves {moves}")).exits(0).json()["board"],
            board
        );
    }
}

#[test]
fn explain_goes_through_the_rules() {
    let answer = Sandbox::new().run("check --json --explain O.O/XXX/.O.").exits(1).json();
    let findings = answer["explanation"].as_array().unwrap();
    assert_eq!(column(findings, "rule"), json!(["counts", "winners", "ending"]));
    assert_eq!(column(findings, "holds"), json!([true, true, false]));
}

#[test]
fn a_cell_with_two_marks_is_invalid_and_no_error() {
    let grid = " XO |   |\n----|---|---\n    | O |\n----|---|---\n    |   | X\n";
    assert_eq!(Sandbox::new().run_with(&["check", "--json"], grid).exits(1).json()["reason"], "double-mark");
}

#[test]
fn the_turn_and_the_counts_decide_who_started() {
    let sandbox = Sandbox::new();
    let answers = |flags| {
        sandbox
            .run(&format!("check --json {flags} XO./.../... O../.../... X../.../... OO./.../..."))
            .json_lines()
    };
    assert_eq!(column(&answers("--first o"), "to_move"), json!(["o", "x", null, null]));
    assert_eq!(column(&answers("--first either"), "to_move"), json!(["either", "x", "o", null]));
    assert_eq!(column(&answers("--to-move o"), "reason"), json!([null, "too-many-o", null, "too-many-o"]));
    assert_eq!(column(&answers("--first x --to-move o"), "valid"), json!([false, false, true, false]));
}

#[test]
fn a_board_of_another_game_is_refused_with_a_table_or_without() {
    let board = Board::empty(Game::TIC_TAC_TOE.with_misere(true));
    for referee in [Referee::from(fresh_table("3x3k3")), Referee::without_table(Game::TIC_TAC_TOE)] {
        assert!(matches!(referee.solve(&board), Err(noughts::AnswerError::WrongGame { .. })));
    }
}

#[test]
fn with_either_player_first_8533_boards_are_valid() {
    let table = fresh_table("3x3k3");
    for referee in [Referee::from(table), Referee::without_table(Game::TIC_TAC_TOE)] {
        let referee = referee.first(Turn::Either);
        assert_eq!(every_board().filter(|board| referee.check(board).unwrap().valid).count(), 8533);
    }
}

fn every_board() -> impl Iterator<Item = Board> {
    (0..19_683).map(|number: usize| {
        let marks =
            (0..9).map(|cell| [None, Some(Player::X), Some(Player::O)][number / 3usize.pow(cell) % 3]);
        Board::from_cells(Game::TIC_TAC_TOE, marks).unwrap()
    })
}
