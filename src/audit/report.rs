//! What an audit found.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};
use strum::{Display, VariantArray};

use crate::game::{Board, Game};
use crate::sample::simplest_first;
use crate::text::{Counted, Escaped, Thousands};

/// What an audit asks about: a [`Board`], or the state of a [custom](crate::custom) game.
pub trait Subject: Clone + fmt::Display {
    /// What a report calls one.
    const NOUN: &str;

    /// The order in which the best example comes first.
    fn simplest_first(&self, other: &Self) -> Ordering;

    /// Writes it as the example of a report: as it prints, unless it is a number.
    ///
    /// # Errors
    ///
    /// Those of the `serializer`.
    fn serialize_example<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Subject for Board {
    const NOUN: &str = "board";

    fn simplest_first(&self, other: &Board) -> Ordering {
        simplest_first(self, other)
    }
}

impl Subject for u64 {
    const NOUN: &str = "state";

    fn simplest_first(&self, other: &u64) -> Ordering {
        self.cmp(other)
    }

    fn serialize_example<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }
}

/// What an audit found. It prints for people, and serializes to the JSON of `noughts audit`.
///
/// For a custom game it is a `Report<String, u64>`, with the game's name, and with states in place of boards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(bound = "G: Serialize, S: Subject")]
#[non_exhaustive]
#[must_use]
pub struct Report<G = Game, S = Board> {
    /// The game.
    pub game: G,
    /// How many boards were judged.
    pub boards: u64,
    /// How many more were chosen and could not be judged: a player made a legal move on them, and the search ran
    /// out of budget.
    pub left_out: u64,
    /// The numbers of marks that those have, in ascending order.
    pub left_out_plies: Vec<usize>,
    /// Whether every board was judged: false for a sample, with any left out, and after stopping early.
    pub exhaustive: bool,
    /// The seed, if the boards are a sample.
    pub seed: Option<u64>,
    /// Whether there were so many failures that the rest was not tried.
    pub stopped_early: bool,
    /// Invalid boards that were called valid.
    pub false_accepts: u64,
    /// Valid boards that were called invalid.
    pub false_rejects: u64,
    /// Boards with the wrong winner, turn, move or error.
    pub wrong_results: u64,
    /// Boards that got no usable answer.
    pub failures: u64,
    /// All of those by cause, in the order of [`Kind`] and then the largest first.
    pub groups: Vec<Group<S>>,
    /// A player's moves that keep the result but are not the best. They are no disagreement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slower: Option<Group<S>>,
}

/// The boards that went wrong in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(bound = "S: Subject")]
#[non_exhaustive]
pub struct Group<S = Board> {
    /// How they went wrong.
    pub kind: Kind,
    /// The reason for a false accept, the true status for a false reject or a wrong result, the grade for a
    /// move, and `crash`, `timeout` or `bad-output` for a failure.
    pub cause: &'static str,
    /// How many there are.
    pub count: u64,
    /// The one with the fewest marks. Among equals, the first in reading order, with X before O before empty.
    /// Of states it is the smallest.
    #[serde(serialize_with = "S::serialize_example")]
    pub example: S,
    /// The right answer for it.
    pub expected: String,
    /// The answer given, or what happened instead.
    pub got: String,
    /// For a program, a shell command that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<String>,
    /// For an environment, the [actions](Game::action_of) of a game that leads to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<i32>>,
    /// What else there is to know of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// How an answer can fall short.
#[non_exhaustive]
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
    Display,
    strum::VariantNames,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// An invalid board is called valid.
    FalseAccept,
    /// A valid board is called invalid.
    FalseReject,
    /// The winner, the turn, the move or the error is wrong.
    WrongResult,
    /// There is no usable answer.
    Failure,
    /// A move keeps the result, but is not the best.
    SlowerMove,
}

impl Kind {
    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }

    /// `count` of them, in words: `2 false accepts`.
    fn counted(self, count: u64) -> Counted {
        let noun = match self {
            Kind::FalseAccept => "false accept",
            Kind::FalseReject => "false reject",
            Kind::WrongResult => "wrong result",
            Kind::Failure => "failure",
            Kind::SlowerMove => "slower move",
        };
        Counted(count, noun)
    }
}

impl<G: fmt::Display, S: Subject> Report<G, S> {
    /// Whether every board that was judged got the right answer.
    pub fn agrees(&self) -> bool {
        self.groups.is_empty()
    }

    /// Fails a test unless it [agrees](Self::agrees).
    ///
    /// # Panics
    ///
    /// With the report, if there is a disagreement.
    #[track_caller]
    pub fn assert_agrees(&self) {
        assert!(self.agrees(), "the checker is wrong on {self}");
    }

    fn write_summary(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = self.game.to_string();
        let colon = if game.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", Escaped::new(&game), Counted(self.boards, S::NOUN))?;
        if let Some(seed) = self.seed {
            write!(f, " (a sample, with seed {seed})")?;
        }
        if self.agrees() {
            f.write_str(", no disagreement")?;
        }
        let totals = [
            (Kind::FalseAccept, self.false_accepts),
            (Kind::FalseReject, self.false_rejects),
            (Kind::WrongResult, self.wrong_results),
            (Kind::Failure, self.failures),
        ];
        for (kind, count) in totals.into_iter().filter(|&(_, count)| count > 0) {
            write!(f, ", {}", kind.counted(count))?;
        }
        if self.left_out > 0 {
            let runs = self.left_out_plies.chunk_by(|ply, next| ply + 1 == *next).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
            write!(
                f,
                "\nLeft out: {} more, with {} marks. The moves there are legal, and the search ran out of budget \
                 before it could grade them.",
                Thousands(self.left_out),
                Vec::from_iter(runs).join(", ")
            )?;
        }
        if self.stopped_early {
            write!(f, "\nStopped early, after {}.", Kind::Failure.counted(self.failures))?;
        }
        Ok(())
    }
}

impl<G: fmt::Display, S: Subject> fmt::Display for Report<G, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_summary(f)?;
        self.groups.iter().chain(&self.slower).try_for_each(|group| write!(f, "\n\n{group}"))
    }
}

impl<S: Subject> fmt::Display for Group<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.kind == Kind::SlowerMove { "no disagreement" } else { self.cause };
        write!(f, "{}: {label}\n  example    {}", self.kind.counted(self.count), self.example)?;
        let actions = self.actions.as_ref().map(|actions| format!("{actions:?}"));
        let details = [
            ("actions", actions.as_ref()),
            ("expected", Some(&self.expected)),
            ("got", Some(&self.got)),
            ("note", self.note.as_ref()),
            ("reproduce", self.reproduce.as_ref()),
        ];
        details
            .into_iter()
            .filter_map(|(name, text)| Some((name, text?)))
            .try_for_each(|(name, text)| write!(f, "\n  {name:<10} {}", Escaped::new(text)))
    }
}
