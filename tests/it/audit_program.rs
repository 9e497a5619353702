//! `audit program`, on programs that are right, wrong and unruly.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{self, Pid, Signal};
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

/// The board on which the judge's `rare` mishaps happen.
const RARE: &str = "XO./.X./..O";

/// A sandbox in which `source` has become `./program`.
fn compiled(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("program.c", source);
    assert!(
        Command::new("cc")
            .args(["-w", "program.c", "-o", "program"])
            .current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
    sandbox
}

fn judge() -> Sandbox {
    compiled(include_str!("programs/judge.c"))
}

fn audit(sandbox: &Sandbox, protocol: &str, flags: &str, habits: &str) -> Value {
    let ran = sandbox
        .run(&format!("audit program --json --protocol {protocol} {flags} -- ./program {protocol} {habits}"));
    let report = ran.json();
    ran.exits(i32::from(report["groups"] != json!([])));
    report
}

fn audit_script(sandbox: &Sandbox, flags: &str, script: &str) -> Ran {
    let args = "audit program --protocol lines".split(' ').chain(flags.split_whitespace());
    sandbox.run_with(&Vec::from_iter(args.chain(["--", "sh", "-c", script])), "")
}

/// The cause and the count of each group.
pub fn causes(report: &Value) -> Vec<(&str, u64)> {
    let groups = report["groups"].as_array().unwrap().iter();
    groups.map(|group| (group["cause"].as_str().unwrap(), group["count"].as_u64().unwrap())).collect()
}

/// Waits for another process to bring something about.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let mut looks = (0..20_000).inspect(|_| std::thread::sleep(Duration::from_millis(5)));
    assert!(looks.any(|_| condition()), "it never happened");
}

fn reproduce(sandbox: &Sandbox, group: &Value) -> String {
    let shell = Command::new("sh")
        .args(["-c", group["reproduce"].as_str().unwrap()])
        .current_dir(sandbox.path(""))
        .output();
    String::from_utf8(shell.unwrap().stdout).unwrap()
}

#[test]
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
fn a_wrong_winner_is_reported_with_a_command_that_shows_it() {
    let sandbox = judge();
    let report = audit(&sandbox, "exercism", "", "full-is-draw");
    // Of the 78 full boards that arise, 16 are draws.
    assert_eq!((causes(&report), &report["wrong_results"]), (vec![("x-won", 62)], &json!(62)));
    let group = &report["groups"][0];
    assert_eq!((&group["expected"], &group["got"]), (&json!("win"), &json!("draw")));
    assert_eq!(reproduce(&sandbox, group), "draw\n");
}

#[test]
fn exercisms_errors_are_told_apart() {
    let sandbox = judge();
    assert_eq!(causes(&audit(&sandbox, "exercism", "", "own-errors")), []);
    assert_eq!(causes(&audit(&sandbox, "exercism", "", "own-errors lines-first")), []);
    let report = audit(&sandbox, "exercism", "", "own-errors blames-x");
    // Of the 19,683 boards 3,139 have as many O as X, and half of the others have more.
    assert_eq!((causes(&report), &report["wrong_results"]), (vec![("too-many-o", 8_272)], &json!(8_272)));
    let words = ["expected", "got"].map(|key| report["groups"][0][key].as_str().unwrap());
    assert_eq!(words, ["error: Wrong turn order: O started", "error: Wrong turn order: X went twice"]);

    let line = ["audit", "program", "--json", "--protocol", "exercism", "--", "sed", "s/.*/O started/"];
    assert_eq!(sandbox.run_with(&line, "").exits(1).json()["false_rejects"], 5_478);
}

#[test]
fn reading_rows_as_words_is_caught() {
    let source = include_str!("../../examples/reads_words.c");
    let report = audit(&compiled(source), "leetcode", "--sample 200", "");
    assert!(report["false_rejects"].as_u64().unwrap() > 0, "{report}");
    assert_eq!(causes(&audit(&compiled(&source.replace("%3s", "%3c")), "leetcode", "--sample 200", "")), []);
}

#[test]
fn other_games_are_audited_whole_or_by_sample() {
    let sandbox = compiled(include_str!("../../examples/checker.c"));
    let run = |game, sizes| {
        sandbox.run(&format!("audit program --protocol lines --game {game} -- ./program {sizes}"))
    };
    assert_eq!(run("3x4k3", "3 4 3").exits(0).stdout, "3x4k3: 531,441 boards, no disagreement\n");
    assert!(run("5x5k4 --sample 3000", "5 5 4").exits(0).stdout.contains("3,000 boards (a sample"));
    assert!(run("connect-four --sample 30", "6 7 4").exits(1).stdout.contains("no-move-order"));
}

