//! Reads the pages and entries of a table, and checks all that it reads.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::cache::PageCache;
use super::compress::{self, DIRECTORY_ENTRY_BYTES};
use super::header::CHECKSUM_BYTES;
use super::paging::Page;
use super::{Damage, Encoding, Header, Medium, Paging, Planes, ReadError};
use crate::game::{Player, Position, Value};
use crate::index::{Index, Layout, Slot};

/// A table up to this size is checked once and kept in memory. That covers every game of up to 16 cells.
const SMALL_TABLE_BYTES: u64 = 4 << 20;
/// The index of a small table is built at once, unless a thin board makes it larger than this.
const SMALL_INDEX_STATES: u64 = 1 << 20;

/// A table whose header has been checked.
pub struct TableFile {
    medium: Box<dyn Medium>,
    header: Header,
    layout: Arc<Layout>,
    paging: Paging,
}

impl TableFile {
    /// Checks the magic, the version, the header and the length.
    pub fn open(medium: Box<dyn Medium>) -> Result<TableFile, ReadError> {
        let (header, layout) = Header::read(&*medium)?;
        let paging = Paging::new(&layout, header.encoding());
        let length_fits = match header.encoding() {
            Encoding::Raw => header.file_bytes == paging.raw_file_bytes(),
            Encoding::Zstd | Encoding::ZstdByColumn => {
                header.file_bytes >= compress::first_frame_offset(&paging)
            }
        };
        if !length_fits {
            return Err(Damage::Header("gives a length that does not fit its game").into());
        }
        Ok(TableFile { medium, header, layout: Arc::new(layout), paging })
    }

    /// What the table says of itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its blocks.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Its pages.
    pub fn paging(&self) -> &Paging {
        &self.paging
    }

    /// Where `page` is stored, with its checksum.
    pub fn stored_range(&self, page: &Page) -> Result<Range<u64>, ReadError> {
        if self.header.encoding() == Encoding::Raw {
            let start = self.paging.raw_offset(page.content.start, page.number);
            return Ok(start..start + (page.bytes() + CHECKSUM_BYTES) as u64);
        }
        let entry = self.paging.header_bytes() + page.number * DIRECTORY_ENTRY_BYTES;
        let mut bounds = [0u64; 2];
        self.read_part(page, bytemuck::cast_slice_mut(&mut bounds), entry)?;
        let [start, end] = bounds;
        let longest = (zstd::zstd_safe::compress_bound(page.bytes()) + CHECKSUM_BYTES) as u64;
        if start > end || end > self.header.file_bytes || end - start > longest {
            return Err(self.damaged(page, entry));
        }
        Ok(start..end)
    }

    /// Replaces `content` with the checked content of `page`.
    pub fn read_page(&self, page: &Page, content: &mut Vec<u8>) -> Result<(), ReadError> {
        let Range { start, end } = self.stored_range(page)?;
        content.resize((end - start) as usize, 0);
        self.read_part(page, content, start)?;
        let checked = self.paging.seal(Planes::Values).open(page.number, content);
        let checked = checked.ok_or_else(|| self.damaged(page, start))?;
        match self.header.encoding() {
            Encoding::Raw => content.truncate(page.bytes()),
            Encoding::Zstd | Encoding::ZstdByColumn => {
                *content = compress::expand(checked, page.bytes()).ok_or_else(|| self.damaged(page, start))?
            }
        }
        Ok(())
    }

    fn read_part(&self, page: &Page, buffer: &mut [u8], offset: u64) -> Result<(), ReadError> {
        self.medium.read_at(buffer, offset).map_err(|error| match error.kind() {
            // The file has shrunk since it was opened.
            io::ErrorKind::UnexpectedEof => self.damaged(page, offset),
            _ => error.into(),
        })
    }

    fn damaged(&self, page: &Page, offset: u64) -> ReadError {
        Damage::Page { page: page.number, ply: self.layout.block(page.block).ply, offset }.into()
    }
}

/// What a slot holds, from the side of the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// No legal game gets here.
    Unreachable,
    /// The player to move can force a win.
    Win,
    /// The other player can.
    Loss,
    /// Neither can.
    Draw,
}

impl Entry {
    /// The entry whose bits are at `bits`, in bytes that start at `first_byte`.
    #[inline]
    fn read(bytes: &[u8], first_byte: u64, bits: [u64; 2]) -> Entry {
        let [not_lost, not_won] = bits.map(|bit| bytes[(bit / 8 - first_byte) as usize] >> (bit % 8) & 1);
        match not_lost | not_won << 1 {
            0 => Entry::Unreachable,
            1 => Entry::Win,
            2 => Entry::Loss,
            _ => Entry::Draw,
        }
    }

    /// The value of a position with this entry, if it is reachable.
    #[inline]
    pub fn value(self, to_move: Player) -> Option<Value> {
        // A match would become a jump, which random boards mispredict.
        let [win, loss] = [to_move, to_move.opponent()].map(|winner| Some(Value::win_for(winner)));
        [None, win, loss, Some(Value::Draw)][self as usize]
    }
}

enum Contents {
    /// The contents of all pages, end to end.
    Whole(Vec<u8>),
    Paged(PageCache),
}

/// Looks positions up in a table.
pub struct Entries {
    file: TableFile,
    index: Index,
    contents: Contents,
}

impl Entries {
    /// Prepares `file` for lookups. A small table is read and checked whole.
    pub fn new(file: TableFile) -> Result<Entries, ReadError> {
        let index = Index::new(Arc::clone(&file.layout)).map_err(io::Error::from)?;
        if file.paging.content_bytes() > SMALL_TABLE_BYTES {
            return Ok(Entries {
                contents: Contents::Paged(PageCache::new(file.paging.page_bytes())),
                file,
                index,
            });
        }
        let (mut whole, mut content) = (Vec::with_capacity(file.paging.content_bytes() as usize), Vec::new());
        for number in 0..file.paging.page_count() {
            file.read_page(&file.paging.page(number), &mut content)?;
            whole.extend_from_slice(&content);
        }
        if file.layout.states().iter().sum::<u64>() <= SMALL_INDEX_STATES {
            index.prepare();
        }
        Ok(Entries { file, index, contents: Contents::Whole(whole) })
    }

    /// The file that it reads.
    pub fn file(&self) -> &TableFile {
        &self.file
    }

    /// The index that it reads by.
    #[inline]
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The entry of `position`.
    #[inline]
    pub fn get(&self, position: Position) -> Result<Entry, ReadError> {
        self.index.locate(position).map_or(Ok(Entry::Unreachable), |slot| self.at(slot))
    }

    /// The entry in `slot`.
    #[inline]
    pub fn at(&self, slot: Slot) -> Result<Entry, ReadError> {
        match &self.contents {
            Contents::Whole(bytes) => Ok(Entry::read(bytes, 0, self.file.paging.bits_of(slot))),
            Contents::Paged(cache) => self.in_page(cache, slot),
        }
    }

    fn in_page(&self, cache: &PageCache, slot: Slot) -> Result<Entry, ReadError> {
        let page = self.file.paging.page_of(slot);
        cache.with_page(
            page.number,
            |content| self.file.read_page(&page, content),
            |content| Entry::read(content, page.content.start, self.file.paging.bits_of(slot)),
        )
    }
}
