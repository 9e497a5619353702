//! `noughts export`

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Context;
use indicatif::ProgressBar;

use super::states::StateExport;
use super::{ExportError, Format, Selection, Set, Written, forecast};
use crate::cli::args::GameArgs;
use crate::cli::encoder::Encoder;
use crate::cli::files::{self, FileType, Records, cannot_write, create};
use crate::cli::output::{self, Exit, Screen};
use crate::cli::output_file::OutputFile;
use crate::cli::progress;
use crate::cli::protocol::Protocol;
use crate::cli::states::refuse_others;
use crate::custom::file::CustomFile;
use crate::table::{Referee, TableError, Tablebase};
use crate::text::{Counted, Escaped, Thousands, parse_range};

/// The positions that the search for one row may visit, where a whole table leaves it only the distance.
const DISTANCE_BUDGET: u64 = 20_000;

/// No text of boards shrinks by more than this under gzip.
const BEST_COMPRESSION: u64 = 50;

/// The flags that suit the table of a custom game.
const STATE_FLAGS: [&str; 6] = ["--table", "--format", "--json", "--sample", "--seed", "--output"];

/// Write labelled boards as CSV, TSV or JSON, as a graph, or as a judge's input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  noughts export -o reachable.csv
  noughts export --set finished --up-to-symmetry --format jsonl
  noughts export --game 5x5k4 --sample 10000 --seed 1 -o sample.csv
  noughts export --game connect-four --plies 8 -o openings.csv
  noughts export --game connect-four --plies 8-30 --sample 1000 --critical --balanced --up-to-symmetry
  noughts export --game connect-four --set puzzles --distance 5-7 --sample 100
  noughts export --plies 0-3 --up-to-symmetry -o opening.dot
  noughts export --set suite --format uva-10363 -o judge.in --answers judge.out")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Which boards to write
    #[arg(long, default_value = "reachable", ignore_case = true)]
    set: Set,
    /// Only boards with A to B marks, or with exactly A [default: all that the table holds]
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    plies: Option<RangeInclusive<usize>>,
    /// For puzzles, the moves of both players until the win: from A to B, or exactly A [default: 5-7]
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    distance: Option<RangeInclusive<usize>>,
    #[arg(long, value_parser = parse_format, help = format!("{} [default: what the name after -o ends in, else csv]", format_names()))]
    format: Option<Format>,
    /// The same as --format jsonl, or for a file that ends in .json as --format json
    #[arg(long)]
    json: bool,
    /// Write one board for all that turning or mirroring makes of it
    #[arg(long)]
    up_to_symmetry: bool,
    /// Only boards on which some move gives away a win or a draw, and some move does not
    #[arg(long)]
    critical: bool,
    /// As many wins as draws and as losses, for the player to move; with --critical there are no losses
    #[arg(long)]
    balanced: bool,
    /// Draw this many boards from the set, without repeats: uniformly, but evenly by ply past a table or with
    /// --critical or --balanced
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Above 16 cells, the positions that the search for a row may visit [default: 20000 with a whole table; else
    /// as for solve with --plies or --sample, and 0 without]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Write to this file instead of standard output; a name that ends in .gz is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// With a judge's protocol, write its expected output to this file
    #[arg(long, value_name = "FILE", value_parser = files::path_parser())]
    answers: Option<PathBuf>,
}

fn format_names() -> String {
    format!("csv, tsv, jsonl, json, dot, or a judge's protocol: {}", Protocol::NAMES.join(", "))
}

fn parse_format(name: &str) -> Result<Format, String> {
    let name = name.to_ascii_lowercase();
    if name == "dot" {
        return Ok(Format::Dot);
    }
    let format = name.parse().map(Format::Records).or_else(|_| name.parse().map(Format::Judge));
    format.map_err(|_| format!("expected {}", format_names()))
}

