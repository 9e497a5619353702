//! What a file cannot say about itself, and the user says for it.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use encoding_rs::Encoding;
use strum::VariantArray;

use crate::hint::Setting;
use crate::text::Escaped;

/// What a text cannot say about itself. Each setting parses from the value of the command's flag of that name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The kind of file, if its start should not decide.
    pub dialect: Option<Dialect>,
    /// The encoding of a file that has no byte-order mark, if it is not UTF-8.
    pub encoding: Option<TextEncoding>,
    /// The column that holds the whole board.
    pub board_column: Option<Columns>,
    /// The columns that hold a cell each, or a row each.
    pub cell_columns: Option<Columns>,
    /// The column that holds a game's moves, or those that hold one each. A board's columns go before it.
    pub moves_column: Option<Columns>,
    /// Columns that are never a cell or the board.
    pub label_column: Option<Columns>,
    /// What stands for X, for O and for an empty cell.
    pub symbols: Option<Symbols>,
    /// The order in which cells are listed, which is usually row by row.
    pub order: Option<Order>,
    /// How moves are written.
    pub move_format: Option<MoveFormat>,
    /// Whether records keep their fields.
    pub keep_fields: bool,
}

impl Options {
    /// The columns that are said to hold the entry, and the setting that says so.
    pub(crate) fn entry_columns(&self) -> Option<(Setting, &Columns)> {
        (self.board_column.as_ref().map(|columns| (Setting::BoardColumn, columns)))
            .or(self.cell_columns.as_ref().map(|columns| (Setting::CellColumns, columns)))
            .or(self.moves_column.as_ref().map(|columns| (Setting::MovesColumn, columns)))
    }

    pub(crate) fn order(&self) -> Order {
        self.order.unwrap_or_default()
    }

    /// Whether letters have their usual meaning and order.
    pub(crate) fn has_usual_cells(&self) -> bool {
        self.symbols.is_none() && self.order() == Order::Rows
    }
}

/// Why some text is not a value of a setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, not {}", Escaped::quoted(.found))]
pub struct OptionError {
    found: String,
    expected: String,
}

fn refuse(found: &str, expected: &str) -> OptionError {
    OptionError { found: found.to_owned(), expected: expected.to_owned() }
}

fn choose<T: VariantArray + Copy + fmt::Display>(text: &str) -> Result<T, OptionError> {
    let names: Vec<String> = T::VARIANTS.iter().map(T::to_string).collect();
    let chosen = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    let expected = || format!("{} or {}", names[..names.len() - 1].join(", "), names[names.len() - 1]);
    chosen.map(|at| T::VARIANTS[at]).ok_or_else(|| refuse(text, &expected()))
}

/// Columns of a table or keys of an object, by name or by number from 1: `board`, `2-10`, `TL,TM,TR`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(pub(crate) String);

impl Columns {
    /// Their indices among columns with these `names`, or the one that is not there.
    pub(crate) fn positions(&self, names: &[&str]) -> Result<Vec<usize>, &str> {
        // A name may hold a comma or a dash itself, so only the header can tell it from a list or a range.
        if let Some(index) = position(&self.0, names) {
            return Ok(vec![index]);
        }
        let mut indices = Vec::new();
        for part in self.0.split(',') {
            let range =
                || range_ends(part).find_map(|(from, to)| position(from, names).zip(position(to, names)));
            let (first, last) = position(part, names).map(|at| (at, at)).or_else(range).ok_or(part)?;
            let steps = 0..=first.abs_diff(last);
            indices.extend(steps.map(|step| if first < last { first + step } else { first - step }));
        }
        Ok(indices)
    }

    /// Whether they are named, so that only a header can show where they are.
    pub(crate) fn needs_header(&self) -> bool {
        self.0.contains(char::is_alphabetic)
    }
}

