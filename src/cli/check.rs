//! `noughts check`

use std::io::{self, Write};

use super::args::{GameArgs, TurnArgs};
use super::batch::{self, InputArgs};
use super::draw;
use super::output::{self, Exit, Screen};
use super::states;
use crate::table::Check;

/// Could this board arise in a legal game?
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  noughts check XXX/OO./... O.O/XXX/.O.
  noughts check --explain '["XOX","O O","XOX"]'
  noughts check --game connect-four --moves 4343434
  noughts check --file boards.csv --json"#)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Give a legal order of moves that ends on each valid board
    #[arg(long)]
    witness: bool,
    /// Go through the rules in order, and show what each finds
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    turn: TurnArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, given: &[String]) -> anyhow::Result<Exit> {
    if let Some(table) = args.game.custom()? {
        return states::lookup::run(table, args.input, given);
    }
    let referee = args.turn.apply(args.game.referee()?).witness(args.witness).explain(args.explain);
    let (json, screen) = (args.input.json, Screen::detect());
    batch::run(args.input, referee.game(), &args.turn, usize::MAX, |entry, is_alone, out| {
        let check = referee.check_entry(entry)?;
        let written =
            if json { output::write_json(out, &check) } else { write_plain(out, &check, is_alone, screen) };
        written.expect("writing to memory cannot fail");
        Ok(check)
    })
}

fn write_plain(out: &mut impl Write, check: &Check, is_alone: bool, screen: Screen) -> io::Result<()> {
    if is_alone && draw::fits_screen(check.board.game()) {
        writeln!(out, "{}", draw::highlighted(check, screen))?;
    }
    draw::write_verdict(out, check, screen)?;
    writeln!(out)?;
    for finding in check.explanation.iter().flatten() {
        let holds = finding.holds.map_or("-", |holds| if holds { "ok" } else { "broken" });
        writeln!(out, "  {:<11} {holds:<7} {}", finding.rule, finding.finds)?;
    }
    if let Some(moves) = &check.moves {
        writeln!(
            out,
            "  moves: {}",
            if moves.is_empty() { "none".to_owned() } else { draw::move_list(check.board.game(), moves) }
        )?;
    }
    Ok(())
}
