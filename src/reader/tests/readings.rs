//! The advice on one text names only settings that work.

use super::*;

fn advice(error: &ParseError) -> String {
    Flags.message(error).split_once(": try ").map(|(_, advice)| advice.trim().to_owned()).unwrap_or_default()
}

#[test]
fn a_board_gets_the_settings_that_read_it() {
    let by_columns = format!("[{}[1,2,0,0,0,0]]", "[0,0,0,0,0,0],".repeat(6));
    for (name, text, wanted) in [
        ("", "RY./.R./...", "--symbols R,Y,."),
        ("", ".B./.../...", "--symbols B,O,."),
        ("", "*R*/*B*/R**", "--symbols R,B,*"),
        ("", "XO0/0X0/000", "--symbols X,O,0"),
        ("", "[1,0,null,null,1,null,null,null,null]", "--symbols 1,0,."),
        ("", "XO../.X../..../....", "--game 4x4k4 (for 4 in a line)"),
        ("3x3k3-gravity", "..../..../XO..", "--game 3x4k3-gravity (for 3 in a line)"),
        ("connect-four", &by_columns, "--order columns-up"),
        ("", &by_columns, "--game connect-four --order columns-up"),
        ("connect-four", "4453", "--moves"),
        ("", r#"{"a": "XO./.X./...", "b": "XXX/OO./..."}"#, "--board-column a or --board-column b"),
        // These would float in any order, leave the board, have four symbols, or name a setting of their own.
        ("connect-four", &by_columns.replace("[1,2,0,0,0,0]", "[0,0,1,2,0,0]"), ""),
        ("connect-four", "13228499272576", ""),
        ("", "XO?/.X./...", ""),
        ("", "XO{/{X{/{{{", ""),
        ("", "hello", ""),
    ] {
        assert_eq!(
            advice(&parse_entry(game(name), text, &Options::default()).unwrap_err()),
            wanted,
            "{text}"
        );
    }
}

#[test]
fn so_does_a_list_of_moves() {
    for (text, wanted) in [
        ("5 1 9", "--move-format cell"),
        ("4 0 8", "--move-format cell-0"),
        ("5 1 3", "--move-format cell or --move-format cell-0"),
        ("5 77 1", ""),
    ] {
        assert_eq!(
            advice(&parse_move_list(Game::TIC_TAC_TOE, text, &Options::default()).unwrap_err()),
            wanted,
            "{text}"
        );
    }
}

#[test]
fn a_setting_that_was_given_is_not_questioned() {
    let (game, options) = flags("symbols=R,G,.");
    assert_eq!(advice(&parse_entry(game, "RY./.R./...", &options).unwrap_err()), "");
}
