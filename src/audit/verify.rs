//! The table itself under test: its checksums, and its entries against the rules of play.

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::game::{Board, Game, Position, set_bits};
use crate::index::Slot;
use crate::solve::MAX_EXACT_CELLS;
use crate::store::{Damage, Entries, Entry, ReadError, TableFile, Tally};
use crate::table::{Found, Table, TableError};

/// How many damaged parts are named.
const MAX_LISTED: usize = 20;
/// The pages or slots that a thread takes at once.
const BATCH: u64 = 1024;

/// How to choose the entries to check above 16 cells.
#[derive(Clone, Copy, Debug)]
pub struct EntrySample {
    /// How many.
    pub size: u64,
    /// The seed of the choice.
    pub seed: u64,
}

/// What `noughts verify` finds.
#[derive(Clone, Debug, Serialize)]
pub struct Verification {
    /// The table's game.
    pub game: Game,
    /// Whether nothing is damaged.
    pub sound: bool,
    /// The pages whose checksums were checked: all of them.
    pub pages: u64,
    /// The entries that were checked against their neighbours.
    pub entries: u64,
    /// Whether those were all the entries.
    pub exhaustive: bool,
    /// The number of damaged parts.
    pub damaged: u64,
    /// The first of them.
    #[serde(serialize_with = "as_sentences")]
    pub damage: Vec<Damage>,
}

fn as_sentences<S: Serializer>(damage: &[Damage], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(damage.iter().map(Damage::to_string))
}

/// Checks every checksum. If they hold and `deep` is given, checks entries against their neighbours too.
///
/// `advance` is told the work that is done and all the work, from any thread.
pub fn verify(
    found: Found,
    deep: Option<EntrySample>,
    advance: impl Fn(u64, u64) + Sync,
) -> Result<Verification, TableError> {
    let (game, pages) = (found.file.layout().game(), found.file.paging().page_count());
    let exhaustive = game.cell_count() <= MAX_EXACT_CELLS;
    let slots =
        deep.map_or(0, |sample| if exhaustive { found.file.layout().slot_count() } else { sample.size });
    let advance = |done| advance(done, pages.saturating_add(slots));

    let mut findings =
        check_pages(&found.file, &advance).map_err(|error| TableError::reading(&found.origin, error))?;
    let deep = deep.filter(|_| findings.damaged == 0);
    if let Some(sample) = deep {
        findings = check_entries(&found.open()?, (!exhaustive).then_some(sample), &advance)?;
    }
    let Findings { damaged, damage, .. } = findings;
    let (entries, exhaustive) = if deep.is_some() { (slots, exhaustive) } else { (0, false) };
    Ok(Verification { game, sound: damaged == 0, pages, entries, exhaustive, damaged, damage })
}

#[derive(Default)]
struct Findings {
    damaged: u64,
    damage: Vec<Damage>,
}

impl Findings {
    fn add(&mut self, damage: Damage) {
        self.damaged += 1;
        self.damage.extend((self.damage.len() < MAX_LISTED).then_some(damage));
    }

    fn followed_by(mut self, later: Findings) -> Findings {
        self.damage.extend(later.damage.into_iter().take(MAX_LISTED - self.damage.len()));
        Findings { damaged: self.damaged + later.damaged, ..self }
    }
}

/// Runs `check` on each number below `count`, on all cores, and gathers the damage in order.
fn in_batches(
    count: u64,
    advance: &(impl Fn(u64) + Sync),
    check: impl Fn(u64, &mut Vec<u8>) -> Result<(), ReadError> + Sync,
) -> Result<Findings, ReadError> {
    let batches = (0..count.div_ceil(BATCH)).into_par_iter().map(|batch| {
        let (mut findings, mut buffer) = (Findings::default(), Vec::new());
        let numbers = batch * BATCH..count.min((batch * BATCH).saturating_add(BATCH));
        for number in numbers.clone() {
            match check(number, &mut buffer) {
                Err(ReadError::Damaged(damage)) => findings.add(damage),
                other => other?,
            }
        }
        advance(numbers.end - numbers.start);
        Ok(findings)
    });
    batches.try_reduce(Findings::default, |earlier, later| Ok(earlier.followed_by(later)))
}

fn check_pages(file: &TableFile, advance: &(impl Fn(u64) + Sync)) -> Result<Findings, ReadError> {
    in_batches(file.paging().page_count(), advance, |number, buffer| {
        file.read_page(&file.paging().page(number), buffer)
    })
}

fn check_entries(
    table: &Table,
    sample: Option<EntrySample>,
    advance: &(impl Fn(u64) + Sync),
) -> Result<Findings, TableError> {
    table.read(|entries| {
        let index = entries.index();
        let Some(EntrySample { size, seed }) = sample else {
            let mut findings = in_batches(index.layout().slot_count(), advance, |number, _| {
                check_slot(entries, index.slot(number))
            })?;
            if findings.damaged == 0 && recount(entries)? != entries.file().header().plies {
                findings.add(Damage::Header("has counts that the entries do not bear out"));
            }
            return Ok(findings);
        };
        let seed = fastrand::Rng::with_seed(seed).u64(..);
        in_batches(size, advance, |number, _| {
            let mut random = fastrand::Rng::with_seed(seed ^ number);
            // Every other slot is from a block chosen evenly, or the few early plies would never come up.
            let block = index.layout().block(random.usize(..index.layout().blocks().len()));
            let in_block = block.first_slot
                ..block.first_slot + (block.rows * block.columns * index.layout().lanes()) as u64;
            let among = if number.is_multiple_of(2) { in_block } else { 0..index.layout().slot_count() };
            check_slot(entries, index.slot(random.u64(among)))
        })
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
    let mut is_reachable = position.ply() == 0;
    for before in set_bits(geometry.removable(position, last)).map(|cell| position.toggled(last, cell)) {
        is_reachable =
            is_reachable || geometry.moves(before) != 0 && entries.get(before)? != Entry::Unreachable;
    }
    if !is_reachable {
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
