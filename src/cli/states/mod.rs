//! The commands with the table of a custom game, whose states are numbers.

mod input;
pub mod lookup;
pub mod row;

use crate::custom::file::CustomFile;

/// Refuses each of the `given` flags that is not among those that are `taken`, since the others are about boards.
pub fn refuse_others(table: &CustomFile, given: &[String], taken: &[&str]) -> anyhow::Result<()> {
    let others: Vec<_> = given.iter().map(String::as_str).filter(|flag| !taken.contains(flag)).collect();
    anyhow::ensure!(
        others.is_empty(),
        "{} is the table of a custom game, which holds results but no rules, so leave out {}. Moves and witnesses \
         come from noughts::custom::Table in Rust, or noughts.CustomTable in Python",
        table.origin(),
        others.join(" and ")
    );
    Ok(())
}
