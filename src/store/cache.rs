//! Checked pages, kept in bounded memory.

use std::sync::Mutex;
use std::thread;

use crate::once::ForkSafeOnce;

/// The most bytes of pages that are kept.
pub const CACHE_BYTES: usize = 64 << 20;
const SHELF_PAGES: usize = 128;
/// How often a thread tries the lock of a page before it loads a copy of its own.
const LOCK_TRIES: usize = 32;

#[derive(Default)]
struct Kept<T> {
    number: Option<u64>,
    content: T,
}

type Shelf<T> = Box<[Mutex<Kept<T>>]>;

/// Each page has one place, by its number, and each place its own lock.
///
/// Nobody waits for a lock for long, since in a forked child it may be held by a thread that is not there.
pub struct PageCache<T = Vec<u8>> {
    /// Made on first use, so that opening a table costs nothing.
    shelves: Box<[ForkSafeOnce<Shelf<T>>]>,
}

impl<T: Default> PageCache<T> {
    /// A cache for pages of up to `page_bytes`.
    pub fn new(page_bytes: usize) -> PageCache<T> {
        let shelves = (CACHE_BYTES / page_bytes / SHELF_PAGES).max(1);
        PageCache { shelves: (0..shelves).map(|_| ForkSafeOnce::default()).collect() }
    }

    /// Calls `read` with the content of page `number`, which `load` supplies if it is not kept.
    #[inline]
    pub fn with_page<A, E>(
        &self,
        number: u64,
        load: impl FnOnce(&mut T) -> Result<(), E>,
        read: impl FnOnce(&T) -> A,
    ) -> Result<A, E> {
        let shelf = &self.shelves[number as usize / SHELF_PAGES % self.shelves.len()];
        let shelf = shelf.get_or_init(|| (0..SHELF_PAGES).map(|_| Mutex::default()).collect());
        let place = &shelf[number as usize % SHELF_PAGES];
        let mut locked =
            (0..LOCK_TRIES).find_map(|_| place.try_lock().inspect_err(|_| thread::yield_now()).ok());
        let mut own = Kept::default();
        let kept = locked.as_deref_mut().unwrap_or(&mut own);
        if kept.number != Some(number) {
            kept.number = None;
            load(&mut kept.content)?;
            kept.number = Some(number);
        }
        Ok(read(&kept.content))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_is_never_released_holds_nobody_up() {
        let cache = PageCache::new(4096);
        let load = |content: &mut Vec<u8>| {
            content.push(7);
            Ok::<_, ()>(())
        };
        assert_eq!(cache.with_page(3, load, |_| cache.with_page(3, load, Vec::clone)), Ok(Ok(vec![7])));
    }
}
