//! A text that is one board: the argument of [`Board::parse`], a field of a row, or a string in JSON.

use serde::de::{Deserialize, Deserializer, Error};

use super::grid::Grids;
use super::lines::SingleLines;
use super::source::TextSource;
use super::{Input, InputError, RawRecord, json, sniff};
use crate::game::{Board, Game};
use crate::notation::error::Problem;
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
    if !notation.is_nested && (text.trim_start().starts_with(['[', '{', '(']) || text.contains('\n')) {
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

/// Reads the grid, the literal or the line that `text` has, among any words.
fn read(notation: Notation, text: &str) -> Result<InputEntry, ParseError> {
    let (mut input, mut lines) = (Input::new(notation, TextSource::of_text(text)), SingleLines::default());
    lines.allows_prose = true;
    while input.sink.count < 2 && input.pass_empty_lines() {
        let step = if input.literals.is_inside() {
            json::read_item(&mut input)
        } else if !input.source.buffered().starts_with('{') && sniff::grid::starts_here(&mut input) {
            Grids::default().read_next(&mut input)
        } else {
            lines.read_next(&mut input)
        };
        step.map_err(InputError::into_parse_error)?;
        input.blanks = 0;
    }
    if input.sink.count == 0 && !text.trim().is_empty() {
        return Err(Problem::NotABoard(text.into()).into());
    }
    only(input.sink.ready.into_iter().map(Ok).chain(input.source.finish().err().map(Err)))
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
