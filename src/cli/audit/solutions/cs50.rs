//! The functions of CS50 AI's `tictactoe.py`, and what each should return.
//!
//! `harness_cs50.py` says in a line what a function returned, and a right value has only one such line.

use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

use crate::audit::report::Kind;
use crate::audit::tally::Disagreements;
use crate::cli::audit::program::{Judge, what_is_lost};
use crate::game::{Board, Cell, Player, Status, Verdict};
use crate::sample::simplest_first;
use crate::table::{AnswerError, Grade, MoveResult, Referee};

/// One of the functions, in the order of the assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Function {
    /// The empty board.
    InitialState,
    /// Whose turn it is.
    Player,
    /// The free cells.
    Actions,
    /// The board after a move.
    Result,
    /// Who has a line.
    Winner,
    /// Whether the game is over.
    Terminal,
    /// 1 if X has won, -1 if O has, or 0.
    Utility,
    /// A move that keeps the value.
    Minimax,
}

impl Function {
    /// Its name in text and in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// How many times the usual timeout it has for the empty board. A search of that board takes as long as
    /// those of the nine next boards together.
    pub fn empty_board_factor(self) -> u32 {
        if self == Function::Minimax { 10 } else { 1 }
    }

    /// Puts `boards` in the order in which it is asked. The simplest come first, so that a function that is given
    /// up on has shown a small example.
    pub fn ordered(self, mut boards: Vec<Board>) -> Vec<Board> {
        boards.sort_by(simplest_first);
        if self == Function::Minimax && boards.len() > 1 {
            // The simplest take the longest, so they are dealt out among the runs.
            let hand = |run| boards.iter().skip(run).step_by(SEARCH_RUNS).cloned();
            boards = (0..SEARCH_RUNS).flat_map(hand).collect();
            // An endless loop is better met on a board that has the usual timeout.
            boards.swap(0, 1);
        }
        boards
    }
}

/// The runs that share a search's boards. The empty board is a quarter of the work, so more would gain little.
const SEARCH_RUNS: usize = 3;

const WRONG_VALUE: &str = "wrong-value";
/// What the harness says in place of a board, if `result` refuses an action.
const REFUSAL: &str = "an exception";
/// The actions off the board that CS50's checker tries. The harness asks about them after the cells.
const OFF_BOARD: [&str; 2] = ["(3, 1)", "(-1, 2)"];

/// Whether `source` defines half of the functions or more, so that an unfinished one is graded too.
pub fn is_implemented_by(source: &str) -> bool {
    let defined =
        source.lines().filter_map(|line| Some(line.strip_prefix("def ")?.split_once('(')?.0.trim()));
    let defined: Vec<&str> = defined.collect();
    let found = Function::VARIANTS.iter().filter(|function| defined.contains(&function.name())).count();
    2 * found >= Function::VARIANTS.len() && !source.contains("def validTicTacToe")
}

impl Function {
    /// Whether the assignment says what it returns for this board.
    pub fn takes(self, board: &Board, verdict: Verdict) -> bool {
        let is_over = verdict.to_move().is_none();
        verdict.status().is_some()
            && match self {
                Function::InitialState => board.count(Player::X) == 0,
                Function::Player | Function::Actions | Function::Result => !is_over,
                Function::Utility => is_over,
                Function::Winner | Function::Terminal | Function::Minimax => true,
            }
    }
}

/// The judge of one function.
pub struct FunctionJudge<'a> {
    pub referee: &'a Referee,
    pub function: Function,
}

/// What is wrong with a value.
struct Flaw {
    cause: &'static str,
    expected: String,
    got: String,
    note: Option<String>,
}

