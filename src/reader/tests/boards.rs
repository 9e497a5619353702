//! One board, in each form.

use super::*;
use crate::game::Reason;

fn check_all(forms: &[&str], board: &str) {
    // A count belongs to a file.
    for form in forms.iter().filter(|form| !form.starts_with("1\n")) {
        assert_eq!(
            Board::parse(Game::TIC_TAC_TOE, form).map(|it| it.to_string()).as_deref(),
            Ok(board),
            "{form}"
        );
    }
    for ending in ["", "\n"] {
        let texts: Vec<String> = forms.iter().map(|form| format!("{form}{ending}")).collect();
        let wanted = [board];
        check(&texts.iter().map(|text| ("", text.as_str(), &wanted[..])).collect::<Vec<_>>());
    }
}

#[test]
fn typed_forms() {
    #[rustfmt::skip]
    check_all(&[
        BOARD, "xo..x....", "XO.,.X.,...", "XO-|-X-|---", "XO_;_X_;___", "XO. .X. ...", "XO. / .X. / ...",
        "  XO./.X./...  ", "XO / X /   ", "XO  X    ", "XO | X |   ", "xobbxbbbb", "XOe/eXe/eee", "X0./.X./...",
        "X O . . X . . . .", "X O . / . X . / . . .", "x,o,b,b,x,b,b,b,b", "X,O,,,X,,,,", "1 -1 0 0 1 0 0 0 0",
        "120010000", "120/010/000", "XO34X6789", "XO23X5678", "\"XO./.X./...\"", "XO.\\n.X.\\n...", "❌⭕⬜/⬜❌⬜/⬜⬜⬜",
        "XO./.X./... true", "Board 1: XO./.X./...", "XO./.X./... # a comment", "board = XO./.X./...",
        "XO./.X./.../", "1-10010000", "XOe \\neXe \\neee \\n",
    ], BOARD);
}

#[test]
fn literals() {
    #[rustfmt::skip]
    check_all(&[
        r#"["XO "," X ","   "]"#, r#"board = ["XO "," X ","   "]"#, "['XO ', ' X ', '   ']", "[“XO ”, “ X ”, “   ”]",
        "[‘XO ’,‘ X ’,‘   ’]", r#"["XO ", " X ", " "]"#, r#"["XO", " X ", ""]"#, "[\"XO\u{a0}\",\" X \",\"\u{a0}\"]",
        "Input: board = [\"XO \",\" X \",\"   \"]\nOutput: true", r#"[["X","O",""],["","X",""],["","",""]]"#,
        "[['X','O',None],[None,'X',None],[None,None,None]]", r#"["X","O",null,null,"X",null,null,null,null]"#,
        "[[1,-1,0],[0,1,0],[0,0,0]]", "[[1,2,0],[0,1,0],[0,0,0]]", "[[ 1 -1  0]\n [ 0  1  0]\n [ 0  0  0]]",
        "array([[ 1., -1.,  0.],\n       [ 0.,  1.,  0.],\n       [ 0.,  0.,  0.]], dtype=float32)",
        r#"char board[3][4] = {"XO ", " X ", "   "};"#, r#"const b = ["X","O",3,4,"X",6,7,8,9];"#,
        r#"("XO ", " X ", "   ")"#, "[\n  \"XO \", // top\n  \" X \",\n  \"   \",\n]", r#"["X","O",0,0,"X",0,0,0,0]"#,
        r#"{"board": "XO./.X./..."}"#, r#"{"id": 7, "grid": ["XO ", " X ", "   "]}"#, r#"{"b": "XO.\n.X.\n..."}"#,
        r#""XO "," X ","   ""#, "[XO., .X., ...]", r#""XO ", " X ", " ""#,
        "np.array([[1,-1,0],[0,1,0],[0,0,0]], dtype=np.int8)",
    ], BOARD);
}

