//! Which files get a row.
//!
//! A student must not drop out unseen, so whatever may be a submission gets one. A file is skipped only if it is
//! no source at all, or plainly serves a solution beside it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::language::{Language, has_extension};
use super::scan;
use super::submission::{HEADERS, NoSource, Source, Submission, is_attempt, read_text, visible_entries};

#[rustfmt::skip]
const OTHER_LANGUAGES: &[&str] = &[
    "clj", "cs", "dart", "erl", "ex", "exs", "f90", "fs", "go", "groovy", "hs", "ipynb", "jl", "jsx", "kt", "kts",
    "lisp", "lua", "m", "ml", "nim", "pas", "php", "pl", "py2", "py3", "pyw", "r", "rb", "rkt", "rs", "scala", "scm",
    "swift", "ts", "tsx", "vb", "zig",
];
const ARCHIVES: &[&str] = &["zip", "7z", "rar", "tar", "tgz", "gz"];

/// Files that run a solution, and files that only make a folder a package.
const RUNNERS: [&str; 5] = ["main", "run", "runner", "driver", "app"];
const SCAFFOLDING: [&str; 2] = ["__init__", "conftest"];

const TEST_FOLDERS: [&str; 3] = ["test", "tests", "__tests__"];
/// Folders of a project, which are not named after a student.
const PROJECT_FOLDERS: [&str; 9] =
    ["assets", "bin", "build", "data", "doc", "docs", "include", "out", "target"];

/// What some files and folders stand for.
pub struct Class {
    pub submissions: Vec<Submission>,
    /// The other files.
    pub skipped: Vec<PathBuf>,
}

/// A file or a folder that may get a row.
struct Entry {
    submission: Submission,
    /// How many folders down from an argument it was found: 0 if it is the argument.
    depth: usize,
}

impl Class {
    pub fn gather(paths: &[PathBuf]) -> Class {
        let mut entries = Vec::new();
        for path in paths {
            // A student's link may lead to anything, and several paths may come from a pattern such as `class/*`.
            walk(path.clone(), 0, paths.len() == 1, &mut entries);
        }
        let solutions = Vec::from_iter(entries.iter().filter(|it| it.is_solution()).map(|it| &it.submission));
        let mut has_row = Vec::from_iter(entries.iter().map(|entry| entry.deserves_row(&solutions)));
        // A folder needs no row if one of its entries has one. Those follow it.
        for (place, folder) in entries.iter().enumerate().rev().filter(|(_, entry)| entry.is_folder()) {
            let mut inside = (place + 1..entries.len()).take_while(|&it| entries[it].depth > folder.depth);
            has_row[place] &= !inside.any(|it| has_row[it]);
        }
        let mut class = Class { submissions: Vec::new(), skipped: Vec::new() };
        for (entry, has_row) in entries.into_iter().zip(has_row) {
            if has_row {
                class.submissions.push(entry.submission);
            } else if !entry.is_folder() {
                class.skipped.push(entry.submission.path);
            }
        }
        class
    }
}

fn walk(path: PathBuf, depth: usize, follows_link: bool, entries: &mut Vec<Entry>) {
    let mut add =
        |path, cause| entries.push(Entry { submission: Submission { path, source: Err(cause) }, depth });
    if path.is_symlink() && !follows_link {
        return add(path, NoSource::Link);
    }
    if !path.is_dir() {
        return entries.push(Entry { submission: Submission::read(path), depth });
    }
    match visible_entries(&path) {
        Ok(inside) => {
            add(path, NoSource::EmptyFolder);
            inside.into_iter().for_each(|path| walk(path, depth + 1, false, entries));
        }
        Err(error) => add(path, error.into()),
    }
}

impl Entry {
    fn is_folder(&self) -> bool {
        matches!(self.submission.source, Err(NoSource::EmptyFolder))
    }

    fn is_solution(&self) -> bool {
        self.submission.source.as_ref().is_ok_and(|source| {
            source.is_whole_game
                || scan::defines_function(&source.text)
                || (source.texts().any(scan::defines_function)
                    && !scan::is_test_name(&stem(&self.submission.path)))
        })
    }

