//! `audit program`, on programs that are right, wrong and unruly.

#[cfg(unix)]
mod scripts;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The board on which the judge's `rare` mishaps happen.
const RARE: &str = "XO./.X./..O";

/// A sandbox in which `source` has become `./program`.
fn compiled(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("program.c", source);
    assert!(
        Command::new(if cfg!(windows) { "gcc" } else { "cc" })
            .args(["-w", "program.c", "-o", "program"])
            .current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
    sandbox
}

fn judge() -> Sandbox {
    compiled(include_str!("../programs/judge.c"))
}

fn audit(sandbox: &Sandbox, protocol: &str, flags: &str, habits: &str) -> Value {
    let ran = sandbox
        .run(&format!("audit program --json --protocol {protocol} {flags} -- ./program {protocol} {habits}"));
    let report = ran.json();
    ran.exits(i32::from(report["groups"] != json!([])));
    report
}

/// The cause and the count of each group.
pub fn causes(report: &Value) -> Vec<(&str, u64)> {
    let groups = report["groups"].as_array().unwrap().iter();
    groups.map(|group| (group["cause"].as_str().unwrap(), group["count"].as_u64().unwrap())).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn right_programs_pass_in_every_protocol() {
    let sandbox = judge();
    for (protocol, flags, habits, boards) in [
        ("lines", "", "", 19_683),
        ("lines", "", "flush", 19_683),
        ("lines", "--threads 1", "slurp", 19_683),
        ("uva-10363", "", "", 19_683),
        ("exercism", "", "", 19_683),
        ("winner", "", "", 5_478),
        ("move", "", "", 5_478 - 958),
        ("leetcode", "--sample 70", "", 70),
        ("codeforces-3c", "--sample 70", "", 70),
    ] {
        let report = audit(&sandbox, protocol, flags, habits);
        assert_eq!((causes(&report), &report["boards"]), (vec![], &json!(boards)), "{protocol} {habits}");
        assert_eq!((&report["exhaustive"], &report["slower"]), (&json!(boards > 70), &Value::Null));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_wrong_winner_is_reported_with_a_command_that_shows_it() {
    let sandbox = judge();
    let report = audit(&sandbox, "exercism", "", "full-is-draw");
    // Of the 78 full boards that arise, 16 are draws.
    assert_eq!((causes(&report), &report["wrong_results"]), (vec![("x-won", 62)], &json!(62)));
    let group = &report["groups"][0];
    assert_eq!((&group["expected"], &group["got"]), (&json!("win"), &json!("draw")));
    #[cfg(unix)]
    assert_eq!(scripts::reproduce(&sandbox, group), "draw\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn exercisms_errors_are_told_apart() {
    let sandbox = judge();
    assert_eq!(causes(&audit(&sandbox, "exercism", "", "own-errors")), []);
    assert_eq!(causes(&audit(&sandbox, "exercism", "", "own-errors lines-first")), []);
    let report = audit(&sandbox, "exercism", "", "own-errors blames-x");
    // Of the 19,683 boards 3,139 have as many O as X, and half of the others have more.
    assert_eq!((causes(&report), &report["wrong_results"]), (vec![("too-many-o", 8_272)], &json!(8_272)));
    let words = ["expected", "got"].map(|key| report["groups"][0][key].as_str().unwrap());
    assert_eq!(words, ["error: Wrong turn order: O started", "error: Wrong turn order: X went twice"]);

    let line = [
        "audit",
        "program",
        "--json",
        "--protocol",
        "exercism",
        "--",
        "./program",
        "exercism",
        "says=O started",
    ];
    assert_eq!(sandbox.run_with(&line, "").exits(1).json()["false_rejects"], 5_478);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn reading_rows_as_words_is_caught() {
    let source = include_str!("../../../examples/reads_words.c");
    let report = audit(&compiled(source), "leetcode", "--sample 200", "");
    assert!(report["false_rejects"].as_u64().unwrap() > 0, "{report}");
    assert_eq!(causes(&audit(&compiled(&source.replace("%3s", "%3c")), "leetcode", "--sample 200", "")), []);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn other_games_are_audited_whole_or_by_sample() {
    let sandbox = compiled(include_str!("../../../examples/checker.c"));
    let run = |game, sizes| {
        sandbox.run(&format!("audit program --protocol lines --game {game} -- ./program {sizes}"))
    };
    assert_eq!(run("3x4k3", "3 4 3").exits(0).stdout, "3x4k3: 531,441 boards, no disagreement\n");
    assert!(run("5x5k4 --sample 3000", "5 5 4").exits(0).stdout.contains("3,000 boards (a sample"));
    assert!(run("connect-four --sample 30", "6 7 4").exits(1).stdout.contains("no-move-order"));
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_player_is_graded() {
    let sandbox = judge();
    let lazy = audit(&sandbox, "move", "", "lazy");
    assert_eq!((causes(&lazy), &lazy["slower"]["cause"]), (vec![], &json!("slower")));

    let report = audit(&sandbox, "move", "", "says=r2c2");
    let illegal =
        report["groups"].as_array().unwrap().iter().find(|group| group["cause"] == "illegal").unwrap();
    assert_eq!((&illegal["example"], &illegal["got"]), (&json!(".../.X./..."), &json!("2 2")));
    assert!(causes(&report).iter().any(|&(cause, _)| cause == "blunder"));
    sandbox.run("audit program --protocol move --game gomoku -- cat").fails_with("at most 64 cells");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_player_is_played_from_the_start() {
    let sandbox = judge();
    for flags in ["--from-start", "--from-start --sample 50"] {
        let perfect = audit(&sandbox, "move", flags, "lazy");
        let worst = if flags.contains("sample") { Value::Null } else { json!(0.0) };
        assert_eq!(
            (&perfect["worst_case"], &perfect["losing_line"]),
            (&json!({"x": worst, "o": worst}), &Value::Null)
        );

        let report = audit(&sandbox, "move", flags, "first-free");
        assert_eq!(
            (&report["worst_case"], &report["losing_seat"]),
            (&json!({"x": -1.0, "o": -1.0}), &json!("x"))
        );
        let line =
            Vec::from_iter(report["losing_line"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap()));
        let first_free = |ply: usize| (0..9).find(|cell| !line[..ply].contains(cell));
        assert!((0..line.len()).step_by(2).all(|ply| Some(line[ply]) == first_free(ply)), "{line:?}");
        let moves = String::from_iter(line.iter().map(u64::to_string));
        assert_eq!(
            sandbox.run(&format!("check --json --move-format cell-0 --moves {moves}")).json()["status"],
            "o-won"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn from_the_start_an_illegal_move_or_a_failure_loses() {
    let sandbox = judge();
    let from_start = |program: &str| {
        sandbox
            .run(&format!("audit program --json --protocol move --from-start -- {program}"))
            .exits(1)
            .json()
    };
    let stubborn = from_start("./program move says=2,2");
    assert_eq!((&stubborn["losing_line"][0], &stubborn["losing_line"][2]), (&json!(4), &json!(4)));
    let shy = from_start("./program move empty=nonsense");
    assert_eq!((&shy["worst_case"], &shy["losing_line"]), (&json!({"x": -1.0, "o": 0.0}), &json!([-1])));
    assert_eq!(from_start("./program move says=pass").get("worst_case"), Some(&Value::Null));
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_player_that_counts_from_0_is_told_so() {
    let sandbox = judge();
    let advice = "would be right if counted from 0: try --move-format";
    for (flags, habits, format) in
        [("", "from-0", "row-col-0"), ("--move-format cell", "from-0 cells", "cell-0")]
    {
        let report = audit(&sandbox, "move", flags, habits);
        assert!(
            report["groups"][0]["note"].as_str().unwrap().ends_with(&format!("{advice} {format}")),
            "{report}"
        );
        assert_eq!(causes(&audit(&sandbox, "move", &format!("--move-format {format}"), habits)), []);
    }
    for habit in ["first-free", "says=2,2"] {
        let ran = sandbox.run(&format!("audit program --protocol move -- ./program move {habit}")).exits(1);
        assert!(!ran.stdout.contains("from 0"), "{ran:?}");
    }
    sandbox.run("audit program --protocol lines --move-format cell -- cat").fails_with("--protocol move");
    sandbox.run("audit program --protocol move --move-format column -- cat").fails_with("gravity");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn an_audit_that_stops_early_stops_at_the_same_board_on_any_threads() {
    let sandbox = judge();
    let [one, many] = [1, 7].map(|threads| {
        audit(&sandbox, "lines", &format!("--threads {threads} --max-failures 11"), "draw=nonsense")
    });
    assert_eq!((&one, causes(&one)), (&many, vec![("bad-output", 11)]));
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn mishaps_are_pinned_to_their_boards_however_the_program_buffers() {
    let sandbox = judge();
    for (protocol, habits, cause) in [
        ("lines", "draw=crash", "crash"),
        ("lines", "draw=crash flush", "crash"),
        ("uva-10363", "draw=exit slurp", "crash"),
        ("lines", "draw=quit", "bad-output"),
        ("lines", "draw=skip", "bad-output"),
        ("lines", "draw=twice", "bad-output"),
        ("lines", "draw=nonsense", "bad-output"),
        ("lines", "draw=flood", "bad-output"),
    ] {
        let report = audit(&sandbox, protocol, "", habits);
        assert_eq!(causes(&report), [(cause, 16)], "{habits}");
        assert_eq!((&report["boards"], &report["exhaustive"]), (&json!(19_683), &json!(true)), "{habits}");
        assert_eq!(report["groups"][0]["example"], "XXO/OXX/XOO", "{habits}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_hang_is_pinned_to_its_board() {
    let sandbox = judge();
    for habits in ["rare=hang", "rare=grumble flush"] {
        let report = audit(&sandbox, "lines", "--timeout 1", habits);
        assert_eq!((causes(&report), &report["boards"]), (vec![("timeout", 1)], &json!(19_683)), "{habits}");
        assert_eq!(report["groups"][0]["example"], RARE);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn what_needs_other_boards_says_so() {
    let sandbox = judge();
    for habits in ["late=deny", "late=crash", "late=hang"] {
        let report = audit(&sandbox, "lines", "--threads 1 --timeout 1 --max-timeouts 1", habits);
        let group = &report["groups"][0];
        assert!(group["note"].as_str().unwrap().contains("depends on the other boards"), "{report}");
        assert!(group["reproduce"].as_str().unwrap().contains("audit program"), "{report}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn staying_alive_is_no_failure_but_a_bad_exit_is() {
    let sandbox = judge();
    assert_eq!(causes(&audit(&sandbox, "leetcode", "--sample 40", "end=hang")), []);
    let report = audit(&sandbox, "lines", "--threads 1", "end=exit");
    assert_eq!((causes(&report), &report["boards"]), (vec![("crash", 1)], &json!(19_683)));
    assert_eq!(report["groups"][0]["note"], "on standard error: error: no more");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn output_is_shown_as_text_and_no_shell_is_involved() {
    let sandbox = judge();
    let shown = sandbox
        .run("audit program --protocol lines -- ./program lines rare=nonsense ;touch $(x)")
        .exits(1)
        .stdout;
    assert!(shown.contains(r"\u{1b}[2Jperhaps") && !shown.contains('\x1b'), "{shown}");
    assert!(
        shown.contains(&format!(r"printf '%s\n' {RARE} | ./program lines 'rare=nonsense' ';touch' '$(x)'")),
        "{shown}"
    );
    sandbox.run("audit program --protocol lines -- ./absent").fails_with("cannot start ./absent");
    sandbox.run("audit program --protocol lines --timeout 0 -- cat").fails_with("above 0");
}

#[test]
#[cfg(windows)]
#[ignore = "needs gcc"]
fn children_that_hold_the_pipes_are_ended() {
    let sandbox = judge();
    sandbox.run("audit program --protocol lines -- cmd /c start /b program lines end=hang").exits(0);
    // A program cannot be removed while it runs.
    crate::support::wait_until(|| std::fs::remove_file(sandbox.path("program.exe")).is_ok());
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("checker.py", include_str!("../../../examples/checker.py"));
    let python = if cfg!(windows) { "python" } else { "python3" };
    sandbox.run(&format!("audit program --protocol lines -- {python} checker.py")).exits(0);
}