#[test]
fn a_player_is_graded() {
    let sandbox = judge();
    let lazy = audit(&sandbox, "move", "", "lazy");
    assert_eq!((causes(&lazy), &lazy["slower"]["cause"]), (vec![], &json!("slower")));

    let ran = sandbox
        .run_with(&["audit", "program", "--json", "--protocol", "move", "--", "sed", "s/.*/r2c2/"], "");
    let report = ran.exits(1).json();
    let illegal =
        report["groups"].as_array().unwrap().iter().find(|group| group["cause"] == "illegal").unwrap();
    assert_eq!((&illegal["example"], &illegal["got"]), (&json!(".../.X./..."), &json!("2 2")));
    assert!(causes(&report).iter().any(|&(cause, _)| cause == "blunder"));
    sandbox.run("audit program --protocol move --game gomoku -- cat").fails_with("at most 64 cells");
}

#[test]
fn a_sample_for_a_player_spreads_over_the_plies_past_an_opening_table() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 3x6k4-gravity --plies 9 -o opening").exits(0);
    let line = "audit program --json --protocol move --table opening --sample 90 --threads 1 -- sh -c";
    let args = Vec::from_iter(line.split(' ').chain(["tee -a asked | sed s/.*/3/"]));
    assert_eq!(sandbox.run_with(&args, "").exits(1).json()["boards"], 90);
    let asked = String::from_utf8(sandbox.read("asked")).unwrap();
    let count = |ply| asked.lines().take(90).filter(|board| board.matches(['X', 'O']).count() == ply).count();
    assert_eq!(count(0), 1);
    assert!((1..18).all(|ply| (5..=6).contains(&count(ply))), "{asked}");
}

