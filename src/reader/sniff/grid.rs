//! How the grids of an input are drawn, as the first whole one shows it.

use super::MAX_LINES;
use crate::game::Player;
use crate::notation::symbol::Token;
use crate::reader::grid::block::Drawing;
use crate::reader::grid::margins::cells_of;
use crate::reader::grid::row::{Row, Style};
use crate::reader::input::Input;
use crate::reader::layout::{GridStyle, Spacing};
use crate::reader::prose::is_rule;

/// That of the grids from the current line on.
pub fn style(input: &mut Input) -> GridStyle {
    let mut tried = 0;
    while tried < MAX_LINES && input.pass_empty_lines() && !input.source.has_kept_enough() {
        let grid = GridStyle::default().gather(input);
        if grid.rows.len() == input.notation.height {
            return style_of(input, &grid);
        }
        input.source.skip(grid.line_count.max(1));
        (input.blanks, tried) = (0, tried + 1);
    }
    GridStyle::default()
}

fn style_of(input: &mut Input, grid: &Drawing) -> GridStyle {
    let cells = cells_of(&input.notation, &grid.rows);
    let has_cell = |test: fn(&Token) -> bool| cells.iter().flatten().any(test);
    let mut has =
        |test: fn(&str) -> bool| (0..grid.line_count).any(|at| input.source.peek(at).is_some_and(test));
    let empty_cell = match grid.rows.iter().any(Row::shows_empties) {
        true if has(|text| text.contains(['-', '_']) && !is_rule(text)) => Some('-'),
        true => (has(|text| text.contains('.')) || !has(is_rule)).then_some('.'),
        false => grid.rows.iter().any(|row| row.has_blank() && row.style != Style::Barred).then_some(' '),
    };
    GridStyle {
        spacing: Some(if grid.is_tight { Spacing::Tight } else { Spacing::Apart }),
        empty_cell,
        zero_is_o: has_cell(|cell| *cell != Token::Number(0))
            && !has_cell(|cell| matches!(cell, Token::Mark(Player::O) | Token::Number(..=-1 | 1..))),
    }
}
