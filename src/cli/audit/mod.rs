//! `noughts audit`

pub mod cases;
mod groups;
mod program;
mod rules;
mod solutions;

use std::io;

use clap::Subcommand;

use crate::audit::{Audit, Report};
use crate::cli::output::{self, Exit};
use crate::table::Referee;

/// Compare a checker, a player or a test file with the table
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  noughts audit program --protocol lines -- python3 checker.py
  noughts audit cases tests.csv")]
pub struct Args {
    #[command(subcommand)]
    subject: Subject,
}

#[derive(Subcommand)]
enum Subject {
    Rules(rules::command::Args),
    Cases(Box<cases::command::Args>),
    Program(program::command::Args),
    Solutions(solutions::command::Args),
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    match args.subject {
        Subject::Rules(args) => rules::command::run(args),
        Subject::Cases(args) => cases::command::run(*args),
        Subject::Program(args) => program::command::run(args),
        Subject::Solutions(args) => solutions::command::run(args),
    }
}

/// Which boards to take.
#[derive(clap::Args)]
struct SampleArgs {
    /// Take so many boards, mostly played-out games and near misses of them, instead of all
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Which sample to take
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl SampleArgs {
    fn audit(&self, truth: impl Into<Referee>) -> Audit {
        let audit = Audit::new(truth).seed(self.seed);
        match self.sample {
            Some(boards) => audit.sample(boards),
            None => audit,
        }
    }
}

fn print_report(report: &Report, json: bool) -> io::Result<Exit> {
    output::print_as(json, report, |out, report| writeln!(out, "{report}"))?;
    Ok(Exit::agreed_if(report.agrees()))
}
