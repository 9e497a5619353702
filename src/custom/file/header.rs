//! What the table of a custom game says of itself.

use serde::{Deserialize, Serialize};

use crate::custom::stats::Tally;
use crate::custom::{Entry, Stats};
use crate::store::header::{self, CUSTOM_FORMAT, FIRST_CUSTOM_FORMAT};
use crate::store::{Damage, Seal};

/// The states in a full page. It is small, since a lookup reads all of it.
pub const PAGE_STATES: usize = 1 << 12;
const FORMAT_3_PAGE_STATES: usize = 1 << 16;

pub struct Header {
    pub file_bytes: u64,
    identity: Identity,
    /// Format 3 has none.
    additions: Option<Additions>,
}

#[derive(Serialize, Deserialize)]
struct Identity {
    start: u64,
    start_entry: u32,
    tally: Tally,
    name: String,
}

#[derive(Serialize, Deserialize)]
struct Additions {
    start_margin: u32,
    has_symmetries: bool,
}

impl Header {
    /// The header of a table whose length is yet to be filled in.
    pub fn new(name: String, (start, entry): (u64, Entry), tally: Tally, has_symmetries: bool) -> Header {
        let identity = Identity { start, start_entry: entry.0 as u32, tally, name };
        let additions = Additions { start_margin: (entry.0 >> 32) as u32, has_symmetries };
        Header { file_bytes: 0, identity, additions: Some(additions) }
    }

    pub fn decode(format: u32, body: &[u8]) -> Result<Header, Damage> {
        if format == FIRST_CUSTOM_FORMAT {
            let (file_bytes, identity) = header::decode(body)?;
            return Ok(Header { file_bytes, identity, additions: None });
        }
        let (file_bytes, identity, additions) = header::decode(body)?;
        Ok(Header { file_bytes, identity, additions: Some(additions) })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.additions {
            None => header::to_bytes(FIRST_CUSTOM_FORMAT, &(self.file_bytes, &self.identity)),
            Some(additions) => header::to_bytes(CUSTOM_FORMAT, &(self.file_bytes, &self.identity, additions)),
        }
    }

    /// Sets this table's pages apart from those of any other.
    pub fn seal(&self) -> Seal {
        match &self.additions {
            None => header::seal(FIRST_CUSTOM_FORMAT, &self.identity),
            Some(additions) => header::seal(CUSTOM_FORMAT, &(&self.identity, additions)),
        }
    }

    pub fn is_format_3(&self) -> bool {
        self.additions.is_none()
    }

    pub fn stats(&self) -> Stats {
        let Identity { start, start_entry, tally, ref name } = self.identity;
        let margin = self.additions.as_ref().map_or(0, |additions| additions.start_margin);
        let entry = Entry(u64::from(margin) << 32 | u64::from(start_entry));
        Stats::new(name.clone(), (start, entry), tally, self.additions.as_ref().map(|it| it.has_symmetries))
    }

    pub fn page_states(&self) -> usize {
        if self.is_format_3() { FORMAT_3_PAGE_STATES } else { PAGE_STATES }
    }

    pub fn page_count(&self) -> u64 {
        self.identity.tally.total().div_ceil(self.page_states() as u64)
    }
}
