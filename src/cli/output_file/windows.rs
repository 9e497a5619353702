//! Output files on Windows. `unix.rs` says what each function is for.

use std::fs::File;
use std::io;
use std::path::Path;

pub fn nameless_file(_: &Path) -> Option<File> {
    None
}

pub fn give_name(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Only a path can be asked.
pub fn free_space_beside(_: &File) -> io::Result<Option<u64>> {
    Ok(None)
}

pub fn stdout_file() -> io::Result<File> {
    Ok(std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?.into())
}
