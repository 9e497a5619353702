//! The text of a stream, a bounded piece at a time, with a view of the lines ahead.

use std::collections::VecDeque;
use std::io::Read;

use super::decode::{Decoding, Piece};
use super::error::{InputError, MAX_LINE_BYTES};
use crate::notation::TextEncoding;

/// How much of a line [`TextSource::head`] shows.
pub const HEAD_BYTES: usize = 64 << 10;
/// The most text that looking ahead by lines may hold.
const MAX_AHEAD_BYTES: usize = 4 * MAX_LINE_BYTES;

/// Text whose lines end in `\n`. A failure looks like its end, and is kept for [`TextSource::finish`].
#[derive(Default)]
pub struct TextSource<'a> {
    /// What is still to come. It is dropped at its end, since a terminal would wait for a second one.
    ///
    /// Behind a pointer, the decoders are left out of a program that reads no stream. Their tables would be a
    /// fifth of the JavaScript package.
    input: Option<Box<dyn FnMut() -> Piece + Send + 'a>>,
    text: String,
    /// Where the unread text starts.
    start: usize,
    /// The ends of the lines looked at so far, as places in `text`.
    line_ends: VecDeque<usize>,
    lines_passed: u64,
    /// Whether the text that has been passed is kept, so that it can be read again.
    is_kept: bool,
    is_after_carriage_return: bool,
    failure: Option<InputError>,
}

impl<'a> TextSource<'a> {
    /// The text of `bytes`, which may be gzipped. It is in the encoding of its byte-order mark, or else in
    /// `encoding`.
    pub fn of_bytes(bytes: impl Read + Send + 'a, encoding: Option<TextEncoding>) -> Self {
        let mut decoding = Decoding::new(bytes, encoding);
        TextSource { input: Some(Box::new(move || decoding.next_piece())), ..TextSource::default() }
    }

    pub fn of_text(text: &str) -> Self {
        let mut source = TextSource::default();
        source.append(text);
        source
    }

    /// Keeps the text from its first line on, until [`TextSource::rewind`]. Only its start can be read so.
    pub fn keep(&mut self) {
        self.is_kept = true;
    }

    pub fn has_kept_enough(&self) -> bool {
        self.is_kept && self.start > MAX_AHEAD_BYTES
    }

    pub fn rewind(&mut self) {
        (self.is_kept, self.start, self.lines_passed) = (false, 0, 0);
        self.line_ends.clear();
    }

    /// The number of the current line.
    pub fn line(&self) -> u64 {
        self.lines_passed + 1
    }

    /// The unread text that has arrived.
    #[inline]
    pub fn buffered(&self) -> &str {
        &self.text[self.start..]
    }

    pub fn has_ended(&self) -> bool {
        self.input.is_none()
    }

    /// Whether the text has stopped for a failure.
    pub fn finish(&mut self) -> Result<(), InputError> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Passes over `bytes` of text, which hold `lines` line ends.
    #[inline]
    pub fn advance(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.lines_passed += lines;
        self.line_ends.clear();
    }

    /// Passes over `count` lines that [`TextSource::peek`] has shown.
    pub fn skip(&mut self, count: usize) {
        if let Some(end) = self.line_ends.drain(..count.min(self.line_ends.len())).next_back() {
            self.start = self.text.len().min(end + 1);
            self.lines_passed += count as u64;
        }
    }

    /// The line that lies `ahead` lines after the current one.
    pub fn peek(&mut self, ahead: usize) -> Option<&str> {
        while self.line_ends.len() <= ahead {
            let from = self.line_ends.back().map_or(0, |end| end + 1 - self.start);
            let length = (from <= MAX_AHEAD_BYTES).then(|| self.line_length(from, MAX_LINE_BYTES))??;
            if length > MAX_LINE_BYTES {
                self.text.truncate(self.start + from);
                self.fail(InputError::LongLine);
                return None;
            }
            self.line_ends.push_back(self.start + from + length);
        }
        let start = ahead.checked_sub(1).map_or(self.start, |before| self.line_ends[before] + 1);
        Some(&self.text[start..self.line_ends[ahead]])
    }

    /// The current line, or a little over [`HEAD_BYTES`] of a longer one: JSON may have lines of any length.
    pub fn head(&mut self) -> Option<&str> {
        if self.line_ends.is_empty() {
            match self.line_length(0, HEAD_BYTES)? {
                length @ ..=HEAD_BYTES => self.line_ends.push_back(self.start + length),
                _ => {
                    let text = self.buffered();
                    return (HEAD_BYTES + 1..).find_map(|end| text.get(..end));
                }
            }
        }
        self.peek(0)
    }

    /// The length of the line `from` bytes ahead, or some length above `most`.
    fn line_length(&mut self, from: usize, most: usize) -> Option<usize> {
        let mut length = 0;
        loop {
            let rest = self.buffered().as_bytes().get(from + length..)?;
            let rest = &rest[..rest.len().min(most + 1 - length)];
            if let Some(at) = memchr::memchr(b'\n', rest) {
                return Some(length + at);
            }
            length += rest.len();
            if length > most || !self.fill() {
                // A failure takes an unfinished line away.
                return Some(length).filter(|_| self.buffered().len() > from);
            }
        }
    }

    /// Waits for more text. Returns false if none will come.
    pub fn fill(&mut self) -> bool {
        if self.has_ended() {
            return false;
        }
        if !self.is_kept {
            self.text.drain(..self.start);
            self.line_ends.iter_mut().for_each(|end| *end -= self.start);
            self.start = 0;
        }
        let before = self.text.len();
        while self.text.len() == before
            && let Some(next_piece) = &mut self.input
        {
            match next_piece() {
                Piece::More(text) => self.append(&text),
                Piece::Last(text) => {
                    self.input = None;
                    self.append(&text);
                }
                Piece::Unreadable(error) => self.fail(|_| error.into()),
                Piece::BadGzip(error) => self.fail(|line| InputError::Gzip(line, error)),
            }
        }
        self.text.len() > before
    }

    /// Unifies the line ends of `text`, and drops byte-order marks, which joined files have inside too.
    fn append(&mut self, text: &str) {
        let rest = text.strip_prefix('\n').filter(|_| self.is_after_carriage_return).unwrap_or(text);
        self.is_after_carriage_return =
            text.ends_with('\r') || text.is_empty() && self.is_after_carriage_return;
        if memchr::memchr3(b'\r', b'\0', "\u{feff}".as_bytes()[0], rest.as_bytes()).is_none() {
            return self.text.push_str(rest);
        }
        let (readable, binary) = rest.split_at(rest.find('\0').unwrap_or(rest.len()));
        for (piece, end) in readable.split('\r').zip(std::iter::once("").chain(std::iter::repeat("\n"))) {
            self.text.push_str(end);
            self.text.extend(piece.strip_prefix(end).unwrap_or(piece).split('\u{feff}'));
        }
        if !binary.is_empty() {
            self.fail(InputError::Binary);
        }
    }

    /// Ends the text at its last whole line, so that half a line is never read as a board.
    fn fail(&mut self, error: impl FnOnce(u64) -> InputError) {
        self.text.truncate(self.start + self.buffered().rfind('\n').map_or(0, |at| at + 1));
        self.failure = Some(error(self.line() + self.buffered().matches('\n').count() as u64));
        self.input = None;
    }
}
