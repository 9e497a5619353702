//! Large arrays of words, straight from the system.

use std::io;
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// Words that start on a page boundary, are zero when new, and go back to the system when dropped.
///
/// The allocator would promise neither the alignment that vectors need nor the bound on memory.
pub struct Buffer(MmapMut);

impl Buffer {
    pub fn new(words: usize) -> io::Result<Buffer> {
        let map = MmapMut::map_anon(8 * words)?;
        // Huge pages spare most page faults and TLB misses. Without them it is only slower.
        #[cfg(target_os = "linux")]
        if map.len() >= 2 << 20 {
            map.advise(memmap2::Advice::HugePage).ok();
        }
        Ok(Buffer(map))
    }

    pub fn bytes(&self) -> u64 {
        self.0.len() as u64
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Buffers that are done with, kept because many blocks have the same size and fresh pages are slow.
#[derive(Default)]
pub struct Spares(Vec<Buffer>);

impl Spares {
    pub fn keep(&mut self, buffer: Buffer) {
        self.0.push(buffer);
    }

    /// A buffer of each of these sizes, with any content. Other spares go, oldest first, until they fit `room`.
    pub fn take(&mut self, words: &[usize], room: u64) -> io::Result<Vec<Buffer>> {
        let mut reuse = |&words: &usize| {
            self.0.iter().rposition(|spare| spare.len() == words).map(|at| self.0.remove(at))
        };
        let reused: Vec<Option<Buffer>> = words.iter().map(&mut reuse).collect();
        let mut bytes: u64 = self.0.iter().map(Buffer::bytes).sum();
        while bytes > room {
            bytes -= self.0.remove(0).bytes();
        }
        reused
            .into_iter()
            .zip(words)
            .map(|(spare, &words)| spare.map_or_else(|| Buffer::new(words), Ok))
            .collect()
    }
}
