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

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{OnceLock, RwLock};

use self::header::{Header, directory_entry};
use self::lookup::Shelf;
use self::page::Page;
pub(super) use self::write::write;
use super::stats::Tally;
use super::{Entry, Error, Stats};
use crate::parallel::OrderedMap;
use crate::store::header::{is_custom, read_body};
use crate::store::{CHECKSUM_BYTES, Damage, Medium, Origin, ReadError, Seal, Target, frames};
use crate::store::{draft_in, folder_of, replace};
use crate::table::{TableError, open_file};

/// A table of up to so many states is checked whole when it is opened.
const SMALL_STATES: u64 = 1 << 20;
const COPY_BYTES: u64 = 1 << 20;

/// The table of a custom game, whose header has been checked.
pub struct CustomFile {
    medium: Box<dyn Medium>,
    origin: Origin,
    header: Header,
    header_bytes: u64,
    seal: Seal,
    stats: Stats,
    /// The first state of each page in format 4.
    firsts: Vec<u64>,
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
        let (header_bytes, seal, stats) = (header.to_bytes().len() as u64, header.seal(), header.stats());
        let firsts = read_firsts(&*medium, &header, header_bytes).map_err(failed)?;
        Ok(CustomFile { medium, origin, header, header_bytes, seal, stats, firsts, shelf: OnceLock::new() })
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
        self.seal
    }

    /// Where page `number` is stored, with its checksum.
    pub fn stored_range(&self, number: u64) -> Result<Range<u64>, ReadError> {
        let (entry, mut bounds) = (directory_entry(self.header_bytes, number), [0u64; 2]);
        self.medium.read_at(bytemuck::cast_slice_mut(&mut bounds), entry)?;
        frames::range(bounds, self.header.file_bytes, Page::max_bytes(self.page_len(number)))
            .ok_or(Damage::States { page: number, offset: entry }.into())
    }

    /// The states of page `number` with their entries, in ascending order.
    pub fn items(&self, number: u64) -> Result<impl Iterator<Item = (u64, Entry)> + use<>, TableError> {
        self.page(number).map(Page::into_items)
    }

    /// Checks all that can be checked without the rules, and calls `advance` after each page.
    pub fn check(&self, advance: impl Fn()) -> Result<(), TableError> {
        let damaged = |damage: Damage| TableError::reading(&self.origin, damage.into());
        let read = |number| {
            let page = self.page(number)?;
            let ends = (page.states[0], page.states[page.states.len() - 1]);
            Ok((number, ends, Tally::of(page.into_items().map(|(_, entry)| entry))))
        };
        let (mut tally, mut previous) = (Tally::default(), None);
        OrderedMap::on_all_cores().run(0..self.page_count(), read, |page: Result<_, TableError>| {
            let (page, (first, last), counted) = page?;
            tally = tally.plus(counted);
            advance();
            if previous.replace(last) < Some(first) { Ok(()) } else { Err(damaged(Damage::Order { page })) }
        })?;
        // Only the rules can find the representative of the start.
        let start = self.get(self.stats.start)?.map(|entry| (entry.score(), entry.plies()));
        let has_start = start.map_or(self.stats.up_to_symmetry == Some(true), |start| {
            start == (self.stats.score, self.stats.plies)
        });
        if tally == self.stats.tally() && has_start { Ok(()) } else { Err(damaged(Damage::MISCOUNTED)) }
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
        // A page of one format is a whole number of pages of the other.
        let step = self.header.page_states().max(other.header.page_states());
        let part = |file: &CustomFile, part: u64| -> Result<Vec<_>, TableError> {
            let pages = (step / file.header.page_states()) as u64;
            let numbers = part * pages..file.page_count().min((part + 1) * pages);
            let pages: Vec<_> = numbers.map(|number| file.items(number)).collect::<Result<_, _>>()?;
            Ok(pages.into_iter().flatten().collect())
        };
        for number in 0..self.stats.positions.div_ceil(step as u64) {
            if part(self, number)? != part(other, number)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Copies it to a file, which appears whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let save = || {
            let Target::File(target) = Target::of(path)? else {
                return Err(io::Error::other("a table must be a regular file"));
            };
            // Say that the folder is missing, and not a temporary file that nobody asked for.
            folder_of(&target).metadata()?;
            let mut draft = draft_in(folder_of(&target))?;
            self.copy_to(draft.as_file())?;
            replace(draft.as_file(), draft.path(), &target)?;
            draft.disable_cleanup(true);
            Ok(())
        };
        save().map_err(|cause| Error::Write { path: path.to_owned(), cause })
    }

    /// Writes its bytes to `output`.
    pub fn copy_to(&self, mut output: impl Write) -> io::Result<()> {
        let mut buffer = Vec::new();
        (0..self.header.file_bytes).step_by(COPY_BYTES as usize).try_for_each(|offset| {
            buffer.resize(COPY_BYTES.min(self.header.file_bytes - offset) as usize, 0);
            self.medium.read_at(&mut buffer, offset)?;
            output.write_all(&buffer)
        })
    }

    /// Page `number`, if its checksum holds and its states ascend.
    pub(crate) fn read_page(&self, number: u64) -> Result<Page, ReadError> {
        let Range { start, end } = self.stored_range(number)?;
        let (mut stored, len) = (vec![0; (end - start) as usize], self.page_len(number));
        self.medium.read_at(&mut stored, start)?;
        let page = (self.seal.open(number, &stored))
            .and_then(|frame| frames::expand_up_to(frame, Page::max_bytes(len)))
            .and_then(|content| Page::decode(&content, len, self.firsts.get(number as usize).copied()))
            .ok_or(Damage::States { page: number, offset: start })?;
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

    /// The first state of each page. Format 3 has them only in the pages themselves.
    fn first_states(&self) -> Result<Vec<u64>, TableError> {
        let mut firsts = self.firsts.clone();
        let read = |number| self.page(number).map(|page| page.states[0]);
        let unknown = firsts.len() as u64..self.page_count();
        OrderedMap::on_all_cores().run(unknown, read, |first| first.map(|first| firsts.push(first)))?;
        Ok(firsts)
    }
}

/// Checks the length of the file, and reads the first states at its end.
fn read_firsts(medium: &dyn Medium, header: &Header, header_bytes: u64) -> Result<Vec<u64>, ReadError> {
    let (pages, found) = (header.page_count(), medium.length()?);
    if header.file_bytes != found {
        return Err(Damage::Length { expected: header.file_bytes, found }.into());
    }
    if pages == 0 || directory_entry(header_bytes, pages + 1) > found {
        return Err(Damage::Header("describes no possible table").into());
    }
    if header.is_format_3() {
        return Ok(Vec::new());
    }
    let mut stored = vec![0; 8 * pages as usize + CHECKSUM_BYTES];
    let offset = found - stored.len() as u64;
    medium.read_at(&mut stored, offset)?;
    let firsts = header.seal().open(pages, &stored).ok_or(Damage::States { page: pages, offset })?;
    Ok(bytemuck::pod_collect_to_vec(firsts))
}
