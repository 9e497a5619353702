//! Labelled boards, streamed: a whole set or a uniform sample of it.

pub mod command;
mod dot;
mod error;
mod forecast;
mod row;
mod selection;
mod states;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use error::ExportError;
use row::{COLUMNS, ExportRow, Printer};
pub use selection::{Format, Selection, Set};

use crate::cli::protocol::{InputWriter, Protocol};
use crate::game::{Board, Cell, Position};
use crate::index::Symmetries;
use crate::parallel::OrderedMap;
use crate::sample::BoardSet;
use crate::search::MAX_EXACT_CELLS;
use crate::table::{AnswerError, Referee, TableError};

/// What an export has written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    /// The boards.
    pub rows: u64,
    /// The valid ones among them whose distance or best moves the budget did not cover.
    pub incomplete: u64,
}

/// Some consecutive rows.
#[derive(Default)]
struct Chunk {
    /// Their lines, or for a judge the answers.
    text: String,
    /// For a judge, their boards.
    boards: Vec<Board>,
    written: Written,
}

/// Puts chunks out, in order.
struct Sink<'a> {
    out: &'a mut dyn Write,
    /// For a judge, what spells its input and where the answers go.
    judge: Option<(InputWriter, &'a mut dyn Write)>,
    total: Written,
}

impl Sink<'_> {
    fn put(&mut self, Chunk { text, boards, written }: Chunk) -> io::Result<()> {
        self.total.rows += written.rows;
        self.total.incomplete += written.incomplete;
        let Some((writer, answers)) = &mut self.judge else { return self.out.write_all(text.as_bytes()) };
        let mut input = Vec::new();
        boards.iter().for_each(|board| writer.push(board, &mut input));
        self.out.write_all(&input)?;
        answers.write_all(text.as_bytes())
    }
}

/// An export that is ready to be written.
#[derive(Debug)]
pub struct Export {
    referee: Referee,
    group: Symmetries,
    selection: Selection,
    boards: BoardSet,
    printer: Printer,
}

impl Export {
    /// Prepares to export by the table and the budget of `referee`.
    pub fn new(referee: Referee, selection: Selection) -> Result<Export, ExportError> {
        let boards = selection.boards(&referee)?;
        Ok(Export::of(boards, referee, selection))
    }

    fn of(boards: BoardSet, referee: Referee, selection: Selection) -> Export {
        let game = referee.game();
        Export { referee, group: Symmetries::new(game), selection, boards, printer: Printer::new(game) }
    }

    /// The number of rows. Up to symmetry it is a lower bound, and a close one in a large game.
    pub fn expected_rows(&self) -> u64 {
        let images = if self.boards.counts_images() { self.group.order() } else { 1 };
        self.boards.count().div_ceil(images as u64).min(self.limit())
    }

    /// Refuses an export that would take more than `room` bytes with its answers, going by a few of its rows.
    pub fn check_room(&self, room: u64) -> Result<(), ExportError> {
        const MEASURED_ROWS: u64 = 256;
        let rows = self.expected_rows();
        if self.selection.format == Format::Dot && rows > dot::MAX_BOARDS {
            return Err(ExportError::LargeGraph);
        }
        let longest_row = 150 + 10 * self.referee.game().cell_count() as u64;
        if rows.saturating_mul(longest_row) <= room {
            return Ok(());
        }
        let boards = self.boards.some(self.referee.game(), MEASURED_ROWS)?;
        let selection = Selection { sample: None, ..self.selection.clone() };
        // Where the table has the values, the rows are about as long without a search.
        let needs_search = self.referee.table().is_none() || selection.set == Set::Puzzles;
        let referee = self.referee.clone().budget(if needs_search { self.referee.budget } else { 0 });
        let (mut text, mut answers) = (Vec::new(), Vec::new());
        let few = Export::of(BoardSet::Listed { boards, seed: None }, referee, selection);
        let measured = few.write(&mut text, &mut answers, |_| ())?.rows;
        let bytes = (rows as f64 * (text.len() + answers.len()) as f64 / measured as f64) as u64;
        if bytes <= room { Ok(()) } else { Err(ExportError::TooLarge { rows, bytes, room }) }
    }

