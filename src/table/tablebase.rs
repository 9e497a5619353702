//! A table of either format that is open for lookups. Nothing above this file tells the formats apart.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::TableError;
use crate::game::{Board, Game, Geometry, Player, Position, Value, Verdict, set_bits};
use crate::once::ForkSafeOnce;
use crate::rules;
use crate::search::{self, Analysis, Budget, Census, Distances, MAX_EXACT_CELLS, Outcome, Solver};
use crate::store::{Damage, Ending, Endings, Entries, Entry, Format, Origin, ReadError, Stats, TableFile};

/// The reachable positions of a game's [kept plies](Self::kept_plies), each with its value. It must not be asked
/// about deeper ones. Clones share it.
#[derive(Clone)]
pub struct Tablebase {
    game: Game,
    contents: Arc<Contents>,
}

#[allow(clippy::large_enum_variant, reason = "it is on the heap already, and a box would slow each lookup")]
enum Contents {
    Whole(Whole),
    /// It stores distances too.
    Opening(Endings, Stats),
}

/// A whole table stores only values, and works out the rest when it is first asked.
struct Whole {
    entries: Entries,
    distances: ForkSafeOnce<Distances>,
    solver: ForkSafeOnce<Solver>,
    census: OnceLock<Census>,
}

impl Tablebase {
    /// Opens `file` for lookups. A small table is checked whole.
    pub fn new(file: TableFile) -> Result<Tablebase, TableError> {
        let (game, origin) = (file.game(), file.origin().clone());
        let contents = Contents::new(file).map_err(|error| TableError::reading(&origin, error))?;
        Ok(Tablebase { game, contents: Arc::new(contents) })
    }

    /// The game that it covers.
    #[inline]
    pub fn game(&self) -> Game {
        self.game
    }

    /// Where it came from.
    pub fn origin(&self) -> &Origin {
        self.file().origin()
    }

    /// The most marks in a position that it holds. In a whole table that is the number of cells.
    #[inline]
    pub fn kept_plies(&self) -> usize {
        self.opening_plies().unwrap_or(self.game().cell_count())
    }

    /// The same, only if it is an opening table.
    #[inline]
    pub(super) fn opening_plies(&self) -> Option<usize> {
        if let Contents::Opening(_, stats) = &*self.contents { stats.kept_plies } else { None }
    }

    /// What it holds. For a whole table of up to 16 cells this reads every entry.
    pub fn stats(&self) -> Result<Stats, TableError> {
        let Whole { entries, census, .. } = match &*self.contents {
            Contents::Whole(whole) => whole,
            Contents::Opening(_, stats) => return Ok(stats.clone()),
        };
        let mut stats = Stats::whole(self.game(), &self.file().header().plies);
        if self.game().cell_count() <= MAX_EXACT_CELLS {
            let counted = census.get().map_or_else(|| search::census(entries), |&counted| Ok(counted));
            let counted = counted.map_err(|error| self.failed(error))?;
            let census = census.get_or_init(|| counted);
            (stats.up_to_symmetry, stats.games) = (Some(census.up_to_symmetry), Some(census.games));
        }
        Ok(stats)
    }

    pub(crate) fn file(&self) -> &TableFile {
        match &*self.contents {
            Contents::Whole(whole) => whole.entries.file(),
            Contents::Opening(endings, _) => endings.file(),
        }
    }

    /// The numbers of the slots of `ply`.
    pub(crate) fn slots_at(&self, ply: usize) -> Range<u64> {
        match self.file().format() {
            Format::Whole(_, layout) => {
                let first_slot =
                    |block: usize| layout.blocks().get(block).map_or(layout.slot_count(), |it| it.first_slot);
                first_slot(layout.blocks_at(ply).start)..first_slot(layout.blocks_at(ply).end)
            }
            Format::Opening(paging) => 0..paging.ranking().slots(ply) as u64,
        }
    }

    /// The position in a slot of `ply`, if it is `wanted` and reachable, and no earlier slot has an image of it.
    pub(crate) fn position_in(
        &self,
        ply: usize,
        slot: u64,
        wanted: impl FnOnce(&Geometry, Position) -> bool,
    ) -> Result<Option<Position>, TableError> {
        let found = || match &*self.contents {
            Contents::Whole(Whole { entries, .. }) => {
                let (index, slot) = (entries.index(), entries.index().slot(slot));
                let position = index.position(slot);
                let is_listed = index.is_canonical(slot) && wanted(index.layout().geometry(), position);
                Ok((is_listed && entries.at(slot)? != Entry::Unreachable).then_some(position))
            }
            Contents::Opening(endings, _) => {
                let (position, images) = endings.ranking().position(ply, slot as usize);
                let is_listed = images > 0 && wanted(endings.ranking().geometry(), position);
                Ok((is_listed && endings.at(ply, slot as usize)? != Ending::UNREACHABLE).then_some(position))
            }
        };
        found().map_err(|error| self.failed(error))
    }

