//! Rows of fields, whose columns the layout gives: CSV and ARFF.

pub mod arff;

use super::input::Input;
use super::layout::{Placement, Rows, Sheet};
use super::prose;
use super::record::RawRecord;
use crate::notation::error::Problem;
use crate::notation::split::{SplitLine, ends_in_quotes, split, split_strictly};
use crate::notation::symbol::Notation;
use crate::notation::{InputEntry, ParseError};

/// How many lines a field in quotes may take.
const MAX_FIELD_LINES: usize = 1000;

impl Sheet {
    /// The whole row, if the current line ends inside a quoted field that a later line closes.
    pub(super) fn row_over_several_lines(
        &self,
        input: &mut Input,
        placement: Option<&Placement>,
    ) -> Option<String> {
        let first = input.source.peek(0).filter(|text| !self.is_arff && ends_in_quotes(text, self.separator));
        let mut row = first?.to_owned();
        for ahead in 1..MAX_FIELD_LINES {
            let next = input.source.peek(ahead)?;
            // A stray quote must not swallow the rows after it.
            let closes_it = next
                .split(self.separator)
                .next()
                .is_some_and(|start| start.find('"').is_some_and(|at| at + 1 == start.len()));
            let has_entry =
                |placement: &Placement| placement.read(&input.notation, &self.fields(next)).is_ok();
            if self.names.len() > 1 && !closes_it && self.fits(next) && placement.is_some_and(has_entry) {
                return None;
            }
            row.extend(["\n", next]);
            if next.matches('"').count() % 2 == 1 {
                return self.fits(&row).then_some(row);
            }
        }
        None
    }

    /// The fields of `line` by the standard, or with brackets and other quotes where only that fits.
    pub fn fields<'a>(&self, line: &'a str) -> SplitLine<'a> {
        let mut fields = if self.is_arff {
            arff::row(line, self.names.len())
        } else {
            split_strictly(line, self.separator)
        };
        if fields.len() != self.names.len() && !self.is_arff {
            fields = split(line, self.separator);
        }
        while fields.len() > self.names.len() && fields.last().is_some_and(|last| last.trim().is_empty()) {
            fields.pop();
        }
        fields
    }

    /// Whether `line` has this sheet's columns.
    pub fn fits(&self, line: &str) -> bool {
        self.fields(line).len() == self.names.len()
    }

    /// Whether something other than spaces divides it.
    pub fn has_columns(&self) -> bool {
        !self.separator.is_whitespace() || self.separator == '\t'
    }

    pub fn wrong_count(&self, fields: &SplitLine) -> ParseError {
        Problem::FieldCount { found: fields.len(), expected: self.names.len() }.into()
    }
}

impl Rows {
    /// Whether `line` reads as a row without an error.
    pub fn has_entry(&self, notation: &Notation, line: &str) -> bool {
        self.placement.read(notation, &self.sheet.fields(line)).is_ok()
    }

    pub(super) fn read_next(&self, input: &mut Input, has_blank_boards: bool) {
        let (sheet, notation, Some(text)) = (&self.sheet, &input.notation, input.source.peek(0)) else {
            return;
        };
        if prose::is_comment(notation, text) && !self.is_row_despite_comment_sign(notation, text) {
            if sheet.has_columns() { input.skip_line() } else { input.skip_comment() }
        } else if sheet.separator == ' ' && !sheet.fits(text) && prose::is_caption(text) {
            input.skip_line();
        } else {
            self.read_row(input, has_blank_boards);
        }
    }

    /// Whether `line`, which starts like a comment, is a row whose first field does: `#2 two X,XX./.../...`.
    fn is_row_despite_comment_sign(&self, notation: &Notation, line: &str) -> bool {
        let (sheet, body) = (&self.sheet, line.trim_start_matches(['#', '%', '/', ' ']));
        let has_board = || self.has_entry(notation, body) || prose::resembles_board(notation, line);
        !sheet.is_arff && (sheet.has_columns() || sheet.has_header) && sheet.fits(line) && has_board()
    }

    /// Reads the current line as a row. An empty row, or the header over again, gives no record.
    fn read_row(&self, input: &mut Input, has_blank_boards: bool) {
        let Rows { sheet, placement } = self;
        let joined = sheet.row_over_several_lines(input, Some(placement));
        let (notation, number) = (&input.notation, input.source.line());
        let Some(line) = joined.as_deref().or(input.source.peek(0)) else { return };
        let fields = sheet.fields(line);
        let is_empty_board = || match *placement {
            Placement::Board(at) => {
                fields.get(at).is_some_and(|field| field.len() == notation.game.cell_count())
            }
            _ => has_blank_boards && fields.len() == sheet.names.len(),
        };
        if sheet.has_header && fields.iter().map(|field| field.trim()).eq(&sheet.names) {
            input.sink.skip(number, false);
        } else if !fields.iter().all(|field| field.trim().is_empty()) || is_empty_board() {
            let mut record = RawRecord::new(number, self.entry(notation, &fields));
            for (at, text) in fields.iter().enumerate().take_while(|_| notation.options.keep_fields) {
                let name = sheet.names.get(at).filter(|_| sheet.has_header).map(String::as_str);
                if sheet.separator != ' ' || sheet.has_header || !prose::is_filler(text) {
                    record.fields.push_text(name, text, placement.indices().contains(&at));
                }
            }
            input.sink.push(record);
        } else if matches!(placement, Placement::Parts(_)) {
            // It is counted, since it could have been meant for the empty board.
            input.sink.skip(number, false);
        }
        drop(fields);
        input.source.skip(joined.map_or(1, |row| row.split('\n').count()));
    }

    fn entry(&self, notation: &Notation, fields: &SplitLine) -> Result<InputEntry, ParseError> {
        if fields.len() != self.sheet.names.len() && !self.is_unshifted(notation, fields) {
            return Err(self.sheet.wrong_count(fields));
        }
        self.placement.read(notation, fields)
    }

    /// Whether the entry is surely in its place among too many or too few `fields`, and no second one is.
    fn is_unshifted(&self, notation: &Notation, fields: &SplitLine) -> bool {
        let after = self.placement.indices().iter().max().map_or(0, |last| last + 1);
        let (rest, is_short) =
            (fields.get(after..).unwrap_or_default(), fields.len() < self.sheet.names.len());
        match self.placement {
            // A line of a drawn grid could pass for a board.
            Placement::Board(at) if is_short => fields.get(at).is_none_or(|field| !field.contains(" | ")),
            Placement::Board(_) => !rest.iter().any(|field| prose::resembles_board(notation, field)),
            // Cells would make a board even when shifted.
            Placement::Parts(_) => !is_short && !rest.iter().any(|field| notation.token(field).is_known()),
            Placement::Moves(_) => false,
        }
    }
}

pub fn texts(fields: &[impl AsRef<str>]) -> Vec<&str> {
    fields.iter().map(AsRef::as_ref).collect()
}
