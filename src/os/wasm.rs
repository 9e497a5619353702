//! WebAssembly, where no file can be opened and no process forks. `unix.rs` says what each function is for.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

pub fn process_id() -> u32 {
    1
}

pub fn read_exact_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn write_all_at(_: &File, _: &[u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn bytes_on_disk(file: &Metadata) -> u64 {
    file.len()
}

pub fn last_change(file: &Metadata) -> Option<std::time::SystemTime> {
    file.modified().ok()
}

pub fn names(_: &Path) -> io::Result<u64> {
    Ok(1)
}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn close(file: File) -> io::Result<()> {
    file.sync_data()
}

pub fn is_ram_disk(_: &Path) -> bool {
    false
}
