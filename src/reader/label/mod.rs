//! What each spelling of a label says, once the meaning of its column is known.

// Only the command audits labels.
#![cfg(feature = "cli")]

pub mod column;
pub mod layout;
pub mod wording;

use std::sync::Arc;

use strum::VariantArray;
use wording::Wording;

use super::meaning::{LabelView, Meaning};
use crate::game::{Claim, Game, ListedMove, Player, Reason, Status, Value, Verdict};
use crate::notation::split::unquote;
use crate::notation::vocabulary::{self, is_blank, plain_words, player, standing, validity};
use crate::notation::{MoveFormat, parse_move, parse_moves};
use crate::search::MAX_EXACT_CELLS;

/// What one label says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    Claim(Claim),
    /// The board fits both starters.
    EitherTurn,
    Value(Value),
    /// A score for the player to move.
    Score(i32),
    /// The same for each action. With `are_values`, only their signs are meant.
    MoveScores {
        scores: Arc<[Option<i32>]>,
        are_values: bool,
    },
    /// It says nothing.
    Unknown,
    Plies(Option<usize>),
    Best(Arc<[ListedMove]>),
    Move(ListedMove),
    /// There is no move to make. It is written as a blank, or as the number -1.
    NoMove {
        is_number: bool,
    },
}

impl Meaning {
    /// Those that `--label` stands for, where no name says more.
    pub const FLAGGED: [Meaning; 7] = {
        use Meaning::*;
        [Valid, XWon, Winner, Value, Score, MoveScores, Move]
    };

