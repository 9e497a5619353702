//! Whether a line starts a grid.

use super::row::{MARGIN, Row, Style, is_off_centre, unquoted};
use crate::notation::line;
use crate::notation::symbol::Notation;
use crate::reader::input::Input;
use crate::reader::layout::GridStyle;
use crate::reader::prose::{self, is_rule};

/// Whether the current line starts a grid. Only a line that could be a row waits for those after it, and one that is
/// wide or mistyped could not if it `has_fields`.
pub fn starts_here(input: &mut Input, has_fields: fn(&Notation, &str) -> bool) -> bool {
    let notation = &input.notation;
    let Some(text) = input.source.peek(0).map(unquoted) else { return false };
    let (row, height, width) = (Row::new(notation, text), notation.height, notation.width);
    let (length, is_record) = (row.cells.len() / row.panels, line::read(notation, text).is_ok());
    let is_drawn = row.style == Style::Barred && length <= width + MARGIN && row.is_clean();
    let may_be_row = match row.is_clean() {
        // This is an empty row of a spreadsheet.
        _ if text.trim().is_empty() && text.matches('\t').count() > width => false,
        _ if is_rule(text) || is_drawn => !(is_record && height == 1),
        _ if is_record => row.style == Style::Packed && row.is_blank(),
        true if row.style == Style::Listed => length == width && height > 1 && width > 1,
        true => {
            !prose::is_game_record(notation, text) && (length <= width + 1 || !has_fields(notation, text))
        }
        false => {
            let is_meant = 2 * row.unknown_count() < length || prose::resembles_board(notation, text);
            row.is_mistyped(width) && (is_meant || input.count.is_some()) && !has_fields(notation, text)
        }
    };
    if !may_be_row {
        return false;
    }
    let grid = GridStyle::default().gather(input);
    let (count, clean) = (grid.rows.len(), grid.rows.iter().filter(|row| row.is_clean()).count());
    // Among boards on one line, ` X | O |   ` is one more, unless a rule sets a grid apart.
    let is_lines = |input: &mut Input| (0..count).any(|at| input.source.peek(at).is_some_and(is_off_centre));
    let is_long = length >= input.notation.game.cell_count() && length > width + MARGIN;
    match grid.rows.first() {
        None => false,
        Some(_) if is_record && grid.rules.is_empty() && is_lines(input) => false,
        Some(_) if is_long && !is_drawn && !is_rule(input.source.peek(0).unwrap_or_default()) => {
            count == length
        }
        Some(first) if first.style == Style::Listed => count >= height,
        Some(_) => clean >= 2.min(height) || clean == 1 && grid.line_count > count,
    }
}

/// Whether a drawn grid starts here in a file of lines. Each of its lines could pass for a board, and only
/// its rules show that it is none.
pub fn starts_among_lines(input: &mut Input) -> bool {
    let is_barred = |text: &str| text.contains('|') && text.contains(' ') && !text.contains('{');
    input.notation.options.dialect.is_none()
        && input.source.head().is_some_and(is_barred)
        && starts_here(input, |_, _| false)
        && input.source.peek(1).is_some_and(is_rule)
}