#[test]
fn a_player_is_played_from_the_start() {
    let sandbox = judge();
    for flags in ["--from-start", "--from-start --sample 50"] {
        let perfect = audit(&sandbox, "move", flags, "lazy");
        let worst = if flags.contains("sample") { Value::Null } else { json!(0.0) };
        assert_eq!(
            (&perfect["worst_case"], &perfect["losing_line"]),
            (&json!({"x": worst, "o": worst}), &Value::Null)
        );

        sandbox.write("first_free.sh", include_str!("../../examples/first_free.sh"));
        let report = sandbox
            .run(&format!("audit program --json --protocol move {flags} -- sh first_free.sh"))
            .exits(1)
            .json();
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
fn from_the_start_an_illegal_move_or_a_failure_loses() {
    let sandbox = judge();
    let from_start = |program: &str| {
        sandbox
            .run(&format!("audit program --json --protocol move --from-start -- {program}"))
            .exits(1)
            .json()
    };
    let stubborn = from_start("sed s/.*/2,2/");
    assert_eq!((&stubborn["losing_line"][0], &stubborn["losing_line"][2]), (&json!(4), &json!(4)));
    let shy = from_start("./program move empty=nonsense");
    assert_eq!((&shy["worst_case"], &shy["losing_line"]), (&json!({"x": -1.0, "o": 0.0}), &json!([-1])));
    assert_eq!(from_start("cat").get("worst_case"), Some(&Value::Null));
}

/// Audits a perfect player that instead answers `1 1` when the awk condition `errs` holds.
fn audit_erring(flags: &str, errs: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.run("export --format move -o boards --answers moves").exits(0);
    let script = format!(
        r#"BEGIN {{ while ((getline board < "boards") > 0) getline best[board] < "moves" }}
        {{ print (({errs}) ? "1 1" : best[$0]) }}"#
    );
    let args = "audit program --protocol move --threads 1".split(' ').chain(flags.split_whitespace());
    sandbox.run_with(&Vec::from_iter(args.chain(["--", "awk", &script])), "")
}

#[test]
fn a_player_of_one_side_is_asked_only_about_that() {
    let as_x = r#"gsub(/X/, "X") == gsub(/O/, "O")"#;
    assert!(
        audit_erring("", as_x)
            .exits(1)
            .stdout
            .contains("it errs only as X: if it never plays that side, add --seat o")
    );
    // The unfinished boards of the odd plies.
    for (flags, boards, worst) in
        [("", 9 + 252 + 1_140 + 696, json!(0.0)), ("--sample 300", 300, Value::Null)]
    {
        let report = audit_erring(&format!("--json --from-start --seat o {flags}"), as_x).exits(0).json();
        assert_eq!(
            (&report["boards"], &report["worst_case"]),
            (&json!(boards), &json!({"x": null, "o": worst}))
        );
    }
    assert_eq!(audit_erring("--json --from-start --seat X", as_x).exits(1).json()["losing_seat"], "x");
    Sandbox::new().run("audit program --protocol move --game 1x1k1 --seat o -- cat").fails_with("no board");
}

#[test]
fn a_player_that_draws_at_random_is_found_out() {
    for flags in ["--json", "--json --from-start"] {
        let [steady, erring] = ["0", "NR % 100 == 0"].map(|errs| audit_erring(flags, errs).json());
        assert_eq!((&steady["random"], &steady["exhaustive"]), (&json!(false), &json!(true)));
        assert_eq!((&erring["random"], &erring["exhaustive"]), (&json!(true), &json!(false)));
        assert_eq!(erring["boards"], 4_520);
        if flags.ends_with("--from-start") {
            assert_eq!((&steady["draws"], &erring["draws"]), (&json!(1), &json!(100)));
            let worst = erring["worst_case"]["o"].as_f64().unwrap();
            assert!(worst < 0.0 && worst > -0.3 && erring["losing_line"].is_array(), "{erring}");
        }
    }
    assert_eq!(audit_erring("--json --sample 500", "NR % 20 == 0").json()["random"], true);
    let text = audit_erring("--from-start --draws 7", "NR % 10 == 0").exits(1).stdout;
    assert!(text.contains("It moves at random (as on") && text.contains("from 7 draws a board"), "{text}");
    assert!(text.contains("as O       about -0."), "{text}");
}

#[test]
fn a_board_that_cannot_be_solved_is_still_asked_about_and_counted() {
    // It makes a legal move, but says `early` on the boards of up to five marks.
    let run = |flags: &str, early: &str| {
        let script = format!(r#"{{ top = index($0, "."); print (gsub(/[XO]/, "") <= 5 ? {early} : top) }}"#);
        let line = format!("audit program --protocol move --game 6x6k4-gravity --threads 1 {flags} -- awk");
        Sandbox::new().run_with(&Vec::from_iter(line.split(' ').chain([&*script])), "")
    };
    let flags = "--sample 106 --budget 100";
    let count = |report: &Value, cause| causes(report).iter().find(|it| it.0 == cause).map(|it| it.1);
    // There is one empty board, and the sample has three of each later ply.
    let early_boards = Some(1 + 5 * 3);
    for (early, cause) in [("99", "illegal"), (r#""pass""#, "bad-output")] {
        let report = run(&format!("--json {flags}"), early).exits(1).json();
        assert_eq!(
            (count(&report, cause), &report["left_out_plies"][0]),
            (early_boards, &json!(6)),
            "{report}"
        );
        assert_eq!(report["boards"].as_u64().unwrap() + report["left_out"].as_u64().unwrap(), 106);
    }
    assert!(run(flags, "top").stdout.contains(" more, with 0-"));
    run("--sample 1 --seed 1 --budget 0", "top").fails_with("no board could be judged");
}

#[test]
fn an_unsolved_opening_leaves_the_rest_of_the_report() {
    let run = |flags: &str| {
        let line = "audit program --protocol move --game 5x5k4 --sample 5 --budget 1000";
        Sandbox::new().run(&format!("{line} {flags} -- sed s/.*/1,1/")).exits(1)
    };
    let (plain, full) = (run("--json").json(), run("--json --from-start").json());
    assert_eq!((causes(&full), &full["boards"]), (causes(&plain), &plain["boards"]));
    assert!(full["worst_case"].is_null() && full["not_played"].as_str().unwrap().contains("--budget"));
    assert!(run("--from-start").stdout.contains("It was not played from the empty board: the opening is"));
}

#[test]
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
    sandbox.write("first_free.sh", include_str!("../../examples/first_free.sh"));
    for poor_player in ["sh first_free.sh", "sed s/.*/2,2/"] {
        let ran = sandbox.run(&format!("audit program --protocol move -- {poor_player}")).exits(1);
        assert!(!ran.stdout.contains("from 0"), "{ran:?}");
    }
    sandbox.run("audit program --protocol lines --move-format cell -- cat").fails_with("--protocol move");
    sandbox.run("audit program --protocol move --move-format column -- cat").fails_with("gravity");
}

#[test]
fn an_audit_that_stops_early_stops_at_the_same_board_on_any_threads() {
    let sandbox = judge();
    let [one, many] = [1, 7].map(|threads| {
        audit(&sandbox, "lines", &format!("--threads {threads} --max-failures 11"), "draw=nonsense")
    });
    assert_eq!((&one, causes(&one)), (&many, vec![("bad-output", 11)]));
}

#[test]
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
fn a_hang_is_pinned_to_its_board() {
    let sandbox = judge();
    for habits in ["rare=hang", "rare=grumble flush"] {
        let report = audit(&sandbox, "lines", "--timeout 1", habits);
        assert_eq!((causes(&report), &report["boards"]), (vec![("timeout", 1)], &json!(19_683)), "{habits}");
        assert_eq!(report["groups"][0]["example"], RARE);
    }
}

#[test]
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
fn staying_alive_is_no_failure_but_a_bad_exit_is() {
    let sandbox = judge();
    assert_eq!(causes(&audit(&sandbox, "leetcode", "--sample 40", "end=hang")), []);
    let report = audit(&sandbox, "lines", "--threads 1", "end=exit");
    assert_eq!((causes(&report), &report["boards"]), (vec![("crash", 1)], &json!(19_683)));
    assert_eq!(report["groups"][0]["note"], "on standard error: error: no more");
}

#[test]
fn a_hopeless_program_is_given_up_on() {
    let sandbox = Sandbox::new();
    for script in ["exit 0", "exit 1", "yes maybe", "cat /dev/zero", "head -n 1 | sed s/.*/true/"] {
        let report = audit_script(&sandbox, "--json --max-failures 7", script).exits(1).json();
        assert_eq!((&report["failures"], &report["exhaustive"]), (&json!(7), &json!(false)), "{script}");
    }
    let ran = audit_script(&sandbox, "--timeout 0.05", "yes ''").exits(1);
    assert!(ran.stdout.contains("Stopped early, after 5 failures"), "{ran:?}");
}

#[test]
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

/// The processes that a script has listed in the file `pids`.
fn listed(sandbox: &Sandbox) -> Vec<Pid> {
    let pids = std::fs::read_to_string(sandbox.path("pids")).unwrap_or_default();
    pids.lines().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

#[track_caller]
fn assert_all_gone(pids: Vec<Pid>) {
    assert!(!pids.is_empty() && pids.iter().all(|&pid| process::test_kill_process(pid).is_err()), "{pids:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn children_that_hold_the_pipes_are_ended() {
    let sandbox = judge();
    let script = "sleep 60 & echo $! >> pids; setsid sleep 60 & echo $! >> pids; ./program lines";
    audit_script(&sandbox, "", script).exits(0);
    assert_all_gone(listed(&sandbox));
}

/// Starts an audit of `script` by way of `wrapper`, which decides what becomes of signals.
fn start_through(sandbox: &Sandbox, wrapper: &[&str], script: &str) -> Child {
    let mut command = Command::new(wrapper[0]);
    command.args(&wrapper[1..]).arg(env!("CARGO_BIN_EXE_noughts"));
    command.args(["audit", "program", "--protocol", "lines", "--", "sh", "-c", script]);
    command.current_dir(sandbox.path("")).env("NOUGHTS_TABLES", sandbox.path("tables"));
    command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_signal_that_was_ignored_stays_so() {
    let without_interrupts = ["sh", "-c", r#"trap '' INT; exec "$@""#, "sh"];
    for (wrapper, signal) in [(&["nohup"][..], Signal::HUP), (&without_interrupts, Signal::INT)] {
        let sandbox = judge();
        let script = "echo $$ >> pids; until [ -e go ]; do sleep 0.01; done; exec ./program lines";
        let mut audit = start_through(&sandbox, wrapper, script);
        wait_until(|| !listed(&sandbox).is_empty());
        process::kill_process(Pid::from_child(&audit), signal).unwrap();
        sandbox.write("go", "");
        assert_eq!(audit.wait().unwrap().code(), Some(0), "{signal:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_ends_the_programs_too() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let sandbox = Sandbox::new();
        let script = "trap '' INT TERM HUP; sleep 60 & echo $! >> pids; echo $$ >> pids; wait";
        let mut audit = start_through(&sandbox, &["env", "--default-signal"], script);
        wait_until(|| listed(&sandbox).len() >= 2);
        process::kill_process(Pid::from_child(&audit), signal).unwrap();
        assert_eq!(audit.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_all_gone(listed(&sandbox));
    }
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("checker.py", include_str!("../../examples/checker.py"));
    sandbox.run("audit program --protocol lines -- python3 checker.py").exits(0);
}
