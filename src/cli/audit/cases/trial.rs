//! How the first cases fare in one reading, for the second opinion.

use std::sync::Arc;

use super::case::Case;
use super::judge::{Judge, case_of};
use crate::cli::args::with_turn_of;
use crate::cli::batch::Stream;
use crate::game::Player;
use crate::hint::Setting;
use crate::notation::MoveFormat;
use crate::reader::label::Label;
use crate::reader::label::layout::{Labelled, Labels};
use crate::reader::meaning::{LabelView, Meaning};
use crate::reader::opinion::Trial;
use crate::reader::reading::flags;
use crate::reader::record::RawRecord;
use crate::reader::sample::Sample;
use crate::reader::sniff::labels::labels;
use crate::search::MAX_EXACT_CELLS;
use crate::table::Referee;

/// Above 16 cells, how many cases a trial solves, and the positions that it may visit for each.
pub const MAX_SEARCHES: usize = 32;
const BUDGET: u64 = 200_000;

/// Counts the samples of `files` as one, since each may have only a case or two.
pub fn judge(referee: &Referee, files: &[(Arc<str>, Stream)], trial: &mut Trial) {
    let reading = trial.reading.clone();
    let referee =
        if reading.game == referee.game() { referee.clone() } else { Referee::without_table(reading.game) };
    let referee = with_turn_of(&reading, referee).budget(BUDGET);
    let mut room = if reading.game.cell_count() > MAX_EXACT_CELLS { MAX_SEARCHES } else { usize::MAX };
    for (name, stream) in files {
        let sample = stream.sample(&reading);
        let (judged, rest) = sample.records.split_at(room.min(sample.records.len()));
        room -= judged.len();
        let cases: Vec<_> =
            judged.iter().flatten().filter_map(|it| Some((it, case_of(&referee, it).ok()?))).collect();
        let choices = labels(&reading, &sample.readable()).unwrap_or_default();
        let fared: Vec<Vec<bool>> =
            choices.iter().map(|labels| passes(name, labels, &cases, trial)).collect();
        let best = (choices.iter().zip(&fared))
            .max_by_key(|(_, fared)| fared.iter().filter(|&&passes| passes).count());

        let mut verdicts = best.into_iter().flat_map(|(_, fared)| cases.iter().zip(fared)).peekable();
        for record in judged {
            let verdict =
                verdicts.next_if(|((case, _), _)| record.as_ref().is_ok_and(|it| std::ptr::eq(it, *case)));
            trial.add_record(record, verdict.map(|(_, &passes)| passes));
        }
        rest.iter().flatten().flat_map(|record| &record.entry).for_each(|entry| trial.count_moves(entry));
        if let Some((labels, fared_best)) = best {
            note_labels(labels, &sample, trial);
            if trial.is_brief && !trial.is_over() {
                let mut judge = Judge::new(name, labels);
                trial.slips += cases.iter().filter(|(record, case)| judge.is_slower(record, case)).count();
            }
            // Advice must name the choice among the labels too, unless that makes no difference.
            if trial.is_brief && fared.iter().any(|other| other != fared_best) {
                trial.reading = labels.reading.clone();
            }
        }
    }
}

/// Whether each of the `cases` is right in `labels`. A brief trial solves none after the first that is not.
fn passes(name: &Arc<str>, labels: &Labels, cases: &[(&RawRecord, Case)], trial: &Trial) -> Vec<bool> {
    let (mut judge, mut is_over) = (Judge::new(name, labels), trial.is_over());
    let passes = |(record, case): &(&RawRecord, Case)| {
        let passes = !is_over && judge.passes(record, case);
        is_over = trial.is_brief && !passes;
        passes
    };
    cases.iter().map(passes).collect()
}

/// Tells `trial` how the moves among the labels are numbered, and what else the labels could mean.
fn note_labels(labels: &Labels, sample: &Sample, trial: &mut Trial) {
    let (game, records) = (labels.reading.game, sample.readable());
    let is_open =
        |column: &&Labelled| column.meaning == Meaning::Move && labels.reading.options.move_format.is_none();
    for Labelled { key, meaning, wording, .. } in labels.columns.iter().filter(is_open) {
        for record in &records {
            match (meaning.read(&key.text(record), game, Player::X, wording), wording.move_format) {
                (Some(Label::Move(listed)), None) => trial.counting.add(game, listed),
                (Some(Label::Move(listed)), Some(MoveFormat::Cell)) => {
                    trial.counting.add_numbered_cell(game, listed)
                }
                _ => {}
            }
        }
    }
    if labels.columns.iter().any(|column| matches!(column.meaning, Meaning::Score | Meaning::MoveScores)) {
        trial.suggest(flags(Setting::LabelView, [LabelView::X]));
    }
    // Another meaning would leave a second column out, and labels that are all alike fit too much.
    if let ([Labelled { key, meaning, rivals, .. }], [first, rest @ ..]) = (&labels.columns[..], &records[..])
        && rest.iter().any(|record| key.text(record) != key.text(first))
    {
        trial.suggest(flags(Setting::Label, rivals.iter().map(|rival| rival.name())));
        trial.usual_label = Some(meaning.name());
    }
}
