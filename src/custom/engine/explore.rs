//! Finds every reachable state, and checks the rules on the way.
//!
//! In each round, jobs follow the moves of some waiting states on all cores, and put the children in the bins of
//! two sets. Nothing depends on the number of threads.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::batch::{Batch, Recent, extend_if, map, vectorised};
use super::block::{BLOCK_STATES, Block, unpack_all};
use super::checks::{can_stand_for, check_state, check_symmetry};
use super::run::Run;
use super::set::StateSet;
use crate::custom::entry::Worth;
use crate::custom::{Error, Rules};

const ROUND_JOBS: usize = 32;
/// A job takes so few states that it can keep this many children of each.
const CHILDREN_PER_STATE: usize = 12;

/// All that play reaches, as representatives.
pub struct Reached {
    pub unfinished: Vec<Block>,
    pub finished: Vec<Block>,
    /// The memory of both, with what the allocator has kept from exploring.
    pub bytes: u64,
    pub traits: Traits,
}

/// What the states that were seen have shown of the game.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// The worth of the best win that the game has, or would have for the other player.
    pub best: Worth,
    /// Whether some state is not its own representative.
    pub has_symmetries: bool,
}

impl Traits {
    fn with(self, other: Traits) -> Traits {
        Traits { best: self.best.max(other.best), has_symmetries: self.has_symmetries | other.has_symmetries }
    }
}

pub struct Explorer {
    /// The two are apart since only unfinished states are waited for.
    unfinished: StateSet,
    finished: StateSet,
    waiting: Queue,
    /// The most memory that those three have taken.
    peak_bytes: u64,
    traits: Traits,
}

/// What a job has found, beside the states that it has put in the bins.
struct Found {
    traits: Traits,
    /// The states for whose children it had no room.
    put_off: Vec<Block>,
}

impl Explorer {
    pub fn new(rules: &impl Rules, run: &mut Run) -> Result<Explorer, Error> {
        let set = || StateSet::new().map_err(|_| run.out_of_memory());
        let (unfinished, finished) = (set()?, set()?);
        let mut explorer = Explorer {
            unfinished,
            finished,
            waiting: Queue::default(),
            peak_bytes: 0,
            traits: Traits::default(),
        };
        let mut start = Children::default();
        start.add(rules, &[rules.start()])?;
        explorer.take_in(vec![explorer.bin(start, &[])], run)?;
        Ok(explorer)
    }

    /// Explores all that is left.
    pub fn finish(mut self, rules: &impl Rules, run: &mut Run) -> Result<Reached, Error> {
        while !self.round(rules, run)?.is_empty() {}
        let (unfinished, finished) = (self.unfinished.into_blocks(), self.finished.into_blocks());
        check_symmetry(rules, &unfinished)?;
        let bytes = self.peak_bytes + (size_of_val(&unfinished[..]) + size_of_val(&finished[..])) as u64;
        Ok(Reached { unfinished, finished, bytes, traits: self.traits })
    }

    /// Takes some waiting states, and gives them. Each was found from a state of an earlier round.
    pub fn round(&mut self, rules: &impl Rules, run: &mut Run) -> Result<Vec<Block>, Error> {
        // A round fills a quarter of the scratch memory at most.
        let job_children = (run.scratch() / 4 / 8) as usize / ROUND_JOBS;
        let job_blocks = (job_children / CHILDREN_PER_STATE / BLOCK_STATES).max(1);
        let blocks = self.waiting.take(ROUND_JOBS * job_blocks);
        let jobs = blocks.par_chunks(job_blocks).with_max_len(1);
        let found: Vec<_> = jobs.map(|job| self.expand(rules, &unpack_all(job), job_children)).collect();
        self.take_in(found.into_iter().collect::<Result<_, _>>()?, run)?;
        Ok(blocks)
    }

    /// Follows the moves of `states` until it has `most` children.
    fn expand(&self, rules: &impl Rules, mut states: &[u64], most: usize) -> Result<Found, Error> {
        vectorised(
            #[inline(always)]
            move || {
                let mut recent = Recent::new(CHILDREN_PER_STATE * states.len(), rules.start());
                let (mut batch, mut sifted, mut children) =
                    (Batch::default(), Vec::new(), Children::default());
                while !states.is_empty() && children.unfinished.len() + children.finished.len() <= most {
                    batch.fill(rules, &mut states)?;
                    sifted.clear();
                    recent.sift(&batch.children, &mut sifted);
                    children.add(rules, &sifted)?;
                }
                Ok(self.bin(children, states))
            },
        )
    }

