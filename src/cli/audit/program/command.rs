//! `noughts audit program`

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::player::{PlayerArgs, PlayerReport, audit_player};
use super::{LimitArgs, Program, audit_checker, shell_command};
use crate::audit::Report;
use crate::cli::args::GameArgs;
use crate::cli::audit::SampleArgs;
use crate::cli::output::{self, Exit};
use crate::cli::progress::{self, advance};
use crate::cli::protocol::Protocol;
use crate::notation::MoveFormat;

/// Someone's unchanged program, in any language: a checker, a referee or a player
#[derive(clap::Args)]
#[command(after_help = r#"Protocols:
  lines          reads XO./.X./... a line; prints true or false (or valid, yes, 1; invalid, no, 0)
  leetcode       reads ["XO "," X ","   "], one a run; prints true or false
  codeforces-3c  reads a grid of X, 0 and ., one a run; prints first, second, illegal, draw,
                 the first player won, or the second player won
  uva-10363      reads a count, then grids with blank lines between; prints yes or no
  exercism       reads a JSON array a line; prints win, draw, ongoing, or Exercism's error text, or error
  winner         reads a reachable board a line; prints X wins, O wins or No winner
  move           reads an unfinished board a line; prints ROW COL, or with gravity a column

Examples:
  noughts audit program --protocol lines -- python3 checker.py
  noughts audit program --protocol move --game 4x4k3 --sample 5000 -- ./player
  noughts audit program --protocol move --from-start --seat o --move-format cell-0 -- python3 agent.py

It takes every board up to 16 cells, or up to 9 with a process a board, and a sample above.
The program runs with your own rights: there is no sandbox."#)]
pub struct Args {
    /// How the program is asked, and how it answers
    #[arg(long, ignore_case = true, value_parser = protocol_parser())]
    protocol: Protocol,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    boards: SampleArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// The program and its arguments. No shell reads them
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    player: PlayerArgs,
}

#[derive(Serialize)]
struct ProgramReport {
    #[serde(flatten)]
    report: Report,
    #[serde(flatten)]
    player: Option<PlayerReport>,
}

fn protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    PossibleValuesParser::new(Protocol::NAMES).try_map(|name| name.parse::<Protocol>())
}

pub fn run(mut args: Args) -> anyhow::Result<Exit> {
    let audit = args.boards.audit(args.game.referee()?);
    anyhow::ensure!(
        args.player == PlayerArgs::default() || args.protocol == Protocol::Move,
        "--move-format, --seat, --from-start and --budget go with --protocol move"
    );
    anyhow::ensure!(
        audit.game().has_gravity()
            || !matches!(args.player.move_format, Some(MoveFormat::Column | MoveFormat::Column0)),
        "a column is a move only with gravity, which {} lacks: choose another --move-format or --game",
        audit.game()
    );
    let program = Program::new(args.protocol, args.command.remove(0), args.command);
    let (limits, bar) = (args.limits.limits(), progress::bar("auditing"));
    let (mut report, player) = match args.protocol {
        Protocol::Move => {
            let (report, player) = audit_player(&audit, &program, args.player, limits, advance(&bar))?;
            (report, Some(player))
        }
        _ => (audit_checker(&audit, &program, limits, advance(&bar))?, None),
    };
    drop(bar);
    for group in report.groups.iter_mut().chain(&mut report.slower) {
        // What one board does not show takes the whole audit.
        group.reproduce.get_or_insert_with(|| shell_command(std::env::args_os()));
    }
    let exit = Exit::agreed_if(report.agrees() && !player.as_ref().is_some_and(PlayerReport::finds_fault));
    let (judged, left_out) = (report.boards, report.left_out);
    output::print_as(args.json, &ProgramReport { report, player }, |out, all| {
        writeln!(out, "{}", all.report)?;
        all.player.iter().try_for_each(|player| write!(out, "{player}"))
    })?;
    let cause =
        if left_out > 0 { "a larger --budget or --sample buys more" } else { "there is none to ask about" };
    anyhow::ensure!(judged > 0, "no board could be judged: {cause}");
    Ok(exit)
}
