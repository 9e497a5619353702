//! Checked pages, kept in bounded memory.

use std::sync::{Mutex, OnceLock, PoisonError};

/// The most bytes of pages that are kept.
pub const CACHE_BYTES: usize = 64 << 20;
const SHELF_PAGES: usize = 128;

#[derive(Default)]
struct Kept {
    number: Option<u64>,
    content: Vec<u8>,
}

type Shelf = Box<[Mutex<Kept>]>;

/// Each page has one place, by its number, and each place its own lock.
pub struct PageCache {
    /// Made on first use, so that opening a table costs nothing.
    shelves: Box<[OnceLock<Shelf>]>,
}

impl PageCache {
    /// A cache for pages of up to `page_bytes`.
    pub fn new(page_bytes: usize) -> PageCache {
        PageCache { shelves: (0..CACHE_BYTES / page_bytes / SHELF_PAGES).map(|_| OnceLock::new()).collect() }
    }

    /// Calls `read` with the content of page `number`, which `load` supplies if it is not kept.
    #[inline]
    pub fn with_page<T, E>(
        &self,
        number: u64,
        load: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, E> {
        let shelf = &self.shelves[number as usize / SHELF_PAGES % self.shelves.len()];
        let shelf = shelf.get_or_init(|| (0..SHELF_PAGES).map(|_| Mutex::default()).collect());
        let mut kept = shelf[number as usize % SHELF_PAGES].lock().unwrap_or_else(PoisonError::into_inner);
        if kept.number != Some(number) {
            kept.number = None;
            load(&mut kept.content)?;
            kept.number = Some(number);
        }
        Ok(read(&kept.content))
    }
}
