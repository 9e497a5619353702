//! The reachable positions of some plies: all of them, or a sample.

use std::ops::{RangeBounds, RangeInclusive};

use fastrand::Rng;

use super::{DRAW, LOSS, Oracle, OracleError, WIN};
use crate::game::{Board, Position};
use crate::index::Symmetries;
use crate::sample::{self, BoardSet, Phase, Spread};

/// The most positions that are held in memory.
const MAX_POSITIONS: usize = 30_000_000;

impl Oracle {
    /// The boards that can arise with a number of marks in `plies`: each of them once, by ply, or else the
    /// [sample](Self::sample) in a random order.
    ///
    /// A sample has no repeats, and is spread evenly over the plies that have enough positions. Within a ply
    /// that the table holds it is uniform. In the others it comes from random play that hands the opponent no win
    /// in one. At most one board in 16 is from looser play, unless there are too few others.
    ///
    /// [`critical`](Self::critical), [`balanced`](Self::balanced) and [`up_to_symmetry`](Self::up_to_symmetry)
    /// narrow the choice. Balanced boards always come in a random order.
    ///
    /// ```
    /// use noughts::oracle::Oracle;
    ///
    /// let oracle = Oracle::for_game("connect-four".parse()?)?;
    /// assert_eq!(oracle.positions(..=3)?.len(), 1 + 7 + 49 + 238);
    /// assert_eq!(oracle.sample(100).positions(8..=30)?.len(), 100);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The game must have at most 64 cells and one of these plies, and the boards be at most 30 million. Past a
    /// table that includes those of all earlier plies. A request for more is refused before any is listed.
    /// Critical or balanced boards must be within the budget, and balanced ones have each result among them.
    pub fn positions(&self, plies: impl RangeBounds<usize>) -> Result<Vec<Board>, OracleError> {
        self.boards(plies, Phase::Any)
    }

