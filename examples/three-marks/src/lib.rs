//! The positions of three marks each, validated in two ways.

pub mod rules;

use std::sync::LazyLock;

use noughts::custom::Table;
use rules::{ThreeMarks, cells, is_line, places};

/// The table that `build.rs` has made. Validating by lookup is `TABLE.contains(state)`.
pub static TABLE: LazyLock<Table<ThreeMarks>> = LazyLock::new(|| {
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/three-marks.table"));
    Table::embedded(ThreeMarks, bytes).expect("it was made from these rules")
});

/// The same by reasoning, as a client without the table might do it.
pub fn is_valid(state: u64) -> bool {
    // Each mark is in a cell of its own, and no 0 comes after one.
    let count = |marks: u64| {
        let digits = (u64::BITS - marks.leading_zeros()).div_ceil(4);
        (cells(marks) < 1 << 9 && cells(marks).count_ones() == digits).then_some(digits)
    };
    let (turn, x, o) = (state >> 24, state >> 12 & 0xfff, state & 0xfff);
    let counts_fit = match (turn, count(x), count(o)) {
        (0 | 1, Some(3), Some(3)) => true,
        (0 | 1, Some(xs), Some(os)) => u64::from(xs) == u64::from(os) + turn,
        _ => false,
    };
    counts_fit && cells(x) & cells(o) == 0 && !is_line(state >> places(state)[0])
}
