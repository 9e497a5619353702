use std::collections::{BTreeSet, HashMap};

use super::{all_boards, board, game, play_out};
use crate::game::{Board, Game, Player, Reason, Status, Verdict};
use crate::rules::facts::{Facts, line_cells};
use crate::rules::lines::{Streak, long_runs};
use crate::rules::{Fault, check, four_rules, move_order, reason_of_invalid, verdict_of_valid};

fn has_line(board: &Board, player: Player) -> bool {
    let game = board.game();
    let holds = |row: isize, col: isize| {
        game.cell(row as usize, col as usize).is_some_and(|cell| board.get(cell) == Some(player))
    };
    game.cells().any(|start| {
        [(0, 1), (1, 0), (1, 1), (1, -1)].iter().any(|(down, right)| {
            (0..game.k() as isize)
                .all(|i| holds(start.row() as isize + i * down, start.col() as isize + i * right))
        })
    })
}

/// Plays every game.
fn reachable(game: Game, first: Player) -> HashMap<Board, Verdict> {
    let mut found = HashMap::new();
    let mut pending = vec![(Board::empty(game), first)];
    while let Some((board, next)) = pending.pop() {
        if found.contains_key(&board) {
            continue;
        }
        let status = if has_line(&board, next.opponent()) {
            Status::won_by(if game.is_misere() { next } else { next.opponent() })
        } else if board.marks().all(|mark| mark.is_some()) {
            Status::Draw
        } else {
            Status::Ongoing
        };
        let to_move = (status == Status::Ongoing).then_some(next);
        for cell in game.cells().filter(|&cell| to_move.is_some() && board.get(cell).is_none()) {
            let below = game.cell(cell.row() + 1, cell.col());
            if !game.has_gravity() || below.is_none_or(|below| board.get(below).is_some()) {
                let mut child = board.clone();
                child.set(cell, Some(next)).unwrap();
                pending.push((child, next.opponent()));
            }
        }
        found.insert(board, Verdict::Valid { status, to_move });
    }
    found
}

#[test]
fn the_exact_checker_equals_a_plain_search() {
    let free = ["1x1k1", "2x3k1", "1x9k2", "9x1k3", "3x3k2", "3x3k3", "3x3k3-misere", "3x3k4", "2x5k3"];
    let falling = ["2x3k1", "1x8k3", "8x1k2", "3x3k2", "3x4k3", "4x3k3-misere", "5x2k9", "2x5k3"];
    for game in free.map(game).into_iter().chain(falling.map(|name| game(name).with_gravity(true))) {
        for first in Player::BOTH {
            let reachable = reachable(game, first);
            for board in all_boards(game) {
                let expected = reachable.get(&board).copied();
                let verdict = check(&board, first).unwrap();
                assert_eq!(verdict.status().map(|_| verdict), expected, "{game} {first} {board}");
                match verdict {
                    Verdict::Valid { .. } => assert_eq!(verdict_of_valid(&board, first), verdict),
                    Verdict::Invalid(reason) => assert_eq!(reason_of_invalid(&board, first), Some(reason)),
                }
            }
        }
    }
}

#[test]
fn counts_are_the_known_ones() {
    for (name, positions, finished, false_accepts) in [
        ("3x3k3", 5478, [626, 316, 16], Some(0)),
        ("3x4k3", 111_973, [20_312, 12_070, 28], Some(214)),
        ("3x4k3-misere", 111_973, [12_070, 20_312, 28], Some(214)),
        ("3x4k3-gravity", 7157, [1572, 926, 28], None),
    ] {
        let valid: Vec<Status> =
            all_boards(game(name)).filter_map(|board| check(&board, Player::X).unwrap().status()).collect();
        let count = |status| valid.iter().filter(|&&found| found == status).count();
        assert_eq!(valid.len(), positions, "{name}");
        assert_eq!([Status::XWon, Status::OWon, Status::Draw].map(count), finished, "{name}");
        if let Some(false_accepts) = false_accepts {
            let accepted = all_boards(game(name)).filter_map(|board| four_rules(&board, Player::X).status());
            assert_eq!(accepted.count(), positions + false_accepts, "{name}");
        }
    }
}

#[test]
fn stacked_boards_of_4x4_have_the_known_count() {
    let game = game("4x4k4-gravity");
    // A column is a number from 1 to 31: a leading 1, then a bit for each mark.
    let stacked = |code: u32| {
        let cells = game.cells().map(|cell| {
            let (column, height) = (code / 31_u32.pow(cell.col() as u32 - 1) % 31 + 1, 4 - cell.row() as u32);
            (height < column.ilog2()).then(|| Player::BOTH[(column >> height & 1) as usize])
        });
        Board::from_cells(game, cells).unwrap()
    };
    let valid = (0..31_u32.pow(4)).filter_map(|code| check(&stacked(code), Player::X).unwrap().status());
    assert_eq!(valid.count(), 161_029);
}

#[test]
fn shifting_and_walking_find_the_same_facts() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..30_000 {
        let short = rng.usize(1..=8);
        let long = rng.usize(1..=64 / short);
        let (rows, cols) = if rng.bool() { (short, long) } else { (long, short) };
        let k = if rng.bool() { rng.usize(1..=5) } else { rng.usize(1..=long + 1) };
        let game = Game::new(rows, cols, k).unwrap().with_gravity(rng.bool());
        let (filled, share_of_x) = (rng.f32() * 1.5, rng.f32() * 1.2);
        let mut mark = |_| (rng.f32() < filled).then(|| Player::BOTH[usize::from(rng.f32() > share_of_x)]);
        let board = Board::from_cells(game, game.cells().map(&mut mark)).unwrap();
        assert_eq!(Facts::of(&board), Facts::by_walking(&board), "{game} {board}");
        let walked: BTreeSet<_> = long_runs(&board).into_iter().flat_map(Streak::cells).collect();
        assert!(line_cells(&board).into_iter().eq(walked), "{game} {board}");
    }
}

