//! The transposition table. It starts tiny and grows with the search, so an easy position costs next to
//! nothing.

use crate::game::Position;

/// What is known of a position's score for the player to move: 0 is a draw, and sooner wins score more.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub at_least: i8,
    pub at_most: i8,
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds { at_least: i8::MIN, at_most: i8::MAX }
    }
}

const WAYS: usize = 3;

/// One cache line. An unused slot says that nothing is known of the empty board, which is true.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    positions: [Position; WAYS],
    bounds: [Bounds; WAYS],
    /// The logarithm of the work that each entry saves, from 1. The cheapest gives way to a new one.
    worth: [u8; WAYS],
}

pub struct Memo {
    /// A power of two of them.
    buckets: Vec<Bucket>,
    most_buckets: usize,
    insertions: usize,
}

impl Memo {
    const FIRST_BUCKETS: usize = 64;

    /// A table that may grow to suit `budget`: to 64 MiB by default, and to 512 MiB at most.
    pub fn new(budget: u64) -> Memo {
        Memo {
            buckets: vec![Bucket::default(); Memo::FIRST_BUCKETS],
            most_buckets: (budget / 64).clamp(1 << 16, 1 << 23) as usize,
            insertions: 0,
        }
    }

    #[inline]
    pub fn get(&self, position: Position) -> Bounds {
        let bucket = &self.buckets[self.index(position)];
        bucket.slot_of(position).map_or_else(Bounds::default, |slot| bucket.bounds[slot])
    }

    /// Records `bounds`, which took `work` visits to find.
    #[inline]
    pub fn put(&mut self, position: Position, bounds: Bounds, work: u64) {
        self.insertions += usize::from(self.insert(position, bounds, (work + 2).ilog2() as u8));
        if self.insertions > self.buckets.len() * 3 / 2 && self.buckets.len() < self.most_buckets {
            self.grow();
        }
    }

    /// Returns whether the position is new.
    #[inline]
    fn insert(&mut self, position: Position, bounds: Bounds, worth: u8) -> bool {
        let index = self.index(position);
        let bucket = &mut self.buckets[index];
        let known = bucket.slot_of(position);
        let slot = known.or_else(|| (0..WAYS).min_by_key(|&slot| bucket.worth[slot])).unwrap_or(0);
        bucket.positions[slot] = position;
        bucket.bounds[slot] = bounds;
        bucket.worth[slot] = known.map_or(worth, |slot| worth.max(bucket.worth[slot]));
        known.is_none()
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Bucket::default(); 2 * self.buckets.len()];
        for bucket in std::mem::replace(&mut self.buckets, larger) {
            for slot in (0..WAYS).filter(|&slot| bucket.worth[slot] > 0) {
                self.insert(bucket.positions[slot], bucket.bounds[slot], bucket.worth[slot]);
            }
        }
    }

    /// The top bits of a hash, so that growing goes through both tables in order.
    #[inline]
    fn index(&self, position: Position) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let stir = |bits: u64| (bits ^ bits >> 32).wrapping_mul(ODD);
        (stir(stir(position.x) ^ position.o) >> (u64::BITS - self.buckets.len().trailing_zeros())) as usize
    }
}

impl Bucket {
    #[inline]
    fn slot_of(&self, position: Position) -> Option<usize> {
        self.positions.iter().position(|&held| held == position)
    }
}