#[test]
fn grids() {
    #[rustfmt::skip]
    check_all(&[
        "XO.\n.X.\n...", "XO-\n-X-\n---", "XO \n X \n   ", "XO\n X\n\n", "  XO.\n  .X.\n  ...", "X O .\n. X .\n. . .",
        "X O -\n- X -\n- - -", "X O  \n  X  \n     ", "1 2 0\n0 1 0\n0 0 0", "120\n010\n000", "X,O,\n,X,\n,,", "X\tO\t.\n.\tX\t.\n.\t.\t.",
        " X | O |   \n---|---|---\n   | X |   \n---|---|---\n   |   |   ", " X | O |\n---|---|---\n   | X |\n---|---|---\n   |   |",
        "X|O| \n-+-+-\n |X| \n-+-+-\n | | ", "X|O| \n-|-|-\n |X| \n-|-|-\n | | ", "X|O|-\n-|X|-\n-|-|-", " X | O |   \n   | X |   \n   |   |   ",
        "X | O | 3\n---------\n4 | X | 6\n---------\n7 | 8 | 9", "_X_|_O_|___\n___|_X_|___\n   |   |   ",
        "| X | O |   |\n|---|---|---|\n|   | X |   |\n|   |   |   |", "|   |   |   |\n|:-:|:-:|:-:|\n| X | O |   |\n|   | X |   |\n|   |   |   |",
        "|   | A | B | C |\n|---|---|---|---|\n| 1 | X | O |   |\n| 2 |   | X |   |\n| 3 |   |   |   |",
        "┌───┬───┬───┐\n│ X │ O │   │\n├───┼───┼───┤\n│   │ X │   │\n├───┼───┼───┤\n│   │   │   │\n└───┴───┴───┘",
        "+---+---+---+\n| X | O |   |\n+---+---+---+\n|   | X |   |\n+---+---+---+\n|   |   |   |\n+---+---+---+",
        "---------\n| X O _ |\n| _ X _ |\n| _ _ _ |\n---------", "  1 2 3\n1 X O .\n2 . X .\n3 . . .", "X O .\n. X .\n. . .\n1 2 3",
        "['X', 'O', ' ']\n[' ', 'X', ' ']\n[' ', ' ', ' ']", "[X][O][ ]\n[ ][X][ ]\n[ ][ ][ ]", "XO.\n\n.X.\n\n...",
        "   |   |\n X | O |\n   |   |\n-----------\n   |   |\n   | X |\n   |   |\n-----------\n   |   |\n   |   |\n   |   |",
        "     |     |\n  X  |  O  |\n_____|_____|_____\n     |     |\n     |  X  |\n_____|_____|_____\n     |     |\n     |     |\n     |     |",
        "```\nXO.\n.X.\n...\n```", "1\nXO.\n.X.\n...", "X | O | . | \n. | X | . | \n. | . | . | ", "X,O,.,\n.,X,.,\n.,.,.,",
        ",0,1,2\n0,X,O,\n1,,X,\n2,,,", "0,1,2\n1,-1,0\n0,1,0\n0,0,0",
        "> X, O, _\n> _, X, _\n> _, _, _", "\"XO \",\n\" X \",\n\"   \"", "   a  b  c\n\n3  X  O  _\n\n2  _  X  _\n\n1  _  _  _",
        "X|O|\n \n-+-+-\n |X|\n-+-+-\n | |", "X|O|\n\n-+-+-\n\n |X|\n\n-+-+-\n\n | |", "  1 2 3\n1 X O .\n2 . X .\n3 . . .\n  1 2 3",
        "|-|-|-|\n|X|O| |\n|-|-|-|\n| |X| |\n|-|-|-|\n| | | |\n|-|-|-|",
    ], BOARD);
}

#[test]
fn an_empty_first_row_is_no_border() {
    check_all(&["|_|_|_|\n|_|X|_|\n|_|_|_|", " - | - | - \n - | X | - \n - | - | - "], ".../.X./...");
}

#[test]
fn columns_may_be_numbered_under_the_floor() {
    check(&[
        ("game=2x4k3-gravity", "| | | | |\n| |X| | |\n+-------+\n 1 2 3 4", &["..../.X.."]),
        ("game=2x4k3-gravity", "....\n.X..\n1234", &["..../.X.."]),
    ]);
}

