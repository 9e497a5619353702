//! The engine for custom games. Run the large games with `--ignored`.

#[path = "../examples/dobutsu/rules.rs"]
mod dobutsu;
#[path = "../examples/gobblers/rules.rs"]
mod gobblers;

use divan::Bencher;
use divan::counter::ItemsCount;
use dobutsu::Dobutsu;
use gobblers::Gobblers;
use noughts::custom::{Rules, Table};

const TWO_SIZES: Gobblers<2, true> = Gobblers;

fn main() {
    divan::main();
}

fn solve(rules: impl Rules, positions: u64) {
    let (table, folder) = (Table::generate(rules).unwrap(), tempfile::tempdir().unwrap());
    table.save(folder.path().join("table")).unwrap();
    assert_eq!(table.stats().positions, positions);
}

#[divan::bench(sample_count = 10)]
fn gobblers_with_two_sizes() {
    solve(TWO_SIZES, 252_238);
}

#[divan::bench(sample_count = 1, sample_size = 1, ignore)]
fn all_of_gobblers() {
    solve(Gobblers::<3, true>, 341_024_631);
}

#[divan::bench(sample_count = 1, sample_size = 1, ignore)]
fn dobutsu() {
    solve(Dobutsu, 246_803_167);
}

#[divan::bench(sample_count = 20, ignore)]
fn open_dobutsu_and_look_up(bencher: Bencher) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    Table::generate(Dobutsu).unwrap().save(&path).unwrap();
    bencher.bench_local(|| Table::open(Dobutsu, &path).unwrap().best(Dobutsu.start()));
}

#[divan::bench]
fn lookup(bencher: Bencher) {
    let table = Table::generate(TWO_SIZES).unwrap();
    let mut states: Vec<_> = table.states().collect();
    fastrand::Rng::with_seed(0).shuffle(&mut states);
    let look_up = || states.iter().filter_map(|&state| table.plies(state)).sum::<u32>();
    bencher.counter(ItemsCount::new(states.len())).bench_local(look_up);
}

/// `noughts check` on a million lines, all valid: the states of a custom game, beside boards of 3x3.
#[cfg(feature = "cli")]
#[divan::bench(args = ["--table=examples/three-marks/three-marks.table", "--game=3x3k3"], sample_count = 5)]
fn check_with_the_command(bencher: Bencher, table: &str) {
    use std::process::{Command, Stdio};

    const LINES: usize = 1_000_000;
    let command = |name| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
        command.args([name, table]).stderr(Stdio::null());
        command
    };
    let export = String::from_utf8(command("export").output().unwrap().stdout).unwrap();
    let valid: Vec<_> = export.lines().skip(1).map(|row| row.split(',').next().unwrap()).collect();
    let (mut rng, input) = (fastrand::Rng::with_seed(0), tempfile::NamedTempFile::new().unwrap());
    let lines: Vec<_> = (0..LINES).map(|_| valid[rng.usize(..valid.len())]).collect();
    std::fs::write(&input, lines.join("\n")).unwrap();
    let mut check = command("check");
    check.args(["--json", "--file"]).arg(input.path()).stdout(Stdio::null());
    bencher.counter(ItemsCount::new(LINES)).bench_local(|| assert!(check.status().unwrap().success()));
}
