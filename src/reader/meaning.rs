//! What a column of labels can mean, as its name or a flag may say.

use std::fmt;
use std::str::FromStr;

use strum::VariantArray;

/// What a column says of each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Meaning {
    /// Whether it can arise.
    Valid,
    /// Whether X has won.
    XWon,
    /// How the game stands, or why the board is invalid. A blank is an invalid board.
    Status,
    /// The same, but a blank is any board that nobody has won.
    Winner,
    /// The same, but a blank is a valid board.
    Reason,
    /// The result of perfect play.
    Value,
    /// The signed score of Connect Four solvers, which is larger for an earlier win.
    Score,
    /// Such a score for each cell, or with gravity for each column, in one list.
    MoveScores,
    /// A move that was made on it.
    Move,
    /// Whose turn it is.
    ToMove,
    /// The moves left under perfect play.
    Plies,
    /// All the best moves.
    Best,
}

/// Other words for true and false, written `YES,NO`.
#[derive(Clone, Debug)]
pub struct LabelWords(pub [String; 2]);

impl FromStr for LabelWords {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<LabelWords, &'static str> {
        match text.split(',').map(|word| word.trim().to_lowercase()).collect::<Vec<_>>().try_into() {
            Ok::<[String; 2], _>(words) if words[0] != words[1] => Ok(LabelWords(words)),
            _ => Err("expected two different words, for true and for false, as in ja,nein"),
        }
    }
}

impl fmt::Display for LabelWords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(","))
    }
}

/// Whose result a value or a score is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum LabelView {
    #[default]
    X,
    Mover,
}
