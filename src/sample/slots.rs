//! The reachable positions that a table holds, by index.

use std::ops::Range;

use crate::game::{Game, Geometry, Position};
use crate::index::Symmetries;
use crate::store::Tally;
use crate::table::{TableError, Tablebase};

/// Which of the reachable positions are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Any,
    Finished,
    Unfinished,
}

impl Phase {
    fn count(self, tally: &Tally, is_full: bool) -> u64 {
        let finished = if is_full { tally.positions } else { tally.lines };
        match self {
            Phase::Any => tally.positions,
            Phase::Finished => finished,
            Phase::Unfinished => tally.positions - finished,
        }
    }

    /// Whether `position` is wanted if it is reachable. This saves most lookups where few positions are.
    pub(super) fn admits(self, geometry: &Geometry, position: Position) -> bool {
        let is_finished = || geometry.moves(position) == 0;
        !geometry.has_line(position.marks(position.to_move()))
            && (self == Phase::Any || is_finished() == (self == Phase::Finished))
    }
}

/// The slots of some plies, laid end to end. Each has an index for every symmetric image of its position.
#[derive(Clone, Debug)]
pub struct TableSlots {
    table: Tablebase,
    group: Symmetries,
    /// The plies that have a wanted position, and the numbers of their slots.
    plies: Vec<(usize, Range<u64>)>,
    phase: Phase,
    /// The indices of one slot. With just one, the least image stands for all.
    pub(super) images: u64,
    /// The wanted positions, with all their images.
    pub(super) positions: u64,
}

impl TableSlots {
    /// The slots for the positions of `phase` in `plies`, if `table` holds all those plies.
    pub(super) fn new(
        table: &Tablebase,
        plies: impl Iterator<Item = usize> + Clone,
        phase: Phase,
    ) -> Option<TableSlots> {
        let (cells, group) = (table.game().cell_count(), Symmetries::new(table.game()));
        let (file, last_ply) = (table.file(), table.kept_plies());
        let count = |ply: usize| phase.count(&file.header().plies[ply], ply == cells);
        plies.clone().all(|ply| ply <= last_ply).then(|| TableSlots {
            table: table.clone(),
            positions: plies.clone().map(count).sum(),
            plies: plies.filter(|&ply| count(ply) > 0).map(|ply| (ply, table.slots_at(ply))).collect(),
            phase,
            images: group.order() as u64,
            group,
        })
    }

    pub(super) fn game(&self) -> Game {
        self.table.game()
    }

    pub(super) fn index_count(&self) -> u64 {
        self.plies.iter().map(|(_, slots)| (slots.end - slots.start) * self.images).sum()
    }

    /// The wanted position at `index`, if there is one.
    pub(super) fn get(&self, index: u64) -> Result<Option<Position>, TableError> {
        let mut place = index / self.images;
        for (ply, slots) in &self.plies {
            if place < slots.end - slots.start {
                let wanted = |geometry: &Geometry, position| self.phase.admits(geometry, position);
                let images = self
                    .table
                    .position_in(*ply, slots.start + place, wanted)?
                    .map(|it| self.group.images(it));
                return Ok(images.and_then(|images| images.get((index % self.images) as usize).copied()));
            }
            place -= slots.end - slots.start;
        }
        Ok(None)
    }
}
