//! Boards drawn over several lines.

mod block;
mod margins;
pub mod row;

use block::Drawing;
use margins::cells_of;
use row::{Row, Style};

use super::lines::SingleLines;
use super::prose::{self, is_rule};
use super::{Input, InputError, RawRecord};
use crate::game::Player;
use crate::notation::error::Problem;
use crate::notation::symbol::{Notation, Token, Tokens};
use crate::notation::{Dialect, InputEntry, ParseError};

/// How grids follow each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    /// An empty line or a caption stands after each.
    Apart,
    Tight,
}

/// What the grids so far have shown.
#[derive(Default)]
pub struct Grids {
    /// The first whole grid fixes it.
    spacing: Option<Spacing>,
    /// How the last of them to have an empty cell wrote it: as a space, as a dash, or as `.` for any other.
    empty_cell: Option<char>,
    zero_is_o: bool,
}

impl Grids {
    pub(super) fn read_next(&mut self, input: &mut Input) -> Result<(), InputError> {
        let (grid, line) = (self.gather(input), input.source.line());
        if grid.rows.is_empty() {
            return self.read_other(input, grid.line_count > 0);
        }
        for &ahead in grid.comments.iter().filter(|&&ahead| ahead < grid.line_count) {
            let text = input.source.peek(ahead).unwrap_or_default();
            input.sink.skip(line + ahead as u64, prose::hides_board(&input.notation, text));
        }
        self.learn(input, &grid);
        input.source.skip(grid.line_count);
        let (notation, panels) = (&input.notation, grid.rows[0].panels);
        if panels == 1 || grid.rows.iter().any(|row| row.panels != panels) {
            input.sink.push(RawRecord::new(line, self.entry(notation, &grid)));
            return Ok(());
        }
        for panel in 0..panels {
            let cells = |row: &Row| Tokens::from(&row.cells[panel * notation.width..][..notation.width]);
            let rows: Vec<Tokens> = grid.rows.iter().map(cells).collect();
            input.sink.push(RawRecord::new(line, notation.board_of_rows(&rows)));
        }
        Ok(())
    }

    /// Accounts for a line that starts no grid: a rule or a caption between grids, or a record by itself.
    fn read_other(&self, input: &mut Input, is_rule: bool) -> Result<(), InputError> {
        if is_rule {
            input.skip_line();
        } else if input.source.peek(0).is_some_and(|text| unquoted(text).trim().is_empty()) {
            input.source.skip(1);
        } else {
            SingleLines::among(Dialect::Grids).read_next(input)?;
        }
        Ok(())
    }

    fn learn(&mut self, input: &mut Input, grid: &Drawing) {
        if grid.rows.len() != input.notation.height {
            return;
        }
        self.spacing.get_or_insert(if grid.is_tight { Spacing::Tight } else { Spacing::Apart });
        if grid.rows.iter().any(Row::shows_empties) {
            let lines = 0..grid.line_count;
            let mut has =
                |test: fn(&str) -> bool| lines.clone().any(|at| input.source.peek(at).is_some_and(test));
            if has(|text| text.contains(['-', '_']) && !is_rule(text)) {
                self.empty_cell = Some('-');
            } else if has(|text| text.contains('.')) || !has(is_rule) {
                self.empty_cell = Some('.');
            }
        } else if grid.rows.iter().any(|row| row.has_blank() && row.style != Style::Barred) {
            self.empty_cell = Some(' ');
        }
    }

    fn entry(&mut self, notation: &Notation, grid: &Drawing) -> Result<InputEntry, ParseError> {
        if grid.has_ambiguous_blank {
            return Err(Problem::BlankRow.into());
        }
        let mut rows = cells_of(notation, &grid.rows);
        // Codeforces writes a board full of O as zeros alone, which only the boards before it can show.
        let is_zero = |token: &Token| *token == Token::Number(0);
        if !rows.iter().flatten().all(is_zero) {
            let has_numbers = rows.iter().flatten().any(|token| matches!(token, Token::Number(..=-1 | 1..)));
            self.zero_is_o = !has_numbers && (self.zero_is_o || rows.iter().flatten().any(is_zero));
        } else if self.zero_is_o {
            rows.iter_mut().flatten().for_each(|token| *token = Token::Mark(Player::O));
        }
        let entry = notation.board_of_rows(&rows)?;
        let mut styles = grid.rows.iter().filter(|row| !row.is_blank()).map(|row| row.style);
        let is_mixed = styles.next().is_some_and(|first| styles.any(|style| style != first));
        if is_mixed { Err(Problem::MixedRows.into()) } else { Ok(entry) }
    }
}

/// `line` without the signs that quote it in Markdown or in a mail.
pub fn unquoted(mut line: &str) -> &str {
    while let Some(rest) = line.strip_prefix("> ").or(line.strip_prefix('>')) {
        line = rest;
    }
    line
}
