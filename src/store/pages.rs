//! What all formats have after their header: pages that end with a checksum, and perhaps a directory of them.

use std::io::{self, Write};
use std::ops::Range;

use super::{Damage, Medium, ReadError, Seal, frames};

const COPY_BYTES: u64 = 1 << 20;

/// The stored pages of a table. Whoever reads one says what it is to be called if it is `damaged` near an offset.
pub struct Pages {
    medium: Box<dyn Medium>,
    header_bytes: u64,
    file_bytes: u64,
    seal: Seal,
}

impl Pages {
    /// Those in `medium`, if that has as many bytes as its header says.
    pub fn new(
        medium: Box<dyn Medium>,
        header_bytes: u64,
        file_bytes: u64,
        seal: Seal,
    ) -> Result<Pages, ReadError> {
        match medium.length()? {
            found if found == file_bytes => Ok(Pages { medium, header_bytes, file_bytes, seal }),
            found => Err(Damage::Length { expected: file_bytes, found }.into()),
        }
    }

    /// Whether the file is long enough for the directory of so many pages.
    pub fn fits_directory(&self, count: u64) -> bool {
        frames::directory_entry(self.header_bytes, count + 1) <= self.file_bytes
    }

    /// Where the directory puts the frame of page `number`, whose content has up to so many `bytes`.
    pub fn frame_range(
        &self,
        number: u64,
        bytes: usize,
        damaged: impl Fn(u64) -> Damage,
    ) -> Result<Range<u64>, ReadError> {
        let (entry, mut bounds) = (frames::directory_entry(self.header_bytes, number), [0u64; 2]);
        self.read_at(bytemuck::cast_slice_mut(&mut bounds), entry, &damaged)?;
        let [start, end] = bounds;
        let fits = start <= end && end <= self.file_bytes && end - start <= frames::longest(bytes);
        if fits { Ok(start..end) } else { Err(damaged(entry).into()) }
    }

    /// Reads page `number` from where it is `stored`, and gives the bytes that its checksum has passed.
    pub fn read<'a>(
        &self,
        number: u64,
        stored: &Range<u64>,
        buffer: &'a mut Vec<u8>,
        damaged: impl Fn(u64) -> Damage,
    ) -> Result<&'a [u8], ReadError> {
        buffer.resize((stored.end - stored.start) as usize, 0);
        self.read_at(buffer, stored.start, &damaged)?;
        self.seal.open(number, buffer).ok_or_else(|| damaged(stored.start).into())
    }

    /// Writes the whole file to `output`, as it is.
    pub fn copy_to(&self, mut output: impl Write) -> io::Result<()> {
        let mut buffer = Vec::new();
        (0..self.file_bytes).step_by(COPY_BYTES as usize).try_for_each(|offset| {
            buffer.resize(COPY_BYTES.min(self.file_bytes - offset) as usize, 0);
            self.medium.read_at(&mut buffer, offset)?;
            output.write_all(&buffer)
        })
    }

    fn read_at(
        &self,
        buffer: &mut [u8],
        offset: u64,
        damaged: impl Fn(u64) -> Damage,
    ) -> Result<(), ReadError> {
        self.medium.read_at(buffer, offset).map_err(|error| match error.kind() {
            // The file has shrunk since it was opened.
            io::ErrorKind::UnexpectedEof => damaged(offset).into(),
            _ => error.into(),
        })
    }
}
