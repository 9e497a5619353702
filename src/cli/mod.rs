//! The `noughts` command, and all that only it needs.
//!
//! Each subcommand has a file. One that outgrows it has a folder, with its arguments and printing in
//! `command.rs`.

mod args;
mod audit;
mod batch;
mod check;
mod completions;
mod draw;
mod encoder;
mod export;
mod files;
pub mod flags;
mod generate;
mod hyphens;
mod man;
mod output;
mod output_file;
mod play;
mod print;
mod process;
mod progress;
mod protocol;
mod regenerate;
#[cfg(feature = "serve")]
mod serve;
mod solve;
mod spreadsheet;
mod states;
mod stats;
mod verify;

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use output::Exit;

/// Every reachable position of tic-tac-toe and its relatives, solved, in a table
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  noughts check XXX/OO./... O.O/XXX/.O.
  noughts generate --game 5x5k4

The exit status is 0 if all is valid or agrees, 1 for an invalid board or a disagreement, and 2 for an error.
Tables are kept in the folder NOUGHTS_TABLES, by default noughts/ in the platform's data folder."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Args),
    Check(check::Args),
    Solve(solve::Args),
    Play(play::command::Args),
    Stats(stats::Args),
    Verify(verify::Args),
    Audit(audit::Args),
    Export(export::command::Args),
    #[cfg(feature = "serve")]
    Serve(serve::command::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// Runs the command that `args` name, with the program first, and gives its exit status.
pub fn run_command(args: impl Iterator<Item = OsString>) -> u8 {
    let mut cli = Cli::command();
    let args = hyphens::protect(&cli, args);
    let matches = cli.try_get_matches_from_mut(args).unwrap_or_else(|error| error.exit());
    let given = flags::given(&cli, &matches);
    let result =
        match Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut cli).exit()).command {
            Command::Generate(args) => generate::run(args),
            Command::Check(args) => check::run(args, &given),
            Command::Solve(args) => solve::run(args, &given),
            Command::Play(args) => play::command::run(args),
            Command::Stats(args) => stats::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Export(args) => export::command::run(args, &given),
            #[cfg(feature = "serve")]
            Command::Serve(args) => serve::command::run(args),
            Command::Completions(args) => completions::run(args, Cli::command()),
            Command::Man(args) => man::run(args, Cli::command()),
        };
    let outcome = result.unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return Exit::Agreed;
        }
        output::report_error(flags::describe(&error));
        Exit::Failed
    });
    // Only a Rust program does this as it ends, and the Python package runs the command too.
    std::io::stdout().flush().ok();
    outcome as u8
}
