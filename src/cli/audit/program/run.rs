//! One run of a program.
//!
//! All its input is offered at once and its output is read as it comes, so it may answer line by line or read
//! everything first.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::Supervisor;
use super::feed::Feed;
use super::monitor::{Limit, Monitor};
use super::pipes::Pipes;
use super::transcript::{Reply, Transcript};
use super::{Program, ProgramError};
use crate::game::Game;

/// How long to wait.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// For the next answer.
    pub answer: Duration,
    /// For the exit after the last answer, and for the answers of children after the exit.
    pub parting: Duration,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunEnd {
    Exited(ExitStatus),
    /// It gave every answer, and stayed.
    Lingered,
    /// The next answer did not come.
    Stalled,
    /// It went beyond what its sandbox allows.
    Exceeded(Limit),
    /// It was stopped for printing too much, or because the audit is over.
    Stopped,
}

pub(super) struct Execution<'a, A> {
    pub transcript: Transcript<'a, A>,
    pub ending: RunEnd,
    /// The time until its last answer.
    pub took: Duration,
    /// Whether it used up all of [`Patience::parting`].
    pub outstayed: bool,
}

/// Runs `program` on `feed`. `goes_on` sees its output so far, and may stop the run.
pub(super) fn run<'a, A>(
    supervisor: &Supervisor,
    program: &Program,
    feed: Feed,
    mut transcript: Transcript<'a, A>,
    patience: Patience,
    mut goes_on: impl FnMut(&Transcript<A>) -> bool,
) -> Result<Execution<'a, A>, ProgramError> {
    if supervisor.is_interrupted() {
        return Err(ProgramError::Interrupted);
    }
    let started = Instant::now();
    let cannot_start = |cause| ProgramError::CannotStart { executable: program.executable.clone(), cause };
    let (command, _working_folder) = program.command().map_err(cannot_start)?;
    let mut group = supervisor.spawn(command).map_err(cannot_start)?;
    let mut monitor =
        program.sandbox.as_ref().map(|it| Monitor::new(it, group.id(), patience.answer, feed.boards()));
    let mut pipes = Pipes::new(group.take_streams()?, feed);
    let (mut last_answer, mut parting_since, mut outstayed) = (started, None, false);
    let ending = loop {
        // Asked before reading, so that all that it printed is read after a yes.
        let has_exited = group.has_exited();
        let owed = transcript.owed();
        let heard = pipes.pump(&mut transcript);
        let now = Instant::now();
        if transcript.owed() < owed {
            (last_answer, parting_since) = (now, None);
        }
        if supervisor.is_interrupted() {
            return Err(ProgramError::Interrupted);
        }
        if transcript.excess.is_some() || !goes_on(&transcript) {
            break RunEnd::Stopped;
        }
        // A program that is asked nothing, as a compiler is, is at work until it exits.
        let answers = transcript.replies().len();
        let is_answered = transcript.owed() == 0 && answers > 0;
        if has_exited || is_answered {
            outstayed = now - *parting_since.get_or_insert(now) > patience.parting;
        }
        let is_all_heard = pipes.is_silent() || (is_answered && heard == 0);
        if has_exited && (is_all_heard || outstayed) {
            let exceeded = monitor.as_mut().and_then(|it| it.look(Duration::ZERO, answers));
            let status = group.end()?;
            let exceeded = exceeded.or_else(|| monitor?.limit_behind(status));
            break exceeded.map_or(RunEnd::Exited(status), RunEnd::Exceeded);
        } else if outstayed {
            break RunEnd::Lingered;
        } else if parting_since.is_none() {
            let overrun = match &mut monitor {
                Some(monitor) => monitor.check(answers).map(RunEnd::Exceeded),
                None => (now - last_answer > patience.answer).then_some(RunEnd::Stalled),
            };
            if let Some(ending) = overrun {
                break ending;
            }
        }
        pipes.wait()?;
    };
    // After a crash, the last line may be only what fitted its buffer.
    if matches!(ending, RunEnd::Exited(status) if status.success()) {
        transcript.end_line();
    }
    Ok(Execution { transcript, ending, took: last_answer - started, outstayed })
}

/// Runs a program that takes no input and prints nothing, as a compiler does. If it fails, this says how,
/// without the name of its temporary `folder`.
pub fn run_to_end(
    supervisor: &Supervisor,
    program: &Program,
    timeout: Duration,
    folder: &str,
) -> Result<Result<(), String>, ProgramError> {
    let patience = Patience { answer: timeout, parting: timeout };
    let feed = Feed::new(program.protocol, Game::default(), &[]);
    let transcript = Transcript::new(0, |_| Reply::Answer(()));
    let Execution { transcript, ending, .. } =
        run(supervisor, program, feed, transcript, patience, |_| true)?;
    Ok(match ending {
        RunEnd::Exited(status) if status.success() => Ok(()),
        RunEnd::Exited(status) => {
            Err(transcript.complaint_without(folder).unwrap_or_else(|| status.to_string()))
        }
        RunEnd::Exceeded(limit) => Err(limit.to_string()),
        _ => Err(transcript.excess.unwrap_or_else(|| format!("it did not finish within {timeout:?}"))),
    })
}
