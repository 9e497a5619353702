//! How an input is read. It is decided once, before the first record, and is plain data.

use super::json::tree::JsonKind;
use crate::notation::Dialect;

#[derive(Clone, Debug)]
pub struct Layout {
    pub dialect: Dialect,
    /// The lines above the first record that are none themselves, by their numbers. Comments are not listed.
    pub above: Vec<(u64, Above)>,
    /// Whether a line of nothing but spaces and separators is the empty board.
    pub has_blank_boards: bool,
    /// The columns, if the records are rows.
    pub rows: Option<Rows>,
    pub grids: GridStyle,
    /// It is open until the first record of JSON, which may stand anywhere in a large document.
    pub json: Option<Holder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Above {
    /// It is counted as skipped.
    Title,
    /// The names of the columns, or an empty row.
    Header,
    /// The number of boards that follow.
    Count,
}

#[derive(Clone, Debug)]
pub struct Rows {
    pub sheet: Sheet,
    pub placement: Placement,
}

/// How a line divides into columns.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub separator: char,
    pub is_arff: bool,
    /// The header's names, or `""` for each column.
    pub names: Vec<String>,
    pub has_header: bool,
}

/// The fields that hold the entry, by their places from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Placement {
    Board(usize),
    /// A field for each cell, or for each row.
    Parts(Vec<usize>),
    /// One field for all the moves, or one for each.
    Moves(Vec<usize>),
}

/// What the first whole grid has shown. Where that is nothing, each grid goes by its own lines.
#[derive(Clone, Debug, Default)]
pub struct GridStyle {
    pub spacing: Option<Spacing>,
    /// A space, a dash, or `.` for any other.
    pub empty_cell: Option<char>,
    /// Whether nothing but zeros is a board full of O, as on Codeforces, and not the empty one.
    pub zero_is_o: bool,
}

/// How grids follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// An empty line or a caption stands after each.
    Apart,
    Tight,
}

/// Which values of JSON are records, and where they hold their boards.
#[derive(Clone, Debug)]
pub enum Holder {
    /// An item of a list is a board, or has just one.
    Items,
    /// An item of a list is a game, with an item for each move.
    Games,
    /// The members of an object are boards, and are of this kind.
    Values(JsonKind),
    /// The keys of an object are boards, and their values are of this kind.
    Keys(JsonKind),
    /// An object or a list is a row of fields.
    Fields {
        /// The keys of the first, or `""` for each item of a list.
        names: Vec<String>,
        placement: Placement,
        /// Where the entry is inside its field, if that wraps it, as `input` may.
        inner: Option<Box<Holder>>,
    },
}
