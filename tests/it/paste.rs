//! What the explorer's server makes of a pasted text.

use serde_json::Value;

use crate::serve::Server;
use crate::support::Sandbox;

/// The reading that is shown at once, and all that are offered. Each is its game if that is another, its format or
/// `board`, and the text that stands in for the pasted one.
fn paste(server: &Server, game: &str, text: &str) -> (Option<String>, String) {
    let escaped: String = text.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let found = server.get(&format!("/internal/readings?game={game}&board={escaped}")).json(200);
    let name = |offer: &Value| {
        let other = offer["game"].as_str().filter(|&other| other != game);
        let parts = [other, offer["move_format"].as_str().or(Some("board")), offer["text"].as_str()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(":")
    };
    let all: Vec<String> = found["all"].as_array().unwrap().iter().map(name).collect();
    (found["chosen"].is_object().then(|| name(&found["chosen"])), all.join(" "))
}

#[test]
fn a_text_is_shown_only_where_it_leaves_little_doubt() {
    const FOUR: &str = "6x7k4-gravity";
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let board = format!("board:{}...O.../..XX...", "......./".repeat(4));
    let by_columns = format!("{}x,b,b,b,b,b,x,o,b,b,b,b,{}draw", "b,".repeat(12), "b,".repeat(18));
    for (game, text, chosen, all) in [
        ("3x3k3", "XO./.X./...", Some("board"), "board"),
        ("3x3k3", "O../.../...", Some("board"), "board"),
        ("3x3k3", "5 1 9", Some("cell"), "cell"),
        ("3x3k3", "4 0 8", Some("cell-0"), "cell-0"),
        ("3x3k3", "5 1 3", None, "cell cell-0"),
        ("3x3k3", "4453", None, "6x7k4-gravity:column"),
        ("4x4k4-gravity", "4433", Some("column"), "6x7k4-gravity:column column"),
        ("4x4k4-gravity", "4453", Some("column"), "6x7k4-gravity:column column"),
        ("3x3k3", "1 1, 2 2", Some("row-col"), "row-col row-col-0"),
        ("3x3k3", "0 0, 1 1", Some("row-col-0"), "row-col-0 row-col"),
        ("3x3k3", "a1 b2", Some("letter"), "letter"),
        ("3x3k3", "XO.../...../.....", None, "3x5k3:board"),
        ("3x3k3", "hello", None, ""),
        (FOUR, "4457", Some("column"), "column"),
        (FOUR, "3306", Some("column-0"), "column-0 column"),
        (FOUR, "1. 2 7\n2. 3 7\n3. 2 7", None, "column row-col"),
        (FOUR, "33 27 1", None, "column:33271 column"),
        (FOUR, "3327\n12", None, "column:332712 column"),
        (FOUR, "See example.org/?game=6x7k4-gravity&moves=33271&step=4", None, ""),
        (FOUR, "moves=33271 winner=1", None, ""),
        (FOUR, &format!("{}. . . Y . . .\n. . R R . . .", ". . . . . . .\n".repeat(4)), None, &board),
        (FOUR, &by_columns, Some("board"), &format!("board {board}")),
    ] {
        assert_eq!(paste(&server, game, text), (chosen.map(str::to_owned), all.to_owned()), "{text}");
    }
    let (chosen, all) = paste(&server, "3x3k3", "XO../..../..../....");
    assert!(chosen.is_none() && all.contains("4x4k3:board") && all.contains("4x4k4:board"), "{all}");
}
