//! What each level sees, against a plain minimax and the bare rules.

use std::collections::HashSet;

use noughts::internal::GameInProgress;
use noughts::oracle::{Choice, Oracle, OracleError};
use noughts::{Board, Cell, Level, Player, Referee};

use crate::minimax::{Minimax, SMALL_GAMES, mover, score};
use crate::support::game;

/// The levels in between, with the moves that the manual says they look ahead.
const DEPTHS: [(Level, usize); 3] = [(Level::Easy, 1), (Level::Medium, 3), (Level::Hard, 8)];

/// The moves among which a machine of this `level` draws.
pub fn favourites(referee: &Referee, board: &Board, level: Level) -> Vec<Cell> {
    let machine = Oracle::new(referee.clone()).opponent_at(level, 0.0).unwrap();
    let chances = (0..).zip(machine.probabilities(std::slice::from_ref(board)).unwrap().remove(0));
    chances.filter(|&(_, chance)| chance > 0.0).map(|(action, _)| board.cell_of(action).unwrap()).collect()
}

#[test]
fn a_level_errs_only_beyond_its_depth() {
    let mut blunders = [0; 3];
    for minimax in SMALL_GAMES.map(Minimax::of) {
        let referee = Referee::without_table(minimax.game);
        for cells in minimax.verdicts.keys() {
            let (board, options, own) =
                (minimax.board(cells), minimax.options(cells), minimax.verdicts[cells]);
            for ((level, depth), blunders) in DEPTHS.into_iter().zip(&mut blunders) {
                let seen =
                    |verdict: (_, usize)| if verdict.1 <= depth { score(verdict, mover(cells)) } else { 0 };
                let chosen = referee.choose_move(&board, level, 0).unwrap();
                assert_eq!(chosen.is_none(), options.is_empty());
                let Some(chosen) = chosen else { continue };
                for cell in favourites(&referee, &board, level) {
                    let &(_, after) = options.iter().find(|option| option.0 == cell).unwrap();
                    assert_eq!(seen(after), seen(own), "{level} {board:?} {cell}");
                    assert!(chosen.is_guess || after.0 == own.0, "{level} {board:?} {cell}");
                    *blunders += usize::from(after.0 != own.0);
                }
            }
        }
    }
    assert!(blunders[0] > blunders[1] && blunders[1] > blunders[2], "{blunders:?}");
}

#[test]
fn the_usual_budget_lets_hard_see_its_whole_depth_on_an_open_board() {
    for name in ["7x7k4", "8x8k4"] {
        let referee = Referee::without_table(game(name));
        let mut board = Board::empty(referee.game());
        board.play(referee.game().cell(4, 4).unwrap()).unwrap();
        let [usual, unlimited] =
            [referee.clone(), referee.budget(u64::MAX)].map(|it| favourites(&it, &board, Level::Hard));
        assert_eq!(usual, unlimited, "{name}");
    }
}

#[test]
fn wins_are_taken_and_lines_blocked_on_any_board_and_with_any_budget() {
    let (mut rng, mut wins, mut blocks) = (fastrand::Rng::with_seed(1), 0, 0);
    for (name, budget) in [("connect-four", 0), ("connect-four", 10_000), ("9x9k4", 0), ("9x10k4-gravity", 0)]
    {
        let referee = Referee::without_table(game(name)).budget(budget);
        for _ in 0..20 {
            let mut played = GameInProgress::new(referee.game(), Player::X);
            while let Some(player) = played.to_move() {
                let [own, other] = [player, player.opponent()].map(|side| {
                    Vec::from_iter(
                        played.legal_moves().filter(|&cell| played.would_complete_line(cell, side)),
                    )
                });
                for (level, _) in DEPTHS {
                    let musts = if own.is_empty() && level > Level::Easy { &other } else { &own };
                    let moves = favourites(&referee, played.board(), level);
                    let does = musts.is_empty() || moves.iter().all(|cell| musts.contains(cell));
                    assert!(does && !moves.is_empty(), "{level} {:?}", played.board());
                }
                wins += usize::from(!own.is_empty());
                blocks += usize::from(own.is_empty() && !other.is_empty());
                played.play(played.random_move(&mut rng).unwrap()).unwrap();
            }
        }
    }
    assert!(wins > 100 && blocks > 100, "{wins} {blocks}");
}

#[test]
fn a_seed_repeats_a_game_and_other_seeds_vary_it() {
    for name in ["connect-four", "4x4k3-misere", "9x9k5"] {
        let referee = Referee::without_table(game(name));
        for &level in &Level::ALL[..4] {
            let play = |seed| {
                let mut board = Board::empty(referee.game());
                while let Some(chosen) = referee.choose_move(&board, level, seed).unwrap() {
                    board.play(chosen.cell).unwrap();
                }
                board
            };
            let games = [1, 1, 2, 3, 4].map(play);
            assert!(games[0] == games[1] && HashSet::from(games).len() > 2, "{name} {level}");
        }
    }
}

#[test]
fn on_connect_four_each_level_beats_the_one_below() {
    let oracle = Oracle::for_game(game("connect-four")).unwrap();
    let policy = |level| {
        let opponent = oracle.opponent_at(level, 0.0).unwrap();
        move |boards: &[Board]| {
            Ok::<_, OracleError>(
                opponent.probabilities(boards)?.into_iter().map(Choice::Probabilities).collect(),
            )
        }
    };
    for pair in Level::ALL.windows(2) {
        let games = oracle.play_match(policy(pair[1]), policy(pair[0]), 60).unwrap();
        assert!(games.score >= 0.75 && games.wins + games.draws + games.losses == 60, "{pair:?}: {games}");
        assert!(pair[1] < Level::Perfect || games.losses == 0, "{games}");
    }
}

#[test]
fn a_match_gives_both_policies_each_opening() {
    let (oracle, mut openings) = (Oracle::for_game(game("connect-four")).unwrap(), [Vec::new(), Vec::new()]);
    let [one, other] = openings.each_mut().map(|openings| {
        move |boards: &[Board]| {
            openings.extend(boards.iter().filter(|board| board.marks().flatten().count() == 4).cloned());
            let leftmost = |board: &Board| Choice::Action(board.legal_moves()[0].col() as i32 - 1);
            Ok::<_, OracleError>(boards.iter().map(leftmost).collect())
        }
    });
    let games = oracle.play_match(one, other, 40).unwrap();
    assert_eq!((games.score, games.wins, games.forfeits), (0.5, games.losses, [0; 2]));
    assert!(openings[0] == openings[1] && HashSet::<_>::from_iter(&openings[0]).len() > 15);
}
