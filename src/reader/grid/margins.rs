//! What stands beside the cells of a grid: borders, and the labels of its rows.

use super::row::{Row, Style, is_sequence};
use crate::notation::symbol::{Notation, Token, Tokens};

/// The cells of `rows` without borders and labels, and with the spaces that an editor trimmed.
pub fn cells_of(notation: &Notation, rows: &[Row]) -> Vec<Tokens> {
    let mut cells: Vec<Tokens> = rows.iter().map(|row| row.cells.clone()).collect();
    let is_wide = |cells: &[Tokens]| cells.iter().all(|row| row.len() > notation.width);
    let is_edge = |cell: Option<&Token>| cell == Some(&Token::Blank);
    let are = |style| rows.iter().all(|row| row.style == style);
    let shows_empties = rows.iter().any(Row::shows_empties);
    if is_wide(&cells)
        && (are(Style::Barred) || are(Style::Separated) && shows_empties && !has_labels(&cells))
    {
        let has_right_edge = cells.iter().all(|row| is_edge(row.last()) && row.len() > 2);
        let has_left_edge = cells.iter().all(|row| is_edge(row.first()));
        if has_right_edge && (has_left_edge || shows_empties || has_labels(&cells)) {
            for row in &mut cells {
                row.pop();
                row.drain(..usize::from(has_left_edge));
            }
        }
    }
    if cells.iter().all(|row| row.len() == notation.width + 1)
        && rows[0].style != Style::Packed
        && has_labels(&cells)
    {
        cells.iter_mut().for_each(|row| drop(row.remove(0)));
    }
    let is_trimmed = rows.len() == notation.height && !shows_empties;
    for (cells, row) in cells.iter_mut().zip(rows) {
        if row.style == Style::Packed && cells.len() < notation.width && (is_trimmed || row.is_blank()) {
            cells.resize(notation.width, Token::Blank);
        }
    }
    cells
}

/// Whether the first cells of the rows count them.
fn has_labels(rows: &[Tokens]) -> bool {
    is_sequence(rows.iter().zip(b'a'..=u8::MAX).map(|(row, letter)| match row.first() {
        Some(Token::Number(number)) => number.to_string(),
        Some(Token::Unknown(text)) => text.to_string(),
        // These letters have been taken for empty cells.
        Some(Token::Empty(_)) if matches!(letter, b'b' | b'e') => char::from(letter).to_string(),
        _ => String::new(),
    }))
}
