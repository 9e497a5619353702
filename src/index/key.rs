//! All that a lookup needs to know of a position, in one addition for each byte of its bitboards.

use super::{Counts, Layout, Region};
use crate::game::{Player, Position};

/// Four sums over the marks of a position.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub struct Key([u32; 4]);

impl Key {
    /// The code of region A's state.
    #[inline]
    pub fn code_a(self) -> u32 {
        self.0[0]
    }

    /// The code of region B's state.
    #[inline]
    pub fn code_b(self) -> u32 {
        self.0[1]
    }

    /// The key of the block.
    #[inline]
    pub fn block(self) -> usize {
        self.0[2] as usize
    }

    /// Whether X has as many marks as O, or one more.
    #[inline]
    pub fn is_balanced(self) -> bool {
        self.0[3] <= 1
    }

    #[inline]
    fn plus(self, other: Key) -> Key {
        Key(std::array::from_fn(|sum| self.0[sum].wrapping_add(other.0[sum])))
    }
}

/// The keys of each value of each byte of the bitboards, for X and for O.
#[derive(Debug)]
pub struct Keys(Vec<[[Key; 256]; 2]>);

impl Keys {
    pub fn new(layout: &Layout, a: &Region, b: &Region) -> Keys {
        let of_mark = |player, cell: usize| {
            let in_a = a.cells() >> cell & 1 == 1;
            let block =
                layout.block_key(1, if in_a { Counts::default().with(player) } else { Counts::default() });
            let lead_of_x = if player == Player::X { 1 } else { 1u32.wrapping_neg() };
            Key([a.code_of_mark(player, cell), b.code_of_mark(player, cell), block as u32, lead_of_x])
        };
        let of_byte = |player, first_cell| {
            let mut keys = [Key::default(); 256];
            for byte in 1..keys.len() {
                let lowest = of_mark(player, first_cell + byte.trailing_zeros() as usize);
                keys[byte] = keys[byte & (byte - 1)].plus(lowest);
            }
            keys
        };
        let first_cells = (0..layout.game().cell_count()).step_by(8);
        Keys(first_cells.map(|first_cell| Player::BOTH.map(|player| of_byte(player, first_cell))).collect())
    }

    #[inline]
    pub fn of(&self, Position { mut x, mut o }: Position) -> Key {
        let mut key = Key::default();
        for [of_x, of_o] in &self.0 {
            key = key.plus(of_x[usize::from(x as u8)]).plus(of_o[usize::from(o as u8)]);
            (x, o) = (x >> 8, o >> 8);
        }
        key
    }
}
