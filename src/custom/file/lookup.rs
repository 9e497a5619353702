//! Finds a state in its page, and keeps the pages that are worth keeping.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::CustomFile;
use super::page::{HashedPage, Page};
use crate::custom::Entry;
use crate::os::machine;
use crate::parallel::OrderedMap;
use crate::store::{CACHE_BYTES, PageCache};
use crate::table::TableError;

/// A page that has dropped out of the cache and been read again so often stays for good.
const READS_TO_KEEP: u8 = 16;

/// The pages of a table that are in memory.
pub struct Shelf {
    /// The first state of each page.
    pub firsts: Vec<u64>,
    places: Vec<Place>,
    /// The bytes that further pages may take for good.
    room: AtomicU64,
    /// The pages that were read lately. There is none if it would hold them all.
    cache: Option<PageCache<HashedPage>>,
}

#[derive(Default)]
struct Place {
    kept: OnceLock<HashedPage>,
    reads: AtomicU8,
}

impl Shelf {
    /// An empty one, for pages of so many states.
    pub fn new(firsts: Vec<u64>, page_states: usize) -> Shelf {
        let page_bytes = Page::memory(page_states);
        let cache = (firsts.len() > CACHE_BYTES / page_bytes).then(|| PageCache::new(page_bytes));
        let room = if cache.is_some() { machine::memory(0, 0) / 4 } else { u64::MAX };
        let places = firsts.iter().map(|_| Place::default()).collect();
        Shelf { firsts, places, room: room.into(), cache }
    }
}

impl CustomFile {
    /// The entry of a state that the file holds. It applies no symmetry.
    #[inline]
    pub fn get(&self, state: u64) -> Result<Option<Entry>, TableError> {
        let shelf = self.shelf.get().map_or_else(|| self.shelf_from_pages(), Ok)?;
        let number = shelf.firsts.partition_point(|&first| first <= state).saturating_sub(1);
        match shelf.places[number].kept.get() {
            Some(page) => Ok(page.find(state)),
            None => self.read_for(shelf, number, state),
        }
    }

    #[cold]
    fn shelf_from_pages(&self) -> Result<&Shelf, TableError> {
        let (read, mut firsts) = (|number| self.page(number).map(|page| page.states[0]), Vec::new());
        OrderedMap::on_all_cores()
            .run(0..self.page_count(), read, |first| first.map(|it| firsts.push(it)))?;
        Ok(self.shelf.get_or_init(|| Shelf::new(firsts, self.header.page_states())))
    }

    #[cold]
    fn read_for(&self, shelf: &Shelf, number: usize, state: u64) -> Result<Option<Entry>, TableError> {
        let (place, read) = (&shelf.places[number], || self.page(number as u64).map(HashedPage::new));
        let bytes = Page::memory(self.header.page_states()) as u64;
        let may_keep = || {
            place.reads.load(Relaxed) >= READS_TO_KEEP
                && shelf.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(bytes)).is_ok()
        };
        if let Some(cache) = shelf.cache.as_ref().filter(|_| !may_keep()) {
            let load = |page: &mut HashedPage| {
                place.reads.store(place.reads.load(Relaxed).saturating_add(1), Relaxed);
                read().map(|read| *page = read)
            };
            return cache.with_page(number as u64, load, |page| page.find(state));
        }
        let page = read()?;
        Ok(place.kept.get_or_init(|| page).find(state))
    }
}
