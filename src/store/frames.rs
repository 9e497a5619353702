//! The pages of a compressed table: a directory, and then a zstd frame and its checksum for each.

use std::io;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::seal::CHECKSUM_BYTES;
use super::zstd::{self, Compressor};
use super::{Header, Medium, Seal, Tally};
use crate::os::machine::ThreadPool;

/// The directory has the offset of each frame, and then the length of the file.
const DIRECTORY_ENTRY_BYTES: u64 = 8;
pub const STRONGEST_LEVEL: i32 = 19;
/// The frames that are made together, while those before them are written.
const BATCH_PAGES: u64 = 64;

/// Where the directory has the offset of page `number`, after a header of this length.
pub fn directory_entry(header_bytes: u64, number: u64) -> u64 {
    header_bytes + number * DIRECTORY_ENTRY_BYTES
}

/// The most bytes that the frame of a page of so many `bytes` can take, with its checksum.
pub fn longest(bytes: usize) -> u64 {
    // No less than `ZSTD_compressBound`.
    (bytes + bytes / 256 + 64 + CHECKSUM_BYTES) as u64
}

/// The content of a page, if `frame` holds exactly `bytes`.
pub fn expand(frame: &[u8], bytes: usize) -> Option<Vec<u8>> {
    expand_up_to(frame, bytes).filter(|content| content.len() == bytes)
}

/// The same if it holds no more than `bytes`.
pub fn expand_up_to(frame: &[u8], bytes: usize) -> Option<Vec<u8>> {
    zstd::decompress(frame, bytes).ok()
}

/// Makes frames on any number of threads.
pub struct Compressors {
    level: i32,
    idle: Mutex<Vec<Compressor>>,
}

impl Compressors {
    pub fn new(level: i32) -> Compressors {
        Compressors { level, idle: Mutex::default() }
    }

    pub fn compress(&self, content: &[u8]) -> io::Result<Vec<u8>> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut compressor = spare.map_or_else(|| Compressor::new(self.level), Ok)?;
        let frame = compressor.compress(content)?;
        idle().push(compressor);
        Ok(frame)
    }
}

/// Makes the frames of one table.
pub struct Framer {
    seal: Seal,
    compressors: Compressors,
}

impl Framer {
    pub fn new(header: &Header, level: i32) -> Framer {
        Framer { seal: header.seal(), compressors: Compressors::new(level) }
    }

    /// The frame of page `number`, with its checksum.
    pub fn frame(&self, number: u64, content: &[u8]) -> io::Result<Vec<u8>> {
        let mut frame = self.compressors.compress(content)?;
        frame.extend(self.seal.checksum(number, &frame));
        Ok(frame)
    }
}

/// Writes a table with the counts of these `plies` and a `frame` for each of its `pages`, on `pool`, and gives
/// its length.
pub fn write(
    mut header: Header,
    plies: Vec<Tally>,
    pages: u64,
    frame: impl Fn(u64) -> io::Result<Vec<u8>> + Sync,
    output: &dyn Medium,
    pool: &ThreadPool,
) -> io::Result<u64> {
    let batch = |first: u64| (first..pages.min(first + BATCH_PAGES)).into_par_iter().map(&frame).collect();
    let (mut directory, mut made) = (vec![directory_entry(header.bytes(), pages + 1)], Vec::<Vec<u8>>::new());
    for first in (0..pages + BATCH_PAGES).step_by(BATCH_PAGES as usize) {
        let write = || {
            made.iter().try_for_each(|frame| {
                let start = directory[directory.len() - 1];
                directory.push(start + frame.len() as u64);
                output.write_at(frame, start)
            })
        };
        let (written, next): (_, io::Result<_>) = pool.join(write, || batch(first));
        made = written.and(next)?;
    }
    (header.plies, header.file_bytes) = (plies, directory[pages as usize]);
    output.write_at(bytemuck::cast_slice(&directory), header.bytes())?;
    output.write_at(&header.to_bytes(), 0)?;
    Ok(header.file_bytes)
}
