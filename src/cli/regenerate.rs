//! `noughts generate --check`: a stored table against a fresh one.

use std::path::Path;

use anyhow::Context;
use serde::Serialize;

use super::output::{self, Exit};
use crate::game::Game;
use crate::generate::coverage::Coverage;
use crate::generate::{GenerateError, Generated};
use crate::store::{Encoding, TableFile};
use crate::table::TableError;
use crate::text::{Escaped, serialize_path};

#[derive(Serialize)]
struct Comparison<'a> {
    game: Game,
    #[serde(serialize_with = "serialize_path")]
    path: &'a Path,
    agrees: bool,
    difference: Option<String>,
}

/// Compares the table at `path` with the one that `write` makes, compressed if it is told to.
pub fn check(
    path: &Path,
    game: Game,
    plies: Option<usize>,
    write: impl FnOnce(&Path, bool) -> Result<Generated, GenerateError>,
    json: bool,
) -> anyhow::Result<Exit> {
    let difference = match find_difference(path, game, plies, write).map_err(anyhow::Error::downcast) {
        Ok(difference) => difference,
        Err(Ok(TableError::Damaged { damage, .. })) => Some(damage.to_string()),
        Err(Ok(TableError::Foreign(_))) => Some("it is not a noughts table".to_owned()),
        Err(Ok(error)) => return Err(error.into()),
        Err(Err(error)) => return Err(error),
    };
    let comparison = Comparison { game, path, agrees: difference.is_none(), difference };
    output::print_as(json, &comparison, |out, comparison| match &comparison.difference {
        None => writeln!(out, "{} holds what a fresh table of {game} does", Escaped::path(path)),
        Some(how) => writeln!(out, "{} differs from a fresh table of {game}: {how}", Escaped::path(path)),
    })?;
    Ok(Exit::agreed_if(comparison.agrees))
}

fn find_difference(
    path: &Path,
    game: Game,
    plies: Option<usize>,
    write: impl FnOnce(&Path, bool) -> Result<Generated, GenerateError>,
) -> anyhow::Result<Option<String>> {
    let stored = TableFile::at(path)?;
    let held = Coverage::of(&stored);
    if held != Coverage::new(game, plies) {
        return Ok(Some(format!("it is {held}")));
    }
    let folder = tempfile::tempdir().context("cannot make a temporary folder for the fresh table")?;
    let fresh = folder.path().join("table");
    write(&fresh, stored.header().encoding() != Encoding::Raw)?;
    let fresh = TableFile::at(&fresh)?;

    let (old, new) = (stored.header(), fresh.header());
    if let Some(ply) = old.plies.iter().zip(&new.plies).position(|(old, new)| old != new) {
        return Ok(Some(format!("it has other counts of the positions with {ply} marks")));
    }
    if old.seal() != new.seal() {
        return Ok(Some("its entries are in another order".to_owned()));
    }
    // Their bytes would differ with the version of zstd.
    let mut contents = [Vec::new(), Vec::new()];
    for number in 0..fresh.page_count() {
        for (file, content) in [&stored, &fresh].into_iter().zip(&mut contents) {
            file.read_page(&file.page(number), content)
                .map_err(|error| TableError::reading(file.origin(), error))?;
        }
        if contents[0] != contents[1] {
            return Ok(Some(format!("page {number} has other entries")));
        }
    }
    Ok(None)
}
