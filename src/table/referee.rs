//! A game, its table if it has one, and the options for checking and solving its boards.

use std::path::Path;
use std::sync::Arc;

use super::find::is_opening_left_out;
use super::{AnswerError, Table, TableError, Tablebase, Turn};
use crate::cancel::CancelToken;
use crate::game::{Board, Game, Player};
use crate::once::ForkSafeOnce;
use crate::search::{DEFAULT_BUDGET, DEFAULT_MOVE_BUDGET, Solver};
use crate::store::{OpeningStats, Origin, Stats, TableFile};

/// Answers for boards of any size. Where a table holds the board, that decides and the rules only explain.
///
/// Its table may be an opening table, which holds only the first plies. The rules and the search do the rest.
///
/// ```
/// use noughts::{Board, Reason, Referee, Turn};
///
/// let game = "gomoku".parse()?;
/// let mut board = Board::empty(game);
/// board.set(game.cell(8, 8).unwrap(), Some(noughts::Player::O))?;
///
/// let referee = Referee::without_table(game);
/// assert_eq!(referee.check(&board)?.reason, Some(Reason::TooManyO));
/// assert!(referee.first(Turn::Either).check(&board)?.valid);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Referee {
    game: Game,
    tablebase: Option<Tablebase>,
    /// The same, if it is whole.
    table: Option<Table>,
    /// Whether it found no table, where the feature `openings` has one.
    lacks_openings: bool,
    /// Making it takes longer than an easy search, so clones share it.
    pub(super) solver: Arc<ForkSafeOnce<Option<Solver>>>,
    pub(super) first: Option<Turn>,
    pub(super) to_move: Option<Player>,
    pub(super) witness: bool,
    pub(super) explain: bool,
    pub(crate) budget: u64,
    /// The budget of a machine's move or a hint, which someone is waiting for.
    pub(crate) move_budget: u64,
    pub(crate) cancel: Option<CancelToken>,
}

impl From<Table> for Referee {
    fn from(table: Table) -> Referee {
        table.0.into()
    }
}

impl TryFrom<&Referee> for Table {
    type Error = TableError;

    /// Its whole table, or why it has none.
    fn try_from(referee: &Referee) -> Result<Table, TableError> {
        Table::if_whole(referee.tablebase.clone().ok_or(TableError::Missing(referee.game))?)
    }
}

impl From<Tablebase> for Referee {
    fn from(table: Tablebase) -> Referee {
        let plain = Referee::without_table(table.game());
        let whole = Table::if_whole(table.clone()).ok();
        Referee { tablebase: Some(table), table: whole, move_budget: DEFAULT_BUDGET, ..plain }
    }
}

impl Referee {
    /// A referee with the whole table of `game`, else with its opening table, else with none. Each is looked
    /// for as by [`Table::for_game`]. Opening tables are built in only with the Cargo feature `openings`.
    ///
    /// ```
    /// use noughts::{Board, Referee, Value};
    ///
    /// let game = "connect-four".parse()?;
    /// let play = Referee::for_game(game)?.solve(&Board::empty(game))?.play.unwrap();
    /// assert_eq!((play.value, play.plies), (Value::XWins, Some(41)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A table that is there must be sound.
    pub fn for_game(game: Game) -> Result<Referee, TableError> {
        match TableFile::for_game(game) {
            Err(TableError::Missing(_)) => {
                Ok(Referee { lacks_openings: is_opening_left_out(game), ..Referee::without_table(game) })
            }
            found => Ok(Tablebase::new(found?)?.into()),
        }
    }

    /// A referee with the whole table or the opening table in the file at `path`.
    ///
    /// # Errors
    ///
    /// The file must be a table, with a sound header.
    pub fn open(path: impl AsRef<Path>) -> Result<Referee, TableError> {
        Ok(Tablebase::new(TableFile::at(path.as_ref())?)?.into())
    }