    #[inline(always)]
    fn bin(&self, children: Children, put_off: &[u64]) -> Found {
        self.unfinished.add(&children.unfinished);
        self.finished.add(&children.finished);
        let put_off = put_off.chunk_by(|one, next| one < next).flat_map(Block::pack).collect();
        Found { traits: children.traits, put_off }
    }

    fn take_in(&mut self, found: Vec<Found>, run: &mut Run) -> Result<(), Error> {
        for Found { traits, put_off } in found {
            self.traits = self.traits.with(traits);
            self.waiting.extend(put_off);
        }
        self.merge(run.scratch() / 4 * 3).map_err(|_| run.out_of_memory())?;

        let (unfinished, finished) = (self.unfinished.size(), self.finished.size());
        let found = unfinished.states + finished.states;
        run.progress.found = found;
        run.progress.explored = found - self.waiting.states;
        run.progress.solved = finished.states;
        if found > run.max_states {
            return Err(Error::TooManyStates { found, limit: run.max_states });
        }
        // Blocks that grow leave holes, which come to about an eighth.
        self.peak_bytes =
            self.peak_bytes.max((unfinished.bytes + finished.bytes + self.waiting.bytes) * 9 / 8);
        // The next merge may put all that is in the bins both in a set and in the queue.
        run.room(self.peak_bytes + run.scratch())?;
        run.report()
    }

    /// Merges the fullest bins until all take no more than `bytes`, and any that it takes to go on.
    fn merge(&mut self, bytes: u64) -> std::io::Result<()> {
        let pack = |new: &[u64]| Block::pack(new).collect::<Vec<_>>();
        while let size = self.unfinished.size().plus(self.finished.size())
            && size.binned_bytes > bytes
        {
            self.waiting.extend(self.unfinished.merge(size.fullness() * 0.99, pack)?.into_iter().flatten());
            self.finished.merge(size.fullness() * 0.99, |_| ())?;
        }
        if self.waiting.blocks.is_empty() {
            self.waiting.extend(self.unfinished.merge(0.0, pack)?.into_iter().flatten());
        }
        if self.waiting.blocks.is_empty() {
            self.finished.merge(0.0, |_| ())?;
        }
        Ok(())
    }
}

/// The representatives of some states that play reaches.
#[derive(Default)]
struct Children {
    unfinished: Vec<u64>,
    finished: Vec<u64>,
    traits: Traits,
}

impl Children {
    #[inline(always)]
    fn add(&mut self, rules: &impl Rules, states: &[u64]) -> Result<(), Error> {
        let representatives = map(
            states,
            #[inline(always)]
            |state| rules.canonical(state),
        );
        let worths = map(
            states,
            #[inline(always)]
            |state| Worth::by_rules(rules, state),
        );
        let (mut is_faulty, Traits { mut best, mut has_symmetries }) = (false, self.traits);
        for ((&state, &representative), &worth) in states.iter().zip(&representatives).zip(&worths) {
            is_faulty |= (worth == Worth::CONTRADICTORY) | !can_stand_for(rules, representative, worth);
            has_symmetries |= state != representative;
            best = best.max(worth.level());
        }
        if is_faulty {
            states.iter().try_for_each(|&state| check_state(rules, state))?;
            return Err(Error::Unsteady(states[0]));
        }
        self.traits = Traits { best, has_symmetries };
        extend_if(&mut self.unfinished, &representatives, |at| worths[at] == Worth::UNKNOWN);
        extend_if(&mut self.finished, &representatives, |at| worths[at] != Worth::UNKNOWN);
        Ok(())
    }
}

/// The states whose moves are yet to be followed.
#[derive(Default)]
struct Queue {
    blocks: VecDeque<Block>,
    states: u64,
    bytes: u64,
}

impl Queue {
    fn extend(&mut self, blocks: impl IntoIterator<Item = Block>) {
        for block in blocks {
            self.states += block.len() as u64;
            self.bytes += block.bytes();
            self.blocks.push_back(block);
        }
    }

    fn take(&mut self, most: usize) -> Vec<Block> {
        let blocks: Vec<_> = self.blocks.drain(..most.min(self.blocks.len())).collect();
        self.states -= blocks.iter().map(|block| block.len() as u64).sum::<u64>();
        self.bytes -= blocks.iter().map(Block::bytes).sum::<u64>();
        blocks
    }
}
