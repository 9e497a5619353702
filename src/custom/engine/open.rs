//! Picks out the *open* states: the unfinished ones in which no move wins by the best margin at once. Only they get
//! numbers, and in many games they are few.

use rayon::prelude::*;

use super::batch::{Batch, vectorised};
use super::block::{BLOCK_STATES, Block};
use super::run::Run;
use crate::custom::entry::Worth;
use crate::custom::{Error, Rules};

const ROUND_BLOCKS: usize = 4096;

/// A bit for each state of a block, which is set if it is open.
type Mask = [u8; BLOCK_STATES.div_ceil(8)];

pub struct OpenStates {
    masks: Vec<Mask>,
    pub count: u64,
    /// The number of their moves.
    pub moves: u64,
}

impl OpenStates {
    /// Those of `unfinished` in which no move is worth `quickest`.
    pub fn find(
        rules: &impl Rules,
        unfinished: &[Block],
        quickest: Worth,
        run: &mut Run,
    ) -> Result<OpenStates, Error> {
        let mut open = OpenStates { masks: Vec::with_capacity(unfinished.len()), count: 0, moves: 0 };
        for blocks in unfinished.chunks(ROUND_BLOCKS) {
            let judge = |batch: &mut _, block| {
                vectorised(
                    #[inline(always)]
                    || mask_of(rules, block, quickest, batch),
                )
            };
            let masks: Vec<_> = blocks.par_iter().map_init(Batch::default, judge).collect();
            for (block, judged) in blocks.iter().zip(masks) {
                let (mask, moves) = judged?;
                let count: u64 = mask.iter().map(|bits| u64::from(bits.count_ones())).sum();
                (open.count, open.moves) = (open.count + count, open.moves + moves);
                open.masks.push(mask);
                run.progress.solved += block.len() as u64 - count;
            }
            run.report()?;
        }
        Ok(open)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.masks[..]) as u64
    }

    /// The states of the same `unfinished`, and whether each is open.
    pub fn mark(&self, unfinished: &[Block]) -> impl Iterator<Item = (u64, bool)> + Send {
        unfinished.iter().zip(&self.masks).flat_map(|(block, mask)| {
            let states = block.unpack();
            (0..block.len()).map(move |at| (states[at], mask[at / 8] >> (at % 8) & 1 == 1))
        })
    }
}

#[inline(always)]
fn mask_of(
    rules: &impl Rules,
    block: &Block,
    quickest: Worth,
    batch: &mut Batch,
) -> Result<(Mask, u64), Error> {
    let (states, mut mask, mut at, mut moves) = (block.unpack(), Mask::default(), 0, 0);
    let mut states = &states[..block.len()];
    while !states.is_empty() {
        let parents = batch.fill(rules, &mut states)?;
        let worths = batch.worths(rules);
        for (&parent, span) in parents.iter().zip(batch.spans()) {
            let mut is_open = true;
            for (&child, worth) in batch.children[span.clone()].iter().zip(&worths[span.clone()]) {
                is_open &= worth.before(rules.moves_again(parent, child)) != quickest;
            }
            mask[at / 8] |= u8::from(is_open) << (at % 8);
            moves += u64::from(is_open) * span.len() as u64;
            at += 1;
        }
    }
    Ok((mask, moves))
}
