//! Asks a policy about positions, and finds what its moves are worth.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{LOSS, Oracle, OracleError, WIN};
use crate::game::{Board, Position, set_bits};

/// How far from 1 the sum of probabilities may be. A softmax in bfloat16, with its eight bits, is within this.
const SUM_TOLERANCE: f64 = 1.0 / 64.0;
/// Chances that differ by less are the same answer. A network's rounding depends on the rest of its batch.
const CHANCE_TOLERANCE: f64 = 0.01;

/// The draws that make sure of a single board.
const THOROUGH_DRAWS: usize = 12;

/// How often a probe asks about a board. The first plies have few boards, and many a policy varies only there.
pub(crate) fn probe_draws(position: Position) -> usize {
    [THOROUGH_DRAWS, 6, 3].get(position.ply()).copied().unwrap_or(2)
}

/// What a policy does on one board. An action that is illegal there, or that the game lacks, loses at once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Choice {
    /// It plays this [action](crate::Game::action_of).
    Action(i32),
    /// It plays each action with this chance.
    Probabilities(Vec<f64>),
}

/// Actions, each with its chance.
pub(super) type Chances = SmallVec<[(i32, f64); 1]>;

impl Choice {
    /// The actions that have a chance, or what is wrong with the probabilities.
    fn chances(self, actions: usize) -> Result<Chances, String> {
        let probabilities = match self {
            Choice::Action(action) => return Ok(smallvec![(action, 1.0)]),
            Choice::Probabilities(probabilities) => probabilities,
        };
        let sum: f64 = probabilities.iter().sum();
        if probabilities.len() != actions {
            Err(format!("are for {} actions, but the game has {actions}", probabilities.len()))
        } else if let Some(action) = probabilities.iter().position(|chance| !(0.0..).contains(chance)) {
            Err(format!("give action {action} the chance {}", probabilities[action]))
        } else if (sum - 1.0).abs() > SUM_TOLERANCE {
            Err(format!("add up to {sum}, not 1"))
        } else {
            let possible = (0..).zip(probabilities).filter(|&(_, chance)| chance > 0.0);
            Ok(possible.map(|(action, chance)| (action, chance / sum)).collect())
        }
    }
}

/// One of some actions, whose chances add up to 1.
pub(super) fn draw_action(chances: impl IntoIterator<Item = (i32, f64)>, rng: &mut Rng) -> i32 {
    // A race of exponential clocks, which no rounding can hand to an action without a chance.
    let possible = chances.into_iter().filter(|&(_, chance)| chance > 0.0);
    let times = possible.map(|(action, chance)| (action, -rng.f64().ln() / chance));
    times.min_by(|one, other| one.1.total_cmp(&other.1)).expect("some action has a chance").0
}

/// An unfinished position, and what the policy does in it.
pub(super) struct Decision {
    pub position: Position,
    /// The result of perfect play for the player to move.
    pub result: i8,
    /// There are none if the policy was not asked.
    pub branches: Vec<Branch>,
}

/// An action that a policy may take.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub action: i32,
    pub chance: f64,
    /// Where it leads, if it is legal.
    pub child: Option<Position>,
    /// The result of perfect play from there, for the policy.
    pub result: i8,
}

impl Decision {
    pub fn blunder_chance(&self) -> f64 {
        self.branches.iter().filter(|branch| branch.result < self.result).map(|branch| branch.chance).sum()
    }

    /// Whether one of its legal moves gives value away.
    pub fn shows_blunder(&self) -> bool {
        self.branches.iter().any(|branch| branch.child.is_some() && branch.result < self.result)
    }
}

/// The mean of a policy's answers for one board.
#[derive(Default)]
struct Estimate {
    chances: Chances,
    draws: usize,
}

impl Estimate {
    /// Takes in another answer, and says whether it differs from those before.
    fn add(&mut self, answer: Chances) -> bool {
        self.draws += 1;
        if self.draws == 1 {
            self.chances = answer;
            return false;
        }
        for &(action, _) in &answer {
            if self.chances.iter().all(|known| known.0 != action) {
                self.chances.push((action, 0.0));
            }
        }
        let mut differs = false;
        for (action, mean) in &mut self.chances {
            let gap = answer.iter().find(|given| given.0 == *action).map_or(0.0, |given| given.1) - *mean;
            *mean += gap / self.draws as f64;
            differs |= gap.abs() > CHANCE_TOLERANCE;
        }
        differs
    }
}

pub(super) type Ask<'a, E> = &'a mut dyn FnMut(&[Board]) -> Result<Vec<Choice>, E>;

/// A policy under evaluation. The positions of one call are unfinished, and of one ply.
pub(super) struct Policy<'a, E> {
    oracle: &'a Oracle,
    ask: Ask<'a, E>,
    is_random: bool,
    /// The answers from the probe, which need not be asked for again.
    probed: FxHashMap<Position, Estimate>,
}