#[test]
fn the_empty_board() {
    #[rustfmt::skip]
    check_all(&[
        "---|---|---", "---------", "---/---/---", "123456789", "012345678", "000000000", "1,2,3,4,5,6,7,8,9", ",,,,,,,,",
        r#"[" ", " ", " "]"#, r#"["","",""]"#, "   \n   \n   ", "         ", "---\n---\n---", "1 2 3\n4 5 6\n7 8 9", "123\n456\n789",
        "   |   |\n---|---|---\n   |   |\n---|---|---\n   |   |",
    ], ".../.../...");
}

#[test]
fn short_rows_are_padded_where_they_have_one_reading() {
    check(&[
        ("", r#"["O ", " ", " "]"#, &["O../.../..."]),
        ("", r#"["XOX", " X ", " "]"#, &["XOX/.X./..."]),
        ("", r#"["XXX", " ", "OOO"]"#, &["XXX/.../OOO"]),
        ("", "X\n\n  O\n", &["X../.../..O"]),
        ("", "\n\n X\n", &[".../.../.X."]),
        ("", r#"["XO ", " X", " "]"#, &["line 1*`.X.` or `..X`"]),
        ("", "\nX\n O\n\n", &["line 2*blank line"]),
        ("", "XO./.X/...", &["line 1*2 cells in row 2"]),
        ("", "XO/.X./...", &["line 1*2 cells in row 1"]),
        ("", "XO.\n.X\n...", &["line 1*2 cells in row 2"]),
    ]);
}

#[test]
fn zero_depends_on_its_company() {
    check(&[
        ("", "0../.../...", &["O../.../..."]),
        ("", "0XO345678", &[".XO/.../..."]),
        ("", "X0X\n0X0\n0X0", &["XOX/OXO/OXO"]),
        ("", "X0.\n...\n...\n\n000\n000\n000", &["XO./.../...", "OOO/OOO/OOO"]),
        ("", "XO0/0X0/000", &["line 1*an O or an empty cell"]),
        ("", "[1,0,null,null,1,null,null,null,null]", &["line 1*an O or an empty cell"]),
        ("", "[[1,2,0],[0,-1,0],[0,0,0]]", &["line 1*the number 2"]),
        ("symbols=1,0,null", "[1,0,null,null,1,null,null,null,null]", &[BOARD]),
        ("symbols=X,O,0", "XO0/0X0/000", &[BOARD]),
    ]);
}

#[test]
fn symbols_and_order() {
    check(&[
        ("symbols=R,Y,.", "ry./.R./...", &[BOARD]),
        ("symbols=O,X,.", "OX./.O./...", &[BOARD]),
        ("symbols=#,@,", "#@ \n # \n   ", &[BOARD]),
        ("symbols=red,blue,", "red,blue,,,red,,,,", &[BOARD]),
        ("symbols=2,1,0", "[[2,1,0],[0,2,0],[0,0,0]]", &[BOARD]),
        ("", "RY./.R./...", &["line 1*`R`"]),
        ("game=2x3k2-gravity order=columns-up", "x,o,b,b,o,b,win", &["O../X.O"]),
        ("game=2x3k2-gravity order=columns", "ox...o", &["O../X.O"]),
        ("game=2x3k2-gravity order=rows-up", "X.O/O..", &["O../X.O"]),
        ("", "XO./.B./...", &["line 1*`B` and `.` cannot both"]),
        ("", "xob.x....", &["line 1*`b` and `.` cannot both"]),
        ("", r#"["X","E","","","","","","",""]"#, &["line 1*`E` and ` ` cannot both"]),
    ]);
}

#[test]
fn another_size_is_named() {
    check(&[
        ("", "XO../.X../..../....", &["line 1*found 4 rows and 4 columns"]),
        ("", "XO..\n.X..\n....\n....", &["line 1*found 4 rows and 4 columns"]),
        ("", "XO.\n.X.\n...\n...", &["line 1*found 4 rows and 3 columns"]),
        ("", "XO...X..........", &["line 1*found 16 cells"]),
        ("", r#"["XOX ","OXO ","XOX "]"#, &["line 1*found 3 rows and 4 columns"]),
        ("", "[[1,0],[0,0]]", &["line 1*found 2 rows and 2 columns"]),
        ("", r#"[["X","O",""],["","X",""]]"#, &["line 1*found 2 rows and 3 columns"]),
        ("", r#"[["X","O"],["","X",""],["","",""]]"#, &["line 1*2 cells in row 1"]),
        ("", "XO/OX", &["line 1*found 2 rows and 2 columns"]),
        ("", "XO..X...", &["line 1*8 cells"]),
        ("", "X,O,X", &["line 1*3 cells"]),
        ("game=4x4k3", BOARD, &["line 1*found 3 rows and 3 columns"]),
        ("game=4x4k3", "XO.\n.X.\n...\n", &["line 1*found 3 rows and 3 columns"]),
        ("game=4x4k3", "XOX\nOXO\nXOX\n\n", &["line 1*found 3 rows and 3 columns"]),
    ]);
}

#[test]
fn planes_are_refused_but_openings_are_not() {
    let by_cell = "[[[1,0],[0,1],[0,0]],[[0,0],[0,0],[0,0]],[[0,0],[0,0],[0,0]]]";
    check(&[
        ("", by_cell, &["line 1*planes"]),
        ("", &format!(r#"{{"board": {by_cell}}}"#), &["line 1*planes"]),
        ("", "[[[1,0,0],[0,1,0],[0,0,0]],[[0,1,0],[0,0,0],[0,0,0]]]", &["line 1*planes"]),
        ("", "[[[1,0,0],[0,0,0],[0,0,0]],[[0,1,0],[0,0,0],[0,0,0]]]", &["X../.../...", ".X./.../..."]),
    ]);
}

#[test]
fn an_error_past_a_limit_names_it() {
    let gap = " ".repeat(17_000);
    for (text, limit) in [
        (format!("X O .\n.{gap}X .\n. . ."), "a row may have at most 16,384 bytes"),
        (format!("X{gap}O .\n. X .\n. . ."), "a row may have at most 16,384 bytes"),
        (format!("X |{gap} O | .\n. | X | .\n. | . | ."), "a row may have at most 16,384 bytes"),
        (format!("XO./.X{gap}./..."), "a row may have at most 16,384 bytes"),
        ("X.OX\n".repeat(300), "the 255 rows"),
        ("XO.X\n".repeat(600), "the 255 rows"),
        (format!("{}\n", "X".repeat(256)).repeat(256), "the 255 rows"),
        (vec!["X".repeat(256); 3].join("/"), "the 255 columns"),
        ("X".repeat(70_000), "a row may have at most 16,384 bytes"),
        (format!("[{}]", "0,".repeat(70_000)), "255 rows and 255 columns"),
        ("X".repeat(140_000), "at most 131,648 bytes"),
        (format!("{}x,o,b,b,x,b,b,b,b", "id,".repeat(5000)), "at most 4,105 columns"),
        (format!("{}{BOARD}", "id,".repeat(40_000)), "at most 32,804 separators"),
    ] {
        let records = read("", &text);
        assert!(records[0].contains(limit), "{limit}: {records:?}");
    }
}

#[test]
fn a_double_mark_keeps_its_cell_and_the_other_marks() {
    let drawn = " X | XO |   \n---|---|---\n   | O |   \n---|---|---\n   |   |   ";
    check(&[
        ("", drawn, &["X../.O./... with r1c2"]),
        ("", "X OX .\n. O .\n. . .", &["X../.O./... with r1c2"]),
    ]);
    assert_eq!(Board::parse(Game::TIC_TAC_TOE, drawn).unwrap_err().reason(), Some(Reason::DoubleMark));
}

#[test]
fn parse_wants_exactly_one_board() {
    for (text, message) in [("", "no board"), ("hello", "`hello`"), ("XO..X....\n.........", "more than one")]
    {
        let error = Board::parse(Game::TIC_TAC_TOE, text).unwrap_err();
        assert!(error.to_string().contains(message) && error.reason().is_none(), "{error}");
    }
}
