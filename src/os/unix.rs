//! Files and limits on Linux, macOS and their kin.

use std::fs::{File, Metadata};
use std::hash::Hash;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

use super::ProcessLimits;

pub use std::process::id as process_id;

pub fn process_limits() -> ProcessLimits {
    let [address_space, data, file_size] =
        [Resource::As, Resource::Data, Resource::Fsize].map(|resource| getrlimit(resource).current);
    ProcessLimits { address_space, data, file_size }
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// The bytes of disk that a file takes, which its holes do not.
pub fn bytes_on_disk(file: &Metadata) -> u64 {
    file.blocks() * 512
}

/// What tells this state of a file from an earlier one. Unlike the time of modification, a copy cannot keep it.
pub fn last_change(file: &Metadata) -> impl Hash + use<> {
    (file.ino(), file.ctime(), file.ctime_nsec())
}

/// The number of hard links to a file.
pub fn names(file: &Path) -> io::Result<u64> {
    Ok(file.metadata()?.nlink())
}

/// Waits until `file` is on its disk.
pub fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_all(), || Ok(rustix::fs::fsync(file)?))
}

/// On macOS `sync_all` flushes the drive's own cache too, which an SMB share refuses to do.
fn unless_unsupported(full: io::Result<()>, plain: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    full.or_else(
        |error| if Errno::from_io_error(&error) == Some(Errno::NOTSUP) { plain() } else { Err(error) },
    )
}

/// Closes `file`, which is when NFS sends its bytes, and says if they found no room.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

/// Whether files in `folder` take memory.
pub fn is_ram_disk(folder: &Path) -> bool {
    const TMPFS_MAGIC: u32 = 0x0102_1994;
    #[allow(clippy::unnecessary_cast, reason = "its type differs from system to system")]
    let is_tmpfs = |system: rustix::fs::StatFs| system.f_type as u32 == TMPFS_MAGIC;
    cfg!(target_os = "linux") && rustix::fs::statfs(folder).is_ok_and(is_tmpfs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unsupported_sync_is_tried_the_plain_way() {
        assert!(unless_unsupported(Err(Errno::NOTSUP.into()), || Ok(())).is_ok());
        assert!(unless_unsupported(Err(Errno::NOTSUP.into()), || Err(Errno::NOSPC.into())).is_err());
        assert!(unless_unsupported(Err(Errno::IO.into()), || Ok(())).is_err());
    }
}
