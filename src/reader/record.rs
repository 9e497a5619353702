//! Where every part of an input ends: as a record, which may be an error, or as skipped.

use std::collections::VecDeque;

use serde::Serialize;

use crate::game::Board;
use crate::notation::error::Problem;
use crate::notation::{InputEntry, ParseError};

/// One place in the input that holds a board, or was meant to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// What it holds. An error here does not end the input.
    pub entry: Result<InputEntry, ParseError>,
    /// All its fields in order, if the options ask for them.
    pub fields: Vec<Field>,
}

impl Record {
    /// Its board.
    ///
    /// # Errors
    ///
    /// It must be readable, have no cell with both marks, and be no list of moves.
    pub fn board(&self) -> Result<Board, ParseError> {
        self.entry.clone()?.into_board()
    }
}

/// A column of a table's row, a member of a JSON object, or a word beside a board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its name in the header, or its key.
    pub name: Option<String>,
    /// Its content, with every number as it was written.
    pub text: String,
    /// Whether that is the JSON of something other than a string.
    pub is_json: bool,
    /// Whether the entry was read from it, in whole or in part.
    pub holds_entry: bool,
}

/// A [`Record`] as the readers make it. A file may have millions, so its fields share one string.
#[derive(Debug)]
pub struct RawRecord {
    pub line: u64,
    pub entry: Result<InputEntry, ParseError>,
    pub fields: Fields,
}

impl RawRecord {
    pub(super) fn new(line: u64, entry: Result<InputEntry, ParseError>) -> RawRecord {
        RawRecord { line, entry, fields: Fields::default() }
    }

    pub(super) fn into_record(self) -> Record {
        let owned = |FieldRef { name, text, is_json, holds_entry }| Field {
            name: name.map(str::to_owned),
            text: text.to_owned(),
            is_json,
            holds_entry,
        };
        Record { line: self.line, fields: self.fields.iter().map(owned).collect(), entry: self.entry }
    }
}

/// A view of a [`Field`].
#[derive(Clone, Copy)]
pub struct FieldRef<'a> {
    pub name: Option<&'a str>,
    pub text: &'a str,
    pub is_json: bool,
    pub holds_entry: bool,
}

/// The fields of one record.
#[derive(Debug, Default)]
pub struct Fields {
    /// The name and the text of each, end to end.
    text: String,
    spans: Vec<Span>,
}

/// Where the name of a field starts, and where its text starts and ends. No record is longer than a few lines may be.
#[derive(Debug)]
struct Span {
    bounds: [u32; 3],
    has_name: bool,
    is_json: bool,
    holds_entry: bool,
}

impl Fields {
    #[inline]
    pub(super) fn push(&mut self, FieldRef { name, text, is_json, holds_entry }: FieldRef) {
        if self.spans.is_empty() {
            // Room for a usual row, since growing takes longer than reading it.
            (self.text, self.spans) = (String::with_capacity(120), Vec::with_capacity(10));
        }
        let bounds = ["", name.unwrap_or_default(), text].map(|part| {
            self.text.push_str(part);
            self.text.len() as u32
        });
        self.spans.push(Span { bounds, has_name: name.is_some(), is_json, holds_entry });
    }

    pub(super) fn push_text(&mut self, name: Option<&str>, text: &str, holds_entry: bool) {
        self.push(FieldRef { name, text, is_json: false, holds_entry });
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = FieldRef<'_>> + DoubleEndedIterator {
        self.spans.iter().map(|span| self.field(span))
    }

    #[inline]
    fn field(&self, span: &Span) -> FieldRef<'_> {
        let [start, middle, end] = span.bounds.map(|bound| bound as usize);
        let (name, text) = (span.has_name.then(|| &self.text[start..middle]), &self.text[middle..end]);
        FieldRef { name, text, is_json: span.is_json, holds_entry: span.holds_entry }
    }
}

#[cfg(feature = "cli")]
impl Fields {
    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.spans[..])
    }

    /// The field with this `name` that has `earlier` of the same name before it.
    #[inline]
    pub fn named(&self, name: Option<&str>, earlier: usize) -> Option<FieldRef<'_>> {
        // Names are short and mostly differ at once, so a call of `memcmp` would cost more than it saves.
        let wanted = name.unwrap_or_default().as_bytes();
        let is_it = |&&Span { bounds: [start, end, _], has_name, .. }: &&Span| {
            (end - start) as usize == wanted.len()
                && has_name == name.is_some()
                && self.text.as_bytes()[start as usize..end as usize].iter().eq(wanted)
        };
        self.spans.iter().filter(is_it).nth(earlier).map(|span| self.field(span))
    }
}

/// What was passed over: comments, titles and captions, and the values of JSON that belong to no record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// How many lines or values.
    pub count: u64,
    /// The line of the first.
    pub first_line: Option<u64>,
    /// How many of them are boards that were commented out.
    pub boards: u64,
    /// The lines of the first few of those.
    pub board_lines: Vec<u64>,
}

impl Skipped {
    const LISTED: usize = 20;
}

#[cfg(feature = "cli")]
impl Skipped {
    /// Adds what was skipped in a `later` input.
    pub(crate) fn add(&mut self, later: &Skipped) {
        self.count += later.count;
        self.first_line = self.first_line.or(later.first_line);
        self.boards += later.boards;
        self.board_lines.extend(later.board_lines.iter().take(Skipped::LISTED - self.board_lines.len()));
    }
}

/// The records that wait to be yielded, and the account of all else.
#[derive(Default)]
pub struct RecordSink {
    pub ready: VecDeque<RawRecord>,
    /// How many records there have been.
    pub count: u64,
    pub skipped: Skipped,
}

impl RecordSink {
    pub fn push(&mut self, record: RawRecord) {
        self.count += 1;
        self.ready.push_back(record);
    }

    /// Passes over a line or a value, which is an error if it has a board.
    pub fn skip(&mut self, line: u64, has_board: bool) {
        if has_board {
            return self.push(RawRecord::new(line, Err(Problem::StrayBoard.into())));
        }
        self.skipped.count += 1;
        self.skipped.first_line = Some(self.skipped.first_line.map_or(line, |first| first.min(line)));
    }

    /// Passes over a board that is commented out in a file of plain lines.
    pub fn skip_commented_board(&mut self, line: u64) {
        self.skip(line, false);
        self.skipped.boards += 1;
        if self.skipped.board_lines.len() < Skipped::LISTED {
            self.skipped.board_lines.push(line);
        }
    }
}
