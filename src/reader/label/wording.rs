//! How a column spells its labels.

use crate::game::{Claim, Player};
use crate::notation::vocabulary::{self, plain_words};
use crate::notation::{MoveFormat, Symbols};
use crate::reader::meaning::{LabelView, LabelWords};

#[derive(Clone, Debug, Default)]
pub struct Wording {
    pub move_format: Option<MoveFormat>,
    pub words: Option<LabelWords>,
    pub view: LabelView,
    /// The symbols of the cells, if the labels name the players by them too.
    pub symbols: Option<Symbols>,
    /// Whether the numbers are scores, whose signs are the values.
    pub is_signed: bool,
    /// Whether its lists have values in place of scores.
    pub lists_values: bool,
    /// What `false` says among the names of winners.
    pub false_says: Option<Claim>,
}

impl Wording {
    /// What `text` says if it is a yes or a no.
    pub fn truth(&self, text: &str) -> Option<bool> {
        let words = plain_words(text);
        let is_like = |word: &String| {
            *word == text.trim().to_lowercase() || !words.is_empty() && plain_words(word) == words
        };
        let chosen = self.words.as_ref().and_then(|LabelWords(words)| words.iter().position(is_like));
        // Classifiers call their classes 1 and -1.
        chosen.map(|place| place == 0).or(vocabulary::truth(&words)).or((words == "-1").then_some(false))
    }

    /// The player whose symbol is `words`, or `Some(None)` for that of an empty cell.
    pub fn symbol(&self, words: &str) -> Option<Option<Player>> {
        let symbols = self.symbols.as_ref().filter(|_| !matches!(words, "" | "x" | "o"))?;
        symbols
            .0
            .iter()
            .position(|symbol| plain_words(symbol) == words)
            .map(|at| Player::BOTH.get(at).copied())
    }
}
