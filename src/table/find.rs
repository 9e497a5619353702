//! The places where a table may be.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use super::TableError;
use crate::game::Game;
use crate::generate::Generator;
use crate::os;
use crate::search::MAX_EXACT_CELLS;
use crate::store::{Medium, Origin, TableFile};

/// The file name and the bytes of each table in `data/`. Without the feature `openings`, those tables have no bytes.
pub const EMBEDDED: &[(&str, Option<&[u8]>)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The folder in which tables are looked for: `NOUGHTS_TABLES`, or else the platform's folder for data.
pub fn tables_folder() -> Option<PathBuf> {
    let named = std::env::var_os("NOUGHTS_TABLES").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(|| Some(directories::BaseDirs::new()?.data_dir().join("noughts")))
}

/// How the name of a whole table ends, and that of an opening table.
pub const WHOLE: &str = ".table";
pub const OPENING: &str = ".opening.table";

/// Where in the tables folder the whole table of `game` belongs, or its opening table of some `plies`.
pub fn default_path(game: Game, plies: Option<usize>) -> Option<PathBuf> {
    path_in_folder(game, plies.map_or(WHOLE, |_| OPENING))
}

fn path_in_folder(game: Game, suffix: &str) -> Option<PathBuf> {
    Some(tables_folder()?.join(format!("{game}{suffix}")))
}

/// Whether the feature `openings` is off, and would have built in a table of `game`.
pub fn is_opening_left_out(game: Game) -> bool {
    embedded(game, OPENING) == Some(None)
}

fn embedded(game: Game, suffix: &str) -> Option<Option<&'static [u8]>> {
    let name = format!("{game}{suffix}");
    EMBEDDED.iter().find(|&&(embedded, _)| embedded == name).map(|&(_, bytes)| bytes)
}

/// A number that changes when a table of `game` in the tables folder comes, goes or changes.
pub fn version_of_game(game: Game) -> u64 {
    version_of_files([WHOLE, OPENING].iter().filter_map(|suffix| path_in_folder(game, suffix)))
}

/// The same for these files.
pub fn version_of_files(paths: impl IntoIterator<Item = PathBuf>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        (fs::metadata(&path).ok().map(|file| (file.len(), os::last_change(&file))), path).hash(&mut hasher);
    }
    hasher.finish()
}

/// Opens the file of a table of any format.
pub fn open_file(path: &Path) -> Result<File, TableError> {
    // Opening a pipe would wait for its writer.
    let opened = fs::metadata(path).and_then(|found| match found.file_type() {
        kind if kind.is_file() => File::open(path),
        kind if kind.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("a table must be a regular file")),
    });
    opened.map_err(|cause| TableError::Unreadable { origin: Origin::File(path.to_owned()), cause })
}

impl TableFile {
    /// The table at `path`.
    pub fn at(path: &Path) -> Result<TableFile, TableError> {
        TableFile::in_medium(Box::new(open_file(path)?), Origin::File(path.to_owned()))
    }

    /// The table that has these `bytes`.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<TableFile, TableError> {
        TableFile::in_medium(Box::new(RwLock::new(bytes)), Origin::Memory)
    }

    /// A fresh table of a small game, made in memory.
    pub fn generated(game: Game) -> Result<TableFile, TableError> {
        TableFile::in_medium(Generator::new(game).in_memory()?, Origin::Memory)
    }

    /// The whole table of `game` from the first place that has one, or else its opening table. A damaged one
    /// is an error, not a reason to go on.
    pub fn for_game(game: Game) -> Result<TableFile, TableError> {
        TableFile::first_of(game, &[WHOLE, OPENING])
    }

    /// The same without the opening table.
    pub fn whole_for_game(game: Game) -> Result<TableFile, TableError> {
        TableFile::first_of(game, &[WHOLE])
    }

    /// Refuses a table of any game but `wanted`.
    pub fn expecting(self, wanted: Game) -> Result<TableFile, TableError> {
        match self.game() {
            found if found == wanted => Ok(self),
            found => Err(TableError::WrongGame { origin: self.origin().clone(), found, wanted }),
        }
    }

    fn first_of(game: Game, suffixes: &[&str]) -> Result<TableFile, TableError> {
        let is_absent =
            |error: io::Error| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
        let is_there = |path: &PathBuf| !fs::symlink_metadata(path).is_err_and(is_absent);
        for &suffix in suffixes {
            let embedded = embedded(game, suffix).flatten();
            // No file can hold more than a whole table, so none may spoil it.
            let path = path_in_folder(game, suffix).filter(|_| suffix == OPENING || embedded.is_none());
            let stored = path.filter(is_there).map(|path| TableFile::at(&path));
            let embedded = embedded.map(|bytes| TableFile::in_medium(Box::new(bytes), Origin::Embedded));
            if let Some(file) = deepest(game, embedded.into_iter().chain(stored))? {
                return Ok(file);
            }
        }
        if game.cell_count() <= MAX_EXACT_CELLS {
            TableFile::generated(game)
        } else {
            Err(TableError::Missing(game))
        }
    }

    /// The table in `medium`, which errors name by its `origin`.
    pub(crate) fn in_medium(medium: Box<dyn Medium>, origin: Origin) -> Result<TableFile, TableError> {
        TableFile::open(medium, origin.clone()).map_err(|error| TableError::reading(&origin, error))
    }
}

/// The table that keeps the most plies, and of two alike the later. All must be sound, and of `game`.
fn deepest(
    game: Game,
    files: impl Iterator<Item = Result<TableFile, TableError>>,
) -> Result<Option<TableFile>, TableError> {
    let files: Vec<_> = files.map(|file| file?.expecting(game)).collect::<Result<_, _>>()?;
    Ok(files.into_iter().max_by_key(TableFile::kept_plies))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_does_not_hide_a_deeper_one() {
        let (game, folder) = ("3x3k3-gravity".parse().unwrap(), tempfile::tempdir().unwrap());
        let table = |(name, plies)| {
            Generator::new(game).plies(plies).write(folder.path().join(name)).unwrap();
            TableFile::at(&folder.path().join(name))
        };
        for (tables, chosen) in
            [([("a", 4), ("b", 2)], "a"), ([("c", 2), ("d", 4)], "d"), ([("e", 2), ("f", 2)], "f")]
        {
            let file = deepest(game, tables.into_iter().map(table)).unwrap().unwrap();
            assert_eq!(file.origin(), &Origin::File(folder.path().join(chosen)));
        }
    }
}
