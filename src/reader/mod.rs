//! Reads boards from files and pipes: lines, grids, CSV, ARFF, JSON and JSON Lines, plain or gzipped.
//!
//! A [`Reader`] gives a [`Record`] for each place that holds a board or was meant to, so nothing is lost in
//! silence. It takes a text as its [`Options`] say, and otherwise in the usual way.
//!
//! ```
//! use noughts::Game;
//! use noughts::reader::{Options, Reader};
//!
//! let file = "name,board\ncorner,R../.../...\ntypo,R?./.../...\nreply,R../.Y./...\n";
//! let mut options = Options::default();
//! options.symbols = Some("R,Y,.".parse()?);
//!
//! let (mut boards, mut bad_lines) = (Vec::new(), Vec::new());
//! for record in Reader::new(Game::TIC_TAC_TOE, options, file.as_bytes()) {
//!     let record = record?;
//!     match record.board() {
//!         Ok(board) => boards.push(board.to_string()),
//!         Err(_) => bad_lines.push(record.line),
//!     }
//! }
//! assert_eq!(boards, ["X../.../...", "X../.O./..."]);
//! assert_eq!(bad_lines, [3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

//   the start of the input, flags --> sniff --> Layout --> a strict reader --> records
//                                                 |
//                                                 +--> opinion: may stop the run, and never changes the layout
//
// decode, source, input       bytes -> text -> bounded lines
// reading, meaning, layout    what the flags say, and what is decided of the input
// sniff                       all the guessing, from names and spelling
// grid, lines, sheet, json    a reader for each dialect
// one                         a text or a field that is one board
// label                       what the labels beside a board say
// record                      the records, and what was skipped

mod count;
mod decode;
mod diagnosis;
mod error;
mod grid;
mod input;
mod json;
pub(crate) mod label;
pub(crate) mod layout;
mod lines;
pub(crate) mod meaning;
mod one;
pub(crate) mod opinion;
mod placement;
mod prose;
pub(crate) mod reading;
pub(crate) mod record;
pub(crate) mod sample;
mod sheet;
pub(crate) mod sniff;
pub(crate) mod source;
#[cfg(test)]
mod tests;

use std::io::Read;

pub use error::InputError;
use grid::start::starts_among_lines;
use input::Input;
use json::parser::start_of_literal;
use layout::{Above, Holder, Layout};
use reading::Reading;
use record::RawRecord;
pub use record::{Field, Record, Skipped};
use source::TextSource;

use crate::game::Game;
use crate::notation::symbol::Notation;
pub use crate::notation::{
    Columns, Dialect, InputEntry, MoveFormat, OptionError, Options, Order, Symbols, TextEncoding,
};
use crate::notation::{ParseError, parse_moves};

/// Reads the boards of a file or a pipe, in order and in constant memory.
///
/// It buffers its input itself. After an error of its own, as opposed to one in a record, it yields nothing.
pub struct Reader<'a> {
    input: Input<'a>,
    /// It is sniffed when the first record is asked for.
    layout: Option<Layout>,
    /// How many of the lines above the records have been passed.
    passed: usize,
    is_spent: bool,
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_raw()?.map(RawRecord::into_record))
    }
}

impl<'a> Reader<'a> {
    /// A reader of the boards of `game` in `input`.
    pub fn new(game: Game, options: Options, input: impl Read + Send + 'a) -> Self {
        let source = TextSource::of_bytes(input, options.encoding);
        Reader::of_source(Notation::new(game, options), source)
    }

    fn of_source(notation: Notation, source: TextSource<'a>) -> Self {
        Reader { input: Input::new(notation, source), layout: None, passed: 0, is_spent: false }
    }

    /// What has been passed over so far.
    pub fn skipped(&self) -> &Skipped {
        &self.input.sink.skipped
    }

    /// Whether more has arrived. If not, the next record may have to wait, so it is time to flush any output.
    pub fn has_buffered_input(&self) -> bool {
        /// So much text is not something that a person or a program waits for an answer to.
        const PLENTY: usize = 4096;
        let Input { notation, source, sink, .. } = &self.input;
        let is_content = |line: &str| !line.trim().is_empty() && !prose::is_comment(notation, line);
        source.buffered().len() > PLENTY
            || !sink.ready.is_empty()
            || source.has_ended()
            || source.buffered().split_inclusive('\n').any(|line| line.ends_with('\n') && is_content(line))
    }

