//! Job objects, and pipes that threads serve. `unix.rs` says what each method is for.

use std::io;
use std::process::{Command, ExitStatus};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};

use super::Streams;
pub use super::threaded::{PipeReader, PipeWriter};

/// How long after the exit the threads get to read what is left, if a child keeps the pipes open.
const DRAINING_TIME: Duration = Duration::from_millis(100);

pub fn ending_signals() -> Vec<i32> {
    signal_hook::consts::TERM_SIGNALS.to_vec()
}

pub struct ProcessGroup {
    job: Box<dyn ChildWrapper>,
    readers: Vec<JoinHandle<()>>,
    exited: Option<Instant>,
}

impl ProcessGroup {
    pub fn spawn(command: Command) -> io::Result<ProcessGroup> {
        let job = CommandWrap::from(command).wrap(JobObject).spawn()?;
        Ok(ProcessGroup { job, readers: Vec::new(), exited: None })
    }

    pub fn take_streams(&mut self) -> io::Result<Streams> {
        let stdin = self.job.stdin().take().map(PipeWriter::start).transpose()?;
        let (stdout, first) = self.job.stdout().take().map(PipeReader::start).transpose()?.unzip();
        let (stderr, second) = self.job.stderr().take().map(PipeReader::start).transpose()?.unzip();
        self.readers.extend(first.into_iter().chain(second));
        Ok(Streams { stdin, stdout, stderr, watcher: PipeWatcher })
    }

    /// It says yes only once all that the leader printed can be read.
    pub fn has_exited(&mut self) -> bool {
        // The job itself would wait for the children too.
        !matches!(self.job.inner_mut().try_wait(), Ok(None))
            && (self.readers.iter().all(JoinHandle::is_finished)
                || self.exited.get_or_insert_with(Instant::now).elapsed() > DRAINING_TIME)
    }

    pub fn id(&self) -> u32 {
        self.job.id()
    }

    pub fn end(&mut self) -> io::Result<ExitStatus> {
        self.job.start_kill()?;
        self.job.wait()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.end().ok();
    }
}

pub struct PipeWatcher;

impl PipeWatcher {
    pub fn wait(&mut self, longest: Duration) -> io::Result<()> {
        thread::park_timeout(longest);
        Ok(())
    }
}

/// No process can leave its job, so there are none.
pub struct Strays;

impl Strays {
    pub fn adopt() -> Strays {
        Strays
    }

    pub fn thin_out(&self) {}

    pub fn end_all(&self) {}
}
