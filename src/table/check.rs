//! Whether a board or a game is legal: by the table where that holds the board, and else by the rules.

use super::{AnswerError, Check, Referee, Source, Table, Turn};
use crate::game::{Board, BoardError, ListedMove, Player, Reason, Verdict};
use crate::notation::InputEntry;
use crate::rules;

impl Referee {
    /// Could `board` arise in a legal game?
    ///
    /// # Errors
    ///
    /// The board must be of this referee's game, and the table sound. Without one, a gravity board larger than
    /// Connect Four's may stay undecided.
    pub fn check(&self, board: &Board) -> Result<Check, AnswerError> {
        if board.game() != self.game() {
            return Err(AnswerError::WrongGame { found: board.game(), wanted: self.game() });
        }
        let first = self.who_started(board.count(Player::X) == board.count(Player::O));
        let mut check = self.check_from(board, first.player().unwrap_or(Player::X))?;
        if first == Turn::Either && self.verdict(board, Player::O)?.status().is_some() {
            if check.valid {
                check.to_move = check.to_move.map(|_| Turn::Either);
            } else {
                check = self.check_from(board, Player::O)?;
            }
        }
        Ok(check)
    }

    /// Checks what a [`Reader`](crate::reader::Reader) found: a board, a board with a double mark, or a game's record.
    ///
    /// # Errors
    ///
    /// As for [`check`](Self::check).
    pub fn check_entry(&self, entry: &InputEntry) -> Result<Check, AnswerError> {
        match *entry {
            InputEntry::Board(ref board) => self.check(board),
            InputEntry::Moves(ref moves) => self.check_moves(moves),
            InputEntry::DoubleMark { cell, ref board } => {
                let message = BoardError::DoubleMark(cell).to_string();
                Ok(Check::refused(board.clone(), Player::X, Reason::DoubleMark, message, Some(cell)))
            }
        }
    }

    /// Who started, given whether both players have made as many moves.
    fn who_started(&self, is_even: bool) -> Turn {
        match (self.first.unwrap_or(Turn::Either).player(), self.to_move) {
            (Some(first), _) => first.into(),
            (None, Some(next)) => if is_even { next } else { next.opponent() }.into(),
            (None, None) => self.first.unwrap_or(Turn::X),
        }
    }

    fn check_from(&self, board: &Board, first: Player) -> Result<Check, AnswerError> {
        let mut check = self.record(board.clone(), first, self.verdict(board, first)?);
        if self.witness && check.valid {
            check.moves = rules::witness(board, first).map_err(AnswerError::undecided)?;
        }
        Ok(check)
    }

    fn record(&self, board: Board, first: Player, verdict: Verdict) -> Check {
        let explanation = self.explain.then(|| rules::explain(&board, first, verdict));
        let mut check = match (verdict.to_move(), self.to_move) {
            (Some(next), Some(claimed)) if next != claimed => {
                let reason = if claimed == Player::X { Reason::TooManyX } else { Reason::TooManyO };
                let message =
                    format!("{first} moved first, so the counts make it {next}'s turn, not {claimed}'s");
                Check::refused(board, first, reason, message, None)
            }
            _ => {
                let source = if self.looks_up(&board, 0) { Source::Table } else { Source::Rules };
                Check::new(board, first, verdict, source)
            }
        };
        check.explanation = explanation;
        check
    }

    #[inline]
    pub(crate) fn verdict(&self, board: &Board, first: Player) -> Result<Verdict, AnswerError> {
        match self.table_holding(board, 0) {
            Some(table) => Ok(table.verdict(board, first)?),
            None => rules::check(board, first).map_err(AnswerError::undecided),
        }
    }

    pub(crate) fn check_moves(&self, moves: &[ListedMove]) -> Result<Check, AnswerError> {
        let named = moves.first().and_then(|first| first.player);
        let first = self.who_started(moves.len().is_multiple_of(2)).player().or(named).unwrap_or(Player::X);
        let rules::Replay { played, illegal } = rules::replay(self.game(), first, moves);
        let board = played.board().clone();
        if let Some(illegal) = illegal {
            let rules::MoveError { reason, cell, .. } = illegal.refusal;
            let check = Check::refused(board, first, reason, illegal.to_string(), cell);
            return Ok(Check { illegal_move: Some(illegal.number), ..check });
        }
        let verdict = match self.looks_up(&board, 0) {
            true => self.verdict(&board, first)?,
            // The moves prove it, where a search for their order might give up.
            false => rules::verdict_of_valid(&board, first),
        };
        let mut check = self.record(board, first, verdict);
        check.moves = (self.witness && check.valid).then(|| played.moves().to_vec());
        Ok(check)
    }
}

impl Table {
    /// Could `board` arise in a legal game that X starts, and if not, why not? A [`Referee`] has more
    /// options.
    ///
    /// ```
    /// use noughts::{Board, Reason, Table};
    ///
    /// let table = Table::open("data/3x3k3.table")?;
    /// let check = table.check(&Board::parse(table.game(), "O.O/XXX/.O.")?)?;
    /// assert_eq!(check.reason, Some(Reason::PlayedAfterWin));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The board must be of this table's game, and the table sound.
    pub fn check(&self, board: &Board) -> Result<Check, AnswerError> {
        Referee::from(self.clone()).check(board)
    }
}
