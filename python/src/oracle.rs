//! Positions, labels, players and audits of environments. Boards cross as bytes, a cell each.

use noughts::oracle::{self, Choice, Environment, Observation, Opponent, OracleError};
use noughts::{Board, Game, Player, Status};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error::{Result, bad_value, refuse};
use crate::interrupt::{Interruption, is_failure};
use crate::referee::{Referee, parse_player};
use crate::to_json;

#[pyclass(frozen, module = "noughts._native")]
pub struct Oracle(oracle::Oracle);

#[pymethods]
impl Oracle {
    #[new]
    fn new(referee: &Referee, sample: Option<usize>, seed: u64) -> Oracle {
        let oracle = oracle::Oracle::new(referee.0.clone()).seed(seed);
        Oracle(sample.into_iter().fold(oracle, oracle::Oracle::sample))
    }

    fn game(&self) -> String {
        self.0.game().to_string()
    }

    fn shape(&self) -> (usize, usize) {
        (self.0.game().rows(), self.0.game().cols())
    }

    fn action_count(&self) -> usize {
        self.0.game().action_count()
    }

    fn narrowed(&self, critical: bool, balanced: bool, up_to_symmetry: bool) -> Oracle {
        Oracle(self.0.clone().critical(critical).balanced(balanced).up_to_symmetry(up_to_symmetry))
    }

    fn positions<'py>(
        &self,
        py: Python<'py>,
        first: usize,
        last: usize,
        unfinished: bool,
    ) -> Result<Bound<'py, PyArray1<i8>>> {
        let cells = detached(py, &self.0, |oracle| {
            let plies = first..=last;
            Ok(cells_of(&if unfinished {
                oracle.unfinished_positions(plies)
            } else {
                oracle.positions(plies)
            }?))
        })?;
        Ok(cells.into_pyarray(py))
    }

    /// A JSON list. Each range is given by its first and its last number.
    fn puzzles(&self, py: Python<'_>, distances: (usize, usize), plies: (usize, usize)) -> Result<String> {
        detached(py, &self.0, |oracle| {
            Ok(to_json(&oracle.puzzles(distances.0..=distances.1, plies.0..=plies.1)?))
        })
    }

    /// The arrays of `Labels`, flat and in the order of its fields.
    fn label<'py>(
        &self,
        py: Python<'py>,
        cells: PyReadonlyArray1<'_, i8>,
        distances: bool,
    ) -> Result<Bound<'py, PyTuple>> {
        let cells = cells.as_slice().map_err(bad_value)?;
        let labels = detached(py, &self.0, |oracle| {
            let boards = boards_of(oracle.game(), cells);
            Ok(if distances { oracle.label(&boards) } else { oracle.label_values(&boards) }?)
        })?;
        let arrays = (
            labels.valid.into_pyarray(py),
            labels.value.into_pyarray(py),
            labels.plies.into_pyarray(py),
            labels.move_values.into_pyarray(py),
            labels.move_plies.into_pyarray(py),
            labels.best.into_pyarray(py),
        );
        Ok(arrays.into_pyobject(py)?)
    }

    /// What the opponent with this `level`, `epsilon` and `seed` plays on each board.
    fn actions(
        &self,
        py: Python<'_>,
        cells: PyReadonlyArray1<'_, i8>,
        level: Option<&str>,
        epsilon: f64,
        seed: u64,
    ) -> Result<Vec<i32>> {
        let boards = boards_of(self.0.game(), cells.as_slice().map_err(bad_value)?);
        detached(py, &self.0, |oracle| Ok(opponent(&oracle.seed(seed), level, epsilon)?.actions(&boards)?))
    }

    /// The same opponent's chance of each action.
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        cells: PyReadonlyArray1<'_, i8>,
        level: Option<&str>,
        epsilon: f64,
    ) -> Result<Bound<'py, PyArray1<f64>>> {
        let boards = boards_of(self.0.game(), cells.as_slice().map_err(bad_value)?);
        let rows =
            detached(py, &self.0, |oracle| Ok(opponent(&oracle, level, epsilon)?.probabilities(&boards)?))?;
        Ok(rows.concat().into_pyarray(py))
    }

    /// The evaluation, as JSON and as text.
    fn evaluate(
        &self,
        py: Python<'_>,
        ask: Py<PyAny>,
        batch: usize,
        draws: Option<usize>,
        seat: Option<&str>,
        cells: Option<PyReadonlyArray1<'_, i8>>,
    ) -> Result<(String, String)> {
        let cells = cells.as_ref().map(|cells| cells.as_slice().map_err(bad_value)).transpose()?;
        let seat = seat.map(|name| parse_player("seat", name)).transpose()?;
        let evaluation = detached(py, &self.0, |oracle| {
            let oracle = draws.into_iter().fold(oracle, oracle::Oracle::draws).batch(batch).seat(seat);
            match cells {
                Some(cells) => oracle.evaluate_on(&boards_of(oracle.game(), cells), policy(&ask)),
                None => oracle.evaluate(policy(&ask)),
            }
        })?;
        Ok((to_json(&evaluation), evaluation.to_string()))
    }

    /// The result, as JSON and as text.
    fn play_match(
        &self,
        py: Python<'_>,
        one: Py<PyAny>,
        other: Py<PyAny>,
        batch: usize,
        games: usize,
    ) -> Result<(String, String)> {
        let result = detached(py, &self.0, |oracle| {
            oracle.batch(batch).play_match(policy(&one), policy(&other), games)
        })?;
        Ok((to_json(&result), result.to_string()))
    }

    /// The report, as JSON and as text.
    fn audit_environment(&self, adapter: Bound<'_, PyAny>) -> Result<(String, String)> {
        let interruption = Interruption::default();
        let oracle = self.0.clone().watched(interruption.watcher());
        let report = oracle.audit_environment(&mut Adapter { adapter, interruption: &interruption });
        let report = interruption.before(report.map_err(Into::into))?;
        Ok((to_json(&report), report.to_string()))
    }
}

