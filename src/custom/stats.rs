//! What a table holds, in figures.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Entry, Outcome};
use crate::text::{Counted, Escaped};

/// A number of states, split by their value for the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Those that the player to move wins.
    pub wins: u64,
    /// Those that this player loses.
    pub losses: u64,
    /// Those that are drawn.
    pub draws: u64,
}

impl Counts {
    /// The sum of the three parts.
    pub fn total(self) -> u64 {
        self.wins.saturating_add(self.losses).saturating_add(self.draws)
    }

    fn plus(self, other: Counts) -> Counts {
        Counts {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
        }
    }
}

/// The figures of a table. It prints as one line, and serializes to the JSON of `noughts stats`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The name of the game.
    pub game: String,
    /// The reachable states, finished ones included. Symmetric ones count once.
    pub positions: u64,
    /// Whether the table keeps only representatives, so that a lookup needs `canonical`. A file of format 3 does
    /// not say.
    pub up_to_symmetry: Option<bool>,
    /// The state in which play starts, or in format 3 its representative.
    #[serde(skip)]
    pub start: u64,
    /// The value of the start, for the player who moves first.
    pub value: Outcome,
    /// Its score.
    pub score: i32,
    /// Its distance, unless it is a draw.
    pub plies: Option<u32>,
    /// The states in which the game goes on.
    pub unfinished: Counts,
    /// Those in which it is over.
    pub finished: Counts,
    /// The greatest distance of any state.
    pub longest: u32,
}

impl Stats {
    pub(super) fn new(
        game: String,
        (start, entry): (u64, Entry),
        tally: Tally,
        up_to_symmetry: Option<bool>,
    ) -> Stats {
        let Tally { unfinished, finished, longest } = tally;
        let (positions, value, score, plies) = (tally.total(), entry.value(), entry.score(), entry.plies());
        Stats { game, positions, up_to_symmetry, start, value, score, plies, unfinished, finished, longest }
    }

    /// Whether it can be the table of a game with this name. A game need have none.
    pub(super) fn may_be_named(&self, name: &str) -> bool {
        self.game.is_empty() || name.is_empty() || self.game == name
    }

    pub(super) fn tally(&self) -> Tally {
        Tally { unfinished: self.unfinished, finished: self.finished, longest: self.longest }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.game.is_empty() {
            write!(f, "{}: ", Escaped::new(&self.game))?;
        }
        write!(f, "{}, ", Counted(self.positions, "position"))?;
        let margin = match self.score.unsigned_abs() {
            ..=1 => String::new(),
            margin => format!(" by {margin}"),
        };
        let winner = if self.value == Outcome::Win { "first" } else { "second" };
        match self.plies {
            Some(plies) => {
                write!(f, "the {winner} player wins{margin} in {}", Counted(plies.into(), "move"))?
            }
            None => f.write_str("a draw")?,
        }
        f.write_str(" under perfect play")
    }
}

/// The counts of some entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    unfinished: Counts,
    finished: Counts,
    longest: u32,
}

impl Tally {
    pub(super) fn of(entries: impl Iterator<Item = Entry>) -> Tally {
        let (mut counts, mut longest) = ([[0; 3]; 2], 0);
        entries.for_each(|entry| {
            counts[usize::from(entry.is_finished())][entry.value() as usize] += 1;
            longest = longest.max(entry.plies().unwrap_or(0));
        });
        let [unfinished, finished] = counts.map(|[losses, draws, wins]| Counts { wins, losses, draws });
        Tally { unfinished, finished, longest }
    }

    pub fn plus(self, other: Tally) -> Tally {
        Tally {
            unfinished: self.unfinished.plus(other.unfinished),
            finished: self.finished.plus(other.finished),
            longest: self.longest.max(other.longest),
        }
    }

    pub fn total(self) -> u64 {
        self.unfinished.total().saturating_add(self.finished.total())
    }
}
