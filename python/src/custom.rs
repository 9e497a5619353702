//! The table of a custom game, and the solver for one whose rules are in Python.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::path::PathBuf;

use noughts::CancelToken;
use noughts::audit::Subject;
use noughts::custom::{Generator, Outcome, Rules};
use noughts::internal::{self, judge_states, watched};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Result, bad_value};
use crate::interrupt::{Signals, reply_of};
use crate::to_json;

/// The bytes that are free, on this machine and in its container.
#[pyfunction]
pub fn free_memory() -> u64 {
    internal::free_memory(0, 0)
}

/// The states of a game in the order in which they were found, and the moves between them.
#[derive(FromPyObject)]
pub struct Arrays<'py> {
    /// The number under which each state is stored.
    codes: PyReadonlyArray1<'py, u64>,
    /// Where its moves end. One without any is finished.
    ends: PyReadonlyArray1<'py, u64>,
    scores: PyReadonlyArray1<'py, i32>,
    /// Twice the place of each move's child, plus 1 if the move keeps the turn.
    moves: PyReadonlyArray1<'py, u32>,
}

/// A game whose states are codes.
///
/// Two moves of a state may lead to the same representative though only one keeps the turn. So a move that does leads
/// to a spare code, which counts as symmetric to the child's own.
struct Graph<'a> {
    name: String,
    start: u64,
    codes: &'a [u64],
    ends: &'a [u64],
    scores: &'a [i32],
    moves: &'a [u32],
    /// The place of the state that each code stands for.
    places: FxHashMap<u64, u32>,
    /// The spare codes, by place.
    again: FxHashMap<u32, u64>,
}

impl<'a> Graph<'a> {
    fn new(name: String, start: u64, arrays: &'a Arrays) -> PyResult<Graph<'a>> {
        let (codes, ends) = (arrays.codes.as_slice()?, arrays.ends.as_slice()?);
        let (scores, moves) = (arrays.scores.as_slice()?, arrays.moves.as_slice()?);
        let is_whole = [ends.len(), scores.len()] == [codes.len(); 2]
            && ends.is_sorted()
            && ends.last() == Some(&(moves.len() as u64))
            && moves.iter().all(|&word| (word as usize / 2) < codes.len());
        let mut places = FxHashMap::default();
        places.try_reserve(2 * codes.len()).map_err(|_| pyo3::exceptions::PyMemoryError::new_err(()))?;
        places.extend(codes.iter().copied().zip(0..));
        if !is_whole || places.len() != codes.len() || *places.entry(start).or_insert(0) != 0 {
            return Err(bad_value("the states and the moves do not form a graph"));
        }
        let (mut again, mut spare) = (FxHashMap::default(), 0..);
        for child in moves.iter().filter(|&word| word % 2 == 1).map(|word| word / 2) {
            again.entry(child).or_insert_with(|| {
                let code =
                    spare.find(|code| !places.contains_key(code)).expect("there are more codes than states");
                places.insert(code, child);
                code
            });
        }
        Ok(Graph { name, start, codes, ends, scores, moves, places, again })
    }

    fn moves_of(&self, state: u64) -> &[u32] {
        let place = self.places[&state] as usize;
        &self.moves[self.ends[..place].last().map_or(0, |&end| end as usize)..self.ends[place] as usize]
    }
}

impl Rules for Graph<'_> {
    type Action = ();

    fn name(&self) -> String {
        self.name.clone()
    }

    fn start(&self) -> u64 {
        self.start
    }

    fn moves(&self, state: u64, mut play: impl FnMut((), u64)) {
        for &word in self.moves_of(state) {
            play((), if word % 2 == 1 { self.again[&(word / 2)] } else { self.codes[word as usize / 2] });
        }
    }

    fn result(&self, state: u64) -> Option<Outcome> {
        let outcome =
            || [Outcome::Loss, Outcome::Draw, Outcome::Win][(self.score(state).signum() + 1) as usize];
        self.moves_of(state).is_empty().then(outcome)
    }

