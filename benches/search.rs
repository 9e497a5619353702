//! The rule checker and the search, on positions from random games.
//!
//! One of these variables makes it time something else instead:
//!
//! | variable | what is timed |
//! | --- | --- |
//! | `NOUGHTS_BENCH_TABLE=FILE` | the search that this table guides |
//! | `NOUGHTS_BENCH_PONS=FOLDER` | Connect Four, on Pascal Pons's test sets in this folder |
//! | `NOUGHTS_BENCH_SAMPLE=N` | Connect Four, on N positions whose moves are just past the opening table |

use std::path::Path;
use std::time::{Duration, Instant};

use divan::Bencher;
use divan::counter::ItemsCount;
use noughts::internal::{GameInProgress, exact_rules};
use noughts::{Board, Game, Moves, PerfectPlay, Player, Referee, Table};

fn main() {
    if let Some(path) = std::env::var_os("NOUGHTS_BENCH_TABLE") {
        solve_with_table(&Table::open(path).unwrap());
    } else if let Some(folder) = std::env::var_os("NOUGHTS_BENCH_PONS") {
        solve_test_sets(folder.as_ref());
    } else if let Ok(count) = std::env::var("NOUGHTS_BENCH_SAMPLE") {
        solve_past_the_table(count.parse().unwrap());
    } else {
        divan::main();
    }
}

fn connect_four() -> Referee {
    Referee::for_game("connect-four".parse().unwrap()).unwrap()
}

/// Scores every move of `board`, which must be within the default budget.
fn timed(referee: &Referee, board: &Board) -> (Duration, PerfectPlay) {
    let start = Instant::now();
    let play = referee.solve(board).unwrap().play.unwrap();
    assert!(play.unsolved.is_empty(), "{board} lacks a value");
    assert!(play.options.iter().all(|option| option.plies.is_some()), "{board} lacks a distance");
    (start.elapsed(), play)
}

/// Each line of a set is the columns played and the score for the player to move.
fn solve_test_sets(folder: &Path) {
    let referee = connect_four();
    for set in ["L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2", "L1_R3"] {
        let lines = std::fs::read_to_string(folder.join(format!("Test_{set}"))).unwrap();
        let times = lines.lines().map(|line| {
            let (columns, score) = line.split_once(' ').unwrap();
            let check = referee.check_game(&Moves::parse(referee.game(), columns).unwrap()).unwrap();
            let (time, play) = timed(&referee, &check.board);
            let size = (44 - columns.len() - play.plies.unwrap()) as i32 / 2;
            let is_mover = |winner| check.to_move == Some(noughts::Turn::from(winner));
            let found = play.value.winner().map_or(0, |winner| if is_mover(winner) { size } else { -size });
            assert_eq!(Ok(found), score.parse(), "{line}");
            time
        });
        println!("{set} {:>10.3?}", times.sum::<Duration>());
    }
}

fn solve_past_the_table(count: usize) {
    let referee = connect_four();
    let boards =
        playouts(referee.game(), referee.stats().unwrap().unwrap().kept_plies.unwrap()).flatten().take(count);
    let mut times: Vec<_> = boards.map(|board| (timed(&referee, &board).0, board.to_string())).collect();
    times.sort();
    for (name, place) in [("median", count / 2), ("99%", count * 99 / 100), ("slowest", count - 1)] {
        println!("{name:<8} {:>10.1?}  {}", times[place].0, times[place].1);
    }
}

/// A row for each ply. Divan could give the times, but not how often the budget runs out.
fn solve_with_table(table: &Table) {
    const SAMPLE: usize = 100;
    let game = table.game();
    println!("{game}: up to {SAMPLE} positions of each ply, and how many of them lack a distance");
    println!("ply  positions     median        90%    slowest  over 1 s  their own  any move's");
    for ply in 0..game.cell_count() {
        let mut boards: Vec<Board> = playouts(game, ply).take(1000 * SAMPLE).flatten().take(SAMPLE).collect();
        boards.sort_by_cached_key(Board::to_string);
        boards.dedup();
        let (mut times, mut own, mut any) = (Vec::new(), 0, 0);
        for board in &boards {
            let start = Instant::now();
            let play = table.solve(board).unwrap().play.unwrap();
            times.push(start.elapsed());
            own += usize::from(play.plies.is_none());
            any += usize::from(play.options.iter().any(|option| option.plies.is_none()));
        }
        times.sort();
        let Some(&slowest) = times.last() else { break };
        let (count, slow) = (times.len(), times.iter().filter(|time| time.as_secs() > 0).count());
        let (median, most) = (times[count / 2], times[count * 9 / 10]);
        println!(
            "{ply:>3} {count:>10} {median:>10.1?} {most:>10.1?} {slowest:>10.1?} {slow:>9} {own:>10} {any:>11}"
        );
    }
}

/// Boards of `name` on which the game goes on after `plies` random moves.
fn random_boards(name: &str, plies: usize) -> impl Iterator<Item = Board> {
    playouts(name.parse().unwrap(), plies).flatten()
}

/// For one random game after another, its board after `plies` moves, unless it is over by then.
fn playouts(game: Game, plies: usize) -> impl Iterator<Item = Option<Board>> {
    let mut rng = fastrand::Rng::with_seed(1);
    std::iter::repeat_with(move || {
        let mut played = GameInProgress::new(game, Player::X);
        for _ in 0..plies {
            played.play(played.random_move(&mut rng)?).unwrap();
        }
        played.to_move().map(|_| played.board().clone())
    })
}

fn solve(bencher: Bencher, name: &str, plies: usize) {
    let referee = Referee::without_table(name.parse().unwrap());
    let mut boards = random_boards(name, plies);
    bencher.with_inputs(|| boards.next().unwrap()).bench_local_refs(|board| referee.solve(board));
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
            divan::black_box_drop(exact_rules(divan::black_box(board), Player::X));
        }
    });
}
