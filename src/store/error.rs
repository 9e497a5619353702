//! What can be wrong with a stored table.

use std::io;

use crate::game::Board;
use crate::index::OutOfMemory;

/// A part of a table that fails its check.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// The header cannot be trusted.
    #[error("the header {0}")]
    Header(&'static str),
    /// The file is shorter or longer than its header says.
    #[error("the file has {found} bytes, but its header says {expected}")]
    #[non_exhaustive]
    Length {
        /// The length in the header.
        expected: u64,
        /// The length of the file.
        found: u64,
    },
    /// A page is cut short, misplaced or altered.
    #[error("page {page} (positions with {ply} marks, near byte {offset}) fails its checksum")]
    #[non_exhaustive]
    Page {
        /// The page's number, from 0.
        page: u64,
        /// The number of marks in its positions.
        ply: usize,
        /// Where it starts in the file, or where its directory entry does if that makes no sense.
        offset: u64,
    },
    /// The checksums hold, but the entry of this board breaks the rules of play.
    #[error("the entry of {0} breaks the rules of play")]
    Entry(Board),
    /// A page in the table of a [custom](crate::custom) game is cut short, misplaced or altered.
    #[error("page {page} (near byte {offset}) fails its checksum")]
    #[non_exhaustive]
    States {
        /// The page's number, from 0.
        page: u64,
        /// Where it starts in the file, or where its directory entry does if that makes no sense.
        offset: u64,
    },
    /// The checksums of such a table hold, but its states do not ascend.
    #[error("the states of page {page} are out of order")]
    #[non_exhaustive]
    Order {
        /// The page's number, from 0.
        page: u64,
    },
}

impl Damage {
    pub(crate) const IMPOSSIBLE: Damage = Damage::Header("describes no possible table");
    pub(crate) const MISCOUNTED: Damage = Damage::Header("has counts that the entries do not bear out");
}

/// Why a table cannot be read. Whoever opened it adds its name.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file lacks the magic.
    #[error("not a table")]
    Foreign,
    /// The format is not one that this release reads.
    #[error("unknown format version {0}")]
    Version(u32),
    /// It is the table of a custom game, where that of a built-in one is wanted.
    #[error("the table of a custom game (made from its rules, in Rust or Python)")]
    Custom,
    /// A check fails.
    #[error(transparent)]
    Damaged(#[from] Damage),
    /// The system cannot read it.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<OutOfMemory> for io::Error {
    fn from(error: OutOfMemory) -> io::Error {
        io::Error::new(io::ErrorKind::OutOfMemory, error)
    }
}