    /// Writes every row to `out` and any `answers` beside it, and tells `progress` how many there are so far.
    pub fn write<'a>(
        &self,
        out: &'a mut dyn Write,
        answers: &'a mut dyn Write,
        mut progress: impl FnMut(u64),
    ) -> Result<Written, ExportError> {
        if self.selection.format == Format::Dot {
            return self.write_dot(out, progress);
        }
        let mut start = Vec::new();
        let writer = self.start(&mut start)?;
        out.write_all(&start)?;
        let mut sink = Sink { out, judge: writer.map(|writer| (writer, answers)), total: Written::default() };

        // Symmetric boards have the same labels, so where they follow each other those are found once.
        let classes = (self.boards.groups_images() && self.seed().is_none())
            .then(|| self.boards.clone().up_to_symmetry(self.referee.game()));
        let map = OrderedMap::on_all_cores();
        let batches = classes.as_ref().unwrap_or(&self.boards).batches(self.seed(), self.limit());
        let parts = batches.flat_map(|batch| match batch {
            Ok(batch) => {
                let length = batch.len().div_ceil(map.ahead).clamp(1, self.chunk_length());
                batch.chunks(length).map(|part| Ok(part.to_vec())).collect()
            }
            Err(error) => vec![Err(error)],
        });
        let make = |part: Result<Vec<_>, TableError>| self.chunk(&part?, classes.is_some());
        map.run(parts, make, |chunk| {
            sink.put(chunk?)?;
            progress(sink.total.rows);
            Ok::<_, ExportError>(())
        })?;
        Ok(sink.total)
    }

    /// Puts what stands above the first row in `text`.
    fn start(&self, text: &mut Vec<u8>) -> Result<Option<InputWriter>, TableError> {
        match self.selection.format {
            Format::Records(records) => {
                let line = (self.selection.set == Set::Puzzles).then_some("line");
                let columns = Vec::from_iter(COLUMNS.into_iter().chain(line));
                let header = records.separator().map(|separator| columns.join(&separator.to_string()) + "\n");
                text.extend(header.unwrap_or_default().bytes());
            }
            Format::Dot => {}
            Format::Judge(protocol) => {
                let count = if protocol == Protocol::Uva10363 { self.count_rows()? } else { 0 };
                return Ok(Some(InputWriter::new(protocol, self.referee.game(), count, text)));
            }
        }
        Ok(None)
    }

    /// Up to symmetry this may take a pass over the set.
    fn count_rows(&self) -> Result<u64, TableError> {
        if self.expected_rows() == self.boards.count().min(self.limit()) {
            return Ok(self.expected_rows());
        }
        self.boards.batches(None, self.limit()).map(|batch| Ok(batch?.len() as u64)).sum()
    }

    fn limit(&self) -> u64 {
        self.selection.sample.unwrap_or(u64::MAX)
    }

    /// The seed of the draw, unless the whole set is wanted.
    fn seed(&self) -> Option<u64> {
        (self.limit() < self.boards.count()).then_some(self.selection.seed)
    }

    /// A row that needs a search takes thousands of times as long as one that does not.
    fn chunk_length(&self) -> usize {
        if self.referee.game().cell_count() <= MAX_EXACT_CELLS { 1024 } else { 32 }
    }

    fn chunk(&self, positions: &[Position], with_images: bool) -> Result<Chunk, AnswerError> {
        let is_solved = !matches!(self.selection.format, Format::Judge(_));
        let mut chunk = Chunk::default();
        for &position in positions {
            if is_solved && self.selection.set == Set::Puzzles {
                let line = self.referee.line(&Board::from_position(self.referee.game(), position))?;
                let line = line.expect("the same budget has found it before");
                self.add(&ExportRow::of_puzzle(&self.referee, position, &line)?, Some(&line), &mut chunk)?;
                continue;
            }
            let row = ExportRow::of(&self.referee, position, is_solved)?;
            if with_images {
                row.images(&self.group).try_for_each(|image| self.add(&image, None, &mut chunk))?;
            } else {
                self.add(&row, None, &mut chunk)?;
            }
        }
        Ok(chunk)
    }

    fn add(&self, row: &ExportRow, line: Option<&[Cell]>, chunk: &mut Chunk) -> Result<(), AnswerError> {
        match self.selection.format {
            Format::Records(records) => match records.separator() {
                Some(separator) => self.printer.write_separated(row, line, separator, &mut chunk.text),
                None => self.printer.write_json(row, line, &mut chunk.text),
            },
            Format::Dot => unreachable!("a graph is not written in rows"),
            Format::Judge(protocol) => {
                let board = Board::from_position(self.referee.game(), row.position);
                if self.selection.with_answers {
                    let answer = protocol.expected(&self.referee, &board)?;
                    chunk
                        .text
                        .extend([&answer.expect("the set has only boards that the protocol takes"), "\n"]);
                }
                chunk.boards.push(board);
            }
        }
        chunk.written.rows += 1;
        chunk.written.incomplete += u64::from(row.is_incomplete());
        Ok(())
    }
}
