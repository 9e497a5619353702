//! The figures that follow from the counts in a table's header.

use std::iter::Sum;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Ending, Tally};
use crate::game::{Game, Player, Value};

/// A count of positions or games, split by who wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Split {
    /// Those that X wins.
    pub x: u64,
    /// Those that O wins.
    pub o: u64,
    /// Those that are drawn.
    pub draw: u64,
}

impl Split {
    /// The sum of the three parts.
    pub fn total(self) -> u64 {
        self.x + self.o + self.draw
    }

    /// `count` with this value, and nothing else.
    pub(crate) fn of(value: Value, count: u64) -> Split {
        let part = |kind| if value == kind { count } else { 0 };
        Split { x: part(Value::XWins), o: part(Value::OWins), draw: part(Value::Draw) }
    }
}

impl Sum for Split {
    fn sum<I: Iterator<Item = Split>>(splits: I) -> Split {
        splits.fold(Split::default(), |a, b| Split { x: a.x + b.x, o: a.o + b.o, draw: a.draw + b.draw })
    }
}

/// How many positions a game has.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The game.
    pub game: Game,
    /// The reachable positions.
    pub positions: u64,
    /// Those with 0, 1, 2, ... marks.
    pub by_ply: Vec<u64>,
    /// Those in which the game is over.
    pub finished: Split,
}

impl Count {
    pub(crate) fn new(game: Game, plies: &[Tally]) -> Count {
        let finished_at = |(ply, tally): (usize, &Tally)| {
            let winner = game.winner_after_line_of(Player::to_move_at(ply).opponent());
            let drawn = if ply == game.cell_count() { tally.positions - tally.lines } else { 0 };
            Split { draw: drawn, ..Split::of(Value::win_for(winner), tally.lines) }
        };
        let by_ply: Vec<u64> = plies.iter().map(|tally| tally.positions).collect();
        Count {
            game,
            positions: by_ply.iter().sum(),
            by_ply,
            finished: plies.iter().enumerate().map(finished_at).sum(),
        }
    }
}

/// What a table holds. It serializes to the JSON of `noughts stats`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The game.
    pub game: Game,
    /// The reachable positions, also those that an opening table does not keep.
    pub positions: u64,
    /// Those with 0, 1, 2, ... marks.
    pub by_ply: Vec<u64>,
    /// The positions in which the game is over.
    pub finished: Split,
    /// The positions when symmetric ones count as one. Unknown above 16 cells, and in an opening table.
    pub up_to_symmetry: Option<u64>,
    /// The positions that the table keeps, by their result under perfect play. In JSON it is null for an opening
    /// table, since it is then no figure of the game.
    pub by_value: Split,
    /// The same for each ply that it keeps.
    pub values_by_ply: Vec<Split>,
    /// The result of the game under perfect play.
    pub value: Value,
    /// The legal games, from the empty board to the end. Unknown above 16 cells, and in an opening table.
    pub games: Option<Split>,
    /// In an opening table, the most marks in a position that it keeps.
    pub kept_plies: Option<usize>,
    /// In an opening table, the length of a perfect game.
    pub plies: Option<usize>,
}

impl Stats {
    /// The figures of a whole table that need no pass over its entries.
    pub(crate) fn whole(game: Game, tallies: &[Tally]) -> Stats {
        Stats::new(game, tallies, None, None)
    }

    /// Those of an opening table, in which the empty board has the `first` ending.
    pub(crate) fn opening(game: Game, tallies: &[Tally], kept_plies: usize, first: Ending) -> Stats {
        let plies = first.outcome(game, 0).map_or(0, |(_, plies)| plies.into());
        Stats::new(game, tallies, Some(kept_plies), Some(plies))
    }

    fn new(game: Game, tallies: &[Tally], kept_plies: Option<usize>, plies: Option<usize>) -> Stats {
        let values_at = |(ply, tally): (usize, &Tally)| {
            let draw = tally.positions - tally.wins - tally.losses;
            match Player::to_move_at(ply) {
                Player::X => Split { x: tally.wins, o: tally.losses, draw },
                Player::O => Split { x: tally.losses, o: tally.wins, draw },
            }
        };
        let kept = 0..=kept_plies.unwrap_or(game.cell_count());
        let values_by_ply: Vec<Split> = kept.zip(tallies).map(values_at).collect();
        let value = match values_by_ply[0] {
            Split { x: 1.., .. } => Value::XWins,
            Split { o: 1.., .. } => Value::OWins,
            _ => Value::Draw,
        };
        let Count { positions, by_ply, finished, .. } = Count::new(game, tallies);
        Stats {
            game,
            positions,
            by_ply,
            finished,
            up_to_symmetry: None,
            by_value: values_by_ply.iter().copied().sum(),
            values_by_ply,
            value,
            games: None,
            kept_plies,
            plies,
        }
    }

    /// All positions of the game by their result, if the table is whole.
    pub(crate) fn all_by_value(&self) -> Option<Split> {
        self.kept_plies.is_none().then_some(self.by_value)
    }
}

impl Serialize for Stats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields =
            serializer.serialize_struct("Stats", if self.kept_plies.is_some() { 11 } else { 9 })?;
        fields.serialize_field("game", &self.game)?;
        fields.serialize_field("positions", &self.positions)?;
        fields.serialize_field("by_ply", &self.by_ply)?;
        fields.serialize_field("finished", &self.finished)?;
        fields.serialize_field("up_to_symmetry", &self.up_to_symmetry)?;
        fields.serialize_field("by_value", &self.all_by_value())?;
        fields.serialize_field("values_by_ply", &self.values_by_ply)?;
        fields.serialize_field("value", &self.value)?;
        fields.serialize_field("games", &self.games)?;
        if self.kept_plies.is_some() {
            fields.serialize_field("kept_plies", &self.kept_plies)?;
            fields.serialize_field("plies", &self.plies)?;
        }
        fields.end()
    }
}

/// The [`Stats`] that an opening table is sure to have. It serializes as they do.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(into = "Stats")]
pub struct OpeningStats {
    /// The positions of the whole game.
    pub count: Count,
    /// The most marks in a position that the table holds.
    pub kept_plies: usize,
    /// For each kept ply, its positions by their result under perfect play.
    pub values_by_ply: Vec<Split>,
    /// The result of the game under perfect play.
    pub value: Value,
    /// The length of a perfect game.
    pub plies: usize,
    all: Stats,
}

impl OpeningStats {
    /// Those among `all`, if that is of an opening table.
    pub(crate) fn among(all: Stats) -> Option<OpeningStats> {
        let Stats { game, positions, by_ply, finished, values_by_ply, value, .. } = all.clone();
        let count = Count { game, positions, by_ply, finished };
        Some(OpeningStats {
            count,
            kept_plies: all.kept_plies?,
            values_by_ply,
            value,
            plies: all.plies?,
            all,
        })
    }
}

impl From<OpeningStats> for Stats {
    fn from(stats: OpeningStats) -> Stats {
        stats.all
    }
}
