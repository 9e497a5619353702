//! What `noughts audit` costs beside the program under audit. It needs `cc` and `python3`.
//!
//! An `*_alone` benchmark feeds one copy of a checker from a file. Its `*_audited` one runs one copy too.

use std::fs::File;
use std::process::{Command, Stdio};

use divan::Bencher;
use tempfile::TempDir;

const PYTHON_CHECKER: &[&str] = &["python3", "examples/checker.py"];

fn main() {
    divan::main();
}

fn noughts(subcommand: &[&str], game: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
    command.args(subcommand).args(["--game", game]);
    command
}

fn run(command: &mut Command) {
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?}");
}

fn with_c_checker(bench: impl FnOnce(&[&str])) {
    let folder = TempDir::new().unwrap();
    let checker = folder.path().join("checker");
    run(Command::new("cc").args(["-O2", "examples/checker.c", "-o"]).arg(&checker));
    bench(&[checker.to_str().unwrap(), "4", "4", "4"]);
}

fn alone(bencher: Bencher, game: &str, checker: &[&str]) {
    let folder = TempDir::new().unwrap();
    let boards = folder.path().join("boards");
    run(noughts(&["export", "--set", "all", "--format", "lines"], game).arg("-o").arg(&boards));
    bencher.bench_local(|| {
        run(Command::new(checker[0]).args(&checker[1..]).stdin(File::open(&boards).unwrap()))
    });
}

fn audited(bencher: Bencher, game: &str, checker: &[&str]) {
    let audit = ["audit", "program", "--protocol", "lines", "--threads", "1"];
    bencher.bench_local(|| run(noughts(&audit, game).arg("--").args(checker)));
}

#[divan::bench(sample_count = 20)]
fn python_3x3_alone(bencher: Bencher) {
    alone(bencher, "3x3k3", PYTHON_CHECKER);
}

#[divan::bench(sample_count = 20)]
fn python_3x3_audited(bencher: Bencher) {
    audited(bencher, "3x3k3", PYTHON_CHECKER);
}

#[divan::bench(sample_count = 3)]
fn c_4x4_alone(bencher: Bencher) {
    with_c_checker(|checker| alone(bencher, "4x4k4", checker));
}

#[divan::bench(sample_count = 3)]
fn c_4x4_audited(bencher: Bencher) {
    with_c_checker(|checker| audited(bencher, "4x4k4", checker));
}

/// The boards of a set of 3x3 over and over, with so many of the columns that `export` writes.
const CASES: [(&str, usize); 4] = [("all", 2), ("all", 8), ("reachable", 2), ("reachable", 8)];

fn on_a_million_cases(bencher: Bencher, (set, columns): (&str, usize), subcommand: &[&str]) {
    let exported = noughts(&["export", "--set", set, "--format", "csv"], "3x3k3").output().unwrap().stdout;
    let cut = |line: &str| line.split(',').take(columns).collect::<Vec<_>>().join(",") + "\n";
    let lines: Vec<String> = String::from_utf8(exported).unwrap().lines().map(cut).collect();
    let rows = lines[..1].iter().chain(lines[1..].iter().cycle().take(1_000_000));
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("cases.csv");
    std::fs::write(&path, rows.map(String::as_str).collect::<String>()).unwrap();
    bencher.bench_local(|| {
        let status = noughts(subcommand, "3x3k3")
            .stdin(File::open(&path).unwrap())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        // An invalid board makes `check` exit with 1.
        assert!(status.unwrap().code() == Some(i32::from(set == "all" && subcommand == ["check"])));
    });
}

#[divan::bench(args = CASES, sample_count = 5)]
fn cases_checked(bencher: Bencher, file: (&str, usize)) {
    on_a_million_cases(bencher, file, &["check"]);
}

#[divan::bench(args = CASES, sample_count = 5)]
fn cases_audited(bencher: Bencher, file: (&str, usize)) {
    on_a_million_cases(bencher, file, &["audit", "cases", "-"]);
}

#[divan::bench(args = ["4x4k3", "4x4k4", "4x4k4-gravity"], sample_count = 3)]
fn exact_rules(game: &str) {
    run(&mut noughts(&["audit", "rules"], game));
}
