//! The second opinion: whether the start of an input was meant to be read in another way.
//!
//! Unlike `sniff`, it looks at the answers. So it may stop a run and name flags, but it never changes a layout.

#[cfg(feature = "cli")]
mod records;
mod trial;

#[cfg(feature = "cli")]
pub use records::{Opinion, Question, is_open, second_opinion};
pub use trial::{Trial, marks_if_valid};

use super::reading::{Flag, Reading};
use crate::hint::{Hint, Setting};
use crate::notation::{InputEntry, ParseError};

/// The most readings that are tried.
const MAX_TRIED: usize = 96;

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
    let mut trial = Trial { reading, is_brief, ..Trial::default() };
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
