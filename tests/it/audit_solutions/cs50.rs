//! CS50's `tictactoe.py`.

use super::*;

/// The right game with `new` in place of `old`, and with a search that remembers its values.
fn quick_game_with(old: &str, new: &str) -> String {
    let memory = "\nsearch, known = value, {}\n\
                  def value(board):\n key = str(board)\n if key not in known: known[key] = search(board)\n return known[key]\n";
    edited(&(RIGHT_GAME.to_owned() + memory), old, new)
}

/// The name of each function that did not pass, with the cause and the example of its first group.
fn flaws(row: &Value) -> Vec<[&str; 3]> {
    let flawed = row["functions"].as_array().unwrap().iter().filter(|function| function["result"] != "pass");
    flawed
        .map(|it| [&it["function"], &it["groups"][0]["cause"], &it["groups"][0]["example"]])
        .map(|fields| fields.map(|field| field.as_str().unwrap()))
        .collect()
}

fn boards_by_function(row: &Value) -> Vec<u64> {
    row["functions"].as_array().unwrap().iter().map(|function| function["boards"].as_u64().unwrap()).collect()
}

#[test]
#[ignore = "needs python3"]
fn each_function_of_a_whole_game_gets_its_own_result() {
    let [right, shallow, lenient, one_diagonal, restless, unfinished] = grade([
        ("right.py", quick_game_with("    return after", "    print(after)\n    return after")),
        ("shallow.py", quick_game_with("after = copy.deepcopy(board)", "after = board.copy()")),
        ("lenient.py", quick_game_with("if action not in actions(board)", "if min(action) < 0")),
        ("diagonal.py", quick_game_with("*diagonals]", "diagonals[0]]")),
        ("restless.py", quick_game_with("        return None\n    best", "        return (0, 0)\n    best")),
        ("unfinished.py", quick_game_with("def minimax", "def maximin")),
    ]);
    assert_eq!((&right["result"], &right["exhaustive"]), (&json!("pass"), &json!(true)), "{right}");
    assert_eq!(boards_by_function(&right), [1, 4_520, 4_520, 4_520, 5_478, 5_478, 958, 5_478]);
    assert_eq!(flaws(&shallow)[0], ["result", "changes-its-board", ".../.../..."]);
    assert_eq!(flaws(&lenient), [["result", "allows-taken-cell", "X../.../..."]]);
    let names = Vec::from_iter(flaws(&one_diagonal).into_iter().map(|[name, ..]| name));
    assert_eq!(names, ["winner", "terminal", "utility", "minimax"]);
    assert_eq!(flaws(&one_diagonal)[0], ["winner", "wrong-value", "OOX/.X./X.."]);
    assert_eq!(flaws(&restless), [["minimax", "wrong-value", "XXX/OO./..."]]);
    assert_eq!(restless["wrong_results"], 958);
    assert_eq!(flaws(&unfinished), [["minimax", "crash", ".../.../..."]]);
}

#[test]
#[ignore = "needs python3"]
fn a_slow_search_is_asked_about_every_board() {
    // Against a corner only the centre holds the draw. This book is wrong for one of the four.
    let book = "    if board == [[None, None, X], [None] * 3, [None] * 3]:\n        return (0, 0)\n    best";
    let book = edited(RIGHT_GAME, "        return None\n    best", &format!("        return None\n{book}"));
    let [row] = grade([("book.py", book)]);
    assert_eq!(flaws(&row), [["minimax", "blunder", "..X/.../..."]]);
    assert_eq!((&row["wrong_results"], &row["failures"]), (&json!(1), &json!(0)));
    assert_eq!((&row["functions"][7]["boards"], &row["exhaustive"]), (&json!(5_478), &json!(true)));
}

#[test]
#[ignore = "needs python3"]
fn a_search_has_more_time_for_the_empty_board_alone() {
    let first = |lines: &str| quick_game_with("-> Action | None:", &format!(":\n    import time\n{lines}"));
    let [ponders, stuck, endless] = grade_with(
        "--timeout 0.5",
        [
            ("ponders.py", first("    while board == initial_state() and time.process_time() < 3: pass")),
            ("stuck.py", first("    while board == initial_state(): pass")),
            ("endless.py", first("    while True: pass")),
        ],
    );
    assert_eq!(ponders["result"], "pass", "{ponders}");
    assert_eq!(stuck["groups"][0]["got"], "no answer within 5s of processor time");
    assert_eq!(endless["groups"][0]["got"], "no answer within 500ms of processor time");
}

#[test]
#[ignore = "needs python3"]
fn a_deep_copy_is_that_of_python() {
    let checks = "\nshared = copy.deepcopy([[None] * 3] * 3)\nassert shared[0] is shared[2]\n\
                  nested = [[[]], [], []]\nassert copy.deepcopy(nested)[0][0] is not nested[0][0]\ndef minimax";
    let [row] = grade_with("--sample 20", [("copies.py", quick_game_with("\ndef minimax", checks))]);
    assert_eq!(row["result"], "pass", "{row}");
}

#[test]
#[ignore = "needs python3"]
fn an_endless_loop_in_one_function_leaves_the_others_their_results() {
    let endless = quick_game_with("    return {X: 1", "    while True: pass\n    return {X: 1");
    let [row] = grade_with("--timeout 2", [("endless.py", endless)]);
    assert_eq!(flaws(&row), [["utility", "timeout", "XXX/OO./..."], ["minimax", "crash", ".../.../..."]]);
    assert_eq!(row["functions"][7]["error"], "not tried, since utility does not return");
}

/// The expected failures are those of `tictactoe/__init__.py` in CS50's repository ai50/projects.
#[test]
#[ignore = "needs python3"]
fn what_the_checker_of_cs50_rejects_fails() {
    let guard = "if action not in actions(board)";
    let rows = grade_with(
        "--sample 40",
        [
            ("negative.py", quick_game_with(guard, "if board[action[0]][action[1]]")),
            ("lenient.py", quick_game_with(guard, &format!("if action[0] > 2: return board\n    {guard}"))),
            (
                "list.py",
                quick_game_with(
                    "def result",
                    "every = actions\nactions = lambda b: list(every(b))\ndef result",
                ),
            ),
            (
                "rows.py",
                quick_game_with("    return after", "    return list(map(tuple, after))")
                    .replace("copy.deepcopy(board)", "list(map(list, board))"),
            ),
            (
                "move.py",
                quick_game_with("return best(actions(board)", "return list(best(actions(board)")
                    .replace("action)))\n\nsearch", "action))))\n\nsearch"),
            ),
        ],
    );
    let flaws = rows
        .each_ref()
        .map(|row| Vec::from_iter(flaws(row).into_iter().map(|[name, cause, _]| [name, cause])));
    let expected = [
        ["result", "allows-off-board"],
        ["result", "allows-off-board"],
        ["actions", "wrong-value"],
        ["result", "wrong-value"],
        ["minimax", "illegal"],
    ];
    assert_eq!(flaws, expected.map(|flaw| vec![flaw]));
    let notes = [0, 1].map(|row| &rows[row]["groups"][0]["note"]);
    assert_eq!(notes, ["for the action (-1, 2)", "for the action (3, 1)"]);
}
