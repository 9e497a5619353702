//! What the first labels of a column show by their spelling. A number has no meaning alone: `2` is O among 0, 1 and
//! 2, X where the symbols say so, and a win among scores. So the labels of a whole column settle it together.

use std::collections::BTreeSet;

use crate::game::{Claim, Game, Player, Status, Value};
use crate::notation::vocabulary::{self, is_blank, is_draw, plain_words};
use crate::notation::{MoveFormat, parse_move};
use crate::reader::label::column::ColumnKey;
use crate::reader::label::wording::Wording;
use crate::reader::label::{is_unknown, number_list};
use crate::reader::meaning::Meaning;
use crate::reader::reading::Reading;
use crate::reader::record::RawRecord;

pub struct Spelling {
    game: Game,
    /// The labels that say something.
    texts: Vec<String>,
    /// Those of them that are whole numbers.
    pub numbers: Vec<i32>,
    pub wording: Wording,
}

impl Spelling {
    pub fn of(reading: &Reading, key: &ColumnKey, records: &[&RawRecord]) -> Spelling {
        let texts = records.iter().map(|record| key.text(record).trim().to_owned());
        let texts: Vec<String> = texts.filter(|text| !is_blank(text) && !is_unknown(text)).collect();
        let numbers = texts.iter().filter_map(|text| plain_words(text).parse().ok()).collect();
        let wording = Wording {
            move_format: reading.options.move_format,
            words: reading.words.clone(),
            symbols: reading.options.symbols.clone(),
            ..Wording::default()
        };
        let spelling = Spelling { game: reading.game, texts, numbers, wording };
        Spelling { wording: spelling.refined(), ..spelling }
    }

    /// The wording of the flags, as far as these labels bear it out. A rare misfit is a typing error.
    fn refined(&self) -> Wording {
        let (game, stated) = (self.game, &self.wording);
        let strangers = self.numbers.iter().filter(|number| stated.symbol(&number.to_string()).is_none());
        let is_common = |count: usize| 50 * count > self.texts.len();
        // A larger number stands for a move that is not legal.
        let is_score =
            |number: i32| (2..=game.cell_count().div_ceil(2) as u32).contains(&number.unsigned_abs());
        let mut listed = self.texts.iter().filter_map(|text| number_list(game, text)).flatten().flatten();
        let unwon = if self.has(is_draw) { Claim::Status(Status::Ongoing) } else { Claim::NoWinner };
        Wording {
            move_format: stated.move_format.or_else(|| self.move_format()),
            symbols: stated
                .symbols
                .clone()
                .filter(|_| !is_common(strangers.clone().filter(|&&it| it != 0).count())),
            is_signed: is_common(strangers.filter(|number| !(-1..=2).contains(*number)).count()),
            lists_values: !listed.any(is_score),
            false_says: (!self.has(|words| words == "true")).then_some(unwon),
            ..stated.clone()
        }
    }

    /// The format of its moves, if they are not in the usual one.
    fn move_format(&self) -> Option<MoveFormat> {
        let is_lettered = |text: &&String| parse_move(self.game, text, Some(MoveFormat::Letter)).is_ok();
        let lettered: Vec<&String> = self.texts.iter().filter(is_lettered).collect();
        // `c1` is column 1 too.
        if self.is_most(lettered.len()) && lettered.iter().any(|text| !text.starts_with(['c', 'C'])) {
            return Some(MoveFormat::Letter);
        }
        (!self.game.has_gravity() && self.is_most(self.numbers.len())).then_some(MoveFormat::Cell)
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub fn is_most(&self, count: usize) -> bool {
        2 * count > self.texts.len()
    }

    pub fn has_negatives(&self) -> bool {
        self.numbers.iter().any(|&number| number < 0)
    }

    fn has(&self, test: impl Fn(&str) -> bool) -> bool {
        self.texts.iter().any(|text| test(&plain_words(text)))
    }

    /// How many of its labels say something under `meaning`.
    pub fn readable(&self, meaning: Meaning) -> usize {
        self.texts
            .iter()
            .filter(|text| meaning.read(text, self.game, Player::X, &self.wording).is_some())
            .count()
    }

    /// The meanings that its labels are spelled for, where no name says which. With a flag's `label`, only that.
    pub fn meanings(&self, label: Option<&str>) -> Vec<Meaning> {
        use Meaning::*;
        let could_be_move = |number: &i32| (-1..=self.game.action_count() as i32).contains(number);
        let is_yes_or_no = self.numbers.is_empty() && self.is_most(self.readable(Valid));
        let is_possible = |meaning: &Meaning| match meaning {
            _ if label.is_some() => Some(meaning.name()) == label,
            Valid | XWon if self.numbers.contains(&0) && self.numbers.contains(&-1) => false,
            Valid => !self.has(|words| matches!(words, "positive" | "negative")),
            XWon | MoveScores => true,
            // `x-wins` is how this command writes a value, and `x-won` a status.
            Winner => !is_yes_or_no && !self.texts.iter().any(|text| text.ends_with("-wins")),
            Value => !is_yes_or_no && !self.wording.is_signed && !self.has(|words| words.ends_with(" won")),
            Score => self.numbers.iter().any(|number| number.unsigned_abs() > 1),
            _ if !self.is_most(self.numbers.len()) => true,
            _ => self.wording.is_signed && self.numbers.iter().all(could_be_move),
        };
        let possible = Meaning::FLAGGED.into_iter().filter(is_possible);
        let counts: Vec<(Meaning, usize)> =
            possible.map(|meaning| (meaning, self.readable(meaning))).collect();
        let most = counts.iter().map(|count| count.1).max().filter(|&most| self.is_most(most));
        counts.into_iter().filter(|count| Some(count.1) == most).map(|count| count.0).collect()
    }

    /// Whether a value names its winner, as `x-wins` or a 2 for O does, so that all are in X's view.
    pub fn names_a_winner(&self) -> bool {
        let is_named = |words: &str| {
            let [for_x, for_o] = Player::BOTH.map(|subject| vocabulary::value(words, subject));
            for_x == for_o && for_x.is_some_and(|value| value != Value::Draw)
                || words.parse::<i32>().is_err() && matches!(self.wording.symbol(words), Some(Some(_)))
        };
        !self.wording.is_signed && self.has(is_named)
    }

    /// Its words, if it has just two and they are no usual labels. They may say yes and no.
    pub fn two_words(&self) -> Option<[String; 2]> {
        let words: BTreeSet<String> = self.texts.iter().map(|text| text.to_lowercase()).collect();
        let is_foreign = |word: &String| word.chars().all(char::is_alphabetic) && !vocabulary::is_label(word);
        Vec::from_iter(words).try_into().ok().filter(|words: &[String; 2]| words.iter().all(is_foreign))
    }
}
