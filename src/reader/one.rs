//! A text that is one board: the argument of [`Board::parse`], a field of a row, or a string in JSON.

use serde::de::{Deserialize, Deserializer, Error};

use super::diagnosis::why_no_board;
use super::grid::start::starts_here;
use super::input::Input;
use super::json::board;
use super::json::parser::{Parser, budget, start_of_literal};
use super::json::tree::JsonNode;
use super::layout::GridStyle;
use super::record::RawRecord;
use super::source::TextSource;
use super::{error::InputError, prose};
use crate::game::{Board, Game};
use crate::notation::error::Problem;
use crate::notation::split::{SEPARATORS, split};
use crate::notation::symbol::Notation;
use crate::notation::{InputEntry, Options, ParseError, line, quick};

impl Board {
    /// Reads exactly one board, in any of the notations that people use.
    ///
    /// ```
    /// use noughts::{Board, Game};
    ///
    /// for text in ["xo..x....", r#"["XO "," X ","   "]"#, "[[1,-1,0],[0,1,0],[0,0,0]]", "X O .\n. X .\n. . ."] {
    ///     assert_eq!(Board::parse(Game::TIC_TAC_TOE, text)?.to_string(), "XO./.X./...");
    /// }
    /// # Ok::<(), noughts::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The text must hold one board of the game's size, with one possible reading, and no cell with both
    /// marks.
    pub fn parse(game: Game, text: &str) -> Result<Board, ParseError> {
        match quick::read_whole(game, text) {
            Some(board) => Ok(board),
            None => read(Notation::new(game, Options::default()), text)?.into_board(),
        }
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Board, D::Error> {
        let text = String::deserialize(deserializer)?;
        let (game, rows) = match text.split_once(':') {
            Some((name, rows)) => (name.parse().map_err(D::Error::custom)?, rows),
            None => (Game::TIC_TAC_TOE, &*text),
        };
        Board::parse(game, rows).map_err(D::Error::custom)
    }
}

/// Reads a board that is the whole of a field or a string. It may be a literal, or a grid among words.
pub fn read_field(notation: &Notation, text: &str) -> Result<InputEntry, ParseError> {
    if !notation.is_nested && (start_of_literal(notation, text).is_some() || text.contains('\n')) {
        return read(notation.nested(), text);
    }
    match line::read(notation, text) {
        Err(error) if !notation.is_nested && text.contains("\\n") => {
            read(notation.nested(), &text.replace("\\n", "\n")).or(Err(error))
        }
        entry => entry,
    }
}

/// Whether all of `text` is a board. Most words are too short to be worth the try.
pub fn is_board(notation: &Notation, text: &str) -> bool {
    (text.len() >= notation.game.cell_count() || text.contains(['/', '|', ',', ';', '\n', '\\']))
        && read_field(notation, text).is_ok()
}

/// The record of a line such as `XO./.X./... true`, in which one word is a board and no other looks so.
pub fn among_words(notation: &Notation, number: u64, line: &str, separator: char) -> Option<RawRecord> {
    let words = line.trim().contains(separator).then(|| split(line, separator))?;
    let mut boards = words.iter().enumerate().filter(|(_, word)| is_board(notation, word));
    let (place, board) = boards.next().filter(|_| boards.next().is_none())?;
    let mut record = RawRecord::new(number, read_field(notation, board));
    for (at, word) in words.iter().enumerate().take_while(|_| notation.options.keep_fields) {
        if !prose::is_filler(word) {
            record.fields.push_text(None, word, at == place);
        }
    }
    Some(record)
}

/// Reads the grid, the literal or the line that `text` has, among any words.
fn read(notation: Notation, text: &str) -> Result<InputEntry, ParseError> {
    let mut input = Input::new(notation, TextSource::of_text(text));
    while input.sink.count < 2 && input.pass_empty_lines() {
        let is_grid = !input.source.buffered().starts_with('{') && starts_here(&mut input, |_, _| false);
        if !(is_grid && GridStyle::default().read_next(&mut input)) {
            read_line(&mut input).map_err(InputError::into_parse_error)?;
        }
        input.blanks = 0;
    }
    if input.sink.count == 0 && !text.trim().is_empty() {
        return Err(Problem::NotABoard(text.into()).into());
    }
    only(input.sink.ready.into_iter().map(Ok).chain(input.source.finish().err().map(Err)))
}

/// Reads the literal that starts on the current line, or else that line.
fn read_line(input: &mut Input) -> Result<(), InputError> {
    let Input { notation, source, sink, .. } = input;
    let number = source.line();
    if let Some(start) = source.head().and_then(|head| start_of_literal(notation, head)) {
        let mut parser = Parser::new(source, start, budget(notation));
        parser.value("".into(), 0).map_err(|interruption| interruption.at(parser.line))?;
        sink.push(RawRecord::new(number, board::only_in(notation, JsonNode(&parser.nodes)).0));
        let (length, lines) = parser.commit(notation, sink);
        source.advance(length, lines);
        // Such things as `dtype=int8)` may follow, but a second board must not be lost.
        if source
            .peek(0)
            .is_some_and(|rest| !rest.contains(['[', '{']) && !prose::resembles_board(notation, rest))
        {
            source.skip(1);
        }
        return Ok(());
    }
    let Some(text) = source.peek(0) else { return Ok(()) };
    let among_words = || SEPARATORS.into_iter().find_map(|it| among_words(notation, number, text, it));
    if !prose::is_comment(notation, text) {
        let whole = line::read(notation, text).ok().map(|entry| RawRecord::new(number, Ok(entry)));
        match whole.or_else(among_words) {
            Some(record) => sink.push(record),
            None if prose::is_empty_row(text) || prose::is_remark(notation, text, true) => {}
            None => sink.push(RawRecord::new(number, Err(why_no_board(notation, text)))),
        }
    }
    source.skip(1);
    Ok(())
}

/// The entry of a text that should have one record.
pub fn only(
    mut records: impl Iterator<Item = Result<RawRecord, InputError>>,
) -> Result<InputEntry, ParseError> {
    let first = records.next().unwrap_or(Err(InputError::NoBoard(None)));
    let first = first.map_err(InputError::into_parse_error)?.entry?;
    match records.next().transpose().map_err(InputError::into_parse_error)? {
        None => Ok(first),
        Some(second) => Err(second.entry.err().unwrap_or_else(|| Problem::SeveralBoards.into())),
    }
}
