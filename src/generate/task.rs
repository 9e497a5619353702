//! The graph of the work: a task for each pass and block.

use crate::index::{BlockId, Layout};
use crate::store::Planes;

/// A sweep through all plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    /// From the empty board on, to find the reachable positions.
    Forward,
    /// From the full boards back, to find their values.
    Backward,
}

impl Pass {
    /// Both, in order.
    pub const BOTH: [Pass; 2] = [Pass::Forward, Pass::Backward];

    /// What its tasks store.
    pub fn planes(self) -> Planes {
        match self {
            Pass::Forward => Planes::Reach,
            Pass::Backward => Planes::Values,
        }
    }

    /// The blocks of the same pass that `block` is worked out from: by moves in A, and by moves in B.
    ///
    /// Going backward it also needs its own reach.
    pub fn sources(self, layout: &Layout, block: BlockId) -> [Option<BlockId>; 2] {
        match self {
            Pass::Forward => layout.predecessors(block),
            Pass::Backward => layout.successors(block),
        }
    }

    /// All blocks, each after its sources and next to the one that shares a source with it.
    pub fn order(self, layout: &Layout) -> Vec<BlockId> {
        let mut blocks: Vec<BlockId> = (0..layout.blocks().len()).collect();
        blocks.sort_by_key(|&id| {
            let block = layout.block(id);
            let (ply, x_moves) = match self {
                Pass::Forward => (block.ply as isize, !block.ply.is_multiple_of(2)),
                Pass::Backward => (-(block.ply as isize), block.ply.is_multiple_of(2)),
            };
            if x_moves { (ply, block.a.o, block.a.x) } else { (ply, block.a.x, block.a.o) }
        });
        blocks
    }

    /// The words that `block` takes in memory.
    pub fn words(self, layout: &Layout, block: BlockId) -> usize {
        layout.block(block).rows * self.row_words(layout, block)
    }

    /// The words that one of its rows takes in memory.
    pub(super) fn row_words(self, layout: &Layout, block: BlockId) -> usize {
        layout.block(block).words() * layout.lanes() * self.planes() as usize
    }
}