    /// Its name in a report, and after `--label`.
    pub fn name(self) -> &'static str {
        match self {
            Meaning::Valid => "valid",
            Meaning::XWon => "x-won",
            Meaning::Status | Meaning::Winner | Meaning::Reason => "status",
            Meaning::Value => "value",
            Meaning::Score | Meaning::MoveScores => "score",
            Meaning::Move => "move",
            Meaning::ToMove => "to-move",
            Meaning::Plies => "plies",
            Meaning::Best => "best",
        }
    }

    /// What it says, to follow "read as".
    pub fn description(self) -> &'static str {
        match self {
            Meaning::Valid => "whether the board is valid",
            Meaning::XWon => "whether X has won",
            Meaning::Status | Meaning::Winner => "how the game stands",
            Meaning::Reason => "why the board is invalid",
            Meaning::Value => "the result of perfect play",
            Meaning::Score => "the score of perfect play",
            Meaning::MoveScores => "a score for each move",
            Meaning::Move => "a move",
            Meaning::ToMove => "whose turn it is",
            Meaning::Plies => "the moves left",
            Meaning::Best => "the best moves",
        }
    }

    pub fn needs_distances(self) -> bool {
        matches!(self, Meaning::Score | Meaning::MoveScores | Meaning::Move | Meaning::Plies | Meaning::Best)
    }

    /// Whether such labels can tell a board's `truth` from another `answer`.
    pub fn tells_apart(self, truth: Option<Status>, answer: Option<Status>) -> bool {
        match (self, truth, answer) {
            (Meaning::Status | Meaning::Winner, ..) | (_, Some(_), None) => true,
            (Meaning::Valid | Meaning::Reason, None, _) => true,
            (Meaning::XWon, Some(truth), Some(answer)) => truth == Status::XWon || answer == Status::XWon,
            (Meaning::Value | Meaning::Score, Some(_), Some(answer)) => answer != Status::Ongoing,
            _ => false,
        }
    }

    /// Reads `text`, on a board where it is or would be the turn of `mover`.
    pub fn read(self, text: &str, game: Game, mover: Player, wording: &Wording) -> Option<Label> {
        let words = plain_words(text);
        // Python's missing value, though as a status it says that nobody has won.
        let is_blank = is_blank(text) || words == "none" && self != Meaning::Status;
        let is_empty_cell = matches!(text.trim(), "." | "_");
        let subject = if wording.view == LabelView::X { Player::X } else { mover };
        let for_mover = |score: i32| score.checked_mul(if subject == mover { 1 } else { -1 });
        Some(match self {
            _ if is_unknown(text) && self != Meaning::Move => Label::Unknown,
            Meaning::Valid => Label::Claim(Claim::valid_if(wording.truth(text).or(validity(&words))?)),
            Meaning::XWon if wording.truth(text)? => Label::Claim(Claim::Status(Status::XWon)),
            Meaning::XWon => Label::Claim(Claim::XHasNotWon),
            Meaning::Status | Meaning::Value | Meaning::Score if is_blank => Label::Claim(Claim::Invalid),
            Meaning::Winner if is_blank => Label::Claim(Claim::Unwon),
            Meaning::Reason if is_blank => Label::Claim(Claim::Valid),
            Meaning::Status | Meaning::Winner if is_empty_cell => Label::Claim(Claim::NoWinner),
            Meaning::Status | Meaning::Winner if words == "false" => Label::Claim(wording.false_says?),
            Meaning::Status | Meaning::Winner | Meaning::Reason => {
                Label::Claim(match wording.symbol(&words) {
                    Some(Some(winner)) => Claim::Status(Status::won_by(winner)),
                    Some(None) => Claim::NoWinner,
                    None => standing(&words)?,
                })
            }
            Meaning::Value | Meaning::Score if validity(&words) == Some(false) => {
                Label::Claim(Claim::Invalid)
            }
            Meaning::Value if is_empty_cell => Label::Value(Value::Draw),
            Meaning::Value => Label::Value(value(&words, subject, wording)?),
            Meaning::Score => Label::Score(for_mover(words.parse().ok()?)?),
            Meaning::MoveScores if is_blank => Label::Unknown,
            Meaning::MoveScores => {
                let scores = number_list(game, text)?.into_iter().map(|score| for_mover(score?)).collect();
                Label::MoveScores { scores, are_values: wording.lists_values }
            }
            Meaning::Move if is_blank || text.trim() == "[]" => Label::NoMove { is_number: false },
            Meaning::Move if is_minus_one(text) => Label::NoMove { is_number: true },
            Meaning::Move => Label::Move(parse_move(game, text, wording.move_format).ok()?),
            Meaning::ToMove if is_blank => Label::Claim(Claim::NoTurn),
            Meaning::ToMove if words == "either" => Label::EitherTurn,
            Meaning::ToMove => Label::Claim(Claim::ToMove(player(&words)?)),
            Meaning::Plies => Label::Plies(if is_blank { None } else { Some(words.parse().ok()?) }),
            Meaning::Best if !is_blank && text.trim() != "[]" => {
                Label::Best(parse_moves(game, text, Some(MoveFormat::RowCol)).ok()?.into())
            }
            // As with a blank distance, its writer may have run out of budget.
            Meaning::Best if game.cell_count() > MAX_EXACT_CELLS => Label::Plies(None),
            Meaning::Best => Label::Best(Arc::default()),
        })
    }
}

impl Label {
    /// Whether it can be true of a board with this verdict. What perfect play makes of the board is not known
    /// here.
    pub fn admits(&self, verdict: Verdict) -> bool {
        let status = verdict.status();
        match *self {
            Label::Claim(claim) => claim.fits(verdict),
            Label::Value(value) => {
                status.is_some_and(|it| it == Status::Ongoing || it.winner() == value.winner())
            }
            Label::Score(score) => {
                status.is_some_and(|it| it == Status::Ongoing || it.winner().is_some() == (score != 0))
            }
            Label::MoveScores { .. } => status.is_some(),
            Label::Unknown => true,
            Label::Plies(plies) => plies.is_none() || status.is_some(),
            Label::Best(ref moves) => moves.is_empty() != (status == Some(Status::Ongoing)),
            Label::NoMove { .. } => status != Some(Status::Ongoing),
            Label::Move(_) | Label::EitherTurn => status == Some(Status::Ongoing),
        }
    }

