//! Lines of fields: CSV and ARFF, and a board with words beside it.

use super::columns::Layout;
use super::error::Problem;
use super::split::{Fields, SEPARATORS, split};
use super::symbol::{Notation, Token};
use super::{Field, ParseError, Record, prose};

/// What is known of the columns.
pub(super) struct Table {
    pub separator: char,
    /// The header's names, or `""` for each column.
    names: Vec<String>,
    pub has_header: bool,
    /// Unknown until the header or a row has shown it.
    layout: Option<Layout>,
    /// Whether a row has written out an empty cell, so that one with no text at all is no board.
    shows_empties: bool,
    /// Whether a row has left an empty cell blank.
    has_blanks: bool,
}

impl Table {
    fn new(separator: char, names: Vec<String>, layout: Option<Layout>) -> Table {
        let has_header = names.iter().any(|name| !name.is_empty());
        Table { separator, names, has_header, layout, shows_empties: false, has_blanks: false }
    }

    /// A table with these column names. It is an error if the flags name a column that is not among them.
    pub fn with_names(notation: &Notation, separator: char, names: &[&str]) -> Result<Table, ParseError> {
        let layout = Layout::from_flags(notation, names)?.or_else(|| Layout::from_names(notation, names));
        Ok(Table::new(separator, names.iter().map(|name| name.trim().to_owned()).collect(), layout))
    }

    /// The table that `line` would be the header of.
    pub fn with_header(notation: &Notation, line: &str) -> Result<Table, ParseError> {
        let count = |&separator: &char| split(line, separator).len();
        let widest =
            SEPARATORS[..4].iter().copied().rev().max_by_key(count).filter(|widest| count(widest) > 1);
        let with = |separator| Table::with_names(notation, separator, &texts(&split(line, separator)));
        match widest {
            Some(separator) => with(separator),
            None if count(&' ') > 1 => with(' ').or_else(|_| with('\n')),
            None => with('\n'),
        }
    }

    /// The table without a header that `line` would be a row of, if it has a board or the flags say where one is.
    pub fn with_row(notation: &Notation, line: &str) -> Result<Option<Table>, ParseError> {
        let mut outcome = Ok(None);
        let mut separators: Vec<char> = SEPARATORS.into_iter().filter(|&char| line.contains(char)).collect();
        if notation.options.names_entry() {
            // A list of moves has spaces of its own.
            separators.retain(|&char| char != ' ' || notation.options.moves_column.is_none());
            separators.push('\n');
        }
        for separator in separators {
            let fields = split(line, separator);
            let names = vec![""; fields.len()];
            let layout = match Layout::from_flags(notation, &names) {
                Ok(None) => Layout::from_contents(notation, &names, &texts(&fields)),
                flagged => flagged,
            };
            let reads = layout
                .as_ref()
                .is_ok_and(|layout| layout.iter().any(|it| it.read(notation, &fields).is_ok()));
            let table = layout.map(|found| {
                found.map(|it| Table::new(separator, vec![String::new(); names.len()], Some(it)))
            });
            if reads {
                return table;
            }
            if matches!(outcome, Ok(None)) {
                outcome = table;
            }
        }
        outcome
    }

    /// Whether the names, or the flags, have said where the board is.
    pub fn has_layout(&self) -> bool {
        self.layout.is_some()
    }

    pub fn column_count(&self) -> usize {
        self.names.len()
    }

    /// Whether `line` has this table's columns.
    pub fn fits(&self, line: &str) -> bool {
        split(line, self.separator).len() == self.names.len()
    }