    fn deserves_row(&self, solutions: &[&Submission]) -> bool {
        if self.is_solution() {
            return true;
        }
        let (path, folder) = (&self.submission.path, self.submission.folder());
        let beside = Vec::from_iter(solutions.iter().copied().filter(|it| it.folder() == folder));
        match &self.submission.source {
            Ok(source) => is_attempt(&source.text) || !self.serves_one_of(source, solutions),
            Err(NoSource::UnknownLanguage) if has_extension(path, HEADERS) => {
                let is_used = solutions.iter().any(|solution| is_part_of(path, solution));
                let is_lone = self.depth == 0 && beside.is_empty();
                !is_used && (is_lone || read_text(path).is_ok_and(|text| scan::defines_function(&text)))
            }
            Err(NoSource::UnknownLanguage) => self.depth == 0 || self.may_hold_a_solution(&beside),
            Err(NoSource::EmptyFolder) => {
                let mut usual_names = PROJECT_FOLDERS.iter().chain(&TEST_FOLDERS);
                let in_argument = solutions.iter().filter(|it| it.path.starts_with(folder)).count();
                let is_of_project =
                    (beside.len(), in_argument) == (1, 1) || usual_names.any(|name| path.ends_with(name));
                self.depth == 0 || (self.depth == 1 && !is_of_project)
            }
            Err(NoSource::Link | NoSource::Unreadable(_)) => true,
        }
    }

    /// Whether it is a test, a runner or a module of a solution in its project.
    fn serves_one_of(&self, source: &Source, solutions: &[&Submission]) -> bool {
        let (path, name) = (&self.submission.path, stem(&self.submission.path));
        let mut folders = path.ancestors().skip(1).take(self.depth.max(2) - 1);
        let test_folder = folders.find(|folder| TEST_FOLDERS.iter().any(|name| folder.ends_with(name)));
        let project = test_folder.unwrap_or(path).parent().unwrap_or(path);
        let near = Vec::from_iter(solutions.iter().filter(|it| it.path.starts_with(project)));

        let signs = [
            scan::is_test_name(&name) || RUNNERS.contains(&&*name.to_lowercase()) || test_folder.is_some(),
            scan::uses_test_framework(&source.text),
            scan::mentions(&source.text, scan::FUNCTION)
                || near
                    .iter()
                    .map(|it| stem(&it.path))
                    .any(|it| it != name && scan::mentions(&source.text, &it)),
        ];
        // One sign alone may be a student's own choice of a name or a tool.
        let is_test = signs.into_iter().filter(|&sign| sign).count() > 1 || SCAFFOLDING.contains(&&*name);
        // In a folder that students share, a module may as well be a classmate's misnamed solution.
        let is_own = |solution: &&Submission| {
            let is_cs50_project = solution.path == path.with_file_name("tictactoe.py");
            (is_cs50_project || is_part_of(path, solution))
                && solutions.iter().all(|it| it.folder() != solution.folder() || it.path == solution.path)
        };
        (is_test && !near.is_empty()) || solutions.iter().any(is_own)
    }

    /// For a file whose name is that of no language that is graded.
    fn may_hold_a_solution(&self, beside: &[&Submission]) -> bool {
        let (path, name) = (&self.submission.path, stem(&self.submission.path));
        let is_backup = |it: &&Submission| path.to_string_lossy().starts_with(&*it.path.to_string_lossy());
        if beside.iter().any(is_backup) || name.eq_ignore_ascii_case("readme") {
            false
        } else if has_extension(path, ARCHIVES) {
            let is_unpacked_here = self.depth > 1 && beside.len() == 1;
            !is_unpacked_here && !path.with_file_name(name.trim_end_matches(".tar")).is_dir()
        } else {
            has_extension(path, OTHER_LANGUAGES)
                || Language::of(Path::new(&*name)).is_some()
                || read_text(path).is_ok_and(|text| !text.contains('\0') && is_attempt(&text))
        }
    }
}

fn is_part_of(path: &Path, solution: &Submission) -> bool {
    let mut parts = solution.source.iter().flat_map(|source| &source.parts);
    parts.any(|part| solution.folder().join(&part.path) == path)
}

fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}
