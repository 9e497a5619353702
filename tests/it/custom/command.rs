//! `check`, `solve` and `export` with the table of a custom game.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use noughts::custom::{Outcome, Table};
use serde_json::{Value, json};

use super::{Plain, plain};
use crate::support::Sandbox;

/// It has the tables `marks`, of three marks each, and `v3` and `v4`, of a chain of 70,000 moves.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("marks", include_bytes!("../../../examples/three-marks/three-marks.table"));
    sandbox.write("v3", include_bytes!("../../data/formats/v3-chain.table"));
    sandbox.write("v4", include_bytes!("../../data/formats/v4-chain.table"));
    sandbox
}

/// The answer for a state of the chain, where whoever counts up to 70,000 wins.
fn link(state: u64) -> Value {
    let value = if state % 2 == 1 { 1 } else { -1 };
    json!({"state": state.to_string(), "valid": true, "value": value, "score": value, "plies": 70_000 - state})
}

#[test]
fn states_are_answered_with_the_exit_statuses_of_boards() {
    let sandbox = sandbox();
    for command in ["check", "solve", "solve --brief"] {
        for table in ["v3", "v4"] {
            let ran = sandbox.run(&format!("{command} --table {table} --json 0 0x1116F 70000")).exits(0);
            assert_eq!(ran.json_lines(), [0, 69_999, 70_000].map(link));
        }
    }
    let invalid = sandbox.run("check --table v4 --json 18446744073709551615").exits(1).json();
    let state = "18446744073709551615";
    assert_eq!(invalid, json!({"state": state, "valid": false, "value": null, "score": null, "plies": null}));

    let ran = sandbox.run("solve --table marks 0 0x1123059 0x5000").exits(1);
    let lines = [
        "0  valid: the player to move wins in 13 moves",
        "17969241  valid: the player to move has lost",
        "20480  invalid: no game reaches it",
    ];
    assert_eq!(
        (ran.stdout.lines().collect(), &*ran.stderr),
        (lines.to_vec(), "3 states: 2 valid, 1 invalid\n")
    );
    for text in ["18446744073709551616", "-1", "1.0", "1e3", "ff", "0x", "X../.../..."] {
        sandbox
            .run(&format!("check --table v4 1 {text}"))
            .fails_with(&format!("argument 2: `{text}` is not a state"));
    }
}

#[test]
fn a_file_is_read_as_it_is_saved_and_a_bad_line_has_its_place() {
    let sandbox = sandbox();
    let check = |input: &[u8]| sandbox.run_with(&["check", "--table", "v4", "--json"], input);
    let utf16: Vec<_> = "\u{feff}7\r\n0x10\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [
        &utf16,
        "\u{feff} 7\r\n\r\n16".as_bytes(),
        b"name,State\n\"a,3,b\",\"7\"\nc,16\n",
        b"state;note\r\n7;1,5\r\n16;\r\n",
        b"{\"state\": 7}\n{\"id\": 1, \"state\": \"0x10\"}\n",
    ] {
        assert_eq!(check(input).exits(0).json_lines(), [7, 16].map(link));
    }
    for (input, words) in [
        ("7\n\n8 9\n16\n", "line 3: `8 9` is not a state"),
        ("id,state\n1,7\n2,3,4\n3,16\n", "line 3: this row has 3 fields"),
        ("{\"state\": 7}\n{\"state\": 1e3}\n{\"state\": 16}\n", "line 2: `1000.0` is not a state"),
        ("{\"state\": 7}\n[5]\n{\"state\": 16}\n", "line 2: each line of JSON"),
    ] {
        let answers = check(input.as_bytes()).fails_with(words).fails_with("1 with an error").json_lines();
        assert!(answers[0] == link(7) && answers[1]["error"].is_string() && answers[2] == link(16));
    }
    check(b"state\n").fails_with("standard input: found no state");
    check(b"7\n\0").fails_with("line 2: this is binary data");
    sandbox.run("check --table v4 1 --file none").fails_with("error: none: ");
}

