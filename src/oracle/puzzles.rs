//! Boards that the player to move wins at a given distance, and with only one move.

use std::ops::{RangeBounds, RangeInclusive};

use fastrand::Rng;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Oracle, OracleError, WIN};
use crate::game::{Board, Cell, Geometry, Player, Position, set_bits};
use crate::index::Symmetries;
use crate::parallel::OrderedMap;
use crate::sample::{BoardSet, Permutation, Phase, after_any, play_safely};
use crate::search::{Budget, MAX_EXACT_CELLS, Solver};
use crate::table::AnswerError;

const DEFAULT_PUZZLES: usize = 100;
const MAX_PUZZLES: usize = 1_000_000;
/// A candidate gets the budget divided by this. Trying another is cheaper than settling a hard one.
const BUDGET_DIVISOR: u64 = 1_000;
/// Playing up to a candidate takes about as long as so many visits.
const CANDIDATE_COST: u64 = 200;

/// A board that the player to move wins with exactly one move. Every other move gives the win away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// The board.
    #[serde(serialize_with = "Board::serialize_rows")]
    pub board: Board,
    /// Who is to move and win.
    pub to_move: Player,
    /// The winning move.
    #[serde(rename = "move")]
    pub cell: Cell,
    /// The same as an [action](crate::Game::action_of).
    pub action: i32,
    /// The distance: the moves of both players until the win.
    pub plies: usize,
    /// Those moves, in perfect play. Only the first need be the one way to win.
    pub line: Vec<Cell>,
}

impl Puzzle {
    /// The distances of those who ask for none.
    pub(crate) const USUAL_DISTANCES: RangeInclusive<usize> = 5..=7;
}

impl Oracle {
    /// Puzzles with a distance in `distances` and a number of marks in `plies`. They follow from the
    /// [seed](Self::seed), and no two are the same or symmetric. A larger [sample](Self::sample) starts with a
    /// smaller one. Without a sample they are all that a game of up to 16 cells has, and otherwise 100.
    ///
    /// ```
    /// use noughts::oracle::Oracle;
    ///
    /// let puzzles = Oracle::for_game("connect-four".parse()?)?.sample(3).puzzles(5..=5, ..)?;
    /// assert!(puzzles.iter().all(|puzzle| puzzle.line.len() == 5 && puzzle.line[0] == puzzle.cell));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The game must have at most 64 cells, and enough such puzzles. Above 16 cells the search gives up when it
    /// has spent the referee's budget without finding a new one.
    pub fn puzzles(
        &self,
        distances: RangeInclusive<usize>,
        plies: impl RangeBounds<usize>,
    ) -> Result<Vec<Puzzle>, OracleError> {
        if self.sample.is_some_and(|size| !(1..=MAX_PUZZLES).contains(&size)) {
            return Err(OracleError::SampleSize { most: MAX_PUZZLES });
        }
        let hunt = Hunt::new(self, distances, self.plies_within(plies)?)?;
        let is_exhaustive = hunt.all.is_some();
        let wanted = self.sample.or((!is_exhaustive).then_some(DEFAULT_PUZZLES));
        let (count, part) = hunt.all.as_ref().map_or((u64::MAX, 16), |(_, set)| (set.index_count(), 1024));
        let parts = (0..count).step_by(part).map(|first| first..count.min(first + part as u64));

        let (mut puzzles, mut seen, mut in_vain) = (Vec::new(), FxHashSet::default(), 0u64);
        let ended = OrderedMap::on_all_cores().run_watched(
            parts,
            |numbers, token| {
                let oracle = self.heeding(token);
                Vec::from_iter(numbers.map(|number| hunt.attempt(&oracle, number)))
            },
            |attempts| {
                for attempt in attempts {
                    let Attempt { found, visits } = attempt.map_err(|error| Stop::Failed(error.into()))?;
                    in_vain = in_vain.saturating_add(visits);
                    // A long line takes far more than finding its puzzle, so none is worked out for a repeat.
                    if let Some(position) = found.filter(|&position| seen.insert(hunt.group.least(position)))
                    {
                        let puzzle = self.puzzle(position).map_err(|error| Stop::Failed(error.into()))?;
                        in_vain = if puzzle.is_some() { 0 } else { u64::MAX };
                        puzzles.extend(puzzle);
                    }
                    if Some(puzzles.len()) == wanted || !is_exhaustive && in_vain > self.referee.budget {
                        return Err(Stop::Enough);
                    }
                }
                Ok(())
            },
            || self.watch().map_err(Stop::Failed),
        );
        match (ended, puzzles.len()) {
            (Err(Stop::Failed(error)), _) => Err(error),
            (_, found) if found < wanted.unwrap_or(1) => {
                Err(OracleError::FewPuzzles { found, is_exhaustive })
            }
            _ => Ok(puzzles),
        }
    }
}

