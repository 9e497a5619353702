//! A player's moves, against perfect play.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::judge::Judge;
use crate::audit::report::Kind;
use crate::audit::tally::Disagreements;
use crate::cli::protocol::{usual_move_format, write_move};
use crate::game::{Board, Cell, ListedMove, MoveTarget, Player, Value};
use crate::notation::{MoveFormat, parse_move};
use crate::rules::{GameInProgress, MoveError};
use crate::table::{AnswerError, Grade, MoveResult, PerfectPlay, Referee};

/// "Nearly all" leaves out less than one in so many.
const NEARLY_ALL: u64 = 10;
/// So many mistakes are seldom all on one side, unless the side is their cause.
const NOT_BY_CHANCE: u64 = 10;

/// The judge of a program that makes moves.
pub struct MoveJudge<'a> {
    referee: &'a Referee,
    format: Option<MoveFormat>,
    /// The only side that it plays, if not both.
    seat: Option<Player>,
    moves: AtomicU64,
    /// Those that are wrong, as X and as O.
    wrong_by_seat: [AtomicU64; 2],
    as_read: Mistakes,
    from_0: Mistakes,
}

#[derive(Default)]
struct Mistakes {
    wrong: AtomicU64,
    illegal: AtomicU64,
}

impl Mistakes {
    fn count(&self, grade: Grade) {
        self.wrong.fetch_add(grade.is_wrong().into(), Relaxed);
        self.illegal.fetch_add((grade == Grade::Illegal).into(), Relaxed);
    }

    fn totals(&self) -> [u64; 2] {
        [&self.wrong, &self.illegal].map(|count| count.load(Relaxed))
    }
}

impl<'a> MoveJudge<'a> {
    pub fn new(referee: &'a Referee, format: Option<MoveFormat>, seat: Option<Player>) -> MoveJudge<'a> {
        let (moves, wrong_by_seat, as_read, from_0) = Default::default();
        MoveJudge { referee, format, seat, moves, wrong_by_seat, as_read, from_0 }
    }

    /// What to tell the user, if the moves so far look as if the program plays only one side.
    pub fn one_sidedness(&self) -> Option<String> {
        let (wrong, own) = match self.wrong_by_seat.each_ref().map(|count| count.load(Relaxed)) {
            [(NOT_BY_CHANCE..), 0] => (Player::X, "o"),
            [0, (NOT_BY_CHANCE..)] => (Player::O, "x"),
            _ => return None,
        };
        let advice = format!("it errs only as {wrong}: if it never plays that side, add --seat {own}");
        self.seat.is_none().then_some(advice)
    }

    /// What to tell the user, if the moves so far look as if the program counts from 0.
    pub fn miscount(&self) -> Option<String> {
        let format = match self.format() {
            MoveFormat::RowCol => "row-col-0",
            MoveFormat::Cell => "cell-0",
            MoveFormat::Column => "column-0",
            _ => return None,
        };
        let ([wrong, illegal], [still_wrong, still_illegal]) = (self.as_read.totals(), self.from_0.totals());
        let is_mended = |before: u64, after: u64| {
            after * NEARLY_ALL < before && before * NEARLY_ALL >= self.moves.load(Relaxed)
        };
        let finding = if is_mended(wrong, still_wrong) {
            "nearly all of the wrong moves would be right"
        } else if is_mended(illegal, still_illegal) {
            "nearly all of the illegal moves would be legal"
        } else {
            return None;
        };
        Some(format!("{finding} if counted from 0: try --move-format {format}"))
    }

    pub fn format(&self) -> MoveFormat {
        self.format.unwrap_or(usual_move_format(self.referee.game()))
    }

    /// Perfect play from `board`, if the budget covers it.
    pub fn solved(&self, board: &Board) -> Result<Option<PerfectPlay>, AnswerError> {
        match self.referee.perfect_play(board, Player::X) {
            Err(AnswerError::OutOfBudget { .. }) => Ok(None),
            play => play.map(Some),
        }
    }

    fn best_moves(&self, play: Option<&PerfectPlay>) -> String {
        let Some(play) = play else { return "a legal move".to_owned() };
        let written = |&cell: &Cell| write_move(self.referee.game(), cell, self.format());
        play.best.iter().map(written).collect::<Vec<_>>().join(" or ")
    }
}

impl Judge for MoveJudge<'_> {
    /// The move, and the line that said it.
    type Answer = (ListedMove, String);

