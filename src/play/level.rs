//! How strong a machine is, and the move that it makes.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::advise;
use crate::game::{Board, Cell};
use crate::table::{AnswerError, Check, Referee};

/// How well a machine plays. The levels in between err as people do, by not looking far enough ahead.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Level {
    /// Plays any legal move.
    Random,
    /// Takes a win in one, and otherwise builds its own lines with no eye for the opponent's.
    Easy,
    /// Looks three moves ahead, so it blocks a line and makes a fork, but does not see a fork coming.
    Medium,
    /// Plays perfectly where a short search solves the board, and otherwise looks up to eight moves ahead.
    Hard,
    /// Wins as soon and loses as late as possible, and guesses only where the budget does not tell how.
    Perfect,
}

impl Level {
    /// From the weakest to the strongest.
    pub const ALL: &[Level] = <Level as VariantArray>::VARIANTS;

    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Level as VariantNames>::VARIANTS[self as usize]
    }

    /// The moves of both players that it sees, its own next one included.
    pub(super) const fn depth(self) -> usize {
        match self {
            Level::Random => 0,
            Level::Easy => 1,
            Level::Medium => 3,
            Level::Hard => 8,
            Level::Perfect => usize::MAX,
        }
    }
}

/// A machine's move. It serializes to the JSON of `/api/move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChosenMove {
    /// The move.
    #[serde(rename = "move")]
    pub cell: Cell,
    /// The same as an [action](crate::Game::action_of).
    pub action: i32,
    /// Whether the machine did not see as far as the result of the game.
    pub is_guess: bool,
}

impl Referee {
    /// The move that a machine of this `level` makes on `board`, unless that is finished or invalid. The `seed`
    /// decides among the moves that look equally good to it.
    ///
    /// ```
    /// use noughts::{Board, Level, Referee};
    ///
    /// let referee = Referee::for_game("connect-four".parse()?)?;
    /// let mut board = Board::empty(referee.game());
    /// for &level in [Level::Perfect, Level::Medium].iter().cycle() {
    ///     let Some(chosen) = referee.choose_move(&board, level, 7)? else { break };
    ///     board.play(chosen.cell)?;
    /// }
    /// assert_eq!(referee.check(&board)?.status, Some(noughts::Status::XWon));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`check`](Self::check), and it must be known whose turn it is.
    pub fn choose_move(
        &self,
        board: &Board,
        level: Level,
        seed: u64,
    ) -> Result<Option<ChosenMove>, AnswerError> {
        self.choose_on_checked(&self.check(board)?, level, seed)
    }

    pub(crate) fn choose_on_checked(
        &self,
        check: &Check,
        level: Level,
        seed: u64,
    ) -> Result<Option<ChosenMove>, AnswerError> {
        let Some(played) = check.in_progress()? else { return Ok(None) };
        let advice = advise(self, &played, level)?;
        // One seed may serve a whole game, and should not make it lean to one side.
        let seed = Rng::with_seed(seed).u64(..) ^ check.board.ply() as u64;
        Ok(advice.draw(&mut Rng::with_seed(seed)).map(|cell| ChosenMove {
            cell,
            action: self.game().action_of(cell),
            is_guess: advice.value.is_none(),
        }))
    }
}
