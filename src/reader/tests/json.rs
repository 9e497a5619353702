//! Where JSON has its records, and where those have their boards.

use super::*;

#[test]
fn with_a_format_for_moves_a_list_may_be_a_game() {
    check(&[
        (
            "format=row-col-0",
            r#"[{"player": "X", "square": "1,1"}, {"player": "O", "square": "0,2"}]"#,
            &["2 moves"],
        ),
        ("format=row-col", "[[[1,1],[2,2]], [[3,1]]]", &["2 moves", "1 moves"]),
        ("game=connect-four format=column-0", "[[3,3,4], [0,1]]", &["3 moves", "2 moves"]),
    ]);
}

#[test]
fn records_are_found_at_any_depth() {
    check(&[
        ("", r#"["XO./.X./...", "XXX/OO./..."]"#, BOTH),
        ("", r#"[["XO "," X ","   "], ["XXX","OO ","   "]]"#, BOTH),
        ("", r#"[[["XO "," X ","   "], true], ["XXX/OO./...", "win"]]"#, BOTH),
        ("", r#"["XO "," X ","   "] ["XXX","OO ","   "]"#, BOTH),
        ("", r#"{"size": [3, 3], "tests": [{"in": "XO./.X./..."}, {"in": "XXX/OO./..."}]}"#, BOTH),
        ("", r#"{"one": ["XO./.X./...", true], "two": ["XXX/OO./...", true]}"#, BOTH),
        ("", r#"{"loss": [0.0000000], "tests": ["XO./.X./...", "XXX/OO./..."]}"#, BOTH),
        ("", r#"{"XO./.X./...": true, "XXX/OO./...": true}"#, BOTH),
        ("", r#"{"boards": {"XO34X6789": {"state": "XO34X6789", "like": "XO34X6789|X23OX6789"}}}"#, &[BOARD]),
        ("", r#"{"board": "XO./.X./...", "game": "3x3k3", "moves": [[1,1],[1,2],[2,2]]}"#, &[BOARD]),
        (
            "",
            r#"{"a":"x","b":"o","c":"b","d":"b","e":"x","f":"b","g":"b","h":"b","i":"b","class":"x"}"#,
            &[BOARD],
        ),
        (
            "",
            r#"{"a": "XO./.X./...", "b": "XXX/OO./..."}"#,
            &["fatal: line 1*both column `a` and column `b`"],
        ),
        ("board=b", r#"[{"a": "XO./.X./...", "b": "XXX/OO./..."}]"#, &[OTHER]),
        ("moves=moves", r#"{"board": "XO./.X./...", "moves": [[1,1],[1,2],[2,2]]}"#, &["3 moves"]),
        ("moves=1", "[[1,1]]\n[[1,1],[2,2]]", &["1 moves", "2 moves"]),
        ("game=connect-four moves=1", "[4, 4, 5]\n[4, 3]", &["3 moves", "2 moves"]),
        ("game=connect-four moves=1", "[[4, 4, 5], [4, 3]]", &["3 moves", "2 moves"]),
        ("game=connect-four moves=1", "[4, \"?\", 5]\n[4, 3]", &["line 1*", "2 moves"]),
        ("game=connect-four moves=1", "[4453, 2]\n[4, 1]", &["4 moves", "1 moves"]),
        ("game=connect-four moves=1", "[[4, 4, 5], 2]\n[[4], 1]", &["3 moves", "1 moves"]),
        ("", r#"{"input": "board = [\"XO \",\" X \",\"   \"]", "output": "True"}"#, &[BOARD]),
        (
            "",
            r#"{"XO  X    ": {"8": 0.5}, "XXXOO    ": {"8": 0}, "X ": {"1": 0}}"#,
            &[BOARD, OTHER, "line 1*"],
        ),
        ("", r#"{"1-10010000": [0,0,0,0,0,0,0,0,0], "111-1-10000": [1,0,0,0,0,0,0,0,0]}"#, BOTH),
        ("", "{(1,2,0,0,1,0,0,0,0): 0.5, (1,1,1,2,2,0,0,0,0): 1}", BOTH),
        (
            "",
            r#"{"good": ["XO./.X./..."], "bad": [["XX ", " O", "   "], ["XXX", "OO "]]}"#,
            &[BOARD, "line 1*", "line 1*"],
        ),
        (
            "",
            r#"{"a": {"in": "oops", "ok": 1}, "b": {"in": "XXX/OO./...", "ok": 1}}"#,
            &["line 1*`p`", OTHER],
        ),
        ("", r#"{"board": "XO./.X./...", "children": [{"board": "XXX/OO./..."}]}"#, BOTH),
        (
            "",
            r#"{"chat": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "See:\nXO.\n.X.\n...\nWho won?"}]}"#,
            &[BOARD],
        ),
        ("", "[\n\"XO./.X./...\",\n\"XX", &["fatal: line 3*closing quote"]),
    ]);
}

#[test]
fn every_record_of_json_has_its_board_where_the_first_has() {
    let lines =
        |first: &str, second: &str| format!("{first}\n{second}").replace('1', BOARD).replace('2', OTHER);
    check(&[
        ("", &lines(r#"{"state": "1", "next": "2"}"#, r#"{"next": "2"}"#), &[BOARD, "line 2*no `state`"]),
        ("", &lines(r#"{"state": "1"}"#, r#"{"board": "1", "state": "2"}"#), BOTH),
        ("", &lines(r#"{"in": "1"}"#, r#"{"in": "oops", "out": "2"}"#), &[BOARD, "line 2*`p`"]),
        (
            "",
            &lines(r#"{"in": "XO?/.X./...", "out": "2"}"#, r#"{"in": "1"}"#),
            &["fatal: line 1*both column"],
        ),
        (
            "",
            &lines(r#"{"input": {"grid": "1", "last": "1"}}"#, r#"{"input": {"last": "2"}}"#),
            &[BOARD, "line 2*no `grid`"],
        ),
        ("", &lines(r#"{"version": 7}"#, r#"["2", true]"#), &["line 1*", OTHER]),
        ("", &lines(r#"{"config": {"rows": 3},"#, r#""cases": [{"rows": "2"}]}"#), &[OTHER]),
        ("", &lines(r#"{"example": "1","#, r#""cases": [{"in": "2"}]}"#), &["line 1*no record", OTHER]),
        ("board=input.b", &lines(r#"{"input": {"a": "2", "b": "1"}}"#, r#"{"input": {"b": "2"}}"#), BOTH),
        (
            "",
            &lines(r#"{"a": {"case": {"in": "oops"}},"#, r#""b": {"case": {"in": "2"}}}"#),
            &["line 1*", OTHER],
        ),
        ("", &lines(r#"{"input": ["XQ./.X./..."]}"#, r#"{"input": ["2"]}"#), &["line 1*`Q`", OTHER]),
        // A board that stands alone is plain among any records.
        ("", &lines(r#"{"bord": "1"}"#, r#"{"board": "2"}"#), BOTH),
        ("", &lines(r#"{"in": "1"}"#, r#"["XXX", "OO ", "   "]"#), BOTH),
        ("", &lines("1", r#"{"grid": "2"}"#), BOTH),
    ]);
}

#[test]
fn deep_nesting_takes_no_time() {
    let list = format!("{}1{}", "[".repeat(60), "]".repeat(60));
    let object = format!("{}0{}", format!(r#"{{"x": "{BOARD}", "n": "#).repeat(60), "}".repeat(60));
    check(&[("game=gomoku", &list, &["line 1*"]), ("", &object, &[BOARD; 60])]);
}

#[test]
fn a_large_document_accounts_for_its_items_as_a_small_one_does() {
    let good = r#""k": {"in": "XO./.X./...", "ok": true},"#.repeat(40_000);
    let bad = r#""k": {"in": "oops", "ok": true},"#;
    let records = read("", format!(r#"{{"about": "x", "cases": {{{bad}{good}{bad}}}}}"#));
    let errors: Vec<usize> = (0..records.len()).filter(|&at| records[at] != BOARD).collect();
    assert_eq!((records.len(), errors), (40_002, vec![0, 40_001]));
}

#[test]
fn the_first_record_may_stand_late_in_a_large_document() {
    let cases = format!(r#"["oops", {{"in": "{BOARD}", "n": 1}}, {{"in": "oops", "out": "{OTHER}"}}]"#);
    let text = format!(r#"{{"weights": [{}0], "cases": {cases}}}"#, "0.123456789012345678,".repeat(60_000));
    check(&[
        ("", &text, &["line 1*", BOARD, "line 1*"]),
        ("board=in", &text, &["line 1*", BOARD, "line 1*"]),
    ]);
}
