//! Adds the judgements up to a report.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use strum::VariantArray;

use super::case::Faults;
use super::counterexamples::{Counterexample, MAX_PLAYED_CELLS, Pool};
use super::judge::Judgement;
use super::report::{CasesReport, CheckedColumn, MAX_LISTED, MissedFault, UnjudgedCase};
use crate::game::Game;
use crate::reader::Skipped;
use crate::reader::label::column::ColumnKey;
use crate::reader::label::layout::Labels;
use crate::reader::layout::Layout;
use crate::reader::meaning::Meaning;
use crate::reader::record::RawRecord;
use crate::reader::sniff::names::{Clue, clue};
use crate::rules::Fault;
use crate::table::Grade;

/// A longer `uuid` is not one, and is not kept.
const MAX_ID_BYTES: usize = 100;

/// All that the totals need of one record.
pub struct Row {
    line: u64,
    pub judgement: Result<Judgement, String>,
    /// Its own id, and that of a case which it supersedes.
    ids: [Option<Box<str>>; 2],
}

impl Row {
    pub fn new(record: &RawRecord, judgement: Result<Judgement, String>) -> Row {
        let id_in = |name| {
            let field = record.fields.named(Some(name), 0)?;
            (!field.is_json && (1..=MAX_ID_BYTES).contains(&field.text.len())).then(|| field.text.into())
        };
        Row { line: record.line, judgement, ids: [id_in("uuid"), id_in("reimplements")] }
    }
}

/// A case that a later one may supersede, as in Exercism's files.
struct Identified {
    id: Box<str>,
    exposes: Faults,
    /// Its place among the wrong cases, if it is one.
    wrong: Option<usize>,
}

pub struct Totals {
    game: Game,
    pub report: CasesReport,
    /// What the labels of the files so far say.
    meanings: Vec<Meaning>,
    /// The faults that no case has exposed for good.
    open: Faults,
    identified: Vec<Identified>,
    superseded: HashSet<Box<str>>,
}

impl Totals {
    pub fn new(game: Game, has_several_files: bool) -> Totals {
        let (meanings, identified, superseded) = Default::default();
        let report = CasesReport { has_several_files, ..CasesReport::default() };
        Totals { game, report, meanings, open: 0, identified, superseded }
    }

    /// Notes how the next file is read.
    pub fn start_file(&mut self, layout: &Layout, labels: &Labels) {
        let (report, flags) = (&mut self.report, labels.flags(layout));
        if self.meanings.is_empty() {
            report.read_as = flags.clone();
        }
        report.read_as.retain(|flag| flags.contains(flag));
        for column in &labels.columns {
            push_new(&mut report.labels, CheckedColumn::from(column));
            if column.meaning == Meaning::Move {
                // A move is graded here only where every move is solved.
                let graded = Grade::VARIANTS.iter().filter(|&&grade| grade != Grade::Unsolved);
                graded.for_each(|&grade| _ = report.grades.entry(grade).or_default());
            } else if self.meanings.iter().all(|&meaning| meaning == Meaning::Move) {
                // Only now is it a test of a checker, which a log of moves is not.
                self.open = (1 << Fault::ALL.len()) - 1;
            }
            push_new(&mut self.meanings, column.meaning);
        }
    }

    pub fn add_skipped(&mut self, file: &Arc<str>, skipped: &Skipped) {
        let report = &mut self.report;
        report.skipped.add(skipped);
        report.skipped_in = report.skipped_in.take().or((skipped.count > 0).then(|| file.clone()));
    }

    /// Notes those of the `keys` beside the board that are named as labels, and are not among the `labels`.
    pub fn add_unchecked(&mut self, labels: &Labels, keys: &[ColumnKey]) {
        for key in keys.iter().filter(|&key| labels.columns.iter().all(|column| column.key != *key)) {
            if let Some(Clue::Means(_) | Clue::Label(_)) = key.name().map(clue) {
                push_new(&mut self.report.unchecked, key.title());
            }
        }
    }

    pub fn open_faults(&self) -> Faults {
        self.open
    }

    pub fn add(&mut self, file: &Arc<str>, Row { line, judgement, ids: [id, superseded] }: Row) {
        self.superseded.extend(superseded.filter(|_| self.superseded.len() < MAX_LISTED));
        let Judgement { wrong, grade, exposes, lacks_plies, is_unlabelled, has_no_move, .. } = match judgement
        {
            Ok(judgement) => judgement,
            Err(error) => return self.add_error(file, line, error),
        };
        let report = &mut self.report;
        report.cases += 1;
        if let Some(grade) = grade {
            *report.grades.entry(grade).or_default() += 1;
        }
        report.unlabelled += u64::from(is_unlabelled);
        report.without_move += u64::from(has_no_move);
        report.without_plies += u64::from(lacks_plies);
        report.wrong_count += u64::from(wrong.is_some());
        let wrong = wrong.and_then(|wrong| push_listed(&mut report.wrong, *wrong));
        let identified = id.map(|id| Identified { id, exposes, wrong });
        if identified.and_then(|case| push_listed(&mut self.identified, case)).is_none() {
            self.open &= !exposes;
        }
    }

    pub fn add_error(&mut self, file: &Arc<str>, line: u64, error: String) {
        let report = &mut self.report;
        (report.cases, report.error_count) = (report.cases + 1, report.error_count + 1);
        push_listed(&mut report.errors, UnjudgedCase { case: report.cases, file: file.clone(), line, error });
    }

    pub fn finish(mut self) -> CasesReport {
        for Identified { id, exposes, wrong } in &self.identified {
            if !self.superseded.contains(id) {
                self.open &= !exposes;
            } else if let Some(place) = *wrong {
                self.report.wrong[place].superseded = true;
            }
        }
        let may_miss_more = self.open != 0 && self.game.cell_count() > MAX_PLAYED_CELLS;
        CasesReport { missed_faults: self.missed_faults(), may_miss_more, ..self.report }
    }

    fn missed_faults(&self) -> Vec<MissedFault> {
        if self.open == 0 {
            return Vec::new();
        }
        let pool = Pool::quick(self.game);
        let suits_labels = |it: &&Counterexample| {
            self.meanings.iter().any(|meaning| meaning.tells_apart(it.truth.status(), it.answer))
        };
        let open = Fault::ALL.par_iter().enumerate().filter(|(bit, _)| self.open >> bit & 1 == 1);
        let missed = open.filter_map(|(_, fault)| {
            let counterexamples = pool.counterexamples(fault);
            let suitable = counterexamples.iter().find(suits_labels);
            let example = suitable.or(counterexamples.first())?;
            Some(MissedFault {
                fault: fault.name,
                description: fault.description,
                example: example.board.clone(),
                expected: example.truth.name(),
                needs_status: suitable.is_none(),
            })
        });
        missed.collect()
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        push_listed(list, item);
    }
}

/// Adds `item` to `list` and gives its place, unless the list is full.
fn push_listed<T>(list: &mut Vec<T>, item: T) -> Option<usize> {
    let place = Some(list.len()).filter(|&length| length < MAX_LISTED)?;
    list.push(item);
    Some(place)
}
