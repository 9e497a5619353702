//! Labelled boards, streamed: a whole set or a uniform sample of it.

mod members;
mod row;
mod shuffle;

use std::io::{self, Write};

use rayon::prelude::*;

use crate::game::{Bytes, Position, Thousands};
use crate::solve::MAX_EXACT_CELLS;
use crate::table::{Table, TableError};
use members::{Members, Stage};
use row::{CSV_HEADER, Printer, Row};

/// The positions that the search for one row's distance may visit, unless told otherwise.
pub const EXPORT_BUDGET: u64 = 20_000;

/// The pieces of text that are made together for each thread. Boards differ in cost.
const PIECES_PER_THREAD: usize = 8;

/// Which boards to export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Set {
    /// Those that can arise in a legal game.
    #[default]
    Reachable,
    /// Those on which a legal game ends.
    Finished,
    /// Every way to fill the cells.
    All,
}

/// How to write them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A header, and a line for each board.
    #[default]
    Csv,
    /// An object for each board, with the keys of that header.
    Jsonl,
}

/// What to export.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// The boards.
    pub set: Set,
    /// Their text.
    pub format: Format,
    /// Whether one board stands for all that are symmetric to it.
    pub up_to_symmetry: bool,
    /// How many to draw at random, if not all are wanted.
    pub sample: Option<u64>,
    /// What decides the draw.
    pub seed: u64,
    /// Above 16 cells, the positions that the search for one row's distance may visit.
    pub budget: u64,
}

impl Default for Selection {
    fn default() -> Selection {
        let (set, format) = Default::default();
        Selection { set, format, up_to_symmetry: false, sample: None, seed: 0, budget: EXPORT_BUDGET }
    }
}

/// Why an export did not start, or did not end.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The table is damaged.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The output cannot be written.
    #[error("cannot write the export")]
    Write(#[from] io::Error),
    /// The output would not fit.
    #[error(
        "this export takes about {} for its {} rows, and the disk has room for {}: take fewer with --sample N",
        amount(*.bytes, Bytes), amount(*.rows, Thousands), Bytes(*.room)
    )]
    TooLarge {
        /// The rows, or nearly.
        rows: u128,
        /// Their estimated size.
        bytes: u128,
        /// The space that is free.
        room: u64,
    },
}

fn amount<T: ToString>(amount: u128, show: fn(u64) -> T) -> String {
    u64::try_from(amount).map_or_else(|_| format!("{amount:.2e}"), |amount| show(amount).to_string())
}

/// What an export has written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// The boards.
    pub rows: u64,
    /// The valid ones among them whose distance the budget did not cover.
    pub without_plies: u64,
}

/// The text of some consecutive rows.
#[derive(Default)]
struct Piece {
    text: String,
    written: Written,
}

/// An export that is ready to be written.
#[derive(Debug)]
pub struct Export {
    table: Table,
    selection: Selection,
    members: Members,
    printer: Printer,
}

impl Export {
    /// Prepares to export from `table`.
    pub fn new(table: &Table, selection: Selection) -> Result<Export, ExportError> {
        let members = match selection.set {
            Set::Reachable => Members::reachable(table, Stage::Any, selection.up_to_symmetry),
            Set::Finished => Members::reachable(table, Stage::Finished, selection.up_to_symmetry),
            Set::All => Members::all(table, selection.up_to_symmetry),
        };
        Ok(Export { table: table.clone(), selection, members, printer: Printer::new(table.game()) })
    }

    /// The number of rows. Up to symmetry it is a lower bound, and a close one in a large game.
    pub fn expected_rows(&self) -> u128 {
        self.members.count_bounds()[0].min(self.limit())
    }

    /// Refuses an export that would take more than `room` bytes, going by a few of its rows.
    pub fn check_room(&self, room: u64) -> Result<(), ExportError> {
        const MEASURED_ROWS: u128 = 256;
        let rows = self.expected_rows();
        let longest_row = 150 + 10 * self.table.game().cell_count() as u128;
        if rows.saturating_mul(longest_row) <= room.into() {
            return Ok(());
        }
        let positions: Vec<_> = self.members.batches(Some(0), MEASURED_ROWS).collect::<Result<_, _>>()?;
        let Piece { text, written } =
            self.piece(&positions.concat(), false, self.selection.budget.min(100))?;
        let bytes = rows.saturating_mul(text.len() as u128) / u128::from(written.rows.max(1));
        if bytes <= room.into() { Ok(()) } else { Err(ExportError::TooLarge { rows, bytes, room }) }
    }

    /// Writes every row to `out`, and tells `progress` how many there are so far.
    pub fn write(&self, out: &mut dyn Write, mut progress: impl FnMut(u64)) -> Result<Written, ExportError> {
        if self.selection.format == Format::Csv {
            out.write_all(CSV_HEADER.as_bytes())?;
        }
        let mut total = Written::default();
        let mut put = |pieces: Vec<Piece>| {
            for Piece { text, written } in pieces {
                out.write_all(text.as_bytes())?;
                total.rows += written.rows;
                total.without_plies += written.without_plies;
            }
            progress(total.rows);
            io::Result::Ok(())
        };

        // Symmetric boards have the same labels, so where they follow each other those are found once.
        let classes = self.members.classes().filter(|_| self.seed().is_none());
        let mut ready = Vec::new();
        for batch in classes.as_ref().unwrap_or(&self.members).batches(self.seed(), self.limit()) {
            for positions in
                batch?.chunks(self.piece_length() * PIECES_PER_THREAD * rayon::current_num_threads())
            {
                let mut made = Ok(Vec::new());
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| made = self.pieces(positions, classes.is_some()));
                    put(ready)
                })?;
                ready = made?;
            }
        }
        put(ready)?;
        out.flush()?;
        Ok(total)
    }

    fn limit(&self) -> u128 {
        self.selection.sample.map_or(u128::MAX, u128::from)
    }

    /// The seed of the draw, unless the whole set is wanted.
    fn seed(&self) -> Option<u64> {
        (self.limit() < self.members.count_bounds()[1]).then_some(self.selection.seed)
    }

    /// A row that needs a search takes thousands of times as long as one that does not.
    fn piece_length(&self) -> usize {
        if self.table.game().cell_count() <= MAX_EXACT_CELLS { 1024 } else { 32 }
    }

    fn pieces(&self, positions: &[Position], with_images: bool) -> Result<Vec<Piece>, TableError> {
        let length = positions.len().div_ceil(PIECES_PER_THREAD * rayon::current_num_threads());
        positions
            .par_chunks(length)
            .map(|part| self.piece(part, with_images, self.selection.budget))
            .collect()
    }

    fn piece(&self, positions: &[Position], with_images: bool, budget: u64) -> Result<Piece, TableError> {
        let group = self.table.entries().index().layout().group();
        let mut piece = Piece::default();
        for &position in positions {
            let row = Row::of(&self.table, position, Some(budget))?;
            if with_images {
                row.images(group).for_each(|image| self.add(&image, &mut piece));
            } else {
                self.add(&row, &mut piece);
            }
        }
        Ok(piece)
    }

    fn add(&self, row: &Row, piece: &mut Piece) {
        match self.selection.format {
            Format::Csv => self.printer.write_csv(row, &mut piece.text),
            Format::Jsonl => self.printer.write_json(row, &mut piece.text),
        }
        piece.written.rows += 1;
        piece.written.without_plies += u64::from(row.outcome.is_some_and(|outcome| outcome.plies.is_none()));
    }
}
