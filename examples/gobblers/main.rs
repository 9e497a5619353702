//! Solves Gobblet Gobblers, which takes under a minute and 2 GB of memory.
//!
//! `cargo run --release --example gobblers -- [--two-sizes] [--stay-put] [FILE]` plays a smaller variant, or saves
//! the table.

mod rules;

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Instant;

use noughts::custom::{Error, Generator, Rules};
use rules::Gobblers;

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let (mut sizes, mut pieces_move, mut file) = (3, true, None);
    for argument in std::env::args().skip(1) {
        match argument.as_str() {
            "--two-sizes" => sizes = 2,
            "--stay-put" => pieces_move = false,
            _ if file.is_none() && !argument.starts_with('-') => file = Some(argument),
            _ => return Err("the arguments are [--two-sizes] [--stay-put] [FILE]".into()),
        }
    }
    Ok(match (sizes, pieces_move) {
        (2, false) => solve(Gobblers::<2, false>, file),
        (2, true) => solve(Gobblers::<2, true>, file),
        (_, false) => solve(Gobblers::<3, false>, file),
        (_, true) => solve(Gobblers::<3, true>, file),
    }?)
}

fn solve(rules: impl Rules, file: Option<String>) -> Result<(), Error> {
    let mut shown = Instant::now();
    let table = Generator::new(rules).generate_watched(|progress| {
        if shown.elapsed().as_secs() >= 5 {
            eprintln!("{progress}");
            shown = Instant::now();
        }
        ControlFlow::Continue(())
    })?;
    println!("{}", table.stats());
    file.map_or(Ok(()), |file| table.save(file))
}
