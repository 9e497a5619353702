//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::os;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// What a path that is to be written names.
#[derive(Debug)]
pub enum Target {
    /// A regular file at this path, past any symbolic links. It need not exist yet.
    File(PathBuf),
    /// A device or a pipe, which must never be renamed over.
    Stream,
}

impl Target {
    /// Looks at what `path` names now.
    pub fn of(path: &Path) -> io::Result<Target> {
        // Windows has no metadata for a device such as `NUL`, and gives it a root of its own.
        if path::absolute(path)
            .is_ok_and(|it| it.parent().is_none() && it.to_string_lossy().starts_with(r"\\.\"))
        {
            return Ok(Target::Stream);
        }
        let names_folder = path.file_name().is_none() || path.to_string_lossy().ends_with(path::is_separator);
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => return Ok(Target::Stream),
            Ok(found) if found.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
            Err(error) if error.kind() != io::ErrorKind::NotFound || names_folder => return Err(error),
            _ => {}
        }
        // `canonicalize` would fail on a link to a file that is yet to be made.
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let Ok(link) = fs::read_link(&path) else { break };
            // `/dev/stdout` and its like name a stream that is open already, even if that goes to a file.
            if path.starts_with("/proc") || path.starts_with("/dev/fd") {
                return Ok(Target::Stream);
            }
            path = folder_of(&path).join(link);
        }
        Ok(Target::File(path))
    }
}

/// The folder that `path` is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A new file in `folder` with a unique name, to be renamed once it is whole. Unlike one that `tempfile` opens,
/// it has the usual permissions, and on Windows it is not marked as temporary.
pub fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    // Say that the folder is missing, and not a temporary file that nobody asked for.
    folder.metadata()?;
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

/// Moves `file`, now at `from`, over `target` so that a loss of power leaves one of the two whole.
pub fn replace(file: &File, from: &Path, target: &Path) -> io::Result<()> {
    if let Ok(old) = fs::metadata(target) {
        file.set_permissions(old.permissions())?;
    }
    os::sync(file)?;
    fs::rename(from, target)?;
    // Not every folder can be synced, and the file is in place all the same.
    File::open(folder_of(target)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}