impl Args {
    fn referee(&self) -> Result<Referee, TableError> {
        let referee = self.game.referee()?;
        let is_plain = self.plies.is_none() && self.sample.is_none() && self.set.keeps_to_table();
        let usual = match referee.table() {
            Some(_) if self.set != Set::Puzzles => DISTANCE_BUDGET,
            // Most boards of an opening table are in its last ply, and their moves would take days.
            None if is_plain => 0,
            _ => referee.budget,
        };
        Ok(referee.budget(self.budget.unwrap_or(usual)))
    }

    /// The format that the flags and the name of the file agree on.
    fn format(&self) -> anyhow::Result<Format> {
        let named = self.output.as_deref().map(|path| files::ending_of(path).0).unwrap_or_default();
        let by_name = if named == "dot" || named == "gv" {
            Some(Format::Dot)
        } else {
            named.parse().ok().map(Format::Records)
        };
        let usual = Format::Records(if self.json { Records::Jsonl } else { Records::Csv });
        let format = self.format.or(by_name).unwrap_or(usual);
        anyhow::ensure!(
            !self.json || matches!(format, Format::Records(Records::Jsonl | Records::Json)),
            "--json asks for JSON, and --format or the name after -o for something else, so change one of them"
        );
        if by_name.is_some_and(|by_name| by_name != format) {
            anyhow::bail!(
                "the name after -o asks for {named}, and --format for something else, so change one of them"
            );
        }
        Ok(format)
    }

    fn selection(&self, format: Format) -> anyhow::Result<Selection> {
        let with_answers = self.answers.is_some();
        anyhow::ensure!(
            !with_answers || matches!(format, Format::Judge(_)),
            "--answers goes with a judge's protocol, such as --format lines; CSV and JSON hold their own labels"
        );
        let Args { set, up_to_symmetry, critical, balanced, sample, seed, .. } = *self;
        let (plies, distances) = (self.plies.clone(), self.distance.clone());
        Ok(Selection {
            set,
            plies,
            distances,
            format,
            with_answers,
            up_to_symmetry,
            critical,
            balanced,
            sample,
            seed,
        })
    }
}

pub fn run(args: Args, given: &[String]) -> anyhow::Result<Exit> {
    let path = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let answers_path = args.answers.as_deref();
    let type_of = |path: Option<&Path>| path.map_or(Ok(FileType::default()), FileType::of);
    let (mut file_type, answers_type) = (type_of(path)?, type_of(answers_path)?);
    if let Some(named) = answers_type.records {
        anyhow::bail!("the name after --answers asks for {named}, but a judge's output is plain text");
    }
    let format = args.format()?;
    if let Format::Records(records) = format {
        file_type.records = Some(records);
    }
    if let Some(table) = args.game.custom()? {
        refuse_others(&table, given, &STATE_FLAGS)?;
        return export_states(&table.checked()?, &args, path, file_type);
    }
    let (selection, referee) = (args.selection(format)?, args.referee()?);
    if referee.opening_plies().is_some() && args.plies.is_none() && args.set.keeps_to_table() {
        output::report(format_args!(
            "note: these are the table's boards of up to {} marks, and --plies chooses others",
            selection.plies(&referee).end()
        ));
    }
    let export = forecast::announced(referee.clone(), selection)?;

    let start = |path: Option<&Path>| {
        path.map(|path| create(path, referee.tablebase().map(Tablebase::origin), &[])).transpose()
    };
    let (file, answers_file) = (start(path)?, start(answers_path)?);
    let stdout = OutputFile::stdout()?;
    let destination = file.as_ref().unwrap_or(&stdout);
    let mut room = destination.room()?;
    if let Some((answers, answers_path)) = answers_file.as_ref().zip(answers_path) {
        let is_shared = place_of(answers_path) == place_of(path.unwrap_or(Path::new("/dev/stdout")));
        anyhow::ensure!(!is_shared, "--answers needs a file of its own, apart from the boards");
        room = room.min(answers.room()?);
    }
    let shrinks = file_type.is_gzip || answers_type.is_gzip;
    export.check_room(if shrinks { room.saturating_mul(BEST_COMPRESSION) } else { room })?;

    let bar = bar(file.is_some(), export.expected_rows());
    let answers: Box<dyn Write> = match &answers_file {
        Some(answers) => Box::new(answers.as_file()),
        None => Box::new(io::sink()),
    };
    let (mut out, mut answers) =
        (Encoder::new(destination.as_file(), file_type), Encoder::new(answers, answers_type));
    let written = export.write(&mut out, &mut answers, |rows| bar.set_position(rows))?;
    out.finish().and_then(|()| answers.finish()).map_err(ExportError::from)?;
    drop(bar);

    let noun = if format == Format::Dot { "board" } else { "row" };
    for (file, path) in file.zip(path).into_iter().chain(answers_file.zip(answers_path)) {
        commit(file, path, Counted(written.rows, noun))?;
    }
    report_incomplete(written, &referee);
    Ok(Exit::Agreed)
}

