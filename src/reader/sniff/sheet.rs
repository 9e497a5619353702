//! The columns of a sheet, as one of its rows shows them.

use super::{MAX_LINES, columns};
use crate::notation::error::Problem;
use crate::notation::split::{SEPARATORS, split, unquote};
use crate::notation::symbol::{Notation, Token};
use crate::notation::{Dialect, MoveFormat, ParseError, parse_moves};
use crate::reader::layout::Sheet;
use crate::reader::placement::Placement;
use crate::reader::sheet::texts;
use crate::reader::{Input, prose};

/// The separator of a sheet that has one column.
pub const WHOLE_LINE: char = '\n';
/// How many separators and spaces the first line of a sheet may have, beside those of its cells.
const MAX_SEPARATORS: usize = 1 << 15;

/// The sheet with these `names`. It is an error if the options name a column that is not among them.
pub fn with_names(notation: &Notation, separator: char, names: &[&str]) -> Result<Sheet, ParseError> {
    let has_header = names.iter().any(|name| !name.is_empty());
    let by_names = || has_header.then(|| columns::by_names(notation, names))?;
    let placement = Placement::from_options(notation, names)?.or_else(by_names);
    let names = names.iter().map(|name| name.trim().to_owned()).collect();
    Ok(Sheet { separator, is_arff: false, names, has_header, placement })
}

/// Where the entry of `sheet` is, by the fields of `line` if nothing else says.
pub fn placement_in(notation: &Notation, sheet: &Sheet, line: &str) -> Result<Option<Placement>, ParseError> {
    let fields = sheet.fields(line);
    if sheet.placement.is_some() || fields.len() != sheet.names.len() {
        return Ok(sheet.placement.clone());
    }
    columns::by_contents(notation, &texts(&sheet.names), &texts(&fields))
}

/// The sheet without a header that `line` would be a row of, if it has a board or the options say where one is.
pub fn of_row(notation: &Notation, line: &str) -> Result<Option<Sheet>, ParseError> {
    of_fields(notation, line, has_moves_alone(notation, line))
}

/// The same for the current line, `text`. The lines below show whether a list of moves is one field or several.
pub fn of_first_row(input: &mut Input, text: &str) -> Option<Sheet> {
    let is_one_field = has_moves_alone(&input.notation, text) && !starts_table_of_games(input, text);
    let sheet = of_fields(&input.notation, text, is_one_field).ok()??;
    (!may_be_shifted(input, &sheet, text)).then_some(sheet)
}

/// Whether the field before the cells in `text` may be a mistyped cell, since the row below has one there. The last
/// of the cells would then be a label.
fn may_be_shifted(input: &mut Input, sheet: &Sheet, text: &str) -> bool {
    let Input { notation, source, .. } = input;
    let Some(Placement::Parts(parts)) =
        sheet.placement.as_ref().filter(|_| notation.options.entry_columns().is_none())
    else {
        return false;
    };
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

fn of_fields(notation: &Notation, line: &str, is_one_field: bool) -> Result<Option<Sheet>, ParseError> {
    check_width(notation, line)?;
    let mut separators: Vec<char> = SEPARATORS.into_iter().filter(|&char| line.contains(char)).collect();
    if notation.options.entry_columns().is_some() {
        separators.insert(if is_one_field { 0 } else { separators.len() }, WHOLE_LINE);
    }
    let mut outcome = Ok(None);
    for separator in separators {
        let sheet =
            with_names(notation, separator, &vec![""; split(line, separator).len()]).and_then(|sheet| {
                let placement = placement_in(notation, &sheet, line)?;
                Ok(placement.is_some().then_some(Sheet { placement, ..sheet }))
            });
        if matches!(&sheet, Ok(Some(sheet)) if sheet.has_entry(notation, line)) {
            return sheet;
        }
        if matches!(outcome, Ok(None)) {
            outcome = sheet;
        }
    }
    outcome
}

/// Whether `line` has an entry among its fields, with no header to go by.
pub fn is_row(notation: &Notation, line: &str) -> bool {
    matches!(of_row(notation, line), Ok(Some(sheet)) if sheet.has_entry(notation, line))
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
/// row below has a string of moves, or if all have the same two or three fields.
fn starts_table_of_games(input: &mut Input, text: &str) -> bool {
    let Input { notation, source, .. } = input;
    let count = |line: &str| line.split(SEPARATORS).filter(|field| !field.is_empty()).count();
    let (fields, moves) = (count(text), parse_moves(notation.game, text, notation.options.move_format));
    if notation.options.dialect == Some(Dialect::Lines)
        || fields < 2
        || !moves.is_ok_and(|moves| moves.len() == fields)
    {
        return false;
    }
    for ahead in 1..=MAX_LINES {
        match source.peek(ahead) {
            Some(below) if prose::is_empty_row(below) || prose::is_comment(notation, below) => {}
            Some(below) if count(below) != fields => return false,
            Some(below) if !has_moves_alone(notation, below) => return true,
            _ => {}
        }
    }
    fields <= 3 && !text.contains(['"', '['])
}
