//! The columns of a sheet, as one of its rows shows them.

use std::borrow::Cow;

use super::{MAX_LINES, columns};
use crate::notation::error::Problem;
use crate::notation::split::{SEPARATORS, split, unquote};
use crate::notation::symbol::{Notation, Token};
use crate::notation::{Dialect, MoveFormat, ParseError, parse_moves};
use crate::reader::input::Input;
use crate::reader::layout::{Placement, Rows, Sheet};
use crate::reader::prose;
use crate::reader::sheet::texts;

/// The separator of a sheet that has one column.
pub const WHOLE_LINE: char = '\n';
/// How many separators and spaces the first line of a sheet may have, beside those of its cells.
const MAX_SEPARATORS: usize = 1 << 15;

/// The placement that the flags or the names of `sheet` give. It is an error if a flag names a column that it lacks.
pub fn named_placement(notation: &Notation, sheet: &Sheet) -> Result<Option<Placement>, ParseError> {
    let names = texts(&sheet.names);
    let by_names = || sheet.has_header.then(|| columns::by_names(notation, &names))?;
    Ok(Placement::from_options(notation, &names)?.or_else(by_names))
}

/// The rows of `sheet`, with their entry where the fields of `line` have it if nothing else says.
pub fn rows_of(notation: &Notation, sheet: &Sheet, line: &str) -> Result<Option<Rows>, ParseError> {
    let placement = match (named_placement(notation, sheet)?, sheet.fields(line)) {
        (None, fields) if fields.len() == sheet.names.len() => {
            columns::by_contents(notation, &texts(&sheet.names), &texts(&fields))?
        }
        (named, _) => named,
    };
    Ok(placement.map(|placement| Rows { sheet: sheet.clone(), placement }))
}

/// The rows without a header that `line` would be one of, if it has a board or the options say where one is.
pub fn of_row(notation: &Notation, line: &str) -> Result<Option<Rows>, ParseError> {
    of_fields(notation, line, has_moves_alone(notation, line))
}

/// The same for the current line, `text`. The lines below show whether a list of moves is one field or several.
pub fn of_first_row(input: &mut Input, text: &str) -> Result<Option<Rows>, ParseError> {
    let is_one_field = has_moves_alone(&input.notation, text) && !starts_table_of_games(input, text)?;
    let rows = of_fields(&input.notation, text, is_one_field).unwrap_or_default();
    Ok(rows.filter(|rows| rows.has_entry(&input.notation, text) && !may_be_shifted(input, rows, text)))
}

/// Whether the field before the cells in `text` may be a mistyped cell, since the row below has one there. The last
/// of the cells would then be a label.
fn may_be_shifted(input: &mut Input, Rows { sheet, placement }: &Rows, text: &str) -> bool {
    let Input { notation, source, .. } = input;
    let (Placement::Parts(parts), None) = (placement, notation.options.entry_columns()) else { return false };
    let is_cell_in = |line: &str, at: usize| {
        sheet.fields(line).get(at).is_some_and(|it| matches!(notation.token(it), Token::Number(-1..=2)))
    };
    let is_unknown =
        |&at: &usize| !notation.token(&sheet.fields(text)[at]).is_known() && is_cell_in(text, parts[0]);
    parts[0]
        .checked_sub(1)
        .filter(is_unknown)
        .is_some_and(|at| source.peek(1).is_some_and(|below| is_cell_in(below, at)))
}

fn of_fields(notation: &Notation, line: &str, is_one_field: bool) -> Result<Option<Rows>, ParseError> {
    check_width(notation, line)?;
    let mut separators: Vec<char> = SEPARATORS.into_iter().filter(|&char| line.contains(char)).collect();
    if notation.options.entry_columns().is_some() {
        separators.insert(if is_one_field { 0 } else { separators.len() }, WHOLE_LINE);
    }
    let mut outcome = Ok(None);
    for separator in separators {
        let names = vec![String::new(); split(line, separator).len()];
        let rows = rows_of(notation, &Sheet { separator, is_arff: false, names, has_header: false }, line);
        if matches!(&rows, Ok(Some(rows)) if rows.has_entry(notation, line)) {
            return rows;
        }
        if matches!(outcome, Ok(None)) {
            outcome = rows;
        }
    }
    outcome
}

