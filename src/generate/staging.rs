//! The folder beside a target in which its table is built, and the lock on it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::coverage::Coverage;
use super::error::GenerateError;
use super::estimate::Estimate;
use crate::game::Game;
use crate::os::{self, machine};
use crate::store::{self, OpeningStats, Origin, ReadError, Stats, TableFile, Target};
use crate::text::{Escaped, serialize_path};

/// It holds the lock, so every release must give it the same name.
const JOURNAL: &str = "ledger";
const TABLE: &str = "table";
const FRAMES: &str = "compressed";
const TASKS: &str = "blocks";
/// How the file starts by which a worker knows its run.
pub const MARKER: &str = "run-";

/// A table that is to be written, and where.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub path: &'a Path,
    pub coverage: Coverage,
    /// Whether it may replace a table that holds more.
    pub force: bool,
}

/// A table that has been written. It serializes to the JSON of `noughts generate`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Generated<S = Stats> {
    /// What it holds, as far as its header says.
    #[serde(flatten)]
    pub stats: S,
    /// Where it is.
    #[serde(serialize_with = "serialize_path")]
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
}

/// An opening table that has been written.
pub type GeneratedOpening = Generated<OpeningStats>;

impl From<GeneratedOpening> for Generated {
    fn from(Generated { stats, path, bytes }: GeneratedOpening) -> Generated {
        Generated { stats: stats.into(), path, bytes }
    }
}

/// Where a [`Destination`] is on the disk.
struct Location {
    /// The file that its path names, past any links.
    target: PathBuf,
    /// The staging folder.
    folder: PathBuf,
    /// The bytes that earlier runs left there.
    used: u64,
}

impl Destination<'_> {
    /// The bytes that earlier runs left, if the destination is on a RAM disk.
    pub fn bytes_in_ram(self) -> Result<Option<u64>, GenerateError> {
        let Location { target, used, .. } = self.locate().map_err(GenerateError::writing(self.path))?;
        Ok(os::is_ram_disk(store::folder_of(&target)).then_some(used))
    }

    /// Refuses a run whose `estimate` does not fit the disk.
    pub fn check_fits(self, estimate: &Estimate) -> Result<(), GenerateError> {
        let failed = GenerateError::writing(self.path);
        let Location { target, used, .. } = self.locate().map_err(&failed)?;
        let available = machine::disk(store::folder_of(&target), used).map_err(&failed)?;
        let Estimate { game, peak_disk_bytes: needed, min_memory_bytes: memory, .. } = *estimate;
        if needed > available {
            let path = self.path.to_owned();
            return Err(GenerateError::NotEnoughDisk {
                game,
                path,
                needed,
                available,
                memory,
                opening_memory: None,
            });
        }
        Ok(())
    }

    /// Refuses to replace the table at `target` by one that holds less.
    fn check_replaceable(self, target: &Path) -> Result<(), GenerateError> {
        let opened = File::open(target)
            .map_err(ReadError::Io)
            .and_then(|file| TableFile::open(Box::new(file), Origin::File(target.to_owned())));
        let refuse = |stored| {
            Err(GenerateError::WouldHoldLess {
                path: self.path.to_owned(),
                stored,
                wanted: self.coverage.to_string(),
            })
        };
        match opened.map(|file| Coverage::of(&file)) {
            Ok(stored) if self.coverage.is_less_than(stored) => refuse(stored.to_string()),
            Err(custom @ ReadError::Custom) => refuse(custom.to_string()),
            Err(ReadError::Io(cause)) if cause.kind() != io::ErrorKind::NotFound => {
                Err(GenerateError::writing(self.path)(cause))
            }
            // A file that does not open as a table answers nothing, and generating again is the cure for damage.
            _ => Ok(()),
        }
    }

    fn locate(self) -> io::Result<Location> {
        let Target::File(target) = Target::of(self.path)? else {
            return Err(io::Error::other("a table must be a regular file, not a device or a pipe"));
        };
        let folder = suffixed(target.clone(), ".partial");
        Ok(Location { target, used: bytes_left_at(&folder)?, folder })
    }
}

/// The folder `<target>.partial`, held by this process alone. It outlives a run that fails, so that the next
/// can go on.
pub struct Staging {
    /// The destination as its user wrote it.
    pub path: PathBuf,
    target: PathBuf,
    folder: PathBuf,
    /// The record of finished tasks. The lock is on this file, and ends with the process however that ends.
    pub journal: Locked,
    pub table: File,
}

impl Staging {
    /// Takes the folder for `destination`, with whatever is in it. Every run that writes a table comes here
    /// before it does any work.
    pub fn open(destination: Destination) -> Result<Staging, GenerateError> {
        let (path, failed) = (destination.path.to_owned(), GenerateError::writing(destination.path));
        let Location { target, folder, .. } = destination.locate().map_err(&failed)?;
        if !destination.force {
            destination.check_replaceable(&target)?;
        }
        let Some(journal) = lock(&folder).map_err(&failed)? else { return Err(GenerateError::Busy { path }) };
        let table = open_or_create(&folder.join(TABLE)).map_err(&failed)?;
        Ok(Staging { path, target, folder, journal, table })
    }

