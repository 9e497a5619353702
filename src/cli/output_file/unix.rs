//! Output files on Linux, macOS and their kin.

use std::fs::File;
use std::io;
use std::path::Path;

/// A file in `folder` that has no name until [`give_name`], if the system can make one.
pub fn nameless_file(folder: &Path) -> Option<File> {
    #[cfg(target_os = "linux")]
    let flags = Some(rustix::fs::OFlags::TMPFILE.bits() as i32);
    #[cfg(not(target_os = "linux"))]
    let flags = None;
    let file =
        std::os::unix::fs::OpenOptionsExt::custom_flags(File::options().write(true), flags?).open(folder);
    file.ok().filter(|file| Path::new(&proc_path(file)).exists())
}

pub fn give_name(nameless: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    Ok(linkat(CWD, proc_path(nameless), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

fn proc_path(file: &File) -> String {
    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file))
}

/// The free bytes of the disk that an open `file` is on, if that has a fixed size.
pub fn free_space_beside(file: &File) -> io::Result<Option<u64>> {
    let system = rustix::fs::fstatvfs(file)?;
    Ok((system.f_blocks > 0).then(|| system.f_bavail.saturating_mul(system.f_frsize)))
}

/// Standard output, without its buffer and its lock.
pub fn stdout_file() -> io::Result<File> {
    Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into())
}
