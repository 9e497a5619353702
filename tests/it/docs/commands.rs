//! Runs the commands in the `console` blocks of the manual, and compares what they print.
//!
//! In the expected text `...` alone on a line stands for any lines, and `[..]` for any text within one.

use std::process::Command;
use std::{env, fs};

use super::{ROOT, pages};
use crate::support::{Sandbox, executable};

/// A command, and the lines that it should print.
type Example<'a> = (&'a str, Vec<&'a str>);

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push((command, Vec::new())),
            None => examples.last_mut().unwrap().1.push(line),
        }
    }
    examples
}

fn line_matches(expected: &str, line: &str) -> bool {
    let Some((start, rest)) = expected.split_once("[..]") else { return expected == line };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len()).filter_map(|at| line.get(at..)).any(|tail| line_matches(rest, tail))
    })
}

fn lines_match(expected: &[&str], lines: &[&str]) -> bool {
    match (expected, lines) {
        ([], _) => lines.is_empty(),
        (["...", rest @ ..], _) => (0..=lines.len()).any(|skipped| lines_match(rest, &lines[skipped..])),
        ([first, rest @ ..], [line, others @ ..]) => {
            line_matches(first, line.trim_end()) && lines_match(rest, others)
        }
        (_, []) => false,
    }
}

/// Each page has a folder of its own.
#[test]
fn the_commands_in_the_manual_print_what_it_says() {
    let search_path = format!("{}:{}", executable().parent().unwrap().display(), env::var("PATH").unwrap());
    let (mut ran, mut failures) = (0, Vec::new());
    for path in pages() {
        let (page, sandbox) = (fs::read_to_string(&path).unwrap(), Sandbox::new());
        let copy = Command::new("cp")
            .args(["-R", "examples", "data"])
            .arg(sandbox.path(""))
            .current_dir(ROOT)
            .status();
        assert!(copy.unwrap().success());
        for (command, expected) in examples(&page) {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(sandbox.path(""));
            let output = shell
                .env("PATH", &search_path)
                .env("NOUGHTS_TABLES", sandbox.path("tables"))
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            if !lines_match(&expected, &printed.lines().collect::<Vec<_>>()) {
                failures.push(format!("{}\n$ {command}\n{printed}", path.display()));
            }
            ran += 1;
        }
    }
    assert!(ran > 0 && failures.is_empty(), "these print something else:\n\n{}", failures.join("\n"));
}
