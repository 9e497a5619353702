//! The rule checker and the search, on positions from random games.

use divan::Bencher;
use divan::counter::ItemsCount;
use noughts::internal::rules::{self, GameInProgress};
use noughts::internal::{DEFAULT_BUDGET, Position, Solver};
use noughts::{Board, Game, Player};

fn main() {
    divan::main();
}

/// Boards of `name` on which the game goes on after `plies` random moves.
fn random_boards(name: &str, plies: usize) -> impl Iterator<Item = Board> {
    let game: Game = name.parse().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    std::iter::repeat_with(move || {
        let mut played = GameInProgress::new(game, Player::X);
        for _ in 0..plies {
            played.play(played.random_move(&mut rng)?).unwrap();
        }
        played.to_move().map(|_| played.board().clone())
    })
    .flatten()
}

fn position(board: &Board) -> Position {
    let marks = board.marks().enumerate().filter_map(|(cell, mark)| Some((cell, mark?)));
    marks.fold(Position::default(), |position, (cell, mark)| position.toggled(mark, cell))
}

fn solve(bencher: Bencher, name: &str, plies: usize) {
    let solver = Solver::new(name.parse().unwrap()).unwrap();
    let mut boards = random_boards(name, plies);
    bencher
        .with_inputs(|| position(&boards.next().unwrap()))
        .bench_local_values(|position| solver.solve(position, DEFAULT_BUDGET));
}

/// Each sample is another position, so the median and the slowest are those of the positions.
#[divan::bench(args = [12, 16, 24], sample_count = 100, sample_size = 1)]
fn solve_connect_four(bencher: Bencher, plies: usize) {
    solve(bencher, "connect-four", plies);
}

#[divan::bench(args = [2, 4, 8], sample_count = 20, sample_size = 1)]
fn solve_5x5k4(bencher: Bencher, plies: usize) {
    solve(bencher, "5x5k4", plies);
}

#[divan::bench(args = ["4x5k4", "connect-four", "gomoku", "255x255k99", "255x255k99-gravity"], max_time = 2)]
fn check_half_full_boards(bencher: Bencher, name: &str) {
    let cells = name.parse::<Game>().unwrap().cell_count();
    let boards: Vec<Board> = random_boards(name, cells / 2).take(100_000 / cells).collect();
    bencher.counter(ItemsCount::new(boards.len())).bench_local(|| {
        for board in &boards {
            divan::black_box_drop(rules::check(divan::black_box(board), Player::X));
        }
    });
}
