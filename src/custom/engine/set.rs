//! A sorted set of states that grows in bulk.
//!
//! It is cut into ranges. New states wait in the bin of their range until it pays to sort them and merge them in,
//! which then happens in the cache. A block that gets no new state costs nothing.

use std::io;
use std::sync::Mutex;

use rayon::prelude::*;

use super::batch::{Bins, Recent, extend_if, locked, vectorised};
use super::block::{BLOCK_STATES, Block};
use super::index::{Index, rank_in};

/// A range with more blocks is split.
const RANGE_BLOCKS: usize = 1024;
/// The states in a chunk of a bin.
const CHUNK_STATES: usize = 256;

pub struct StateSet {
    ranges: Vec<Range>,
    /// The last state that each range may hold.
    lasts: Index,
}

struct Range {
    last: u64,
    blocks: Vec<Block>,
    /// The states in the blocks, and their memory.
    states: u64,
    bytes: u64,
    bin: Mutex<Vec<Vec<u64>>>,
}

/// What a set or a range holds.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// The states that have been merged in.
    pub states: u64,
    /// Their memory.
    pub bytes: u64,
    /// The memory of those that wait in bins.
    pub binned_bytes: u64,
}

impl Size {
    pub fn plus(self, other: Size) -> Size {
        Size {
            states: self.states + other.states,
            bytes: self.bytes + other.bytes,
            binned_bytes: self.binned_bytes + other.binned_bytes,
        }
    }

    /// How well a merge would pay.
    pub fn fullness(self) -> f64 {
        self.binned_bytes as f64 / (self.states + 1) as f64
    }
}

impl StateSet {
    pub fn new() -> io::Result<StateSet> {
        let lasts = Index::new(0, std::iter::empty())?;
        Ok(StateSet { ranges: vec![Range::new(u64::MAX, Vec::new())], lasts })
    }

    pub fn size(&self) -> Size {
        self.ranges.iter().map(Range::size).fold(Size::default(), Size::plus)
    }

    /// Puts `states` in the bins.
    #[inline(always)]
    pub fn add(&self, states: &[u64]) {
        for (number, mut states) in Bins::new(states, &self.lasts.ranks(states), self.ranges.len()).iter() {
            let mut bin = locked(&self.ranges[number].bin);
            while !states.is_empty() {
                let spare = bin.pop_if(|chunk| chunk.len() < CHUNK_STATES);
                let mut chunk = spare.unwrap_or_else(|| Vec::with_capacity(CHUNK_STATES));
                let (fitting, rest) = states.split_at(states.len().min(CHUNK_STATES - chunk.len()));
                chunk.extend_from_slice(fitting);
                bin.push(chunk);
                states = rest;
            }
        }
    }

    /// Merges in the bins of at least this [fullness](Size::fullness). Gives what `with_new` makes of the new
    /// states of each range, in ascending order.
    pub fn merge<T: Send>(&mut self, fullness: f64, with_new: fn(&[u64]) -> T) -> io::Result<Vec<T>> {
        let is_due =
            |range: &&mut Range| range.size().binned_bytes > 0 && range.size().fullness() >= fullness;
        let due: Vec<_> = self.ranges.iter_mut().filter(is_due).collect();
        let merge = |range: &mut Range| {
            with_new(&vectorised(
                #[inline(always)]
                || range.merge(),
            ))
        };
        let results = due.into_par_iter().with_max_len(1).map(merge).collect();
        if self.ranges.iter().any(|range| range.blocks.len() > RANGE_BLOCKS) {
            self.ranges = std::mem::take(&mut self.ranges).into_iter().flat_map(Range::split).collect();
            self.lasts = Index::new(self.ranges.len(), self.ranges.iter().map(|range| range.last))?;
        }
        Ok(results)
    }

    pub fn into_blocks(self) -> Vec<Block> {
        let mut blocks = Vec::with_capacity(self.ranges.iter().map(|range| range.blocks.len()).sum());
        self.ranges.into_iter().for_each(|range| blocks.extend(range.blocks));
        blocks
    }
}

