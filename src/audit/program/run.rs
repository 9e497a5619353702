//! One run of a program.
//!
//! All its input is offered at once and its output is read as it comes, so it may answer line by line or read
//! everything first. Nothing here blocks on a pipe, since a child may hold one open for ever.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use mio::unix::pipe::{Receiver, Sender};
use mio::{Events, Interest, Poll, Token};

use super::supervisor::{ProcessGroup, Supervisor};
use super::transcript::Transcript;
use super::{Program, ProgramError};
use crate::game::Game;

const BUFFER_BYTES: usize = 64 << 10;

/// No pipe tells of an exit or a signal, so waits end by themselves. They double from the one to the other.
const SHORTEST_WAIT: Duration = Duration::from_micros(40);
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// Waking up for each line of a program that flushes them would cost more than the program does.
const TRICKLE_BYTES: usize = 512;
const TRICKLE_PAUSE: Duration = Duration::from_micros(500);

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
pub(super) enum Ending {
    Exited(ExitStatus),
    /// It gave every answer, and stayed.
    Lingered,
    /// The next answer did not come.
    Stalled,
    /// It was stopped for printing too much, or because the audit is over.
    Stopped,
}

pub(super) struct Run<'a> {
    pub transcript: Transcript<'a>,
    pub ending: Ending,
    /// The time until its last answer.
    pub took: Duration,
    /// Whether it used up all of [`Patience::parting`].
    pub outstayed: bool,
}

/// Runs `program` on `input`. `goes_on` is told the number of replies so far, and may stop the run.
pub(super) fn run<'a>(
    supervisor: &Supervisor,
    program: &Program,
    input: &[u8],
    mut transcript: Transcript<'a>,
    patience: Patience,
    mut goes_on: impl FnMut(usize) -> bool,
) -> Result<Run<'a>, ProgramError> {
    let started = Instant::now();
    let mut group = supervisor
        .spawn(Command::new(&program.executable).args(&program.arguments))
        .map_err(|cause| ProgramError::CannotStart { executable: program.executable.clone(), cause })?;
    let mut pipes = Pipes::of(&mut group, input)?;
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
        if transcript.excess.is_some() || !goes_on(transcript.replies.len()) {
            break Ending::Stopped;
        }
        let is_answered = transcript.owed() == 0;
        if has_exited || is_answered {
            outstayed = now - *parting_since.get_or_insert(now) > patience.parting;
        }
        let is_all_heard = pipes.stdout.is_none() || (is_answered && heard == 0);
        if has_exited && (is_all_heard || outstayed) {
            break Ending::Exited(group.end()?);
        } else if outstayed {
            break Ending::Lingered;
        } else if parting_since.is_none() && now - last_answer > patience.answer {
            break Ending::Stalled;
        }
        if (1..TRICKLE_BYTES).contains(&heard) && !is_answered {
            thread::sleep(TRICKLE_PAUSE);
        }
        pipes.wait()?;
    };
    // After a crash, the last line may be only what fitted its buffer.
    if matches!(ending, Ending::Exited(status) if status.success()) {
        transcript.end_line();
    }
    Ok(Run { transcript, ending, took: last_answer - started, outstayed })
}

/// Runs a program that takes no input and prints nothing, as a compiler does. If it fails, this says how.
pub fn run_to_end(
    supervisor: &Supervisor,
    program: &Program,
    timeout: Duration,
) -> Result<Result<(), String>, ProgramError> {
    let (transcript, patience) =
        (Transcript::new(program, Game::default(), 0), Patience { answer: timeout, parting: timeout });
    let Run { transcript, ending, .. } = run(supervisor, program, &[], transcript, patience, |_| true)?;
    Ok(match ending {
        Ending::Exited(status) if status.success() => Ok(()),
        Ending::Exited(status) => Err(transcript.complaint().unwrap_or_else(|| status.to_string())),
        _ => Err(transcript.excess.unwrap_or_else(|| format!("it did not finish within {timeout:?}"))),
    })
}

/// The three pipes of a process. Each is dropped once it is of no more use.
struct Pipes<'a> {
    stdin: Option<Sender>,
    stdout: Option<Receiver>,
    stderr: Option<Receiver>,
    unsent: &'a [u8],
    buffer: Vec<u8>,
    poll: Poll,
    events: Events,
    /// How long to wait next: not at all while bytes are moving.
    wait: Duration,
}

impl<'a> Pipes<'a> {
    fn of(group: &mut ProcessGroup, input: &'a [u8]) -> io::Result<Pipes<'a>> {
        let poll = Poll::new()?;
        let mut stdin = group.leader.stdin.take().map(Sender::from);
        let mut stdout = group.leader.stdout.take().map(Receiver::from);
        let mut stderr = group.leader.stderr.take().map(Receiver::from);
        if let Some(pipe) = &mut stdin {
            pipe.set_nonblocking(true)?;
            poll.registry().register(pipe, Token(0), Interest::WRITABLE)?;
        }
        for pipe in stdout.iter_mut().chain(&mut stderr) {
            pipe.set_nonblocking(true)?;
            poll.registry().register(pipe, Token(0), Interest::READABLE)?;
        }
        let (buffer, events) = (vec![0; BUFFER_BYTES], Events::with_capacity(3));
        Ok(Pipes { stdin, stdout, stderr, unsent: input, buffer, poll, events, wait: Duration::ZERO })
    }

    /// Moves up to a buffer's worth through each pipe, and says how much came from standard output.
    fn pump(&mut self, transcript: &mut Transcript) -> usize {
        let sent = transfer(&mut self.stdin, |pipe| pipe.write(self.unsent));
        self.unsent = &self.unsent[sent..];
        self.stdin.take_if(|_| self.unsent.is_empty());

        let was_open = self.stdout.is_some();
        let heard = transfer(&mut self.stdout, |pipe| pipe.read(&mut self.buffer));
        transcript.hear(&self.buffer[..heard]);
        let complained = transfer(&mut self.stderr, |pipe| pipe.read(&mut self.buffer));
        transcript.hear_error(&self.buffer[..complained]);

        let has_moved = sent + heard + complained > 0 || was_open != self.stdout.is_some();
        self.wait =
            if has_moved { Duration::ZERO } else { (2 * self.wait).clamp(SHORTEST_WAIT, LONGEST_WAIT) };
        heard
    }

    fn wait(&mut self) -> io::Result<()> {
        if self.wait.is_zero() {
            return Ok(());
        }
        // The exit is then a matter of microseconds, and a poll takes a whole millisecond.
        if self.stdout.is_none() {
            thread::sleep(self.wait);
            return Ok(());
        }
        match self.poll.poll(&mut self.events, Some(self.wait)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            polled => polled,
        }
    }
}

/// Reads or writes once, and says how many bytes. A pipe that the other side has closed is dropped.
fn transfer<P>(pipe: &mut Option<P>, action: impl FnOnce(&mut P) -> io::Result<usize>) -> usize {
    match pipe.as_mut().map(action) {
        Some(Ok(bytes @ 1..)) => return bytes,
        Some(Err(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
        _ => *pipe = None,
    }
    0
}
