//! What is known of the open states, and how the next level follows from it.
//!
//! States are solved by *level*: the greatest margin first, and for each margin the shortest distance first. So the
//! first move that is found to win is the best, and the last that is found to lose is the least bad. Each state
//! counts its *hopes*, which are the moves that are not known to lose. Whatever is never solved is a draw.

use std::collections::BTreeMap;
use std::io;

use rayon::prelude::*;

use super::batch::{Bins, prefetch};
use super::graph::Graph;
use crate::custom::entry::Worth;
use crate::os::machine::Buffer;

/// The bit that tells a solved state's word from a count of hopes.
const SOLVED: u32 = 1 << 31;
/// The number of a state must leave a bit of a word free, and so must the place of its worth.
pub const MAX_STATES: u64 = SOLVED as u64 - 2;
/// The solved states whose parents one job visits, and the jobs whose events are applied together.
const JOB_STATES: usize = 1024;
const ROUND_JOBS: usize = 128;
/// The most parts into which the states are cut. Only one thread at a time changes a part.
const PARTS: usize = 32;
const MIN_PART_STATES: usize = 1 << 18;
/// How many events ahead a word is fetched.
const LOOK_AHEAD: usize = 32;

/// Twice the number of an open state, plus 1 if one of its moves is found to win. Otherwise one is found to lose.
/// It also says that the state itself is won or lost.
pub type Event = u32;

/// The events that are due at each level.
pub type Agenda = BTreeMap<Worth, Vec<Event>>;

pub struct Ledger {
    /// For each state its hopes, or `SOLVED` and a place in `worths`.
    words: Buffer,
    /// The loss and the win of each level that has been solved.
    worths: Vec<Worth>,
    /// No unsolved state comes before it.
    level: Worth,
}

impl Ledger {
    /// One for so many `states`, and one more, so that any rank is safe to look at.
    pub fn new(states: u64, level: Worth) -> io::Result<Ledger> {
        Ok(Ledger { words: Buffer::new(states / 2 + 1)?, worths: Vec::new(), level })
    }

    pub fn level(&self) -> Worth {
        self.level
    }

    /// Whether there were so many levels that their places have been cut short.
    pub fn has_overflowed(&self) -> bool {
        self.worths.len() > SOLVED as usize
    }

    #[inline(always)]
    pub fn worth(&self, state: usize) -> Worth {
        // This spares the first scan a wait for memory on every move.
        if self.worths.is_empty() {
            return Worth::UNKNOWN;
        }
        let place = bytemuck::cast_slice::<_, u32>(&self.words)[state].checked_sub(SOLVED);
        place.map_or(Worth::UNKNOWN, |place| self.worths[place as usize])
    }

    /// Gives the unsolved states from `first` on their `hopes`.
    pub fn set_hopes(&mut self, first: usize, hopes: Vec<u32>) {
        let words = &mut bytemuck::cast_slice_mut::<_, u32>(&mut self.words)[first..];
        let unsolved = words.iter_mut().filter(|word| **word < SOLVED);
        hopes.into_iter().zip(unsolved).for_each(|(hopes, word)| *word = hopes);
    }

    /// Solves the next level that has any state. It follows from the `agenda`, and from the parents of the states
    /// that were `solved` last. Gives its states, which are none at the end.
    pub fn advance(&mut self, agenda: &mut Agenda, mut solved: Option<(&Graph, &[Event])>) -> Vec<Event> {
        let mut next = Vec::new();
        while next.is_empty() {
            self.level = match (solved, agenda.last_key_value()) {
                (Some(_), _) => self.level.before(true),
                (None, Some((&level, _))) => level,
                (None, None) => return next,
            };
            if let Some(due) = agenda.remove(&self.level) {
                self.apply(&due, <[_]>::to_vec, &mut next);
            }
            if let Some((graph, solved)) = solved.take() {
                // A move wins if it keeps the turn in a won state, or passes it in a lost one.
                let states = |solved: &[Event]| {
                    graph.moves_to(solved.iter().map(|it| (*it as usize / 2, it % 2 == 0)))
                };
                self.apply(solved, states, &mut next);
            }
        }
        self.worths.extend([-self.level, self.level]);
        next.par_sort_unstable();
        next
    }

    /// Applies the events that follow from `causes`, and appends those that solve their states.
    fn apply(
        &mut self,
        causes: &[Event],
        events_of: impl Fn(&[Event]) -> Vec<Event> + Sync,
        solved: &mut Vec<Event>,
    ) {
        let (words, lost) =
            (bytemuck::cast_slice_mut::<_, u32>(&mut self.words), SOLVED | self.worths.len() as u32);
        let part_bits = (words.len() / PARTS + 1).max(MIN_PART_STATES).next_power_of_two().ilog2();
        for causes in causes.chunks(ROUND_JOBS * JOB_STATES) {
            let deal = |events: Vec<Event>| {
                Bins::new(
                    &events,
                    &Vec::from_iter(events.iter().map(|event| event >> (part_bits + 1))),
                    PARTS,
                )
            };
            let jobs: Vec<_> = causes.par_chunks(JOB_STATES).map(&events_of).map(deal).collect();
            let mut parts: Vec<_> =
                words.chunks_mut(1 << part_bits).map(|words| (words, Vec::new())).collect();
            jobs.iter().flat_map(Bins::iter).for_each(|(part, events)| parts[part].1.push(events));
            parts.retain(|(_, events)| !events.is_empty());
            let apply =
                |(words, events): (&mut [u32], Vec<&[_]>)| apply_in(words, events.concat(), part_bits, lost);
            solved.extend(parts.into_par_iter().map(apply).collect::<Vec<_>>().into_iter().flatten());
        }
    }
}

/// Applies `events` to the `words` of their part, and keeps those that solve a state. A state that is lost gets the
/// word `lost`, and one that is won the next.
fn apply_in(words: &mut [u32], mut events: Vec<Event>, part_bits: u32, lost: u32) -> Vec<Event> {
    let (place, mut kept) = (|event: Event| (event as usize / 2) & ((1 << part_bits) - 1), 0);
    for at in 0..events.len() {
        events.get(at + LOOK_AHEAD).inspect(|&&ahead| prefetch(words, place(ahead)));
        let (event, word) = (events[at], &mut words[place(events[at])]);
        let is_unsolved = *word < SOLVED;
        let solves = is_unsolved & ((event % 2 == 1) | (*word == 1));
        *word = std::hint::select_unpredictable(solves, lost + event % 2, *word - u32::from(is_unsolved));
        events[kept] = event;
        kept += usize::from(solves);
    }
    events.truncate(kept);
    events
}
