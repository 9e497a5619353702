//! The checksums of pages.

/// A CRC-32 follows the header, and each page.
pub const CHECKSUM_BYTES: usize = 4;

/// Ties the checksums of pages to one table, one kind of content and one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seal(pub(super) u32);

impl Seal {
    /// The checksum of page `number`. Each number starts the CRC differently, so no two pages can trade
    /// places.
    pub fn checksum(self, number: u64, bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0.wrapping_add(number as u32));
        hasher.update(bytes);
        hasher.finalize().to_le_bytes()
    }

    /// The content of a stored page, if the checksum that follows it holds.
    pub fn open(self, number: u64, stored: &[u8]) -> Option<&[u8]> {
        let (content, checksum) = stored.split_last_chunk()?;
        (self.checksum(number, content) == *checksum).then_some(content)
    }

    /// A seal that accepts nothing of this one's, nor of one derived for another `purpose`.
    pub fn derive(self, purpose: &str) -> Seal {
        Seal(u32::from_le_bytes(self.checksum(0, purpose.as_bytes())))
    }
}
