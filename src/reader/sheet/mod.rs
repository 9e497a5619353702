//! Rows of fields, whose columns the layout gives: CSV and ARFF.

pub mod arff;

use super::layout::Sheet;
use super::placement::Placement;
use super::sniff::diagnosis;
use super::{Input, RawRecord, prose};
use crate::notation::error::Problem;
use crate::notation::split::{SplitLine, ends_in_quotes, split, split_strictly};
use crate::notation::symbol::{Notation, Token};
use crate::notation::{InputEntry, ParseError};

/// How many lines a field in quotes may take.
const MAX_FIELD_LINES: usize = 1000;

impl Sheet {
    /// The whole row, if the current line ends inside a quoted field that a later line closes.
    pub(super) fn row_over_several_lines(&self, input: &mut Input) -> Option<String> {
        let first = input.source.peek(0).filter(|text| !self.is_arff && ends_in_quotes(text, self.separator));
        let mut row = first?.to_owned();
        for ahead in 1..MAX_FIELD_LINES {
            let next = input.source.peek(ahead)?;
            // A stray quote must not swallow the rows after it.
            let closes_it = next
                .split(self.separator)
                .next()
                .is_some_and(|start| start.find('"').is_some_and(|at| at + 1 == start.len()));
            if self.names.len() > 1 && !closes_it && self.fits(next) && self.has_entry(&input.notation, next)
            {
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

    /// Whether `line` reads as a row without an error.
    pub fn has_entry(&self, notation: &Notation, line: &str) -> bool {
        self.placement.as_ref().is_some_and(|placement| placement.read(notation, &self.fields(line)).is_ok())
    }

    /// Whether something other than spaces divides it.
    pub fn has_columns(&self) -> bool {
        !self.separator.is_whitespace() || self.separator == '\t'
    }

    pub fn wrong_count(&self, fields: &SplitLine) -> ParseError {
        Problem::FieldCount { found: fields.len(), expected: self.names.len() }.into()
    }

    /// Whether `line`, which starts like a comment, is a row whose first field does: `#2 two X,XX./.../...`.
    fn is_row_despite_comment_sign(&self, notation: &Notation, line: &str) -> bool {
        let body = line.trim_start_matches(['#', '%', '/', ' ']);
        let has_board = || self.has_entry(notation, body) || prose::resembles_board(notation, line);
        !self.is_arff && (self.has_columns() || self.has_header) && self.fits(line) && has_board()
    }
}

/// The reader of a sheet, with what its rows have shown of their empty cells.
#[derive(Default)]
pub struct Rows {
    /// Whether a row has written out an empty cell, so that one with no text at all is no board.
    shows_empties: bool,
    /// Whether a row has left an empty cell blank.
    has_blanks: bool,
    /// Whether a row has shown that its last field cannot pass for a cell.
    ends_in_word: bool,
}

impl Rows {
    pub(super) fn read_next(&mut self, sheet: &Sheet, input: &mut Input) {
        let (notation, Some(text)) = (&input.notation, input.source.peek(0)) else { return };
        if prose::is_comment(notation, text) && !sheet.is_row_despite_comment_sign(notation, text) {
            if sheet.has_columns() { input.skip_line() } else { input.skip_comment() }
        } else if sheet.separator == ' ' && !sheet.fits(text) && prose::is_caption(text) {
            input.skip_line();
        } else {
            self.read_row(sheet, input);
        }
    }

    /// Reads the current line as a row. An empty row, or the header over again, gives no record.
    fn read_row(&mut self, sheet: &Sheet, input: &mut Input) {
        let joined = sheet.row_over_several_lines(input);
        let (notation, number) = (&input.notation, input.source.line());
        let Some(line) = joined.as_deref().or(input.source.peek(0)) else { return };
        let fields = sheet.fields(line);
        if sheet.has_header && fields.iter().map(|field| field.trim()).eq(&sheet.names) {
            input.sink.skip(number, false);
        } else if !fields.iter().all(|field| field.trim().is_empty())
            || self.is_empty_board(notation, sheet, &fields)
        {
            let mut record = RawRecord::new(number, self.entry(notation, sheet, &fields, line));
            let used = sheet.placement.as_ref().map_or(&[][..], Placement::indices);
            for (at, text) in fields.iter().enumerate().take_while(|_| notation.options.keep_fields) {
                let name = sheet.names.get(at).filter(|_| sheet.has_header).map(String::as_str);
                if sheet.separator != ' ' || sheet.has_header || !prose::is_filler(text) {
                    record.fields.push_text(name, text, used.contains(&at));
                }
            }
            input.sink.push(record);
        }
        drop(fields);
        input.source.skip(joined.map_or(1, |row| row.split('\n').count()));
    }

    fn entry(
        &mut self,
        notation: &Notation,
        sheet: &Sheet,
        fields: &SplitLine,
        line: &str,
    ) -> Result<InputEntry, ParseError> {
        let Some(placement) = &sheet.placement else {
            return Err(diagnosis::why_no_column(notation, sheet, line));
        };
        let is_short = fields.len() < sheet.names.len();
        if fields.len() != sheet.names.len() && !self.is_unshifted(notation, placement, fields, is_short) {
            return Err(sheet.wrong_count(fields));
        }
        let entry = placement.read(notation, fields)?;
        if let (Placement::Parts(parts), false) = (placement, self.shows_empties) {
            let tokens = || parts.iter().map(|&at| notation.token(&fields[at]));
            self.shows_empties = tokens().any(|token| token.rules_out_blanks());
            self.has_blanks |= tokens().any(|token| token == Token::Blank);
            self.ends_in_word = fields.last().is_some_and(|last| !notation.token(last).is_known());
        }
        Ok(entry)
    }

    /// Whether the entry is surely in its place among too many or too few `fields`, and no second one is.
    fn is_unshifted(
        &self,
        notation: &Notation,
        placement: &Placement,
        fields: &SplitLine,
        is_short: bool,
    ) -> bool {
        let after = placement.indices().iter().max().map_or(0, |last| last + 1);
        let rest = fields.get(after..).unwrap_or_default();
        match placement {
            // A line of a drawn grid could pass for a board.
            Placement::Board(at) if is_short => fields.get(*at).is_none_or(|field| !field.contains(" | ")),
            Placement::Board(_) => !rest.iter().any(|field| prose::resembles_board(notation, field)),
            // Cells would make a board even when shifted.
            Placement::Parts(_) if is_short => rest.is_empty() && self.ends_in_word,
            Placement::Parts(_) => !rest.iter().any(|field| notation.token(field).is_known()),
            Placement::Moves(_) => false,
        }
    }

    /// Whether a row whose `fields` are all blank is the empty board.
    fn is_empty_board(&self, notation: &Notation, sheet: &Sheet, fields: &SplitLine) -> bool {
        let cells = notation.game.cell_count();
        match sheet.placement {
            Some(Placement::Board(at)) => fields.get(at).is_some_and(|field| field.len() == cells),
            Some(Placement::Moves(_)) => false,
            _ => {
                let may_be_blank = !self.shows_empties && (self.has_blanks || fields.len() == cells);
                may_be_blank && fields.len() == sheet.names.len()
            }
        }
    }
}

pub fn texts(fields: &[impl AsRef<str>]) -> Vec<&str> {
    fields.iter().map(AsRef::as_ref).collect()
}
