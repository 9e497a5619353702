//! `noughts audit solutions`

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;

use super::audit_solutions;
use super::builder::{Builder, private_folders};
use super::class::Class;
use super::graded::{Graded, Mark};
use super::rows::{GradesFormat, RowPrinter};
use super::toolchain::Toolchain;
use crate::cli::args::GameArgs;
use crate::cli::audit::SampleArgs;
use crate::cli::audit::program::{LimitArgs, parse_seconds};
use crate::cli::output::{self, Exit};
use crate::cli::process::confine;
use crate::cli::progress::{self, advance};
use crate::text::Counted;

/// With less, no solution would start. Such a size has most likely lost its unit.
const LEAST_MEMORY: ByteSize = ByteSize::mb(10);

/// A class's solutions of LeetCode 794, or its tictactoe.py from CS50 AI, as submitted: a row for each file
#[derive(clap::Args)]
#[command(
    mut_arg("max_timeouts", |arg| arg.default_value("1")),
    mut_arg("timeout", |arg| arg.help("The processor time that one answer may take")),
    after_help = "\
Examples:
  noughts audit solutions class/
  noughts audit solutions --format csv *.py *.java > grades.csv

A solution in Python, C, C++, Java or JavaScript defines validTicTacToe, as on LeetCode.
A Python file with the functions of CS50's tictactoe.py gets a row for each.
Each is confined to a private folder, without a network. That takes Linux 5.13 or later."
)]
pub struct Args {
    /// The solutions, named *.py, *.c, *.cpp, *.java or *.js, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the rows
    #[arg(long, default_value = "table", ignore_case = true)]
    format: GradesFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    boards: SampleArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// The processor time that a whole file may take; past it, the row is an error
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "300")]
    total_timeout: Duration,
    /// The memory that a submission may take, such as 256MB or 2GiB
    #[arg(long, value_name = "SIZE", default_value = "1GB")]
    memory: ByteSize,
    /// Run the submissions with your own rights, where the system cannot confine them
    #[arg(long)]
    unconfined: bool,
    #[command(flatten)]
    toolchain: Toolchain,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    confine::launch_if_asked()?;
    anyhow::ensure!(args.memory >= LEAST_MEMORY, "--memory must be at least 10MB: write a unit, as in 256MB");
    if !args.unconfined
        && let Err(cause) = confine::check()
    {
        anyhow::bail!(
            "cannot confine the submissions: {cause}. To run them with your own rights, as you might in a \
             container or a virtual machine, give --unconfined"
        );
    }
    let (audit, limits) = (args.boards.audit(args.game.referee()?), args.limits.limits());
    let builder = Builder {
        toolchain: args.toolchain,
        game: audit.game(),
        timeout: limits.timeout,
        total_timeout: args.total_timeout,
        memory: args.memory.as_u64(),
        private: (!args.unconfined).then(|| private_folders(&args.paths)),
    };
    let Class { submissions, skipped } = Class::gather(&args.paths);
    if !skipped.is_empty() {
        let names = Vec::from_iter(skipped.iter().map(|path| path.to_string_lossy())).join(", ");
        output::report(format_args!(
            "skipped {}, as no submission: {names}",
            Counted(skipped.len() as u64, "file")
        ));
    }
    let mut printer = RowPrinter::new(if args.json { GradesFormat::Json } else { args.format }, &submissions);
    output::print(|out| printer.write_header(out))?;

    let (bar, mut exit, mut errors) = (progress::bar("auditing"), Exit::Agreed, Vec::new());
    let take = |graded: Graded| {
        exit = exit.max(Exit::agreed_if(graded.assessment.result == Mark::Pass));
        let error = graded.assessment.error.as_ref().filter(|_| graded.assessment.result == Mark::Error);
        errors.extend(error.map(|error| format!("{}: {error}", graded.file.display())));
        bar.suspend(|| output::print(|out| printer.write(out, &graded)))
    };
    audit_solutions(&audit, &submissions, &builder, limits, advance(&bar), take)?;
    drop(bar);

    output::print(|out| printer.write_footer(out))?;
    errors.iter().for_each(output::report_error);
    Ok(if errors.is_empty() { exit } else { Exit::Failed })
}
