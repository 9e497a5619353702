//! A few ascending states, packed as the gaps between them.

use super::batch::prefetch;

/// The most states in a block. One place of [`Unpacked`] is left for padding.
pub const BLOCK_STATES: usize = 255;
/// A gap is read and written as a whole word, whatever its length.
const WORD: usize = 8;
/// What the allocator adds to each block, and the spare room in the list that holds it.
const OVERHEAD_BYTES: u64 = 48;
/// With few sizes, a block can often grow in place, and else its memory is soon used again.
const GRAIN_BYTES: usize = 64;

/// The bits of a gap, by its bytes after the first.
const MASKS: [u64; 8] = [!0 >> 56, !0 >> 48, !0 >> 40, !0 >> 32, !0 >> 24, !0 >> 16, !0 >> 8, !0];

/// The states of a block, and then `u64::MAX`.
pub type Unpacked = [u64; BLOCK_STATES + 1];

#[derive(Clone)]
pub struct Block {
    first: u64,
    /// The number of states, four bits for the length of each gap, and the gaps in 1 to 8 bytes.
    bytes: Box<[u8]>,
}

impl Block {
    /// Blocks of about the same length, which hold these ascending `states`.
    pub fn pack(states: &[u64]) -> impl Iterator<Item = Block> {
        let blocks = states.len().div_ceil(BLOCK_STATES);
        states.chunks(states.len().div_ceil(blocks.max(1)).max(1)).map(|states| {
            let mut block = Block { first: 0, bytes: Box::default() };
            block.repack(states);
            block
        })
    }

    /// Makes it hold these ascending `states`, which must fit.
    #[inline(always)]
    pub fn repack(&mut self, states: &[u64]) {
        let mut bytes = [0; 9 * (BLOCK_STATES + 1)];
        let (lengths, gaps) = bytes[1..].split_at_mut(states.len().div_ceil(2));
        let (mut previous, mut end) = (states[0], 0);
        let mut put = |state: u64| {
            let gap = state - std::mem::replace(&mut previous, state);
            let further_bytes = (gap | 1).ilog2() / 8;
            gaps[end..end + WORD].copy_from_slice(&gap.to_le_bytes());
            end += 1 + further_bytes as usize;
            further_bytes as u8
        };
        for (pair, length) in states.chunks(2).zip(&mut *lengths) {
            *length = put(pair[0]) | put(pair[pair.len() - 1]) << 4;
        }
        let used = (lengths.len() + end + WORD).next_multiple_of(GRAIN_BYTES);
        (self.first, bytes[0]) = (states[0], states.len() as u8);
        if used == self.bytes.len() {
            self.bytes.copy_from_slice(&bytes[..used]);
        } else {
            self.bytes = bytes[..used].into();
        }
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    pub fn len(&self) -> usize {
        self.bytes[0].into()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        (size_of::<Block>() + self.bytes.len()) as u64 + OVERHEAD_BYTES
    }

    pub fn states(&self) -> impl Iterator<Item = u64> + use<> {
        self.unpack().into_iter().take(self.len())
    }

    pub fn prefetch(&self) {
        (0..self.bytes.len()).step_by(GRAIN_BYTES).for_each(|at| prefetch(&self.bytes, at));
    }

    #[inline(always)]
    pub fn unpack(&self) -> Unpacked {
        let (lengths, gaps) = self.bytes[1..].split_at(self.len().div_ceil(2));
        let (mut states, mut state, mut at) = ([u64::MAX; BLOCK_STATES + 1], self.first, 0);
        let mut next = |further_bytes: u8| {
            let word = u64::from_le_bytes(gaps[at..at + WORD].try_into().expect("it is a word"));
            state += word & MASKS[usize::from(further_bytes & 7)];
            at += 1 + usize::from(further_bytes & 7);
            state
        };
        for (pair, &length) in states.as_chunks_mut().0.iter_mut().zip(lengths) {
            *pair = [next(length), next(length >> 4)];
        }
        states[self.len()] = u64::MAX;
        states
    }
}

/// The states of all `blocks`, in turn.
pub fn unpack_all(blocks: &[Block]) -> Vec<u64> {
    let mut states = Vec::with_capacity(blocks.iter().map(Block::len).sum());
    blocks.iter().for_each(|block| states.extend_from_slice(&block.unpack()[..block.len()]));
    states
}
