//! A file or a pipe whose start is kept, so that it can be sampled in several readings before it is read.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::reader::reading::Reading;
use crate::reader::sample::Sample;

/// More than the reader needs before it gives the first record of a large JSON document.
const MAX_START_BYTES: usize = 4 << 20;
const PIECE_BYTES: usize = 128 << 10;

pub struct Stream {
    /// What has come and has not been read. At first that is the start.
    arrived: Cursor<Vec<u8>>,
    /// The rest, from a thread of its own, since only a channel can be waited on with a timeout.
    pieces: Receiver<io::Result<Vec<u8>>>,
    is_whole: bool,
}

impl Stream {
    /// What messages call the input at `path`.
    pub fn name_of(path: &Path) -> String {
        if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
    }

    pub fn bytes_at(path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
    }

    /// Opens `path`, and waits for a whole sample in the `usual` reading. Once a pipe has given some records,
    /// `patience` may say how long to wait for more.
    pub fn open(
        path: &Path,
        usual: &Reading,
        patience: impl Fn(&Stream) -> Option<Duration>,
    ) -> io::Result<Stream> {
        let (bytes, (sender, pieces)) = (Stream::bytes_at(path)?, mpsc::sync_channel(2));
        std::thread::Builder::new()
            .spawn(move || pieces_of(bytes).try_for_each(|piece| sender.send(piece)))?;
        let (mut stream, is_file) =
            (Stream { arrived: Cursor::default(), pieces, is_whole: false }, path.is_file());
        loop {
            let sample = stream.sample(usual);
            if sample.is_complete || stream.arrived.get_ref().len() >= MAX_START_BYTES {
                return Ok(stream);
            }
            let timeout = if is_file || sample.records.is_empty() { None } else { patience(&stream) };
            // Each sample reads the start again, so a file doubles it in between.
            let pieces = if is_file { 1 + stream.arrived.get_ref().len() / PIECE_BYTES } else { 1 };
            for _ in 0..pieces {
                match stream.pieces.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
                    Ok(piece) => stream.arrived.get_mut().extend(piece?),
                    Err(RecvTimeoutError::Disconnected) => stream.is_whole = true,
                    Err(RecvTimeoutError::Timeout) => return Ok(stream),
                }
            }
        }
    }

    pub fn sample(&self, reading: &Reading) -> Sample {
        Sample::new(reading, self.arrived.get_ref(), self.is_whole)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.arrived.position() == self.arrived.get_ref().len() as u64 {
            self.arrived = Cursor::new(self.pieces.recv().unwrap_or(Ok(Vec::new()))?);
        }
        self.arrived.read(buffer)
    }
}

/// What each read of `bytes` brings, up to their end.
fn pieces_of(mut bytes: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut buffer = vec![0; PIECE_BYTES];
    let read = move || match bytes.read(&mut buffer) {
        Ok(0) => None,
        length => Some(length.map(|length| buffer[..length].to_vec())),
    };
    std::iter::from_fn(read)
        .filter(|piece| !piece.as_ref().is_err_and(|it| it.kind() == ErrorKind::Interrupted))
}
