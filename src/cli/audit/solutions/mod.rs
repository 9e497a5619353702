//! A class's solutions under audit, as they were submitted.
//!
//! A harness turns each into a program that reads a board a line, on pipes that the solution does not see.
//!
//! ```text
//! class       finds the files that get a row
//! submission  reads one, with its headers and modules
//! scan        what its text says at a glance
//! toolchain   finds the compilers and interpreters
//! language    the harness and the commands of each language
//! builder     makes a program of a submission, in a sandbox and in a `build_folder`
//! cs50        what the functions of a whole game should return
//! excuse      the failures that are not the student's
//! graded      the results
//! rows        prints them
//! ```

mod build_folder;
mod builder;
mod class;
pub mod command;
mod cs50;
mod excuse;
mod graded;
mod language;
mod rows;
mod scan;
mod submission;
mod toolchain;

use std::fmt::Display;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use builder::{BuildError, Builder, Built};
use cs50::{Function, FunctionJudge};
use excuse::excuse;
use graded::{Assessment, Graded, GradedFunction, Mark};
use strum::VariantArray;
use submission::Submission;

use super::program::{ClaimJudge, Examination, Judge, Limits, Program, ProgramError, TIMEOUT};
use crate::audit::plan::{Audit, Scope};
use crate::cli::process::Supervisor;
use crate::cli::protocol::Protocol;
use crate::game::Player;
use crate::parallel::OrderedMap;
use crate::sample::{BoardSet, simplest_first};
use crate::table::AnswerError;

/// Enough to start Python, and to call a function that does not search.
const BRIEF_TIMEOUT: Duration = Duration::from_secs(1);

/// Audits the files side by side, and gives `take` their results in order. `progress` is told of each number
/// of boards done, and of their total in all files.
///
/// It takes charge of the process as [`audit_checker`](super::program::audit_checker) does. After a signal,
/// `take` still gets every file that was finished.
fn audit_solutions(
    audit: &Audit,
    submissions: &[Submission],
    builder: &Builder,
    limits: Limits,
    progress: impl Fn(u64, u64) + Sync,
    mut take: impl FnMut(Graded) -> std::io::Result<()>,
) -> anyhow::Result<()> {
    let selection = audit.select(Scope::STREAM, |_, _| true).map_err(ProgramError::from)?;
    let total = selection.count() * submissions.len() as u64;
    let map = OrderedMap { threads: limits.threads, ahead: submissions.len() };
    let grader = Grader {
        audit,
        selection,
        builder,
        limits,
        unfinished: AtomicUsize::new(submissions.len()),
        progress: &|done| progress(done, total),
        supervisor: Supervisor::start()?,
    };
    map.run(
        submissions.iter(),
        |submission| grader.grade(submission),
        |graded| match graded {
            Err(ProgramError::Interrupted) => Ok(()),
            graded => Ok(take(graded?)?),
        },
    )
}

struct Grader<'a> {
    audit: &'a Audit,
    selection: BoardSet,
    builder: &'a Builder,
    limits: Limits,
    /// How many files share the threads.
    unfinished: AtomicUsize,
    progress: &'a (dyn Fn(u64) + Sync),
    supervisor: Supervisor,
}

impl Grader<'_> {
    fn grade(&self, submission: &Submission) -> Result<Graded, ProgramError> {
        let (count, reported) = (self.selection.count(), AtomicU64::new(0));
        let assessed = self.assess(submission, &|done, _| {
            reported.fetch_add(done, Relaxed);
            (self.progress)(done);
        });
        self.unfinished.fetch_sub(1, Relaxed);
        (self.progress)(count - reported.into_inner());
        let (mut assessment, mut functions) = match assessed {
            Ok(found) => found,
            Err(BuildError::Program(error)) if !matches!(error, ProgramError::CannotStart { .. }) => {
                return Err(error);
            }
            Err(error) => {
                let is_students = matches!(error, BuildError::Rejected { .. });
                (self.never_ran(if is_students { Mark::Fail } else { Mark::Error }, error), Vec::new())
            }
        };
        if let (Ok(source), Mark::Fail) = (&submission.source, assessment.result)
            && let Some(excuse) = excuse(source, &assessment)
        {
            (assessment, functions) = (self.never_ran(Mark::Error, excuse), Vec::new());
        }
        Ok(Graded { file: submission.path.clone(), assessment, functions })
    }

    fn assess<'s>(
        &'s self,
        submission: &'s Submission,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<(Assessment, Vec<GradedFunction>), BuildError<'s>> {
        let built = self.builder.build(submission, &self.supervisor)?;
        if submission.is_whole_game() {
            let functions = self.grade_functions(&built)?;
            built.check_budget()?;
            return Ok((Assessment::of_all(&functions, self.audit.game(), self.selection.seed()), functions));
        }
        let judge = ClaimJudge { referee: &self.audit.referee, protocol: Protocol::Lines };
        let report =
            self.examination(&built.program(), &judge, self.limits).audit(&self.selection, progress)?;
        built.check_budget()?;
        Ok((report.into(), Vec::new()))
    }

    fn never_ran(&self, result: Mark, cause: impl Display) -> Assessment {
        Assessment::never_ran(result, cause, self.audit.game(), self.selection.seed())
    }

    fn examination<'a, J: Judge>(
        &'a self,
        program: &'a Program,
        judge: &'a J,
        limits: Limits,
    ) -> Examination<'a, J> {
        let threads = (limits.threads / self.unfinished.load(Relaxed)).max(1);
        Examination::new(&self.audit.referee, program, judge, Limits { threads, ..limits }, &self.supervisor)
    }

    /// The functions call each other, so one endless loop would cost a timeout in each. After the first, the
    /// quick ones get less time, and the search is not tried.
    fn grade_functions(&self, built: &Built) -> Result<Vec<GradedFunction>, ProgramError> {
        let brief = self.limits.timeout.min(BRIEF_TIMEOUT.max(self.limits.timeout / 10));
        let (mut functions, mut endless) = (Vec::new(), None);
        for &function in Function::VARIANTS {
            let assessment = match endless {
                None => self.grade_function(built, function, self.limits)?,
                Some(endless) if function == Function::Minimax => {
                    self.never_ran(Mark::Error, format_args!("not tried, since {endless} does not return"))
                }
                Some(_) => self.grade_function(built, function, Limits { timeout: brief, ..self.limits })?,
            };
            endless =
                endless.or(assessment.report.groups.iter().any(|it| it.cause == TIMEOUT).then_some(function));
            functions.push(GradedFunction { function, assessment });
        }
        Ok(functions)
    }

    fn grade_function(
        &self,
        built: &Built,
        function: Function,
        limits: Limits,
    ) -> Result<Assessment, ProgramError> {
        let (boards, judge) =
            (self.boards_of(function)?, FunctionJudge { referee: &self.audit.referee, function });
        let program = built.program_for(function);
        let mut report = self.examination(&program, &judge, limits).audit(&boards, &|_, _| ())?;
        report.groups.sort_by(|one, other| simplest_first(&one.example, &other.example));
        Ok(report.into())
    }

    fn boards_of(&self, function: Function) -> Result<BoardSet, AnswerError> {
        let mut boards = Vec::new();
        self.selection.try_for_each(0..self.selection.index_count(), |board| {
            let verdict = self.audit.referee.verdict(board, Player::X)?;
            boards.extend(function.takes(board, verdict).then(|| board.clone()));
            Ok::<_, AnswerError>(())
        })?;
        Ok(BoardSet::Listed { boards: function.ordered(boards), seed: self.selection.seed() })
    }
}
