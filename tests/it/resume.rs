//! A generation that is cut short goes on from its finished blocks, and ends with the same bytes.

use std::fs;
use std::ops::ControlFlow;
use std::process::Stdio;
use std::time::{Duration, Instant};

use noughts::{GenerateError, Generator, Progress, Table};

use crate::support::{Sandbox, game};

const PARTIAL: &str = "table.partial/table";
const FRAMES: &str = "table.partial/compressed";
const JOURNAL: &str = "table.partial/ledger";

/// Stops a run at its report number `stop`, and gives the last one. `None` if it ends before.
fn interrupt(sandbox: &Sandbox, generator: &Generator, stop: usize) -> Option<Progress> {
    let mut reports = Vec::new();
    let result = generator.write_watched(sandbox.path("table"), |progress| {
        reports.push(progress);
        if reports.len() > stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(result, Ok(_) | Err(GenerateError::Stopped)), "{result:?}");
    reports.pop().filter(|_| result.is_err())
}

/// Runs to the end, and gives the work that was taken over and the table.
fn finish(sandbox: &Sandbox, generator: &Generator) -> (u64, Vec<u8>) {
    let mut resumed = 0;
    let watch = |progress: Progress| {
        resumed = progress.resumed;
        ControlFlow::Continue(())
    };
    generator.write_watched(sandbox.path("table"), watch).unwrap();
    assert!(!sandbox.path("table.partial").exists());
    (resumed, sandbox.read("table"))
}

#[test]
fn a_run_stopped_at_any_point_loses_no_finished_block() {
    for generator in [Generator::new(game("3x4k3")), Generator::new(game("3x4k3-gravity")).compress(true)] {
        let sandbox = Sandbox::new();
        let expected = sandbox.generate(&generator);
        let mut stops = 0;
        for stopped in (0..1000).map_while(|stop| interrupt(&sandbox, &generator, stop)) {
            assert_eq!(sandbox.read("table"), expected, "the old table stays");
            let (resumed, bytes) = finish(&sandbox, &generator);
            assert!(bytes == expected && resumed == stopped.done, "stop {stops}");
            stops += 1;
        }
        assert!((26..1000).contains(&stops));
    }
}

#[test]
fn what_a_loss_of_power_leaves_is_checked_before_it_is_trusted() {
    let mut random = fastrand::Rng::with_seed(1);
    // The last two have their frames by column, and by lane.
    for (name, compress, rounds) in [("4x4k4", false, 36), ("3x5k4", true, 12), ("3x6k4", true, 3)] {
        let (sandbox, generator) = (Sandbox::new(), Generator::new(game(name)).compress(compress));
        let expected = sandbox.generate(&generator);
        for round in 0..rounds {
            interrupt(&sandbox, &generator, random.usize(if compress { 24..=32 } else { 5..=34 })).unwrap();
            let name = [if compress { FRAMES } else { PARTIAL }, JOURNAL][usize::from(round % 4 == 3)];
            let mut bytes = sandbox.read(name);
            let (at, length) = (random.usize(..bytes.len()), bytes.len());
            match round % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at..length.min(at + 4096)].fill(0),
                _ => (0..5).for_each(|_| bytes[random.usize(..length)] ^= 1 << random.u8(..8)),
            }
            sandbox.write(name, bytes);
            assert!(finish(&sandbox, &generator).1 == expected, "{name}, round {round}");
        }
    }
}

#[test]
fn the_leftovers_of_a_twin_game_are_not_trusted() {
    let (sandbox, generator) = (Sandbox::new(), Generator::new(game("4x4k3")));
    let expected = sandbox.generate(&generator);
    interrupt(&sandbox, &Generator::new(game("4x4k3-misere")), 30).unwrap();
    assert!(finish(&sandbox, &generator) == (0, expected));
}

#[test]
fn a_second_run_on_the_same_target_is_refused_while_the_old_table_answers() {
    let (sandbox, generator) = (Sandbox::new(), Generator::new(game("2x2k2")));
    sandbox.run("generate -o table").exits(0);
    let meanwhile = |_| {
        sandbox.run("generate -o table").fails_with("another run is already generating table");
        sandbox.run("check --table table XO./.../...").exits(0);
        ControlFlow::Continue(())
    };
    generator.write_watched(sandbox.path("table"), meanwhile).unwrap();
    assert_eq!(Table::open(sandbox.path("table")).unwrap().game(), game("2x2k2"));
}

#[test]
fn a_process_that_is_killed_again_and_again_gets_there() {
    let sandbox = Sandbox::new();
    let expected = Sandbox::new().generate(&Generator::new(game("4x5k4")));
    // On Windows the run's lock keeps others from reading it.
    let journal = || fs::metadata(sandbox.path(JOURNAL)).ok().filter(|it| it.len() > 0)?.modified().ok();
    let is_cut_short = |&attempt: &u64| {
        let before = journal();
        let mut command = sandbox.command(&["generate", "--game", "4x5k4", "-o", "table"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(60);
        while journal() == before && child.try_wait().unwrap().is_none() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_millis(attempt % 4 * 5));
        child.kill().unwrap();
        !child.wait().unwrap().success() && sandbox.path(PARTIAL).exists()
    };
    assert_eq!((0..100).filter(is_cut_short).take(4).count(), 4, "nearly all runs got to their end first");
    assert!(sandbox.run("generate --game 4x5k4 -o table").exits(0).stderr.contains("resuming"));
    assert!(sandbox.read("table") == expected);
}
