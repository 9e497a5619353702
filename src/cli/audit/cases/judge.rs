//! Judges the labels of one record.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::case::{Case, Faults};
use super::report::WrongCase;
use crate::cli::flags::Flags;
use crate::hint::Terms;
use crate::notation::vocabulary::is_blank;
use crate::reader::label::Label;
use crate::reader::label::layout::{Labelled, Labels};
use crate::reader::meaning::Meaning;
use crate::reader::record::RawRecord;
use crate::table::{AnswerError, Grade, Referee, TableError};
use crate::text::Escaped;

/// The most characters of a label that a report keeps.
const MAX_LABEL_CHARS: usize = 200;

/// The most texts of a column whose labels are kept.
const MAX_KNOWN: usize = 1024;

/// What was found of one record.
#[derive(Debug, Default)]
pub struct Judgement {
    /// Its first wrong label.
    pub wrong: Option<Box<WrongCase>>,
    pub grade: Option<Grade>,
    /// The truth, in the terms of that label or else of the first. It is empty if nobody will see it.
    pub expected: String,
    pub exposes: Faults,
    pub lacks_plies: bool,
    /// Whether its labels say nothing.
    pub is_unlabelled: bool,
    /// Whether it rightly names no move.
    pub has_no_move: bool,
}

/// Why a record has no judgement.
pub enum Unjudged {
    Because(String),
    /// This would spoil the other records too.
    Fatal(TableError),
}

impl From<AnswerError> for Unjudged {
    fn from(error: AnswerError) -> Unjudged {
        match error {
            AnswerError::Table(error) => Unjudged::Fatal(error),
            error => Unjudged::Because(Flags.message(&error)),
        }
    }
}

/// Judges the records of one file in one layout.
pub struct Judge<'a> {
    pub file: &'a Arc<str>,
    pub columns: &'a [Labelled],
    /// The faults that are still worth trying.
    pub open: Faults,
    /// Whether a right label needs its truth too.
    pub wants_truth: bool,
    /// What each text in each column has been found to say, with X to move and with O. Few are different.
    known: Vec<[FxHashMap<Box<str>, Option<Label>>; 2]>,
    true_labels: Vec<Label>,
}

impl<'a> Judge<'a> {
    pub fn new(file: &'a Arc<str>, labels: &'a Labels) -> Judge<'a> {
        let (columns, known) = (&labels.columns[..], vec![Default::default(); labels.columns.len()]);
        Judge { file, columns, open: 0, wants_truth: false, known, true_labels: Vec::new() }
    }

    /// Whether all the labels of `record` can be read and are true, as far as its `case` can be solved.
    pub fn passes(&mut self, record: &RawRecord, case: &Case) -> bool {
        (0..self.columns.len())
            .all(|at| self.label(at, record, case).is_some_and(|it| case.is_true(&it).unwrap_or(true)))
    }

    /// Whether the first label of `record` is a move that keeps the value, but is not the best.
    pub fn is_slower(&mut self, record: &RawRecord, case: &Case) -> bool {
        matches!(self.label(0, record, case), Some(Label::Move(listed)) if matches!(case.grade(listed), Ok(Grade::Slower)))
    }

    fn label(&mut self, at: usize, record: &RawRecord, case: &Case) -> Option<Label> {
        let (Labelled { key, meaning, wording, .. }, mover) = (&self.columns[at], case.next_player());
        let (text, known) = (key.text(record), &mut self.known[at][mover as usize]);
        // Comparing empty strings is many times slower than others where `memcmp` uses AVX-512.
        let text = if text.is_empty() { " " } else { &*text };
        if let Some(label) = known.get(text) {
            return label.clone();
        }
        let label = meaning.read(text, case.board().game(), mover, wording);
        if known.len() < MAX_KNOWN && text.len() <= MAX_LABEL_CHARS {
            known.insert(text.into(), label.clone());
        }
        label
    }

    /// Judges `record`, which is case `number`.
    pub fn judge(&mut self, number: u64, record: &RawRecord, case: &Case) -> Result<Judgement, Unjudged> {
        let (mut judgement, mut wrong_column) = (Judgement::default(), None);
        self.true_labels.clear();
        for (at, column) in self.columns.iter().enumerate() {
            let label = self.label(at, record, case);
            let is_true = label.as_ref().map_or(Ok(false), |label| case.is_true(label))?;
            let grade = match label {
                Some(Label::Move(listed)) => Some(case.grade(listed)?),
                Some(Label::NoMove { .. }) if is_true => None,
                Some(Label::NoMove { is_number: true }) => Some(Grade::Illegal),
                _ if column.meaning == Meaning::Move => Some(Grade::Unreadable),
                None => return Err(Unjudged::Because(why_unreadable(column, &column.key.text(record)))),
                _ => None,
            };
            // Of several moves, the first is the one that was played.
            if at == 0 {
                (judgement.grade, judgement.has_no_move) =
                    (grade, column.meaning == Meaning::Move && grade.is_none());
            }
            match label.filter(|_| is_true) {
                Some(label) => self.true_labels.push(label),
                None => wrong_column = wrong_column.or(Some((column, grade))),
            }
        }
        if let Some(column) = wrong_column.map(|it| it.0).or(self.wants_truth.then_some(&self.columns[0])) {
            judgement.expected = case.expected(column.meaning, &column.wording)?;
        }
        let expected = &judgement.expected;
        judgement.wrong = wrong_column.map(|(column, grade)| {
            Box::new(WrongCase {
                case: number,
                board: case.board().clone(),
                label: as_written(column, record),
                expected: expected.clone(),
                grade,
                file: self.file.clone(),
                line: record.line,
                column: column.key.title(),
                message: match column.meaning {
                    Meaning::Score if case.check.valid => {
                        format!("{}, and its score is {expected}", case.describe())
                    }
                    Meaning::MoveScores if case.check.valid => {
                        format!("{}, and its moves score {expected}", case.describe())
                    }
                    _ => case.describe(),
                },
                superseded: false,
            })
        });
        judgement.exposes = case.exposes(self.open, &self.true_labels);
        judgement.lacks_plies =
            case.lacks_plies() && self.columns.iter().any(|it| it.meaning.needs_distances());
        judgement.is_unlabelled =
            wrong_column.is_none() && self.true_labels.iter().all(|label| *label == Label::Unknown);
        Ok(judgement)
    }
}

/// The case that `record` holds.
pub fn case_of<'a>(referee: &'a Referee, record: &RawRecord) -> Result<Case<'a>, Unjudged> {
    let entry = record.entry.as_ref().map_err(|error| Unjudged::Because(Flags.message(error)))?;
    Ok(Case::new(referee, entry)?)
}

fn why_unreadable(Labelled { key, meaning, .. }: &Labelled, text: &str) -> String {
    if is_blank(text) {
        format!("there is no label in {key}")
    } else {
        format!("{} in {key} does not say {}", Escaped::quoted(text), meaning.description())
    }
}

/// The label as the file has it, or the start of a long one.
fn as_written(column: &Labelled, record: &RawRecord) -> Json {
    let text = column.key.text(record);
    let json = column.key.field(record).filter(|field| field.is_json && text.len() <= MAX_LABEL_CHARS);
    let parsed = json.and_then(|field| serde_json::from_str(field.text).ok());
    parsed.unwrap_or_else(|| text.chars().take(MAX_LABEL_CHARS).collect::<String>().into())
}