/// Why a hunt ends before its candidates do.
enum Stop {
    /// It has all the puzzles that are wanted, or has tried long enough.
    Enough,
    Failed(OracleError),
}

/// Numbered candidates, and the test of each.
struct Hunt<'a> {
    geometry: &'a Geometry,
    solver: Solver,
    group: Symmetries,
    distances: RangeInclusive<usize>,
    plies: RangeInclusive<usize>,
    seed: u64,
    /// In a small game: the order in which to try one position of each class, and those positions.
    all: Option<(Permutation, BoardSet)>,
}

/// What came of one candidate.
struct Attempt {
    /// The position, if it is a puzzle.
    found: Option<Position>,
    visits: u64,
}

impl Hunt<'_> {
    fn new(
        oracle: &Oracle,
        mut distances: RangeInclusive<usize>,
        plies: RangeInclusive<usize>,
    ) -> Result<Hunt<'_>, OracleError> {
        let (game, geometry) = (oracle.game(), oracle.geometry()?);
        let (cells, last) = (game.cell_count(), *distances.end());
        let is_win = |distance: usize| distance > 0 && distance.is_multiple_of(2) == game.is_misere();
        let first = distances.find(|&distance| is_win(distance) || distance > cells);
        let first =
            first.filter(|&first| first <= cells - plies.start()).ok_or(OracleError::Distance(game))?;
        let plies = *plies.start()..=(cells - first).min(*plies.end());
        let all = BoardSet::in_table(&oracle.referee, plies.clone(), Phase::Unfinished)
            .filter(|_| cells <= MAX_EXACT_CELLS)
            .map(|set| set.up_to_symmetry(game));
        Ok(Hunt {
            geometry,
            solver: Solver::new(game).expect("the game has a geometry"),
            group: Symmetries::new(game),
            distances: first..=last,
            plies,
            seed: Rng::with_seed(oracle.seed).u64(..),
            all: all.map(|set| (Permutation::new(set.index_count(), oracle.seed), set)),
        })
    }

    fn attempt(&self, oracle: &Oracle, number: u64) -> Result<Attempt, AnswerError> {
        let share = oracle.referee.budget / BUDGET_DIVISOR;
        let mut budget = Budget::new(share, oracle.referee.cancel.as_ref());
        let found = match self.candidate(number)? {
            Some(position) if self.is_puzzle(oracle, position, &mut budget)? => Some(position),
            _ => None,
        };
        Ok(Attempt { found, visits: CANDIDATE_COST + (share - budget.left()) })
    }

    fn candidate(&self, number: u64) -> Result<Option<Position>, AnswerError> {
        let rng = &mut Rng::with_seed(self.seed.wrapping_add(number));
        if let Some((order, set)) = &self.all {
            // Otherwise all would lean towards one corner.
            let symmetry = rng.u8(..self.group.order() as u8).into();
            return Ok(set.get(order.at(number))?.map(|position| self.group.apply(symmetry, position)));
        }
        let ply = usize::from(rng.u8(*self.plies.start() as u8..=*self.plies.end() as u8));
        let Some(before) = ply.checked_sub(1) else { return Ok(Some(Position::default())) };
        // The last move is any, since no safe one leads to a win in one.
        let before = play_safely(self.geometry, before, rng);
        let after = before.and_then(|position| after_any(position, self.geometry.moves(position), rng));
        Ok(after.filter(|&position| self.geometry.moves(position) != 0))
    }

    fn is_puzzle(
        &self,
        oracle: &Oracle,
        position: Position,
        budget: &mut Budget,
    ) -> Result<bool, AnswerError> {
        let (board, mover) = (oracle.board(position), position.to_move());
        // A large whole table has no distances, and a search for them must keep within the candidate's budget.
        let has_distances = self.all.is_some() || oracle.referee.table().is_none();
        if !(has_distances && oracle.referee.looks_up(&board, 1)) {
            return Ok(self.solver.has_one_win(position, &self.distances, budget));
        }
        let mut wins = 0;
        for cell in set_bits(self.geometry.moves(position)) {
            wins += usize::from(oracle.result(position.after(cell), mover)? == WIN);
        }
        let distance = || Ok::<_, AnswerError>(oracle.referee.outcome(&board, Player::X)?.plies);
        Ok(wins == 1 && distance()?.is_some_and(|plies| self.distances.contains(&plies.into())))
    }
}

impl Oracle {
    /// The puzzle that `position` is, unless the budget does not cover its line.
    fn puzzle(&self, position: Position) -> Result<Option<Puzzle>, AnswerError> {
        let board = self.board(position);
        Ok(self.referee.line(&board)?.map(|line| Puzzle {
            board,
            to_move: position.to_move(),
            cell: line[0],
            action: self.game().action_of(line[0]),
            plies: line.len(),
            line,
        }))
    }
}
