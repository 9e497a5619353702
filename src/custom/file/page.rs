//! The states of one page with their entries.
//!
//! Each state has two words: its gap from the one before, and its entry. A *plane* is the same byte of each of
//! those words. Planes are stored apart, since each is regular in its own way, and only if they are not all zeros.

use crate::custom::{Entry, hash};

/// The planes that every page of format 3 has, where no mask says so.
const FORMAT_3_MASKS: [u8; 2] = [0xff, 0x0f];
/// A free slot. It may also be the place of the last state, which a search therefore tries before it gives up.
const FREE: u16 = u16::MAX;

#[derive(Default)]
pub struct Page {
    pub states: Vec<u64>,
    /// Which planes of the entries there are.
    mask: u8,
    planes: Vec<u8>,
    /// A hash table of places in `states`, if the page is for lookups.
    slots: Vec<u16>,
}

impl Page {
    /// The most bytes that the content of a page of `len` states can have.
    pub fn max_bytes(len: usize) -> usize {
        2 + 16 * len
    }

    /// The memory of a page for lookups, about.
    pub fn memory(len: usize) -> usize {
        14 * len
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
        is_whole.then(|| Page { states, mask, planes: planes.to_vec(), slots: Vec::new() })
    }

    /// The same page, ready for [`find`](Self::find).
    pub fn indexed(mut self) -> Page {
        self.slots = vec![FREE; 2 * self.states.len().next_power_of_two()];
        for (at, &state) in self.states.iter().enumerate() {
            let slot = self.probes(state).find(|&slot| self.slots[slot] == FREE).expect("half are free");
            self.slots[slot] = at as u16;
        }
        self
    }

    #[inline]
    pub fn find(&self, state: u64) -> Option<Entry> {
        for at in self.probes(state).map(|slot| self.slots[slot]) {
            if self.states.get(usize::from(at)) == Some(&state) {
                return Some(self.entry(at.into()));
            } else if at == FREE {
                break;
            }
        }
        None
    }

    pub fn into_items(self) -> impl Iterator<Item = (u64, Entry)> {
        (0..self.states.len()).map(move |at| (self.states[at], self.entry(at)))
    }

    #[inline]
    fn entry(&self, at: usize) -> Entry {
        let byte = |(plane, shift)| u64::from(self.planes[plane * self.states.len() + at]) << shift;
        Entry((0..).zip(shifts(self.mask)).map(byte).sum())
    }

    #[inline]
    fn probes(&self, state: u64) -> impl Iterator<Item = usize> + use<> {
        let len = self.slots.len();
        ((hash(state) >> (u64::BITS - len.trailing_zeros())) as usize..).map(move |slot| slot & (len - 1))
    }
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