    /// As [`positions`](Self::positions), but only those in which there is a move to make.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn unfinished_positions(&self, plies: impl RangeBounds<usize>) -> Result<Vec<Board>, OracleError> {
        self.boards(plies, Phase::Unfinished)
    }

    pub(crate) fn boards(
        &self,
        plies: impl RangeBounds<usize>,
        phase: Phase,
    ) -> Result<Vec<Board>, OracleError> {
        let plies = self.plies_within(plies)?;
        let positions = match self.sample_size()? {
            size if self.balanced => self.balanced_positions(plies, phase, size)?,
            size => self.chosen(plies, phase, size, None)?,
        };
        Ok(positions.into_iter().map(|position| self.board(position)).collect())
    }

    /// Those of `plies` that the game has.
    pub(super) fn plies_within(
        &self,
        plies: impl RangeBounds<usize>,
    ) -> Result<RangeInclusive<usize>, OracleError> {
        let mut wanted = (0..=self.game().cell_count()).filter(|ply| plies.contains(ply));
        let first = wanted.next().ok_or(OracleError::NoPlies(self.game()))?;
        Ok(first..=wanted.next_back().unwrap_or(first))
    }

    /// Each result is drawn by itself, so that a board's ply says as little as it can about its result.
    fn balanced_positions(
        &self,
        plies: RangeInclusive<usize>,
        phase: Phase,
        size: Option<usize>,
    ) -> Result<Vec<Position>, OracleError> {
        // Draws are usually the fewest, and then no more of the others are looked for.
        let results = [(DRAW, "draw"), (WIN, "win"), (LOSS, "loss")];
        let results = &results[..if self.critical { 2 } else { 3 }];
        let (mut rng, mut classes) = (Rng::with_seed(self.seed), Vec::new());
        let mut each = size.map_or(usize::MAX, |size| size.div_ceil(results.len()));
        for &(result, name) in results {
            let mut class = self.chosen(plies.clone(), phase, size.and(Some(each)), Some(result))?;
            if class.is_empty() {
                return Err(OracleError::Unbalanced { lacking: name });
            }
            rng.shuffle(&mut class);
            each = each.min(class.len());
            classes.push(class);
        }
        let in_turn = (0..each).flat_map(|place| classes.iter().map(move |class| class[place]));
        let mut positions = Vec::from_iter(in_turn.take(size.unwrap_or(usize::MAX)));
        rng.shuffle(&mut positions);
        Ok(positions)
    }

    /// All or a sample of the positions that the options ask for, and that have this `result` for the mover.
    fn chosen(
        &self,
        plies: RangeInclusive<usize>,
        phase: Phase,
        size: Option<usize>,
        result: Option<i8>,
    ) -> Result<Vec<Position>, OracleError> {
        let keeps_all = result.is_none() && !self.critical;
        let keeps = |oracle: &Oracle, position: Position| {
            if keeps_all {
                return Ok(true);
            }
            let own = oracle.result(position, position.to_move())?;
            Ok(result.is_none_or(|it| it == own) && (!self.critical || oracle.is_critical(position, own)?))
        };
        if let Some(size) = size {
            return self.spread_where(plies, phase, size, self.up_to_symmetry, keeps);
        }
        let mut positions = self.list(plies, phase)?;
        if !keeps_all {
            let mut kept = self.map(&positions, |oracle, &position| keeps(oracle, position))?.into_iter();
            positions.retain(|_| kept.next() == Some(true));
        }
        Ok(positions)
    }

    pub(super) fn sample_size(&self) -> Result<Option<usize>, OracleError> {
        match self.sample {
            Some(size) if size == 0 || size > MAX_POSITIONS => {
                Err(OracleError::SampleSize { most: MAX_POSITIONS })
            }
            size => Ok(size),
        }
    }

    /// The first `limit` positions of `set`, in the order of `seed` or else by ply.
    pub(super) fn take(
        &self,
        set: &BoardSet,
        seed: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Position>, OracleError> {
        self.on_all_cores(|oracle| {
            set.batches(seed, limit as u64).try_fold(Vec::new(), |mut found, batch| {
                found.extend(batch?);
                oracle.check().map(|()| found)
            })
        })
    }

    fn list(&self, plies: RangeInclusive<usize>, phase: Phase) -> Result<Vec<Position>, OracleError> {
        let geometry = self.geometry()?;
        let mut positions = match BoardSet::in_table(&self.referee, plies.clone(), phase) {
            Some(set) if set.count() <= MAX_POSITIONS as u64 => self.take(&set, None, MAX_POSITIONS),
            None if !sample::seem_more_than(geometry, *plies.end(), MAX_POSITIONS) => {
                self.on_all_cores(|oracle| sample::breadth_first(geometry, plies, phase, || oracle.check()))
            }
            _ => Err(OracleError::TooMany { most: MAX_POSITIONS }),
        }?;
        positions.retain(|position| self.takes_ply(position.ply()));
        if self.up_to_symmetry {
            let group = Symmetries::new(self.game());
            positions.retain(|&position| group.least(position) == position);
        }
        Ok(positions)
    }

    /// `size` unfinished positions, as evenly from each ply as they allow.
    pub(super) fn spread(&self, size: usize) -> Result<Vec<Position>, OracleError> {
        self.spread_where(0..=self.game().cell_count() - 1, Phase::Unfinished, size, false, |_, _| Ok(true))
    }

    fn spread_where(
        &self,
        plies: RangeInclusive<usize>,
        phase: Phase,
        size: usize,
        up_to_symmetry: bool,
        keeps: impl Fn(&Oracle, Position) -> Result<bool, OracleError> + Sync,
    ) -> Result<Vec<Position>, OracleError> {
        let (referee, geometry) = (&self.referee, self.geometry()?);
        let plies = Vec::from_iter(plies.filter(|&ply| self.takes_ply(ply)));
        self.on_all_cores(|oracle| {
            let (keeps, check) = (&|position| keeps(oracle, position), &|| oracle.check());
            Spread { referee, geometry, plies, phase, up_to_symmetry, keeps, check }.sample(size, self.seed)
        })
    }
}
