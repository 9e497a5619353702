use super::{all_boards, board, game};
use crate::game::{Board, Player, Reason};
use crate::rules::{check, explain, highlights, why_invalid};

fn sentence(board: &Board, first: Player) -> String {
    why_invalid(board, first, check(board, first).unwrap().reason().unwrap())
}

#[test]
fn sentences_give_the_specifics() {
    for (name, rows, expected) in [
        ("3x3k3", "XX./.../...", "X has 2 marks and O has 0, but X can be at most one ahead"),
        ("3x3k3", "O.O/XXX/.O.", "X has a line in row 2, but O moved afterwards"),
        ("3x3k3", "XO./XO./XO.", "X has a line in column 1 and O has a line in column 2, but the game ends"),
        ("1x9k2", "XXXXO.O.O", "X has lines in row 1 (columns 1 to 4), but no cell lies on them all"),
        ("4x4k4", "XOOX/OXXO/OXXO/XO.X", "X has lines on the diagonal from r1c1 to r4c4 and on the diagonal"),
        ("2x2k2-gravity", "X./..", "the X in row 1, column 1 floats above an empty cell"),
        ("2x2k2-gravity", "X./O.", "X moves first, but the bottom row holds no X"),
        ("2x4k3-gravity", "OXO./XXXO", "X has a line in row 2 (columns 1 to 3), but every mark that could"),
    ] {
        let found = sentence(&board(name, rows), Player::X);
        assert!(found.starts_with(expected), "{rows}: {found}");
    }
}

#[test]
fn sentences_name_the_real_colours_when_o_starts() {
    let lone_x = board("3x3k3", "X../.../...");
    assert_eq!(check(&lone_x, Player::O).unwrap().reason(), Some(Reason::TooManyX));
    assert_eq!(
        sentence(&lone_x, Player::O),
        "X has 1 mark and O has 0, but O moves first, so X cannot be ahead"
    );
    assert_eq!(
        sentence(&board("3x3k3", "X.X/OOO/.X."), Player::O),
        "O has a line in row 2, but X moved afterwards"
    );
}

#[test]
fn sentences_stay_short_on_huge_boards() {
    let game = game("254x254k2");
    let stripes =
        Board::from_cells(game, game.cells().map(|cell| Some(Player::BOTH[cell.row() % 2]))).unwrap();
    let found = sentence(&stripes, Player::X);
    assert!(found.contains("124 more places") && found.len() < 250, "{found}");
}

#[test]
fn the_first_broken_rule_gives_the_sentence() {
    for board in ["3x3k3", "3x3k2-gravity", "2x2k1"].into_iter().flat_map(|name| all_boards(game(name))) {
        let verdict = check(&board, Player::X).unwrap();
        let findings = explain(&board, Player::X, verdict);
        let broken = findings.into_iter().find(|finding| finding.holds != Some(true));
        let expected = verdict.reason().map(|reason| why_invalid(&board, Player::X, reason));
        assert_eq!(broken.map(|finding| finding.finds), expected, "{board}");
    }
}

#[test]
fn winning_or_offending_cells_are_highlighted() {
    for (name, rows, expected) in [
        ("3x3k3", "XXX/OOX/OOX", "r1c1 r1c2 r1c3 r2c3 r3c3"),
        ("3x3k3", "X../.O./...", ""),
        ("3x3k3", "X.O/.O./...", "r1c3 r2c2"),
        ("3x3k3-gravity", ".O./.../X..", "r1c2"),
        ("3x3k3-gravity", ".../X../O..", "r2c1"),
    ] {
        let board = board(name, rows);
        let cells = highlights(&board, check(&board, Player::X).unwrap().reason());
        assert_eq!(cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "), expected);
    }
}
