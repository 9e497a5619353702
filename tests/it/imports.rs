//! What is audited against each other shares no code, or one bug could pass both sides.

use std::fs;
use std::path::{Path, PathBuf};

/// The files under `path` whose code has the name `banned`, outside comments and strings.
fn files_naming(path: &Path, banned: &str) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| files_naming(&entry.unwrap().path(), banned))
            .collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let code =
        text.lines().filter_map(|line| line.split("//").next()).flat_map(|line| line.split('"').step_by(2));
    let mut words =
        code.flat_map(|code| code.split(|char: char| !char.is_alphanumeric() && !"_:.".contains(char)));
    let is_used = words.any(|word| format!("::{word}::").contains(&format!("::{banned}::")));
    Vec::from_iter(is_used.then(|| path.to_owned()))
}

fn assert_independent(parts: &[&str], banned: &[&str]) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for name in banned {
        assert!(!files_naming(&source, name).is_empty(), "nothing is called {name} any more");
        for part in parts {
            assert_eq!(files_naming(&source.join(part), name), [] as [PathBuf; 0], "these use {name}");
        }
    }
}

#[test]
fn tables_are_made_and_stored_without_the_rules() {
    assert_independent(&["game", "index", "store", "generate"], &["rules", "Referee"]);
}

#[test]
fn the_rules_use_neither_a_table_nor_the_lines_of_the_generator() {
    assert_independent(&["rules"], &["Geometry", "crate::index", "crate::store", "crate::table"]);
}

#[test]
fn how_a_file_is_read_is_guessed_without_the_answers() {
    assert_independent(&["reader/sniff", "reader/label"], &["rules", "Referee", "crate::table"]);
}
