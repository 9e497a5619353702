//! The table file. docs/format.md specifies it byte by byte.
//!
//! ```text
//! raw          | header | page crc | page crc | ...
//! compressed   | header | directory | frame crc | frame crc | ...
//! ```

mod bits;
mod cache;
mod endings;
mod entries;
mod error;
mod file;
pub mod frames;
pub mod header;
mod medium;
mod opening;
mod origin;
mod output;
mod packer;
mod pages;
mod paging;
mod rows;
mod seal;
mod spool;
mod stats;
mod tally;
mod zstd;

pub use cache::{CACHE_BYTES, PageCache};
pub use endings::Endings;
pub use entries::{Entries, Entry};
pub use error::{Damage, ReadError};
pub use file::{Format, TableFile};
pub use header::{Encoding, Header};
pub use medium::{Extent, Medium};
pub use opening::{Ending, OpeningPaging};
pub use origin::Origin;
pub use output::{Target, draft_in, folder_of, replace};
pub use packer::Packer;
pub use pages::Pages;
pub use paging::{Paging, Planes, STRIP_ROWS};
pub use rows::{RowReader, RowWriter, Strip};
pub use seal::{CHECKSUM_BYTES, Seal};
pub use spool::Spool;
pub use stats::{Count, OpeningStats, Split, Stats};
pub use tally::Tally;

#[cfg(target_endian = "big")]
compile_error!("rows are copied between memory and little-endian pages as they are");
