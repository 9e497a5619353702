//! Where a submission or its compiler runs, and what it may take.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use super::Budget;
use crate::cli::process::confine::{self, Policy, PrivateFolder, Readable};

/// The most bytes in all of a submission's files, its compiler's output among them.
pub(super) const DISK: u64 = 128_000_000;

#[derive(Clone, Debug)]
pub struct Sandbox {
    /// The submission's own folder, the only one in which it can write.
    pub folder: PathBuf,
    /// Its environment, less the variables that name its working folder.
    pub environment: Vec<(&'static str, OsString)>,
    /// The bytes that it may have resident.
    pub memory: u64,
    /// The bytes that its runtime may allocate beyond that, and leave untouched.
    pub reserve: u64,
    pub budget: Arc<Budget>,
    /// How many times the usual timeout it has for the empty board.
    pub empty_board_factor: u32,
    pub is_compiler: bool,
    /// What else it may read. Without this it is not confined, and only the monitor limits it.
    pub readable: Option<Readable>,
}

impl Sandbox {
    /// The command that runs `command` in here, and the folder in which it starts. That is new for each run, so
    /// that a submission which makes a file as it loads can be loaded again.
    pub(super) fn enclose(&self, mut command: Command) -> io::Result<(Command, PrivateFolder)> {
        let working = PrivateFolder::new_in(&self.folder)?;
        command.current_dir(working.path()).env_clear().envs(self.environment.iter().cloned());
        command.envs(["HOME", "TMPDIR", "TEMP"].map(|name| (name, working.path())));
        let Some(readable) = self.readable.clone() else { return Ok((command, working)) };
        let policy = Policy {
            readable,
            writable: self.folder.clone().into(),
            allocation: self.memory.saturating_add(self.reserve),
            file_size: DISK,
            is_compiler: self.is_compiler,
        };
        Ok((confine::confined(&command, &policy)?, working))
    }
}