impl<'a, E: From<OracleError>> Policy<'a, E> {
    pub fn new(oracle: &'a Oracle, ask: Ask<'a, E>, is_random: bool) -> Self {
        Policy { oracle, ask, is_random, probed: FxHashMap::default() }
    }

    /// Whether it has given different answers for the same board.
    pub fn is_random(&self) -> bool {
        self.is_random
    }

    /// Asks about `positions`, of any plies, more than once, until it has shown that it draws at random.
    pub fn probe(&mut self, mut positions: Vec<Position>) -> Result<(), E> {
        positions.sort_unstable_by_key(|&position| (position.ply(), position));
        let mut plies = positions.chunk_by(|one, other| one.ply() == other.ply());
        while let Some(positions) = plies.next().filter(|_| !self.is_random) {
            let estimates = self.estimates(positions, probe_draws)?;
            self.probed.extend(estimates);
        }
        Ok(())
    }

    /// Asks again about a position in which it seemed certain to play `action`, in case that was a rare slip.
    pub fn confirm(&mut self, position: Position, action: i32) -> Result<(), E> {
        let (_, estimate) = self.estimates(&[position], |_| THOROUGH_DRAWS)?.remove(0);
        self.is_random |=
            !estimate.chances.iter().any(|&(it, chance)| it == action && chance > 1.0 - CHANCE_TOLERANCE);
        Ok(())
    }

    /// What it does in each of `positions`, going by at least so many `draws`.
    pub fn decisions(
        &mut self,
        positions: &[Position],
        draws: impl Fn(Position) -> usize,
    ) -> Result<Vec<Decision>, E> {
        let (oracle, estimates) = (self.oracle, self.estimates(positions, draws)?);
        Ok(oracle
            .map(&estimates, |oracle, (position, estimate)| oracle.decision(*position, &estimate.chances))?)
    }

    fn estimates(
        &mut self,
        positions: &[Position],
        draws: impl Fn(Position) -> usize,
    ) -> Result<Vec<(Position, Estimate)>, E> {
        let so_far = |&position: &Position| (position, self.probed.remove(&position).unwrap_or_default());
        let mut estimates = Vec::from_iter(positions.iter().map(so_far));
        let missing =
            Vec::from_iter(estimates.iter().map(|(it, known)| draws(*it).saturating_sub(known.draws)));
        // In rounds, so that the draws of one board go to different batches where there are several.
        let rounds = 0..missing.iter().copied().max().unwrap_or(0);
        let round = |round| missing.iter().enumerate().filter(move |it| *it.1 > round).map(|it| it.0);
        let mut places = rounds.flat_map(round).peekable();
        while places.peek().is_some() {
            let batch = Vec::from_iter(places.by_ref().take(self.oracle.batch));
            let boards = Vec::from_iter(batch.iter().map(|&place| self.oracle.board(positions[place])));
            for (place, answer) in batch.into_iter().zip(self.oracle.answers(self.ask, boards)?) {
                self.is_random |= estimates[place].1.add(answer);
            }
        }
        Ok(estimates)
    }
}

impl Oracle {
    /// What a policy says of one batch.
    pub(super) fn answers<E: From<OracleError>>(
        &self,
        ask: Ask<E>,
        boards: Vec<Board>,
    ) -> Result<Vec<Chances>, E> {
        self.watch()?;
        let choices = ask(&boards)?;
        if choices.len() != boards.len() {
            return Err(OracleError::AnswerCount { boards: boards.len(), answers: choices.len() }.into());
        }
        let checked = choices.into_iter().zip(boards).enumerate().map(|(row, (choice, board))| {
            let chances = choice.chances(board.game().action_count());
            chances.map_err(|problem| OracleError::Probabilities { row, board, problem }.into())
        });
        checked.collect()
    }

    /// Where `action` leads from an unfinished position, if it is legal.
    pub(super) fn after(&self, position: Position, action: i32) -> Result<Option<Position>, OracleError> {
        let mut legal = set_bits(self.geometry()?.playable(position));
        Ok(legal.find(|&cell| self.game().action_at(cell) == action).map(|cell| position.after(cell)))
    }

    pub(super) fn decision(
        &self,
        position: Position,
        chances: &[(i32, f64)],
    ) -> Result<Decision, OracleError> {
        let mover = position.to_move();
        let mut branches = Vec::with_capacity(chances.len());
        for &(action, chance) in chances {
            let child = self.after(position, action)?;
            let result = child.map_or(Ok(LOSS), |child| self.result(child, mover))?;
            branches.push(Branch { action, chance, child, result });
        }
        let wins = branches.iter().any(|branch| branch.result == WIN);
        Ok(Decision { position, result: if wins { WIN } else { self.result(position, mover)? }, branches })
    }
}
