//! Programs made of `sh`, `sed` and `awk`, and what signals do to an audit.

use std::process::{Child, Command, Stdio};

use rustix::process::{self, Pid, Signal};
use serde_json::{Value, json};

use super::{causes, judge};
use crate::support::{Ran, Sandbox, executable, wait_until};

fn audit_script(sandbox: &Sandbox, flags: &str, script: &str) -> Ran {
    let args = "audit program --protocol lines".split(' ').chain(flags.split_whitespace());
    sandbox.run_with(&Vec::from_iter(args.chain(["--", "sh", "-c", script])), "")
}

pub fn reproduce(sandbox: &Sandbox, group: &Value) -> String {
    let shell = Command::new("sh")
        .args(["-c", group["reproduce"].as_str().unwrap()])
        .current_dir(sandbox.path(""))
        .output();
    String::from_utf8(shell.unwrap().stdout).unwrap()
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
fn a_hopeless_program_is_given_up_on() {
    let sandbox = Sandbox::new();
    for script in ["exit 0", "exit 1", "yes maybe", "cat /dev/zero", "head -n 1 | sed s/.*/true/"] {
        let report = audit_script(&sandbox, "--json --max-failures 7", script).exits(1).json();
        assert_eq!((&report["failures"], &report["exhaustive"]), (&json!(7), &json!(false)), "{script}");
    }
    let ran = audit_script(&sandbox, "--timeout 0.05", "yes ''").exits(1);
    assert!(ran.stdout.contains("Stopped early, after 5 failures"), "{ran:?}");
}

/// The processes that a script has listed in the file `pids`.
fn listed(sandbox: &Sandbox) -> Vec<Pid> {
    let pids = std::fs::read_to_string(sandbox.path("pids")).unwrap_or_default();
    pids.lines().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

#[track_caller]
#[cfg(target_os = "linux")]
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
    command.args(&wrapper[1..]).arg(executable());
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
    use std::os::unix::process::ExitStatusExt;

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
