//! Exact distances and counts of games, for tables small enough to keep a number for each slot.

use std::sync::atomic::{AtomicU8, Ordering};

use super::{Analysis, Outcome};
use crate::game::{Board, Position, Value, set_bits};
use crate::index::Slot;
use crate::store::{Damage, Entries, ReadError, Split};

/// The most cells for which distances are always exact, and games are counted.
pub const MAX_EXACT_CELLS: usize = 16;

/// The moves left from each won position, worked out on first use. Threads may share it.
pub struct Distances {
    /// One more than the distance, or zero while it is unknown.
    known: Box<[AtomicU8]>,
}

impl Distances {
    /// Room for the distances of `entries`.
    pub fn new(entries: &Entries) -> Distances {
        Distances { known: bytemuck::zeroed_slice_box(entries.index().layout().slot_count() as usize) }
    }

    /// The outcome of a reachable position and of each of its moves.
    pub fn analyse(&self, entries: &Entries, position: Position) -> Result<Analysis, ReadError> {
        let mut moves = Vec::with_capacity(MAX_EXACT_CELLS - position.ply());
        for (cell, child) in children(entries, position) {
            let (value, plies) = self.outcome(entries, child)?;
            moves.push((cell, Outcome { value, plies: Some(plies + 1) }));
        }
        let (value, plies) = self.outcome(entries, position)?;
        Ok(Analysis::complete(Outcome { value, plies: Some(plies) }, moves))
    }

    fn outcome(&self, entries: &Entries, position: Position) -> Result<(Value, u8), ReadError> {
        let (slot, value) = reachable(entries, position)?;
        let Some(winner) = value.winner() else {
            return Ok((value, (entries.index().layout().game().cell_count() - position.ply()) as u8));
        };
        // Threads that race here store the same number.
        let known = &self.known[entries.index().number(slot) as usize];
        if let Some(plies) = known.load(Ordering::Relaxed).checked_sub(1) {
            return Ok((value, plies));
        }
        let prefer = if winner == position.to_move() { u8::min } else { u8::max };
        let mut best = None;
        for (_, child) in children(entries, position) {
            if reachable(entries, child)?.1 == value {
                let plies = self.outcome(entries, child)?.1 + 1;
                best = Some(best.map_or(plies, |best| prefer(best, plies)));
            }
        }
        let plies = best.unwrap_or(0);
        known.store(plies + 1, Ordering::Relaxed);
        Ok((value, plies))
    }
}

/// The figures that take a pass over every slot.
#[derive(Clone, Copy, Debug)]
pub struct Census {
    /// The reachable positions, when symmetric ones count as one.
    pub up_to_symmetry: u64,
    /// The legal games, by their result.
    pub games: Split,
}

/// Counts the games from each position, from the full boards back to the empty one.
pub fn census(entries: &Entries) -> Result<Census, ReadError> {
    let index = entries.index();
    let mut games = vec![Split::default(); index.layout().slot_count() as usize];
    let mut up_to_symmetry = 0;
    for number in (0..games.len()).rev() {
        let slot = index.slot(number as u64);
        let position = index.position(slot);
        let Some(value) = entries.at(slot)?.value(position.to_move()) else { continue };
        up_to_symmetry += u64::from(index.is_canonical(slot));
        let slots = children(entries, position).filter_map(|(_, child)| index.locate(child));
        let onward: Split = slots.map(|slot| games[index.number(slot) as usize]).sum();
        games[number] = if onward.total() == 0 { Split::of(value, 1) } else { onward };
    }
    Ok(Census { up_to_symmetry, games: games[0] })
}

/// The slot and the value of a position that legal play has reached, which the table must therefore have.
fn reachable(entries: &Entries, position: Position) -> Result<(Slot, Value), ReadError> {
    if let Some(slot) = entries.index().locate(position)
        && let Some(value) = entries.at(slot)?.value(position.to_move())
    {
        return Ok((slot, value));
    }
    Err(Damage::Entry(Board::from_position(entries.index().layout().game(), position)).into())
}

fn children(entries: &Entries, position: Position) -> impl Iterator<Item = (usize, Position)> {
    let mover = position.to_move();
    set_bits(entries.index().layout().geometry().moves(position))
        .map(move |cell| (cell, position.toggled(mover, cell)))
}
