//! Reads the pages of a table of either format, and checks all that it reads.

use std::ops::Range;
use std::sync::Arc;

use super::paging::Page;
use super::seal::CHECKSUM_BYTES;
use super::{Damage, Encoding, Header, Medium, OpeningPaging, Origin, Pages, Paging, ReadError, frames};
use crate::game::Game;
use crate::index::{Layout, Ranking};

/// A table whose pages hold up to this much is checked whole when it is opened. That covers every game of up
/// to 16 cells.
pub const SMALL_TABLE_BYTES: u64 = 4 << 20;

/// Where the slots of a table are, in each of the two formats.
#[derive(Clone)]
pub enum Format {
    /// Format 1: every position.
    Whole(Arc<Paging>, Arc<Layout>),
    /// Format 2: those of the first plies.
    Opening(Arc<OpeningPaging>),
}

impl Format {
    fn of(header: &Header) -> Option<Format> {
        let (game, encoding) = (header.game()?, header.encoding());
        if header.is_whole() {
            let layout = Layout::with_split(game, header.extent())?;
            return Some(Format::Whole(Arc::new(Paging::new(&layout, encoding)), Arc::new(layout)));
        }
        let ranking = Ranking::new(game, header.extent().try_into().ok()?)?;
        (encoding == Encoding::Zstd).then(|| Format::Opening(Arc::new(OpeningPaging::new(ranking))))
    }
}

/// A table whose header has been checked.
pub struct TableFile {
    pages: Pages,
    origin: Origin,
    header: Header,
    format: Format,
}

impl TableFile {
    /// Checks the magic, the version, the header and the length.
    pub fn open(medium: Box<dyn Medium>, origin: Origin) -> Result<TableFile, ReadError> {
        let header = Header::read(&*medium)?;
        let pages = Pages::new(medium, header.bytes(), header.file_bytes, header.seal())?;
        let format = Format::of(&header).ok_or(Damage::IMPOSSIBLE)?;
        let file = TableFile { pages, origin, header, format };
        let length_fits = match file.raw_paging() {
            Some(paging) => file.header.file_bytes == paging.raw_file_bytes(),
            None => file.pages.fits_directory(file.page_count()),
        };
        if length_fits {
            Ok(file)
        } else {
            Err(Damage::Header("gives a length that does not fit its game").into())
        }
    }

    /// What the table says of itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Where it came from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Where its slots are.
    pub fn format(&self) -> &Format {
        &self.format
    }

    /// The most marks in a position of an opening table. A whole table has no such limit.
    pub fn kept_plies(&self) -> Option<usize> {
        (!self.header.is_whole()).then(|| self.header.extent() as usize)
    }

    /// The number of slots in all plies.
    pub fn slot_count(&self) -> u64 {
        match &self.format {
            Format::Whole(_, layout) => layout.slot_count(),
            Format::Opening(paging) => paging.slot_count(),
        }
    }

    /// The game that it covers.
    pub fn game(&self) -> Game {
        match &self.format {
            Format::Whole(_, layout) => layout.game(),
            Format::Opening(paging) => paging.ranking().geometry().game(),
        }
    }

    /// The number of pages.
    pub fn page_count(&self) -> u64 {
        match &self.format {
            Format::Whole(paging, _) => paging.page_count(),
            Format::Opening(paging) => paging.page_count(),
        }
    }

    /// The page with this number, which must be below the count.
    pub fn page(&self, number: u64) -> Page {
        match &self.format {
            Format::Whole(paging, _) => paging.page(number),
            Format::Opening(paging) => paging.page(number),
        }
    }

    /// Where `page` is stored, with its checksum.
    pub fn stored_range(&self, page: &Page) -> Result<Range<u64>, ReadError> {
        if let Some(paging) = self.raw_paging() {
            let start = paging.raw_offset(page.content.start, page.number);
            return Ok(start..start + (page.bytes() + CHECKSUM_BYTES) as u64);
        }
        self.pages.frame_range(page.number, page.bytes(), |offset| self.damaged(page, offset))
    }

    /// Replaces `content` with the checked content of `page`.
    pub fn read_page(&self, page: &Page, content: &mut Vec<u8>) -> Result<(), ReadError> {
        let (start, checked) = self.read_stored(page, content)?;
        match self.raw_paging() {
            Some(_) => content.truncate(page.bytes()),
            None => {
                *content = frames::expand(checked, page.bytes()).ok_or_else(|| self.damaged(page, start))?
            }
        }
        Ok(())
    }

    /// Checks the checksum of every page, and expands none.
    pub(crate) fn check_pages(&self) -> Result<(), ReadError> {
        let mut buffer = Vec::new();
        (0..self.page_count())
            .try_for_each(|number| self.read_stored(&self.page(number), &mut buffer).map(drop))
    }

    /// Reads `page` as it is stored, and gives where it starts and the bytes that its checksum has passed.
    fn read_stored<'a>(&self, page: &Page, buffer: &'a mut Vec<u8>) -> Result<(u64, &'a [u8]), ReadError> {
        let stored = self.stored_range(page)?;
        Ok((
            stored.start,
            self.pages.read(page.number, &stored, buffer, |offset| self.damaged(page, offset))?,
        ))
    }

    /// The checked contents of all pages, end to end.
    pub(super) fn read_all(&self) -> Result<Vec<u8>, ReadError> {
        let (mut all, mut content) = (Vec::new(), Vec::new());
        for number in 0..self.page_count() {
            self.read_page(&self.page(number), &mut content)?;
            all.extend_from_slice(&content);
        }
        Ok(all)
    }

    fn raw_paging(&self) -> Option<&Paging> {
        match &self.format {
            Format::Whole(paging, _) if self.header.encoding() == Encoding::Raw => Some(paging),
            _ => None,
        }
    }

    fn damaged(&self, page: &Page, offset: u64) -> Damage {
        let ply = match &self.format {
            Format::Whole(_, layout) => layout.block(page.block).ply,
            Format::Opening(_) => page.block,
        };
        Damage::Page { page: page.number, ply, offset }
    }
}
