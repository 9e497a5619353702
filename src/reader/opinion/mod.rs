//! The second opinion: whether the start of an input was meant to be read in another way.
//!
//! Unlike `sniff`, it looks at the answers. So it may stop a run and name flags, but it never changes a layout.

mod trial;

pub use trial::{Trial, marks_if_valid};

use super::reading::{Flag, Reading};
use super::sniff::rivals;
use crate::hint::{Hint, Hinted, Setting};
use crate::notation::{InputEntry, ParseError};
use crate::text::Thousands;

/// The most readings that are tried.
const MAX_TRIED: usize = 96;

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
    if let Some((cause, is_late)) = trial.problem {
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
    let mut keep: Vec<Flag> = tried.filter_map(|flag| rivals::usual_for(flag, trial.usual_label)).collect();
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

/// The readings with the fewest flags beyond the `usual` ones in which the whole sample is right.
pub fn flawless_rivals(usual: &Reading, judge: &impl Fn(&mut Trial)) -> Vec<Reading> {
    explore(usual, judge, |trial| trial.is_flawless() && trial.checks_something())
}

/// What `read` makes of one text. An error gets the flags with which it would have been right.
pub fn with_advice(
    usual: &Reading,
    read: impl Fn(&Reading) -> Result<InputEntry, ParseError>,
) -> Result<InputEntry, ParseError> {
    read(usual).map_err(|error| {
        let mut better = flawless_rivals(usual, &|trial: &mut Trial| trial.add(&read(&trial.reading), None));
        // Outside a file, moves have a setting of their own, which the text must follow.
        for Reading { tried, .. } in &mut better {
            if let Some(at) = tried.iter().position(|flag| flag.0 == Setting::MovesColumn) {
                tried.remove(at);
                tried.push((Setting::Moves, String::new()));
            }
        }
        error.with_hints(advice(better.iter().map(offer).collect(), ""))
    })
}

fn run(reading: Reading, is_brief: bool, judge: &impl Fn(&mut Trial)) -> Trial {
    let mut trial = Trial::new(reading, is_brief);
    judge(&mut trial);
    trial
}

/// Follows the leads of each trial, one flag further at a time, and gives the `good` ones with the fewest slips.
fn explore(usual: &Reading, judge: &impl Fn(&mut Trial), good: impl Fn(&Trial) -> bool) -> Vec<Reading> {
    let mut seen: Vec<Vec<Flag>> = Vec::new();
    let mut trials = vec![run(usual.clone(), true, judge)];
    let mut bases = vec![usual.clone()];
    let (mut found, mut slips) = (Vec::new(), usize::MAX);
    while !trials.is_empty() && slips > 0 {
        let leads = trials.iter().zip(&bases).flat_map(|(trial, base)| {
            trial
                .leads
                .iter()
                .cloned()
                .chain(trial.counting.choices().pop())
                .filter_map(|lead| base.with(&lead))
        });
        let is_new = |reading: &Reading| {
            let is_same = |flags: &Vec<Flag>| {
                flags.len() == reading.tried.len() && flags.iter().all(|flag| reading.tried.contains(flag))
            };
            (seen.len() < MAX_TRIED && !seen.iter().any(is_same))
                .then(|| seen.push(reading.tried.clone()))
                .is_some()
        };
        bases = leads.filter(is_new).collect();
        trials = bases.iter().map(|reading| run(reading.clone(), true, judge)).collect();
        let fewest = trials.iter().filter(|trial| good(trial)).map(|trial| trial.slips).min();
        if let Some(fewest) = fewest.filter(|&fewest| fewest < slips) {
            let best = trials.iter().filter(|trial| good(trial) && trial.slips == fewest);
            // Symbols that leave fewer marks have taken a player for an empty cell.
            let marks = |trial: &Trial| trial.reading.tries(Setting::Symbols).map(|_| trial.marks);
            let most = best.clone().filter_map(marks).max();
            let best = best.filter(|trial| marks(trial).is_none_or(|marks| Some(marks) == most));
            (found, slips) = (best.map(|trial| trial.reading.clone()).collect(), fewest);
        }
    }
    found
}

/// The flags that a reading tries, as a hint has them.
fn offer(reading: &Reading) -> String {
    // A board shows its size, but not the length of a line.
    let guesses_k = reading.tries(Setting::Game).is_some_and(|name| name != "connect-four");
    let proviso = if guesses_k { format!(" (for {} in a line)", reading.game.k()) } else { String::new() };
    placeholders(&reading.tried) + &proviso
}

fn placeholders(flags: &[Flag]) -> String {
    let placeholder = |(setting, value): &Flag| match value.is_empty() {
        true => format!("{{{setting}}}"),
        false => format!("{{{setting}={value}}}"),
    };
    flags.iter().map(placeholder).collect::<Vec<_>>().join(" ")
}

/// A hint with all the `choices`, and then one with each, for a front end that lacks a setting.
fn advice(choices: Vec<String>, ending: &str) -> Vec<Hint> {
    let all = (choices.len() > 1).then(|| choices.join(" or "));
    all.into_iter().chain(choices).map(|choice| Hint::new(format!("try {choice}{ending}"))).collect()
}