    /// A referee with the whole table or the opening table whose file has these `bytes`.
    ///
    /// ```
    /// use noughts::{Board, Referee, Source};
    ///
    /// let referee = Referee::from_bytes(std::fs::read("data/6x7k4-gravity.opening.table")?)?;
    /// let solution = referee.solve(&Board::empty(referee.game()))?;
    /// assert_eq!((solution.check.source, solution.play.unwrap().plies), (Source::Table, Some(41)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Referee, TableError> {
        Ok(Tablebase::new(TableFile::from_bytes(bytes.into())?)?.into())
    }

    /// A referee that uses only the rules and the search.
    pub fn without_table(game: Game) -> Referee {
        Referee {
            game,
            tablebase: None,
            table: None,
            lacks_openings: false,
            solver: Arc::default(),
            first: None,
            to_move: None,
            witness: false,
            explain: false,
            budget: DEFAULT_BUDGET,
            move_budget: DEFAULT_MOVE_BUDGET,
            cancel: None,
        }
    }

    /// Who started: X by default. Under [`Turn::Either`] an invalid board gets the reason that it has for X.
    pub fn first(self, first: impl Into<Turn>) -> Referee {
        Referee { first: Some(first.into()), ..self }
    }

    /// Whose turn it is. The counts then decide who started, unless [`first`](Self::first) names a player.
    pub fn to_move(self, player: Player) -> Referee {
        Referee { to_move: Some(player), ..self }
    }

    /// Whether a valid board gets a legal game that ends on it.
    pub fn witness(self, witness: bool) -> Referee {
        Referee { witness, ..self }
    }

    /// Whether a [`Check`](super::Check) goes through the rules in order, and notes what each finds.
    ///
    /// ```
    /// use noughts::{Board, Game, Referee, Rule};
    ///
    /// let game = Game::TIC_TAC_TOE;
    /// let check = Referee::without_table(game).explain(true).check(&Board::parse(game, "XXX/OOO/...")?)?;
    /// let broken = check.explanation.iter().flatten().find(|finding| finding.holds == Some(false)).unwrap();
    /// assert_eq!(broken.rule, Rule::Winners);
    /// println!("{}", broken.finds);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(self, explain: bool) -> Referee {
        Referee { explain, ..self }
    }

    /// How many positions a search may visit for one board. The default takes a few seconds. Without a table,
    /// that of a perfect [`choose_move`](Self::choose_move) is a twentieth of it.
    pub fn budget(self, positions: u64) -> Referee {
        Referee { budget: positions, move_budget: positions, ..self }
    }

    /// Makes its searches end with [`Cancelled`](AnswerError::Cancelled) once `token` is cancelled.
    pub fn cancelled_by(self, token: &CancelToken) -> Referee {
        Referee { cancel: Some(token.clone()), ..self }
    }

    /// The game that it was made for.
    pub fn game(&self) -> Game {
        self.game
    }

    /// Its table, if it has a whole one.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// Where its table came from, if it has one of either kind.
    pub fn origin(&self) -> Option<&Origin> {
        self.tablebase().map(Tablebase::origin)
    }

    /// What that table holds.
    ///
    /// # Errors
    ///
    /// As for [`Table::stats`].
    pub fn stats(&self) -> Result<Option<Stats>, TableError> {
        self.tablebase().map(Tablebase::stats).transpose()
    }

    /// What its table says of the game, if that is an opening table.
    pub fn opening_stats(&self) -> Option<OpeningStats> {
        self.opening_plies().and_then(|_| OpeningStats::among(self.stats().ok()??))
    }

    /// The most marks in a position that its table holds, if that is an opening table.
    pub(crate) fn opening_plies(&self) -> Option<usize> {
        self.tablebase()?.opening_plies()
    }

    /// A copy that searches even where this one would look the answer up.
    pub(crate) fn searching(&self) -> Referee {
        Referee { tablebase: None, table: None, ..self.clone() }
    }

    /// The error of a search that has spent its budget.
    pub(crate) fn out_of_budget(&self) -> AnswerError {
        AnswerError::OutOfBudget { game: self.game, budget: self.budget, lacks_openings: self.lacks_openings }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(CancelToken::is_cancelled)
    }

    /// Its table, of either kind.
    #[inline]
    pub(crate) fn tablebase(&self) -> Option<&Tablebase> {
        self.tablebase.as_ref()
    }

    /// Its table, if that holds the boards that are this many `moves` from `board`.
    #[inline]
    pub(super) fn table_holding(&self, board: &Board, moves: usize) -> Option<&Tablebase> {
        let ply = self.game.cell_count().min(board.ply() + moves);
        self.tablebase().filter(|table| ply <= table.kept_plies())
    }

    /// Whether it has such a table.
    pub(crate) fn looks_up(&self, board: &Board, moves: usize) -> bool {
        self.table_holding(board, moves).is_some()
    }
}
