//! The states in the table of a custom game: all in ascending order, or a uniform sample.

use std::io::Write;

use super::ExportError;
use crate::cli::files::Records;
use crate::cli::states::row::{COLUMNS, Row};
use crate::custom::Entry;
use crate::custom::file::CustomFile;
use crate::parallel::OrderedMap;
use crate::sample::Permutation;
use crate::table::TableError;

/// The rows of a sample that are fetched in one pass over the pages.
const DRAWN_ROWS: u64 = 1 << 17;

pub struct StateExport<'a> {
    table: &'a CustomFile,
    records: Records,
    pub rows: u64,
    /// The order of the draw, unless all states are wanted.
    order: Option<Permutation>,
}

impl<'a> StateExport<'a> {
    pub fn new(table: &'a CustomFile, records: Records, sample: Option<u64>, seed: u64) -> Self {
        let all = table.stats().positions;
        let rows = sample.unwrap_or(all).min(all);
        StateExport { table, records, rows, order: (rows < all).then(|| Permutation::new(all, seed)) }
    }

    /// Refuses an export that would take more than `room` bytes, going by the page in the middle.
    pub fn check_room(&self, room: u64) -> Result<(), ExportError> {
        let items: Vec<_> = self.table.items(self.table.page_count() / 2)?.collect();
        let (rows, row_bytes) = (self.rows, self.text(&items).len() / items.len());
        let bytes = rows.saturating_mul(row_bytes as u64);
        if bytes <= room { Ok(()) } else { Err(ExportError::TooLarge { rows, bytes, room }) }
    }

    /// Writes every row to `out`, and tells `progress` how many there are so far.
    pub fn write(&self, out: &mut dyn Write, progress: impl Fn(u64)) -> Result<(), ExportError> {
        if let Some(separator) = self.records.separator() {
            writeln!(out, "{}", COLUMNS.join(&separator.to_string()))?;
        }
        let parts =
            if self.order.is_some() { self.rows.div_ceil(DRAWN_ROWS) } else { self.table.page_count() };
        let make = |part| {
            let items = match &self.order {
                Some(order) => self.drawn(order, part * DRAWN_ROWS)?,
                None => self.table.items(part)?.collect(),
            };
            Ok((items.len() as u64, self.text(&items)))
        };
        let mut written = 0;
        OrderedMap::on_all_cores().run(0..parts, make, |part: Result<_, TableError>| {
            let (rows, text) = part?;
            written += rows;
            progress(written);
            Ok(out.write_all(&text)?)
        })
    }

    /// The part of the sample that starts at row `first`.
    fn drawn(&self, order: &Permutation, first: u64) -> Result<Vec<(u64, Entry)>, TableError> {
        let page_len = self.table.items(0)?.count() as u64;
        let mut draws: Vec<_> =
            (first..self.rows.min(first + DRAWN_ROWS)).map(|row| (order.at(row), row)).collect();
        draws.sort_unstable();
        let mut found = Vec::with_capacity(draws.len());
        for draws in draws.chunk_by(|one, next| one.0 / page_len == next.0 / page_len) {
            let page: Vec<_> = self.table.items(draws[0].0 / page_len)?.collect();
            found.extend(draws.iter().map(|&(place, row)| (row, page[(place % page_len) as usize])));
        }
        found.sort_unstable_by_key(|&(row, _)| row);
        Ok(found.into_iter().map(|(_, item)| item).collect())
    }

    fn text(&self, items: &[(u64, Entry)]) -> Vec<u8> {
        let mut text = Vec::new();
        for &(state, entry) in items {
            let row = Row { state, entry: Some(entry), records: self.records };
            writeln!(text, "{row}").expect("writing to memory cannot fail");
        }
        text
    }
}
