//! Audits a checker that only counts the marks, and prints what it gets wrong.

use noughts::audit::Audit;
use noughts::{Board, Game, Player};

fn counts_fit(board: &Board) -> bool {
    matches!(board.count(Player::X).checked_sub(board.count(Player::O)), Some(0 | 1))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", Audit::for_game(Game::TIC_TAC_TOE)?.run(counts_fit)?);
    Ok(())
}
