//! Boards that are drawn with a line for each row.

pub mod block;
pub mod margins;
pub mod row;
pub mod start;

use block::Drawing;
use margins::cells_of;
use row::{Row, unquoted};

use super::input::Input;
use super::layout::GridStyle;
use super::prose;
use super::record::RawRecord;
use crate::game::Player;
use crate::notation::error::Problem;
use crate::notation::symbol::{Notation, Token, Tokens};
use crate::notation::{InputEntry, ParseError};

impl GridStyle {
    /// Reads the grid, or passes the rule or the gap, that starts with the current line. Returns whether one does.
    pub(super) fn read_next(&self, input: &mut Input) -> bool {
        let (grid, line) = (self.gather(input), input.source.line());
        let Some(&Row { panels, .. }) = grid.rows.first() else {
            if grid.line_count > 0 {
                input.skip_line();
            } else if input.source.peek(0).is_some_and(|text| unquoted(text).trim().is_empty()) {
                input.source.skip(1);
            }
            return input.source.line() > line;
        };
        for &ahead in grid.comments.iter().filter(|&&ahead| ahead < grid.line_count) {
            let text = input.source.peek(ahead).unwrap_or_default();
            input.sink.skip(line + ahead as u64, prose::hides_board(&input.notation, text));
        }
        input.source.skip(grid.line_count);
        let notation = &input.notation;
        if panels == 1 || grid.rows.iter().any(|row| row.panels != panels) {
            input.sink.push(RawRecord::new(line, self.entry(notation, &grid)));
            return true;
        }
        for panel in 0..panels {
            let cells = |row: &Row| Tokens::from(&row.cells[panel * notation.width..][..notation.width]);
            let rows: Vec<Tokens> = grid.rows.iter().map(cells).collect();
            input.sink.push(RawRecord::new(line, notation.board_of_rows(&rows)));
        }
        true
    }

    fn entry(&self, notation: &Notation, grid: &Drawing) -> Result<InputEntry, ParseError> {
        if grid.has_ambiguous_blank {
            return Err(Problem::BlankRow.into());
        }
        let mut rows = cells_of(notation, &grid.rows);
        if self.zero_is_o && rows.iter().flatten().all(|token| *token == Token::Number(0)) {
            rows.iter_mut().flatten().for_each(|token| *token = Token::Mark(Player::O));
        }
        let entry = notation.board_of_rows(&rows)?;
        let mut styles = grid.rows.iter().filter(|row| !row.is_blank()).map(|row| row.style);
        let is_mixed = styles.next().is_some_and(|first| styles.any(|style| style != first));
        if is_mixed { Err(Problem::MixedRows.into()) } else { Ok(entry) }
    }
}