    fn takes(&self, board: &Board) -> bool {
        self.seat.is_none_or(|seat| seat == Player::to_move_at(board.ply()))
    }

    fn read(&self, line: &[u8]) -> Option<Self::Answer> {
        let line = str::from_utf8(line).ok()?;
        Some((parse_move(self.referee.game(), line, self.format).ok()?, line.to_owned()))
    }

    fn judge(
        &self,
        tally: &mut Disagreements,
        board: &Board,
        (listed, line): &Self::Answer,
    ) -> Result<(), AnswerError> {
        let play = self.solved(board)?;
        let grade_of = |played: &Result<Cell, _>| match (played, &play) {
            (Err(_), _) => Grade::Illegal,
            (Ok(cell), Some(play)) => play.grade(*cell),
            (Ok(_), None) => Grade::Unsolved,
        };
        let played = play_on(board, *listed);
        let grade = grade_of(&played);
        self.moves.fetch_add(1, Relaxed);
        self.wrong_by_seat[board.ply() % 2].fetch_add(grade.is_wrong().into(), Relaxed);
        self.as_read.count(grade);
        self.from_0.count(grade_of(&play_on(board, counted_from_0(board, *listed, self.format()))));
        if grade == Grade::Unsolved {
            tally.left_out.push(board.ply());
        }
        if matches!(grade, Grade::Best | Grade::Unsolved) {
            return Ok(());
        }
        let kind = if grade.is_wrong() { Kind::WrongResult } else { Kind::SlowerMove };
        let got = || match (self.format, listed.target.row_and_col(board.game())) {
            (Some(_), _) => line.clone(),
            (None, (Some(row), col)) => format!("{row} {col}"),
            (None, (None, col)) => col.to_string(),
        };
        if let Some(group) =
            tally.record(kind, grade.name(), board, || [self.best_moves(play.as_ref()), got()])
        {
            group.note = match played {
                Ok(cell) => play.and_then(|play| Some(what_is_lost(&play, play.option(cell)?))),
                Err(refusal) => Some(refusal.message),
            };
        }
        Ok(())
    }

    fn expected(&self, board: &Board) -> Result<String, AnswerError> {
        Ok(self.best_moves(self.solved(board)?.as_ref()))
    }
}

fn play_on(board: &Board, listed: ListedMove) -> Result<Cell, MoveError> {
    GameInProgress::from_valid(board.clone(), Player::X).play_listed(listed)
}

/// What `listed` means if its numbers, which were read from 1, count from 0.
fn counted_from_0(board: &Board, listed: ListedMove, format: MoveFormat) -> ListedMove {
    let next = |number: i64| number.saturating_add(1);
    let target = match listed.target {
        MoveTarget::Action(_) => listed.target,
        MoveTarget::Column(col) => MoveTarget::Column(next(col)),
        MoveTarget::Cell { row, col } if format != MoveFormat::Cell => {
            MoveTarget::Cell { row: next(row), col: next(col) }
        }
        MoveTarget::Cell { row, col } if col < board.game().cols() as i64 => {
            MoveTarget::Cell { row, col: next(col) }
        }
        MoveTarget::Cell { row, .. } => MoveTarget::Cell { row: next(row), col: 1 },
    };
    ListedMove { target, ..listed }
}

pub fn what_is_lost(play: &PerfectPlay, chosen: MoveResult) -> String {
    let result = |value: Value, plies: Option<usize>| match (value.winner(), plies) {
        (None, _) => "a draw".to_owned(),
        (Some(winner), None) => format!("a win for {winner}"),
        (Some(winner), Some(1)) => format!("a win for {winner} at once"),
        (Some(winner), Some(plies)) => format!("a win for {winner} in {plies} moves"),
    };
    format!("it turns {} into {}", result(play.value, play.plies), result(chosen.value, chosen.plies))
}