    #[inline]
    pub(crate) fn next_raw(&mut self) -> Option<Result<RawRecord, InputError>> {
        while self.input.sink.ready.is_empty() && !self.is_spent {
            if let Err(error) = self.step() {
                self.is_spent = true;
                self.input.sink.ready.clear();
                return Some(Err(error));
            }
        }
        self.input.sink.ready.pop_front().map(Ok)
    }

    /// Accounts for the next piece of the input, whatever it is.
    fn step(&mut self) -> Result<(), InputError> {
        let input = &mut self.input;
        let Some(layout) = &mut self.layout else {
            self.layout = Some(sniff::layout(input)?);
            return Ok(());
        };
        if !input.pass_empty_lines() {
            self.is_spent = true;
            input.source.finish()?;
            if input.sink.count == 0 {
                return Err(InputError::NoBoard(None));
            }
            count::check(input);
            return Ok(());
        }
        let above = layout.above.get(self.passed).filter(|(line, _)| *line <= input.source.line());
        self.passed += usize::from(above.is_some());
        match (above, &layout.rows) {
            _ if !input.entered.is_empty() => read_json(&mut layout.json, input, 0)?,
            // A broken record above it has taken this line with it.
            (Some((line, _)), _) if *line < input.source.line() => return Ok(()),
            (Some((_, Above::Title)), _) => input.skip_line(),
            (Some((_, Above::Header)), _) => input.source.skip(1),
            (Some((_, Above::Count)), _) | (None, None) if count::read(input) => {}
            (_, Some(rows)) => rows.read_next(input, layout.has_blank_boards),
            _ if (layout.dialect == Dialect::Grids || starts_among_lines(input))
                && layout.grids.read_next(input) => {}
            _ => match input.source.head().and_then(|head| start_of_literal(&input.notation, head)) {
                Some(start) => read_json(&mut layout.json, input, start)?,
                None => lines::read_next(layout, input),
            },
        }
        input.blanks = 0;
        Ok(())
    }
}

/// Reads the value that lies `start` bytes ahead. If it has the first record, that settles the `holder`.
fn read_json(holder: &mut Option<Holder>, input: &mut Input, start: usize) -> Result<(), InputError> {
    if holder.is_none() {
        *holder = sniff::json::holder(input, start)?;
    }
    let holder = match holder {
        Some(holder) => holder,
        None => &sniff::json::of_flags(&input.notation),
    };
    if input.entered.is_empty() {
        json::read_value(holder, input, start)
    } else {
        json::read_item(holder, input)
    }
}

/// Reads exactly one record, as a [`Reader`] would. A double mark is no error.
///
/// # Errors
///
/// The text must hold one board of the game's size, with one possible reading.
pub fn parse_entry(game: Game, text: &str, options: &Options) -> Result<InputEntry, ParseError> {
    opinion::with_advice(&Reading::new(game, options.clone()), |reading| read_entry(reading, text))
}

/// Reads a game's record, such as `1 1, 2 2` or `4453`. Whether its moves are legal is for the rules to say.
///
/// # Errors
///
/// The text must be a list of moves, with one possible reading.
pub fn parse_move_list(game: Game, text: &str, options: &Options) -> Result<InputEntry, ParseError> {
    opinion::with_advice(&Reading::new(game, options.clone()), |reading| read_move_list(reading, text))
}

/// As [`parse_entry`], with no search for advice.
pub(crate) fn read_entry(reading: &Reading, text: &str) -> Result<InputEntry, ParseError> {
    let Reading { game, ref options, .. } = *reading;
    if options.has_usual_cells()
        && options.entry_columns().is_none()
        && let Some(board) = crate::notation::quick::read_whole(game, text)
    {
        return Ok(InputEntry::Board(board));
    }
    let mut reader = Reader::of_source(Notation::new(game, options.clone()), TextSource::of_text(text));
    one::only(std::iter::from_fn(|| reader.next_raw()))
}

/// As [`parse_move_list`], with no search for advice.
pub(crate) fn read_move_list(reading: &Reading, text: &str) -> Result<InputEntry, ParseError> {
    parse_moves(reading.game, text, reading.options.move_format).map(InputEntry::Moves)
}
