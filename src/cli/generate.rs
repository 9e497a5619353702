//! `noughts generate`

use std::fs;
use std::io::{self, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use bytesize::ByteSize;
use indicatif::HumanDuration;

use super::args::{GAME_HELP, parse_game};
use super::output::{self, Exit};
use super::{files, progress, regenerate, stats};
use crate::game::Game;
use crate::generate::{Estimate, Generator, Progress, Simd, with_simd};
use crate::table::default_path;
use crate::text::{Bytes, Escaped, Thousands};

/// Play every legal game, and write the table
///
/// The table appears whole or not at all. If a run is cut short, the same command goes on from the finished
/// blocks or sweeps, which are kept in the folder FILE.partial.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  noughts generate --game 4x5k4
  noughts generate --game 5x5k4 -o big.table --memory 768MB
  noughts generate --game 5x7k4-gravity --plies 8
  noughts generate --game connect-four --plies 12 --dry-run
  noughts generate --check -o data/3x3k3.table")]
pub struct Args {
    #[arg(long, default_value_t, value_parser = parse_game, help = GAME_HELP)]
    game: Game,
    /// Where to write the table [default: GAME.table or GAME.opening.table in the tables folder]
    #[arg(short, long, value_name = "FILE", value_parser = files::path_parser())]
    output: Option<PathBuf>,
    /// With gravity, keep only the positions of up to N marks, with their distances: an opening table
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Replace a stored table even if it holds more, such as an opening table with more plies
    #[arg(long, conflicts_with_all = ["count_only", "check"])]
    force: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Compress the table; a lookup still reads one page
    #[arg(long)]
    compress: bool,
    /// The most memory to use, such as 768MB or 2GiB [default: what fits the machine]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
    /// Count the positions, and keep nothing
    #[arg(long, conflicts_with_all = ["output", "compress", "plies"])]
    count_only: bool,
    /// Print the peak disk and memory and a rough time, and do nothing
    #[arg(long)]
    dry_run: bool,
    /// Make the table again in a temporary folder, and change nothing: exit 0 if FILE holds the same, 1 if not
    #[arg(long, conflicts_with_all = ["count_only", "dry_run"])]
    check: bool,
    /// The kernels to use: avx512, avx2 or portable [default: the fastest that the CPU has]
    #[arg(long, value_name = "LEVEL", value_parser = parse_simd)]
    simd: Option<Simd>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn parse_simd(name: &str) -> Result<Simd, String> {
    Simd::available().find(|simd| simd.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        format!("this CPU has {}", Simd::available().map(Simd::name).collect::<Vec<_>>().join(", "))
    })
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut generator = Generator::new(args.game)
        .threads(args.threads.map_or(0, NonZero::get))
        .compress(args.compress)
        .force(args.force);
    generator = with_simd(generator, args.simd.unwrap_or_default());
    if let Some(memory) = args.memory {
        generator = generator.memory(memory.as_u64());
    }
    let opening = args.plies.map(|plies| generator.clone().plies(plies));
    let path = || {
        let path = args.output.clone().or_else(|| default_path(args.game, args.plies));
        path.context("there is no tables folder: set NOUGHTS_TABLES, or name a file with -o")
    };
    let target = || match &args.output {
        Some(path) => files::check_table_name(path).map(|()| path.clone()),
        None => with_its_folder(path()?),
    };
    let started = Instant::now();
    let write = |path: &Path, compress| match &opening {
        Some(opening) => opening.write_watched(path, watcher()).map(Into::into),
        None => generator.clone().compress(compress).write_watched(path, watcher()),
    };
    if args.dry_run {
        let estimate = match &opening {
            Some(opening) => opening.estimate(),
            None if args.count_only => generator.estimate_count(),
            None => generator.estimate(),
        };
        output::print_as(args.json, &estimate?, write_estimate)?;
    } else if args.check {
        return regenerate::check(&path()?, args.game, args.plies, write, args.json);
    } else if args.count_only {
        let count = generator.count_watched(watcher())?;
        output::print_as(args.json, &count, |out, count| {
            writeln!(out, "{}: {} positions", count.game, Thousands(count.positions))
        })?;
    } else {
        output::print_as(args.json, &write(&target()?, args.compress)?, |out, generated| {
            stats::write_headline(out, &generated.stats)?;
            let (path, seconds) = (Escaped::path(&generated.path), started.elapsed().as_secs_f64());
            writeln!(out, "wrote {path} ({}) in {seconds:.2} s", Bytes(generated.bytes))
        })?;
    }
    Ok(Exit::Agreed)
}

fn with_its_folder(path: PathBuf) -> anyhow::Result<PathBuf> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the tables folder {}", Escaped::path(folder)))?;
    }
    Ok(path)
}

fn watcher() -> impl FnMut(Progress) -> ControlFlow<()> {
    let bar = progress::bar("generating");
    move |Progress { done, resumed, total, .. }| {
        if bar.length().is_none() {
            if resumed > 0 {
                output::report(format_args!(
                    "resuming: an earlier run did {}% of the work",
                    100 * resumed / total
                ));
            }
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
            bar.reset_eta();
        }
        bar.set_position(done);
        ControlFlow::Continue(())
    }
}

fn write_estimate(out: &mut dyn Write, estimate: &Estimate) -> io::Result<()> {
    writeln!(out, "{}", stats::describe(estimate.game))?;
    writeln!(out, "table        {}", Bytes(estimate.bytes))?;
    writeln!(out, "peak disk    {}", Bytes(estimate.peak_disk_bytes))?;
    writeln!(
        out,
        "peak memory  {} (the minimum is {})",
        Bytes(estimate.peak_memory_bytes),
        Bytes(estimate.min_memory_bytes)
    )?;
    writeln!(out, "rough time   {}", HumanDuration(Duration::from_secs_f64(estimate.seconds.max(1.0))))
}
