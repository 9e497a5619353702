//! A place on a board.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error};
use serde::{Serialize, Serializer};

/// A place on a board. Rows and columns count from 1, with row 1 on top.
///
/// It prints as `r3c1`, and is `[3, 1]` in JSON. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    row: u8,
    col: u8,
}

impl Cell {
    /// The cell in `row` and `col`, or `None` unless both are 1 to 255.
    pub fn new(row: usize, col: usize) -> Option<Cell> {
        let coordinate = |value| u8::try_from(value).ok().filter(|&value| value > 0);
        Some(Cell { row: coordinate(row)?, col: coordinate(col)? })
    }

    /// The cell `down` rows and `right` columns from the top left.
    #[inline]
    pub(crate) fn from_offsets(down: usize, right: usize) -> Cell {
        debug_assert!(down < 255 && right < 255);
        Cell { row: down as u8 + 1, col: right as u8 + 1 }
    }

    /// The row, from 1 at the top.
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// The column, from 1 on the left.
    pub const fn col(self) -> usize {
        self.col as usize
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.row, self.col].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cell, D::Error> {
        let [row, col] = <[u8; 2]>::deserialize(deserializer)?;
        Cell::new(row.into(), col.into()).ok_or_else(|| D::Error::custom("rows and columns count from 1"))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format_args!("r{}c{}", self.row, self.col);
        // An export prints millions, none of them padded.
        if f.width().is_some() { f.pad(&text.to_string()) } else { f.write_fmt(text) }
    }
}
