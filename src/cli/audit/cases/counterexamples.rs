//! Boards that expose the faults of the catalogue, and the small test set that they make.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::game::{Board, Game, Player, Status, Verdict};
use crate::rules::{self, Fault};
use crate::sample::fuzzer::Fuzzer;
use crate::sample::{AllBoards, fuzzed, simplest_first};

/// Up to this size every board is tried. Above it a sample of played and contrived ones is.
const MAX_EXHAUSTIVE_CELLS: usize = 12;
/// The cells in all the boards of that sample.
const SAMPLED_CELLS: usize = 600_000;
const MIN_SAMPLED_BOARDS: usize = 300;
/// Above this size a sample of whole games takes seconds or minutes, and an audit does without.
pub const MAX_PLAYED_CELLS: usize = 400;
/// The cells in all the boards with planted lines that stand in for it, where lines are too long for a corner.
const PLANTED_CELLS: usize = 3_000_000;

/// A board on which a faulty checker errs.
#[derive(Clone, Copy, Debug)]
pub struct Counterexample<'a> {
    pub board: &'a Board,
    pub truth: Verdict,
    /// The status that the checker gives it, or `None` if that calls it invalid.
    pub answer: Option<Status>,
}

/// The boards among which counterexamples are looked for, with their verdicts. It is the same every time.
pub struct Pool(Vec<(Board, Verdict)>);

impl Pool {
    pub fn new(game: Game) -> Pool {
        match AllBoards::new(game).filter(|_| game.cell_count() <= MAX_EXHAUSTIVE_CELLS) {
            Some(all) => Pool::of(all.iter()),
            None => Pool::sampled(game),
        }
    }

    /// A pool that takes about a second at most, however large the board.
    ///
    /// Marks in one corner have the same verdict as on a board of that size, unless they fill it. So a large
    /// game borrows the suite of its corner.
    pub fn quick(game: Game) -> Pool {
        if game.cell_count() <= MAX_PLAYED_CELLS {
            return Pool::new(game);
        }
        let side = game.k() + 3;
        let corner = Game::new(game.rows().min(side), game.cols().min(side), game.k()).ok();
        let mut fuzzer = Fuzzer::new(game, 0);
        // With gravity, the order of the moves on a full board takes a long search.
        let full_boards = if game.has_gravity() { 0 } else { 4 };
        let mut boards: Vec<Board> = (0..full_boards).map(|_| won_at_last(fuzzer.tiled())).collect();
        match corner.filter(|corner| corner.cell_count() <= MAX_PLAYED_CELLS) {
            Some(corner) => {
                let suite =
                    Pool::new(corner.with_gravity(game.has_gravity()).with_misere(game.is_misere())).suite();
                boards.extend(suite.iter().map(|board| in_corner(game, board)));
            }
            None => boards.extend((0..PLANTED_CELLS / game.cell_count()).map(|_| fuzzer.planted())),
        }
        Pool::of(boards)
    }

    fn sampled(game: Game) -> Pool {
        Pool::of(fuzzed(game, (SAMPLED_CELLS / game.cell_count()).max(MIN_SAMPLED_BOARDS), 0, |_, _| true))
    }

    fn of(boards: impl IntoIterator<Item = Board>) -> Pool {
        let judged = |board| rules::check(&board, Player::X).ok().map(|verdict| (board, verdict));
        Pool(boards.into_iter().filter_map(judged).collect())
    }

    /// The simplest board for each way in which `fault` errs, the simplest of them first.
    pub fn counterexamples(&self, fault: &Fault) -> Vec<Counterexample<'_>> {
        let errors = self.0.iter().filter_map(|&(ref board, truth)| {
            let answer = fault.verdict(board).ok().filter(|&answer| answer != truth.status())?;
            Some(Counterexample { board, truth, answer })
        });
        simplest_of_each(errors, |it| (it.truth.status(), it.answer), |it| it.board)
    }

    fn suite(&self) -> Vec<Board> {
        // One board for tests that ask only about validity, and one for those that ask only about valid
        // boards.
        let for_faults = Fault::ALL.par_iter().flat_map_iter(|fault| {
            let counterexamples = self.counterexamples(fault);
            let by_validity =
                counterexamples.iter().find(|it| it.truth.status().is_some() != it.answer.is_some());
            let by_status = counterexamples.iter().find(|it| it.truth.status().is_some());
            [by_validity, by_status].map(|found| found.map(|it| it.board.clone()))
        });
        let mut boards: Vec<Board> = for_faults.flatten().collect();
        let for_verdicts = simplest_of_each(self.0.iter(), |(_, verdict)| *verdict, |(board, _)| board);
        boards.extend(for_verdicts.into_iter().map(|(board, _)| board.clone()));
        boards.sort_unstable_by(simplest_first);
        boards.dedup();
        boards
    }
}

