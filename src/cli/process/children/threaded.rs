//! Pipes that do not block, made of ones that do. Each has a thread, which unparks its starter on any news.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError, TrySendError};
use std::thread::{self, JoinHandle};

const PIECE_BYTES: usize = 16 << 10;
/// A program that flushes each answer makes many small pieces.
const PIECES_READ_AHEAD: usize = 256;
const PIECES_WRITTEN_AHEAD: usize = 4;

pub struct PipeReader {
    pieces: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl PipeReader {
    /// The thread ends with the pipe.
    pub fn start(mut pipe: impl Read + Send + 'static) -> io::Result<(PipeReader, JoinHandle<()>)> {
        let ((sender, pieces), starter) = (mpsc::sync_channel(PIECES_READ_AHEAD), thread::current());
        let thread = thread::Builder::new().spawn(move || {
            let mut buffer = [0; PIECE_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {
                starter.unpark();
            }
            drop(sender);
            starter.unpark();
        })?;
        Ok((PipeReader { pieces, unread: VecDeque::new() }, thread))
    }
}

impl Read for PipeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.len() < buffer.len() {
            match self.pieces.try_recv() {
                Ok(piece) => self.unread.extend(piece),
                Err(TryRecvError::Empty) if self.unread.is_empty() => {
                    return Err(ErrorKind::WouldBlock.into());
                }
                Err(_) => break,
            }
        }
        self.unread.make_contiguous();
        self.unread.read(buffer)
    }
}

/// Dropping it closes the pipe, once all that it has taken is written.
pub struct PipeWriter(SyncSender<Vec<u8>>);

impl PipeWriter {
    pub fn start(mut pipe: impl Write + Send + 'static) -> io::Result<PipeWriter> {
        let ((sender, pieces), starter) =
            (mpsc::sync_channel::<Vec<u8>>(PIECES_WRITTEN_AHEAD), thread::current());
        let write = move |piece: Vec<u8>| {
            starter.unpark();
            pipe.write_all(&piece)
        };
        thread::Builder::new().spawn(|| pieces.into_iter().try_for_each(write))?;
        Ok(PipeWriter(sender))
    }
}

impl Write for PipeWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.try_send(bytes.to_vec()) {
            Ok(()) => Ok(bytes.len()),
            Err(TrySendError::Full(_)) => Err(ErrorKind::WouldBlock.into()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_can_serve_both_ends_of_a_pipe() {
        let (output, input) = io::pipe().unwrap();
        let (mut reader, mut writer) = (PipeReader::start(output).unwrap().0, PipeWriter::start(input).ok());
        assert_eq!(reader.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);

        // More than the pipe and both queues hold.
        let sent: Vec<u8> = (0..8 << 20).map(|place: u32| (place % 251) as u8).collect();
        let (mut pieces, mut heard, mut buffer) = (sent.chunks(50_000).peekable(), Vec::new(), [0; 30_000]);
        loop {
            while pieces.next_if(|piece| writer.as_mut().unwrap().write(piece).is_ok()).is_some() {}
            writer.take_if(|_| pieces.peek().is_none());
            match reader.read(&mut buffer) {
                Ok(0) => break,
                Ok(length) => heard.extend_from_slice(&buffer[..length]),
                Err(_) => thread::park(),
            }
        }
        assert!(heard == sent);
    }
}
