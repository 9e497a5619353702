//! Labelled boards, puzzles, opponents and exact measures, for those who train agents or write environments.
//!
//! Moves are [actions](Game::action_of) here, and results are numbers: 1 for a win, 0 for a draw and -1 for a
//! loss. X always moves first.
//!
//! ```
//! use noughts::oracle::{Choice, Oracle, OracleError};
//! use noughts::{Board, Game};
//!
//! let first_free = |board: &Board| Choice::Action(board.marks().take_while(Option::is_some).count() as i32);
//!
//! let oracle = Oracle::for_game(Game::TIC_TAC_TOE)?;
//! let result = oracle.evaluate(|boards| Ok::<_, OracleError>(boards.iter().map(first_free).collect()))?;
//! assert_eq!((result.boards, result.worst_case.x), (4_520, Some(-1.0)));
//! # Ok::<(), OracleError>(())
//! ```

mod environment;
mod error;
pub(crate) mod evaluate;
mod evaluation;
mod labels;
mod lines;
mod matches;
mod mean;
mod opponent;
pub(crate) mod policy;
mod positions;
mod puzzles;
mod work;
mod worst_case;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

pub use environment::{Environment, Observation};
pub use error::OracleError;
pub use evaluation::{Evaluation, IllegalAction, Seats};
pub use labels::Labels;
pub use matches::Match;
pub use opponent::Opponent;
pub use policy::Choice;
pub use puzzles::Puzzle;

use crate::game::{Board, Game, Geometry, Player, Position, Value, set_bits};
use crate::table::{AnswerError, Referee, TableError};

const WIN: i8 = 1;
const DRAW: i8 = 0;
const LOSS: i8 = -1;

/// The truth about a game, in bulk: by its table where that holds the answer, and otherwise by search.
///
/// The work runs on all cores, in threads that last for one call. A policy, an environment or a watcher is only
/// ever called on the caller's thread.
#[derive(Clone)]
#[must_use]
pub struct Oracle {
    referee: Referee,
    geometry: Option<Geometry>,
    sample: Option<usize>,
    seed: u64,
    critical: bool,
    balanced: bool,
    up_to_symmetry: bool,
    batch: usize,
    draws: Option<usize>,
    seat: Option<Player>,
    watcher: Arc<dyn Fn() -> ControlFlow<()> + Send + Sync>,
}

impl Oracle {
    /// An oracle with a [`Table`](crate::Table), or with a [`Referee`]'s table and budget.
    pub fn new(truth: impl Into<Referee>) -> Oracle {
        let referee = truth.into();
        Oracle {
            geometry: Geometry::new(referee.game()),
            referee,
            sample: None,
            seed: 0,
            critical: false,
            balanced: false,
            up_to_symmetry: false,
            batch: 1 << 16,
            draws: None,
            seat: None,
            watcher: Arc::new(|| ControlFlow::Continue(())),
        }
    }

    /// An oracle with the table that [`Referee::for_game`] finds.
    ///
    /// # Errors
    ///
    /// A table that is there must be sound.
    pub fn for_game(game: Game) -> Result<Oracle, TableError> {
        Referee::for_game(game).map(Oracle::new)
    }

    /// Takes a sample of this size, or all that there is if that is no more.
    pub fn sample(self, size: usize) -> Oracle {
        Oracle { sample: Some(size), ..self }
    }

    /// What decides a sample, and the moves of an opponent. The default is 0.
    pub fn seed(self, seed: u64) -> Oracle {
        Oracle { seed, ..self }
    }

    /// Whether [`positions`](Self::positions) gives only critical boards: those on which some move gives away a
    /// win or a draw, and some move does not.
    pub fn critical(self, critical: bool) -> Oracle {
        Oracle { critical, ..self }
    }

    /// Whether it gives as many wins as draws and as losses for the player to move, or at most one more. A lost
    /// board is never critical, so critical ones are half wins and half draws.
    pub fn balanced(self, balanced: bool) -> Oracle {
        Oracle { balanced, ..self }
    }

    /// Whether it gives only one of the boards that are turned or mirrored copies of each other, and always the
    /// same one.
    pub fn up_to_symmetry(self, up_to_symmetry: bool) -> Oracle {
        Oracle { up_to_symmetry, ..self }
    }

    /// The most boards that a policy is asked about at once: from 1 to 65,536, which is the default.
    pub fn batch(self, boards: usize) -> Oracle {
        Oracle { batch: boards.max(1), ..self }
    }

    /// How many times a policy is asked about each board behind its worst case: from 1 to a million.
    ///
    /// By default that is once, unless the policy is found to draw at random and is measured on every board. Then it
    /// is 100 times.
    pub fn draws(self, draws: usize) -> Oracle {
        Oracle { draws: Some(draws), ..self }
    }

    /// Keeps to the boards on which this side is to move, in [`evaluate`](Self::evaluate) and
    /// [`positions`](Self::positions). By default both sides count.
    pub fn seat(self, seat: impl Into<Option<Player>>) -> Oracle {
        Oracle { seat: seat.into(), ..self }
    }

    /// Calls `watcher` often during long work. A break ends that with [`OracleError::Stopped`].
    pub fn watched(self, watcher: impl Fn() -> ControlFlow<()> + Send + Sync + 'static) -> Oracle {
        Oracle { watcher: Arc::new(watcher), ..self }
    }

    /// The game that it was made for.
    pub fn game(&self) -> Game {
        self.referee.game()
    }

    fn geometry(&self) -> Result<&Geometry, AnswerError> {
        self.geometry.as_ref().ok_or(AnswerError::TooLargeToSolve(self.game()))
    }

    /// Whether the boards with so many marks are those of the [seat](Self::seat).
    fn takes_ply(&self, ply: usize) -> bool {
        self.seat.is_none_or(|seat| seat == Player::to_move_at(ply))
    }

    fn board(&self, position: Position) -> Board {
        Board::from_position(self.game(), position)
    }

    fn is_reachable(&self, board: &Board) -> Result<bool, AnswerError> {
        if board.game() != self.game() {
            return Err(AnswerError::WrongGame { found: board.game(), wanted: self.game() });
        }
        Ok(match self.referee.table() {
            // A verdict would go on to look for the reason.
            Some(table) => table.contains(board)?,
            None => self.referee.verdict(board, Player::X)?.status().is_some(),
        })
    }

    /// The result for `player` of perfect play from a reachable position.
    fn result(&self, position: Position, player: Player) -> Result<i8, AnswerError> {
        Ok(result_for(player, self.referee.value(position)?))
    }

    /// Whether some move gives value away and some does not, in a position with this `result` for the mover.
    fn is_critical(&self, position: Position, result: i8) -> Result<bool, AnswerError> {
        let geometry = self.geometry()?;
        let (moves, safe) =
            (if result == LOSS { 0 } else { geometry.moves(position) }, geometry.safe_moves(position));
        // An unsafe move is the likeliest blunder, and takes no search.
        for cell in set_bits(moves & !safe).chain(set_bits(moves & safe)) {
            if self.result(position.after(cell), position.to_move())? < result {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn result_for(player: Player, value: Value) -> i8 {
    value.winner().map_or(DRAW, |winner| if winner == player { WIN } else { LOSS })
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oracle").field("referee", &self.referee).finish_non_exhaustive()
    }
}
