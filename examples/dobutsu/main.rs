//! Solves Dobutsu shogi, which takes under a minute and 4 GB of memory.
//!
//! `cargo run --release --example dobutsu -- [FILE]` also saves the table.

mod rules;

use std::error::Error;

use noughts::custom::Table;
use rules::Dobutsu;

fn main() -> Result<(), Box<dyn Error>> {
    let table = Table::generate(Dobutsu)?;
    let (stats, ongoing, over) = (table.stats(), table.stats().unfinished, table.stats().finished);
    println!("{stats}");
    println!(
        "{} are unfinished. The player to move wins {}, loses {} and draws {}.",
        ongoing.total(),
        ongoing.wins + over.wins,
        ongoing.losses + over.losses,
        ongoing.draws + over.draws
    );
    if let Some(file) = std::env::args_os().nth(1) {
        table.save(file)?;
    }
    Ok(())
}
