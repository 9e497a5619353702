//! A set of boards, in its fixed order or in a random one.
//!
//! Every board of a set has exactly one index, and other indices are vacant. Going through the indices in order
//! lists the set, and going through them in a shuffled order draws uniformly from it, without repeats.

use std::ops::Range;

use rayon::prelude::*;

use super::all::AllBoards;
use super::permutation::Permutation;
use super::slots::{Phase, TableSlots};
use crate::game::{Board, Game, Position};
use crate::index::Symmetries;
use crate::table::{Referee, TableError};

/// The indices that are looked at together. A small sample should not pay for a large batch.
const BATCH_INDICES: Range<usize> = 1 << 8..1 << 17;

/// Some boards of one game.
#[derive(Clone, Debug)]
pub enum BoardSet {
    /// Reachable positions, which a table holds.
    Reachable(TableSlots),
    /// Boards that are valid or not. With a `group`, only the least of each class of symmetric ones.
    All { boards: AllBoards, group: Option<Symmetries> },
    /// Boards of any size. They are a sample if there is a seed.
    Listed { boards: Vec<Board>, seed: Option<u64> },
}

impl From<AllBoards> for BoardSet {
    fn from(boards: AllBoards) -> BoardSet {
        BoardSet::All { boards, group: None }
    }
}

impl BoardSet {
    /// The reachable positions of `phase` in `plies`, if the table of `referee` holds all those plies.
    pub fn in_table(
        referee: &Referee,
        plies: impl Iterator<Item = usize> + Clone,
        phase: Phase,
    ) -> Option<BoardSet> {
        TableSlots::new(referee.tablebase()?, plies, phase).map(BoardSet::Reachable)
    }

    /// Keeps the least board of each class of symmetric ones, in a `game` of up to 64 cells.
    pub fn up_to_symmetry(mut self, game: Game) -> BoardSet {
        let symmetries = Symmetries::new(game);
        match &mut self {
            BoardSet::Reachable(slots) => slots.images = 1,
            BoardSet::All { group, .. } => *group = Some(symmetries),
            BoardSet::Listed { boards, .. } => {
                boards.retain(|board| board.position().is_some_and(|it| is_least(&symmetries, it)));
            }
        }
        self
    }

    /// The number of boards. Up to symmetry it may be only an upper bound.
    pub fn count(&self) -> u64 {
        if let BoardSet::Reachable(slots) = self { slots.positions } else { self.index_count() }
    }

    /// The seed, if the boards are a sample.
    pub fn seed(&self) -> Option<u64> {
        if let BoardSet::Listed { seed, .. } = *self { seed } else { None }
    }

    pub fn index_count(&self) -> u64 {
        match self {
            BoardSet::Reachable(slots) => slots.index_count(),
            BoardSet::All { boards, .. } => boards.count(),
            BoardSet::Listed { boards, .. } => boards.len() as u64,
        }
    }

    /// All the indices, in parts of up to `size`.
    pub fn parts(&self, size: u64) -> Vec<Range<u64>> {
        let count = self.index_count();
        (0..count.div_ceil(size)).map(|part| part * size..count.min((part + 1) * size)).collect()
    }

    /// Visits the boards at these `indices`, in order.
    #[inline]
    pub fn try_for_each<E: From<TableError>>(
        &self,
        indices: Range<u64>,
        mut visit: impl FnMut(&Board) -> Result<(), E>,
    ) -> Result<(), E> {
        let game = match self {
            BoardSet::Listed { boards, .. } => {
                return boards[indices.start as usize..indices.end as usize].iter().try_for_each(visit);
            }
            BoardSet::All { boards, group: None } => {
                return boards.range(indices).try_for_each(|it| visit(&it));
            }
            BoardSet::All { boards, .. } => boards.game(),
            BoardSet::Reachable(slots) => slots.game(),
        };
        let mut positions = indices.filter_map(|index| self.get(index).transpose());
        positions.try_for_each(|position| visit(&Board::from_position(game, position?)))
    }

    /// The first `limit` positions, a batch at a time: in the order of `seed`, or else in the fixed one. The game
    /// must have at most 64 cells.
    pub fn batches(
        &self,
        seed: Option<u64>,
        limit: u64,
    ) -> impl Iterator<Item = Result<Vec<Position>, TableError>> + Send + use<'_> {
        let count = self.index_count();
        let shuffle = seed.map(|seed| Permutation::new(count, seed));
        let (mut next, mut size, mut wanted) = (0, BATCH_INDICES.start, limit.min(self.count()));
        std::iter::from_fn(move || {
            if next >= count || wanted == 0 {
                return None;
            }
            let places =
                (0..(count - next).min(size as u64) as usize).into_par_iter().map(|at| next + at as u64);
            let indices = places.map(|place| shuffle.as_ref().map_or(place, |shuffle| shuffle.at(place)));
            let batch: Result<Vec<_>, _> = indices.filter_map(|index| self.get(index).transpose()).collect();
            (next, size) = (next + size as u64, (2 * size).min(BATCH_INDICES.end));
            Some(batch.map(|mut batch| {
                batch.truncate(wanted.try_into().unwrap_or(usize::MAX));
                wanted -= batch.len() as u64;
                batch
            }))
        })
    }

    /// The position at `index`, unless that is vacant.
    pub fn get(&self, index: u64) -> Result<Option<Position>, TableError> {
        Ok(match self {
            BoardSet::Reachable(slots) => slots.get(index)?,
            BoardSet::All { boards, group } => {
                Some(boards.at(index)).filter(|&it| group.as_ref().is_none_or(|group| is_least(group, it)))
            }
            BoardSet::Listed { boards, .. } => boards[index as usize].position(),
        })
    }
}

#[cfg(feature = "cli")]
impl BoardSet {
    /// Whether each board is followed by its symmetric images in the fixed order.
    pub fn groups_images(&self) -> bool {
        matches!(self, BoardSet::Reachable(slots) if slots.images > 1)
    }

    /// Whether some symmetric boards are left out that [`count`](Self::count) includes.
    pub fn counts_images(&self) -> bool {
        matches!(
            self,
            BoardSet::Reachable(TableSlots { images: 1, .. }) | BoardSet::All { group: Some(_), .. }
        )
    }

    /// A uniform sample of up to `size` boards, which is the same every time.
    pub fn some(&self, game: Game, size: u64) -> Result<Vec<Board>, TableError> {
        let batches = self.batches(Some(0), size).collect::<Result<Vec<_>, _>>()?;
        Ok(batches.into_iter().flatten().map(|position| Board::from_position(game, position)).collect())
    }
}

fn is_least(group: &Symmetries, position: Position) -> bool {
    (1..group.order()).all(|symmetry| group.apply(symmetry, position) >= position)
}
