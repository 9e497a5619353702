//! Process groups, and pipes that are polled.
//!
//! `process-wrap` would reap the leader on the first look at it, and free the number of a group that is yet
//! to be killed.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub use mio::unix::pipe::{Receiver as PipeReader, Sender as PipeWriter};
use mio::{Events, Interest, Poll, Token};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::Streams;
pub use super::strays::Strays;

/// Enough for the fastest program to read between two visits. With the usual size it is only slower.
#[cfg(target_os = "linux")]
const INPUT_PIPE_BYTES: usize = 256 << 10;

/// The signals that ask this process to end, but for those that it was started to ignore, as by `nohup`.
///
/// Only `unsafe` could ask the system. A shell inherits what is ignored, and POSIX forbids it to trap that.
pub fn ending_signals() -> Vec<i32> {
    let signals = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
    let script =
        r#"for signal; do heard=; trap heard=1 $signal; kill -$signal $$; [ $heard ] || echo $signal; done"#;
    let shell =
        Command::new("/bin/sh").args(["-c", script, "sh"]).args(signals.map(|it| it.to_string())).output();
    let ignored = String::from_iter(shell.map(|shell| String::from_utf8_lossy(&shell.stdout).into_owned()));
    signals.into_iter().filter(|&signal| !ignored.lines().any(|line| line.parse() == Ok(signal))).collect()
}

/// A program and its children. Dropping it kills them all.
pub struct ProcessGroup {
    leader: Child,
    status: Option<ExitStatus>,
}

impl ProcessGroup {
    pub fn spawn(mut command: Command) -> io::Result<ProcessGroup> {
        Ok(ProcessGroup { leader: command.process_group(0).spawn()?, status: None })
    }

    pub fn take_streams(&mut self) -> io::Result<Streams> {
        let poll = Poll::new()?;
        let mut stdin = self.leader.stdin.take().map(PipeWriter::from);
        let mut stdout = self.leader.stdout.take().map(PipeReader::from);
        let mut stderr = self.leader.stderr.take().map(PipeReader::from);
        if let Some(pipe) = &mut stdin {
            #[cfg(target_os = "linux")]
            rustix::pipe::fcntl_setpipe_size(&pipe, INPUT_PIPE_BYTES).ok();
            pipe.set_nonblocking(true)?;
            poll.registry().register(pipe, Token(0), Interest::WRITABLE)?;
        }
        for pipe in stdout.iter_mut().chain(&mut stderr) {
            pipe.set_nonblocking(true)?;
            poll.registry().register(pipe, Token(0), Interest::READABLE)?;
        }
        Ok(Streams { stdin, stdout, stderr, watcher: PipeWatcher(poll, Events::with_capacity(3)) })
    }

    /// Whether the leader has ended. It is left unreaped, so that no stranger can get the group's number.
    pub fn has_exited(&mut self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(process::waitid(WaitId::Pid(Pid::from_child(&self.leader)), options), Ok(None))
    }

    /// The number of the leader, and so of the group.
    pub fn id(&self) -> u32 {
        self.leader.id()
    }

    /// Kills whatever is left, and gives the leader's status.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        let group = Pid::from_child(&self.leader);
        process::kill_process_group(group, Signal::KILL).ok();
        self.leader.kill().ok();
        let status = *self.status.insert(self.leader.wait()?);
        // Its orphans are ours now, and would pile up as zombies.
        while process::waitpgid(group, WaitOptions::empty()).is_ok() {}
        Ok(status)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.end().ok();
    }
}

pub struct PipeWatcher(Poll, Events);

impl PipeWatcher {
    /// Waits until a pipe is ready, or for this long.
    pub fn wait(&mut self, longest: Duration) -> io::Result<()> {
        match self.0.poll(&mut self.1, Some(longest)) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
            polled => polled,
        }
    }
}