    /// Reads a row. A spreadsheet's empty row, or the header over again, gives nothing.
    pub fn read(&mut self, notation: &Notation, number: u64, line: &str) -> Option<Record> {
        let mut fields = split(line, self.separator);
        if fields.iter().all(|field| field.trim().is_empty()) && !self.is_empty_board(notation, &fields) {
            return None;
        }
        if self.has_header
            && fields.iter().map(|field| field.trim()).eq(self.names.iter().map(String::as_str))
        {
            return None;
        }
        while fields.len() > self.names.len() && fields.last().is_some_and(|last| last.trim().is_empty()) {
            fields.pop();
        }
        let entry = self.locate(notation, &fields, line).and_then(|layout| layout.read(notation, &fields));
        let mut record = Record::new(number, entry);
        if let (Ok(_), Some(Layout::Parts(parts)), false) = (&record.entry, &self.layout, self.shows_empties)
        {
            let tokens = || parts.iter().map(|&at| notation.token(&fields[at]));
            self.shows_empties = tokens().any(|token| token.rules_out_blanks());
            self.has_blanks |= tokens().any(|token| token == Token::Blank);
        }
        if notation.options.keep_fields {
            let used = self.layout.as_ref().map_or(&[][..], Layout::indices);
            let name = |at: usize| self.names.get(at).filter(|_| self.has_header).map(String::as_str);
            record.fields = (0..)
                .zip(&fields)
                .map(|(at, text)| Field::text(name(at), text, used.contains(&at)))
                .collect();
        }
        Some(record)
    }

    fn locate(&mut self, notation: &Notation, fields: &Fields, line: &str) -> Result<&Layout, ParseError> {
        // A field too many or too few shifts the cells, unless the board is a field by itself.
        let is_whole =
            |at: usize| at == 0 && self.separator != ',' || fields.get(at).is_some_and(|it| it.contains('/'));
        let may_differ = match self.layout {
            Some(Layout::Board(at)) => {
                is_whole(at) || fields.len() < self.names.len() || self.separator == ' '
            }
            Some(Layout::Parts(ref parts)) => {
                let ends_in_cells = parts.iter().max().is_some_and(|last| last + 1 == fields.len());
                ends_in_cells
                    && fields.len() < self.names.len()
                    && self.has_header
                    && parts.iter().all(|&at| notation.token(&fields[at]).is_known())
            }
            _ => false,
        };
        if fields.len() != self.names.len() && !may_differ {
            return Err(Problem::FieldCount { found: fields.len(), expected: self.names.len() }.into());
        }
        if self.layout.is_none() {
            let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
            self.layout = Layout::from_contents(notation, &names, &texts(fields))?;
        }
        self.layout.as_ref().ok_or_else(|| why_no_board(notation, line))
    }

    /// Whether a row whose `fields` are all blank is the empty board.
    fn is_empty_board(&self, notation: &Notation, fields: &Fields) -> bool {
        let cells = notation.game.cell_count();
        match self.layout {
            Some(Layout::Board(at)) => fields.get(at).is_some_and(|field| field.len() == cells),
            Some(Layout::Moves(_)) => false,
            _ => {
                !self.shows_empties
                    && fields.len() == self.names.len()
                    && (self.has_blanks || fields.len() == cells)
            }
        }
    }
}

fn texts<'a>(fields: &'a Fields) -> Vec<&'a str> {
    fields.iter().map(|field| &**field).collect()
}

/// The most telling reason why `line` holds no board.
pub(super) fn why_no_board(notation: &Notation, line: &str) -> ParseError {
    let whole = super::line::read(notation, line).err();
    if let Some(error) = whole.as_ref().filter(|error| error.is_near_miss()) {
        return error.clone();
    }
    for separator in SEPARATORS.into_iter().filter(|&char| line.contains(char)) {
        let fields = split(line, separator);
        let mut suspects = fields.iter().filter(|field| prose::resembles_board(notation, field));
        if let (Some(field), None) = (suspects.next(), suspects.next())
            && field.len() < line.len()
            && let Err(error) = super::read_field(notation, field)
        {
            return error;
        }
    }
    (whole.filter(|_| prose::resembles_board(notation, line)))
        .unwrap_or_else(|| Problem::NotABoard(line.into()).into())
}
