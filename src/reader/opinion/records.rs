//! The opinion on many records, which may stop a run of the command.

use super::{Trial, advice, explore, flawless_rivals, offer, placeholders, run};
use crate::hint::{Hint, Hinted, Setting};
use crate::reader::error::InputError;
use crate::reader::reading::{Flag, Reading, flags};
use crate::reader::record::RawRecord;
use crate::reader::sniff::rivals::{ENCODINGS, NUMBERINGS, of_error};
use crate::text::Thousands;

#[derive(Debug)]
pub enum Opinion {
    /// No other reading is better.
    Agreed,
    /// Give the verdicts, and pass this on. There is too little to go by for more.
    Remark(Question),
    /// Give no verdicts until the user has chosen.
    Stop(Question),
}

/// Why a reading is in doubt. Its hints name the flags of each choice.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Question {
    cause: String,
    hints: Vec<Hint>,
}

impl Hinted for Question {
    fn hints(&self) -> Vec<Hint> {
        self.hints.clone()
    }
}

impl Question {
    /// Asks to choose between readings, each with the number of the first `records` that it calls wrong.
    pub fn between(cause: String, mut choices: Vec<(&Reading, u64)>, records: u64) -> Question {
        choices.sort_by_key(|&(_, wrong)| wrong);
        let choice = |&(reading, wrong): &(&Reading, u64)| {
            format!("{} ({} of {} wrong)", placeholders(&reading.tried), Thousands(wrong), Thousands(records))
        };
        Question { cause, hints: advice(choices.iter().map(choice).collect(), "") }
    }
}

/// The opinion on the `usual` reading of a sample, which `judge` reads and counts as a trial says.
pub fn second_opinion(usual: &Reading, judge: impl Fn(&mut Trial)) -> Opinion {
    let trial = run(usual.clone(), false, &judge);
    let doubts = if trial.counting.is_in_doubt() { trial.counting.choices() } else { Vec::new() };
    let mut choices: Vec<Trial> =
        doubts.iter().filter_map(|it| Some(run(usual.with(it)?, false, &judge))).collect();
    choices.retain(|choice| choice.unreadable <= trial.unreadable);

    let is_bad =
        if choices.is_empty() { trial.is_much_bad() } else { choices.iter().all(Trial::is_much_bad) };
    let better = if is_bad { flawless_rivals(usual, &judge) } else { Vec::new() };
    if better.is_empty() {
        let cause = "its moves could count from 1 or from 0".to_owned();
        let counts: Vec<_> = choices.iter().map(|choice| (&choice.reading, choice.bad)).collect();
        return match (counts.len(), Question::between(cause, counts, trial.records)) {
            (2, question) => Opinion::Stop(question),
            _ => Opinion::Agreed,
        };
    }
    let offers = better.iter().map(offer).collect();
    // One bad request should not end the run for a program that waits for each answer.
    if let Some((cause, is_late)) = trial.problem.filter(|_| !(trial.is_awaited && trial.records == 1)) {
        let question = Question { cause, hints: advice(offers, "") };
        // A pipe has answered the records above it by then, and a file must do the same.
        return if is_late { Opinion::Remark(question) } else { Opinion::Stop(question) };
    }
    if trial.bad == 1 && choices.is_empty() {
        // Many an invalid board would be valid had O started, so one says nothing about that.
        let keeps_turn =
            |reading: &&Reading| (reading.first, reading.to_move) == (usual.first, usual.to_move);
        let hints = advice(better.iter().filter(keeps_turn).map(offer).collect(), "");
        let question = Question { cause: "there is another way to read it".to_owned(), hints };
        return if question.hints.is_empty() { Opinion::Agreed } else { Opinion::Remark(question) };
    }
    let tried = better.iter().flat_map(|reading| &reading.tried);
    let mut keep: Vec<Flag> = tried.filter_map(|flag| usual_for(flag, trial.usual_label)).collect();
    keep.sort_by_key(|flag| flag.0 as u8);
    keep.dedup_by_key(|flag| flag.0);
    let ending = match &keep[..] {
        [] => String::new(),
        keep => format!(", or keep the usual reading with {}", placeholders(keep)),
    };
    let cause = format!(
        "{} of the first {} records would be invalid or wrong, but none in another reading",
        trial.bad, trial.records
    );
    Opinion::Stop(Question { cause, hints: advice(offers, &ending) })
}

/// Whether more records could still make the second opinion stop the run.
pub fn is_open(usual: &Reading, judge: impl Fn(&mut Trial)) -> bool {
    run(usual.clone(), true, &judge).counting.is_open()
        || !explore(usual, &judge, Trial::is_flawless).is_empty()
}

impl Trial {
    /// Counts what a reader gives.
    pub fn add_record(&mut self, record: &Result<RawRecord, InputError>, is_right: Option<bool>) {
        match record {
            Ok(RawRecord { line, entry: Err(error), .. }) => {
                self.add_unreadable(format_args!("line {line}: {error}"), error);
            }
            Ok(record) => self.add(&record.entry, is_right),
            Err(error) => self.add_problem(error, |reading| of_input(reading, error)),
        }
    }

    fn is_much_bad(&self) -> bool {
        self.bad > 0 && 4 * self.bad >= self.records
    }
}

/// The flags that might put an `error` of the whole input right.
fn of_input(reading: &Reading, error: &InputError) -> Vec<Flag> {
    match error {
        InputError::Malformed(_, cause) | InputError::NoBoard(Some((_, cause))) => of_error(reading, cause),
        InputError::Binary(_) => flags(Setting::Encoding, ENCODINGS),
        _ => Vec::new(),
    }
}

/// The flag that says what is usual in place of `flag`, and so keeps it from being tried. The labels
/// were taken for `label`.
fn usual_for((setting, value): &Flag, label: Option<&str>) -> Option<Flag> {
    let (setting, usual) = match setting {
        Setting::Order => (*setting, "rows"),
        Setting::Symbols => (*setting, NUMBERINGS.iter().find(|numbering| numbering.0 == value)?.1),
        Setting::MoveFormat => (*setting, value.strip_suffix("-0")?),
        Setting::Label => (*setting, label?),
        Setting::LabelView if value == "x" => (*setting, "mover"),
        Setting::First | Setting::ToMove => (Setting::First, "x"),
        _ => return None,
    };
    Some((setting, usual.to_owned()))
}
