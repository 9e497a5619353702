//! Formats 3 and 4 of the table file: the states in ascending order, each with its entry. docs/format.md specifies
//! them. No rules are needed to read one.
//!
//! ```text
//! | header | directory | frame crc | frame crc | ... | the first state of each page, crc |
//! ```

mod header;
mod lookup;
mod page;
mod write;

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{OnceLock, RwLock};

use self::header::Header;
use self::lookup::Shelf;
use self::page::Page;
pub(super) use self::write::write;
use super::stats::Tally;
use super::{Entry, Error, Stats};
use crate::parallel::OrderedMap;
use crate::store::header::{is_custom, read_body};
use crate::store::{CHECKSUM_BYTES, Damage, Medium, Origin, Pages, ReadError, Seal, Target, frames};
use crate::store::{draft_in, folder_of, replace};
use crate::table::{TableError, open_file};

/// A table of up to so many states is checked whole when it is opened.
const SMALL_STATES: u64 = 1 << 20;

/// The table of a custom game, whose header has been checked.
pub struct CustomFile {
    pages: Pages,
    origin: Origin,
    header: Header,
    stats: Stats,
    /// It needs the first state of each page. Format 3 has no list of those, and makes it for the first lookup.
    shelf: OnceLock<Shelf>,
}

impl CustomFile {
    /// The table at `path`.
    pub fn at(path: &Path) -> Result<CustomFile, TableError> {
        CustomFile::open(Box::new(open_file(path)?), Origin::File(path.to_owned()))
    }

