//! The states of one page with their entries.
//!
//! Each state has two words: its gap from the one before, and its entry. A *plane* is the same byte of each of
//! those words. Planes are stored apart, since each is regular in its own way, and only if they are not all zeros.

use std::hint::select_unpredictable;

use crate::custom::{Entry, hash};

/// The planes that every page of format 3 has, where no mask says so.
const FORMAT_3_MASKS: [u8; 2] = [0xff, 0x0f];
/// The slots in a bucket of a hash table, and the states in it on average.
const BUCKET_SLOTS: usize = 8;
const BUCKET_STATES: usize = 5;

#[derive(Default)]
pub struct Page {
    pub states: Vec<u64>,
    /// Which planes of the entries there are.
    mask: u8,
    planes: Vec<u8>,
}

impl Page {
    /// The most bytes that the content of a page of `len` states can have.
    pub fn max_bytes(len: usize) -> usize {
        2 + 16 * len
    }

    /// The memory of a [`HashedPage`], about.
    pub fn memory(len: usize) -> usize {
        16 * len
    }

    /// The content of a page. Its first gap is 0.
    pub fn encode(states: &[u64], entries: &[Entry]) -> Vec<u8> {
        let gaps = std::iter::once(0).chain(states.windows(2).map(|pair| pair[1] - pair[0])).collect();
        let mut content = vec![0; 2];
        for (at, words) in [gaps, entries.iter().map(|entry| entry.0).collect::<Vec<_>>()].iter().enumerate()
        {
            let used = words.iter().fold(0, |used, word| used | word);
            for shift in shifts(u8::MAX).filter(|shift| (used >> shift) as u8 != 0) {
                content[at] |= 1 << (shift / 8);
                content.extend(words.iter().map(|word| (word >> shift) as u8));
            }
        }
        content
    }

    /// The page of `len` states with this `content`, if that has the right length. In format 4 its `first` state
    /// comes from the directory.
    pub fn decode(content: &[u8], len: usize, first: Option<u64>) -> Option<Page> {
        let (&[gap_mask, mask], planes) =
            if first.is_some() { content.split_first_chunk()? } else { (&FORMAT_3_MASKS, content) };
        let (gaps, planes) = planes.split_at_checked(gap_mask.count_ones() as usize * len)?;
        let mut states = vec![0; len];
        for (shift, plane) in shifts(gap_mask).zip(gaps.chunks(len)) {
            states.iter_mut().zip(plane).for_each(|(gap, &byte)| *gap |= u64::from(byte) << shift);
        }
        states.iter_mut().fold(first.unwrap_or(0), |previous, state| {
            *state = previous.wrapping_add(*state);
            *state
        });
        let is_whole = planes.len() == mask.count_ones() as usize * len;
        is_whole.then(|| Page { states, mask, planes: planes.to_vec() })
    }

    pub fn into_items(self) -> impl Iterator<Item = (u64, Entry)> {
        (0..self.states.len()).map(move |at| (self.states[at], self.entry(at)))
    }

    #[inline]
    pub fn entry(&self, at: usize) -> Entry {
        let byte = |(plane, shift)| u64::from(self.planes[plane * self.states.len() + at]) << shift;
        Entry((0..).zip(shifts(self.mask)).map(byte).sum())
    }
}

/// A page whose states lie in the slots of a hash table. Its first state fills all slots that are free, so a search
/// ends at a bucket that ends with that.
#[derive(Default)]
pub struct HashedPage {
    slots: Page,
    first: u64,
}

impl HashedPage {
    pub fn new(Page { states, mask, planes }: Page) -> HashedPage {
        let buckets = states.len() / BUCKET_STATES + 1;
        // Which state is in each slot.
        let (mut places, mut sizes) = (vec![0; buckets * BUCKET_SLOTS], vec![0; buckets]);
        for (place, &state) in (0u32..).zip(&states).skip(1) {
            let mut bucket = home(state, buckets);
            while sizes[bucket] == BUCKET_SLOTS {
                bucket = (bucket + 1) % buckets;
            }
            places[bucket * BUCKET_SLOTS + sizes[bucket]] = place;
            sizes[bucket] += 1;
        }
        let mut slots =
            Page { states: places.iter().map(|&at| states[at as usize]).collect(), mask, planes: Vec::new() };
        slots.planes.reserve_exact(mask.count_ones() as usize * places.len());
        for plane in planes.chunks(states.len()) {
            slots.planes.extend(places.iter().map(|&at| plane[at as usize]));
        }
        HashedPage { slots, first: states[0] }
    }

    #[inline]
    pub fn find(&self, state: u64) -> Option<Entry> {
        let buckets = self.slots.states.as_chunks::<BUCKET_SLOTS>().0;
        let mut number = home(state, buckets.len());
        loop {
            let bucket = &buckets[number];
            let slot =
                (0..BUCKET_SLOTS).fold(0, |slot, at| select_unpredictable(bucket[at] == state, at, slot));
            if bucket[slot] == state {
                return Some(self.slots.entry(number * BUCKET_SLOTS + slot));
            } else if bucket[BUCKET_SLOTS - 1] == self.first {
                return None;
            }
            number = (number + 1) % buckets.len();
        }
    }
}

/// The first bucket that `state` may be in.
#[inline]
fn home(state: u64, buckets: usize) -> usize {
    (((hash(state) >> 32) * buckets as u64) >> 32) as usize
}

/// Where the bytes that `mask` names lie in a word.
#[inline]
fn shifts(mut mask: u8) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let shift = (mask != 0).then(|| 8 * mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        shift
    })
}
