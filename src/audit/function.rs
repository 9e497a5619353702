//! A function under audit.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::plan::{Audit, AuditError, MAX_FAILURES, Scope};
use super::report::{Kind, Report};
use super::tally::{CRASH, Disagreements, EarlyEnd};
use crate::game::{Board, Claim, Game, Player};
use crate::sample::BoardSet;
use crate::table::{AnswerError, TableError};

const BOARDS_PER_TASK: u64 = 4096;

/// Whether a function calls a board valid, or else how it failed.
pub type FunctionReply = Result<bool, String>;

/// Asserts that `is_valid` accepts exactly the boards that can arise in `game`, as [`Audit::run`] judges it.
///
/// ```no_run
/// use noughts::{Board, Player};
///
/// // Without lines, only the counts matter.
/// noughts::audit::assert_agrees("2x2k3".parse()?, |board: &Board| {
///     matches!(board.count(Player::X).checked_sub(board.count(Player::O)), Some(0 | 1))
/// });
/// # Ok::<(), noughts::GameError>(())
/// ```
///
/// # Panics
///
/// With the report if there is a disagreement, and with the error if the game's table is damaged.
#[track_caller]
pub fn assert_agrees(game: Game, is_valid: impl Fn(&Board) -> bool + Sync) {
    match Audit::for_game(game).map_err(AuditError::from).and_then(|audit| audit.run(is_valid)) {
        Ok(report) => report.assert_agrees(),
        Err(error) => panic!("cannot audit the checker: {error}"),
    }
}

impl Audit {
    /// Asks `is_valid` about each board, on all cores. The report is the same on any number of them.
    ///
    /// A panic is a failure on its board. After 100 failures the audit stops.
    ///
    /// # Errors
    ///
    /// The table must be sound, and the size of a sample within its limits.
    pub fn run(&self, is_valid: impl Fn(&Board) -> bool + Sync) -> Result<Report, AuditError> {
        let ask =
            |board: &Board| panic::catch_unwind(AssertUnwindSafe(|| is_valid(board))).map_err(describe_panic);
        let selection = self.select(Scope::STREAM, |_, _| true)?;
        let failures = AtomicU64::new(0);
        let judge_part = |part| {
            let mut tally = Disagreements::default();
            selection.try_for_each(part, |board| {
                if failures.load(Ordering::Relaxed) >= MAX_FAILURES {
                    return Err(EarlyEnd::TooManyFailures);
                }
                let reply = ask(board).inspect_err(|_| _ = failures.fetch_add(1, Ordering::Relaxed));
                self.judge(&mut tally, board, reply).map_err(|error| EarlyEnd::Error(error.into()))
            })?;
            Ok(tally)
        };
        let parts = selection.parts(BOARDS_PER_TASK).into_par_iter().map(judge_part);
        match parts.try_reduce(Disagreements::default, |one, other| Ok(one.merged(other))) {
            Err(EarlyEnd::Error(error)) => Err(error),
            Ok(tally) if tally.count(Kind::Failure) < MAX_FAILURES => {
                Ok(tally.into_report(self.game(), selection.seed(), false))
            }
            // Which failures came first was up to the threads. In order, it is always the same ones.
            _ => self.run_in_order(&selection, |board| Ok(ask(board))),
        }
    }

    fn run_in_order<E: From<AuditError>>(
        &self,
        selection: &BoardSet,
        mut ask: impl FnMut(&Board) -> Result<FunctionReply, E>,
    ) -> Result<Report, E> {
        let mut tally = Disagreements::default();
        let ended = selection.try_for_each(0..selection.index_count(), |board| {
            tally.may_go_on()?;
            let reply = ask(board).map_err(EarlyEnd::Error)?;
            self.judge(&mut tally, board, reply)
                .map_err(|error| EarlyEnd::Error(AuditError::from(error).into()))
        });
        tally.report_after(ended, self.game(), selection.seed())
    }

    #[inline]
    fn judge(
        &self,
        tally: &mut Disagreements,
        board: &Board,
        reply: FunctionReply,
    ) -> Result<(), AnswerError> {
        let truth = self.referee.verdict(board, Player::X)?;
        let expected = || Claim::valid_if(truth.status().is_some()).name().to_owned();
        tally.boards += 1;
        match reply.map(Claim::valid_if) {
            Ok(claim) => tally.judge(board, truth, claim, || [expected(), claim.name().to_owned()]),
            Err(failure) => _ = tally.record(Kind::Failure, CRASH, board, || [expected(), failure]),
        }
        Ok(())
    }
}

/// As [`Audit::run`], but on the calling thread and without rayon. An error from `ask` ends the audit.
pub fn run_sequentially<E: From<AuditError>>(
    audit: &Audit,
    ask: impl FnMut(&Board) -> Result<FunctionReply, E>,
) -> Result<Report, E> {
    audit.run_in_order(&audit.select(Scope::STREAM, |_, _| true)?, ask)
}

impl<E: From<AuditError>> From<TableError> for EarlyEnd<E> {
    fn from(error: TableError) -> Self {
        EarlyEnd::Error(AuditError::from(error).into())
    }
}

pub(super) fn describe_panic(payload: Box<dyn Any + Send>) -> String {
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
    message.map_or_else(|| "a panic".to_owned(), |message| format!("a panic: {message}"))
}
