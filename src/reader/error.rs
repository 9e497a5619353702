//! Why an input cannot be read any further.

use std::io;

use crate::hint::{Hint, Hinted};
use crate::notation::ParseError;
use crate::notation::error::Problem;
use crate::text::Thousands;

/// The longest line, outside JSON, and the longest string inside it.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// How deep brackets may nest.
pub const MAX_DEPTH: usize = 64;

/// Why reading cannot go on. Each number is that of a line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The system cannot read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its compression is damaged, or it was cut short.
    #[error("line {0}: the gzip data is damaged or cut short ({1})")]
    Gzip(u64, io::Error),
    /// It is not text.
    #[error("line {0}: this is binary data, or text that is not UTF-8; a spreadsheet must be saved as CSV")]
    Binary(u64),
    /// A line or a string is too long.
    #[error("line {0}: a line or a string may have at most {limit} bytes", limit = Thousands(MAX_LINE_BYTES as u64))]
    LongLine(u64),
    /// Its brackets nest too deep.
    #[error("line {0}: JSON may nest at most {MAX_DEPTH} deep")]
    DeepNesting(u64),
    /// A list has more cells than any board.
    #[error("line {0}: this list is too long for a board of this game, and no board has a side above 255")]
    LongList(u64),
    /// A fault that leaves the rest without a meaning.
    #[error("line {0}: {1}")]
    Malformed(u64, ParseError),
    /// The input has ended with no board. If it had any text, here is its first line, and why that is none.
    #[error("found no board{}", .0.as_ref().map(|(line, why)| format!("; line {line}: {why}")).unwrap_or_default())]
    NoBoard(Option<(u64, ParseError)>),
}

impl InputError {
    /// The error for a text that should have been one board.
    pub(super) fn into_parse_error(self) -> ParseError {
        match self {
            InputError::Malformed(_, cause) | InputError::NoBoard(Some((_, cause))) => cause,
            other => Problem::Input(other.to_string()).into(),
        }
    }
}

impl Hinted for InputError {
    fn hints(&self) -> Vec<Hint> {
        match self {
            InputError::Malformed(_, error) | InputError::NoBoard(Some((_, error))) => error.hints(),
            _ => Vec::new(),
        }
    }
}
