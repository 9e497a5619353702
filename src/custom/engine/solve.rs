//! Retrograde analysis of the open states.
//!
//! If their moves do not fit the memory, a scan solves only one level, and the next has fewer moves to list.

use super::block::Block;
use super::explore::Reached;
use super::graph::MoveList;
use super::index::Index;
use super::ledger::{Ledger, MAX_STATES};
use super::open::OpenStates;
use super::run::Run;
use super::scan::Scan;
use crate::custom::entry::{Entry, Worth};
use crate::custom::{Error, Rules};
use crate::os::machine::Buffer;

pub struct Solution {
    reached: Reached,
    open: OpenStates,
    ledger: Ledger,
    quickest: Worth,
}

pub fn solve(rules: &impl Rules, reached: Reached, run: &mut Run) -> Result<Solution, Error> {
    let quickest = reached.traits.best.max(Worth::finished(1)).before(true);
    let open = OpenStates::find(rules, &reached.unfinished, quickest, run)?;
    if open.count > MAX_STATES {
        return Err(Error::TooManyStates { found: open.count, limit: MAX_STATES });
    }
    // Each open state has a word and a place on the agenda. What follows the index takes over its memory.
    let room = run.room(reached.bytes + open.bytes() + Index::bytes(open.count) + 8 * open.count)?;
    let mut ledger = Ledger::new(open.count, quickest).map_err(|_| run.out_of_memory())?;
    let states = open.mark(&reached.unfinished).filter_map(|(state, is_open)| is_open.then_some(state));
    let index = Index::new(open.count as usize, states).map_err(|_| run.out_of_memory())?;
    let words = MoveList::words(open.count, open.moves).min(room / 4);
    let mut buffer = Buffer::new(words / 2 + 1).map_err(|_| run.out_of_memory())?;

    loop {
        let list = MoveList::new(open.count as usize, bytemuck::cast_slice_mut(&mut buffer));
        let mut agenda = Scan { rules, index: &index, list: &list, quickest }.run(&mut ledger, run)?;
        let mut solved = ledger.advance(&mut agenda, None);
        run.progress.solved += solved.len() as u64;
        if list.bytes().is_some_and(|bytes| bytes <= room + run.scratch()) {
            drop(index);
            let graph = list.into_graph();
            while !solved.is_empty() {
                solved = ledger.advance(&mut agenda, Some((&graph, &solved)));
                run.progress.solved += solved.len() as u64;
                run.report()?;
            }
            break;
        } else if solved.is_empty() {
            break;
        }
    }
    if ledger.has_overflowed() {
        return Err(Error::TooManyStates { found: open.count, limit: MAX_STATES / 2 });
    }
    run.progress.solved = run.progress.found;
    run.report()?;
    Ok(Solution { reached, open, ledger, quickest })
}

impl Solution {
    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.reached.bytes + self.open.bytes() + 4 * self.open.count
    }

    pub fn has_symmetries(&self) -> bool {
        self.reached.traits.has_symmetries
    }

    /// Every state in ascending order, with its entry unless it is finished.
    pub fn entries(&self) -> impl Iterator<Item = (u64, Option<Entry>)> + Send {
        let mut number = 0;
        let unfinished = self.open.mark(&self.reached.unfinished).map(move |(state, is_open)| {
            let worth = if is_open { self.ledger.worth(number) } else { self.quickest };
            number += usize::from(is_open);
            (state, Some(Entry::unfinished(if worth == Worth::UNKNOWN { Worth::DRAW } else { worth })))
        });
        let finished = self.reached.finished.iter().flat_map(Block::states);
        let (mut unfinished, mut finished) = (unfinished.peekable(), finished.peekable());
        std::iter::from_fn(move || {
            let lesser = finished.next_if(|&state| unfinished.peek().is_none_or(|other| state < other.0));
            lesser.map(|state| (state, None)).or_else(|| unfinished.next())
        })
    }
}