    /// Makes the folder for the finished tasks of `game`, and clears away what runs of others have left.
    ///
    /// Each game and version has its own, so that a worker that is still busy with another cannot reach it.
    pub fn make_task_folder(&self, game: Game) -> io::Result<PathBuf> {
        let (all, name) = (self.folder.join(TASKS), format!("{game}-{}", env!("CARGO_PKG_VERSION")));
        fs::create_dir_all(all.join(&name))?;
        for other in fs::read_dir(&all)?.flatten().filter(|other| other.file_name() != *name) {
            fs::remove_dir_all(other.path()).ok();
        }
        // Without its marker, the workers of an earlier run give up.
        let files = fs::read_dir(all.join(&name))?.flatten();
        for marker in files.filter(|file| file.file_name().as_encoded_bytes().starts_with(MARKER.as_bytes()))
        {
            fs::remove_file(marker.path()).ok();
        }
        std::path::absolute(all.join(name))
    }

    /// The file in which the frames of a compressed table wait.
    pub fn open_frames(&self) -> io::Result<File> {
        open_or_create(&self.folder.join(FRAMES))
    }

    /// Moves the table, which has these `stats` and `bytes`, over the target, and clears the rest away.
    pub fn commit(self, stats: Stats, bytes: u64) -> io::Result<Generated> {
        store::replace(&self.table, &self.folder.join(TABLE), &self.target)?;
        let path = self.path.clone();
        self.clear();
        Ok(Generated { stats, path, bytes })
    }

    /// Removes only what a run makes, the lock last. The table is in place, so a failure here is none of its.
    fn clear(self) {
        fs::remove_dir_all(self.folder.join(TASKS)).ok();
        for name in [FRAMES, JOURNAL] {
            fs::remove_file(self.folder.join(name)).ok();
        }
        // NFS keeps a removed file, under another name, until it is closed.
        drop(self.journal);
        fs::remove_dir(&self.folder).ok();
    }
}

/// Has `write` fill a new file, and then names it `path`. If a task runs twice, both files are equal.
pub fn publish_file<T>(path: &Path, write: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    let (draft, name) = store::draft_in(store::folder_of(path))?.into_parts();
    let written = write(&draft)?;
    os::close(draft)?;
    // Not every disk lets Windows replace a file that is being read. The twin's file then serves as well.
    let length = |path: &Path| fs::metadata(path).map(|file| file.len()).ok();
    match fs::rename(&name, path) {
        Err(error) if length(path).is_none() || length(path) != length(&name) => Err(error),
        _ => Ok(written),
    }
}

/// The bytes of disk that an earlier run's files at `path` take. It refuses what no run makes, since writing
/// through a link would destroy another file.
fn bytes_left_at(path: &Path) -> io::Result<u64> {
    let Ok(found) = fs::symlink_metadata(path) else { return Ok(0) };
    if found.is_dir() {
        return fs::read_dir(path).into_iter().flatten().flatten().map(|it| bytes_left_at(&it.path())).sum();
    }
    let kind = match found.is_file() {
        true if !os::names(path).is_ok_and(|count| count > 1) => return Ok(os::bytes_on_disk(&found)),
        true => "a hard link",
        false if found.is_symlink() => "a symbolic link",
        false => "a device or a pipe",
    };
    Err(io::Error::other(format!("{} is {kind}, which no run makes: remove it", Escaped::path(path))))
}

fn suffixed(path: PathBuf, suffix: &str) -> PathBuf {
    let mut name = path.into_os_string();
    name.push(suffix);
    name.into()
}

/// A file that is unlocked when it is dropped. Closing it would not do that while a child that another thread has
/// forked still has it open.
pub struct Locked {
    file: File,
    process: u32,
}

impl Deref for Locked {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // In such a child the lock is still its parent's.
        if os::process_id() == self.process {
            self.file.unlock().ok();
        }
    }
}

fn open_or_create(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// The locked journal of `folder`, or `None` if another run holds it or has held it just now.
fn lock(folder: &Path) -> io::Result<Option<Locked>> {
    match fs::create_dir(folder) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    let path = folder.join(JOURNAL);
    let journal = open_or_create(&path)?;
    match journal.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) => return Err(error),
    }
    let journal = Locked { file: journal, process: os::process_id() };
    // A run that ended between the two steps has removed this file, and a lock on it excludes nobody.
    let locked = same_file::Handle::from_file(journal.try_clone()?)?;
    Ok(same_file::Handle::from_path(&path).is_ok_and(|found| found == locked).then_some(journal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_being_read_can_be_published_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("task");
        let publish = || publish_file(&path, |mut file| io::Write::write_all(&mut file, b"result")).unwrap();
        publish();
        let _reader = File::open(&path).unwrap();
        publish();
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"result".into(), 1));
    }

    #[test]
    fn a_lock_ends_although_a_child_still_has_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let held = lock(folder.path()).unwrap().unwrap();
        let _as_in_a_child = held.try_clone().unwrap();
        assert!(lock(folder.path()).unwrap().is_none());
        drop(held);
        assert!(lock(folder.path()).unwrap().is_some());
    }
}
