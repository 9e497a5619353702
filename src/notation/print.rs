//! Boards as people and judges like to see them. The reader reads each form back.

use crate::game::{Board, Cell, Game, Player};

/// Draws a board as a grid, with a newline after each line.
///
/// ```text
///  X | O |
/// ---|---|---
///    | X |
/// ```
///
/// `content` gives each cell's text, which may hold colour codes, and the width that it takes on a screen.
/// All cells get the width of the widest. A single column is drawn between bars, since it has none inside.
pub fn draw_grid(game: Game, content: impl FnMut(Cell) -> (String, usize)) -> String {
    let cells: Vec<_> = game.cells().map(content).collect();
    let width = cells.iter().map(|&(_, width)| width).fold(1, usize::max) + 2;
    let edge = if game.cols() == 1 { "|" } else { "" };
    let line = |parts: Vec<String>| format!("{edge}{}{edge}", parts.join("|")).trim_end().to_owned() + "\n";
    let centred = |(text, used): &(String, usize)| {
        let spare = width - used;
        format!("{}{text}{}", " ".repeat(spare / 2), " ".repeat(spare.div_ceil(2)))
    };
    let rows: Vec<_> = cells.chunks(game.cols()).map(|row| line(row.iter().map(centred).collect())).collect();
    rows.join(&line(vec!["-".repeat(width); game.cols()]))
}

/// The board as LeetCode writes it: `["XO "," X ","   "]`.
pub fn leetcode_array(board: &Board) -> String {
    spell(board, ['X', 'O', ' '], ["[\"", "\",\"", "\"]"])
}

/// The board with a newline after each row, in the `symbols` for X, O and an empty cell.
pub fn judge_grid(board: &Board, symbols: [char; 3]) -> String {
    spell(board, symbols, ["", "\n", "\n"])
}

fn spell(board: &Board, [x, o, empty]: [char; 3], [before, between, after]: [&str; 3]) -> String {
    let game = board.game();
    let mut text = String::with_capacity(game.cell_count() + 3 * game.rows() + 1);
    for row in 0..game.rows() {
        text.push_str(if row == 0 { before } else { between });
        text.extend((0..game.cols()).map(|col| match board.at(row * game.cols() + col) {
            Some(Player::X) => x,
            Some(Player::O) => o,
            None => empty,
        }));
    }
    text + after
}