/// A few boards that expose every fault that can be exposed, and have every reason, status and turn.
///
/// The caller may know of `rare` boards that a sample could miss.
pub fn suite(game: Game, rare: impl IntoIterator<Item = Board>) -> Vec<Board> {
    let mut pool = Pool::new(game);
    pool.0.extend(Pool::of(rare).0);
    pool.suite()
}

/// The board of `game` that has `small` at its bottom left.
fn in_corner(game: Game, small: &Board) -> Board {
    let (mut board, cols) = (Board::empty(game), small.game().cols());
    let top = game.rows() - small.game().rows();
    (0..)
        .zip(small.marks())
        .for_each(|(at, mark)| board.set_at((top + at / cols) * game.cols() + at % cols, mark));
    board
}

/// A full `board` without lines, changed so that the last to move has one at the start of its top row.
fn won_at_last(mut board: Board) -> Board {
    let (game, cells) = (board.game(), board.game().cell_count());
    let last = Player::to_move_at(cells - 1);
    (0..game.k().min(game.cols())).for_each(|at| board.set_at(at, Some(last)));
    // Marks far apart make up the counts, and no second line.
    for at in (0..cells).rev().step_by(37) {
        match board.count(Player::X).cmp(&cells.div_ceil(2)) {
            Ordering::Less => board.set_at(at, Some(Player::X)),
            Ordering::Equal => break,
            Ordering::Greater => board.set_at(at, Some(Player::O)),
        }
    }
    board
}

fn simplest_of_each<T, K: PartialEq>(
    items: impl Iterator<Item = T>,
    kind: impl Fn(&T) -> K,
    board: impl Fn(&T) -> &Board,
) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        match kept.iter_mut().find(|old| kind(old) == kind(&item)) {
            Some(old) if simplest_first(board(&item), board(old)).is_lt() => *old = item,
            Some(_) => {}
            None => kept.push(item),
        }
    }
    kept.sort_unstable_by(|one, other| simplest_first(board(one), board(other)));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exposed(pool: &Pool) -> Vec<&str> {
        let errs = |fault: &&Fault| {
            pool.0.iter().any(|(board, truth)| fault.verdict(board).unwrap() != truth.status())
        };
        Fault::ALL.iter().filter(errs).map(|fault| fault.name).collect()
    }

    #[test]
    fn a_sampled_suite_exposes_all_that_the_whole_game_does() {
        for name in ["3x4k3", "4x3k3-gravity"] {
            let game = name.parse().unwrap();
            assert_eq!(exposed(&Pool::of(Pool::sampled(game).suite())), exposed(&Pool::new(game)), "{name}");
        }
    }

    #[test]
    fn no_fault_errs_on_a_valid_board_without_a_line() {
        for name in ["3x3k3", "3x3k3-misere", "4x4k3", "connect-four"] {
            let pool = Pool::new(name.parse().unwrap());
            let mut errors = Fault::ALL.iter().flat_map(|fault| pool.counterexamples(fault));
            assert!(
                errors.all(|it| it.truth.status().is_none_or(|status| status.winner().is_some())),
                "{name}"
            );
        }
    }

    #[test]
    fn a_corner_stands_in_for_a_huge_board() {
        assert_eq!(
            exposed(&Pool::quick("255x255k5".parse().unwrap())),
            exposed(&Pool::new("gomoku".parse().unwrap()))
        );
    }

    #[test]
    fn large_games_expose_every_fault_that_applies() {
        // Two faults are about gravity.
        for (name, harmless) in [("4x4k4", 2), ("4x4k3", 2), ("5x5k4", 2), ("gomoku", 2), ("connect-four", 0)]
        {
            let suite = Pool::of(suite(name.parse().unwrap(), []));
            assert_eq!(exposed(&suite).len(), Fault::ALL.len() - harmless, "{name}: {:?}", exposed(&suite));
        }
    }
}