impl Judge for FunctionJudge<'_> {
    type Answer = String;

    fn read(&self, line: &[u8]) -> Option<String> {
        Some(String::from_utf8_lossy(line.strip_prefix(b"returned")?.trim_ascii()).into_owned())
    }

    fn judge(&self, tally: &mut Disagreements, board: &Board, value: &String) -> Result<(), AnswerError> {
        let flaw = match (self.function, self.referee.verdict(board, Player::X)?.to_move()) {
            (Function::Result, Some(mover)) => flaw_in_results(board, mover, value),
            (Function::Minimax, Some(_)) => self.flaw_in_move(board, value)?,
            _ => {
                let expected = self.expected(board)?;
                (*value != expected).then(|| Flaw {
                    cause: WRONG_VALUE,
                    expected,
                    got: value.clone(),
                    note: None,
                })
            }
        };
        if let Some(Flaw { cause, expected, got, note }) = flaw
            && let Some(group) = tally.record(Kind::WrongResult, cause, board, || [expected, got])
        {
            group.note = note;
        }
        Ok(())
    }

    fn expected(&self, board: &Board) -> Result<String, AnswerError> {
        let verdict = self.referee.verdict(board, Player::X)?;
        let (winner, is_over) = (verdict.status().and_then(Status::winner), verdict.to_move().is_none());
        let player_or_none =
            |player: Option<Player>| player.map_or("None".into(), |player| player.to_string());
        Ok(match self.function {
            Function::InitialState => board.to_string(),
            Function::Player => player_or_none(verdict.to_move()),
            Function::Actions => {
                let free = board.game().cells().filter(|&cell| board.get(cell).is_none());
                format!("{{{}}}", Vec::from_iter(free.map(action)).join(", "))
            }
            Function::Result => "a new board for each free cell".into(),
            Function::Winner => player_or_none(winner),
            Function::Terminal => if is_over { "True" } else { "False" }.into(),
            Function::Utility => {
                winner.map_or(0, |winner| if winner == Player::X { 1 } else { -1 }).to_string()
            }
            Function::Minimax if is_over => "None".into(),
            Function::Minimax => {
                let play = self.referee.perfect_play(board, Player::X)?;
                let keeps_value = |option: &&MoveResult| option.value == play.value;
                Vec::from_iter(play.options.iter().filter(keeps_value).map(|it| action(it.cell))).join(" or ")
            }
        })
    }

    fn runs(&self) -> usize {
        if self.function == Function::Minimax { SEARCH_RUNS } else { 1 }
    }
}

impl FunctionJudge<'_> {
    /// The assignment does not ask for the quickest win, so any move that keeps the value will do.
    fn flaw_in_move(&self, board: &Board, value: &str) -> Result<Option<Flaw>, AnswerError> {
        let play = self.referee.perfect_play(board, Player::X)?;
        let (grade, note) = match play.options.iter().find(|option| action(option.cell) == value) {
            Some(option) if option.value == play.value => return Ok(None),
            Some(&option) => (Grade::Blunder, Some(what_is_lost(&play, option))),
            None => (Grade::Illegal, None),
        };
        Ok(Some(Flaw { cause: grade.name(), expected: self.expected(board)?, got: value.into(), note }))
    }
}

/// `results` has two fields for each action: what became of the board that was given, and what came back.
fn flaw_in_results(board: &Board, mover: Player, results: &str) -> Option<Flaw> {
    let (mut fields, before) = (results.split('\t'), board.to_string());
    let on_board = board.game().cells().map(|cell| match board.get(cell) {
        Some(_) => (action(cell), "allows-taken-cell", REFUSAL.to_owned()),
        None => {
            let mut after = board.clone();
            after.set(cell, Some(mover)).expect("the cell is on the board");
            (action(cell), WRONG_VALUE, after.to_string())
        }
    });
    let off_board = OFF_BOARD.map(|action| (action.to_owned(), "allows-off-board", REFUSAL.to_owned()));
    on_board.chain(off_board).find_map(|(action, cause, expected)| {
        let [left, returned] = [(); 2].map(|()| fields.next().unwrap_or_default());
        let (cause, expected, got) = if left == before {
            (cause, expected, returned)
        } else {
            ("changes-its-board", before.clone(), left)
        };
        (got != expected).then(|| Flaw {
            cause,
            expected,
            got: got.into(),
            note: Some(format!("for the action {action}")),
        })
    })
}

fn action(cell: Cell) -> String {
    format!("({}, {})", cell.row() - 1, cell.col() - 1)
}
