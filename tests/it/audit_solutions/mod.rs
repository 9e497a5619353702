//! `audit solutions`, on a small class.

mod class;
#[cfg(target_os = "linux")]
mod confinement;
mod cs50;
mod languages;
#[cfg(target_os = "linux")]
mod limits;
mod loading;
#[cfg(unix)]
mod unix;

use std::path::MAIN_SEPARATOR;

use serde_json::{Value, json};

use crate::audit_program::causes;
use crate::support::{Ran, Sandbox};

const RIGHT_C: &str = include_str!("../../../examples/solutions/right.c");
const COUNTS_ONLY_C: &str = include_str!("../../../examples/solutions/counts_only.c");
const RIGHT_PY: &str = include_str!("../../../examples/solutions/right.py");
const RIGHT_CPP: &str = include_str!("../../../examples/solutions/right.cpp");
const RIGHT_JAVA: &str = include_str!("../../../examples/solutions/right.java");
const RIGHT_JS: &str = include_str!("../../../examples/solutions/right.js");
const RIGHT_GAME: &str = include_str!("../../../examples/solutions/tictactoe.py");

/// The boards that are not reachable.
const INVALID: u64 = 19_683 - 5_478;

/// Only Linux can confine a solution.
const AUDIT: &str =
    if cfg!(target_os = "linux") { "audit solutions" } else { "audit solutions --unconfined" };

fn audit(sandbox: &Sandbox, words: &str) -> Ran {
    sandbox.run(&format!("{AUDIT} {words}"))
}

fn grade<const N: usize>(files: [(&str, String); N]) -> [Value; N] {
    grade_with("", files)
}

/// The row of each file. The exit status must be that of the worst.
fn grade_with<const N: usize>(flags: &str, files: [(&str, String); N]) -> [Value; N] {
    let (sandbox, mut args) = (Sandbox::new(), Vec::from_iter(AUDIT.split(' ')));
    args.extend(flags.split_whitespace().chain(["--json"]));
    for (name, source) in &files {
        sandbox.write(name, source);
        args.push(name);
    }
    let ran = sandbox.run_with(&args, "");
    let rows = ran.json_lines();
    let status = |row: &Value| ["pass", "fail", "error"].iter().position(|result| row["result"] == *result);
    ran.exits(rows.iter().filter_map(status).max().unwrap_or(0) as i32);
    assert!(rows.iter().zip(&files).all(|(row, (name, _))| row["file"] == *name));
    rows.try_into().unwrap()
}

/// Writes files, and the folders that they are in.
fn write_all(sandbox: &Sandbox, files: &[(&str, &str)]) {
    for (name, text) in files {
        std::fs::create_dir_all(sandbox.path(name).with_file_name("")).unwrap();
        sandbox.write(name, text);
    }
}

/// Each row as its file and its result, with slashes on every system.
fn results(ran: &Ran) -> Vec<String> {
    let line = |row: Value| [&row["file"], &row["result"]].map(|field| field.as_str().unwrap()).join(" ");
    ran.json_lines().into_iter().map(|row| line(row).replace(MAIN_SEPARATOR, "/")).collect()
}

/// `source` with `new` in place of the first `old`.
#[track_caller]
fn edited(source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "{old}");
    source.replacen(old, new, 1)
}

/// The right solution in C, which does `first` on each board.
fn c_that_does(first: &str) -> String {
    RIGHT_C.replace("int lead = 0;", &format!("{first}\nint lead = 0;"))
}

fn python_that_does(first: &str) -> String {
    RIGHT_PY.replace("cells = ", &format!("{first}\n        cells = "))
}

#[track_caller]
fn assert_passes(row: &Value) {
    assert_eq!((causes(row), &row["boards"]), (vec![], &json!(19_683)), "{row}");
    assert_eq!(row["result"], "pass");
}

#[track_caller]
fn assert_never_ran(row: &Value, words: &str) {
    assert!(row["error"].as_str().unwrap().contains(words), "{row}");
    assert_eq!((&row["failures"], &row["boards"]), (&json!(1), &json!(0)));
    assert_eq!(row["result"], "fail");
}

#[track_caller]
fn assert_error(row: &Value, words: &str) {
    assert_eq!(row["result"], "error", "{row}");
    assert!(row["error"].as_str().unwrap().contains(words), "{row}");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn rows_come_as_a_table_or_as_csv_without_formulas() {
    let sandbox = Sandbox::new();
    sandbox.write("=1+1.c", RIGHT_C);
    sandbox.write("notes.txt", "");
    let csv = audit(&sandbox, "--format csv =1+1.c").exits(0).stdout;
    assert_eq!(csv.lines().nth(1), Some("'=1+1.c,pass,19683,0,0,0,0,true,,,,"));
    sandbox.write("a;=1+1;.c", RIGHT_C);
    assert!(audit(&sandbox, "--format csv a;=1+1;.c").stdout.contains("\na;'=1+1;.c,pass"));

    let ran = audit(&sandbox, "absent.c notes.txt =1+1.c").fails_with("absent.c: cannot read it");
    let results = ran.stdout.lines().map(|row| row.split_whitespace().nth(1).unwrap());
    assert_eq!(Vec::from_iter(results), ["result", "error", "error", "pass"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_missing_compiler_is_the_error_of_its_row() {
    let sandbox = Sandbox::new();
    sandbox.write("right.c", RIGHT_C);
    for (flag, name) in [("--cxx", "a.cpp"), ("--javac", "a.java"), ("--node", "a.js"), ("--python", "a.py")]
    {
        sandbox.write(name, "");
        let ran = audit(&sandbox, &format!("--json {flag} ./absent {name} right.c"));
        let rows = ran.fails_with(&format!("{name}: cannot start ./absent")).json_lines();
        assert_eq!((&rows[0]["result"], &rows[1]["result"]), (&json!("error"), &json!("pass")));
    }
    audit(&sandbox, "--cc ./absent right.c").fails_with("cannot start ./absent");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn the_report_does_not_depend_on_the_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("aborts.c", c_that_does("abort();"));
    sandbox.write("tires.c", c_that_does("static int calls; if (++calls > 9000) return true;"));
    for file in ["aborts.c", "tires.c"] {
        let [one, many] = [1, 5]
            .map(|threads| audit(&sandbox, &format!("--json --threads {threads} {file}")).exits(1).json());
        assert_eq!(one, many);
        assert_eq!(one["boards"], if file == "aborts.c" { 100 } else { 19_683 });
    }
}

#[test]
#[cfg(not(target_os = "linux"))]
fn nothing_runs_unconfined_unless_that_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("right.c", RIGHT_C);
    assert_eq!(sandbox.run("audit solutions right.c").fails_with("--unconfined").stdout, "");
}