#[test]
fn boards_that_real_programs_got_wrong() {
    let won = Verdict::Valid { status: Status::XWon, to_move: None };
    let turn_of = |player| Verdict::Valid { status: Status::Ongoing, to_move: Some(player) };
    for (rows, expected) in [
        ("O.O/XXX/.O.", Verdict::Invalid(Reason::PlayedAfterWin)),
        ("OO./XXX/.O.", Verdict::Invalid(Reason::PlayedAfterWin)),
        ("XX./OOO/.XX", Verdict::Invalid(Reason::PlayedAfterWin)),
        ("OOO/.../XXX", Verdict::Invalid(Reason::BothHaveLines)),
        ("XXX/OOX/OOX", won),
        ("XOO/XOO/XXX", won),
        ("XOO/XOX/XXO", won),
        ("XX./OO./..X", turn_of(Player::O)),
        ("X../.O./...", turn_of(Player::X)),
        (".../XOO/.X.", turn_of(Player::X)),
        ("X../X.O/.O.", turn_of(Player::X)),
    ] {
        assert_eq!(check(&board("3x3k3", rows), Player::X), Ok(expected), "{rows}");
    }
    let stacks = board("connect-four", "......./......./...X.../..OX.../..OX.../..OX...");
    assert_eq!(check(&stacks, Player::X), Ok(won));
}

#[test]
fn a_large_board_is_refused_for_an_obstacle_at_either_end() {
    let mut rng = fastrand::Rng::with_seed(2);
    let game = game("22x20k99-gravity");
    // The two rows keep the counts right, but X cannot start on the first, nor O finish on the second.
    for [bottom, top] in [[(22, Player::O), (2, Player::X)], [(21, Player::O), (1, Player::X)]] {
        let mut marks = [Player::BOTH; 200].concat();
        rng.shuffle(&mut marks);
        let cells = game.cells().map(|cell| match [bottom, top].iter().find(|(row, _)| *row == cell.row()) {
            Some(&(_, mark)) => Some(mark),
            None => marks.pop(),
        });
        let board = Board::from_cells(game, cells).unwrap();
        assert_eq!(check(&board, Player::X), Ok(Verdict::Invalid(Reason::NoMoveOrder)));
    }
}

#[test]
fn a_search_out_of_budget_gives_no_answer() {
    let mut rng = fastrand::Rng::with_seed(3);
    let game = game("8x4k9-gravity");
    let mut undecided = 0;
    for _ in 0..500 {
        let board = play_out(game, Player::X, usize::MAX, &mut rng).board().clone();
        let found = move_order::find_within(&board, &Facts::of(&board), Player::X, 0);
        assert_ne!(found, Ok(None), "{board} is valid");
        undecided += usize::from(found.is_err());
    }
    assert!(undecided > 0);
}

#[test]
fn each_fault_errs_in_its_own_way() {
    let (x_won, o_won, ongoing) = (Some(Status::XWon), Some(Status::OWon), Some(Status::Ongoing));
    let cases = [
        ("no-count-rule", "3x3k3", "XX./.../...", ongoing),
        ("no-both-winners-rule", "3x3k3", "OOO/XXX/X..", x_won),
        ("no-both-winners-rule-o-first", "3x3k3", "XXX/OOO/...", o_won),
        ("no-x-win-rule", "3x3k3", "O.O/XXX/.O.", x_won),
        ("no-o-win-rule", "3x3k3", "XX./OOO/.XX", o_won),
        ("overlooks-rows", "3x3k3", "XXX/OO./...", ongoing),
        ("overlooks-columns", "3x3k3", "XO./XO./X..", ongoing),
        ("overlooks-diagonals", "3x3k3", "XO./OX./..X", ongoing),
        ("overlooks-anti-diagonals", "3x3k3", "O.X/OX./X..", ongoing),
        ("last-cell-win-is-draw", "3x3k3", "XOO/XOX/XXO", Some(Status::Draw)),
        ("refuses-double-line", "3x3k3", "XXX/OOX/OOX", None),
        ("first-line-only", "3x3k3", "OOO/.../XXX", o_won),
        ("four-rules-only", "4x4k4", "XOOX/OXXO/OXXO/XO.X", x_won),
        ("ignores-floating-marks", "3x3k3-gravity", "X../.../...", ongoing),
        ("ignores-move-order", "3x3k3-gravity", ".../X../O..", ongoing),
    ];
    assert_eq!(Fault::ALL.len(), cases.len());
    for (fault, (name, game, rows, wrong)) in Fault::ALL.iter().zip(cases) {
        let exposing = board(game, rows);
        assert_eq!((fault.name, fault.verdict(&exposing)), (name, Ok(wrong)));
        assert_ne!(check(&exposing, Player::X).unwrap().status(), wrong, "{name}");
        assert_eq!(fault.verdict(&board("3x3k3", "XOX/XOO/OXX")), Ok(Some(Status::Draw)), "{name}");
        assert_eq!(fault.verdict(&board("3x3k3", "XXX/XXX/...")), Ok(None), "{name}");
    }
}
