//! The results of a class, printed a file at a time.

use std::io::{self, Write};

use super::cs50::Function;
use super::graded::{Assessment, Graded, Mark};
use super::submission::Submission;
use crate::audit::report::{Group, Kind, Report};
use crate::cli::output::{self, BAD, GOOD, Screen};
use crate::cli::print::leetcode_array;
use crate::cli::spreadsheet::spreadsheet_cell;
use crate::text::{Escaped, Thousands};

const COUNTS: [&str; 5] = ["boards", "false_accepts", "false_rejects", "wrong_results", "failures"];
const DETAILS: [&str; 5] = ["exhaustive", "cause", "example", "expected", "got"];

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum GradesFormat {
    Table,
    Csv,
    #[value(alias = "jsonl")]
    Json,
}

pub struct RowPrinter {
    format: GradesFormat,
    screen: Screen,
    name_width: usize,
    /// Whether some files have a row for each function.
    has_functions: bool,
    /// That of the boards, once a row has shown them to be a sample.
    seed: Option<u64>,
}

impl RowPrinter {
    pub fn new(format: GradesFormat, submissions: &[Submission]) -> RowPrinter {
        let has_functions = submissions.iter().any(Submission::is_whole_game);
        let names = submissions.iter().map(|submission| Escaped::path(&submission.path).to_string());
        let names = names.chain(has_functions.then(|| indented(Function::InitialState)));
        let name_width = names.map(|name| name.chars().count()).fold("file".len(), usize::max);
        RowPrinter { format, screen: Screen::detect(), name_width, has_functions, seed: None }
    }

    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            GradesFormat::Table => {
                let counts = COUNTS.map(|name| name.replace('_', " "));
                self.write_line(out, "file", "result", counts, "example")
            }
            GradesFormat::Csv => {
                let names = ["file", "result"].into_iter().chain(COUNTS).chain(DETAILS);
                write_record(out, names.chain(self.has_functions.then_some("function")))
            }
            GradesFormat::Json => Ok(()),
        }
    }

    pub fn write(&mut self, out: &mut impl Write, graded: &Graded) -> io::Result<()> {
        self.seed = graded.assessment.report.seed;
        let file = Escaped::path(&graded.file).to_string();
        let functions = graded.functions.iter().map(|it| (Some(it.function), &it.assessment));
        let mut rows = [(None, &graded.assessment)].into_iter().chain(functions);
        match self.format {
            GradesFormat::Table => rows.try_for_each(|(function, assessment)| {
                let Assessment { result, report, .. } = assessment;
                let style = self.screen.style(if *result == Mark::Pass { GOOD } else { BAD });
                let remark = match function {
                    None if !graded.functions.is_empty() => failed_functions(graded),
                    _ => remark(assessment, function.is_some()),
                };
                let counts = counts(report).map(|count| Thousands(count).to_string());
                let name = function.map_or(file.clone(), indented);
                self.write_line(out, &name, &format!("{style}{result:6}{style:#}"), counts, &remark)
            }),
            GradesFormat::Csv => rows.try_for_each(|(function, Assessment { result, report, .. })| {
                let mut cells = vec![file.clone(), result.to_string()];
                cells.extend(counts(report).map(|count| count.to_string()));
                cells.push(report.exhaustive.to_string());
                cells.extend(report.groups.first().map_or_else(Default::default, |group| {
                    [
                        group.cause.to_owned(),
                        group.example.to_string(),
                        group.expected.clone(),
                        group.got.clone(),
                    ]
                }));
                cells.extend(self.has_functions.then(|| function.map_or("", Function::name).to_owned()));
                write_record(out, cells)
            }),
            GradesFormat::Json => output::write_json(out, graded),
        }
    }

    pub fn write_footer(&self, out: &mut impl Write) -> io::Result<()> {
        match (self.format, self.seed) {
            (GradesFormat::Table, Some(seed)) => writeln!(out, "The boards are a sample, with seed {seed}."),
            _ => Ok(()),
        }
    }

    fn write_line(
        &self,
        out: &mut impl Write,
        name: &str,
        result: &str,
        [boards, accepts, rejects, wrong, failures]: [String; COUNTS.len()],
        remark: &str,
    ) -> io::Result<()> {
        let line = format!(
            "{name:width$}  {result}  {boards:>10}  {accepts:>13}  {rejects:>13}  {wrong:>13}  {failures:>8}  {}",
            Escaped::new(remark),
            width = self.name_width
        );
        writeln!(out, "{}", line.trim_end())
    }
}

fn indented(function: Function) -> String {
    format!("  {function}")
}

fn counts(report: &Report) -> [u64; COUNTS.len()] {
    [report.boards, report.false_accepts, report.false_rejects, report.wrong_results, report.failures]
}

fn write_record(out: &mut impl Write, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
    let as_text = |cell: &str| spreadsheet_cell(&Escaped::new(cell).to_string()).into_owned();
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(cells.into_iter().map(|cell| as_text(cell.as_ref())))?;
    csv.flush()
}

fn failed_functions(graded: &Graded) -> String {
    let failed = graded.functions.iter().filter(|it| it.assessment.result == Mark::Fail);
    Vec::from_iter(failed.map(|it| it.function.name())).join(", ")
}

/// What is wrong with a function, or with a solution on a board that can be pasted into LeetCode.
fn remark(Assessment { report, error, .. }: &Assessment, is_function: bool) -> String {
    // What ended an audit matters more than what came before.
    let failure = report.groups.iter().find(|group| group.kind == Kind::Failure && report.stopped_early);
    let example = failure.or(report.groups.first()).map(
        |Group { kind, cause, example, expected, got, note, .. }| {
            let note = note.as_ref().map_or(String::new(), |note| format!(" ({note})"));
            match kind {
                _ if !is_function => format!("{} {cause}: got {got}{note}", leetcode_array(example)),
                Kind::Failure => format!("{example} {cause}: got {got}{note}"),
                _ => format!("{example} {cause}: expected {expected}, got {got}{note}"),
            }
        },
    );
    let parts = [example.as_deref(), report.stopped_early.then_some("stopped early")];
    error.clone().unwrap_or_else(|| Vec::from_iter(parts.into_iter().flatten()).join("; "))
}
