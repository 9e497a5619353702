//! The folder of a confined program, which may make folders in it that not even their owner can list.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::TempDir;

const OWNER_LISTS: u32 = 0o400;
const OWNER_DOES_ALL: u32 = 0o700;

/// A temporary folder that other accounts cannot look into. Dropping it removes it.
pub struct PrivateFolder(TempDir);

impl PrivateFolder {
    pub fn new_in(parent: &Path) -> io::Result<PrivateFolder> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(OWNER_DOES_ALL));
        builder.prefix("noughts-").tempdir_in(parent).map(PrivateFolder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        walk(self.path(), OWNER_DOES_ALL, |_| true);
    }
}

/// Whether `accepts` holds for all that is below `folder`.
pub fn all_entries(folder: &Path, accepts: impl FnMut(&Metadata) -> bool) -> bool {
    walk(folder, OWNER_LISTS, accepts)
}

/// Adds `rights` to the mode of each folder on the way.
fn walk(folder: &Path, rights: u32, mut accepts: impl FnMut(&Metadata) -> bool) -> bool {
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        grant(&folder, rights).ok();
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => continue,
            // A folder that cannot be listed may hold anything.
            Err(_) => return false,
        };
        for (path, found) in
            entries.flatten().filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
        {
            if !accepts(&found) {
                return false;
            }
            folders.extend(found.is_dir().then_some(path));
        }
    }
    true
}

#[cfg(unix)]
fn grant(folder: &Path, rights: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = fs::symlink_metadata(folder)?.permissions().mode();
    if mode & rights == rights {
        Ok(())
    } else {
        fs::set_permissions(folder, PermissionsExt::from_mode(mode | rights))
    }
}

#[cfg(not(unix))]
fn grant(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
