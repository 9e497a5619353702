//! What an audit of a test file found. It serializes to the JSON of `noughts audit cases`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use crate::cli::batch::SkippedSummary;
use crate::cli::flags::Flags;
use crate::game::Board;
use crate::hint::Terms;
use crate::reader::Skipped;
use crate::reader::label::layout::Labelled;
use crate::reader::meaning::LabelView;
use crate::reader::reading::Flag;
use crate::table::Grade;
use crate::text::{Counted, Escaped, Thousands};

/// The most wrong cases that are listed, and the most unreadable ones. The counts go on.
pub const MAX_LISTED: usize = 50_000;

/// The findings on all the files.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CasesReport {
    /// The rows, readable or not.
    pub cases: u64,
    /// The columns that were checked.
    pub labels: Vec<CheckedColumn>,
    /// Those that are named as labels, and were not.
    pub unchecked: Vec<String>,
    /// The flags that give the layout. Of several files it has those that they share.
    #[serde(serialize_with = "as_arguments")]
    pub read_as: Vec<Flag>,
    /// The cases with a wrong label.
    pub wrong_count: u64,
    /// The first of them.
    pub wrong: Vec<WrongCase>,
    /// The cases that could not be judged.
    pub error_count: u64,
    /// The first of them.
    pub errors: Vec<UnjudgedCase>,
    /// The cases whose labels say nothing.
    pub unlabelled: u64,
    /// The cases that rightly name no move.
    pub without_move: u64,
    /// What belongs to no case.
    pub skipped: Skipped,
    /// For a log of moves, how many have each grade.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub grades: BTreeMap<Grade, u64>,
    /// The cases that were judged by value alone, since the budget did not cover their distances.
    pub without_plies: u64,
    /// The faulty checkers that agree with every right label.
    pub missed_faults: Vec<MissedFault>,
    /// Whether the board is so large that only a few were tried in search of those.
    #[serde(skip)]
    pub may_miss_more: bool,
    #[serde(skip)]
    pub has_several_files: bool,
    /// The file with the first of what was skipped.
    #[serde(skip)]
    pub skipped_in: Option<Arc<str>>,
}

fn as_arguments<S: Serializer>(flags: &[Flag], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(flags.iter().flat_map(|(setting, value)| [Flags::name(*setting), value.clone()]))
}

fn as_text<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

/// A column of labels.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CheckedColumn {
    column: String,
    meaning: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<LabelView>,
    #[serde(skip)]
    in_words: String,
}

impl From<&Labelled> for CheckedColumn {
    fn from(column @ Labelled { key, meaning, .. }: &Labelled) -> CheckedColumn {
        let whose = if column.view() == Some(LabelView::Mover) { " for the player to move" } else { "" };
        let in_words = format!("{key} as {}{whose}", meaning.description());
        CheckedColumn { column: key.title(), meaning: meaning.name(), view: column.view(), in_words }
    }
}

/// A case whose label is not true of its board. Of several wrong labels it has the first.
#[derive(Clone, Debug, Serialize)]
pub struct WrongCase {
    pub(super) case: u64,
    #[serde(serialize_with = "Board::serialize_rows")]
    pub(super) board: Board,
    pub(super) label: Json,
    pub(super) expected: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) grade: Option<Grade>,
    #[serde(serialize_with = "as_text")]
    pub(super) file: Arc<str>,
    pub(super) line: u64,
    pub(super) column: String,
    pub(super) message: String,
    /// Whether another case says that it replaces this one.
    pub(super) superseded: bool,
}

/// A case with a board or a label that cannot be read, or with a board that cannot be solved.
#[derive(Clone, Debug, Serialize)]
pub struct UnjudgedCase {
    /// Its number, from 1.
    pub case: u64,
    #[serde(serialize_with = "as_text")]
    pub file: Arc<str>,
    /// The line on which it starts.
    pub line: u64,
    /// What is the matter.
    pub error: String,
}

