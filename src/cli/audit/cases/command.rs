//! `noughts audit cases`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Source, audit_cases};
use crate::cli::args::{GameArgs, NotationArgs, TurnArgs};
use crate::cli::batch::Stream;
use crate::cli::encoder::Encoder;
use crate::cli::files::{self, FileType, Records, cannot_write, create};
use crate::cli::output::{self, Exit};
use crate::reader::Options;
use crate::reader::meaning::{LabelView, LabelWords};
use crate::reader::reading::Reading;
use crate::text::{Escaped, Thousands};

/// With a table the search finds only distances, and a file may have thousands of boards.
const BUDGET_WITH_TABLE: u64 = 200_000;

/// Check the labels of a test file, a data set or a log of moves, and say which faults it would miss
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  noughts audit cases canonical-data.json
  noughts audit cases endgames.csv --label x-won --label-column class
  noughts audit cases tasks/ --game connect-four
  noughts audit cases log.csv --label move -o graded.csv
  noughts audit cases Test_L3_R1 --game connect-four --moves-column 1 --label score")]
pub struct Args {
    /// Files of boards with labels, or folders of them: lines, CSV, ARFF, JSON or JSON Lines; - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    /// What the labels say, if the file does not show it
    #[arg(long, ignore_case = true, value_parser = ["valid", "x-won", "status", "value", "score", "move"])]
    label: Option<String>,
    /// Whose result a value or a score is [default: for a score, mover]
    #[arg(long, value_name = "VIEW", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["x", "mover"]).try_map(|view| view.parse::<LabelView>()))]
    label_view: Option<LabelView>,
    /// Other words for true and false
    #[arg(long, value_name = "YES,NO", allow_hyphen_values = true)]
    label_words: Option<LabelWords>,
    /// Write every row again with its verdict or grade: as CSV, unless the name ends in .tsv, .jsonl or .json; a
    /// further .gz compresses it
    #[arg(short, long, value_name = "FILE", value_parser = files::path_parser())]
    output: Option<PathBuf>,
    /// Above 16 cells, the positions that a search may visit for one board [default: 200000 with a whole
    /// table, else as for solve]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    turn: TurnArgs,
    #[command(flatten)]
    notation: NotationArgs,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let file_type = args.output.as_deref().map_or(Ok(FileType::default()), FileType::of)?;
    let mut referee = args.game.referee()?;
    if let Some(budget) = args.budget.or(referee.table().map(|_| BUDGET_WITH_TABLE)) {
        referee = referee.budget(budget);
    }
    let usual = Reading {
        label: args.label.map(|name| name.to_lowercase()),
        view: args.label_view,
        words: args.label_words,
        ..args.turn.reading(referee.game(), Options { keep_fields: true, ..args.notation.options() })
    };
    let mut sources = Vec::new();
    for path in &args.paths {
        add_sources(path, &mut sources).with_context(|| Escaped::path(path).to_string())?;
    }

    let path = args.output.as_deref();
    let inputs =
        sources.iter().map(|it| if it.path == Path::new("-") { Path::new("/dev/stdin") } else { &it.path });
    let origin = referee.tablebase().map(|table| table.origin());
    let file = path.map(|path| create(path, origin, &inputs.collect::<Vec<_>>())).transpose()?;
    // A table's header needs the fields of all the rows, so with -o each source is read twice.
    let _copies =
        sources.iter_mut().filter(|_| file.is_some()).map(copy_if_pipe).collect::<Result<Vec<_>, _>>()?;
    let mut encoder = file.as_ref().map(|file| Encoder::new(file.as_file(), file_type));
    let rewrite =
        encoder.as_mut().map(|out| (out as &mut dyn Write, file_type.records.unwrap_or(Records::Csv)));

    let report = audit_cases(&referee, &usual, &sources, rewrite)?;
    let encoded = encoder.map_or(Ok(()), Encoder::finish);
    if let Some((file, path)) = file.zip(path) {
        encoded.and_then(|()| file.commit()).with_context(|| cannot_write(path))?;
    }

    output::print_as(args.json, &report, |out, report| write!(out, "{report}"))?;
    for case in &report.errors {
        output::report_error(format_args!(
            "{}: line {} (case {}): {}",
            Escaped::new(&case.file),
            case.line,
            case.case,
            case.error
        ));
    }
    if let more @ 1.. = report.error_count - report.errors.len() as u64 {
        output::report_error(format_args!("{} more cases have an error", Thousands(more)));
    }
    Ok(if report.error_count > 0 { Exit::Failed } else { Exit::agreed_if(report.wrong_count == 0) })
}

/// Adds the file at `path`, or those in that folder and below it, by their names. Hidden ones are left out.
fn add_sources(path: &Path, sources: &mut Vec<Source>) -> anyhow::Result<()> {
    let (before, mut open) = (sources.len(), vec![path.to_owned()]);
    while let Some(next) = open.pop() {
        // A link to a folder could lead in a circle.
        if next == Path::new("-") || !next.is_dir() || next != path && next.is_symlink() {
            sources.push(Source { name: Stream::name_of(&next).into(), path: next });
            continue;
        }
        let mut entries = next.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.file_name()));
        open.extend(entries.iter().map(|entry| entry.path()));
    }
    if sources.len() == before {
        bail!("this folder has no files");
    }
    Ok(())
}

/// Points `source` at a copy, if it cannot be read twice. The copy lasts as long as what this gives.
fn copy_if_pipe(source: &mut Source) -> io::Result<Option<tempfile::NamedTempFile>> {
    #[cfg(unix)]
    let is_pipe = |file: std::fs::Metadata| std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type());
    #[cfg(not(unix))]
    let is_pipe = |file: std::fs::Metadata| !file.is_file() && !file.is_dir();
    if source.path != Path::new("-") && !source.path.metadata().is_ok_and(is_pipe) {
        return Ok(None);
    }
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(&mut Stream::bytes_at(&source.path)?, &mut copy)?;
    source.path = copy.path().to_owned();
    Ok(Some(copy))
}
