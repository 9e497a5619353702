//! The moves between open states, turned round so that a state finds its parents.
//!
//! A move takes four bytes all along. Moves are first binned by their children. Each bin is then sorted in the
//! cache, and written back to where it was.

use std::slice::ChunksExactMut;
use std::sync::Mutex;

use rayon::prelude::*;

use super::batch::{Bins, locked, prefetch};

/// The states that share a bin.
const BIN_STATES: usize = 1 << 16;
/// Moves are added for so many parents at a time, which leaves a bit of a `u16` for the turn.
pub const PARENTS_AT_ONCE: usize = 1 << 15;
const CHUNK_WORDS: usize = 1024;
/// The first parent, and the number of moves.
const RUN_HEADER_WORDS: usize = 2;

/// Words in chunks that need not lie together.
#[derive(Default)]
struct Chunks<'a> {
    chunks: Vec<&'a mut [u32]>,
    len: usize,
}

impl<'a> Chunks<'a> {
    /// Fails if there are no `spare` chunks left.
    fn extend(&mut self, mut words: &[u32], mut spare: impl FnMut() -> Option<&'a mut [u32]>) -> Option<()> {
        while !words.is_empty() {
            if self.len == self.chunks.len() * CHUNK_WORDS {
                self.chunks.push(spare()?);
            }
            let room = &mut self.chunks[self.len / CHUNK_WORDS][self.len % CHUNK_WORDS..];
            let count = room.len().min(words.len());
            room[..count].copy_from_slice(words.split_off(..count)?);
            self.len += count;
        }
        u32::try_from(self.len).ok().map(drop)
    }
}

/// A graph in the making, which any thread may add to.
pub struct MoveList<'a> {
    /// Runs of moves. A move is the low half of its child's number, and then its parent's place and its turn.
    bins: Vec<Mutex<Chunks<'a>>>,
    /// `None` once a move has found no room.
    spare: Mutex<Option<ChunksExactMut<'a, u32>>>,
}

impl<'a> MoveList<'a> {
    /// The words that are sure to hold so many `moves` between so many `states`.
    pub fn words(states: u64, moves: u64) -> u64 {
        (1 + RUN_HEADER_WORDS as u64) * moves + states.div_ceil(BIN_STATES as u64) * CHUNK_WORDS as u64
    }

    pub fn new(states: usize, words: &'a mut [u32]) -> MoveList<'a> {
        let bins = (0..states.div_ceil(BIN_STATES)).map(|_| Mutex::default()).collect();
        MoveList { bins, spare: Mutex::new(Some(words.chunks_exact_mut(CHUNK_WORDS))) }
    }

    /// A move to `child` from the parent at this `place` among those that are added at once.
    #[inline(always)]
    pub fn pack(child: u32, place: usize, keeps_turn: bool) -> u64 {
        u64::from(child) << 16 | (place as u64) << 1 | u64::from(keeps_turn)
    }

    /// Adds [packed](Self::pack) moves, whose places count from `first_parent`, unless they do not fit.
    pub fn add(&self, first_parent: usize, moves: &[u64]) {
        if locked(&self.spare).is_none() {
            return;
        }
        let (numbers, words): (Vec<_>, Vec<_>) =
            moves.iter().map(|&it| ((it >> 32) as u32, it as u32)).unzip();
        for (number, run) in Bins::new(&words, &numbers, self.bins.len()).iter() {
            let (mut bin, spare) = (locked(&self.bins[number]), || locked(&self.spare).as_mut()?.next());
            let header = [first_parent as u32, run.len() as u32];
            if bin.extend(&header, spare).and_then(|()| bin.extend(run, spare)).is_none() {
                *locked(&self.spare) = None;
                return;
            }
        }
    }

    /// The memory that it has filled, and that [`into_graph`](Self::into_graph) needs for its work. `None` if some
    /// moves did not fit.
    pub fn bytes(&self) -> Option<u64> {
        locked(&self.spare).as_ref()?;
        let sizes = || self.bins.iter().map(|bin| 4 * locked(bin).len as u64);
        let threads = rayon::current_num_threads().min(self.bins.len()) as u64;
        Some(sizes().sum::<u64>() + 2 * threads * sizes().max().unwrap_or(0))
    }

    pub fn into_graph(self) -> Graph<'a> {
        let turn = |bin: Mutex<_>| Parents::new(bin.into_inner().expect("no holder panics"));
        Graph { bins: self.bins.into_par_iter().with_max_len(1).map(turn).collect() }
    }
}

pub struct Graph<'a> {
    bins: Vec<Parents<'a>>,
}

impl Graph<'_> {
    /// A word for each move to one of `states`: twice its parent's number, plus 1 if it keeps the turn. The bit that
    /// comes with a state is toggled in the words of its moves.
    pub fn moves_to(&self, states: impl Iterator<Item = (usize, bool)> + Clone) -> Vec<u32> {
        // In three passes, so that the waits for memory overlap.
        let places = states.map(|(state, bit)| (&self.bins[state / BIN_STATES], state % BIN_STATES, bit));
        places.clone().for_each(|(bin, place, _)| prefetch(&bin.starts, place));
        let lists = places
            .map(|(bin, at, bit)| (&bin.chunks, bin.starts[at] as usize..bin.starts[at + 1] as usize, bit));
        let mut count = 0;
        for (chunks, list, _) in lists.clone() {
            chunks.get(list.start / CHUNK_WORDS).inspect(|chunk| prefetch(chunk, list.start % CHUNK_WORDS));
            count += list.len();
        }
        let mut words = Vec::with_capacity(count);
        for (chunks, list, bit) in lists {
            words.extend(list.map(|at| chunks[at / CHUNK_WORDS][at % CHUNK_WORDS] ^ u32::from(bit)));
        }
        words
    }
}

/// The parents of the states of one bin.
struct Parents<'a> {
    starts: Vec<u32>,
    chunks: Vec<&'a mut [u32]>,
}

impl<'a> Parents<'a> {
    fn new(Chunks { mut chunks, len }: Chunks<'a>) -> Parents<'a> {
        let (words, mut starts) = (chunks.concat(), vec![0u32; BIN_STATES + 1]);
        let runs = || {
            let mut rest = &words[..len];
            std::iter::from_fn(move || {
                let header = rest.split_off(..RUN_HEADER_WORDS)?;
                Some((header[0], rest.split_off(..header[1] as usize)?))
            })
        };
        runs().flat_map(|(_, moves)| moves).for_each(|&word| starts[word as usize >> 16] += 1);
        for place in 1..starts.len() {
            starts[place] += starts[place - 1];
        }
        // Each is now the end of its list, and moves to the start as the list is filled.
        let mut parents = vec![0; starts[BIN_STATES] as usize];
        for (first_parent, moves) in runs() {
            for &word in moves {
                let start = &mut starts[word as usize >> 16];
                *start -= 1;
                parents[*start as usize] = 2 * first_parent + (word & 0xffff);
            }
        }
        for (chunk, parents) in chunks.iter_mut().zip(parents.chunks(CHUNK_WORDS)) {
            chunk[..parents.len()].copy_from_slice(parents);
        }
        Parents { starts, chunks }
    }
}