impl Range {
    fn new(last: u64, blocks: Vec<Block>) -> Range {
        let states = blocks.iter().map(|block| block.len() as u64).sum();
        Range { last, states, bytes: blocks.iter().map(Block::bytes).sum(), blocks, bin: Mutex::default() }
    }

    fn size(&self) -> Size {
        let binned_bytes = (8 * CHUNK_STATES * locked(&self.bin).len()) as u64;
        Size { states: self.states, bytes: self.bytes, binned_bytes }
    }

    /// Empties the bin, and gives the states that were new.
    #[inline(always)]
    fn merge(&mut self) -> Vec<u64> {
        let sorted = sorted(std::mem::take(&mut *locked(&self.bin)));
        if self.blocks.is_empty() {
            *self = Range::new(self.last, Block::pack(&sorted).collect());
            return sorted;
        }
        let (mut new, mut merged, mut rest) = (Vec::with_capacity(sorted.len()), Vec::new(), &sorted[..]);
        let (mut shares, mut at) = (Vec::new(), 0);
        while let Some(&least) = rest.first() {
            at += self.blocks[at + 1..].iter().take_while(|block| block.first() <= least).count();
            let next = self.blocks.get(at + 1).map(Block::first);
            let count = next.and_then(|next| rest.iter().position(|&state| state >= next));
            shares.extend(rest.split_off(..count.unwrap_or(rest.len())).map(|states| (at, states)));
        }
        let count = self.blocks.len();
        for (number, &(at, states)) in shares.iter().enumerate() {
            shares.get(number + 2).inspect(|(ahead, _)| self.blocks[*ahead].prefetch());
            let block = &mut self.blocks[at];
            if merge_block(block, states, &mut new, &mut merged) {
                let (kept, moved) = merged.split_at(merged.len() / merged.len().div_ceil(BLOCK_STATES));
                self.bytes -= block.bytes();
                block.repack(kept);
                self.bytes += block.bytes();
                self.blocks.extend(Block::pack(moved).inspect(|block| self.bytes += block.bytes()));
            }
        }
        if self.blocks.len() > count {
            self.blocks.sort_by_key(Block::first);
        }
        self.states += new.len() as u64;
        new
    }

    /// Ranges that are short enough. Only one that has just been merged can be too long, so no bin is split.
    fn split(mut self) -> Vec<Range> {
        if self.blocks.len() <= RANGE_BLOCKS {
            return vec![self];
        }
        let upper = self.blocks.split_off(self.blocks.len() / 2);
        self.blocks.shrink_to_fit();
        let halves = [Range::new(upper[0].first() - 1, self.blocks), Range::new(self.last, upper)];
        halves.into_iter().flat_map(Range::split).collect()
    }
}

/// The different states of a bin that is not empty, in ascending order.
#[inline(always)]
fn sorted(bin: Vec<Vec<u64>>) -> Vec<u64> {
    let (first, count) = (bin[0][0], bin.len() * CHUNK_STATES);
    let (mut recent, mut states) = (Recent::new(count, first), Vec::with_capacity(count + 1));
    states.push(first);
    bin.into_iter().for_each(|chunk| recent.sift(&chunk, &mut states));
    states.sort_unstable();
    states.dedup();
    states
}

/// Appends to `new` the ascending `states` that `block` lacks. If there are any, `merged` gets the states of both.
#[inline(always)]
fn merge_block(block: &Block, states: &[u64], new: &mut Vec<u64>, merged: &mut Vec<u64>) -> bool {
    let (old, len, known) = (block.unpack(), block.len(), new.len());
    merged.resize(len + states.len(), 0);
    // How many new states come right before each old one.
    let (mut inserted, mut count) = ([0u32; BLOCK_STATES + 1], 0);
    extend_if(new, states, |at| {
        let rank = rank_in(&old, states[at]);
        let is_new = (old[rank] != states[at]) | (rank == len);
        // If it is not new, this place is written again.
        merged[rank + count] = states[at];
        inserted[rank] += u32::from(is_new);
        count += usize::from(is_new);
        is_new
    });
    if new.len() == known {
        return false;
    }
    let mut shift = 0;
    for at in 0..len {
        shift += inserted[at] as usize;
        merged[at + shift] = old[at];
    }
    merged.truncate(len + count);
    true
}
