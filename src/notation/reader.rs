//! Records from a stream: what each line starts, and which framing reads it.

use std::collections::VecDeque;
use std::io::Read;

use super::error::Problem;
use super::grid::Grids;
use super::row::{Row, Style, is_rule};
use super::source::Source;
use super::split::{ends_in_quotes, split};
use super::stream::{Literals, literal_start};
use super::symbol::{Notation, Token};
use super::table::{Table, why_no_board};
use super::{Entry, Field, Options, ParseError, ReadError, Record, line, prose};
use crate::game::Game;

/// How many lines of text may stand above the first board.
const MAX_HEADINGS: usize = 20;
/// How many lines a field in quotes may take.
const MAX_FIELD_LINES: usize = 1000;

/// Reads the boards of a file or a pipe, in any notation, in order and in constant memory.
///
/// It needs no buffered input. After a [`ReadError`] it yields nothing more.
pub struct Reader<R> {
    notation: Notation,
    source: Source<R>,
    /// Records that are read but not yet yielded.
    ready: VecDeque<Record>,
    record_count: usize,
    is_done: bool,
    /// The lines of text above the first record, with their numbers: titles, and perhaps a header.
    headings: Vec<(u64, String)>,
    /// The names that an ARFF file has declared so far.
    attributes: Vec<String>,
    table: Option<Table>,
    grids: Grids,
    literals: Literals,
    count: Option<Count>,
    /// How many empty lines stand just above the current one.
    blanks: usize,
    allows_fast_path: bool,
}

/// A judge's count of the boards that follow.
struct Count {
    line: u64,
    stated: usize,
    records_before: usize,
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let next = match self.read_canonical_line() {
            Some(record) => Some(Ok(record)),
            None => self.read_any().inspect_err(|_| self.is_done = true).transpose(),
        };
        self.record_count += 1;
        next
    }
}

impl<R: Read> Reader<R> {
    /// A reader of the boards of `game` in `input`.
    pub fn new(game: Game, options: Options, input: R) -> Self {
        Reader {
            allows_fast_path: options.is_plain() && !options.keep_fields,
            literals: Literals::new(game),
            notation: Notation::new(game, options),
            source: Source::new(input),
            ready: VecDeque::new(),
            record_count: 0,
            is_done: false,
            headings: Vec::new(),
            attributes: Vec::new(),
            table: None,
            grids: Grids::default(),
            count: None,
            blanks: 0,
        }
    }

    /// Whether more has arrived. If not, the next record may have to wait, so it is time to flush any output.
    pub fn has_buffered_input(&self) -> bool {
        /// So much text is not something that a person or a program waits for an answer to.
        const PLENTY: usize = 4096;
        let text = self.source.buffered();
        let is_content = |line: &str| !line.trim().is_empty() && !prose::is_comment(&self.notation, line);
        text.len() > PLENTY
            || !self.ready.is_empty()
            || self.source.has_ended()
            || text.split_inclusive('\n').any(|line| line.ends_with('\n') && is_content(line))
    }

    #[inline]
    fn read_canonical_line(&mut self) -> Option<Record> {
        let is_between_lines = self.ready.is_empty() && !self.literals.is_inside() && !self.is_done;
        if !self.allows_fast_path || !is_between_lines || self.record_count == 0 || self.has_header() {
            return None;
        }
        let bytes = self.source.buffered().as_bytes();
        let (board, length) = line::read_canonical(self.notation.game, bytes)?;
        if bytes.get(length) != Some(&b'\n') {
            return None;
        }
        let record = Record::new(self.source.line(), Ok(Entry::Board(board)));
        self.source.advance(length + 1, 1);
        self.blanks = 0;
        Some(record)
    }

