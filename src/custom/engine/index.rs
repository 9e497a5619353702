//! Finds the places of many states at once in a sorted array.

use std::io;

use super::batch::prefetch;
use crate::os::machine::Buffer;

/// A node is one cache line.
const NODE_KEYS: usize = 8;
/// How many states ahead a node is fetched.
const LOOK_AHEAD: usize = 64;

/// A search tree without pointers, whose leaves are the states.
pub struct Index {
    len: usize,
    /// From the leaves up. Each has the last key of every node below it, and ends in `u64::MAX`.
    levels: Vec<Buffer>,
}

impl Index {
    /// The memory for so many states.
    pub fn bytes(len: u64) -> u64 {
        8 * (len + len / (NODE_KEYS as u64 - 1))
    }

    /// An index of `len` ascending `states`.
    pub fn new(len: usize, states: impl Iterator<Item = u64>) -> io::Result<Index> {
        let mut levels = vec![level(len + 1, states)?];
        while let Some(below) = levels.last().filter(|below| below.len() > NODE_KEYS) {
            let lasts = below.chunks(NODE_KEYS).map(|node| node[NODE_KEYS - 1]);
            levels.push(level(lasts.len(), lasts)?);
        }
        Ok(Index { len, levels })
    }

    pub fn states(&self) -> &[u64] {
        &self.levels[0][..self.len]
    }

    /// How many of its states are less than each of these.
    ///
    /// All go down a level together, so that their waits for memory overlap.
    #[inline(always)]
    pub fn ranks(&self, states: &[u64]) -> Vec<u32> {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = pulp::x86::V4::try_new() {
            return cpu.vectorize(
                #[inline(always)]
                || {
                    self.descend(
                        states,
                        #[inline(always)]
                        |&node, state| {
                            cpu.cmp_lt_u64x8(bytemuck::cast(node), cpu.splat_u64x8(state)).0.count_ones()
                                as usize
                        },
                    )
                },
            );
        }
        self.descend(states, rank_in)
    }

    #[inline(always)]
    fn descend(&self, states: &[u64], rank_in: impl Fn(&[u64; NODE_KEYS], u64) -> usize) -> Vec<u32> {
        let mut ranks = vec![0; states.len()];
        for level in self.levels.iter().rev() {
            let nodes = level.as_chunks().0;
            for (at, &state) in states.iter().enumerate() {
                ranks.get(at + LOOK_AHEAD).inspect(|&&rank| prefetch(nodes, rank as usize));
                ranks[at] = NODE_KEYS as u32 * ranks[at] + rank_in(&nodes[ranks[at] as usize], state) as u32;
            }
        }
        ranks
    }
}

fn level(len: usize, keys: impl Iterator<Item = u64>) -> io::Result<Buffer> {
    let mut buffer = Buffer::new(len.next_multiple_of(NODE_KEYS) as u64)?;
    let words = &mut *buffer;
    let filled = keys.fold(0, |at, key| {
        words[at] = key;
        at + 1
    });
    words[filled..].fill(u64::MAX);
    Ok(buffer)
}

/// How many of the ascending `keys` are less than `state`, if the last is not. `N` is a power of two.
#[inline(always)]
pub fn rank_in<const N: usize>(keys: &[u64; N], state: u64) -> usize {
    (0..N.ilog2()).rev().fold(0, |rank, bit| {
        std::hint::select_unpredictable(keys[rank + (1 << bit) - 1] < state, rank | 1 << bit, rank)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_those_of_a_binary_search_with_and_without_vectors() {
        for len in [0, 1, 7, 8, 9, 63, 64, 65, 1000] {
            let states: Vec<_> = (0..len).map(|at| u64::MAX - 2 * at).rev().collect();
            let asked: Vec<_> = (u64::MAX - 2 * len..=u64::MAX).chain([0]).collect();
            let expected = asked.iter().map(|state| states.partition_point(|other| other < state) as u32);
            let index = Index::new(states.len(), states.iter().copied()).unwrap();
            assert!(expected.clone().eq(index.ranks(&asked)) && expected.eq(index.descend(&asked, rank_in)));
        }
    }
}
