//! The folder in which a source is built, and the words of the commands that do so.

use std::ffi::{OsStr, OsString};
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::{fs, io};

use super::scan;
use super::submission::Source;
use crate::game::Game;

/// The folder for a solution's headers and modules.
const PARTS: &str = "parts";

/// A source in its folder, and what the names in its language's commands stand for.
pub struct BuildFolder<'a> {
    pub game: Game,
    pub source: &'a Source,
    /// The folder that it is built in.
    pub folder: &'a Path,
}

impl BuildFolder<'_> {
    /// Puts the source, its parts and the harness in the folder.
    pub fn fill(&self) -> io::Result<()> {
        let BuildFolder { source: Source { text, language, parts, .. }, folder, .. } = self;
        fs::write(folder.join(language.source), language.adapted(text))?;
        for part in parts {
            let path = folder.join(PARTS).join(&part.path);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, language.adapted(&part.text))?;
        }
        language.harness.iter().try_for_each(|(name, content)| fs::write(folder.join(name), content))
    }

    /// Those of a command that may take so much `memory`.
    pub fn words(&self, words: &str, memory: u64) -> impl Iterator<Item = OsString> {
        words.split(' ').map(move |word| match Vec::from_iter(word.split(['{', '}']))[..] {
            [before, name, after] => {
                let after = after.replace('/', MAIN_SEPARATOR_STR);
                OsString::from_iter([OsStr::new(before), &self.value(name, memory), OsStr::new(&after)])
            }
            _ => word.into(),
        })
    }

    fn value(&self, name: &str, memory: u64) -> OsString {
        match name {
            "rows" => self.game.rows().to_string().into(),
            "cols" => self.game.cols().to_string().into(),
            // A heap of more than a terabyte is one that the JVM may fail to map.
            "memory" => format!("{}k", memory.min(1 << 40) >> 10).into(),
            "class" => self.source.texts().find_map(scan::enclosing_class).unwrap_or("Solution").into(),
            "folder" => self.folder.into(),
            "parts" => self.folder.join(PARTS).into(),
            _ => unreachable!("no command has {{{name}}}"),
        }
    }
}
