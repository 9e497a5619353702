//! A lookup beside the rule checkers, on the same boards. Allocations would show under each time.

use std::hint::black_box;

use divan::counter::ItemsCount;
use divan::{AllocProfiler, Bencher};
use noughts::internal::{self, TableFile, fuzzed};
use noughts::{Board, Game, Player, Table};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const BOARDS: usize = 10_000;
/// Played-out games and near misses of them, or cells drawn at random, which mostly fail on their counts.
const CASES: [&str; 6] =
    ["3x3k3 played", "3x3k3 random", "4x4k4 played", "4x4k4 random", "4x4k4-gravity played", "4x5k4 played"];

fn main() {
    divan::main();
}

fn boards(case: &str) -> Vec<Board> {
    let (name, kind) = case.split_once(' ').unwrap();
    let (game, mut random): (Game, _) = (name.parse().unwrap(), fastrand::Rng::with_seed(1));
    let mut boards = if kind == "played" {
        fuzzed(game, BOARDS, 1, |_, _| true)
    } else {
        let mut mark = |_| [None, Some(Player::X), Some(Player::O)][random.usize(..3)];
        (0..BOARDS).map(|_| Board::from_cells(game, game.cells().map(&mut mark)).unwrap()).collect()
    };
    random.shuffle(&mut boards);
    boards
}

fn count_valid(bencher: Bencher, boards: &[Board], is_valid: impl Fn(&Board) -> bool) {
    bencher
        .counter(ItemsCount::new(boards.len()))
        .bench_local(|| black_box(boards).iter().filter(|board| is_valid(board)).count());
}

#[divan::bench(args = CASES)]
fn table(bencher: Bencher, case: &str) {
    let boards = boards(case);
    let table = Table::try_from(TableFile::generated(boards[0].game()).unwrap()).unwrap();
    count_valid(bencher, &boards, |board| table.contains(board).unwrap());
}

#[divan::bench(args = CASES)]
fn exact_rules(bencher: Bencher, case: &str) {
    count_valid(bencher, &boards(case), |board| {
        internal::exact_rules(board, Player::X).unwrap().status().is_some()
    });
}

#[divan::bench(args = CASES)]
fn four_rules(bencher: Bencher, case: &str) {
    count_valid(bencher, &boards(case), |board| internal::four_rules(board, Player::X).status().is_some());
}
