//! What the evaluation of a policy found.

use std::fmt;

use serde::Serialize;

use super::mean::{Figure, Mean};
use crate::game::{Board, Game, Player};
use crate::text::{Counted, Thousands};

/// A report has at most so many rows of plies.
const BANDS: usize = 9;

/// How well a policy plays. It prints for people, and serializes to JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[must_use]
pub struct Evaluation {
    /// The game.
    pub game: Game,
    /// The chance of giving away a win or a draw, averaged over the critical positions: those in which some move
    /// does that, and some move does not. There may be none.
    pub critical_blunder_rate: Option<f64>,
    /// Its standard error, which is 0 if it is exact.
    pub critical_error: Option<f64>,
    /// The critical positions behind it.
    pub critical_boards: u64,
    /// That rate for each ply from 0.
    pub by_ply: Vec<Option<f64>>,
    /// The unfinished positions behind the blunder rate.
    pub boards: u64,
    /// Whether every figure is exact. That is not so for a sample, nor for a policy that is `random`.
    pub exhaustive: bool,
    /// The seed, if the positions are a sample. The rates are then estimates.
    pub seed: Option<u64>,
    /// Whether the policy gave different answers for the same board. Its chances are then estimates.
    pub random: bool,
    /// How many times it was asked about each board behind the worst case.
    pub draws: usize,
    /// The chance of giving away a win or a draw, averaged over those positions.
    pub blunder_rate: f64,
    /// The only side on which it was measured, if not both.
    pub seat: Option<Player>,
    /// The result that it can expect against the best reply to it. For a `random` policy that is an estimate, and
    /// tends to be too low, since that reply also exploits bad luck in the draws.
    ///
    /// With a sample it is known only where it is a sure loss: a line beats the policy every time, or even perfect
    /// play loses. There is none for a side that was not measured.
    pub worst_case: Seats<Option<f64>>,
    /// The result of perfect play, which no worst case exceeds.
    pub perfect: Seats,
    /// The actions of a game that ends worse than perfect play would: with the policy's loss, a draw, or its illegal
    /// move. With a sample, there may be one that was not found.
    pub losing_line: Option<Vec<i32>>,
    /// The policy's side in that game.
    pub losing_seat: Option<Player>,
    /// Those of the `boards` on which it played an illegal move, or gave one a chance.
    pub illegal_moves: u64,
    /// One of those with the fewest marks.
    pub illegal_example: Option<IllegalAction>,
    #[serde(skip)]
    pub(super) blunders: Blunders,
}

/// The chances of a blunder.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Blunders {
    pub all: Mean,
    /// On the critical positions of each ply.
    pub critical: Vec<Mean>,
}

impl Evaluation {
    /// One of its rates, if there are positions behind it.
    pub(super) fn figure(&self, mean: Mean) -> Option<Figure> {
        let error = match self.seed {
            None if !self.random => 0.0,
            None if self.draws > 1 => mean.drawing_error(self.draws),
            _ => mean.sampling_error(),
        };
        mean.value().map(|value| Figure { value, error })
    }

    /// Each side that was measured, with its worst case and the result of perfect play.
    pub(crate) fn by_seat(&self) -> impl Iterator<Item = (Player, Option<f64>, f64)> {
        [(Player::X, self.worst_case.x, self.perfect.x), (Player::O, self.worst_case.o, self.perfect.o)]
            .into_iter()
            .filter(|&(seat, ..)| self.seat.is_none_or(|measured| measured == seat))
    }

    fn write_rates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Blunders { all, critical } = &self.blunders;
        let boards = Counted(self.critical_boards, "critical board");
        match self.figure(critical.iter().copied().sum()) {
            Some(rate) => write!(f, "{}: critical blunder rate {rate}, on {boards}", self.game)?,
            None => write!(f, "{}: no board is critical", self.game)?,
        }
        if let Some(seed) = self.seed {
            write!(f, " (a sample, with seed {seed})")?;
        }
        let width = critical.len().div_ceil(BANDS);
        for (first, band) in (0..).step_by(width).zip(critical.chunks(width)) {
            let mean: Mean = band.iter().copied().sum();
            let plies = match band.len() {
                1 => format!("ply {first}"),
                length => format!("plies {first}-{}", first + length - 1),
            };
            if let Some(rate) = self.figure(mean) {
                write!(f, "\n    {plies:<11} {rate}, on {}", Thousands(mean.count))?;
            }
        }
        let boards = Counted(self.boards, "board");
        self.figure(*all).iter().try_for_each(|rate| write!(f, "\n  blunder rate  {rate}, on all {boards}"))
    }
}

/// A result from -1 to 1 for each side that a policy can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Seats<T = f64> {
    /// When it moves first.
    pub x: T,
    /// When it moves second.
    pub o: T,
}

/// A move that the rules do not allow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IllegalAction {
    /// The board.
    #[serde(serialize_with = "Board::serialize_rows")]
    pub board: Board,
    /// What the policy chose.
    pub action: i32,
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_rates(f)?;
        let is_estimate = self.random && self.seed.is_none();
        if self.random {
            let draws = Counted(if is_estimate { self.draws as u64 } else { 1 }, "draw");
            write!(f, "\n  it moves at random, so its chances are estimated from {draws} a board")?;
        }
        for (seat, worst, perfect) in self.by_seat() {
            let worst = match worst {
                None => "not known from a sample".to_owned(),
                Some(worst) if is_estimate => format!("about {worst:.2}"),
                Some(worst) => format!("{worst:.4}"),
            };
            write!(f, "\n  worst as {seat}    {worst}, where perfect play gets {perfect}")?;
        }
        if let (Some(line), Some(seat)) = (&self.losing_line, self.losing_seat) {
            write!(f, "\n  losing line   as {seat}, the actions {line:?}")?;
        }
        if let Some(IllegalAction { board, action }) = &self.illegal_example {
            let boards = Counted(self.illegal_moves, "board");
            write!(f, "\n  illegal moves on {boards}, such as action {action} on {board}")?;
        }
        Ok(())
    }
}