/// A faulty checker that the file lets through.
#[derive(Clone, Debug, Serialize)]
pub struct MissedFault {
    pub(super) fault: &'static str,
    pub(super) description: &'static str,
    #[serde(serialize_with = "Board::serialize_rows")]
    pub(super) example: Board,
    /// The example's status or reason.
    pub(super) expected: &'static str,
    /// Whether the example takes a label that says more than this file's do.
    pub(super) needs_status: bool,
}

impl CasesReport {
    fn write_wrong(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for WrongCase { case, board, label, grade, file, line, column, message, superseded, .. } in
            &self.wrong
        {
            let text = label.as_str().map_or_else(|| label.to_string(), str::to_owned);
            let label = Escaped::quoted(&text);
            let of_file =
                if self.has_several_files { format!(" of {}", Escaped::new(file)) } else { String::new() };
            write!(f, "case {case} (line {line}{of_file}): {board} ")?;
            match grade {
                Some(Grade::Blunder) => write!(f, "has the move {label}, a blunder: {message}")?,
                Some(grade) => write!(f, "has the move {label}, which is {grade}: {message}")?,
                None if self.labels.len() > 1 => {
                    write!(f, "has {label} for {}, but {message}", Escaped::quoted(column))?
                }
                None => write!(f, "is labelled {label}, but {message}")?,
            }
            writeln!(
                f,
                "{}",
                if *superseded { "\n  This case is superseded: another reimplements it." } else { "" }
            )?;
        }
        match self.wrong_count - self.wrong.len() as u64 {
            0 => Ok(()),
            more => writeln!(f, "and {} more, which -o FILE lists too", Thousands(more)),
        }
    }

    fn write_totals(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = self.read_as.iter().filter_map(|(setting, value)| Flags.setting(*setting, Some(value)));
        if !self.read_as.is_empty() {
            writeln!(f, "Read as {}", Escaped::new(&flags.collect::<Vec<_>>().join(" ")))?;
        }
        write!(f, "{}: {} wrong", Counted(self.cases, "case"), Thousands(self.wrong_count))?;
        if self.error_count > 0 {
            write!(f, ", {} with an error", Thousands(self.error_count))?;
        }
        if self.unlabelled > 0 {
            write!(f, ", {} unlabelled", Thousands(self.unlabelled))?;
        }
        match &self.labels[..] {
            [] => {}
            [only] => write!(f, ", reading {}", only.in_words)?,
            all => {
                let names: Vec<_> = all.iter().map(|it| Escaped::quoted(&it.column).to_string()).collect();
                write!(f, ", reading {}", names.join(", "))?;
            }
        }
        let file = self.skipped_in.as_deref().filter(|_| self.has_several_files);
        writeln!(f, "{}", SkippedSummary { skipped: &self.skipped, file })?;
        for (grade, &count) in &self.grades {
            writeln!(f, "  {grade:<10} {:>9}", Thousands(count))?;
        }
        if self.without_move > 0 {
            writeln!(f, "  {:<10} {:>9}", "no move", Thousands(self.without_move))?;
        }
        if !self.unchecked.is_empty() {
            let names: Vec<_> = self.unchecked.iter().map(|name| Escaped::quoted(name).to_string()).collect();
            writeln!(f, "Not checked: {}", names.join(", "))?;
        }
        if self.without_plies > 0 {
            let count = Thousands(self.without_plies);
            writeln!(f, "{count} were judged by value alone; a larger --budget finds more distances")?;
        }
        Ok(())
    }

    fn write_missed(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.missed_faults.len() {
            _ if self.labels.iter().all(|column| column.meaning == "move") => {}
            0 if self.may_miss_more => writeln!(f, "A short search found no fault that these cases miss.")?,
            0 => writeln!(f, "These cases expose every fault in the catalogue that this game allows.")?,
            _ => writeln!(f, "\nA checker with any of these faults would pass:")?,
        }
        for MissedFault { fault, description, example, expected, needs_status } in &self.missed_faults {
            let proviso = if *needs_status { ", in a file whose labels give the status" } else { "" };
            writeln!(f, "  {fault}: {description}\n    add {example} ({expected}){proviso}")?;
        }
        Ok(())
    }
}

impl fmt::Display for CasesReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_wrong(f)?;
        self.write_totals(f)?;
        self.write_missed(f)
    }
}
