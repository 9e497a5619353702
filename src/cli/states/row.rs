//! What is said of a state, in each format.

use std::fmt::{self, Display};

use crate::cli::files::Records;
use crate::custom::{Entry, Outcome};
use crate::text::Counted;

pub const COLUMNS: [&str; 5] = ["state", "valid", "value", "score", "plies"];

/// A state with its entry, if it is reachable. It is shown without a line's end.
pub struct Row {
    pub state: u64,
    pub entry: Option<Entry>,
    pub records: Records,
}

impl Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { state, entry, records } = *self;
        let (valid, none) = (entry.is_some(), if records.separator().is_some() { "" } else { "null" });
        let value = Or(entry.map(|entry| entry.value().sign()), none);
        let (score, plies) = (Or(entry.map(Entry::score), none), Or(entry.and_then(Entry::plies), none));
        match records.separator() {
            Some(gap) => write!(f, "{state}{gap}{valid}{gap}{value}{gap}{score}{gap}{plies}"),
            // Most readers of JSON would round a number above 2^53.
            None => {
                write!(
                    f,
                    r#"{{"state":"{state}","valid":{valid},"value":{value},"score":{score},"plies":{plies}}}"#
                )
            }
        }
    }
}

/// A number, or what stands for none.
struct Or<T>(Option<T>, &'static str);

impl<T: Display> Display for Or<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(number) => number.fmt(f),
            None => f.write_str(self.1),
        }
    }
}

/// The result of a reachable state, in words.
pub struct Verdict(pub Entry);

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdict(entry) = *self;
        f.write_str(match (entry.is_finished(), entry.value()) {
            (true, Outcome::Win) => "the player to move has won",
            (true, Outcome::Loss) => "the player to move has lost",
            (true, Outcome::Draw) => "the game is drawn",
            (false, Outcome::Win) => "the player to move wins",
            (false, Outcome::Loss) => "the player to move loses",
            (false, Outcome::Draw) => "a draw",
        })?;
        if let margin @ 2.. = entry.score().unsigned_abs() {
            write!(f, " by {margin}")?;
        }
        match entry.plies() {
            Some(plies @ 1..) => write!(f, " in {}", Counted(plies.into(), "move")),
            _ => Ok(()),
        }
    }
}
