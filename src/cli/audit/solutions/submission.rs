//! One student's source, with the files beside it that it needs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use encoding_rs::UTF_8;

use super::language::{CS50, Language, has_extension};
use super::{cs50, scan};

const MAX_SOURCE_BYTES: u64 = 1 << 20;
/// More than any solution needs.
const MAX_PARTS: usize = 100;

pub const HEADERS: &[&str] = &["h", "hpp", "hh", "hxx"];

/// Folders that tools make. Hidden ones are passed over too.
const GENERATED: [&str; 4] = ["__MACOSX", "__pycache__", "node_modules", "venv"];

/// A file to grade.
pub struct Submission {
    pub path: PathBuf,
    pub source: Result<Source, NoSource>,
}

pub struct Source {
    pub text: String,
    pub language: &'static Language,
    /// Whether it is CS50's whole game, and no solution of LeetCode 794.
    pub is_whole_game: bool,
    pub parts: Vec<Part>,
}

/// A header or a module that a source names.
pub struct Part {
    /// From the source's folder.
    pub path: PathBuf,
    pub text: String,
}

/// Why there is nothing to run.
#[derive(Debug, thiserror::Error)]
pub enum NoSource {
    #[error("cannot read it: {0}")]
    Unreadable(#[from] io::Error),
    #[error("its name ends in none of {}", Language::extensions())]
    UnknownLanguage,
    #[error("it holds no file that ends in one of {}", Language::extensions())]
    EmptyFolder,
    #[error("it is a link, which is followed only if it is the one path that you give")]
    Link,
}

impl Submission {
    pub fn read(path: PathBuf) -> Submission {
        Submission { source: Source::read(&path), path }
    }

    pub fn is_whole_game(&self) -> bool {
        self.source.as_ref().is_ok_and(|source| source.is_whole_game)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

impl Source {
    fn read(file: &Path) -> Result<Source, NoSource> {
        fs::metadata(file)?;
        let by_name = Language::of(file).ok_or(NoSource::UnknownLanguage)?;
        let text = read_text(file)?;
        let is_whole_game = CS50.is_that_of(file) && cs50::is_implemented_by(&text);
        let language = if is_whole_game { &CS50 } else { by_name.or_cpp(file, &text) };
        let parts = find_parts(file, &text, language);
        Ok(Source { text, language, is_whole_game, parts })
    }

    /// Its own text, and then that of each part.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [&*self.text].into_iter().chain(self.parts.iter().map(|part| &*part.text))
    }
}

/// Whether `text` is somebody's answer to the assignment, even under a wrong name.
pub fn is_attempt(text: &str) -> bool {
    let signs =
        [scan::defines_function, scan::misspells_function, scan::has_solution_class, cs50::is_implemented_by];
    signs.iter().any(|sign| sign(text))
}

/// The files in and below the folder of `file` that it imports, and those that they import.
///
/// A whole class may share that folder with the teacher's own files. So only source files count, and no link
/// and no module that is an attempt of its own.
fn find_parts(file: &Path, text: &str, language: &Language) -> Vec<Part> {
    let folder = Path::new(".").join(file).with_file_name("");
    let (mut parts, mut imports) = (Vec::new(), language.imports_in(text));
    let mut candidates = visible_entries(&folder).unwrap_or_default();
    candidates.retain(|path| path.file_name() != file.file_name());
    while let Some(place) = candidates.iter().position(|path| is_imported(path, &imports))
        && parts.len() < MAX_PARTS
    {
        let path = candidates.remove(place);
        let is_header = language.has_headers() && has_extension(&path, HEADERS);
        if path.is_symlink() {
            continue;
        } else if path.is_dir() {
            candidates.extend(visible_entries(&path).unwrap_or_default());
        } else if (is_header || language.is_that_of(&path))
            && let (Ok(text), Ok(path)) = (read_text(&path), path.strip_prefix(&folder))
            && (is_header || !is_attempt(&text))
        {
            imports += &language.imports_in(&text);
            parts.push(Part { path: path.into(), text });
        }
    }
    parts
}

fn is_imported(path: &Path, imports: &str) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    // These two stand for their folder.
    ["__init__", "index"].contains(&&*stem) || scan::mentions(imports, &stem)
}

pub fn read_text(file: &Path) -> io::Result<String> {
    let found = fs::metadata(file)?;
    if !found.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if found.len() > MAX_SOURCE_BYTES {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    // A byte-order mark overrides it. What else is not UTF-8 does no harm in a comment or a message.
    Ok(UTF_8.decode(&fs::read(file)?).0.into_owned())
}

pub fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && !GENERATED.iter().any(|it| name == it));
    names.sort();
    Ok(names.iter().map(|name| folder.join(name)).collect())
}
