//! Programs that can do no harm outside a folder of their own. Only Linux offers that to an ordinary user.
//!
//! ```text
//! folder    that folder, whatever the program has made of it
//! readable  the files that the system and a toolchain consist of
//! linux     starts a program under Landlock, seccomp and resource limits
//! ```

mod folder;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "unsupported.rs"
)]
mod linux;
mod readable;

use std::ffi::OsString;

pub use folder::{PrivateFolder, all_entries};
pub use linux::{check, confined, launch_if_asked, wrote_too_much};
pub use readable::{Readable, installed_under};
use serde::{Deserialize, Serialize};

/// What a confined program may do. It has no network, and cannot signal or inspect another process.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    pub readable: Readable,
    /// The folder in which it may also write.
    pub writable: OsString,
    /// The bytes that one process may allocate.
    pub allocation: u64,
    /// The bytes in one file.
    pub file_size: u64,
    /// A compiler may start processes and mark its output executable, since it runs none of the code it reads.
    pub is_compiler: bool,
}
