//! Someone's program under audit.
//!
//! ```text
//! player       chooses the boards for a program that makes moves
//! from_start   plays it from the empty board
//! recorder     keeps its moves, and asks it for more
//! batches      shares the boards out among threads
//! pin          runs a batch, then smaller ones until each failure has its board
//! examination  what the threads share
//! limits       when to give up
//! judge        one answer against the truth
//! moves        the same for a player
//! run          one process, from its start to its end
//! sandbox      the folder, the environment and the rights of a submission
//! monitor      holds a submission to its limits
//! budget       the time of all its runs together
//! pipes        moves its bytes without ever blocking
//! feed         its input, written as it is taken
//! transcript   its output, cut into replies
//! ```

mod batches;
mod budget;
pub mod command;
mod examination;
mod feed;
mod from_start;
mod judge;
mod limits;
mod monitor;
mod moves;
mod pin;
mod pipes;
mod player;
mod recorder;
mod run;
mod sandbox;
mod shell;
mod transcript;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

pub(super) use budget::{Budget, Overspent};
pub(super) use examination::Examination;
pub(super) use judge::{ClaimJudge, Judge};
pub(super) use limits::{LimitArgs, Limits, TIMEOUT, parse_seconds};
pub(super) use moves::what_is_lost;
pub(super) use run::run_to_end;
pub(super) use sandbox::Sandbox;
pub use shell::shell_command;

use crate::audit::plan::{Audit, AuditError, Scope};
use crate::audit::report::Report;
use crate::cli::flags::Flags;
use crate::cli::process::Supervisor;
use crate::cli::process::confine::PrivateFolder;
use crate::cli::protocol::Protocol;
use crate::hint::Terms;
use crate::oracle::OracleError;
use crate::table::AnswerError;
use crate::text::Escaped;

/// A process for each board costs milliseconds, and so may a player's move.
const SLOW_SAMPLE: usize = 2_000;

/// A program, and how to talk to it.
#[derive(Clone, Debug)]
pub struct Program {
    executable: OsString,
    arguments: Vec<OsString>,
    protocol: Protocol,
    /// Only a submission and its compiler have one. A user's own program runs as a shell would run it.
    sandbox: Option<Sandbox>,
}

impl Program {
    /// `executable` is looked up in `PATH`, and no shell sees it or its `arguments`.
    pub fn new(protocol: Protocol, executable: OsString, arguments: Vec<OsString>) -> Program {
        Program { executable, arguments, protocol, sandbox: None }
    }

    /// One that is built around a solution, and reads a board a line.
    pub(super) fn harness(executable: OsString, arguments: Vec<OsString>, sandbox: Sandbox) -> Program {
        Program { executable, arguments, protocol: Protocol::Lines, sandbox: Some(sandbox) }
    }

    /// Whether it is a harness of ours, which sends each reply at once, and may report an exception.
    fn is_harness(&self) -> bool {
        self.sandbox.is_some()
    }

    /// The command for one run, and the folder that a sandbox has made for it.
    fn command(&self) -> io::Result<(Command, Option<PrivateFolder>)> {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments);
        match &self.sandbox {
            Some(sandbox) => sandbox.enclose(command).map(|(command, folder)| (command, Some(folder))),
            None => Ok((command, None)),
        }
    }
}

/// Why a program could not be audited. What the program itself does wrong is in the report instead.
#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    /// The boards or their right answers cannot be had.
    #[error("{}", Flags.message(.0))]
    Audit(AuditError),
    /// The same, where they come from the oracle.
    #[error("{}", Flags.message(.0))]
    Oracle(#[from] OracleError),
    /// The system would not start it.
    #[error("cannot start {}: {cause}", Escaped::path(Path::new(.executable)))]
    CannotStart {
        /// The program.
        executable: OsString,
        /// What the system said.
        cause: io::Error,
    },
    /// The system refused a pipe, a file or the like.
    #[error("cannot run the audit: {0}")]
    System(#[from] io::Error),
    /// A signal asked this process to end.
    #[error("interrupted")]
    Interrupted,
}

impl From<AuditError> for ProgramError {
    fn from(error: AuditError) -> ProgramError {
        ProgramError::Audit(error)
    }
}

impl From<AnswerError> for ProgramError {
    fn from(error: AnswerError) -> ProgramError {
        ProgramError::Audit(error.into())
    }
}

/// Runs `program` on the boards of `audit`. `progress` is told of each number of boards done, and of their
/// total.
///
/// This takes charge of the process, as only a command may: it handles signals and ends any new child.
pub fn audit_checker(
    audit: &Audit,
    program: &Program,
    limits: Limits,
    progress: impl Fn(u64, u64) + Sync,
) -> Result<Report, ProgramError> {
    let (referee, protocol) = (&audit.referee, program.protocol);
    let coverage =
        if protocol.is_one_board_a_run() { Scope { cells: 9, sample: SLOW_SAMPLE } } else { Scope::STREAM };
    let selection = audit.select(coverage, |_, verdict| protocol.domain().admits(verdict))?;
    let (judge, supervisor) = (ClaimJudge { referee, protocol }, Supervisor::start()?);
    Examination::new(referee, program, &judge, limits, &supervisor).audit(&selection, &progress)
}
