//! The file named by `-o`, which appears whole or not at all.
//!
//! `atomic-write-file` would refuse a folder that cannot be read or synced, such as a drop box or an SMB share.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::os;
use crate::store::{Target, draft_in, folder_of, replace};

#[derive(Debug)]
pub enum OutputFile {
    /// Nothing changes at its path before [`commit`](Self::commit). On Linux the draft has no name until then,
    /// so no signal can leave it behind.
    Whole { draft: File, name: Option<TempPath>, target: PathBuf },
    /// A device, a pipe, or a file that is open already.
    Stream(File),
}

impl OutputFile {
    /// Starts to write `path`, which may not be one of `inputs`.
    pub fn create(path: &Path, inputs: &[&Path]) -> io::Result<OutputFile> {
        let Target::File(target) = Target::of(path)? else {
            return File::options().append(true).open(path).map(OutputFile::Stream);
        };
        // Comparing opens both, and opening a pipe would wait for its writer.
        let is_target =
            |input: &&Path| input.is_file() && same_file::is_same_file(input, &target).unwrap_or(false);
        if inputs.iter().any(is_target) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is also an input"));
        }
        if let Some(draft) = system::nameless_file(folder_of(&target)) {
            return Ok(OutputFile::Whole { draft, name: None, target });
        }
        let (draft, name) = draft_in(folder_of(&target))?.into_parts();
        Ok(OutputFile::Whole { draft, name: Some(name), target })
    }

    pub fn stdout() -> io::Result<OutputFile> {
        system::stdout_file().map(OutputFile::Stream)
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> io::Result<()> {
        let OutputFile::Whole { draft, name, target } = self else { return Ok(()) };
        let mut name = match name {
            Some(name) => name,
            None => {
                // The long wait comes while a signal still leaves nothing behind.
                os::sync(&draft)?;
                let give_name = |name: &Path| system::give_name(&draft, name);
                tempfile::Builder::new().make_in(folder_of(&target), give_name)?.into_temp_path()
            }
        };
        replace(&draft, &name, &target)?;
        name.disable_cleanup(true);
        Ok(())
    }

    /// The bytes that can be written to it. A pipe or a device takes any number.
    pub fn room(&self) -> io::Result<u64> {
        match self {
            OutputFile::Whole { target, .. } => os::machine::disk(folder_of(target), 0),
            OutputFile::Stream(file) if file.metadata().is_ok_and(|found| found.is_file()) => {
                let limits = [system::free_space_beside(file)?, os::process_limits().file_size];
                Ok(limits.into_iter().flatten().min().unwrap_or(u64::MAX))
            }
            OutputFile::Stream(_) => Ok(u64::MAX),
        }
    }

    pub fn as_file(&self) -> &File {
        let (OutputFile::Whole { draft: file, .. } | OutputFile::Stream(file)) = self;
        file
    }
}
