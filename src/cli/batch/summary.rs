//! The line that ends a batch.

use std::fmt;

use crate::cli::output::Exit;
use crate::game::Status;
use crate::reader::Skipped;
use crate::table::Check;
use crate::text::{Counted, Escaped, Thousands};

#[derive(Default)]
pub struct Summary {
    /// The valid boards, in the order of [`Summary::STATUSES`].
    valid: [u64; 4],
    invalid: u64,
    pub unanswered: u64,
}

impl Summary {
    const STATUSES: [(Status, &str); 4] = [
        (Status::Ongoing, "ongoing"),
        (Status::XWon, "won by X"),
        (Status::OWon, "won by O"),
        (Status::Draw, "drawn"),
    ];

    pub fn count(&mut self, check: &Check) {
        match Summary::STATUSES.iter().position(|&(status, _)| check.status == Some(status)) {
            Some(place) => self.valid[place] += 1,
            None => self.invalid += 1,
        }
    }

    pub fn add(&mut self, other: &Summary) {
        self.valid.iter_mut().zip(other.valid).for_each(|(sum, count)| *sum += count);
        self.invalid += other.invalid;
        self.unanswered += other.unanswered;
    }

    pub fn total(&self) -> u64 {
        self.valid.iter().sum::<u64>() + self.invalid + self.unanswered
    }

    pub fn outcome(&self) -> Exit {
        if self.unanswered > 0 { Exit::Failed } else { Exit::agreed_if(self.invalid == 0) }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} valid", Counted(self.total(), "board"), Thousands(self.valid.iter().sum()))?;
        let present = self.valid.into_iter().zip(Summary::STATUSES).filter(|&(count, _)| count > 0);
        let parts: Vec<String> =
            present.map(|(count, (_, words))| format!("{} {words}", Thousands(count))).collect();
        if !parts.is_empty() {
            write!(f, " ({})", parts.join(", "))?;
        }
        write!(f, ", {} invalid", Thousands(self.invalid))?;
        if self.unanswered > 0 {
            write!(f, ", {} with an error", Thousands(self.unanswered))?;
        }
        Ok(())
    }
}

/// The part of a summary that counts what was skipped. It is empty if nothing was.
pub struct SkippedSummary<'a> {
    pub skipped: &'a Skipped,
    /// The file of the first, if there are several.
    pub file: Option<&'a str>,
}

impl fmt::Display for SkippedSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Skipped { count, first_line: Some(line), .. } = *self.skipped else { return Ok(()) };
        let (what, first) = if count == 1 { ("line or value", "") } else { ("lines or values", " first") };
        write!(f, "; skipped {} {what},{first} at line {line}", Thousands(count))?;
        self.file.map_or(Ok(()), |file| write!(f, " of {}", Escaped::new(file)))
    }
}
