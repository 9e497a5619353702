//! The table itself under test: its checksums, and its entries against the rules of play.

#[cfg(feature = "cli")]
pub mod custom;
mod opening;
mod whole;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::game::{Geometry, Position, set_bits};
use crate::search::MAX_EXACT_CELLS;
use crate::store::{Damage, Endings, Entries, Format, ReadError, TableFile};
use crate::table::TableError;

/// How many damaged parts are named.
const MAX_LISTED: usize = 20;
/// The pages or slots that a thread takes at once.
const BATCH: u64 = 1024;
const DEFAULT_SAMPLE: u64 = 200_000;

/// How to choose the entries to check in a whole table above 16 cells, and those to search in an opening table.
#[derive(Clone, Copy, Debug)]
pub struct EntrySample {
    /// How many, unless the default is to do.
    pub size: Option<u64>,
    /// The seed of the choice.
    pub seed: u64,
}

impl EntrySample {
    /// What the entry with this `number` is chosen by.
    fn random(self, number: u64) -> fastrand::Rng {
        fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ number)
    }
}

/// What `noughts verify` finds.
#[derive(Clone, Debug, Serialize)]
pub struct Verification {
    /// The name of the table's game.
    pub game: String,
    /// Whether nothing is damaged.
    pub sound: bool,
    /// The pages whose checksums were checked: all of them.
    pub pages: u64,
    /// The entries that were checked against their neighbours.
    pub entries: u64,
    /// Whether those were all the entries.
    pub exhaustive: bool,
    /// The entries of an opening table's last ply that were checked against the search.
    pub searched: u64,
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
    file: TableFile,
    deep: Option<EntrySample>,
    advance: impl Fn(u64, u64) + Sync,
) -> Result<Verification, TableError> {
    let origin = file.origin().clone();
    let (game, pages, failed) = (file.game(), file.page_count(), |error| TableError::reading(&origin, error));
    let (entries, searches, exhaustive) = match (file.format(), deep) {
        (_, None) => (0, 0, false),
        (Format::Opening(paging), Some(sample)) => {
            (paging.slot_count(), opening::sample_size(paging.ranking(), sample), true)
        }
        (Format::Whole(_, layout), _) if game.cell_count() <= MAX_EXACT_CELLS => {
            (layout.slot_count(), 0, true)
        }
        (Format::Whole(..), Some(sample)) => (sample.size.unwrap_or(DEFAULT_SAMPLE), 0, false),
    };
    // Between them, the searches take about as long as the entries.
    let per_search = entries.div_ceil(searches.max(1));
    let total = pages.saturating_add(entries).saturating_add(searches.saturating_mul(per_search));
    let advance = |done| advance(done, total);

    let read_page = |number, buffer: &mut _| file.read_page(&file.page(number), buffer);
    let (mut damages, mut searched) = (in_batches(pages, BATCH, &advance, read_page).map_err(failed)?, 0);
    let deep = deep.filter(|_| damages.damaged == 0);
    if let Some(sample) = deep {
        match file.format().clone() {
            Format::Whole(paging, layout) => {
                let entries = Entries::new(file, paging, layout).map_err(failed)?;
                damages = whole::check_slots(&entries, (!exhaustive).then_some(sample), &advance)
                    .map_err(failed)?;
            }
            Format::Opening(paging) => {
                let endings = Endings::new(file, paging).map_err(failed)?;
                damages = opening::check_slots(&endings, &advance).map_err(failed)?;
                if damages.damaged == 0 {
                    let advance = |done| advance(done * per_search);
                    (damages, searched) =
                        opening::search_last_ply(&endings, sample, &advance).map_err(failed)?;
                }
            }
        }
    }
    let (entries, exhaustive) = if deep.is_some() { (entries, exhaustive) } else { (0, false) };
    Ok(Verification { entries, exhaustive, searched, ..damages.in_pages(game.to_string(), pages) })
}

/// Whether `position` is the empty board, or one move on from an unfinished position that the table `holds`.
fn is_reached(
    geometry: &Geometry,
    position: Position,
    holds: impl Fn(Position) -> Result<bool, ReadError>,
) -> Result<bool, ReadError> {
    let last = position.to_move().opponent();
    for before in set_bits(geometry.removable(position, last)).map(|cell| position.toggled(last, cell)) {
        if geometry.moves(before) != 0 && holds(before)? {
            return Ok(true);
        }
    }
    Ok(position.ply() == 0)
}

#[derive(Default)]
struct Damages {
    damaged: u64,
    damage: Vec<Damage>,
}

impl Damages {
    fn add(&mut self, damage: Damage) {
        self.damaged += 1;
        self.damage.extend((self.damage.len() < MAX_LISTED).then_some(damage));
    }

    /// The result of a check of so many `pages`, and of no entries.
    fn in_pages(self, game: String, pages: u64) -> Verification {
        let (sound, Damages { damaged, damage }) = (self.damaged == 0, self);
        Verification { game, sound, pages, entries: 0, exhaustive: false, searched: 0, damaged, damage }
    }

    fn followed_by(mut self, later: Damages) -> Damages {
        self.damage.extend(later.damage.into_iter().take(MAX_LISTED - self.damage.len()));
        Damages { damaged: self.damaged + later.damaged, ..self }
    }
}

/// Runs `check` on each number below `count`, `size` at a time on all cores, and gathers the damage in order.
fn in_batches(
    count: u64,
    size: u64,
    advance: &(impl Fn(u64) + Sync),
    check: impl Fn(u64, &mut Vec<u8>) -> Result<(), ReadError> + Sync,
) -> Result<Damages, ReadError> {
    let batches = (0..count.div_ceil(size)).into_par_iter().map(|batch| {
        let (mut damages, mut buffer) = (Damages::default(), Vec::new());
        let numbers = batch * size..count.min((batch * size).saturating_add(size));
        for number in numbers.clone() {
            match check(number, &mut buffer) {
                Err(ReadError::Damaged(damage)) => damages.add(damage),
                other => other?,
            }
        }
        advance(numbers.end - numbers.start);
        Ok(damages)
    });
    batches.try_reduce(Damages::default, |earlier, later| Ok(earlier.followed_by(later)))
}