fn export_states(
    table: &CustomFile,
    args: &Args,
    path: Option<&Path>,
    file_type: FileType,
) -> anyhow::Result<Exit> {
    let Format::Records(records) = args.format()? else {
        anyhow::bail!(
            "{} is the table of a custom game, which holds no boards or moves, so --format and the name after -o must \
             ask for csv, tsv, jsonl or json",
            table.origin()
        );
    };
    if let Some(keeps) = table.stats().up_to_symmetry.map_or(Some("may keep"), |it| it.then_some("keeps")) {
        output::report(format_args!(
            "note: the table {keeps} only one representative of each set of symmetric states, and no other is written"
        ));
    }
    let export = StateExport::new(table, records, args.sample, args.seed);
    let file = path.map(|path| create(path, Some(table.origin()), &[])).transpose()?;
    let stdout = OutputFile::stdout()?;
    let destination = file.as_ref().unwrap_or(&stdout);
    export.check_room(destination.room()?.saturating_mul(if file_type.is_gzip {
        BEST_COMPRESSION
    } else {
        1
    }))?;

    let (bar, mut out) = (bar(file.is_some(), export.rows), Encoder::new(destination.as_file(), file_type));
    export.write(&mut out, |rows| bar.set_position(rows))?;
    out.finish().map_err(ExportError::from)?;
    drop(bar);
    file.zip(path).map_or(Ok(()), |(file, path)| commit(file, path, Counted(export.rows, "row")))?;
    Ok(Exit::Agreed)
}

fn bar(is_for_file: bool, rows: u64) -> ProgressBar {
    // Rows on the screen show their own progress, and a bar would tear them.
    let is_shown = is_for_file || !Screen::detect().is_terminal;
    let bar = if is_shown { progress::bar("exporting") } else { ProgressBar::hidden() };
    bar.set_length(rows);
    bar
}

fn commit(file: OutputFile, path: &Path, written: Counted) -> anyhow::Result<()> {
    file.commit().with_context(|| cannot_write(path))?;
    output::report(format_args!("wrote {written} to {}", Escaped::path(path)));
    Ok(())
}

/// Where `path` leads, though no file need be there yet.
fn place_of(path: &Path) -> PathBuf {
    let in_its_folder =
        || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.to_owned())
}

fn report_incomplete(written: Written, referee: &Referee) {
    if written.incomplete == 0 {
        return;
    }
    let lack = match (referee.table(), referee.budget) {
        (None, 0) => {
            "`best`, since the table does not hold their moves; --budget N searches for them".to_owned()
        }
        (table, budget) => format!(
            "{}, since the search used up its {} positions; a larger --budget buys more",
            if table.is_some() { "`plies`" } else { "`plies` or no `best`" },
            Thousands(budget)
        ),
    };
    let (incomplete, rows) = (Thousands(written.incomplete), Thousands(written.rows));
    output::report(format_args!("{incomplete} of {rows} rows have no {lack}"));
}