fn opponent(oracle: &oracle::Oracle, level: Option<&str>, epsilon: f64) -> Result<Opponent> {
    let Some(name) = level else { return Ok(oracle.opponent(epsilon)?) };
    let level = name.parse().map_err(|_| refuse("level", "random, easy, medium, hard or perfect", name))?;
    Ok(oracle.opponent_at(level, epsilon)?)
}

/// A Python function from cells to [`Answers`], for work that runs without the interpreter.
fn policy(ask: &Py<PyAny>) -> impl Fn(&[Board]) -> Result<Vec<Choice>> {
    move |boards| {
        let answer = |py: Python<'_>| {
            let answers = ask.bind(py).call1((cells_of(boards).into_pyarray(py),))?;
            Ok(answers.extract::<Answers>()?.choices())
        };
        Python::try_attach(answer).unwrap_or_else(|| Err(OracleError::Stopped.into()))
    }
}

/// Runs `work` without the interpreter, on an oracle that Ctrl-C stops.
fn detached<T: Send>(
    py: Python<'_>,
    oracle: &oracle::Oracle,
    work: impl FnOnce(oracle::Oracle) -> Result<T> + Send,
) -> Result<T> {
    let interruption = Interruption::default();
    let oracle = oracle.clone().watched(interruption.watcher());
    interruption.before(py.detach(|| work(oracle)))
}

fn cells_of(boards: &[Board]) -> Vec<i8> {
    let cell = |mark| i8::from(mark == Some(Player::X)) - i8::from(mark == Some(Player::O));
    let mut cells = Vec::with_capacity(boards.len() * boards.first().map_or(0, |board| board.marks().len()));
    boards.iter().for_each(|board| cells.extend(board.marks().map(cell)));
    cells
}

fn boards_of(game: Game, cells: &[i8]) -> Vec<Board> {
    let mark = |&cell: &i8| (cell != 0).then_some(if cell > 0 { Player::X } else { Player::O });
    let board = |cells: &[i8]| Board::from_cells(game, cells.iter().map(mark)).expect("the chunk is a board");
    cells.chunks_exact(game.cell_count()).map(board).collect()
}

/// A policy's answers for a batch.
#[derive(FromPyObject)]
enum Answers<'py> {
    Actions(PyReadonlyArray1<'py, i32>),
    Probabilities(PyReadonlyArray2<'py, f64>),
}

impl Answers<'_> {
    fn choices(self) -> Vec<Choice> {
        match self {
            Answers::Actions(actions) => actions.as_array().iter().copied().map(Choice::Action).collect(),
            Answers::Probabilities(rows) => {
                rows.as_array().outer_iter().map(|row| Choice::Probabilities(row.to_vec())).collect()
            }
        }
    }
}

/// An object with the methods of [`Environment`], which numbers the players 0 and 1.
struct Adapter<'a, 'py> {
    adapter: Bound<'py, PyAny>,
    interruption: &'a Interruption,
}

impl Adapter<'_, '_> {
    fn noted(&self, error: PyErr) -> PyErr {
        if !is_failure(self.adapter.py(), &error) {
            self.interruption.replace(Some(error.clone_ref(self.adapter.py())));
        }
        error
    }
}

impl Environment for Adapter<'_, '_> {
    type Error = PyErr;

    fn reset(&mut self) -> PyResult<()> {
        self.adapter.call_method0("reset").map(drop).map_err(|error| self.noted(error))
    }

    fn step(&mut self, action: i32) -> PyResult<()> {
        self.adapter.call_method1("step", (action,)).map(drop).map_err(|error| self.noted(error))
    }

    fn observe(&mut self) -> PyResult<Observation> {
        let answer = self.adapter.call_method0("observe").map_err(|error| self.noted(error))?;
        // The winner once it is over, and until then the player to move.
        let (is_over, player, legal_actions): (bool, Option<usize>, _) = answer.extract()?;
        let player = player.and_then(|number| [Player::X, Player::O].get(number).copied());
        let status = if is_over { player.map_or(Status::Draw, Status::won_by) } else { Status::Ongoing };
        Ok(Observation { status, to_move: player, legal_actions })
    }
}
