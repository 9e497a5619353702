//! What the reader of each dialect works on.

use super::json::parser::Bracket;
use super::prose;
use super::record::{RawRecord, RecordSink};
use super::source::TextSource;
use crate::notation::symbol::Notation;
use crate::notation::{InputEntry, ParseError};

pub struct Input<'a> {
    pub notation: Notation,
    pub source: TextSource<'a>,
    pub sink: RecordSink,
    /// The containers of JSON that have been entered, outermost first, and whether their items are records.
    pub entered: Vec<(Bracket, bool)>,
    pub count: Option<StatedCount>,
    /// How many empty lines stand just above the current one.
    pub blanks: usize,
}

/// The count that a judge puts before its boards.
pub struct StatedCount {
    pub line: u64,
    pub stated: usize,
    pub records_before: u64,
}

impl<'a> Input<'a> {
    pub fn new(notation: Notation, source: TextSource<'a>) -> Self {
        Input { notation, source, sink: RecordSink::default(), entered: Vec::new(), count: None, blanks: 0 }
    }

    /// Goes on to the next text, and says whether there is any. Inside JSON, lines mean nothing.
    #[inline]
    pub fn pass_empty_lines(&mut self) -> bool {
        while self.entered.is_empty() && self.source.head() == Some("") && !self.source.has_kept_enough() {
            self.source.skip(1);
            self.blanks += 1;
        }
        !self.entered.is_empty() || self.source.head().is_some()
    }

    /// Passes over the current line, and notes it.
    pub fn skip_line(&mut self) {
        let line = self.source.line();
        if let Some(text) = self.source.peek(0) {
            self.sink.skip(line, prose::hides_board(&self.notation, text));
            self.source.skip(1);
        }
    }

    /// Passes over a comment among plain lines, where it may be a board that someone has set aside.
    pub fn skip_comment(&mut self) {
        let is_set_aside = |text: &str| !text.contains('{') && prose::hides_board(&self.notation, text);
        if self.source.peek(0).is_some_and(is_set_aside) {
            self.sink.skip_commented_board(self.source.line());
            self.source.skip(1);
        } else {
            self.skip_line();
        }
    }

    /// Makes a record of the current line, which is its only field.
    pub fn take_line(&mut self, entry: Result<InputEntry, ParseError>) {
        let mut record = RawRecord::new(self.source.line(), entry);
        if self.notation.options.keep_fields {
            record.fields.push_text(None, self.source.peek(0).unwrap_or_default(), true);
        }
        self.sink.push(record);
        self.source.skip(1);
    }
}
