//! Checks the labels of someone's test files, data sets or logs, and says which faulty checkers they would let
//! through.

mod case;
pub mod command;
mod counterexamples;
mod file;
mod judge;
mod report;
mod rewrite;
mod tally;
mod trial;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail};
pub use counterexamples::suite;
use report::CasesReport;
use rewrite::Rewriter;
use tally::Totals;

use crate::cli::args::with_turn_of;
use crate::cli::batch::Stream;
use crate::cli::files::Records;
use crate::cli::flags::Flags;
use crate::cli::output;
use crate::hint::Terms;
use crate::reader::label::column::Keys;
use crate::reader::label::layout::Labels;
use crate::reader::layout::Layout;
use crate::reader::meaning::Meaning;
use crate::reader::opinion::{Opinion, second_opinion};
use crate::reader::reading::Reading;
use crate::reader::record::RawRecord;
use crate::reader::sample::Sample;
use crate::reader::sniff::labels::labels;
use crate::reader::{Options, Reader};
use crate::table::Referee;
use crate::text::Escaped;

/// A file to audit.
pub struct Source {
    /// What the report calls it.
    name: Arc<str>,
    path: PathBuf,
}

/// Audits the `sources`, and writes their rows again if there is a place to `rewrite` them.
fn audit_cases(
    referee: &Referee,
    usual: &Reading,
    sources: &[Source],
    mut rewrite: Option<(&mut dyn Write, Records)>,
) -> anyhow::Result<CasesReport> {
    let (mut totals, mut rewriter) = (Totals::new(usual.game, sources.len() > 1), None);
    let (mut unread, mut usual) = (sources.iter().peekable(), usual.clone());
    while unread.peek().is_some() {
        let files = open_some(&mut unread, &mut usual)?;
        let names = match &files[..] {
            [(first, _), .., (last, _)] => format!("{} to {}", Escaped::new(first), Escaped::new(last)),
            files => Escaped::new(&files[0].0).to_string(),
        };
        match second_opinion(&usual, |trial| trial::judge(referee, &files, trial)) {
            Opinion::Agreed => {}
            Opinion::Remark(question) => {
                output::report(format_args!("note: {names}: {}", Flags.message(&question)))
            }
            Opinion::Stop(question) => bail!("{names}: {}", Flags.message(&question)),
        }
        for (name, stream) in files {
            let (layout, choices) = match layout_of(&stream.sample(&usual)) {
                Ok(found) => found,
                Err((line, error)) if sources.len() == 1 => {
                    let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
                    bail!("{}: {place}{error}", Escaped::new(&name))
                }
                Err((line, error)) => {
                    totals.add_error(&name, line.unwrap_or(1), error);
                    continue;
                }
            };
            if let Some((out, records)) = rewrite.take() {
                let verdict =
                    if choices[0].columns[0].meaning == Meaning::Move { "grade" } else { "verdict" };
                let added = &[verdict, "truth", "file"][..2 + usize::from(sources.len() > 1)];
                rewriter = Some(
                    Rewriter::new(out, records, all_keys(sources, &usual)?, added)
                        .context(file::UNWRITTEN)?,
                );
            }
            let referee = with_turn_of(&usual, referee.clone());
            totals.start_file(&layout, &choices[0]);
            file::audit(&referee, &name, stream, &choices, &mut totals, rewriter.as_mut())?;
        }
    }
    rewriter.map_or(Ok(()), Rewriter::finish).context(file::UNWRITTEN)?;
    Ok(totals.finish())
}

/// Opens as many of the `sources` as it takes to have a sample between them.
fn open_some<'a>(
    sources: &mut impl Iterator<Item = &'a Source>,
    usual: &mut Reading,
) -> anyhow::Result<Vec<(Arc<str>, Stream)>> {
    let (mut files, mut records) = (Vec::new(), 0);
    while records < Sample::length(usual.game)
        && let Some(Source { name, path }) = sources.next()
    {
        let stream = Stream::open(path, usual, |_| None).with_context(|| Escaped::new(name).to_string())?;
        // In a log that has boards, `--moves-column` names the moves to grade, and not records of games.
        if usual.label.as_deref() == Some("move") && usual.options.label_column.is_none() {
            let Options { moves_column, .. } = usual.options.clone();
            let options = Options { label_column: moves_column, moves_column: None, ..usual.options.clone() };
            let as_labels = Reading { options, ..usual.clone() };
            if !stream.sample(&as_labels).readable().is_empty() {
                *usual = as_labels;
            }
        }
        records += stream.sample(usual).records.len().max(1);
        files.push((name.clone(), stream));
    }
    Ok(files)
}

/// The layout of a file with this `sample`, and each way to read its labels, or why it has none, with the line at fault.
fn layout_of(sample: &Sample) -> Result<(Layout, Vec<Labels>), (Option<u64>, String)> {
    match (sample.layout.clone(), &sample.readable()[..], sample.records.first()) {
        (Some(layout), records @ [_, ..], _) => {
            Ok((layout, labels(&sample.reading, records).map_err(|error| (None, error.to_string()))?))
        }
        (_, _, Some(Ok(RawRecord { line, entry: Err(error), .. }))) => {
            Err((Some(*line), Flags.message(error)))
        }
        (_, _, Some(Err(error))) => Err((None, Flags.message(error))),
        _ => Err((None, "found no board in its first megabytes".to_owned())),
    }
}

/// The fields of all the records.
fn all_keys(sources: &[Source], usual: &Reading) -> anyhow::Result<Keys> {
    let mut keys = Keys::new(usual.game.cell_count());
    for Source { name, path } in sources {
        let bytes = Stream::bytes_at(path).with_context(|| Escaped::new(name).to_string())?;
        let mut reader = Reader::new(usual.game, usual.options.clone(), bytes);
        while let Some(Ok(record)) = reader.next_raw() {
            keys.add(&record);
        }
        if keys.overflows() {
            bail!(
                "{}: it has more than {} different fields beside the board, too many for -o",
                Escaped::new(name),
                Keys::MAX_EXTRA
            );
        }
    }
    Ok(keys)
}
