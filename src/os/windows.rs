//! Files and limits on Windows. `unix.rs` says what each function is for.

use std::fs::{File, Metadata};
use std::hash::Hash;
use std::io;
use std::os::windows::fs::FileExt;
use std::path::Path;

use super::ProcessLimits;

pub use std::process::id as process_id;

pub fn process_limits() -> ProcessLimits {
    ProcessLimits::default()
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let length = buffer.len();
    transfer_all(length, io::ErrorKind::UnexpectedEof, |done| {
        file.seek_read(&mut buffer[done..], offset + done as u64)
    })
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    transfer_all(bytes.len(), io::ErrorKind::WriteZero, |done| {
        file.seek_write(&bytes[done..], offset + done as u64)
    })
}

/// Repeats `step`, which is told the bytes so far, until there are `length` or it gets no further.
fn transfer_all(
    length: usize,
    stuck: io::ErrorKind,
    mut step: impl FnMut(usize) -> io::Result<usize>,
) -> io::Result<()> {
    let mut done = 0;
    while done < length {
        match step(done)? {
            0 => return Err(stuck.into()),
            bytes => done += bytes,
        }
    }
    Ok(())
}

/// A file has no holes unless it asks for them.
pub fn bytes_on_disk(file: &Metadata) -> u64 {
    file.len()
}

pub fn last_change(file: &Metadata) -> impl Hash + use<> {
    (file.created().ok(), file.modified().ok())
}

pub fn names(file: &Path) -> io::Result<u64> {
    Ok(winapi_util::file::information(File::open(file)?)?.number_of_links())
}

/// Closing tells nothing here, so the bytes are sent before.
pub fn close(file: File) -> io::Result<()> {
    file.sync_data()
}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn is_ram_disk(_: &Path) -> bool {
    false
}
