//! Shares the boards of an audit out among threads, and gathers the report.
//!
//! An audit that stops early has judged the boards up to its last failure, in their order. Whatever a thread
//! found beyond that is dropped, so the report does not depend on which thread was ahead.

use std::ops::{ControlFlow, Range};

use super::ProgramError;
use super::examination::{BatchEnd, Examination};
use super::judge::Judge;
use super::pin::Pinner;
use crate::audit::report::{Group, Report};
use crate::audit::tally::Disagreements;
use crate::cli::protocol::{Domain, Protocol};
use crate::game::{Board, Player};
use crate::parallel::OrderedMap;
use crate::sample::BoardSet;
use crate::table::AnswerError;

/// A batch is large enough to be worth a process, and small enough to hold.
const MIN_BATCH: u64 = 64;
const MAX_BATCH_CELLS: u64 = 1 << 21;

const NOT_ALONE: &str =
    "it does not do so when asked about this board alone, so it depends on the other boards or on chance";

impl<J: Judge> Examination<'_, J> {
    /// Asks about `selection`. `progress` is told of each number of boards done, and of their total.
    pub fn audit(
        &self,
        selection: &BoardSet,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Report, ProgramError> {
        let tally = self.tally(selection, progress)?;
        let stopped_early = self.limits.after(&tally).are_reached() && tally.boards < selection.count();
        let mut report = tally.into_report(self.referee.game(), selection.seed(), stopped_early);
        self.reproduce(&mut report)?;
        Ok(report)
    }

    pub(super) fn tally(
        &self,
        selection: &BoardSet,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Disagreements, ProgramError> {
        let mut tally = Disagreements::default();
        self.in_parallel(
            &selection.parts(self.batch_size(selection.count())),
            |examination, numbers| examination.audit_batch(selection, numbers.clone(), progress),
            |stretches| {
                stretches.into_iter().try_for_each(|stretch| {
                    tally = std::mem::take(&mut tally).merged(stretch);
                    if self.limits.after(&tally).are_reached() {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                })
            },
        )?;
        Ok(tally)
    }

    /// Gives each group the command that shows its example, or a note that none does.
    fn reproduce(&self, report: &mut Report) -> Result<(), ProgramError> {
        let mut groups: Vec<&mut Group> = report.groups.iter_mut().chain(&mut report.slower).collect();
        groups.retain(|group| group.reproduce.is_none());
        let mut recurs = Vec::new();
        let take = |answer| {
            recurs.push(answer);
            ControlFlow::Continue(())
        };
        self.in_parallel(&groups, |examination, group| examination.recurs_alone(group), take)?;
        for (group, recurs) in groups.into_iter().zip(recurs) {
            if recurs {
                group.reproduce = Some(self.reproduction(&group.example));
            } else {
                group.add_note(NOT_ALONE);
            }
        }
        Ok(())
    }

    fn batch_size(&self, boards: u64) -> u64 {
        let threads = self.limits.threads as u64;
        let share = match self.program.protocol {
            // A solution may remember earlier boards, and its grade must not depend on the cores.
            _ if self.program.is_harness() => boards.div_ceil(self.judge.runs() as u64),
            protocol if protocol.is_one_board_a_run() => MIN_BATCH,
            // A player thinks far longer on some boards than on others.
            Protocol::Move => boards.div_ceil(4 * threads),
            _ => boards.div_ceil(threads),
        };
        share.max(MIN_BATCH).min(MAX_BATCH_CELLS / self.referee.game().cell_count() as u64)
    }

    /// Gives `take` the results for `items` in order, until it has enough. An item that waits for a timeout
    /// holds up the work on no other.
    fn in_parallel<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&Self, &I) -> Result<T, ProgramError> + Sync,
        mut take: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<(), ProgramError> {
        let map = OrderedMap { threads: self.limits.threads, ahead: items.len() };
        // An `Ok` in the place of the error says that `take` has enough.
        let take = |result: Result<T, _>| match result.map(&mut take) {
            Ok(ControlFlow::Continue(())) => Ok(()),
            ending => Err(ending.map(drop)),
        };
        let ended =
            map.run_watched(items.iter(), |item, token| work(&self.heeding(token), item), take, || Ok(()));
        ended.or_else(|ending| ending)
    }

    fn audit_batch(
        &self,
        selection: &BoardSet,
        numbers: Range<u64>,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Vec<Disagreements>, ProgramError> {
        let (size, mut reported) = (numbers.end - numbers.start, 0);
        let mut advance_to = |done: u64| {
            if done > reported {
                progress(done - std::mem::replace(&mut reported, done), selection.count());
            }
        };
        let stretches = self.settle(&self.boards(selection, numbers)?, &mut advance_to)?;
        advance_to(size);
        Ok(stretches)
    }

    /// The boards with these numbers that the protocol and the judge take.
    fn boards(&self, selection: &BoardSet, numbers: Range<u64>) -> Result<Vec<Board>, AnswerError> {
        let (domain, mut boards) = (self.program.protocol.domain(), Vec::new());
        selection.try_for_each(numbers, |board| {
            if self.judge.takes(board)
                && (domain == Domain::All || domain.admits(self.referee.verdict(board, Player::X)?))
            {
                boards.push(board.clone());
            }
            Ok::<_, AnswerError>(())
        })?;
        Ok(boards)
    }

    fn settle(
        &self,
        boards: &[Board],
        progress: &mut dyn FnMut(u64),
    ) -> Result<Vec<Disagreements>, ProgramError> {
        let mut pinner = Pinner::new(self, progress);
        match pinner.settle(boards) {
            Ok(()) | Err(BatchEnd::Cancelled) => Ok(pinner.into_stretches()),
            Err(BatchEnd::Error(error)) => Err(*error),
        }
    }

    /// Whether the example of `group` goes wrong in the same way in a run of its own.
    fn recurs_alone(&self, group: &Group) -> Result<bool, ProgramError> {
        let stretches = self.settle(std::slice::from_ref(&group.example), &mut |_| ())?;
        Ok(stretches.iter().any(|stretch| stretch.count_of(group.kind, group.cause) > 0))
    }
}
