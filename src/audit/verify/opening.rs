//! The entries of an opening table against their neighbours, and its last ply against the search.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{BATCH, DEFAULT_SAMPLE, Damages, EntrySample, in_batches, is_reached};
use crate::game::{Board, Position, set_bits};
use crate::index::Ranking;
use crate::search::{DEFAULT_BUDGET, Outcome, Solver};
use crate::store::{Damage, Ending, Endings, ReadError, Tally};

/// A search that needs more is left out of the sample.
const BUDGET: u64 = 10 * DEFAULT_BUDGET;
/// The slots that are drawn, at most, to find one in which play goes on.
const DRAWS: usize = 1000;

/// How many positions of the last ply to search. By default it halves with every two cells that are empty.
pub fn sample_size(ranking: &Ranking, sample: EntrySample) -> u64 {
    let empty = ranking.geometry().game().cell_count() - ranking.kept_plies();
    let size = sample.size.unwrap_or((DEFAULT_SAMPLE >> (empty.saturating_sub(8) / 2)).max(10));
    size.min(ranking.slots(ranking.kept_plies()) as u64)
}

/// Checks every slot, and the counts of the kept plies.
pub fn check_slots(endings: &Endings, advance: &(impl Fn(u64) + Sync)) -> Result<Damages, ReadError> {
    let (ranking, mut damages) = (endings.ranking(), Damages::default());
    let game = ranking.geometry().game();
    for ply in 0..=ranking.kept_plies() {
        damages = damages.followed_by(in_batches(ranking.slots(ply) as u64, BATCH, advance, |slot, _| {
            let ((position, images), found) =
                (ranking.position(ply, slot as usize), endings.at(ply, slot as usize)?);
            let is_right = if images == 0 {
                found == Ending::UNREACHABLE
            } else {
                is_implied(endings, position, found)?
            };
            if is_right { Ok(()) } else { Err(Damage::Entry(Board::from_position(game, position)).into()) }
        })?);
        let tally = |slot| Ok(endings.at(ply, slot)?.tally(game, ply, ranking.position(ply, slot).1));
        let counted: Result<Tally, ReadError> = (0..ranking.slots(ply)).into_par_iter().map(tally).sum();
        if counted? != endings.file().header().plies[ply] && damages.damaged == 0 {
            damages.add(Damage::MISCOUNTED);
        }
    }
    Ok(damages)
}

/// Whether the neighbours of `position` call for the ending that was `found`.
fn is_implied(endings: &Endings, position: Position, found: Ending) -> Result<bool, ReadError> {
    let (geometry, ply) = (endings.ranking().geometry(), position.ply());
    let (mover, last) = (position.to_move(), position.to_move().opponent());
    if !is_reached(geometry, position, |before| Ok(endings.get(before)? != Some(Ending::UNREACHABLE)))? {
        return Ok(found == Ending::UNREACHABLE);
    }
    if geometry.has_line(position.marks(last)) {
        return Ok(found == Ending::line_in(0));
    }
    let mut options = Vec::new();
    for cell in set_bits(geometry.playable(position)) {
        let Some(after) = endings.get(position.toggled(mover, cell))? else {
            let plies = found.outcome(geometry.game(), ply).map_or(0, |(_, plies)| usize::from(plies));
            return Ok((1..=geometry.game().cell_count() - ply).contains(&plies));
        };
        options.push(after.one_move_earlier());
    }
    Ok(found
        == options
            .into_iter()
            .max_by_key(|option| option.score(geometry.game(), ply))
            .unwrap_or(Ending::DRAW))
}

/// Searches positions of the last ply in which play goes on, and says how many different ones it settled.
pub fn search_last_ply(
    endings: &Endings,
    sample: EntrySample,
    advance: &(impl Fn(u64) + Sync),
) -> Result<(Damages, u64), ReadError> {
    let (ranking, settled) = (endings.ranking(), Mutex::new(HashSet::new()));
    let (game, ply) = (ranking.geometry().game(), ranking.kept_plies());
    let solver = Solver::new(game).expect("a table has at most 64 cells");
    let damages = in_batches(sample_size(ranking, sample), 1, advance, |number, _| {
        let mut random = sample.random(number);
        for slot in (0..DRAWS).map(|_| random.usize(..ranking.slots(ply))) {
            let Some((value, plies @ 1..)) = endings.at(ply, slot)?.outcome(game, ply) else { continue };
            let (position, _) = ranking.position(ply, slot);
            let Ok(searched @ Outcome { plies: Some(_), .. }) = solver.outcome(position, BUDGET.into())
            else {
                break;
            };
            settled.lock().unwrap_or_else(PoisonError::into_inner).insert(slot);
            if searched != (Outcome { value, plies: Some(plies) }) {
                return Err(Damage::Entry(Board::from_position(game, position)).into());
            }
            break;
        }
        Ok(())
    })?;
    Ok((damages, settled.into_inner().unwrap_or_else(PoisonError::into_inner).len() as u64))
}
