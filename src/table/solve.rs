//! The result of perfect play: by the table where that holds the board, and else by search.

use super::{AnswerError, Brief, Check, MoveResult, PerfectPlay, Referee, Solution, Source, Table};
use crate::game::{Board, Cell, Player, Position, Value};
use crate::search::{Analysis, Budget, OutOfBudget, Outcome, Solver, Wanted};

impl Referee {
    /// The result of perfect play from `board`, and from each of its moves.
    ///
    /// A search settles the board's own result first. The moves whose value the rest of its budget does not
    /// cover are [`unsolved`](PerfectPlay::unsolved).
    ///
    /// # Errors
    ///
    /// As for [`check`](Self::check). Without a table the search takes up to 64 cells, and may run out of
    /// budget before it knows the board's value.
    pub fn solve(&self, board: &Board) -> Result<Solution, AnswerError> {
        self.solve_checked(self.check(board)?, Wanted::OwnOutcome)
    }

    /// Solves a board that it has checked.
    pub(crate) fn solve_checked(&self, mut check: Check, wanted: Wanted) -> Result<Solution, AnswerError> {
        let moves = usize::from(check.to_move.is_some());
        let play = self.ask(&mut check, moves, |board, first| self.play(board, first, wanted))?;
        Ok(Solution { check, play })
    }

    /// The same without the moves.
    pub(crate) fn solve_briefly(&self, mut check: Check) -> Result<Brief, AnswerError> {
        let outcome = self.ask(&mut check, 0, |board, first| self.outcome(board, first))?;
        Ok(Brief { check, outcome })
    }

    /// Solves `board`, which must be valid when `first` starts, and leaves no move unsolved.
    pub(crate) fn perfect_play(&self, board: &Board, first: Player) -> Result<PerfectPlay, AnswerError> {
        self.play(board, first, Wanted::EveryValue)
    }

    /// Solves `board`, which must be valid when `first` starts.
    pub(crate) fn play(
        &self,
        board: &Board,
        first: Player,
        wanted: Wanted,
    ) -> Result<PerfectPlay, AnswerError> {
        let (game, analysis) = (board.game(), self.analyse(&board.with_x_first(first), wanted)?);
        let options = analysis.moves.iter().map(|&(cell, after)| MoveResult {
            cell: game.cell_at(cell),
            action: game.action_at(cell),
            value: in_true_colours(after.value, first),
            plies: after.plies.map(usize::from),
        });
        Ok(PerfectPlay {
            value: in_true_colours(analysis.outcome.value, first),
            plies: analysis.outcome.plies.map(usize::from),
            best: analysis.best().map(|cell| game.cell_at(cell)).collect(),
            best_actions: analysis.best().map(|cell| game.action_at(cell)).collect(),
            options: options.collect(),
            unsolved: analysis.unsolved.iter().map(|&cell| game.cell_at(cell)).collect(),
            may_lack_best: analysis.may_lack_best,
        })
    }

    /// The value of `board` and its distance alone, which spares searching each of its moves. The board must
    /// be valid when `first` starts.
    pub(crate) fn outcome(&self, board: &Board, first: Player) -> Result<Outcome, AnswerError> {
        let outcome =
            self.spend(&board.with_x_first(first), |position, budget| match self.table_holding(board, 0) {
                Some(table) => Ok(table.outcome(position, budget)?),
                None => self.solver()?.outcome(position, budget).map_err(|OutOfBudget| self.out_of_budget()),
            })?;
        Ok(Outcome { value: in_true_colours(outcome.value, first), ..outcome })
    }

    /// The value of a reachable position.
    pub(crate) fn value(&self, position: Position) -> Result<Value, AnswerError> {
        match self.tablebase().filter(|table| position.ply() <= table.kept_plies()) {
            Some(table) => Ok(table.reached_value(position)?),
            None => self.spend(&Board::from_position(self.game(), position), |position, budget| {
                self.solver()?.value(position, budget).map_err(|OutOfBudget| self.out_of_budget())
            }),
        }
    }

    /// Solves `board`, which must be valid when X starts.
    pub(crate) fn analyse(&self, board: &Board, wanted: Wanted) -> Result<Analysis, AnswerError> {
        self.spend(board, |position, budget| match self.table_holding(board, 1) {
            Some(table) => Ok(table.analyse(position, budget)?),
            None => {
                self.solver()?.solve(position, budget, wanted).map_err(|OutOfBudget| self.out_of_budget())
            }
        })
    }

    /// The moves that look best to a search of at most `depth` plies, as [`Solver::shortlist`] finds them.
    pub(crate) fn shortlist(
        &self,
        board: &Board,
        first: Player,
        depth: usize,
    ) -> Result<(Vec<Cell>, Option<Value>), AnswerError> {
        let (places, value) = self.spend(&board.with_x_first(first), |position, budget| {
            Ok(self.solver()?.shortlist(position, depth, budget))
        })?;
        let moves = places.into_iter().map(|place| self.game().cell_at(place)).collect();
        Ok((moves, value.map(|value| in_true_colours(value, first))))
    }

    /// Asks a `question` of a board that it has checked, if that is valid, and notes who answered. The question
    /// looks this many `moves` ahead.
    fn ask<T>(
        &self,
        check: &mut Check,
        moves: usize,
        question: impl FnOnce(&Board, Player) -> Result<T, AnswerError>,
    ) -> Result<Option<T>, AnswerError> {
        let Some(first) = check.starter()? else { return Ok(None) };
        check.source = if self.looks_up(&check.board, moves) { Source::Table } else { Source::Search };
        question(&check.board, first).map(Some)
    }

    /// Gives `work` the budget for one board. What it has found is dropped if it was cancelled, since that depends
    /// on the moment.
    fn spend<T>(
        &self,
        board: &Board,
        work: impl FnOnce(Position, Budget) -> Result<T, AnswerError>,
    ) -> Result<T, AnswerError> {
        let position = board.position().ok_or(AnswerError::TooLargeToSolve(self.game()))?;
        let found = work(position, Budget::new(self.budget, self.cancel.as_ref()));
        if self.is_cancelled() { Err(AnswerError::Cancelled) } else { found }
    }

    fn solver(&self) -> Result<&Solver, AnswerError> {
        self.solver
            .get_or_init(|| Solver::new(self.game()))
            .as_ref()
            .ok_or(AnswerError::TooLargeToSolve(self.game()))
    }
}

/// The value of a board that `first` started, from that of [`Board::with_x_first`].
fn in_true_colours(value: Value, first: Player) -> Value {
    match value.winner() {
        Some(winner) if first == Player::O => Value::win_for(winner.opponent()),
        _ => value,
    }
}

impl Table {
    /// The result of perfect play from `board`, and from each of its moves.
    ///
    /// ```
    /// use noughts::{Board, Table, Value};
    ///
    /// let table = Table::open("data/3x3k3.table")?;
    /// let play = table.solve(&Board::parse(table.game(), ".../XOO/.X.")?)?.play.unwrap();
    /// assert_eq!((play.value, play.best), (Value::XWins, vec![table.game().cell(3, 1).unwrap()]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The board must be of this table's game, and the table sound.
    pub fn solve(&self, board: &Board) -> Result<Solution, AnswerError> {
        Referee::from(self.clone()).solve(board)
    }
}
