//! Runs the command in a folder of its own, away from the user's tables.

use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use noughts::internal::TableFile;
use noughts::{Board, Game, Generator, Player, Table};
use serde_json::Value;
use tempfile::TempDir;

pub const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

pub fn game(name: &str) -> Game {
    name.parse().unwrap()
}

/// A table generated in memory, which no tables folder has a say in.
pub fn fresh_table(name: &str) -> Table {
    TableFile::generated(game(name)).unwrap().try_into().unwrap()
}

/// Every way to fill the cells.
pub fn every_board(game: Game) -> impl Iterator<Item = Board> {
    (0..3usize.pow(game.cell_count() as u32)).map(move |number| {
        let digits = (0..game.cell_count()).map(|cell| number / 3usize.pow(cell as u32) % 3);
        Board::from_cells(game, digits.map(|digit| [None, Some(Player::X), Some(Player::O)][digit])).unwrap()
    })
}

/// The command that Cargo has built, or what CI puts in its place: a copy for another user, or a script that
/// starts an emulator.
pub fn executable() -> PathBuf {
    std::env::var_os("NOUGHTS_UNDER_TEST").map_or(env!("CARGO_BIN_EXE_noughts").into(), PathBuf::from)
}

/// Waits for another process to bring something about.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let mut looks = (0..20_000).inspect(|_| std::thread::sleep(Duration::from_millis(5)));
    assert!(looks.any(|_| condition()), "it never happened");
}

/// A temporary working folder, with its own tables folder inside.
pub struct Sandbox(TempDir);

/// What a run of the command left.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Writes the file `table`, and gives its bytes.
    pub fn generate(&self, generator: &Generator) -> Vec<u8> {
        generator.write(self.path("table")).unwrap();
        self.read("table")
    }

    /// The command with these arguments, for tests that manage the process themselves.
    pub fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(executable());
        command.args(args).current_dir(self.0.path()).env("NOUGHTS_TABLES", self.path("tables"));
        command
    }

    /// Runs the command with the words of `line`.
    pub fn run(&self, line: &str) -> Ran {
        self.run_with(&line.split_whitespace().collect::<Vec<_>>(), "")
    }

    pub fn run_with(&self, args: &[&str], input: impl Into<Vec<u8>>) -> Ran {
        let output = Command::from_std(self.command(args)).write_stdin(input).output().unwrap();
        Ran {
            code: output.status.code().expect("the command ends without a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Asserts exit 2, with a message that has `words` in it.
    #[track_caller]
    pub fn fails_with(self, words: &str) -> Ran {
        assert!(self.stderr.contains(words), "expected {words:?} in {self:#?}");
        self.exits(2)
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one line of JSON on standard output.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not one JSON value: {self:#?}"))
    }
}
