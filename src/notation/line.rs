//! A board written in one piece: `XO./.X./...`, `xo..x....`, `1 -1 0 0 1 0 0 0 0`.

use smallvec::{SmallVec, smallvec};

use super::error::{MAX_ROW_BYTES, Problem};
use super::split::{split, unquote};
use super::symbol::{Notation, Token, Tokens};
use super::{InputEntry, ParseError, quick};

/// The most text that a board may take for each cell, and beyond that. The largest board fits in the second,
/// so that its size can be named whatever the game.
const MAX_CELL_BYTES: usize = 64;
const MAX_STRAY_BYTES: usize = 1 << 17;

/// Reads `text`, all of which is one board.
pub fn read(notation: &Notation, text: &str) -> Result<InputEntry, ParseError> {
    let text = unquote(text);
    if notation.options.has_usual_cells()
        && let Some(board) = quick::read_whole(notation.game, text)
    {
        return Ok(InputEntry::Board(board));
    }
    let most = MAX_STRAY_BYTES + MAX_CELL_BYTES * notation.game.cell_count();
    if text.len() > most {
        return Err(Problem::TooLong {
            text: text.into(),
            what: "a board of this game",
            most,
            unit: "bytes",
        }
        .into());
    }
    if text.contains('/') && !notation.claims('/') {
        let is_closed = text.matches('/').count() == notation.height;
        let text = text.strip_suffix('/').filter(|_| is_closed).unwrap_or(text);
        return read_rows(notation, text.split('/'), Padding::Loose);
    }
    if text.contains("\\n") {
        return read_rows(notation, text.strip_suffix("\\n").unwrap_or(text).split("\\n"), Padding::Loose);
    }
    match [';', '|', '\t', ','].into_iter().find(|&char| text.contains(char) && !notation.claims(char)) {
        Some(separator) => read_separated(notation, text, separator),
        None => read_spaced(notation, text),
    }
}

/// Reads text whose `separator` stands between cells or between rows.
fn read_separated(notation: &Notation, text: &str, separator: char) -> Result<InputEntry, ParseError> {
    let parts = split(text, separator);
    if let Some(board) = quick::read_cells(notation, parts.iter().map(|part| &**part)) {
        return Ok(InputEntry::Board(board));
    }
    let cells: Tokens = parts.iter().map(|part| notation.token(part)).collect();
    let is_cell_count = cells.len() == notation.game.cell_count();
    // `X,O,X` is three cells, though padding would make three rows of it.
    let has_full_row = || parts.iter().any(|part| part.chars().count() >= notation.width.max(2));
    if is_cell_count
        || cells.iter().all(Token::is_known) && !(parts.len() == notation.height && has_full_row())
    {
        return notation.board(&cells);
    }
    if text.trim_start().starts_with(['"', '\'']) {
        return read_rows(notation, parts.iter().map(|part| &**part), Padding::Exact);
    }
    let rows: Vec<Tokens> = parts.iter().map(|part| row_cells(notation, part, Padding::Loose)).collect();
    notation.board_of_rows(&rows)
}

/// Reads text in which a space is an empty cell, or stands between cells or between rows.
fn read_spaced(notation: &Notation, text: &str) -> Result<InputEntry, ParseError> {
    let characters = notation.characters(text);
    let spaces_are_cells = !characters.iter().any(Token::rules_out_blanks);
    let is_packed = characters.len() == notation.game.cell_count() && characters.iter().all(Token::is_known);
    if is_packed && (spaces_are_cells || !characters.contains(&Token::Blank)) {
        return notation.board(&characters);
    }
    // Numbers joined with nothing between them: `1000-10000`.
    if text.contains("-1") && text.split("-1").all(|digits| digits.trim_matches(['0', '1']).is_empty()) {
        let numbers = text.split_inclusive(['0', '1']);
        return notation.board(&numbers.map(|number| notation.token(number)).collect::<Tokens>());
    }
    let words = text.split_whitespace();
    let cells: Tokens = words.clone().map(|word| notation.token(word)).collect();
    let rows: Vec<Tokens> = words.map(|word| notation.characters(word)).collect();
    let are_cells = cells.iter().all(Token::is_known);
    match rows.as_slice() {
        _ if are_cells && cells.len() == notation.game.cell_count() => notation.board(&cells),
        [word] => notation.board(word),
        [first, ..] if first.len() > 1 && rows.iter().all(|row| row.len() == first.len()) => {
            notation.board_of_rows(&rows)
        }
        _ if are_cells && !spaces_are_cells => notation.board(&cells),
        _ => notation.board(&characters),
    }
}

/// Whether spaces around a full row are cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Padding {
    /// They are, as inside quotes.
    Exact,
    /// They are not, as in `XO. / .X. / ...`.
    Loose,
}

/// Reads a board from the text of each row, and pads the short rows that have one reading.
pub fn read_rows<'a>(
    notation: &Notation,
    texts: impl Iterator<Item = &'a str> + Clone,
    padding: Padding,
) -> Result<InputEntry, ParseError> {
    if let Some(board) = quick::read_rows(notation, texts.clone()) {
        return Ok(InputEntry::Board(board));
    }
    let mut rows: SmallVec<[Tokens; 4]> =
        texts.clone().map(|text| row_cells(notation, text, padding)).collect();
    // A board that writes out an empty cell has lost no spaces, so its short row is mistyped.
    let is_trimmed = |row: &Tokens| row.len() <= notation.width && !row.iter().any(Token::rules_out_blanks);
    let may_pad = rows.len() == notation.height && rows.iter().all(is_trimmed);
    for (row, text) in rows.iter_mut().zip(texts).filter(|_| may_pad) {
        if row.len() < notation.width && row.iter().all(Token::is_known) {
            if let Some(readings) = short_row_readings(text, notation.width - row.len()) {
                return Err(Problem::ShortRow { row: text.into(), readings }.into());
            }
            row.resize(notation.width, Token::Blank);
        }
    }
    notation.board_of_rows(&rows)
}

/// Two readings of a row that lacks `missing` cells, if it has two: an editor trims the spaces at the end,
/// and a web page collapses each run of them.
fn short_row_readings(text: &str, missing: usize) -> Option<[String; 2]> {
    let dotted = text.replace(char::is_whitespace, ".");
    let gap = dotted.trim_end_matches('.').find('.').filter(|_| !dotted.contains(".."))?;
    let lost = ".".repeat(missing);
    Some([format!("{dotted}{lost}"), format!("{}{lost}{}", &dotted[..gap], &dotted[gap..])])
}

/// The cells of one row: a character each, or split by a separator.
pub fn row_cells(notation: &Notation, text: &str, padding: Padding) -> Tokens {
    if text.len() > MAX_ROW_BYTES {
        return smallvec![Token::Unknown(text.into())];
    }
    let characters = notation.characters(text);
    if characters.len() == notation.width && characters.iter().all(Token::is_known) {
        return characters;
    }
    if let Some(separator) =
        [',', '|'].into_iter().find(|&char| text.contains(char) && !notation.claims(char))
    {
        return text.split(separator).map(|part| notation.token(part)).collect();
    }
    let words: Tokens = text.split_whitespace().map(|word| notation.token(word)).collect();
    let is_spaced =
        words.len() == notation.width || words.len() > 1 && words.iter().any(Token::rules_out_blanks);
    if is_spaced && words.iter().all(Token::is_known) {
        return words;
    }
    let is_padded = padding == Padding::Loose && characters.len() > notation.width;
    let trimmed = notation.characters(text.trim());
    if is_padded && (trimmed.len() >= notation.width || trimmed.is_empty()) { trimmed } else { characters }
}