fn position(column: &str, names: &[&str]) -> Option<usize> {
    match column.trim().parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&index| index < names.len()),
        Err(_) if column.trim().is_empty() => None,
        Err(_) => (names.iter().position(|&name| name == column))
            .or_else(|| names.iter().position(|name| plain_name(name) == plain_name(column))),
    }
}

/// The form in which the names of columns are compared.
pub fn plain_name(name: &str) -> Cow<'_, str> {
    match name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
        true => name.into(),
        false => name.trim().to_lowercase().replace([' ', '-'], "_").into(),
    }
}

/// Each way to read `text` as a range.
fn range_ends(text: &str) -> impl Iterator<Item = (&str, &str)> {
    (["..=", "..", "-", ":"].into_iter())
        .flat_map(|sign| text.match_indices(sign))
        .map(|(at, sign)| (&text[..at], &text[at + sign.len()..]))
}

impl FromStr for Columns {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Columns, OptionError> {
        let is_bad = |part: &str| {
            matches!(part.trim(), "" | "0") || range_ends(part).any(|(from, _)| from.trim() == "0")
        };
        match text.split(',').any(is_bad) {
            true => Err(refuse(text, "columns by name or by number from 1, as in board, 2-10 or a,b,c")),
            false => Ok(Columns(text.trim().to_owned())),
        }
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What stands for X, for O and for an empty cell, written `X,O,EMPTY`. The last may be a space, or nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols(pub(crate) [String; 3]);

impl FromStr for Symbols {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Symbols, OptionError> {
        let parts: Vec<_> = text.split(',').map(|part| part.trim().to_owned()).collect();
        match <[String; 3]>::try_from(parts) {
            Ok([x, o, empty]) if !x.is_empty() && !o.is_empty() && x != o && x != empty && o != empty => {
                Ok(Symbols([x, o, empty]))
            }
            _ => {
                Err(refuse(text, "three different symbols, for X, O and an empty cell, as in R,Y,. or 1,2,0"))
            }
        }
    }
}

/// The encoding of a text, by any name that browsers know: `windows-1252`, `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextEncoding(pub(crate) &'static Encoding);

impl FromStr for TextEncoding {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<TextEncoding, OptionError> {
        let encoding = Encoding::for_label_no_replacement(text.as_bytes());
        encoding.map(TextEncoding).ok_or_else(|| refuse(text, "a name such as windows-1252 or utf-16le"))
    }
}

/// How a file is divided into records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Dialect {
    /// A board on each line, perhaps with words beside it.
    Lines,
    /// A line for each row of a board.
    Grids,
    /// Rows of fields: CSV with any separator, and ARFF.
    Csv,
    /// JSON, JSON Lines, and the literals of programming languages.
    Json,
}

impl FromStr for Dialect {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Dialect, OptionError> {
        choose(text)
    }
}

/// The order in which cells are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Order {
    /// Row by row from the top left.
    #[default]
    Rows,
    /// Column by column from the bottom left.
    ColumnsUp,
    /// Row by row from the bottom left.
    RowsUp,
    /// Column by column from the top left.
    Columns,
}

impl Order {
    pub(crate) fn is_by_columns(self) -> bool {
        matches!(self, Order::Columns | Order::ColumnsUp)
    }
}

impl FromStr for Order {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Order, OptionError> {
        choose(text)
    }
}

/// How a move is written. The variants that end in `0` count from 0, the others from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum MoveFormat {
    /// A row and a column.
    RowCol,
    /// A row and a column, from 0.
    #[strum(serialize = "row-col-0")]
    RowCol0,
    /// A cell's number in reading order.
    Cell,
    /// A cell's number in reading order, from 0.
    #[strum(serialize = "cell-0")]
    Cell0,
    /// A column.
    Column,
    /// A column, from 0.
    #[strum(serialize = "column-0")]
    Column0,
    /// A letter for the column, and the row's number from the bottom: `h8`.
    Letter,
}

impl FromStr for MoveFormat {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<MoveFormat, OptionError> {
        choose(text)
    }
}
