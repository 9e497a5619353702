//! The moves of several states at once. Simple loops over them have no branches, and the compiler can often run
//! the rules on a vector of states.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use crate::custom::entry::Worth;
use crate::custom::{Error, MAX_MOVES, Rules};

/// With all that is worked out for them, these fit the processor's second cache.
const BATCH_MOVES: usize = 4096;

/// Runs `work` with the newest instructions that this processor has, as far as it is inlined.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Asks for memory that will soon be needed.
#[inline(always)]
pub fn prefetch<T: Copy>(items: &[T], at: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        return sse
            ._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(items.as_ptr().wrapping_add(at).cast());
    }
    // A load that nothing waits for is the next best thing.
    std::hint::black_box(items.get(at).copied());
}

#[derive(Default)]
pub struct Batch {
    /// The states that the moves lead to.
    pub children: Vec<u64>,
    /// Where those of each parent end.
    ends: Vec<usize>,
}

impl Batch {
    /// Lists the moves of the first few `states`, and splits those off.
    #[inline(always)]
    pub fn fill<'a>(&mut self, rules: &impl Rules, states: &mut &'a [u64]) -> Result<&'a [u64], Error> {
        self.children.clear();
        self.ends.clear();
        for &state in *states {
            let start = self.children.len();
            rules.moves(state, |_, child| {
                if self.children.len() <= BATCH_MOVES + MAX_MOVES {
                    self.children.push(child);
                }
            });
            match self.children.len() - start {
                0 => return Err(Error::NoMoves(state)),
                1..=MAX_MOVES => self.ends.push(self.children.len()),
                _ => return Err(Error::TooManyMoves(state)),
            }
            if self.children.len() >= BATCH_MOVES {
                break;
            }
        }
        Ok(states.split_off(..self.ends.len()).expect("it has taken no more than there are"))
    }

    /// Where the children of each parent are.
    #[inline(always)]
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        spans(&self.ends)
    }

    /// The worth of each child, as far as the rules alone give it.
    #[inline(always)]
    pub fn worths(&self, rules: &impl Rules) -> Vec<Worth> {
        map(
            &self.children,
            #[inline(always)]
            |child| Worth::by_rules(rules, child),
        )
    }
}

/// Unlike `collect`, this is sure to be inlined.
#[inline(always)]
pub fn map<T: Copy + Default>(states: &[u64], of: impl Fn(u64) -> T) -> Vec<T> {
    let mut results = vec![T::default(); states.len()];
    for (result, &state) in results.iter_mut().zip(states) {
        *result = of(state);
    }
    results
}

/// Appends the `items` whose places `keep` accepts, with no branch to mispredict.
#[inline(always)]
pub fn extend_if<T: Copy>(kept: &mut Vec<T>, items: &[T], mut keep: impl FnMut(usize) -> bool) {
    let mut len = kept.len();
    kept.extend_from_slice(items);
    let places = &mut kept[..];
    for (at, &item) in items.iter().enumerate() {
        places[len] = item;
        len += usize::from(keep(at));
    }
    kept.truncate(len);
}

/// Items that have been dealt into numbered bins.
pub struct Bins<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T: Copy + Default> Bins<T> {
    /// Deals `items` into `count` bins by their `numbers`.
    pub fn new(items: &[T], numbers: &[u32], count: usize) -> Bins<T> {
        let (mut dealt, mut ends) = (vec![T::default(); items.len()], vec![0; count]);
        numbers.iter().for_each(|&number| ends[number as usize] += 1);
        // Each is set to the start of its bin, and moves to the end as the bin is filled.
        ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        for (&item, &number) in items.iter().zip(numbers) {
            let end = &mut ends[number as usize];
            dealt[*end] = item;
            *end += 1;
        }
        Bins { items: dealt, ends }
    }

    /// The bins that got any items, with their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[T])> {
        spans(&self.ends).map(|span| &self.items[span]).enumerate().filter(|(_, bin)| !bin.is_empty())
    }
}

#[inline(always)]
fn spans(ends: &[usize]) -> impl Iterator<Item = Range<usize>> {
    ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
}

pub fn locked<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().expect("no holder panics")
}

/// Remembers some states, to drop most repeats for the price of one look in the cache.
pub struct Recent {
    states: Vec<u64>,
    shift: u32,
}

impl Recent {
    const MAX_STATES: usize = 1 << 15;

    /// One for about `count` states, which knows only `seen`.
    pub fn new(count: usize, seen: u64) -> Recent {
        let len = count.next_power_of_two().clamp(2, Recent::MAX_STATES);
        Recent { states: vec![seen; len], shift: u64::BITS - len.ilog2() }
    }

    /// Appends those `states` that it does not remember.
    #[inline(always)]
    pub fn sift(&mut self, states: &[u64], kept: &mut Vec<u64>) {
        let (recent, shift) = (&mut self.states[..], self.shift);
        extend_if(kept, states, |at| {
            let state = states[at];
            std::mem::replace(&mut recent[(crate::custom::hash(state) >> shift) as usize], state) != state
        });
    }
}