#[test]
fn a_program_gets_each_answer_before_it_asks_again() {
    let sandbox = sandbox();
    let mut command = sandbox.command(&["check", "--table", "v4", "--json"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for state in [3, 4] {
        write!(child.stdin.as_ref().unwrap(), "{state}\r\n\r\n").unwrap();
        assert_eq!(answers.next().unwrap().unwrap().parse::<Value>().unwrap(), link(state));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_missing_state_is_not_called_unreachable_if_its_mirror_image_may_be_kept() {
    let sandbox = sandbox();
    let rules = plain(|_| vec![1, 2], |state| (state > 0).then_some(Outcome::Draw));
    Table::generate(Plain { canonical: |state| state.min(1), ..rules })
        .unwrap()
        .save(sandbox.path("mirror"))
        .unwrap();
    for (table, missing, keeps) in [("mirror", 2, "keeps"), ("v3", 70_001, "may keep")] {
        let ran = sandbox.run(&format!("check --table {table} --json {missing} 1"));
        let answers =
            ran.fails_with("argument 1: cannot tell whether").fails_with("`canonical`").json_lines();
        assert!(answers[0].get("valid").is_none() && answers[1]["valid"] == true);
        let note = sandbox.run(&format!("export --table {table} --sample 1")).exits(0).stderr;
        assert!(note.contains(&format!("the table {keeps} only one representative")), "{note}");
    }
    let expected = "state,valid,value,score,plies\n0,true,0,0,\n1,true,0,0,\n";
    assert_eq!(sandbox.run("export --table mirror").stdout, expected);
}

#[test]
fn an_export_has_the_published_counts_and_is_read_back_in_every_format() {
    let sandbox = sandbox();
    let all = sandbox.run("export --table marks").exits(0);
    let unfinished = || all.stdout.lines().skip(1).filter(|row| !row.ends_with(",0"));
    let count = |value| unfinished().filter(|row| row.split(',').nth(2) == Some(value)).count();
    assert_eq!((unfinished().count(), count("1"), count("-1"), &*all.stderr), (116_074, 78_613, 24_268, ""));

    let sample = "export --table marks --sample 500 --seed 3";
    let expected = sandbox.run(&format!("{sample} --json")).exits(0).json_lines();
    for name in ["a.csv", "a.tsv", "a.jsonl", "a.json", "a.csv.gz"] {
        assert_eq!(sandbox.run(&format!("{sample} -o {name}")).stderr, format!("wrote 500 rows to {name}\n"));
        assert_eq!(
            sandbox.run(&format!("check --table marks --json --file {name}")).exits(0).json_lines(),
            expected
        );
    }
    assert_eq!(serde_json::from_slice::<Vec<Value>>(&sandbox.read("a.json")).unwrap(), expected);
    assert!(sandbox.read("a.tsv").starts_with(b"state\tvalid\t") && sandbox.read("a.csv.gz")[0] == 0x1f);
    sandbox.run("export --table marks -o marks").fails_with("cannot write marks");
}

#[test]
fn a_sample_is_uniform_without_repeats_and_the_same_in_both_formats() {
    let sandbox = sandbox();
    let export = |flags: &str| sandbox.run(&format!("export --json --table {flags}")).exits(0).json_lines();
    let sample = export("v4 --sample 7000 --seed 1");
    let states: Vec<u64> = sample.iter().map(|row| row["state"].as_str().unwrap().parse().unwrap()).collect();
    assert!(states.iter().map(|&state| link(state)).eq(sample.clone()));
    assert!(BTreeSet::from_iter(&states).len() == 7000 && !states.is_sorted());
    for tenth in 0..10 {
        assert!((600..800).contains(&states.iter().filter(|&state| state / 7000 == tenth).count()));
    }
    assert!(export("v3 --sample 7000 --seed 1") == sample && export("v4 --sample 7000 --seed 2") != sample);
    assert!(export("v3 --sample 1000000").into_iter().eq((0..=70_000).map(link)));
}

#[test]
fn what_cannot_serve_the_table_is_refused_with_what_can() {
    let sandbox = sandbox();
    for (command, flags) in [
        (
            "check 0",
            "--witness|--explain|--first x|--to-move o|--symbols a,b,c|--dialect csv|--board-column 1",
        ),
        ("solve", "--line|--budget 5|--moves 1|--order rows"),
        ("export", "--set all|--plies 1|--distance 1|--up-to-symmetry|--critical|--balanced|--budget 5"),
    ] {
        for flag in flags.split('|') {
            let words = format!("leave out {}.", flag.split(' ').next().unwrap());
            assert_eq!(sandbox.run(&format!("{command} --table v4 {flag}")).fails_with(&words).stdout, "");
        }
    }
    for flags in ["--format dot", "-o a.dot", "--format lines"] {
        sandbox.run(&format!("export --table v4 {flags}")).fails_with("csv, tsv, jsonl or json");
    }
    sandbox.write("cases", "X../.../... true\n");
    for command in [
        "check 0 --game 3x3k3 --table v4",
        "stats --game 3x3k3 --table v3",
        "play --table v4",
        "serve --table v4",
        "audit rules --table v4",
        "audit cases cases --table v4",
        "audit program --protocol lines --table v4 -- cat",
        "generate --check -o v4",
    ] {
        sandbox
            .run(command)
            .fails_with("is the table of a custom game")
            .fails_with("noughts.CustomTable.open");
    }
    sandbox.run("generate -o v3").fails_with("a custom game (made from its rules, in Rust or Python)");
    assert_eq!(sandbox.read("v3"), include_bytes!("../../data/formats/v3-chain.table"));
    let error = noughts::Table::open(sandbox.path("v4")).unwrap_err().to_string();
    assert!(error.contains("of a custom game") && !error.contains("damaged"), "{error}");
}
