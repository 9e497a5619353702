//! The files that the system and a toolchain consist of, as against those that are somebody's own.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Prefixes that hold only installed software.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];

const SYSTEM: &[&str] = &[
    "/usr/share",
    "/nix/store",
    "/gnu/store",
    "/snap",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

/// How the entries of `/etc` begin that loaders and runtimes read. The others may hold secrets.
const SETTINGS: &[&str] = &[
    "ld.so",
    "ld-musl",
    "localtime",
    "timezone",
    "os-release",
    "java",
    "crypto-policies",
    "python",
    "clang",
];

/// What an installation has under its prefix.
const INSTALLED: &[&str] = &["bin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg"];

/// The software under `prefix`. The prefix itself may be a home folder, and is left out.
pub fn installed_under(prefix: &Path) -> Vec<PathBuf> {
    // A compiler's own headers and libraries are in a folder such as `x86_64-conda-linux-gnu`.
    entries_named(prefix, |name| INSTALLED.contains(&name) || name.contains("-linux-gnu"))
}

/// What a confined program may read and run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Readable {
    /// Files, and folders with all that is below them.
    pub(super) paths: Vec<OsString>,
    /// Folders of which only the shared libraries count. A list of those might not fit in a variable.
    pub(super) library_folders: Vec<OsString>,
}

impl Readable {
    /// The system and `toolchain`, less the `private` folders that lie inside them. Those have canonical paths.
    pub fn new(toolchain: &[PathBuf], library_folders: &[PathBuf], private: &[PathBuf]) -> Readable {
        let mut wanted =
            entries_named(Path::new("/etc"), |name| SETTINGS.iter().any(|it| name.starts_with(it)));
        wanted.extend(SYSTEM_PREFIXES.iter().flat_map(|prefix| installed_under(Path::new(prefix))));
        wanted.extend(SYSTEM.iter().map(PathBuf::from).chain(toolchain.iter().cloned()));
        let wanted = wanted.iter().filter_map(|path| path.canonicalize().ok());
        let mut paths = Vec::from_iter(wanted.flat_map(|path| without(path, private)).map(OsString::from));
        paths.sort();
        paths.dedup();
        Readable { paths, library_folders: library_folders.iter().map(OsString::from).collect() }
    }
}

/// Landlock grants a folder with all that is below it. So one that holds a private folder is taken apart.
fn without(path: PathBuf, private: &[PathBuf]) -> Vec<PathBuf> {
    if private.contains(&path) || path.is_symlink() {
        Vec::new()
    } else if private.iter().any(|folder| folder.starts_with(&path)) {
        entries_named(&path, |_| true).into_iter().flat_map(|entry| without(entry, private)).collect()
    } else {
        vec![path]
    }
}

pub(super) fn entries_named(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| is_wanted(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect()
}
