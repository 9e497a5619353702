//! What a file cannot say about itself, and the flags say for it.

use std::fmt;
use std::str::FromStr;

use crate::text::Escaped;

/// How to read boards. The default guesses nothing, and reads whatever has one reading.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The column that holds the whole board.
    pub board_column: Option<Column>,
    /// The columns that hold a cell each, or a row each.
    pub cell_columns: Option<Columns>,
    /// The column that holds a game's moves. They are the entry, unless a flag names a board's columns too.
    pub moves_column: Option<Column>,
    /// A column that is never a cell or the board.
    pub label_column: Option<Column>,
    /// What stands for X, for O and for an empty cell.
    pub symbols: Option<Symbols>,
    /// The order in which cells are listed.
    pub order: Order,
    /// How the moves in `moves_column` are written.
    pub move_format: Option<MoveFormat>,
    /// Whether records keep their fields.
    pub keep_fields: bool,
}

impl Options {
    /// Whether a flag says where the entry is.
    pub(super) fn names_entry(&self) -> bool {
        self.board_column.is_some() || self.cell_columns.is_some() || self.moves_column.is_some()
    }

    /// Whether a flag finds the entry by a name, so that the first line to have that name is the header.
    pub(super) fn names_a_column(&self) -> bool {
        let is_name =
            |column: &Column| matches!(column, Column::Name(name) if name.contains(char::is_alphabetic));
        let cells = || self.cell_columns.as_ref().and_then(|columns| columns.0.first());
        self.board_column.as_ref().or_else(cells).or(self.moves_column.as_ref()).is_some_and(is_name)
    }

    /// Whether `XO./.X./...` on a line means just what it says.
    pub(super) fn is_plain(&self) -> bool {
        !self.names_entry() && self.symbols.is_none() && self.order == Order::Rows
    }
}

/// Why some text is not a value of a flag.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, not {}", Escaped::quoted(.found))]
pub struct OptionError {
    found: String,
    expected: &'static str,
}

fn refuse(found: &str, expected: &'static str) -> OptionError {
    OptionError { found: found.to_owned(), expected }
}

/// A column of a table, or a key of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// The column with this name, in any letter case.
    Name(String),
    /// The column at this place, from 1.
    Number(usize),
}

impl Column {
    /// Its index among columns with these `names`.
    pub(super) fn position<'a>(&self, mut names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
        match self {
            Column::Number(number) => number.checked_sub(1).filter(|&index| names.nth(index).is_some()),
            Column::Name(wanted) => {
                let exact = names.clone().position(|name| name == wanted);
                exact.or_else(|| names.position(|name| plain(name) == plain(wanted)))
            }
        }
    }
}

/// The form in which the names of columns are compared.
pub(super) fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

impl FromStr for Column {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Column, OptionError> {
        match (text.trim(), text.trim().parse()) {
            ("", _) | (_, Ok(0)) => Err(refuse(text, "a column's name, or its number from 1")),
            (_, Ok(number)) => Ok(Column::Number(number)),
            (name, Err(_)) => Ok(Column::Name(name.to_owned())),
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Column::Name(name) => name.fmt(f),
            Column::Number(number) => number.fmt(f),
        }
    }
}

/// Columns and ranges of columns, split by commas: `2-10`, `TL,TM,TR`, `c1-c9`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(Vec<Column>);

impl Columns {
    /// Their indices among columns with these `names`, or the one that is not there.
    pub(super) fn positions<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<Vec<usize>, &Column> {
        let find = |text: &str| text.parse::<Column>().ok()?.position(names.clone());
        let mut indices = Vec::new();
        for column in &self.0 {
            // A name may hold a dash itself, so only the header can tell it from a range.
            let (first, last) = (column.position(names.clone()).map(|index| (index, index)))
                .or_else(|| range_ends(&column.to_string()).find_map(|(from, to)| find(from).zip(find(to))))
                .ok_or(column)?;
            indices.extend(
                (0..=first.abs_diff(last)).map(|step| if first < last { first + step } else { first - step }),
            );
        }
        Ok(indices)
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
        let columns = text.split(',').map(|part| {
            let counts_from_0 = range_ends(part).any(|(from, _)| from.trim() == "0");
            part.parse().ok().filter(|_| !counts_from_0)
        });
        let expected = "columns by name or by number from 1, as in 2-10 or a,b,c";
        columns.collect::<Option<_>>().map(Columns).ok_or_else(|| refuse(text, expected))
    }
}

/// What stands for X, for O and for an empty cell, written `X,O,EMPTY`. The last may be a space, or nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols(pub(super) [String; 3]);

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

/// The order in which cells are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Row by row from the top left.
    #[default]
    Rows,
    /// Column by column from the bottom left.
    ColumnsUp,
}

impl FromStr for Order {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Order, OptionError> {
        match text.to_ascii_lowercase().as_str() {
            "rows" => Ok(Order::Rows),
            "columns-up" => Ok(Order::ColumnsUp),
            _ => Err(refuse(text, "rows or columns-up")),
        }
    }
}

/// How a move is written. The variants that end in `0` count from 0, the others from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveFormat {
    /// A row and a column.
    RowCol,
    /// A row and a column, from 0.
    RowCol0,
    /// A cell's number in reading order.
    Cell,
    /// A cell's number in reading order, from 0.
    Cell0,
    /// A column.
    Column,
    /// A column, from 0.
    Column0,
}

impl FromStr for MoveFormat {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<MoveFormat, OptionError> {
        match text.to_ascii_lowercase().as_str() {
            "row-col" => Ok(MoveFormat::RowCol),
            "row-col-0" => Ok(MoveFormat::RowCol0),
            "cell" => Ok(MoveFormat::Cell),
            "cell-0" => Ok(MoveFormat::Cell0),
            "column" => Ok(MoveFormat::Column),
            "column-0" => Ok(MoveFormat::Column0),
            _ => Err(refuse(text, "row-col, row-col-0, cell, cell-0, column or column-0")),
        }
    }
}
