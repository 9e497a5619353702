//! The perfect player, its lines and the grades against a plain minimax.

use noughts::internal::GameInProgress;
use noughts::{Cell, Grade, Level, Player, Referee};

use crate::levels::favourites;
use crate::minimax::{Minimax, SMALL_GAMES, cells_of, score};
use crate::support::fresh_table;

/// A referee with the table, and one that searches.
fn referees(minimax: &Minimax) -> [Referee; 2] {
    [fresh_table(&minimax.game.to_string()).into(), Referee::without_table(minimax.game)]
}

fn after(played: &GameInProgress, cell: Cell) -> GameInProgress {
    let mut next = played.clone();
    next.play(cell).unwrap();
    next
}

#[test]
fn the_perfect_player_makes_only_best_moves_against_every_sequence_of_replies() {
    /// The least score for `machine` with which a game from here ends, counting the moves from the empty board.
    fn worst(minimax: &Minimax, referee: &Referee, played: &GameInProgress, machine: Player) -> i32 {
        let cells = cells_of(played.board());
        let mut moves: Vec<Cell> = played.legal_moves().collect();
        if played.to_move() == Some(machine) {
            moves = favourites(referee, played.board(), Level::Perfect);
            moves.sort_unstable();
            assert_eq!(moves, minimax.best(&cells), "{} {}", minimax.game, played.board());
            moves.truncate(1);
        }
        let scores = moves.into_iter().map(|cell| worst(minimax, referee, &after(played, cell), machine));
        scores.min().unwrap_or(score((minimax.verdicts[&cells].0, played.moves().len()), machine))
    }
    for minimax in SMALL_GAMES.map(Minimax::of) {
        let start = GameInProgress::new(minimax.game, Player::X);
        let verdict = minimax.verdicts[&cells_of(start.board())];
        for referee in referees(&minimax) {
            for machine in [Player::X, Player::O] {
                assert_eq!(worst(&minimax, &referee, &start, machine), score(verdict, machine));
            }
        }
    }
}

#[test]
fn the_grades_of_random_games_equal_those_of_a_plain_minimax() {
    let mut rng = fastrand::Rng::with_seed(1);
    for minimax in SMALL_GAMES.map(Minimax::of) {
        let referees = referees(&minimax);
        for _ in 0..30 {
            let (mut played, mut grades) = (GameInProgress::new(minimax.game, Player::X), Vec::new());
            let mut distances = Vec::new();
            while let Some(cell) = played.random_move(&mut rng) {
                let (value, plies) = minimax.verdicts[&cells_of(played.board())];
                played.play(cell).unwrap();
                distances.push(plies);
                grades.push(Some(match minimax.verdicts[&cells_of(played.board())] {
                    (after, _) if after != value => Grade::Blunder,
                    (_, left) if left + 1 == plies => Grade::Best,
                    _ => Grade::Slower,
                }));
            }
            distances.push(0);
            for referee in &referees {
                let review = referee.solve_game(&played.moves().iter().copied().collect()).unwrap();
                assert_eq!(review.grades, grades, "{} {:?}", minimax.game, played.moves());
                for mistake in review.mistakes {
                    let expected = [mistake.number - 1, mistake.number].map(|ply| Some(distances[ply]));
                    assert_eq!([mistake.plies_before, mistake.plies_after], expected, "{mistake:?}");
                }
            }
        }
    }
}

#[test]
fn a_line_is_made_of_best_moves_and_ends_the_game() {
    for minimax in SMALL_GAMES.map(Minimax::of) {
        for referee in referees(&minimax) {
            for (cells, &(_, distance)) in &minimax.verdicts {
                let mut board = minimax.board(cells);
                let line = referee.line(&board).unwrap().unwrap();
                assert_eq!(line.len(), distance, "{board:?}");
                for cell in line {
                    assert!(minimax.best(&cells_of(&board)).contains(&cell), "{board:?} {cell}");
                    board.play(cell).unwrap();
                }
            }
        }
    }
}

#[test]
fn a_board_offers_and_plays_the_moves_of_a_plain_minimax() {
    for minimax in SMALL_GAMES.map(Minimax::of) {
        for cells in minimax.verdicts.keys() {
            let (board, children) = (minimax.board(cells), minimax.children(cells));
            let mut moves = board.legal_moves();
            moves.sort_unstable();
            assert!(moves.iter().eq(children.iter().map(|(cell, _)| cell)), "{board:?}");
            for cell in minimax.game.cells() {
                let mut next = board.clone();
                let child = children.iter().find(|(legal, _)| *legal == cell).map(|(_, child)| child);
                assert_eq!(next.play(cell).is_ok(), child.is_some(), "{board:?} {cell}");
                assert_eq!(&cells_of(&next), child.unwrap_or(cells));
            }
        }
    }
}