    fn has_header(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.has_header)
    }

    fn read_any(&mut self) -> Result<Option<Record>, ReadError> {
        while self.ready.is_empty() && !self.is_done {
            if self.literals.is_inside() {
                self.literals.read_item(&self.notation, &mut self.source, &mut self.ready)?;
            } else if self.source.buffered().is_empty() && !self.source.fill() {
                self.finish()?;
            } else {
                self.read_line()?;
            }
        }
        Ok(self.ready.pop_front())
    }

    fn finish(&mut self) -> Result<(), ReadError> {
        self.is_done = true;
        self.source.finish()?;
        if self.record_count == 0 {
            let why = |text: &str| match Table::with_header(&self.notation, text) {
                Err(missing_column) => missing_column,
                Ok(_) => why_no_board(&self.notation, text),
            };
            return Err(ReadError::NoBoard(self.headings.first().map(|(line, text)| (*line, why(text)))));
        }
        self.check_count();
        Ok(())
    }

    fn check_count(&mut self) {
        if let Some(Count { line, stated, records_before }) = self.count.take() {
            let found = self.record_count - records_before;
            if found != stated {
                self.ready.push_back(Record::new(line, Err(Problem::Count { stated, found }.into())));
            }
        }
    }

    /// Reads whatever the current line starts.
    fn read_line(&mut self) -> Result<(), ReadError> {
        let blanks = std::mem::take(&mut self.blanks);
        // A JSON document may be one line of any length.
        if !self.source.line_is_within(Literals::LONG_LINE) || self.source.buffered().starts_with('{') {
            let start = literal_start(self.source.buffered());
            if let Some(start) = start.filter(|_| !self.has_header()) {
                return self.read_literal(start);
            }
        }
        let Some(text) = self.source.peek(0) else { return Ok(()) };
        if text.is_empty() || prose::is_comment(&self.notation, text) {
            self.blanks = if text.is_empty() { blanks + 1 } else { 0 };
            self.source.skip(1);
            return Ok(());
        }
        let text = text.to_owned();
        if text.trim_start().starts_with('@') && self.read_declaration(&text)? || self.read_table_row(&text) {
            return Ok(());
        }
        if self.notation.options.names_entry() {
            return match literal_start(&text).filter(|&start| text[..start].trim().is_empty()) {
                Some(start) if !self.starts_flagged_row(&text) => self.read_literal(start),
                _ => self.read_flagged(&text),
            };
        }
        let whole = line::read(&self.notation, &text);
        if self.read_count(&text, whole.is_ok()) || self.read_grid(&text, whole.is_ok(), blanks) {
            return Ok(());
        }
        if self.record_count == 0 && self.read_header(&text, whole.is_ok())? {
            return Ok(());
        }
        match whole {
            Ok(entry) => self.push_line(Ok(entry), &text),
            Err(_) if text.trim().is_empty() || is_rule(&text) && !text.contains('|') => self.source.skip(1),
            Err(_) => return self.read_words(&text),
        }
        Ok(())
    }

    fn push_line(&mut self, entry: Result<Entry, ParseError>, text: &str) {
        let mut record = Record::new(self.source.line(), entry);
        if self.notation.options.keep_fields {
            record.fields.push(Field::text(None, text, true));
        }
        self.ready.push_back(record);
        self.source.skip(1);
    }

    fn read_literal(&mut self, start: usize) -> Result<(), ReadError> {
        self.literals.read_value(&self.notation, &mut self.source, start, &mut self.ready)
    }

    /// Reads a line that is not just a board: a literal, a board among other fields, or text.
    fn read_words(&mut self, text: &str) -> Result<(), ReadError> {
        let literal = literal_start(text);
        let table = match literal {
            Some(start) if !prose::resembles_board(&self.notation, &text[..start]) => {
                let is_title = self.record_count == 0
                    && !text.contains(['"', '\'', ',', '='])
                    && text.contains(char::is_alphabetic)
                    && text.trim_end().ends_with([']', ')'])
                    && !prose::resembles_board(&self.notation, text)
                    && !text.contains("None");
                if !is_title && !prose::is_caption(text) {
                    return self.read_literal(start);
                }
                Ok(None)
            }
            _ => Table::with_row(&self.notation, text),
        };
        let error = match table {
            Ok(Some(table)) => {
                self.table = Some(table);
                self.push_table_row(text);
                return Ok(());
            }
            Ok(None) => why_no_board(&self.notation, text),
            Err(error) => error,
        };
        let is_prose = !error.is_near_miss() && !prose::resembles_board(&self.notation, text);
        if is_prose && self.record_count == 0 && self.headings.len() < MAX_HEADINGS {
            self.push_heading(text);
        } else if is_prose && prose::is_caption(text) || text.chars().all(|char| ",;\t ".contains(char)) {
            self.source.skip(1);
        } else {
            self.push_line(Err(error), text);
        }
        Ok(())
    }

    fn push_heading(&mut self, text: &str) {
        self.headings.push((self.source.line(), text.to_owned()));
        self.source.skip(1);
    }

    /// Reads a line of an ARFF header.
    fn read_declaration(&mut self, text: &str) -> Result<bool, ReadError> {
        let words = split(text, ' ');
        match (words[0].to_ascii_lowercase().as_str(), words.get(1)) {
            ("@relation", _) => (self.table, self.attributes) = (None, Vec::new()),
            ("@attribute", Some(name)) if self.attributes.len() < 1 << 17 => {
                self.attributes.push(name.split('{').next().unwrap_or_default().chars().take(200).collect());
            }
            ("@data", _) if !self.attributes.is_empty() => {
                let names: Vec<&str> = self.attributes.iter().map(String::as_str).collect();
                let table = Table::with_names(&self.notation, ',', &names);
                self.table = Some(table.map_err(|error| ReadError::Malformed(self.source.line(), error))?);
            }
            ("@data", _) => {}
            _ => return Ok(false),
        }
        self.source.skip(1);
        Ok(true)
    }

    /// Reads a row of the table under way, if the line is one.
    fn read_table_row(&mut self, text: &str) -> bool {
        let Some(table) = &self.table else { return false };
        // Without a header, a file may change its notation from line to line.
        let is_free = !table.has_header && !self.notation.options.names_entry();
        if is_free && (table.separator == ' ' || !table.fits(text) || literal_start(text).is_some()) {
            return false;
        }
        if is_free
            && let Some(record) =
                self.table.as_mut().and_then(|it| it.read(&self.notation, self.source.line(), text))
        {
            let is_other_notation = record.entry.is_err() && line::read(&self.notation, text).is_ok();
            if !is_other_notation {
                self.ready.push_back(record);
                self.source.skip(1);
            }
            return !is_other_notation;
        }
        if is_rule(text)
            && text.contains(['|', '+'])
            && self.record_count == 0
            && self.table.as_ref().is_some_and(|it| it.separator == '|')
        {
            self.source.skip(1);
        } else {
            self.push_table_row(text);
        }
        true
    }

    fn push_table_row(&mut self, text: &str) {
        let Some(table) = &mut self.table else { return };
        let mut joined = None;
        if ends_in_quotes(text, table.separator) {
            let closes = |text: &str| text.matches('"').count() % 2 == 1;
            let last =
                (1..MAX_FIELD_LINES).map_while(|ahead| self.source.peek(ahead).map(closes)).position(|it| it);
            joined = last.map(|last| {
                (0..last + 2).filter_map(|at| self.source.peek(at).map(str::to_owned)).collect::<Vec<_>>()
            });
        }
        // A stray quote must not swallow the rows after it.
        let joined = joined
            .map(|lines| (lines.join("\n"), lines.len()))
            .filter(|(text, _)| table.fits(text) && !ends_in_quotes(text, table.separator));
        let (text, line_count) = joined.as_ref().map_or((text, 1), |(text, count)| (text, *count));
        self.ready.extend(table.read(&self.notation, self.source.line(), text));
        self.source.skip(line_count);
    }

    /// Starts a table if the line is its header.
    fn read_header(&mut self, text: &str, is_board: bool) -> Result<bool, ReadError> {
        let Ok(table) = Table::with_header(&self.notation, text) else { return Ok(false) };
        let names = split(text, table.separator);
        // pandas names its columns 0, 1, 2, ..., which is also how numbered cells write the empty board.
        let numbers = names.iter().filter_map(|name| name.trim().parse::<usize>().ok());
        let counts_up = numbers.clone().count() >= self.notation.game.cell_count().max(4)
            && numbers.clone().zip(numbers.skip(1)).all(|(number, next)| next == number + 1);
        let is_prose =
            !is_board && !prose::resembles_board(&self.notation, text) && literal_start(text).is_none();
        if table.column_count() < 2
            || !counts_up && !is_prose
            || !is_board && !counts_up && !matches!(Table::with_row(&self.notation, text), Ok(None))
        {
            return Ok(false);
        }
        let Some(next) = self.next_content() else { return Ok(false) };
        let is_header = if counts_up {
            let row = split(&next, table.separator);
            let repeats = row.iter().zip(&names).any(|(cell, name)| {
                cell == name && name.trim().parse().is_ok_and(|number: usize| number > 2)
            });
            table.fits(&next) && !repeats
        } else {
            let is_row = |table: &Table| table.fits(&next) || ends_in_quotes(&next, table.separator);
            let has_cells = || {
                prose::resembles_board(&self.notation, &next)
                    || matches!(Table::with_row(&self.notation, &next), Ok(Some(_)))
            };
            let is_grid =
                || next.contains('|') && table.separator == '|' && Row::new(&self.notation, &next).is_clean();
            if table.separator == ' ' {
                table.has_layout()
                    && is_row(&table)
                    && matches!(Table::with_row(&self.notation, &next), Ok(Some(it)) if it.separator == ' ' && it.fits(text))
                    && literal_start(&next).is_none()
            } else {
                let is_next_header = || {
                    Table::with_header(&self.notation, &next).is_ok_and(|it| it.has_layout()) && !has_cells()
                };
                let is_plain_board = || {
                    line::read(&self.notation, &next).is_ok()
                        && table.column_count() < self.notation.game.cell_count()
                };
                !is_next_header()
                    && !is_plain_board()
                    && !is_grid()
                    && (table.has_layout() && next.contains(table.separator)
                        || is_row(&table) && has_cells() && literal_start(&next).is_none())
            }
        };
        if is_header {
            self.table = Some(table);
            self.source.skip(1);
        }
        Ok(is_header)
    }

    /// The next line after this one that is not blank, a comment or a table's rule.
    fn next_content(&mut self) -> Option<String> {
        for ahead in 1..MAX_HEADINGS {
            let text = self.source.peek(ahead)?;
            let is_filler =
                text.chars().all(|char| ",;\t ".contains(char)) || is_rule(text) && text.contains('|');
            if !is_filler && !prose::is_comment(&self.notation, text) {
                return Some(text.to_owned());
            }
        }
        None
    }

    /// Whether a line that starts with a bracket is a row of fields all the same.
    fn starts_flagged_row(&self, text: &str) -> bool {
        text.starts_with('[')
            && !text.contains('{')
            && [',', '\t', ';']
                .into_iter()
                .any(|char| split(text, char).iter().filter(|it| !it.trim().is_empty()).count() > 1)
    }

    /// Reads a line above or at the start of a table whose columns the flags name.
    fn read_flagged(&mut self, text: &str) -> Result<(), ReadError> {
        let reads =
            |table: &mut Table| table.read(&self.notation, 0, text).is_some_and(|it| it.entry.is_ok());
        let mut row = Table::with_row(&self.notation, text).ok().flatten();
        let has_entry = row.as_mut().is_some_and(reads);
        let resembles_board = prose::resembles_board(&self.notation, text);
        let next = if has_entry && !text.contains('8') || resembles_board && row.is_some() && !has_entry {
            None
        } else {
            self.next_content()
        };
        let numbers_columns =
            next.is_some() && has_entry && self.record_count == 0 && self.read_header(text, true)?;
        if numbers_columns {
            return Ok(());
        }
        if has_entry || row.is_some() && (resembles_board || self.record_count > 0) {
            self.table = row;
            self.push_table_row(text);
            return Ok(());
        }
        match Table::with_header(&self.notation, text) {
            Ok(table)
                if row.is_none()
                    || next.is_some_and(|next| {
                        table.fits(&next)
                            && Table::with_header(&self.notation, text).is_ok_and(|mut it| {
                                it.read(&self.notation, 0, &next).is_some_and(|it| it.entry.is_ok())
                                    || prose::resembles_board(&self.notation, &next)
                            })
                    }) =>
            {
                self.table = Some(table);
                self.source.skip(1);
            }
            Err(error) if resembles_board || self.headings.len() >= MAX_HEADINGS => {
                let header = self
                    .headings
                    .last()
                    .and_then(|(line, text)| Some((*line, Table::with_header(&self.notation, text).err()?)));
                let (line, error) = header.unwrap_or((self.source.line(), error));
                return Err(ReadError::Malformed(line, error));
            }
            _ if self.headings.len() >= MAX_HEADINGS => {
                self.push_line(Err(why_no_board(&self.notation, text)), text)
            }
            _ => self.push_heading(text),
        }
        Ok(())
    }

    /// Reads a judge's count of boards, if the line is one.
    fn read_count(&mut self, text: &str, is_board: bool) -> bool {
        let is_due = self.count.as_ref().map_or(0, |count| count.records_before.saturating_add(count.stated))
            == self.record_count;
        let digits = text.trim();
        let is_number =
            digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits == "0" || !digits.starts_with('0'));
        let Some(stated) = digits.parse().ok().filter(|_| is_due && is_number && !is_board) else {
            return false;
        };
        if digits.len() > 4
            && digits.len() + 1 >= self.notation.game.cell_count()
            && self.notation.game.cell_count() > 4
            && digits.len() > 7
        {
            return false;
        }
        if digits.len() == self.notation.width || digits.len() > 2 {
            // It may be the first row of a grid of digits.
            let mut rows = 1;
            let mut has_digits = true;
            while rows < 4096
                && let Some(next) = self.source.peek(rows).filter(|next| next.trim().len() == digits.len())
            {
                has_digits &= next.trim().bytes().all(|byte| byte.is_ascii_digit());
                rows += 1;
            }
            let is_whole =
                rows < 4096 && rows % self.notation.height == 0 && digits.len() == self.notation.width;
            if is_whole || rows > 1 && has_digits && rows != stated * self.notation.height + 1 {
                return false;
            }
        }
        self.count = Some(Count { line: self.source.line(), stated, records_before: self.record_count });
        self.source.skip(1);
        true
    }

    /// Reads a grid, or the border above one, if the line starts one. It `is_board` if it could stand alone.
    fn read_grid(&mut self, text: &str, is_board: bool, blanks: usize) -> bool {
        let notation = &self.notation;
        let row = Row::new(notation, text);
        let is_packed_board = is_board
            && (row.style == Style::Packed || notation.height == 1 || row.cells.len() > notation.width + 3);
        if is_rule(text) && !(row.unknown_count() == 0 && row.cells.len() == notation.width && !is_board) {
            let is_row = |next: &str| {
                let row = Row::new(notation, next);
                row.is_clean()
                    && !is_rule(next)
                    && !next.trim().is_empty()
                    && row.style != Style::Packed
                    && row.cells.len() <= notation.width + 3
            };
            let is_border = !is_board
                && text.contains('|')
                && !text.contains('/')
                && self.source.peek(1).is_some_and(is_row)
                || is_board && notation.height > 1 && self.source.peek(1).is_some_and(is_row);
            if is_border {
                self.source.skip(1);
            }
            return is_border;
        }
        let is_mistyped = !is_board
            && row.cells.len() == notation.width
            && row.style != Style::Listed
            && 2 * row.unknown_count() < row.cells.len();
        let has_lines = self.record_count > 0 && !self.grids.have_begun();
        let is_list = row.style == Style::Listed;
        if is_packed_board
            || !row.is_clean() && !is_mistyped
            || is_list
                && (has_lines
                    || row.cells.len() != notation.width
                    || notation.height == 1
                    || notation.width == 1)
        {
            return false;
        }
        if text.trim().is_empty()
            && row.style == Style::Packed
            && (text.len() != notation.width || self.grids.show_empties())
        {
            return false;
        }
        // A long line is a board of another size, unless the lines below make a square of it.
        let width = row.cells.len();
        let is_long = width >= notation.game.cell_count() && width > notation.width + 3
            || has_lines && width > notation.width && row.style == Style::Packed;
        if is_long && (self.record_count > 0 || width > 256) {
            return false;
        }
        let (is_clean, starts_blank) = (row.is_clean(), text.trim().is_empty());
        let is_only_separators =
            row.style == Style::Separated && row.cells.iter().all(|it| *it == Token::Blank);
        let grid = self.grids.gather(notation, &mut self.source, row, blanks);
        let is_alone = grid.height() == 1 && !grid.has_rules && notation.height > 1;
        let is_stray_blank = (starts_blank || is_only_separators)
            && grid.height() != notation.height
            && (grid.is_blank() || grid.height() == notation.height + 1);
        let is_no_grid = is_long && grid.height() != width
            || is_alone && (is_board || is_list || !is_clean || width != notation.width)
            || is_list && grid.height() < notation.height && !self.grids.have_begun();
        if is_stray_blank || is_no_grid {
            return false;
        }
        let (line, line_count) = (self.source.line(), grid.line_count);
        self.ready.push_back(Record::new(line, self.grids.read(notation, grid)));
        self.source.skip(line_count);
        true
    }
}
