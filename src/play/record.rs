//! A game's record, and the referee's answers about it.

use super::{Review, review};
use crate::game::{Cell, Game, ListedMove, MoveTarget};
use crate::hint::{Setting, Terms};
use crate::notation::{InputEntry, ParseError, parse_moves};
use crate::table::{AnswerError, Check, Referee};

/// The moves of a game from the empty board, legal or not. Cells can be collected into one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moves(Vec<ListedMove>);

impl Moves {
    /// Reads a list such as `1 1, 2 2`, `r1c1 r2c2` or `a3 b2`, or with gravity the columns from 1: `4453`.
    ///
    /// # Errors
    ///
    /// It must be a list of moves, with only one reading.
    pub fn parse(game: Game, text: &str) -> Result<Moves, ParseError> {
        parse_moves(game, text, None).map(Moves)
    }

    /// The moves that these [actions](Game::action_of) stand for.
    pub fn from_actions(_game: Game, actions: impl IntoIterator<Item = i32>) -> Moves {
        Moves::aimed_at(actions.into_iter().map(MoveTarget::Action))
    }

    fn aimed_at(targets: impl Iterator<Item = MoveTarget>) -> Moves {
        Moves(targets.map(|target| ListedMove { player: None, target }).collect())
    }
}

impl FromIterator<Cell> for Moves {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Moves {
        let target = |cell: Cell| MoveTarget::Cell { row: cell.row() as i64, col: cell.col() as i64 };
        Moves::aimed_at(cells.into_iter().map(target))
    }
}

impl From<Moves> for InputEntry {
    fn from(moves: Moves) -> InputEntry {
        InputEntry::Moves(moves.0)
    }
}

impl Referee {
    /// Is this a legal game? The answer is about the board after the legal moves.
    ///
    /// # Errors
    ///
    /// The table must be sound.
    pub fn check_game(&self, moves: &Moves) -> Result<Check, AnswerError> {
        self.check_moves(&moves.0)
    }

    /// Solves the board that `moves` lead to, and grades each of them.
    ///
    /// ```
    /// use noughts::{Game, Grade, Moves, Referee};
    ///
    /// let game = Game::TIC_TAC_TOE;
    /// let referee = Referee::for_game(game)?;
    /// let review = referee.solve_game(&Moves::parse(game, "r2c2 r1c2")?)?;
    /// assert_eq!(review.grades, [Some(Grade::Best), Some(Grade::Blunder)]);
    /// assert_eq!(referee.solve_game(&Moves::from_actions(game, [4, 1]))?, review);
    /// assert!(!referee.check_game(&Moves::from_actions(game, [4, 4]))?.valid);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve) on that board. An earlier position that cannot be solved only leaves
    /// grades unknown.
    pub fn solve_game(&self, moves: &Moves) -> Result<Review, AnswerError> {
        review(self, &moves.0, &Methods)
    }
}

/// Hints in the terms of this library.
struct Methods;

impl Terms for Methods {
    fn setting(&self, setting: Setting, _value: Option<&str>) -> Option<String> {
        (setting == Setting::Budget).then(|| setting.to_string())
    }

    fn generating(&self, _game: &str) -> String {
        "a Generator".to_owned()
    }
}
