//! The entries of a whole table against their neighbours.

use super::{BATCH, DEFAULT_SAMPLE, Damages, EntrySample, in_batches, is_reached};
use crate::game::{Board, Position, set_bits};
use crate::index::Slot;
use crate::store::{Damage, Entries, Entry, ReadError, Tally};

/// Checks a `sample` of the slots, or else all of them and the counts.
pub fn check_slots(
    entries: &Entries,
    sample: Option<EntrySample>,
    advance: &(impl Fn(u64) + Sync),
) -> Result<Damages, ReadError> {
    let index = entries.index();
    let Some(sample) = sample else {
        let mut damages = in_batches(index.layout().slot_count(), BATCH, advance, |number, _| {
            check_slot(entries, index.slot(number))
        })?;
        if damages.damaged == 0 && recount(entries)? != entries.file().header().plies {
            damages.add(Damage::MISCOUNTED);
        }
        return Ok(damages);
    };
    in_batches(sample.size.unwrap_or(DEFAULT_SAMPLE), BATCH, advance, |number, _| {
        let mut random = sample.random(number);
        // Every other slot is from a block chosen evenly, or the few early plies would never come up.
        let block = index.layout().block(random.usize(..index.layout().blocks().len()));
        let in_block =
            block.first_slot..block.first_slot + (block.rows * block.columns * index.layout().lanes()) as u64;
        let among = if number.is_multiple_of(2) { in_block } else { 0..index.layout().slot_count() };
        check_slot(entries, index.slot(random.u64(among)))
    })
}

fn check_slot(entries: &Entries, slot: Slot) -> Result<(), ReadError> {
    let position = entries.index().position(slot);
    if entries.at(slot)? == implied_entry(entries, position)? {
        return Ok(());
    }
    Err(Damage::Entry(Board::from_position(entries.index().layout().game(), position)).into())
}

/// The entry that the neighbours of `position` call for, by plain lookups and none of the generator's code.
fn implied_entry(entries: &Entries, position: Position) -> Result<Entry, ReadError> {
    let geometry = entries.index().layout().geometry();
    let (mover, last) = (position.to_move(), position.to_move().opponent());
    if !is_reached(geometry, position, |before| Ok(entries.get(before)? != Entry::Unreachable))? {
        return Ok(Entry::Unreachable);
    }
    if geometry.has_line(position.marks(last)) {
        return Ok(if geometry.game().is_misere() { Entry::Win } else { Entry::Loss });
    }
    let mut best = if geometry.playable(position) == 0 { Entry::Draw } else { Entry::Loss };
    for cell in set_bits(geometry.playable(position)) {
        match entries.get(position.toggled(mover, cell))? {
            Entry::Loss => return Ok(Entry::Win),
            Entry::Draw => best = Entry::Draw,
            Entry::Win | Entry::Unreachable => {}
        }
    }
    Ok(best)
}

/// The counts that the header should have.
fn recount(entries: &Entries) -> Result<Vec<Tally>, ReadError> {
    let (index, layout) = (entries.index(), entries.index().layout());
    let mut plies = vec![Tally::default(); layout.game().cell_count() + 1];
    for slot in
        (0..layout.slot_count()).map(|number| index.slot(number)).filter(|&slot| index.is_canonical(slot))
    {
        let (position, entry) = (index.position(slot), entries.at(slot)?);
        let positions =
            if entry == Entry::Unreachable { 0 } else { layout.group().images(position).len() as u64 };
        let if_so = |holds: bool| if holds { positions } else { 0 };
        let lines = if_so(layout.geometry().has_line(position.marks(position.to_move().opponent())));
        let tally =
            Tally { positions, lines, wins: if_so(entry == Entry::Win), losses: if_so(entry == Entry::Loss) };
        plies[position.ply()] = plies[position.ply()] + tally;
    }
    Ok(plies)
}
