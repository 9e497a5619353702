//! The rules against a plain search, published counts, and boards that real programs got wrong.

mod checkers;
mod messages;
mod playing;

use super::GameInProgress;
use crate::game::{Board, Game, Player};

fn game(name: &str) -> Game {
    name.parse().unwrap()
}

fn board(name: &str, rows: &str) -> Board {
    let mark = |symbol| Player::BOTH.into_iter().find(|player| player.to_string().starts_with(symbol));
    Board::from_cells(game(name), rows.chars().filter(|&symbol| symbol != '/').map(mark)).unwrap()
}

fn all_boards(game: Game) -> impl Iterator<Item = Board> {
    let cells = (1_u64 << game.cell_count()) - 1;
    (0..=cells).flat_map(move |x| {
        let free = cells & !x;
        std::iter::successors(Some(free), move |&o| (o != 0).then(|| (o - 1) & free))
            .map(move |o| Board::from_bitboards(game, x, o).unwrap())
    })
}

/// Random moves, to the end of the game or up to `plies` of them.
fn play_out(game: Game, first: Player, plies: usize, rng: &mut fastrand::Rng) -> GameInProgress {
    let mut played = GameInProgress::new(game, first);
    while let Some(cell) = played.random_move(rng).filter(|_| played.moves().len() < plies) {
        played.play(cell).unwrap();
    }
    played
}
