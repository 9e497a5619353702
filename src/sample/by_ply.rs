//! A sample that is even over the plies: from a table where that holds the ply, and otherwise from play.

use std::iter;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::playout::{play_safely, play_to};
use super::set::BoardSet;
use super::slots::Phase;
use crate::game::{Geometry, Position};
use crate::index::Symmetries;
use crate::table::{Referee, TableError};

/// Play gives up on a ply after this many games in a row that bring nothing new.
const PATIENCE: usize = 5_000;
/// Loose play goes on for this many more for each position that it has found, since the last few are the rarest.
const PATIENCE_PER_POSITION: usize = 20;
/// A ply is given up too when so many positions in a row are not kept: from a table,
const DRAWN_REFUSALS: usize = 100_000;
/// and from play, where each may have taken a search.
const PLAYED_REFUSALS: usize = 1_000;
/// Among positions from safe play, one in so many is from loose play, so that there are some wins in one.
const LOOSE_PERIOD: usize = 16;

/// How random games are played.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// No move hands the opponent a win in one.
    Safe,
    /// Lines are only left uncompleted. That reaches every position, and most of them are a win in one.
    Loose,
}

/// Gives distinct positions of one ply, for as long as they last in a style.
type Stream<'a, E> = Box<dyn FnMut(Style) -> Result<Option<Position>, E> + Send + 'a>;

/// The positions to draw from.
pub struct Spread<'a, E> {
    pub referee: &'a Referee,
    pub geometry: &'a Geometry,
    pub plies: Vec<usize>,
    pub phase: Phase,
    pub up_to_symmetry: bool,
    /// Whether a position is wanted.
    pub keeps: &'a (dyn Fn(Position) -> Result<bool, E> + Sync),
    /// It is called now and then, and its error ends the work.
    pub check: &'a (dyn Fn() -> Result<(), E> + Sync),
}

impl<E: From<TableError> + Send> Spread<'_, E> {
    /// `size` positions in a random order, as evenly from each ply as they allow. Within a ply they are uniform if
    /// the table holds it. The others come from safe play, and from loose play once that has run out in every ply.
    pub fn sample(&self, size: usize, seed: u64) -> Result<Vec<Position>, E> {
        let mut rng = Rng::with_seed(seed);
        let sets = Vec::from_iter(self.plies.iter().map(|&ply| (ply, self.in_table(ply))));
        let first_played = sets.iter().find(|(_, set)| set.is_none()).map_or(0, |&(ply, _)| ply);
        let mut streams = Vec::from_iter(sets.iter().map(|&(ply, ref set)| match set {
            Some(set) => self.drawn(set, rng.u64(..)),
            None => self.played(ply, ply - first_played, rng.u64(..)),
        }));
        // The first ones get what does not divide evenly.
        rng.shuffle(&mut streams);
        let mut found = Vec::new();
        // Safe play completes no line.
        if self.phase != Phase::Finished {
            fill_evenly(&mut found, size, &mut streams, Style::Safe)?;
        }
        fill_evenly(&mut found, size, &mut streams, Style::Loose)?;
        rng.shuffle(&mut found);
        Ok(found)
    }

    fn in_table(&self, ply: usize) -> Option<BoardSet> {
        let set = BoardSet::in_table(self.referee, ply..=ply, self.phase)?;
        Some(if self.up_to_symmetry { set.up_to_symmetry(self.geometry.game()) } else { set })
    }

    fn drawn<'a>(&'a self, set: &'a BoardSet, seed: u64) -> Stream<'a, E> {
        let mut positions = set.batches(Some(seed), u64::MAX).flat_map(|batch| {
            let (positions, error) = match (self.check)().and_then(|()| Ok(batch?)) {
                Ok(positions) => (positions, None),
                Err(error) => (Vec::new(), Some(Err(error))),
            };
            positions.into_iter().map(Ok).chain(error)
        });
        Box::new(move |_| self.first_kept(positions.by_ref().take(DRAWN_REFUSALS)))
    }

    /// Each ply starts its count of positions from another `turn`, so that a small sample has loose ones too.
    fn played(&self, ply: usize, mut turn: usize, seed: u64) -> Stream<'_, E> {
        let (game, mut rng, mut seen) = (self.geometry.game(), Rng::with_seed(seed), FxHashSet::default());
        let group = self.up_to_symmetry.then(|| Symmetries::new(game));
        let mut unseen = move |style| {
            let patience =
                PATIENCE + if style == Style::Loose { PATIENCE_PER_POSITION * seen.len() } else { 0 };
            (0..patience).find_map(|_| {
                let position = match style {
                    Style::Safe => play_safely(self.geometry, ply, &mut rng),
                    Style::Loose => play_to(game, ply, &mut rng).and_then(|it| it.board().position()),
                };
                let position = position.map(|it| group.as_ref().map_or(it, |group| group.least(it)));
                let is_new = |&it: &Position| self.phase.admits(self.geometry, it) && seen.insert(it);
                (self.check)().map(|()| position.filter(is_new)).transpose()
            })
        };
        Box::new(move |style| {
            turn += 1;
            let loose = turn.is_multiple_of(LOOSE_PERIOD).then(|| unseen(Style::Loose)).flatten();
            self.first_kept(loose.into_iter().chain(iter::from_fn(|| unseen(style)).take(PLAYED_REFUSALS)))
        })
    }

    fn first_kept(
        &self,
        positions: impl Iterator<Item = Result<Position, E>>,
    ) -> Result<Option<Position>, E> {
        for position in positions {
            let position = position?;
            if (self.keeps)(position)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

/// Brings `found` up to `size`, with as many from each of the `streams` as they allow.
fn fill_evenly<E: Send>(
    found: &mut Vec<Position>,
    size: usize,
    streams: &mut [Stream<E>],
    style: Style,
) -> Result<(), E> {
    let mut streams = Vec::from_iter(streams);
    while found.len() < size && !streams.is_empty() {
        let (wanted, count) = (size - found.len(), streams.len());
        let share = |place: usize| wanted / count + usize::from(place < wanted % count);
        let shares =
            streams.par_iter_mut().with_max_len(1).enumerate().map(|(place, stream)| {
                iter::from_fn(|| stream(style).transpose()).take(share(place)).collect()
            });
        let shares: Vec<Vec<Position>> = shares.collect::<Result<_, E>>()?;
        let mut is_full = shares.iter().enumerate().map(|(place, drawn)| drawn.len() == share(place));
        streams.retain(|_| is_full.next() == Some(true));
        // Those that have had one more go last.
        let ahead = shares[..wanted % count].iter().filter(|drawn| drawn.len() == share(0)).count();
        streams.rotate_left(ahead);
        found.extend(shares.into_iter().flatten());
    }
    Ok(())
}
