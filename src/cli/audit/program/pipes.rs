//! The three pipes of a process. Nothing here blocks on one, since a child may hold it open for ever.

use std::io::{self, ErrorKind, Read, Write};
use std::thread;
use std::time::Duration;

use super::feed::Feed;
use super::transcript::Transcript;
use crate::cli::process::children::Streams;

const BUFFER_BYTES: usize = 64 << 10;

/// No pipe tells of an exit or a signal, so waits end by themselves. They double from the one to the other.
const SHORTEST_WAIT: Duration = Duration::from_micros(40);
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// Waking up for each read and write of a busy program would cost more than the program does. So it is left
/// alone for a while, with enough input for the fastest.
const PAUSE: Duration = Duration::from_micros(500);

/// Each pipe is dropped once it is of no more use.
pub(super) struct Pipes<'a> {
    streams: Streams,
    feed: Feed<'a>,
    buffer: Vec<u8>,
    next: Next,
}

/// What to do before the next round.
#[derive(Clone, Copy)]
enum Next {
    /// More is waiting, or the end is near.
    GoOn,
    /// The program is at work, and we have caught up.
    Pause,
    /// Nothing moves, so wait for a pipe up to this long.
    Poll(Duration),
}

impl<'a> Pipes<'a> {
    pub fn new(streams: Streams, feed: Feed<'a>) -> Pipes<'a> {
        Pipes { streams, feed, buffer: vec![0; BUFFER_BYTES], next: Next::GoOn }
    }

    /// Whether standard output has ended.
    pub fn is_silent(&self) -> bool {
        self.streams.stdout.is_none()
    }

    /// Moves up to a buffer's worth through each pipe, and says how much came from standard output.
    pub fn pump<A>(&mut self, transcript: &mut Transcript<A>) -> usize {
        let offered = self.feed.next_bytes();
        let sent = transfer(&mut self.streams.stdin, |pipe| pipe.write(offered));
        let takes_more = sent > 0 && sent == offered.len();
        self.feed.advance(sent);
        self.streams.stdin.take_if(|_| self.feed.next_bytes().is_empty());

        let was_silent = self.is_silent();
        let heard = transfer(&mut self.streams.stdout, |pipe| pipe.read(&mut self.buffer));
        transcript.hear(&self.buffer[..heard]);
        let complained = transfer(&mut self.streams.stderr, |pipe| pipe.read(&mut self.buffer));
        transcript.hear_error(&self.buffer[..complained]);

        let has_more = takes_more || heard.max(complained) > BUFFER_BYTES / 2;
        self.next = match (sent + heard + complained, self.next) {
            _ if has_more || was_silent != self.is_silent() => Next::GoOn,
            (1.., _) if transcript.owed() == 0 => Next::GoOn,
            (1.., _) => Next::Pause,
            (0, Next::Poll(wait)) => Next::Poll(LONGEST_WAIT.min(2 * wait)),
            (0, _) => Next::Poll(SHORTEST_WAIT),
        };
        heard
    }

    /// Waits until it is worth pumping again.
    pub fn wait(&mut self) -> io::Result<()> {
        match self.next {
            Next::GoOn => {}
            Next::Pause => thread::sleep(PAUSE),
            // The exit is then a matter of microseconds, and a poll takes a whole millisecond.
            Next::Poll(wait) if self.is_silent() => thread::sleep(wait),
            Next::Poll(wait) => self.streams.watcher.wait(wait)?,
        }
        Ok(())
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