    /// Whether it is true of no invalid board.
    pub fn implies_validity(&self) -> bool {
        !Reason::VARIANTS.iter().any(|&reason| self.admits(Verdict::Invalid(reason)))
    }
}

/// Whether `text` is a label that says nothing, as in ARFF.
pub fn is_unknown(text: &str) -> bool {
    text.trim() == "?"
}

/// Whether `text` is -1, or that for both a row and a column.
fn is_minus_one(text: &str) -> bool {
    let mut numbers =
        text.split(|char: char| " ,[]()".contains(char)).filter(|number| !number.is_empty()).peekable();
    numbers.peek().is_some() && numbers.all(|number| plain_words(number) == "-1")
}

/// The items of a list that has a whole number or a blank for each action of `game`.
pub fn number_list(game: Game, text: &str) -> Option<Vec<Option<i32>>> {
    let list = text.trim().trim_matches(['[', ']', '(', ')']);
    let items: Vec<&str> = if list.contains([',', ';']) {
        list.split([',', ';']).collect()
    } else {
        list.split_whitespace().collect()
    };
    let number = |item: &&str| match plain_words(unquote(item)).as_str() {
        "" | "null" | "none" | "nan" | "na" | "inf" | "infinity" => Some(None),
        number => number.parse().ok().map(Some),
    };
    (items.len() == game.action_count() && items.len() > 2).then(|| items.iter().map(number).collect())?
}

/// A result of perfect play, where a number is that of `subject`.
fn value(words: &str, subject: Player, wording: &Wording) -> Option<Value> {
    let sign = match (words.parse::<i32>(), wording.symbol(words)) {
        (Ok(score), _) if wording.is_signed => score.signum(),
        (Ok(_), Some(Some(Player::X))) => 1,
        (Ok(_), Some(Some(Player::O))) => -1,
        (_, Some(winner)) => return Some(winner.map_or(Value::Draw, Value::win_for)),
        (_, None) => return vocabulary::value(words, subject),
    };
    vocabulary::value(&sign.to_string(), subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(meaning: Meaning, text: &str) -> Option<Label> {
        meaning.read(text, Game::TIC_TAC_TOE, Player::O, &Wording::default())
    }

    #[test]
    fn spellings_of_one_label_read_alike() {
        let won = |status| Label::Claim(Claim::Status(status));
        for (meaning, texts, label) in [
            (Meaning::Valid, &["TRUE", " yes", "1.0", "Valid", "positive"][..], Label::Claim(Claim::Valid)),
            (Meaning::Valid, &["False", "NO", "0", "-0.0", "illegal"], Label::Claim(Claim::Invalid)),
            (
                Meaning::Status,
                &["x-won", "X wins!", "X_WIN", "XWins", "the first player won"],
                won(Status::XWon),
            ),
            (Meaning::Status, &["o", "Player O has won", "winner: O", "-1", "2"], won(Status::OWon)),
            (
                Meaning::Status,
                &["too-many-x", "error: Wrong turn order: X went twice"],
                Label::Claim(Claim::Because(&[Reason::TooManyX])),
            ),
            (Meaning::Value, &["x-wins", "win", "+1"], Label::Value(Value::XWins)),
            (Meaning::Move, &["-1", "-1.0", "[-1, -1]"], Label::NoMove { is_number: true }),
        ] {
            texts.iter().for_each(|text| assert_eq!(read(meaning, text).as_ref(), Some(&label), "{text}"));
        }
    }

    #[test]
    fn other_text_is_no_label() {
        for text in ["maybe", "0.5", "17", "X won via the left column", "??"] {
            let mut meanings =
                Meaning::VARIANTS.iter().filter(|meaning| text != "17" || !meaning.needs_distances());
            assert!(meanings.all(|&meaning| read(meaning, text).is_none()), "{text}");
        }
    }
}
