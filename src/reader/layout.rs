//! How an input is read. It is decided once, before the first record, and is plain data.

pub use super::placement::Placement;
use crate::notation::Dialect;

#[derive(Clone, Debug)]
pub struct Layout {
    pub dialect: Dialect,
    /// The lines above the first record that are none themselves, by their numbers. Comments are not listed.
    pub above: Vec<(u64, Above)>,
    /// The columns, if the records are rows.
    pub sheet: Option<Sheet>,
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
pub struct Sheet {
    pub separator: char,
    pub is_arff: bool,
    /// The header's names, or `""` for each column.
    pub names: Vec<String>,
    pub has_header: bool,
    /// Without one, each row is an error.
    pub placement: Option<Placement>,
}
