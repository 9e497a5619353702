//! Checks, solves and audits, with a table or without one.

use std::fmt::Display;
use std::str::FromStr;

use noughts::audit::Audit;
use noughts::internal::{Detail, Terms, run_sequentially, solve, version_of_game};
use noughts::reader::{InputEntry, Options, parse_entry, parse_move_list};
use noughts::{Board, CancelToken, Moves, Player, Turn};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList};

use crate::error::{Keywords, Result, bad_value, refuse};
use crate::interrupt::{Interruption, is_failure};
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

    fn with_options(
        &self,
        first: Option<&str>,
        to_move: Option<&str>,
        witness: bool,
        budget: Option<u64>,
    ) -> PyResult<Referee> {
        let mut referee = self.0.clone().witness(witness);
        if let Some(name) = first {
            referee = referee.first(parse_turn(name).ok_or_else(|| refuse("first", "x, o or either", name))?);
        }
        if let Some(name) = to_move {
            referee = referee.to_move(parse_player("to_move", name)?);
        }
        if let Some(budget) = budget {
            referee = referee.budget(budget);
        }
        Ok(Referee(referee))
    }

    fn check(&self, py: Python<'_>, question: Question) -> Result<String> {
        let entry = self.read(question)?;
        Ok(to_json(&py.detach(|| self.0.check_entry(&entry))?))
    }

    fn solve(&self, py: Python<'_>, question: Question, brief: bool, line: bool) -> Result<String> {
        let entry = self.read(question)?;
        let interruption = Interruption::default();
        let referee = self.0.clone().cancelled_by(&CancelToken::watching(interruption.watcher()));
        let solved = py.detach(|| solve(&referee, &entry, Detail { brief, line }, &Keywords));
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
            match answer.and_then(|answer| answer.is_truthy()) {
                Err(error) if !is_failure(py, &error) => Err(error.into()),
                reply => Ok(reply.map_err(|error| error.to_string())),
            }
        })?;
        if gave_move && !gave_bool && !report.agrees() {
            let advice = "this function returns moves, not whether a board is valid: for a player, use noughts.evaluate";
            return Err(bad_value(advice).into());
        }
        Ok((to_json(&report), report.to_string()))
    }
}

/// A board with its symbols, a list of moves with its format, or actions.
#[derive(FromPyObject)]
enum Question {
    #[pyo3(from_item_all)]
    Board { board: String, symbols: Option<String> },
    #[pyo3(from_item_all)]
    Moves { moves: String, format: Option<String> },
    #[pyo3(from_item_all)]
    Actions { actions: Vec<i32> },
}

impl Referee {
    fn read(&self, question: Question) -> PyResult<InputEntry> {
        let (game, mut options) = (self.0.game(), Options::default());
        let entry = match question {
            Question::Board { board, symbols } => {
                options.symbols = parse_option(symbols)?;
                parse_entry(game, &board, &options)
            }
            Question::Moves { moves, format } => {
                options.move_format = parse_option(format)?;
                parse_move_list(game, &moves, &options)
            }
            Question::Actions { actions } => Ok(Moves::from_actions(game, actions).into()),
        };
        entry.map_err(|error| bad_value(Keywords.message(&error)))
    }
}

fn parse_option<T: FromStr<Err: Display>>(text: Option<String>) -> PyResult<Option<T>> {
    text.map(|text| text.parse().map_err(bad_value)).transpose()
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
    parse_turn(name).and_then(Turn::player).ok_or_else(|| refuse(keyword, "x or o", name))
}

fn parse_turn(name: &str) -> Option<Turn> {
    [Turn::X, Turn::O, Turn::Either].into_iter().find(|turn| turn.name().eq_ignore_ascii_case(name))
}
