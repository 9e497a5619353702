//! Pins each failure of a batch to its board.
//!
//! A program that buffers its output dies with answers unsent, and one that skips a board shifts all the
//! later answers. So the first board without an answer is only a suspect. It is run alone, and if it is
//! innocent the rest is run in pieces. A failure that no piece shows again depends on the boards before it.
//!
//! A harness of ours sends each reply at once, and needs none of that.

use std::time::Duration;

use super::examination::{BatchEnd, Examination};
use super::judge::Judge;
use super::limits::{Limits, TIMEOUT};
use super::run::{Execution, RunEnd};
use super::transcript::Reply;
use crate::audit::report::Kind;
use crate::audit::tally::{CRASH, Disagreements};
use crate::game::Board;

const BAD_OUTPUT: &str = "bad-output";

/// A piece with a hang costs a wait and the others only a start, so a stalled batch is cut into many.
const PIECES_AFTER_STALL: usize = 16;

/// Why a board has no usable answer.
struct Failure {
    cause: &'static str,
    got: String,
    note: Option<String>,
}

/// Works through one batch.
pub(super) struct Pinner<'a, J> {
    examination: &'a Examination<'a, J>,
    /// Told how many boards of the batch have an answer so far.
    progress: &'a mut dyn FnMut(u64),
    /// The findings so far, cut after each failure, since the audit may end at any.
    stretches: Vec<Disagreements>,
    /// The findings since.
    tally: Disagreements,
    settled: u64,
    /// What the failures so far have left of the limits.
    allowance: Limits,
    /// The quickest sound run, which is about what the program needs to start.
    startup: Duration,
    /// The time of all sound runs, less their starts.
    busy: Duration,
}

impl<'a, J: Judge> Pinner<'a, J> {
    pub fn new(examination: &'a Examination<'a, J>, progress: &'a mut dyn FnMut(u64)) -> Self {
        Pinner {
            examination,
            progress,
            stretches: Vec::new(),
            tally: Disagreements::default(),
            settled: 0,
            allowance: examination.limits,
            startup: examination.limits.timeout,
            busy: Duration::ZERO,
        }
    }

    /// Gives each board an answer or a failure.
    pub fn settle(&mut self, boards: &[Board]) -> Result<(), BatchEnd> {
        if self.examination.program.protocol.is_one_board_a_run() {
            return boards.iter().try_for_each(|board| self.settle_alone(board).map(drop));
        }
        if self.examination.program.is_harness() {
            return self.settle_in_step(boards);
        }
        self.settle_together(boards, self.examination.limits.timeout)
    }

    /// The findings in the order of the boards. Each stretch but the last ends with its only failure.
    pub fn into_stretches(mut self) -> Vec<Disagreements> {
        self.stretches.push(self.tally);
        self.stretches
    }

    fn settle_in_step(&mut self, mut boards: &[Board]) -> Result<(), BatchEnd> {
        while !boards.is_empty() {
            let run = self.run(boards, self.examination.limits.timeout)?;
            let Some(failure) = self.failure_of(&run) else { return self.accept(boards, &run) };
            let culprit = run.transcript.replies().len().min(boards.len() - 1);
            self.accept(&boards[..culprit], &run)?;
            self.count_board();
            self.tally.is_given_up = matches!(run.ending, RunEnd::Exceeded(limit) if !limit.is_timeout());
            // To see whether it exceeds a limit alone too would take a second wait.
            let is_shown = matches!(run.ending, RunEnd::Exceeded(_));
            self.fail(&boards[culprit], failure, is_shown)?;
            boards = &boards[culprit + 1..];
        }
        Ok(())
    }

    /// Says whether the run was sound.
    fn settle_alone(&mut self, board: &Board) -> Result<bool, BatchEnd> {
        let boards = std::slice::from_ref(board);
        let run = self.run(boards, self.examination.limits.timeout)?;
        let Some(failure) = self.failure_of(&run) else {
            return self.accept(boards, &run).map(|()| true);
        };
        self.count_board();
        self.fail(board, failure, true).map(|()| false)
    }

    fn settle_together(&mut self, mut boards: &[Board], patience: Duration) -> Result<(), BatchEnd> {
        while boards.len() > 1 {
            let run = self.run(boards, patience)?;
            let replies = run.transcript.replies().len();
            let Some(failure) = self.failure_of(&run) else { return self.accept(boards, &run) };
            let first_unanswered = replies.min(boards.len() - 1);
            let trusted = if is_in_step(&run) { first_unanswered } else { 0 };
            self.accept(&boards[..trusted], &run)?;
            if trusted + 1 == replies && is_in_step(&run) {
                // It answered them all, and then failed.
                self.count_board();
                return self.fail(&boards[trusted], failure, false);
            }
            drop(run);

            let (failures, busy) = (self.stretches.len(), self.busy);
            let (rest, has_culprit) = self.try_suspects(&boards[trusted..])?;
            if has_culprit {
                boards = rest;
                continue;
            }
            self.settle_in_pieces(rest, &failure)?;
            let is_explained = self.stretches.len() > failures
                || (failure.cause == TIMEOUT && self.was_only_slow(boards, patience, self.busy - busy)?);
            return if is_explained { Ok(()) } else { self.fail(&boards[first_unanswered], failure, false) };
        }
        boards.iter().try_for_each(|board| self.settle_alone(board).map(drop))
    }

