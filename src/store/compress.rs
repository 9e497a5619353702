//! Rewrites a raw table with each page as a zstd frame.

use std::io;

use rayon::prelude::*;

use super::bits::ByColumn;
use super::{Encoding, Header, Medium, Paging, Planes, ReadError, TableFile};

/// The directory has the offset of each frame, and then the length of the file.
pub(super) const DIRECTORY_ENTRY_BYTES: u64 = 8;
/// The pages that are compressed together, and then written in order.
const BATCH_PAGES: u64 = 256;
/// A table up to this size gets the strongest level, since that takes seconds at most, and its bits column by
/// column, which pays only at that level.
const SMALL_BYTES: u64 = 4 << 20;

pub(super) fn first_frame_offset(paging: &Paging) -> u64 {
    paging.header_bytes() + (paging.page_count() + 1) * DIRECTORY_ENTRY_BYTES
}

/// The content of a page, if `frame` holds exactly `bytes`.
pub(super) fn expand(frame: &[u8], bytes: usize) -> Option<Vec<u8>> {
    zstd::bulk::decompress(frame, bytes).ok().filter(|content| content.len() == bytes)
}

/// Writes the compressed form of `raw` to `output` on `pool`, and gives its length.
///
/// After each batch `advance` learns how many bytes of content it held, and may end the work with an error.
pub fn compress<E: From<ReadError>>(
    raw: &TableFile,
    output: &dyn Medium,
    pool: &rayon::ThreadPool,
    mut advance: impl FnMut(u64) -> Result<(), E>,
) -> Result<u64, E> {
    let write = |bytes: &[u8], offset| output.write_at(bytes, offset).map_err(ReadError::from);
    let encoding =
        if raw.paging().content_bytes() <= SMALL_BYTES { Encoding::ZstdByColumn } else { Encoding::Zstd };
    let paging = Paging::new(raw.layout(), encoding);
    let mut end = first_frame_offset(&paging);
    for first in (0..paging.page_count()).step_by(BATCH_PAGES as usize) {
        let last = paging.page_count().min(first + BATCH_PAGES) - 1;
        let frames = pool.install(|| frames(raw, &paging, first..=last))?;
        let mut directory = vec![end];
        for frame in &frames {
            write(frame, end)?;
            end += frame.len() as u64;
            directory.push(end);
        }
        write(bytemuck::cast_slice(&directory), paging.header_bytes() + first * DIRECTORY_ENTRY_BYTES)?;
        advance(paging.page(last).content.end - paging.page(first).content.start)?;
    }
    let mut header = Header::new(raw.layout(), encoding);
    header.plies.clone_from(&raw.header().plies);
    header.file_bytes = end;
    write(&header.to_bytes(), 0)?;
    Ok(end)
}

/// The frames of some pages, each with its checksum.
fn frames(
    raw: &TableFile,
    paging: &Paging,
    numbers: std::ops::RangeInclusive<u64>,
) -> Result<Vec<Vec<u8>>, ReadError> {
    let by_column =
        (paging.encoding() == Encoding::ZstdByColumn).then(|| ByColumn::new(raw.layout().lanes()));
    let level = if by_column.is_some() { 19 } else { 1 };
    let frame = |compressor: &mut io::Result<zstd::bulk::Compressor>, number| {
        let (mut content, mut part) = (Vec::with_capacity(paging.page_bytes()), Vec::new());
        for raw_number in raw.paging().pages_within(&paging.page(number), paging) {
            let page = raw.paging().page(raw_number);
            raw.read_page(&page, &mut part)?;
            let Some(by_column) = &by_column else {
                content.extend_from_slice(&part);
                continue;
            };
            let (mut widths, mut at) = (raw.paging().widths_from(&page), 0);
            while let Some(width) = widths.next().filter(|_| at < part.len()) {
                at += by_column.rewrite(&part[at..], width, &mut content);
            }
        }
        let compressor =
            compressor.as_mut().map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
        let mut frame = compressor.compress(&content)?;
        frame.extend(paging.seal(Planes::Values).checksum(number, &frame));
        Ok(frame)
    };
    numbers.into_par_iter().map_init(|| zstd::bulk::Compressor::new(level), frame).collect()
}