/// Whether `line` has an entry among its fields, with no header to go by.
pub fn is_row(notation: &Notation, line: &str) -> bool {
    matches!(of_row(notation, line), Ok(Some(rows)) if rows.has_entry(notation, line))
}

/// Whether `rows` may be blank throughout: the `first` leaves its empty cells so, and has nothing beside its cells.
pub fn has_blank_boards(notation: &Notation, rows: &Rows, first: &str) -> bool {
    let (Placement::Parts(parts), fields) = (&rows.placement, rows.sheet.fields(first)) else { return false };
    let mut cells = parts.iter().filter_map(|&at| fields.get(at)).map(|field| notation.token(field));
    let is_filled = |field: &&Cow<str>| !field.trim().is_empty();
    let filled_cells = parts.iter().filter_map(|&at| fields.get(at)).filter(is_filled).count();
    fields.iter().filter(is_filled).count() == filled_cells
        && !cells.clone().any(|cell| cell.rules_out_blanks())
        && (fields.len() == notation.game.cell_count() || cells.any(|cell| cell == Token::Blank))
}

/// Refuses a line that would split into far more columns than any sheet has, before the work of splitting it.
pub fn check_width(notation: &Notation, line: &str) -> Result<(), ParseError> {
    let most = MAX_SEPARATORS + 4 * notation.game.cell_count();
    let count = || line.bytes().filter(|&byte| SEPARATORS.contains(&char::from(byte))).count();
    let too_long =
        || Problem::TooLong { text: line.into(), what: "the first row of a table", most, unit: "separators" };
    if line.len() > most && count() > most { Err(too_long().into()) } else { Ok(()) }
}

/// Whether the separators in `line` would be those of a list of moves. A string of moves, `4453`, needs none.
fn has_moves_alone(notation: &Notation, line: &str) -> bool {
    let (game, format) = (notation.game, notation.options.move_format);
    let largest = match format {
        Some(MoveFormat::Cell | MoveFormat::Cell0) => game.cell_count(),
        Some(MoveFormat::Column0) => game.cols() - 1,
        _ => game.cols().max(game.rows()),
    };
    let is_string = |digits: &str| {
        digits.len() > 1
            && (digits.starts_with('0') || !digits.parse().is_ok_and(|number: usize| number <= largest))
    };
    let has_string = (game.has_gravity() || game.cols() <= 9)
        && line.split(|char: char| !char.is_ascii_digit()).any(is_string);
    notation.options.moves_column.is_some() && !unquote(line).contains(['"', '\t']) && !has_string
}

/// Whether `text`, such as `2 3 1`, is a game of one move and its labels, and not a game of three moves. It is if a
/// row below has a string of moves. If all rows have the same two or three numbers, only a flag can tell.
fn starts_table_of_games(input: &mut Input, text: &str) -> Result<bool, ParseError> {
    let Input { notation, source, .. } = input;
    let count = |line: &str| line.split(SEPARATORS).filter(|field| !field.is_empty()).count();
    let (fields, moves) = (count(text), parse_moves(notation.game, text, notation.options.move_format));
    if notation.options.dialect == Some(Dialect::Lines)
        || fields < 2
        || !moves.is_ok_and(|moves| moves.len() == fields)
    {
        return Ok(false);
    }
    for ahead in 1..=MAX_LINES {
        match source.peek(ahead) {
            Some(below) if prose::is_empty_row(below) || prose::is_comment(notation, below) => {}
            Some(below) if count(below) != fields => return Ok(false),
            Some(below) if !has_moves_alone(notation, below) => return Ok(true),
            _ => {}
        }
    }
    let may_be_table =
        fields <= 3 && !text.contains(|char: char| char.is_alphabetic() || "\"[".contains(char));
    match notation.options.dialect {
        None if may_be_table => Err(Problem::GameOrColumns(text.into()).into()),
        _ => Ok(may_be_table),
    }
}
