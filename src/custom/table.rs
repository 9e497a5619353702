//! A solved game.

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::engine::{Run, Witnesses, played_states_and};
use super::entry::Worth;
use super::file::CustomFile;
use super::rules::successors;
use super::{Entry, Error, Generator, Outcome, Rules, Stats};
use crate::table::TableError;

/// The pages, and the states of each, that are checked against the rules in a table that is not small. Each move
/// of those states may cost the reading of a page.
const LARGE_SAMPLE: (u64, usize) = (4, 2);
/// The states that are checked in a small one.
const SMALL_SAMPLE: usize = 10_000;

/// Every reachable state of a game, with its result under perfect play.
///
/// Each method takes any state, and looks up its [representative](Rules::canonical). A table is kept as its file
/// is, in compressed pages. A lookup reads one page and checks it, and pages that are used often stay in memory.
///
/// # Panics
///
/// [`open`](Self::open) and [`embedded`](Self::embedded) do not read all of a table of more than a million states.
/// If a page turns out to be damaged or unreadable, [`lookup`](Self::lookup) gives an error, and the methods that
/// have none to give panic with it. That cannot happen after [`from_bytes`](Self::from_bytes).
pub struct Table<R> {
    rules: R,
    file: CustomFile,
    witnesses: Mutex<Witnesses>,
}

impl<R: Rules> Table<R> {
    /// Finds and solves every reachable state, on all cores. [`Generator`] has the options.
    ///
    /// # Errors
    ///
    /// If the game outgrows the memory, or the rules break a promise of [`Rules`].
    pub fn generate(rules: R) -> Result<Table<R>, Error> {
        Generator::new(rules).generate()
    }

    /// Opens a table that was [saved](Self::save).
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is damaged. Also if it names another game, or if `rules` do not agree with it
    /// on the start and on a sample of its entries. [`matches`](Self::matches) compares them all.
    pub fn open(rules: R, path: impl AsRef<Path>) -> Result<Table<R>, Error> {
        Table::new(rules, CustomFile::at(path.as_ref())?.checked()?)
    }

