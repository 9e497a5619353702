//! The generator, beside a plain search with a hash map that anyone could write.
//!
//! Tables go to the temporary folder. Point `TMPDIR` at a RAM disk to leave the disk out of it.

use std::collections::HashMap;
use std::hint::black_box;

use divan::Bencher;
use noughts::internal::{Simd, with_simd};
use noughts::{Cell, Game, Generator};

fn main() {
    divan::main();
}

fn game(name: &str) -> Game {
    name.parse().unwrap()
}

fn write(bencher: Bencher, generator: &Generator) {
    // The folder is removed outside the timing.
    let folder = || tempfile::tempdir().unwrap();
    bencher
        .with_inputs(folder)
        .bench_local_refs(|folder| generator.write(folder.path().join("table")).unwrap());
}

#[divan::bench(args = ["3x3k3", "4x4k4", "4x5k4-gravity", "4x5k4", "5x5k4-gravity", "4x6k4-gravity"], sample_count = 10)]
fn table(bencher: Bencher, name: &str) {
    write(bencher, &Generator::new(game(name)));
}

#[divan::bench(args = ["4x4k4", "4x5k4"], sample_count = 5)]
fn compressed_table(bencher: Bencher, name: &str) {
    write(bencher, &Generator::new(game(name)).compress(true));
}

/// Run it with `--ignored`. It takes minutes, and 5.3 GB.
#[divan::bench(args = Simd::available().map(Simd::name), consts = [1, 2], sample_count = 3, sample_size = 1, ignore)]
fn table_of_5x5k4<const THREADS: usize>(bencher: Bencher, level: &str) {
    let simd = Simd::available().find(|simd| simd.name() == level).unwrap();
    write(bencher, &with_simd(Generator::new(game("5x5k4")).threads(THREADS), simd));
}

#[divan::bench(args = ["5x5k4-gravity", "5x6k4-gravity", "5x7k4-gravity"], sample_count = 3, sample_size = 1)]
fn opening_table(bencher: Bencher, name: &str) {
    let generator = Generator::new(game(name)).plies(8);
    bencher
        .with_inputs(|| tempfile::tempdir().unwrap())
        .bench_local_refs(|folder| generator.write(folder.path().join("table")).unwrap());
}

#[divan::bench(args = ["4x5k4", "5x5k4", "5x7k4-gravity"], sample_count = 3)]
fn count_only(name: &str) -> u64 {
    Generator::new(game(name)).count().unwrap().positions
}

/// The baseline: the value of every reachable position, on one thread and with no file.
#[divan::bench(args = ["3x3k3", "4x4k4", "4x5k4-gravity"], sample_count = 3)]
fn hash_map_search(name: &str) -> usize {
    let mut search = Search::new(game(name));
    // With constants here, rustc 1.95 optimises the recursion into an endless one.
    search.value(black_box(0), black_box(0));
    search.known.len()
}

/// Sets of cells are bitboards, with the top left cell in bit 0.
struct Search {
    cols: usize,
    /// The cells that need no mark beneath them.
    floor: u64,
    lines: Vec<u64>,
    known: HashMap<(u64, u64), i8>,
}

impl Search {
    fn new(game: Game) -> Search {
        let bit = |cell: Cell| 1u64 << ((cell.row() - 1) * game.cols() + cell.col() - 1);
        let line = |(start, (down, right)): (Cell, (usize, isize))| {
            let at = |n: usize| {
                game.cell(start.row() + n * down, start.col().checked_add_signed(n as isize * right)?)
            };
            (0..game.k()).map(|n| at(n).map(bit)).sum()
        };
        let rays = game.cells().flat_map(|start| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|step| (start, step)));
        let floor =
            game.cells().filter(|cell| !game.has_gravity() || cell.row() == game.rows()).map(bit).sum();
        Search { cols: game.cols(), floor, lines: rays.filter_map(line).collect(), known: HashMap::new() }
    }

    /// For the player to move, who has the marks `own`.
    fn value(&mut self, own: u64, other: u64) -> i8 {
        if let Some(&value) = self.known.get(&(own, other)) {
            return value;
        }
        let (taken, is_lost) = (own | other, self.lines.iter().any(|line| line & !other == 0));
        let mut moves = if is_lost { 0 } else { (self.floor | taken >> self.cols) & !taken };
        let mut best = if moves == 0 && !is_lost { 0 } else { -1 };
        while moves != 0 {
            best = best.max(-self.value(other, own | 1 << moves.trailing_zeros()));
            moves &= moves - 1;
        }
        self.known.insert((own, other), best);
        best
    }
}
