use super::{board, game, play_out};
use crate::game::{Board, Cell, Game, ListedMove, MoveTarget, Player, Reason, Status, Verdict};
use crate::rules::{GameInProgress, check, replay, witness};

fn at(row: i64, col: i64) -> ListedMove {
    ListedMove { player: None, target: MoveTarget::Cell { row, col } }
}

fn drops(columns: &[i64]) -> Vec<ListedMove> {
    columns.iter().map(|&col| ListedMove { player: None, target: MoveTarget::Column(col) }).collect()
}

fn actions(actions: &[i32]) -> Vec<ListedMove> {
    actions.iter().map(|&action| ListedMove { player: None, target: MoveTarget::Action(action) }).collect()
}

fn assert_witness_replays(played: &GameInProgress, first: Player) {
    let (board, game) = (played.board(), played.board().game());
    let verdict = Verdict::Valid { status: played.status(), to_move: played.to_move() };
    assert_eq!(check(board, first), Ok(verdict), "{game}");
    let moves = witness(board, first).unwrap().unwrap();
    let listed: Vec<_> = moves.iter().map(|cell| at(cell.row() as i64, cell.col() as i64)).collect();
    let replayed = replay(game, first, &listed);
    assert_eq!((replayed.illegal, replayed.played.board()), (None, board), "{game}");
}

#[test]
fn witnesses_replay_to_their_boards() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..3000 {
        let game = Game::new(rng.usize(1..=12), rng.usize(1..=12), rng.usize(1..=8)).unwrap();
        let game = game.with_gravity(rng.bool()).with_misere(rng.bool());
        let first = Player::BOTH[rng.usize(..2)];
        assert_witness_replays(&play_out(game, first, rng.usize(..=2 * game.cell_count()), &mut rng), first);
    }
}

#[test]
fn the_largest_games_have_witnesses() {
    let mut rng = fastrand::Rng::with_seed(5);
    for name in ["255x255k256", "255x255k12", "255x255k256-gravity", "255x255k12-gravity", "255x7k20-gravity"]
    {
        assert_witness_replays(&play_out(game(name), Player::O, usize::MAX, &mut rng), Player::O);
    }
}

#[test]
fn an_invalid_board_has_no_witness() {
    assert_eq!(witness(&board("3x3k3", "O.O/XXX/.O."), Player::X), Ok(None));
    assert_eq!(witness(&board("2x2k2-gravity", "X./O."), Player::X), Ok(None));
}

#[test]
fn playing_and_undoing_visits_every_game() {
    fn count_games(played: &mut GameInProgress) -> u32 {
        let moves: Vec<Cell> = played.legal_moves().collect();
        let after = moves.iter().map(|&cell| {
            played.play(cell).unwrap();
            let games = count_games(played);
            assert_eq!(played.undo(), Some(cell));
            games
        });
        after.sum::<u32>().max(1)
    }
    let mut played = GameInProgress::new(Game::TIC_TAC_TOE, Player::X);
    assert_eq!(count_games(&mut played), 255_168);
    assert_eq!((played.undo(), played.board()), (None, &Board::empty(Game::TIC_TAC_TOE)));
}

#[test]
fn a_game_goes_on_from_a_board() {
    let mut played = GameInProgress::from_valid(board("3x3k3-gravity-misere", "O../X.X/O.O"), Player::O);
    let [middle, corner] = [(3, 2), (1, 3)].map(|(row, col)| Cell::new(row, col).unwrap());
    assert_eq!(played.legal_moves().collect::<Vec<_>>(), [middle, corner]);
    assert!(played.would_complete_line(middle, Player::O) && !played.would_complete_line(middle, Player::X));
    assert_eq!(played.play_listed(ListedMove { player: None, target: MoveTarget::Column(3) }), Ok(corner));
    played.play(middle).unwrap();
    assert_eq!((played.status(), played.to_move()), (Status::XWon, None));
}

#[test]
fn the_first_illegal_move_is_named() {
    let by_o = ListedMove { player: Some(Player::O), ..at(1, 1) };
    for (name, moves, reason, words) in [
        ("3x3k3", vec![at(2, 2), at(2, 2)], Reason::DoubleMark, "row 2, column 2 already holds an X"),
        ("3x3k3", vec![at(1, 1), at(0, 1)], Reason::OffBoard, "row 0, column 1 is off the board"),
        ("3x3k3", vec![at(i64::MIN, i64::MAX)], Reason::OffBoard, "off the board"),
        ("3x3k3", drops(&[1]), Reason::OffBoard, "no gravity"),
        ("3x3k3", vec![by_o], Reason::OutOfTurn, "it is X's turn, not O's"),
        ("connect-four", drops(&[1; 7]), Reason::FullColumn, "column 1 is full"),
        ("connect-four", actions(&[1; 7]), Reason::FullColumn, "the column of action 1 is full"),
        (
            "connect-four",
            actions(&[7]),
            Reason::OffBoard,
            "action 7 is off the board: actions go from 0 to 6",
        ),
        ("3x3k3", actions(&[-1]), Reason::OffBoard, "action -1 is off the board: actions go from 0 to 8"),
        ("3x3k3", actions(&[4, 4]), Reason::DoubleMark, "the cell of action 4 already holds an X"),
        ("connect-four", drops(&[8]), Reason::OffBoard, "columns go from 1 to 7"),
        ("connect-four", vec![at(6, 1), at(4, 1)], Reason::FloatingMark, "above an empty cell"),
        ("connect-four", drops(&[4, 3, 4, 3, 4, 3, 4, 3]), Reason::PlayedAfterWin, "X has already won"),
    ] {
        let replayed = replay(game(name), Player::X, &[&moves[..], &[at(-1, -1)]].concat());
        let illegal = replayed.illegal.unwrap();
        assert_eq!((illegal.number, illegal.refusal.reason), (moves.len(), reason));
        assert_eq!(replayed.played.moves().len(), moves.len() - 1);
        let message = illegal.to_string();
        assert!(
            message.starts_with(&format!("move {} ", moves.len())) && message.contains(words),
            "{message}"
        );
    }
}