    fn score(&self, finished: u64) -> i32 {
        self.scores[self.places[&finished] as usize]
    }

    fn moves_again(&self, _: u64, child: u64) -> bool {
        !self.again.is_empty() && self.canonical(child) != child
    }

    fn canonical(&self, state: u64) -> u64 {
        if self.again.is_empty() && state != self.start {
            state
        } else {
            self.codes[self.places[&state] as usize]
        }
    }
}

#[pyclass(frozen, module = "noughts._native")]
pub struct CustomFile(internal::CustomFile);

#[pymethods]
impl CustomFile {
    /// The table of a game whose first state stands for the one with the code `start`.
    #[staticmethod]
    fn solve(
        py: Python<'_>,
        name: String,
        start: u64,
        graph: Arrays<'_>,
        has_symmetries: bool,
    ) -> Result<CustomFile> {
        let generator = Generator::new(Graph::new(name, start, &graph)?).claiming_symmetries(has_symmetries);
        let solve = |token: &CancelToken| {
            generator.generate_watched(|_| {
                if token.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        };
        let mut signals = Signals::new();
        let table = py.detach(|| watched(solve, || signals.check()))?;
        Ok(CustomFile(table?.into()))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> Result<CustomFile> {
        Ok(CustomFile(py.detach(|| internal::CustomFile::at(&path)?.checked())?))
    }

    #[staticmethod]
    fn from_bytes(bytes: Vec<u8>) -> Result<CustomFile> {
        Ok(CustomFile(internal::CustomFile::from_bytes(bytes)?))
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.copy_to(&mut bytes)?;
        Ok(bytes)
    }

    fn stats(&self) -> (String, String) {
        (to_json(self.0.stats()), self.0.stats().to_string())
    }

    fn start(&self) -> u64 {
        self.0.stats().start
    }

    /// The score and the distance of a state that the file holds, and whether it is finished.
    fn get(&self, state: u64) -> Result<Option<(i32, Option<u32>, bool)>> {
        Ok(self.0.get(state)?.map(|entry| (entry.score(), entry.plies(), entry.is_finished())))
    }

    fn page_count(&self) -> u64 {
        self.0.page_count()
    }

    fn states(&self, page: u64) -> Result<Vec<u64>> {
        Ok(self.0.items(page)?.map(|(state, _)| state).collect())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(&path))?)
    }

    fn holds_the_same(&self, py: Python<'_>, other: &CustomFile) -> Result<bool> {
        Ok(py.detach(|| self.0.holds_the_same(&other.0))?)
    }

    /// Asks `checker` about the `cases`, and gives the report with the state of each group's example. A case has its
    /// rank among examples, a state, and whether that is finished if it is reachable.
    fn audit<'py>(
        &self,
        checker: &Bound<'py, PyAny>,
        cases: &Bound<'py, PyAny>,
    ) -> Result<(String, String, Vec<Bound<'py, PyAny>>)> {
        let read = |case: PyResult<Bound<'py, PyAny>>| {
            let (rank, state, is_finished) = case?.extract()?;
            Ok((State { rank, state }, is_finished))
        };
        let ask = |asked: &State| reply_of(checker.py(), checker.call1((&asked.state,)));
        let report = judge_states(self.0.stats().game.clone(), cases.try_iter()?.map(read), ask)?;
        let (fields, text) = (to_json(&report), report.to_string());
        Ok((fields, text, report.groups.into_iter().map(|group| group.example.state).collect()))
    }
}

#[derive(Clone)]
struct State<'py> {
    rank: u64,
    state: Bound<'py, PyAny>,
}

impl Subject for State<'_> {
    const NOUN: &'static str = "state";

    fn simplest_first(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank)
    }
}

impl std::fmt::Display for State<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        internal::Escaped::new(&format!("{:?}", self.state)).fmt(f)
    }
}
