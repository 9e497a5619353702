//! `noughts audit rules`

use super::{Checker, audit_rules};
use crate::cli::args::GameArgs;
use crate::cli::audit::{SampleArgs, print_report};
use crate::cli::output::Exit;
use crate::cli::progress::{self, advance};

/// A built-in rule checker: on every board up to 20 cells, and on a sample above
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  noughts audit rules
  noughts audit rules --game 4x4k3 --checker four-rules")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Which rules to audit
    #[arg(long, default_value = "exact", ignore_case = true)]
    checker: Checker,
    #[command(flatten)]
    boards: SampleArgs,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let audit = args.boards.audit(args.game.table()?);
    let report = audit_rules(&audit, args.checker, advance(&progress::bar("auditing")))?;
    Ok(print_report(&report, args.json)?)
}
