//! What an audit costs beside the program under audit. It needs `cc` and `python3`.
//!
//! A `*_alone` benchmark feeds one copy of a checker from a file. Its `*_audited` one runs one copy too.

use std::fs::File;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use divan::Bencher;
use noughts::Game;
use noughts::audit::Audit;
use noughts::internal::Found;
use noughts::internal::audit::{
    AllBoards, Checker, InputWriter, Limits, Program, Protocol, audit_program, audit_rules,
};
use tempfile::TempDir;

const PYTHON_CHECKER: &[&str] = &["python3", "examples/checker.py"];

fn main() {
    divan::main();
}

fn audit(game: &str) -> Audit {
    Audit::new(Found::generated(game.parse().unwrap()).unwrap().open().unwrap())
}

fn with_c_checker(bench: impl FnOnce(&[&str])) {
    let folder = TempDir::new().unwrap();
    let checker = folder.path().join("checker");
    assert!(
        Command::new("cc")
            .args(["-O2", "examples/checker.c", "-o"])
            .arg(&checker)
            .status()
            .unwrap()
            .success()
    );
    bench(&[checker.to_str().unwrap(), "4", "4", "4"]);
}

fn write_every_board(game: Game, path: &Path) {
    let (all, mut file, mut text) = (AllBoards::new(game).unwrap(), File::create(path).unwrap(), Vec::new());
    let mut writer = InputWriter::new(Protocol::Lines, game, all.count(), &mut text);
    for start in (0..all.count()).step_by(1 << 16) {
        all.range(start..start + (1 << 16)).for_each(|board| writer.push(&board, &mut text));
        file.write_all(&std::mem::take(&mut text)).unwrap();
    }
}

fn alone(bencher: Bencher, game: &str, command: &[&str]) {
    let folder = TempDir::new().unwrap();
    let input = folder.path().join("boards");
    write_every_board(game.parse().unwrap(), &input);
    bencher.bench_local(|| {
        let boards = File::open(&input).unwrap();
        assert!(
            Command::new(command[0])
                .args(&command[1..])
                .stdin(boards)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    });
}

/// The audit, to be run any number of times.
fn audited(game: &str, command: &[&str]) -> impl Fn() + use<> {
    let program =
        Program::new(Protocol::Lines, command[0].into(), command[1..].iter().map(Into::into).collect());
    let (audit, limits) = (audit(game), Limits { threads: NonZeroUsize::MIN, ..Limits::default() });
    move || assert!(audit_program(&audit, &program, limits, |_, _| ()).unwrap().agrees())
}

#[divan::bench(sample_count = 20)]
fn python_3x3_alone(bencher: Bencher) {
    alone(bencher, "3x3k3", PYTHON_CHECKER);
}

#[divan::bench(sample_count = 20)]
fn python_3x3_audited(bencher: Bencher) {
    bencher.bench_local(audited("3x3k3", PYTHON_CHECKER));
}

#[divan::bench(sample_count = 3)]
fn c_4x4_alone(bencher: Bencher) {
    with_c_checker(|checker| alone(bencher, "4x4k4", checker));
}

/// It also prints the processor time of the audit and of the checker, as Linux counts them.
#[divan::bench(sample_count = 3)]
fn c_4x4_audited(bencher: Bencher) {
    with_c_checker(|checker| {
        let audit = audited("4x4k4", checker);
        bencher.bench_local(|| {
            let before = processor_times();
            audit();
            if let Some(([own, children], [own_after, children_after])) = before.zip(processor_times()) {
                eprintln!(
                    "the audit took {:?}, the checker {:?}",
                    own_after - own,
                    children_after - children
                );
            }
        });
    });
}

/// User plus system time of this process, and of its finished children.
fn processor_times() -> Option<[Duration; 2]> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let hundredths: Vec<u64> = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
    Some([0, 2].map(|user| Duration::from_millis(10 * (hundredths[user] + hundredths[user + 1]))))
}

#[divan::bench(args = ["4x4k3", "4x4k4", "4x4k4-gravity"], sample_count = 3)]
fn exact_rules(bencher: Bencher, game: &str) {
    let audit = audit(game);
    bencher.bench_local(|| assert!(audit_rules(&audit, Checker::Exact, |_, _| ()).unwrap().agrees()));
}