    /// The same from the bytes of such a file, which your program has downloaded. Every page is checked at once,
    /// however many there are.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn from_bytes(rules: R, bytes: impl Into<Vec<u8>>) -> Result<Table<R>, Error> {
        let file = CustomFile::from_bytes(bytes.into())?;
        file.check(|| ())?;
        Table::new(rules, file)
    }

    /// As [`open`](Self::open), from bytes that your program embeds with [`include_bytes`]. They are not copied.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn embedded(rules: R, bytes: &'static [u8]) -> Result<Table<R>, Error> {
        Table::new(rules, CustomFile::embedded(bytes)?.checked()?)
    }

    /// Writes the table to a file, which appears whole or not at all.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.file.save(path.as_ref())
    }

    /// Whether the file at `path` is a table of the same game, with the same states and the same results.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is damaged.
    pub fn matches(&self, path: impl AsRef<Path>) -> Result<bool, Error> {
        let stored = CustomFile::at(path.as_ref())?;
        Ok(check_identity(&self.rules, &stored).is_ok() && self.file.holds_the_same(&stored)?)
    }

    /// The rules that it was made from.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The number of states, the result of the game, and more.
    pub fn stats(&self) -> &Stats {
        self.file.stats()
    }

    /// The result of `state`, or `None` if it is not reachable.
    ///
    /// # Errors
    ///
    /// If its page is damaged, or cannot be read.
    #[inline]
    pub fn lookup(&self, state: u64) -> Result<Option<Entry>, TableError> {
        self.file.get(self.rules.canonical(state))
    }

    /// Whether play can reach `state`, or one that is symmetric to it.
    #[inline]
    pub fn contains(&self, state: u64) -> bool {
        sound(self.lookup(state)).is_some()
    }

    /// How perfect play ends for the player to move, or `None` if `state` is not reachable.
    #[inline]
    pub fn value(&self, state: u64) -> Option<Outcome> {
        sound(self.lookup(state)).map(Entry::value)
    }

    /// The [score](Entry::score) of `state`, or `None` if it is not reachable.
    #[inline]
    pub fn score(&self, state: u64) -> Option<i32> {
        sound(self.lookup(state)).map(Entry::score)
    }

    /// The [distance](Entry::plies) of `state`. It is `None` for a draw, and for a state that is not reachable.
    #[inline]
    pub fn plies(&self, state: u64) -> Option<u32> {
        sound(self.lookup(state))?.plies()
    }

    /// The moves that achieve the score and the distance of `state`, in the order of [`Rules::moves`]. A finished
    /// state has none, and one that is not reachable gives `None`.
    pub fn best(&self, state: u64) -> Option<Vec<R::Action>> {
        let (entry, mut best) = (sound(self.lookup(state))?, Vec::new());
        if !entry.is_finished() {
            self.rules.moves(state, |action, child| {
                if sound(self.worth_of_move(state, child)) == Some(entry.worth()) {
                    best.push(action);
                }
            });
        }
        Some(best)
    }

    /// The actions of a game from the start to `state`, or `None` if it is not reachable. If the start lacks a
    /// symmetry that the rules have, the game may end in a state that is symmetric to `state`.
    ///
    /// It explores the game again as far as it must, which for a large one takes seconds, and remembers that for the
    /// next call.
    ///
    /// # Panics
    ///
    /// If these rules never reach a state that the table holds, or if the memory runs out.
    pub fn witness(&self, state: u64) -> Option<Vec<R::Action>> {
        sound(self.lookup(state))?;
        let mut witnesses = self.witnesses.lock().unwrap_or_else(PoisonError::into_inner);
        Some(
            sound(witnesses.find(&self.rules, state)).unwrap_or_else(|| sound(Err(self.disagreement(state)))),
        )
    }

    /// The representatives of all reachable states, in ascending order.
    pub fn states(&self) -> impl Iterator<Item = u64> {
        self.entries().map(|(state, _)| state)
    }

    /// The same, each with its result.
    pub fn entries(&self) -> impl Iterator<Item = (u64, Entry)> {
        (0..self.file.page_count()).flat_map(|number| sound(self.file.items(number)))
    }

    /// Every state that play reaches, each image apart, and the `others`. Each comes once, in ascending order.
    pub(crate) fn played_states_and(
        &self,
        others: impl Iterator<Item = u64>,
    ) -> Result<impl Iterator<Item = u64>, Error> {
        // A stale table may hold states that these rules no longer reach.
        let stored = (self.stats().up_to_symmetry == Some(false)).then(|| self.states());
        let others = others.chain(stored.into_iter().flatten());
        played_states_and(&self.rules, others, &mut Run::new(rayon::current_num_threads(), None))
    }

    /// Joins a file to its rules, if they agree on the start and on a sample.
    pub(super) fn new(rules: R, file: CustomFile) -> Result<Table<R>, Error> {
        check_identity(&rules, &file)?;
        let table = Table { rules, file, witnesses: Mutex::default() };
        let (count, start) = (table.file.page_count(), table.rules.canonical(table.rules.start()));
        let (pages, per_page) =
            if table.file.is_small() { (count, SMALL_SAMPLE / count as usize) } else { LARGE_SAMPLE };
        table.check_entry(start)?;
        for page in 0..pages {
            let items: Vec<_> = table.file.items((2 * page + 1) * count / (2 * pages))?.collect();
            let mut sample = items.iter().step_by(items.len().div_ceil(per_page));
            sample.try_for_each(|&(state, _)| table.check_entry(state))?;
        }
        Ok(table)
    }

    /// Checks that the entry of a representative follows from the rules, and from the entries of its moves.
    fn check_entry(&self, state: u64) -> Result<(), Error> {
        let expected = match Worth::by_rules(&self.rules, state) {
            Worth::UNKNOWN => {
                let moves =
                    successors(&self.rules, state).into_iter().map(|child| self.worth_of_move(state, child));
                let worths: Option<Vec<_>> = moves.collect::<Result<_, _>>()?;
                worths.and_then(|worths| worths.into_iter().max()).map(Entry::unfinished)
            }
            worth => Some(Entry::finished(worth)),
        };
        let agrees =
            self.rules.canonical(state) == state && expected.is_some() && expected == self.file.get(state)?;
        if agrees { Ok(()) } else { Err(self.disagreement(state)) }
    }

    fn worth_of_move(&self, state: u64, child: u64) -> Result<Option<Worth>, TableError> {
        Ok(self.lookup(child)?.map(|entry| entry.worth().before(self.rules.moves_again(state, child))))
    }

    fn disagreement(&self, state: u64) -> Error {
        Error::WrongRules { origin: self.file.origin().clone(), state }
    }
}

impl<R> From<Table<R>> for CustomFile {
    fn from(table: Table<R>) -> CustomFile {
        table.file
    }
}

/// Checks that `file` is for the game of these `rules`.
fn check_identity(rules: &impl Rules, file: &CustomFile) -> Result<(), Error> {
    let (stats, origin, wanted) = (file.stats(), file.origin().clone(), rules.name());
    if !stats.may_be_named(&wanted) {
        return Err(Error::WrongGame { origin, found: stats.game.clone(), wanted });
    }
    if rules.canonical(stats.start) != rules.canonical(rules.start()) {
        return Err(Error::WrongRules { origin, state: rules.start() });
    }
    Ok(())
}

#[inline]
#[track_caller]
fn sound<T>(result: Result<T, impl fmt::Display>) -> T {
    result.unwrap_or_else(|error| panic!("{error}"))
}

impl<R> fmt::Debug for Table<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("stats", self.file.stats()).finish_non_exhaustive()
    }
}
