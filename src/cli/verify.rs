//! `noughts verify`

use std::io::{self, Write};

use super::args::GameArgs;
use super::output::{self, Exit};
use super::progress::{self, advance};
use crate::audit::verify::custom::verify_custom;
use crate::audit::verify::{EntrySample, Verification, verify};
use crate::text::{Counted, Escaped, Thousands};

/// Check a table for damage
#[derive(clap::Args)]
#[command(after_help = "Examples:
  noughts verify --deep
  noughts verify --table big.table

A damaged table is an error, with exit status 2.")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Also check entries against their neighbours: all of them, or a sample in a whole table above 16 cells.
    /// In an opening table, check a sample of the last ply against the search too
    #[arg(long)]
    deep: bool,
    /// The size of that sample [default: 200000, or fewer where a search is long]
    #[arg(long, value_name = "N", requires = "deep", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// The seed of that sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "deep")]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let bar = progress::bar("verifying");
    let (origin, verification) = if let Some(file) = args.game.custom()? {
        if args.deep {
            output::report(
                "note: --deep adds nothing for a custom game, since only its own program has its rules",
            );
        }
        (file.origin().clone(), verify_custom(&file, advance(&bar))?)
    } else {
        let file = args.game.find()?;
        let deep = args.deep.then_some(EntrySample { size: args.sample, seed: args.seed });
        (file.origin().clone(), verify(file, deep, advance(&bar))?)
    };
    drop(bar);
    output::print_as(args.json, &verification, write_plain)?;
    match verification.damage.first() {
        Some(first) => anyhow::bail!("{origin} is damaged: {first}; generate it again"),
        None => Ok(Exit::Agreed),
    }
}

fn write_plain(out: &mut dyn Write, verification: &Verification) -> io::Result<()> {
    let Verification { game, sound, pages, entries, exhaustive, searched, damaged, damage } = verification;
    let game = Escaped::new(game);
    if !sound {
        writeln!(out, "{game}: {}", Counted(*damaged, "damaged part"))?;
        damage.iter().try_for_each(|part| writeln!(out, "  {part}"))?;
        return match damaged - damage.len() as u64 {
            0 => Ok(()),
            more => writeln!(out, "  and {} more", Thousands(more)),
        };
    }
    writeln!(out, "{game}: the checksums of the header and of all {} pages hold", Thousands(*pages))?;
    if *entries > 0 {
        let which = if *exhaustive { "all" } else { "a sample of" };
        writeln!(out, "{game}: {which} {} entries agree with their neighbours", Thousands(*entries))?;
    }
    if *searched > 0 {
        writeln!(out, "{game}: a sample of {} of the last ply agrees with the search", Thousands(*searched))?;
    }
    Ok(())
}
