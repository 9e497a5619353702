//! What can be asked. The parameters are named after the flags of the command.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use super::{Answer, ApiError, Detail, solve};
use crate::game::{Game, Player};
use crate::hint::Terms;
use crate::notation::{InputEntry, MoveFormat, Options, Order, Symbols};
use crate::play::{Level, Moves};
use crate::reader::{parse_entry, parse_move_list};
use crate::table::{AnswerError, Referee, Turn};
use crate::text::{Escaped, Thousands, parse_range};

/// The kinds of question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Route {
    /// As `noughts check`.
    Check,
    /// As `noughts solve`.
    Solve,
    /// As `noughts stats`.
    Stats,
    /// A machine's move.
    Move,
    /// A puzzle.
    Puzzle,
    /// A check, with what the page needs to draw it.
    Inspect,
    /// The games to offer.
    Games,
    /// The ways to take the text that is given as `board`.
    Readings,
}

impl Route {
    /// Whether it is for everyone. Only the explorer's page may rely on the others.
    pub fn is_public(self) -> bool {
        !matches!(self, Route::Inspect | Route::Games | Route::Readings)
    }
}

/// The parameters of a question. Each is deserialized from text.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    pub(super) board: Option<String>,
    moves: Option<String>,
    #[serde(deserialize_with = "actions")]
    actions: Option<Vec<i32>>,
    #[serde(deserialize_with = "parsed")]
    pub(super) game: Option<Game>,
    #[serde(deserialize_with = "in_any_case")]
    pub(super) first: Option<Turn>,
    #[serde(deserialize_with = "in_any_case")]
    to_move: Option<Player>,
    #[serde(deserialize_with = "switch")]
    witness: bool,
    #[serde(deserialize_with = "switch")]
    explain: bool,
    #[serde(deserialize_with = "switch")]
    brief: bool,
    #[serde(deserialize_with = "switch")]
    pub(super) line: bool,
    #[serde(deserialize_with = "in_any_case")]
    pub(super) level: Option<Level>,
    #[serde(deserialize_with = "count")]
    seed: Option<u64>,
    #[serde(deserialize_with = "range")]
    pub(super) distance: Option<RangeInclusive<usize>>,
    #[serde(deserialize_with = "count")]
    budget: Option<u64>,
    #[serde(deserialize_with = "parsed")]
    symbols: Option<Symbols>,
    #[serde(deserialize_with = "parsed")]
    order: Option<Order>,
    #[serde(deserialize_with = "parsed")]
    move_format: Option<MoveFormat>,
}

impl Question {
    /// The board or the moves, read for `game`.
    ///
    /// # Errors
    ///
    /// It must have exactly one of them, and that must be readable.
    pub fn entry(&self, game: Game, terms: &dyn Terms) -> Result<InputEntry, ApiError> {
        let options = Options {
            symbols: self.symbols.clone(),
            order: self.order,
            move_format: self.move_format,
            ..Options::default()
        };
        let entry = match (&self.board, &self.moves, &self.actions) {
            (Some(board), None, None) => parse_entry(game, board, &options),
            (None, Some(moves), None) => parse_move_list(game, moves, &options),
            (None, None, Some(actions)) => Ok(Moves::from_actions(game, actions.iter().copied()).into()),
            _ => {
                return Err(ApiError::Refused(
                    "give either board or moves, as in ?board=XO./.X./...".to_owned(),
                ));
            }
        };
        entry.map_err(|error| ApiError::Refused(terms.message(&error)))
    }

    /// The seed that it names, or else a fresh one.
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..))
    }

    /// Refuses a budget above `most`.
    pub(super) fn keep_within(&self, most: u64) -> Result<(), ApiError> {
        if self.budget.is_some_and(|budget| budget > most) {
            return Err(ApiError::Refused(format!("the budget is a number up to {}", Thousands(most))));
        }
        Ok(())
    }

    /// `referee`, set to answer this question.
    pub fn instruct(&self, referee: Referee) -> Referee {
        let referee = referee.explain(self.explain).witness(self.witness);
        let referee = self.budget.into_iter().fold(referee, Referee::budget);
        let referee = self.first.into_iter().fold(referee, Referee::first);
        self.to_move.into_iter().fold(referee, Referee::to_move)
    }

    /// Solves its `entry` in as much detail as it asks for.
    ///
    /// # Errors
    ///
    /// As for [`Referee::solve`].
    pub fn solve(
        &self,
        referee: &Referee,
        entry: &InputEntry,
        terms: &dyn Terms,
    ) -> Result<Answer, AnswerError> {
        solve(referee, entry, Detail { brief: self.brief, line: self.line }, terms)
    }
}

/// A form sends an empty text for a field that was left alone.
fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(text: D) -> Result<Option<T>, D::Error> {
    let text = Some(String::deserialize(text)?).filter(|text| !text.is_empty());
    text.map(|text| text.parse().map_err(D::Error::custom)).transpose()
}

fn in_any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(text: D) -> Result<Option<T>, D::Error> {
    T::deserialize(String::deserialize(text)?.to_lowercase().into_deserializer()).map(Some)
}

fn switch<'de, D: Deserializer<'de>>(text: D) -> Result<bool, D::Error> {
    match String::deserialize(text)?.to_lowercase().as_str() {
        "true" | "1" | "" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(D::Error::custom("expected true or false")),
    }
}

fn count<'de, D: Deserializer<'de>>(text: D) -> Result<Option<u64>, D::Error> {
    let text = String::deserialize(text)?;
    let expected = |_| format!("expected a whole number from 0, not {}", Escaped::quoted(&text));
    text.parse().map(Some).map_err(expected).map_err(D::Error::custom)
}

fn range<'de, D: Deserializer<'de>>(text: D) -> Result<Option<RangeInclusive<usize>>, D::Error> {
    parse_range(&String::deserialize(text)?).map(Some).map_err(D::Error::custom)
}

fn actions<'de, D: Deserializer<'de>>(text: D) -> Result<Option<Vec<i32>>, D::Error> {
    let action = |word: &str| {
        word.parse().map_err(|_| D::Error::custom(format_args!("{} is not an action", Escaped::quoted(word))))
    };
    String::deserialize(text)?.split_terminator(',').map(action).collect::<Result<_, _>>().map(Some)
}
