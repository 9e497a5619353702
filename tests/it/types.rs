//! The small public types.

use noughts::reader::{InputEntry, Options, parse_move_list};
use noughts::{Board, Cell, Game, ListedMove, MoveTarget, Player, Referee};
use serde_json::{from_value, json};

#[test]
fn boards_games_and_cells_come_back_from_json() {
    for name in ["3x3k3", "3x3k2", "3x3k3-misere", "1x1k1", "1x4k2", "4x1k2", "connect-four", "gomoku"] {
        let game: Game = name.parse().unwrap();
        let marks = [Some(Player::X), None, Some(Player::O), None, None].into_iter().cycle();
        let board = Board::from_cells(game, marks.take(game.cell_count())).unwrap();
        let all = (game, game.cells().last().unwrap(), board, Board::empty(game));
        assert_eq!(from_value::<(Game, Cell, Board, Board)>(json!(all)).unwrap(), all, "{name}");
    }
    for bad in ["XO./...", "3x3:.../.../...", "2x2k2:.../.../...", "X?./.../..."] {
        assert!(from_value::<Board>(json!(bad)).is_err(), "{bad}");
    }
    assert!(from_value::<Cell>(json!([0, 1])).is_err() && from_value::<Game>(json!("0x3k3")).is_err());
}

#[test]
fn a_board_names_its_game_unless_that_is_known() {
    assert_eq!(json!(Board::empty(Game::TIC_TAC_TOE)), ".../.../...");
    let board = Board::empty("2x3k2".parse().unwrap());
    assert_eq!(json!(board), "2x3k2:.../...");
    assert_eq!(json!(Referee::without_table(board.game()).check(&board).unwrap())["board"], ".../...");
}

#[test]
fn the_actions_that_have_a_cell_are_the_legal_moves() {
    for (name, rows) in [("3x3k3", "XO./.X./..O"), ("3x4k4-gravity", "X.../O.../XO.X")] {
        let board = Board::parse(name.parse().unwrap(), rows).unwrap();
        let found: Vec<_> = (-2..20).filter_map(|action| Some((action, board.cell_of(action)?))).collect();
        let legal = board.legal_moves().into_iter().map(|cell| (board.game().action_of(cell), cell));
        assert_eq!(found, Vec::from_iter(legal));
    }
}

#[test]
fn the_moves_of_an_entry_can_be_named() {
    let entry = parse_move_list(Game::TIC_TAC_TOE, "r2c3", &Options::default()).unwrap();
    let listed = ListedMove { player: None, target: MoveTarget::Cell { row: 2, col: 3 } };
    assert_eq!(entry, InputEntry::Moves(vec![listed]));
}