    /// Runs boards alone up to the first sound one. Gives the rest, and whether any failed.
    fn try_suspects<'b>(&mut self, boards: &'b [Board]) -> Result<(&'b [Board], bool), BatchEnd> {
        for (index, board) in boards.iter().enumerate() {
            if self.settle_alone(board)? {
                return Ok((&boards[index + 1..], index > 0));
            }
        }
        Ok((&[], true))
    }

    fn settle_in_pieces(&mut self, boards: &[Board], failure: &Failure) -> Result<(), BatchEnd> {
        let timeout = self.examination.limits.timeout;
        // A false alarm only cuts a piece smaller, so there is no need to wait long.
        let (pieces, patience) = match failure.cause {
            TIMEOUT => (PIECES_AFTER_STALL, timeout.min(timeout / 10 + 4 * self.startup)),
            _ => (2, timeout),
        };
        boards
            .chunks(boards.len().div_ceil(pieces).max(1))
            .try_for_each(|piece| self.settle_together(piece, patience))
    }

    /// Whether a batch stalled only because it is much work, given that its pieces were sound and took
    /// `work`.
    fn was_only_slow(
        &mut self,
        boards: &[Board],
        patience: Duration,
        work: Duration,
    ) -> Result<bool, BatchEnd> {
        let timeout = self.examination.limits.timeout;
        Ok(work > patience / 2
            || (patience < timeout && self.run(boards, timeout)?.ending != RunEnd::Stalled))
    }

    fn run(&mut self, boards: &[Board], patience: Duration) -> Result<Execution<'a, J::Answer>, BatchEnd> {
        let is_harness = self.examination.program.is_harness();
        let run = self.examination.run(boards, patience, |transcript| {
            (self.progress)(self.settled + transcript.replies().len() as u64);
            !is_harness || transcript.failures() < self.allowance.failures
        })?;
        if run.transcript.owed() == 0 {
            self.startup = self.startup.min(run.took);
            self.busy += run.took - self.startup;
        }
        Ok(run)
    }

    fn failure_of(&self, run: &Execution<J::Answer>) -> Option<Failure> {
        let (cause, got) = match (run.ending, &run.transcript.excess) {
            (_, Some(excess)) => (BAD_OUTPUT, excess.clone()),
            (RunEnd::Exited(status), _) if !status.success() => (CRASH, status.to_string()),
            (RunEnd::Stalled, _) => {
                (TIMEOUT, format!("no answer within {:?}", self.examination.limits.timeout))
            }
            (RunEnd::Exceeded(limit), _) => {
                (if limit.is_timeout() { TIMEOUT } else { CRASH }, limit.to_string())
            }
            _ if run.transcript.owed() > 0 => (BAD_OUTPUT, "no answer".to_owned()),
            _ => return None,
        };
        Some(Failure {
            cause,
            got,
            note: run.transcript.complaint().map(|line| format!("on standard error: {line}")),
        })
    }

    fn accept(&mut self, boards: &[Board], run: &Execution<J::Answer>) -> Result<(), BatchEnd> {
        let failure = |cause, got: &str| Failure { cause, got: got.to_owned(), note: None };
        for (board, reply) in boards.iter().zip(run.transcript.replies()) {
            self.examination.check_interrupt()?;
            self.count_board();
            match reply {
                Reply::Answer(answer) => self.examination.judge.judge(&mut self.tally, board, answer)?,
                Reply::Raised(exception) => self.fail(board, failure(CRASH, exception), false)?,
                Reply::Unreadable(text) => self.fail(board, failure(BAD_OUTPUT, text), false)?,
            }
        }
        Ok(())
    }

    #[inline]
    fn count_board(&mut self) {
        self.tally.boards += 1;
        self.settled += 1;
    }

    /// Ends a stretch. `is_shown` says that there is no need to try `board` alone.
    fn fail(&mut self, board: &Board, failure: Failure, is_shown: bool) -> Result<(), BatchEnd> {
        let words = [self.examination.judge.expected(board)?, failure.got];
        if let Some(group) = self.tally.record(Kind::Failure, failure.cause, board, || words) {
            group.note = failure.note;
            group.reproduce = is_shown.then(|| self.examination.reproduction(board));
        }
        self.allowance = self.allowance.after(&self.tally);
        self.stretches.push(std::mem::take(&mut self.tally));
        if self.allowance.are_reached() { Err(BatchEnd::Cancelled) } else { Ok(()) }
    }
}

/// Whether the replies of a failed run belong to the first boards, one each. If it ended in peace with too
/// few or too many, there is no telling where they went out of step.
fn is_in_step<A>(run: &Execution<A>) -> bool {
    let broke_down = match run.ending {
        RunEnd::Exited(status) => !status.success(),
        ending => ending == RunEnd::Stalled,
    };
    broke_down && run.transcript.first_unreadable().is_none()
}
