//! The answers about a board, as the command, the server and Python all give them.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, VariantArray};

use super::AnswerError;
use crate::game::{Board, Cell, Player, Reason, Status, Value, Verdict};
use crate::rules::{self, Finding, GameInProgress};
use crate::search::Outcome;

/// One player, or whichever of the two fits.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    strum::VariantNames,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Turn {
    /// X.
    X,
    /// O.
    O,
    /// Either of them.
    Either,
}

impl Turn {
    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }

    /// The player, if it is one.
    pub const fn player(self) -> Option<Player> {
        match self {
            Turn::X => Some(Player::X),
            Turn::O => Some(Player::O),
            Turn::Either => None,
        }
    }
}

impl From<Player> for Turn {
    fn from(player: Player) -> Turn {
        match player {
            Player::X => Turn::X,
            Player::O => Turn::O,
        }
    }
}

/// Who decided an answer.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, strum::VariantNames, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Source {
    /// A table.
    Table,
    /// The exact rules.
    Rules,
    /// A search, with no table.
    Search,
}

impl Source {
    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }
}

/// Whether a board can arise in a legal game. It serializes to the JSON of `noughts check`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The board. For a list of moves, the one after the legal ones.
    pub board: Board,
    /// Whether it can arise.
    pub valid: bool,
    /// How the game stands, if it is valid.
    pub status: Option<Status>,
    /// Whose turn it is, if it is valid and the game goes on.
    pub to_move: Option<Turn>,
    /// The first rule that it breaks, if it is invalid.
    pub reason: Option<Reason>,
    /// The specifics of that, in a sentence.
    pub message: Option<String>,
    /// The number of a record's first illegal move, from 1.
    pub illegal_move: Option<usize>,
    /// Who decided whether it is valid.
    pub source: Source,
    /// A legal game that ends on the board, if it is valid and one was asked for.
    pub moves: Option<Vec<Cell>>,
    /// What each rule finds, if that was [asked for](super::Referee::explain).
    pub explanation: Option<Vec<Finding>>,
    /// What the fields above come from. Where either player could be to move, it has X.
    pub(crate) verdict: Verdict,
    /// Who is taken to have started.
    pub(crate) first: Player,
    /// What is at fault, if the board does not show it: the cell with two marks, or that of an illegal move.
    pub(crate) offence: Option<Vec<Cell>>,
}

impl Check {
    /// The cells to draw the eye to, in reading order: those at fault, or else those of the lines.
    pub fn highlights(&self) -> Vec<Cell> {
        self.offence.clone().unwrap_or_else(|| rules::highlights(&self.board, self.reason))
    }

    /// The cells of the line that ended the game, or of all the lines that its last move made, in reading order.
    pub fn winning_cells(&self) -> Option<Vec<Cell>> {
        self.status?.winner().map(|_| self.highlights())
    }

    /// Who started, if the board is valid. A question about its play needs that to be known.
    pub(super) fn starter(&self) -> Result<Option<Player>, AnswerError> {
        match self.to_move {
            Some(Turn::Either) => Err(AnswerError::TurnUnknown),
            _ => Ok(self.valid.then_some(self.first)),
        }
    }

    /// A game that goes on from the board, if that is valid.
    pub(crate) fn in_progress(&self) -> Result<Option<GameInProgress>, AnswerError> {
        Ok(self.starter()?.map(|first| GameInProgress::from_valid(self.board.clone(), first)))
    }

    pub(super) fn new(board: Board, first: Player, verdict: Verdict, source: Source) -> Check {
        Check {
            valid: verdict.status().is_some(),
            status: verdict.status(),
            to_move: verdict.to_move().map(Turn::from),
            reason: verdict.reason(),
            message: verdict.reason().map(|reason| rules::why_invalid(&board, first, reason)),
            illegal_move: None,
            source,
            moves: None,
            verdict,
            first,
            offence: None,
            explanation: None,
            board,
        }
    }

    /// The answer for something that went wrong on the way to `board`, or beside it.
    pub(super) fn refused(
        board: Board,
        first: Player,
        reason: Reason,
        message: String,
        cell: Option<Cell>,
    ) -> Check {
        let offence = Some(cell.into_iter().collect());
        Check {
            message: Some(message),
            offence,
            ..Check::new(board, first, Verdict::Invalid(reason), Source::Rules)
        }
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("board", &format_args!("{}", self.board))?;
        map.serialize_entry("game", &self.board.game())?;
        map.serialize_entry("valid", &self.valid)?;
        if self.valid {
            map.serialize_entry("status", &self.status)?;
            map.serialize_entry("to_move", &self.to_move)?;
        } else {
            map.serialize_entry("reason", &self.reason)?;
            map.serialize_entry("message", &self.message)?;
        }
        if let Some(cells) = self.winning_cells() {
            map.serialize_entry("winning_cells", &cells)?;
        }
        if let Some(number) = self.illegal_move {
            map.serialize_entry("illegal_move", &number)?;
        }
        map.serialize_entry("source", &self.source)?;
        if let Some(moves) = &self.moves {
            map.serialize_entry("moves", moves)?;
        }
        if let Some(explanation) = &self.explanation {
            map.serialize_entry("explanation", explanation)?;
        }
        map.end()
    }
}

/// A board's [`Check`] and, if it is valid, its result. It serializes to the JSON of `noughts solve`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the board is valid.
    #[serde(flatten)]
    pub check: Check,
    /// What perfect play makes of it, if it is.
    #[serde(flatten)]
    pub play: Option<PerfectPlay>,
}

/// The same without the moves, as `noughts solve --brief` gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Brief {
    /// Whether the board is valid.
    #[serde(flatten)]
    pub check: Check,
    /// Its value and its distance, if it is.
    #[serde(flatten)]
    pub outcome: Option<Outcome>,
}

/// How the game ends when the winner hurries and the loser delays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PerfectPlay {
    /// Who wins.
    pub value: Value,
    /// The moves left; for a draw, the empty cells. Above 16 cells it is unknown if the budget ran out.
    pub plies: Option<usize>,
    /// The moves that are known to achieve `value` and `plies`. If that is unknown, all that keep the value.
    pub best: Vec<Cell>,
    /// The same moves as [actions](crate::Game::action_of).
    pub best_actions: Vec<i32>,
    /// Every legal move whose value is known, in reading order.
    pub options: Vec<MoveResult>,
    /// The legal moves whose value the budget did not cover. There are none where a table holds the moves.
    pub unsolved: Vec<Cell>,
    /// Whether a move whose distance is unknown may belong among the best.
    #[serde(skip)]
    pub(super) may_lack_best: bool,
}

/// What one move leads to under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveResult {
    /// The move.
    #[serde(rename = "move")]
    pub cell: Cell,
    /// The same as an [action](crate::Game::action_of).
    pub action: i32,
    /// Who wins after it.
    pub value: Value,
    /// The moves left, this one included, if known.
    pub plies: Option<usize>,
}
