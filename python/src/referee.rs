//! Checks, solves and audits, with a table or without one.

use std::collections::BTreeMap;

use noughts::audit::Audit;
use noughts::internal::{Question, run_sequentially, version_of_game};
use noughts::reader::InputEntry;
use noughts::{Board, CancelToken, Player};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList};

use crate::error::{Keywords, Result, bad_value, refuse};
use crate::interrupt::{Interruption, reply_of};
use crate::{parse_game, to_json};

#[pyclass(frozen, module = "noughts._native")]
pub struct Referee(pub noughts::Referee);

#[pymethods]
impl Referee {
    #[staticmethod]
    fn for_game(py: Python<'_>, game: &Bound<'_, PyAny>) -> Result<Referee> {
        let game = parse_game(game)?;
        Ok(Referee(py.detach(|| noughts::Referee::for_game(game))?))
    }

    /// A number that changes when a table of `game` comes, goes or changes.
    #[staticmethod]
    fn version(game: &Bound<'_, PyAny>) -> PyResult<u64> {
        parse_game(game).map(version_of_game)
    }

    fn with_budget(&self, positions: u64) -> Referee {
        Referee(self.0.clone().budget(positions))
    }

    fn check(&self, py: Python<'_>, parameters: Parameters) -> Result<String> {
        let (question, entry) = self.read(parameters)?;
        let referee = question.instruct(self.0.clone());
        Ok(to_json(&py.detach(|| referee.check_entry(&entry))?))
    }

    fn solve(&self, py: Python<'_>, parameters: Parameters) -> Result<String> {
        let (question, entry) = self.read(parameters)?;
        let interruption = Interruption::default();
        let referee =
            question.instruct(self.0.clone()).cancelled_by(&CancelToken::watching(interruption.watcher()));
        let solved = py.detach(|| question.solve(&referee, &entry, &Keywords));
        Ok(to_json(&interruption.before(solved.map_err(Into::into))?))
    }

    /// The report, as JSON and as text.
    fn audit(
        &self,
        function: &Bound<'_, PyAny>,
        sample: Option<usize>,
        seed: u64,
    ) -> Result<(String, String)> {
        let py = function.py();
        let mut audit = Audit::new(self.0.clone()).seed(seed);
        if let Some(boards) = sample {
            audit = audit.sample(boards);
        }
        let (mut gave_bool, mut gave_move) = (false, false);
        let report = run_sequentially(&audit, |board| -> Result<_> {
            // A function that is not written in Python never looks at them.
            py.check_signals()?;
            let answer = function.call1((rows(py, board)?,));
            if let Ok(answer) = &answer {
                gave_bool |= answer.is_instance_of::<PyBool>();
                gave_move = gave_move || (!gave_bool && looks_like_move(answer));
            }
            reply_of(py, answer)
        })?;
        if gave_move && !gave_bool && !report.agrees() {
            let advice = "this function returns moves, not whether a board is valid: for a player, use noughts.evaluate";
            return Err(bad_value(advice).into());
        }
        Ok((to_json(&report), report.to_string()))
    }
}

/// Those of a request to the server, by name.
type Parameters = BTreeMap<String, String>;

impl Referee {
    fn read(&self, parameters: Parameters) -> PyResult<(Question, InputEntry)> {
        let parameters = serde_json::Value::from_iter(parameters);
        let question: Question = serde_path_to_error::deserialize(parameters).map_err(bad_value)?;
        let entry = question.entry(self.0.game(), &Keywords).map_err(bad_value)?;
        Ok((question, entry))
    }
}

/// A number above 1, or a row and a column.
fn looks_like_move(answer: &Bound<'_, PyAny>) -> bool {
    answer.extract::<u64>().is_ok_and(|number| number > 1) || answer.extract::<[u64; 2]>().is_ok()
}

/// The board as LeetCode passes it: `["XO ", " X ", "   "]`.
fn rows<'py>(py: Python<'py>, board: &Board) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, board.to_string().replace('.', " ").split('/').collect::<Vec<_>>())
}

/// The player that the argument `keyword` names.
pub fn parse_player(keyword: &str, name: &str) -> PyResult<Player> {
    let player =
        [Player::X, Player::O].into_iter().find(|player| player.to_string().eq_ignore_ascii_case(name));
    player.ok_or_else(|| refuse(keyword, "x or o", name))
}