    /// What it holds for `position`.
    #[inline]
    pub(super) fn entry(&self, position: Position) -> Result<Entry, TableError> {
        let entry = match &*self.contents {
            Contents::Whole(whole) => whole.entries.get(position),
            Contents::Opening(endings, _) => stored_entry(endings, position),
        };
        entry.map_err(|error| self.failed(error))
    }

    /// The value of a position that legal play has reached, which the table must therefore have.
    #[inline]
    pub(crate) fn reached_value(&self, position: Position) -> Result<Value, TableError> {
        self.entry(position)?
            .value(position.to_move())
            .ok_or_else(|| self.wrong_about(Board::from_position(self.game(), position)))
    }

    /// The outcome of a reachable position. Where distances are searched for, the `budget` limits them.
    pub(super) fn outcome(&self, position: Position, budget: Budget) -> Result<Outcome, TableError> {
        let Contents::Opening(endings, _) = &*self.contents else {
            return Ok(self.analyse(position, budget)?.outcome);
        };
        let outcome = stored_outcome(endings, position).map_err(|error| self.failed(error))?;
        outcome.ok_or_else(|| self.wrong_about(Board::from_position(self.game(), position)))
    }

    /// The same, with the outcome of each move.
    pub(super) fn analyse(&self, position: Position, budget: Budget) -> Result<Analysis, TableError> {
        match &*self.contents {
            Contents::Whole(Whole { entries, distances, .. })
                if self.game().cell_count() <= MAX_EXACT_CELLS =>
            {
                let distances = distances.get_or_init(|| Distances::new(entries));
                distances.analyse(entries, position).map_err(|error| self.failed(error))
            }
            Contents::Whole(Whole { solver, .. }) => {
                let solver =
                    solver.get_or_init(|| Solver::new(self.game()).expect("a table has at most 64 cells"));
                solver.solve_guided(position, budget, |position| self.reached_value(position))
            }
            Contents::Opening(endings, _) => {
                let moves = set_bits(endings.ranking().geometry().moves(position)).map(|cell| {
                    let after = self.outcome(position.toggled(position.to_move(), cell), budget)?;
                    Ok((cell, Outcome { plies: after.plies.map(|plies| plies + 1), ..after }))
                });
                let moves = moves.collect::<Result<_, TableError>>()?;
                Ok(Analysis::complete(self.outcome(position, budget)?, moves))
            }
        }
    }

    /// The table decides whether a board of its game is valid, and the rules say how it stands or why it is not.
    #[inline]
    pub(crate) fn verdict(&self, board: &Board, first: Player) -> Result<Verdict, TableError> {
        let as_stored = board.with_x_first(first);
        if self.entry(as_stored.position().expect("a table has at most 64 cells"))? != Entry::Unreachable {
            return Ok(rules::verdict_of_valid(board, first));
        }
        let reason = rules::reason_of_invalid(board, first);
        reason.map(Verdict::Invalid).ok_or_else(|| self.wrong_about(as_stored.into_owned()))
    }

    #[cold]
    fn wrong_about(&self, board: Board) -> TableError {
        self.failed(Damage::Entry(board).into())
    }

    #[cold]
    fn failed(&self, error: ReadError) -> TableError {
        TableError::reading(self.origin(), error)
    }
}

impl Contents {
    fn new(file: TableFile) -> Result<Contents, ReadError> {
        match file.format().clone() {
            Format::Whole(paging, layout) => {
                let (distances, solver, census) = Default::default();
                Ok(Contents::Whole(Whole {
                    entries: Entries::new(file, paging, layout)?,
                    distances,
                    solver,
                    census,
                }))
            }
            Format::Opening(paging) => {
                let endings = Endings::new(file, paging)?;
                let (file, kept_plies) = (endings.file(), endings.ranking().kept_plies());
                let stats = Stats::opening(file.game(), &file.header().plies, kept_plies, endings.at(0, 0)?);
                Ok(Contents::Opening(endings, stats))
            }
        }
    }
}

fn stored_outcome(endings: &Endings, position: Position) -> Result<Option<Outcome>, ReadError> {
    let ending = endings.get(position)?.expect("only the kept plies are asked about");
    let outcome = ending.outcome(endings.ranking().geometry().game(), position.ply());
    Ok(outcome.map(|(value, plies)| Outcome { value, plies: Some(plies) }))
}

/// It is not inlined, so that the lookup in a whole table stays short.
#[inline(never)]
fn stored_entry(endings: &Endings, position: Position) -> Result<Entry, ReadError> {
    Ok(match stored_outcome(endings, position)?.map(|outcome| outcome.value.winner()) {
        None => Entry::Unreachable,
        Some(None) => Entry::Draw,
        Some(Some(winner)) if winner == position.to_move() => Entry::Win,
        Some(Some(_)) => Entry::Loss,
    })
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase")
            .field("game", &self.game())
            .field("origin", self.origin())
            .finish_non_exhaustive()
    }
}
