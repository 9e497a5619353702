//! Lists of moves, and the values of flags.

use super::*;
use crate::game::{ListedMove, MoveTarget};

fn show(moves: &[ListedMove]) -> String {
    let show = |listed: &ListedMove| {
        let player = listed.player.map(|player| player.to_string()).unwrap_or_default();
        match listed.target {
            MoveTarget::Cell { row, col } => format!("{player}{row},{col}"),
            MoveTarget::Column(col) => format!("{player}{col}"),
            MoveTarget::Action(_) => unreachable!("no text is read as actions"),
        }
    };
    moves.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn lists_of_moves() {
    #[rustfmt::skip]
    let cases = [
        ("", "", "1 1, 2 2, 1 2", "1,1 2,2 1,2"), ("", "", "r1c1 R2C3", "1,1 2,3"), ("", "", "X 1 1; O 2 2", "X1,1 O2,2"),
        ("", "", "[[1,1],[2,2]]", "1,1 2,2"), ("", "", "1,1 2,3", "1,1 2,3"), ("", "", "(1, 1), (2, 3)", "1,1 2,3"),
        ("", "", "1 1\n2 3\n", "1,1 2,3"), ("", "", "1. X 1 1 2. O 2 3", "X1,1 O2,3"), ("", "", "0 4, -1 2", "0,4 -1,2"),
        ("", "", r#"[{"col": 3, "row": 2, "player": "x"}, {"player": "o", "row": 1, "col": 1}]"#, "X2,3 O1,1"),
        ("", "", r#"["r1c1", "r2c3"]"#, "1,1 2,3"), ("", "", "", ""), ("", "", "2 3", "2,3"), ("", "", "X 1 1, O 2 2", "X1,1 O2,2"),
        ("", "row-col", "1 1 2 3", "1,1 2,3"), ("", "row-col-0", "0 0, 1 2", "1,1 2,3"), ("", "cell", "1 6 10 0", "1,1 2,3 4,1 0,3"),
        ("", "cell-0", "05", "1,1 2,3"), ("connect-four", "", "4453", "4 4 5 3"), ("connect-four", "", "[4, 4]", "4 4"),
        ("connect-four", "", "4 4 5 3", "4 4 5 3"), ("connect-four", "", "X 4, O 5", "X4 O5"), ("connect-four", "column-0", "306", "4 1 7"),
        ("", "", "(1, 2) > (3, 1)", "1,2 3,1"), ("connect-four", "", "4 -> 5 → 1", "4 5 1"), ("", "", "a1 > b3", "3,1 1,2"),
        ("", "", "[[3.0, 1.0]]", "3,1"), ("", "", "a1 b3", "3,1 1,2"), ("gomoku", "", "h8i9", "8,8 7,9"), ("gomoku", "", "H8_O15", "8,8 1,15"),
        ("gomoku", "", "1. c3 c4 2. o5", "13,3 12,3 11,15"), ("connect-four", "", "d1 d2", "6,4 5,4"), ("connect-four", "letter", "c1 c2", "6,3 5,3"),
        ("connect-four", "", "c4 c4 c5", "4 4 5"), ("connect-four", "", "moves = [4,5,4,5]", "4 5 4 5"), ("", "", "const game = [[1,1],[2,2]];", "1,1 2,2"),
        ("connect-four", "", "[[6,4]]", "6,4"), ("connect-four", "", "6 4, 5 4", "6,4 5,4"), ("9x12k4-gravity", "", "12 1", "12 1"),
    ];
    for (name, format, text, wanted) in cases {
        let moves = parse_moves(game(name), text, format.parse().ok());
        assert_eq!(moves.as_deref().map(show), Ok(wanted.into()), "{text}");
    }
}

#[test]
fn doubtful_lists_are_refused() {
    for text in ["5 1 9", "1 1 2 2", "1 1, 2", "1 1 2, 2", "519"] {
        let error = parse_moves(Game::TIC_TAC_TOE, text, None).unwrap_err();
        assert!(error.to_string().contains("row"), "{text}: {error}");
    }
    for text in ["a1 b", "1.5 2", "1.05 2", "X", "r1 r2", "hello", "moves=11 cell=1,1", "a/?step=1,1"] {
        assert!(parse_moves(Game::TIC_TAC_TOE, text, None).is_err(), "{text}");
    }
    assert!(parse_moves(game("connect-four"), "c1 c2 c3", None).is_err());
    assert!(parse_moves(game("9x12k4-gravity"), "4124", None).is_err());
}

#[test]
fn a_single_move() {
    let read = |name, text| parse_move(game(name), text, None).map(|listed| show(&[listed])).ok();
    assert_eq!(read("", " 2, 3\n"), Some("2,3".into()));
    assert_eq!(read("connect-four", "12"), Some("12".into()));
    assert_eq!(read("connect-four", "6 4"), Some("6,4".into()));
    assert_eq!([read("", "5"), read("", "1 1, 2 2"), read("", "")], [None, None, None]);
}

#[test]
fn bad_flag_values_are_refused() {
    assert!(["X,O", "X,X,.", ",O,.", "a,b,c,d"].iter().all(|text| text.parse::<Symbols>().is_err()));
    assert!(["", "0", "0-8", "1,,2"].iter().all(|text| text.parse::<Columns>().is_err()));
    assert!("X,O, ".parse::<Symbols>().is_ok() && "diagonal".parse::<Order>().is_err());
}