    /// The table that has these `bytes`.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<CustomFile, TableError> {
        CustomFile::open(Box::new(RwLock::new(bytes)), Origin::Memory)
    }

    /// The table whose `bytes` are part of the program.
    pub fn embedded(bytes: &'static [u8]) -> Result<CustomFile, TableError> {
        CustomFile::open(Box::new(bytes), Origin::Embedded)
    }

    fn open(medium: Box<dyn Medium>, origin: Origin) -> Result<CustomFile, TableError> {
        let failed = |error| TableError::reading(&origin, error);
        let (format, body) = read_body(&*medium).map_err(failed)?;
        if !is_custom(format) {
            return Err(TableError::NotCustom(origin));
        }
        let header = Header::decode(format, &body).map_err(|damage| failed(damage.into()))?;
        let header_bytes = header.to_bytes().len() as u64;
        let pages = Pages::new(medium, header_bytes, header.file_bytes, header.seal()).map_err(failed)?;
        if header.page_count() == 0 || !pages.fits_directory(header.page_count()) {
            return Err(failed(Damage::IMPOSSIBLE.into()));
        }
        let firsts =
            (!header.is_format_3()).then(|| read_firsts(&pages, &header)).transpose().map_err(failed)?;
        let shelf =
            firsts.map_or_else(OnceLock::new, |firsts| Shelf::new(firsts, header.page_states()).into());
        Ok(CustomFile { pages, origin, stats: header.stats(), header, shelf })
    }

    /// The same table, after a check of every page if it is small.
    pub fn checked(self) -> Result<CustomFile, TableError> {
        if self.is_small() {
            self.check(|| ())?;
        }
        Ok(self)
    }

    /// Whether it takes no time to read all of it.
    pub fn is_small(&self) -> bool {
        self.stats.positions <= SMALL_STATES
    }

    /// Where it came from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// What the header says.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The number of pages.
    pub fn page_count(&self) -> u64 {
        self.header.page_count()
    }

    /// What the checksums of its pages start from.
    pub fn seal(&self) -> Seal {
        self.header.seal()
    }

    /// Where page `number` is stored, with its checksum.
    pub fn stored_range(&self, number: u64) -> Result<Range<u64>, ReadError> {
        self.pages.frame_range(number, Page::max_bytes(self.page_len(number)), damaged(number))
    }

    /// The states of page `number` with their entries, in ascending order.
    pub fn items(&self, number: u64) -> Result<impl Iterator<Item = (u64, Entry)> + use<>, TableError> {
        self.page(number).map(Page::into_items)
    }

    /// Checks all that can be checked without the rules, and calls `advance` after each page.
    pub fn check(&self, advance: impl Fn()) -> Result<(), TableError> {
        let failed = |damage: Damage| TableError::reading(&self.origin, damage.into());
        let read = |number| {
            let page = self.page(number)?;
            let ends = (page.states[0], page.states[page.states.len() - 1]);
            let start = page.states.binary_search(&self.stats.start).ok().map(|at| page.entry(at));
            Ok((number, ends, start, Tally::of(page.into_items().map(|(_, entry)| entry))))
        };
        let (mut tally, mut start, mut previous) = (Tally::default(), None, None);
        OrderedMap::on_all_cores().run(0..self.page_count(), read, |page: Result<_, TableError>| {
            let (page, (first, last), found, counted) = page?;
            (tally, start) = (tally.plus(counted), start.or(found));
            advance();
            if previous.replace(last) < Some(first) { Ok(()) } else { Err(failed(Damage::Order { page })) }
        })?;
        // Only the rules can find the representative of the start.
        let has_start = start.map_or(self.stats.up_to_symmetry == Some(true), |start| {
            (start.score(), start.plies()) == (self.stats.score, self.stats.plies)
        });
        if tally == self.stats.tally() && has_start { Ok(()) } else { Err(failed(Damage::MISCOUNTED)) }
    }

    /// Whether both are for the same game, and have the same states with the same entries, in whatever format.
    pub fn holds_the_same(&self, other: &CustomFile) -> Result<bool, TableError> {
        let (ours, theirs) = (&self.stats, &other.stats);
        let starts_alike = (ours.start, ours.up_to_symmetry) == (theirs.start, theirs.up_to_symmetry)
            // That format has the start's representative, and does not say whether there are symmetries.
            || self.header.is_format_3()
            || other.header.is_format_3();
        if !ours.may_be_named(&theirs.game) || !starts_alike || ours.tally() != theirs.tally() {
            return Ok(false);
        }
        let failure = Cell::new(None);
        let [ours, theirs] = [self, other].map(|file| {
            let read = |number| file.items(number).map_err(|error| failure.set(Some(error))).ok();
            (0..file.page_count()).map_while(read).flatten()
        });
        let are_equal = ours.eq(theirs);
        failure.take().map_or(Ok(are_equal), Err)
    }

    /// Copies it to a file, which appears whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let save = || {
            let Target::File(target) = Target::of(path)? else {
                return Err(io::Error::other("a table must be a regular file"));
            };
            let mut draft = draft_in(folder_of(&target))?;
            self.copy_to(draft.as_file())?;
            replace(draft.as_file(), draft.path(), &target)?;
            draft.disable_cleanup(true);
            Ok(())
        };
        save().map_err(|cause| Error::Write { path: path.to_owned(), cause })
    }

    /// Writes its bytes to `output`.
    pub fn copy_to(&self, output: impl Write) -> io::Result<()> {
        self.pages.copy_to(output)
    }

    /// Page `number`, if its checksum holds and its states ascend.
    pub(crate) fn read_page(&self, number: u64) -> Result<Page, ReadError> {
        let (stored, len, mut buffer) = (self.stored_range(number)?, self.page_len(number), Vec::new());
        let frame = self.pages.read(number, &stored, &mut buffer, damaged(number))?;
        let shelf = self.shelf.get().filter(|_| !self.header.is_format_3());
        let page = frames::expand_up_to(frame, Page::max_bytes(len))
            .and_then(|content| Page::decode(&content, len, shelf.map(|shelf| shelf.firsts[number as usize])))
            .ok_or(damaged(number)(stored.start))?;
        let ascends = page.states.is_sorted_by(|one, next| one < next);
        if ascends { Ok(page) } else { Err(Damage::Order { page: number }.into()) }
    }

    fn page(&self, number: u64) -> Result<Page, TableError> {
        self.read_page(number).map_err(|error| TableError::reading(&self.origin, error))
    }

    fn page_len(&self, number: u64) -> usize {
        let full = self.header.page_states() as u64;
        full.min(self.stats.positions - number * full) as usize
    }
}

/// The list of first states, which ends the file and is sealed like one more page.
fn read_firsts(pages: &Pages, header: &Header) -> Result<Vec<u64>, ReadError> {
    let (count, end) = (header.page_count(), header.file_bytes);
    let stored = end - 8 * count - CHECKSUM_BYTES as u64..end;
    Ok(bytemuck::pod_collect_to_vec(pages.read(count, &stored, &mut Vec::new(), damaged(count))?))
}

fn damaged(page: u64) -> impl Fn(u64) -> Damage {
    move |offset| Damage::States { page, offset }
}
