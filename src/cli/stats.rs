//! `noughts stats`

use std::fmt::Display;
use std::io::{self, Write};

use super::args::GameArgs;
use super::output::{self, Exit};
use crate::custom;
use crate::game::Game;
use crate::store::{Split, Stats};
use crate::table::Tablebase;
use crate::text::{Counted, Thousands};

/// Show what a table holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  noughts stats
  noughts stats --game 4x4k4 --json
  noughts stats --game connect-four")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    match args.game.custom()? {
        Some(file) => output::print_as(args.json, file.checked()?.stats(), write_custom)?,
        None => output::print_as(args.json, &Tablebase::new(args.game.find()?)?.stats()?, write_stats)?,
    }
    Ok(Exit::Agreed)
}

/// The game in words, since Connect Four papers write the width first.
pub fn describe(game: Game) -> String {
    format!(
        "{game} ({}, {}, {} in a line)",
        Counted(game.rows() as u64, "row"),
        Counted(game.cols() as u64, "column"),
        game.k()
    )
}

pub fn write_headline(out: &mut dyn Write, stats: &Stats) -> io::Result<()> {
    let (game, positions) = (describe(stats.game), Thousands(stats.positions));
    let result = stats.value.winner().map_or_else(|| "a draw".to_owned(), |winner| format!("{winner} wins"));
    let length =
        stats.plies.map(|plies| format!(" in {}", Counted(plies as u64, "move"))).unwrap_or_default();
    writeln!(out, "{game}: {positions} positions, {result}{length} under perfect play")
}

fn write_stats(out: &mut dyn Write, stats: &Stats) -> io::Result<()> {
    write_headline(out, stats)?;
    if let Some(classes) = stats.up_to_symmetry {
        writeln!(out, "{} up to symmetry", Thousands(classes))?;
    }
    if let Some(plies) = stats.kept_plies {
        writeln!(out, "an opening table: it keeps the boards of up to {}", Counted(plies as u64, "mark"))?;
    }
    let Stats { positions, ref by_ply, finished, .. } = *stats;
    let mut rows = FigureRows::new(out, stats.games.map_or(0, Split::total).max(positions));
    rows.row("\n      ply", &["positions", "X wins", "O wins", "draw"])?;
    for (ply, &positions) in by_ply.iter().enumerate() {
        rows.count(ply, positions, stats.values_by_ply.get(ply).copied())?;
    }
    rows.count("all", positions, stats.all_by_value())?;
    rows.row("\n         ", &["all", "X won", "O won", "drawn"])?;
    rows.count("finished", finished.total(), Some(finished))?;
    stats.games.map_or(Ok(()), |games| rows.count("games", games.total(), Some(games)))
}

fn write_custom(out: &mut dyn Write, stats: &custom::Stats) -> io::Result<()> {
    writeln!(out, "{stats}")?;
    writeln!(out, "the longest win or loss takes {}", Counted(stats.longest.into(), "move"))?;
    let mut rows = FigureRows::new(out, stats.positions);
    rows.row("\n  to move", &["positions", "wins", "loses", "draws"])?;
    for (label, counts) in [("ongoing", stats.unfinished), ("finished", stats.finished)] {
        rows.row(label, &[counts.total(), counts.wins, counts.losses, counts.draws].map(Thousands))?;
    }
    Ok(())
}

/// Rows of figures in columns of one width.
struct FigureRows<'a> {
    out: &'a mut dyn Write,
    width: usize,
}

impl FigureRows<'_> {
    fn new(out: &mut dyn Write, largest: u64) -> FigureRows<'_> {
        FigureRows { out, width: Thousands(largest).to_string().len().max(9) + 2 }
    }

    /// A `total`, and its parts by result if those are known.
    fn count(&mut self, label: impl Display, total: u64, split: Option<Split>) -> io::Result<()> {
        let parts = split.into_iter().flat_map(|split| [split.x, split.o, split.draw]);
        self.row(label, &[total].into_iter().chain(parts).map(Thousands).collect::<Vec<_>>())
    }

    fn row(&mut self, label: impl Display, columns: &[impl Display]) -> io::Result<()> {
        let columns: String = columns.iter().map(|column| format!("{column:>0$}", self.width)).collect();
        writeln!(self.out, "{label:>9}{columns}")
    }
}
