//! `noughts export`

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueEnum;
use noughts::internal::export::{EXPORT_BUDGET, Export, Format, Selection, Set, Written};
use noughts::internal::{Escaped, OutputFile, Thousands, room_for};
use noughts::{Origin, Table};

use crate::args::GameArgs;
use crate::output::{self, Outcome, Screen};
use crate::progress;

/// Write labelled boards as CSV or JSON Lines, or as a judge's input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  noughts export -o reachable.csv
  noughts export --set finished --up-to-symmetry --format jsonl
  noughts export --game 5x5k4 --sample 10000 --seed 1 -o sample.csv
  noughts export --set suite --format uva-10363 -o judge.in --answers judge.out")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Which boards to write
    #[arg(long, default_value = "reachable", ignore_case = true)]
    set: SetName,
    /// csv, jsonl, or the protocol of a judge [default: csv]
    #[arg(long, value_parser = parse_format)]
    format: Option<Format>,
    /// The same as --format jsonl
    #[arg(long)]
    json: bool,
    /// Write one board for all that turning or mirroring makes of it
    #[arg(long)]
    up_to_symmetry: bool,
    /// Draw this many boards from the set, uniformly and without repeats
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Above 16 cells, the positions that the search for a row's `plies` may visit before it leaves that empty
    #[arg(long, value_name = "N", default_value_t = EXPORT_BUDGET)]
    budget: u64,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SetName {
    /// Those that can arise in a legal game
    Reachable,
    /// Those on which a legal game ends
    Finished,
    /// Every way to fill the cells, valid or not
    All,
}

fn parse_format(name: &str) -> Result<Format, String> {
    match name.to_ascii_lowercase().as_str() {
        "csv" => Ok(Format::Csv),
        "jsonl" => Ok(Format::Jsonl),
        _ => Err("expected csv or jsonl".to_owned()),
    }
}

impl Args {
    fn selection(&self) -> anyhow::Result<Selection> {
        let format = self.format.unwrap_or(if self.json { Format::Jsonl } else { Format::Csv });
        anyhow::ensure!(
            !self.json || format == Format::Jsonl,
            "--json means --format jsonl, so leave out one of them"
        );
        let set = match self.set {
            SetName::Reachable => Set::Reachable,
            SetName::Finished => Set::Finished,
            SetName::All => Set::All,
        };
        let Args { up_to_symmetry, sample, seed, budget, .. } = *self;
        Ok(Selection { set, format, up_to_symmetry, sample, seed, budget })
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let selection = args.selection()?;
    let table = args.game.table()?;
    let export = Export::new(&table, selection)?;

    let path = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let file = path.map(|path| create(path, &table, &[])).transpose()?;
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut out = file.as_ref().map_or(&stdout, OutputFile::as_file);
    export.check_room(room_for(out)?)?;

    // Rows on the screen show their own progress, and a bar would tear them.
    let bar = (file.is_some() || !Screen::detect().is_terminal).then(|| progress::bar("exporting"));
    bar.iter().for_each(|bar| bar.set_length(export.expected_rows().try_into().unwrap_or(u64::MAX)));
    let written = export.write(&mut out, |rows| bar.iter().for_each(|bar| bar.set_position(rows)))?;
    drop(bar);

    if let Some((file, path)) = file.zip(path) {
        file.commit().with_context(|| cannot_write(path))?;
        output::report(format_args!("wrote {} rows to {}", Thousands(written.rows), Escaped::path(path)));
    }
    report_missing_plies(written, selection.budget);
    Ok(Outcome::Agreed)
}

/// Starts to write `path`, which may be neither the table nor one of the other `inputs`.
pub fn create(path: &Path, table: &Table, inputs: &[&Path]) -> anyhow::Result<OutputFile> {
    let mut inputs = inputs.to_vec();
    if let Origin::File(table) = table.origin() {
        inputs.push(table);
    }
    OutputFile::create(path, &inputs).with_context(|| cannot_write(path))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", Escaped::path(path))
}

fn report_missing_plies(written: Written, budget: u64) {
    if written.without_plies > 0 {
        output::report(format_args!(
            "{} of {} rows have no `plies`, since the search used up its {} positions; a larger --budget buys more",
            Thousands(written.without_plies),
            Thousands(written.rows),
            Thousands(budget)
        ));
    }
}
