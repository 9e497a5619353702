//! What to play: the best moves where they can be known, and else the best guesses.

use fastrand::Rng;

use super::Level;
use super::tactics::{Motive, potentials};
use crate::game::{Cell, Player, Value};
use crate::rules::GameInProgress;
use crate::search::Wanted;
use crate::table::{AnswerError, PerfectPlay, Referee};

/// The moves for a machine to choose from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// They are equally good, as far as is known. There are none only if the game is over.
    pub moves: Vec<Cell>,
    /// The value that they keep, or `None` if they are guesses.
    pub value: Option<Value>,
    /// Whether they keep the value, and the budget ran out before it told which of them is best.
    pub is_unranked: bool,
}

impl Advice {
    /// One of the moves, each as likely as the next.
    pub fn draw(&self, rng: &mut Rng) -> Option<Cell> {
        // A `usize` would be drawn differently in WebAssembly.
        let count = self.moves.len() as u64;
        (count > 0).then(|| self.moves[rng.u64(..count) as usize])
    }
}

/// The positions that the hard level may visit to solve a board. They set its strength: it sees through the middle
/// game of Connect Four, but not through the opening.
const HARD_BUDGET: u64 = 200_000;
/// A guess of the perfect level gets the budget divided by this, since it follows a search that used all of it.
const BUDGET_DIVISOR: u64 = 4;
/// Below the perfect level, a cell with this share of the best potential looks as good. That varies the games.
const TOLERANCE: f64 = 2.0 / 3.0;

/// What a machine of this `level` would play next, in a game of any size.
///
/// # Errors
///
/// The table must be sound, and the search not cancelled.
pub fn advise(referee: &Referee, played: &GameInProgress, level: Level) -> Result<Advice, AnswerError> {
    let (board, first) = (played.board(), played.first());
    let advice = |moves, value| Advice { moves, value, is_unranked: false };
    let Some(mover) = played.to_move().filter(|_| level > Level::Random) else {
        return Ok(advice(played.legal_moves().collect(), None));
    };
    let lines = Vec::from_iter(played.legal_moves().filter(|&cell| played.would_complete_line(cell, mover)));
    if !lines.is_empty() && !referee.game().is_misere() {
        return Ok(advice(lines, Some(Value::win_for(mover))));
    }
    let budget = referee.move_budget;
    let play = match level {
        Level::Perfect => solved(&referee.clone().budget(budget), played)?,
        // A move that only keeps the value may miss a quick win, which looking ahead shows.
        Level::Hard => solved(&referee.searching().budget(budget.min(HARD_BUDGET)), played)?
            .filter(|play| !play.is_unranked()),
        _ => None,
    };
    let (moves, value) = match play {
        Some(play) if level == Level::Perfect => {
            return Ok(Advice { is_unranked: play.is_unranked(), value: Some(play.value), moves: play.best });
        }
        Some(play) => (play.best, Some(play.value)),
        None => {
            let budget = if level == Level::Perfect { budget / BUDGET_DIVISOR } else { referee.budget };
            match referee.clone().budget(budget).shortlist(board, first, level.depth()) {
                Err(AnswerError::TooLargeToSolve(_)) => (played.legal_moves().collect(), None),
                found => found?,
            }
        }
    };
    Ok(advice(most_promising(played, mover, most_pressing(played, moves, level), level), value))
}

/// Perfect play, if the table or the budget gives some best move.
fn solved(referee: &Referee, played: &GameInProgress) -> Result<Option<PerfectPlay>, AnswerError> {
    match referee.play(played.board(), played.first(), Wanted::BestMoves) {
        Err(AnswerError::OutOfBudget { .. } | AnswerError::TooLargeToSolve(_)) => Ok(None),
        play => Ok(Some(play?).filter(|play| !play.best.is_empty())),
    }
}

/// Those of the `moves` with the most pressing motive that this `level` sees.
fn most_pressing(played: &GameInProgress, moves: Vec<Cell>, level: Level) -> Vec<Cell> {
    let motives = Vec::from_iter(moves.iter().map(|&cell| Motive::of(played, cell, level.depth())));
    let best = motives.iter().min();
    moves.into_iter().zip(&motives).filter(|&(_, motive)| Some(motive) == best).map(|it| it.0).collect()
}

/// Those of the `moves` that do the most for the lines of `mover`, and against those of the opponent. In misère
/// they are those that do the least for its own.
fn most_promising(played: &GameInProgress, mover: Player, mut moves: Vec<Cell>, level: Level) -> Vec<Cell> {
    let game = played.board().game();
    let sees_opponent = level > Level::Easy && !game.is_misere();
    let players: &[_] = if sees_opponent { &[mover, mover.opponent()] } else { &[mover] };
    let potentials = potentials(played.board(), players);
    let promise = |cell: &Cell| {
        let potential = potentials[game.index_of(*cell).expect("a move is on the board")];
        if game.is_misere() { potential.recip() } else { potential }
    };
    let best = moves.iter().map(promise).fold(0.0, f64::max);
    let tolerance = if level == Level::Perfect { 1.0 } else { TOLERANCE };
    moves.retain(|cell| promise(cell) >= tolerance * best);
    moves
}
