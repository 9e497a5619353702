//! Keeps the moves of a player, and asks it for more without grading them.

use std::sync::{Mutex, MutexGuard};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::ProgramError;
use super::examination::Examination;
use super::judge::Judge;
use super::moves::MoveJudge;
use crate::audit::tally::Disagreements;
use crate::game::{Board, ListedMove, Player, Position};
use crate::oracle::policy::probe_draws;
use crate::rules::GameInProgress;
use crate::sample::{BoardSet, simplest_first};
use crate::table::AnswerError;

/// Stands for a failure, and for a move that names no action. It loses, as any illegal one does.
const NO_ACTION: i32 = -1;

/// For each position on which the program has moved, those of its actions that are yet to be used.
type Actions = FxHashMap<Position, SmallVec<[i32; 4]>>;

/// A judge that remembers moves, so that the program need not be asked for them again.
pub struct Recorder<'a> {
    judge: &'a MoveJudge<'a>,
    is_grading: bool,
    /// The boards whose moves it keeps, if not all.
    wanted: Option<FxHashSet<Board>>,
    actions: Mutex<Actions>,
}

impl<'a> Recorder<'a> {
    pub fn new(judge: &'a MoveJudge<'a>, wanted: Option<&[Board]>) -> Recorder<'a> {
        let wanted = wanted.map(|boards| boards.iter().cloned().collect());
        Recorder { judge, is_grading: true, wanted, actions: Mutex::default() }
    }

    pub fn stop_grading(&mut self) {
        self.is_grading = false;
    }

    fn actions(&self) -> MutexGuard<'_, Actions> {
        self.actions.lock().expect("nothing panics with the lock")
    }
}

impl<'a> Judge for Recorder<'a> {
    type Answer = <MoveJudge<'a> as Judge>::Answer;

    fn takes(&self, board: &Board) -> bool {
        self.judge.takes(board)
    }

    fn read(&self, line: &[u8]) -> Option<Self::Answer> {
        self.judge.read(line)
    }

    fn judge(
        &self,
        tally: &mut Disagreements,
        board: &Board,
        answer: &Self::Answer,
    ) -> Result<(), AnswerError> {
        if self.wanted.as_ref().is_none_or(|wanted| wanted.contains(board)) {
            let action = action_of(board, answer.0);
            self.actions().entry(position_of(board)).or_default().push(action);
        }
        if self.is_grading { self.judge.judge(tally, board, answer) } else { Ok(()) }
    }

    fn expected(&self, board: &Board) -> Result<String, AnswerError> {
        self.judge.expected(board)
    }
}

/// The questions after an audit. A board on which the program only failed is not asked about repeatedly, since
/// that would soon use up the limits.
pub struct FollowUp<'a> {
    examination: Examination<'a, Recorder<'a>>,
    asked: FxHashSet<Position>,
}

impl<'a> FollowUp<'a> {
    pub fn new(examination: Examination<'a, Recorder<'a>>) -> FollowUp<'a> {
        FollowUp { examination, asked: FxHashSet::default() }
    }

    pub fn has_failed_too_often(&self) -> bool {
        self.examination.limits.are_reached()
    }

    /// Asks about `boards` again, and gives the simplest on which its moves differ.
    pub fn probe(
        &mut self,
        boards: &[Board],
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Option<Board>, ProgramError> {
        let repeated = boards.iter().flat_map(|it| std::iter::repeat_n(it, probe_draws(position_of(it))));
        self.top_up(repeated, progress)?;
        let actions = self.examination.judge.actions();
        let varies = |board: &&Board| {
            actions.get(&position_of(board)).is_some_and(|all| all.iter().any(|&action| action != all[0]))
        };
        Ok(boards.iter().filter(varies).min_by(|one, other| simplest_first(one, other)).cloned())
    }

    /// A draw of its move for each of `boards`, which may repeat. No draw is used twice.
    pub fn draw(&mut self, boards: &[Board]) -> Result<Vec<i32>, ProgramError> {
        let recorder = self.examination.judge;
        let mut is_new = |it: Position| !recorder.actions().contains_key(&it) && self.asked.insert(it);
        let new = boards.iter().filter(|board| is_new(position_of(board))).cloned().collect();
        self.ask(new, &|_, _| ())?;
        self.top_up(boards.iter(), &|_, _| ())?;
        let mut actions = recorder.actions();
        let mut next = |board| actions.get_mut(&position_of(board))?.pop();
        Ok(boards.iter().map(|board| next(board).unwrap_or(NO_ACTION)).collect())
    }

    /// Asks until there is a move for each time that a board comes in `boards`, if it has ever had one.
    fn top_up<'b>(
        &mut self,
        boards: impl Iterator<Item = &'b Board>,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<(), ProgramError> {
        let (mut needed, mut missing) = (FxHashMap::<Position, usize>::default(), Vec::new());
        for board in boards {
            let Some(kept) = self.examination.judge.actions().get(&position_of(board)).map(SmallVec::len)
            else {
                continue;
            };
            let needed = needed.entry(position_of(board)).or_default();
            *needed += 1;
            missing.extend((*needed > kept).then(|| board.clone()));
        }
        // A program may settle its choices once for each run, so the draws of a board are spread over the runs.
        fastrand::Rng::with_seed(0).shuffle(&mut missing);
        self.ask(missing, progress)
    }

    fn ask(&mut self, boards: Vec<Board>, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<(), ProgramError> {
        if !self.has_failed_too_often() {
            let tally = self.examination.tally(&BoardSet::Listed { boards, seed: None }, progress)?;
            self.examination.limits = self.examination.limits.after(&tally);
        }
        Ok(())
    }
}

fn position_of(board: &Board) -> Position {
    board.position().expect("a player's game has at most 64 cells")
}

fn action_of(board: &Board, listed: ListedMove) -> i32 {
    let (game, mut play) = (board.game(), GameInProgress::from_valid(board.clone(), Player::X));
    if let Ok(cell) = play.play_listed(listed) {
        return game.action_of(cell);
    }
    let (row, col) = listed.target.row_and_col(game);
    let named = usize::try_from(row.unwrap_or(1))
        .ok()
        .zip(col.try_into().ok())
        .and_then(|(row, col)| game.cell(row, col));
    // With gravity, a cell in the air has the action of a legal move.
    let is_illegal = |&action: &i32| board.cell_of(action).is_none();
    named.map(|cell| game.action_of(cell)).filter(is_illegal).unwrap_or(NO_ACTION)
}
