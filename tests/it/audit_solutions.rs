//! `audit solutions`, on a small class.

use serde_json::{Value, json};

use crate::audit_program::causes;
use crate::support::Sandbox;

const RIGHT_C: &str = include_str!("../../examples/solutions/right.c");
const COUNTS_ONLY_C: &str = include_str!("../../examples/solutions/counts_only.c");
const RIGHT_PY: &str = include_str!("../../examples/solutions/right.py");

fn grade<const N: usize>(files: [(&str, String); N]) -> [Value; N] {
    let (sandbox, mut args) = (Sandbox::new(), vec!["audit", "solutions", "--json"]);
    for (name, source) in &files {
        sandbox.write(name, source);
        args.push(name);
    }
    let rows = sandbox.run_with(&args, "").exits(1).json_lines();
    assert!(rows.iter().zip(&files).all(|(row, (name, _))| row["file"] == *name));
    rows.try_into().unwrap()
}

/// The right solution in C, which does `first` on each board.
fn c_that_does(first: &str) -> String {
    RIGHT_C.replace("int lead = 0;", &format!("{first}\nint lead = 0;"))
}

fn python_that_does(first: &str) -> String {
    RIGHT_PY.replace("cells = ", &format!("{first}\n        cells = "))
}

#[track_caller]
fn assert_passes(row: &Value) {
    assert_eq!((causes(row), &row["boards"]), (vec![], &json!(19_683)), "{row}");
    assert_eq!(row["result"], "pass");
}

#[track_caller]
fn assert_never_ran(row: &Value, words: &str) {
    assert!(row["error"].as_str().unwrap().contains(words), "{row}");
    assert_eq!((&row["failures"], &row["boards"]), (&json!(1), &json!(0)));
    assert_eq!(row["result"], "fail");
}

#[test]
fn c_solutions_are_graded_as_submitted() {
    let noisy = c_that_does(r#"puts("true"); fputs("x", stderr); getchar();"#) + "int main() { return 1; }";
    let [noisy, counts_only, crashes, broken, misdeclared] = grade([
        ("it's \"noisy\".c", noisy),
        ("counts_only.c", COUNTS_ONLY_C.replace("return", "board[0][0] = 0; return")),
        (
            "crashes.c",
            c_that_does(
                r#"if (!strcmp(board[0], "XO ") && !strcmp(board[1], " X ")) *(volatile int *)0 = 1;"#,
            ),
        ),
        ("broken.c", c_that_does("oops;")),
        ("misdeclared.c", "bool validTicTacToe(double board) { return true; }".to_owned()),
    ]);
    assert_passes(&noisy);
    // 6,046 boards have counts that fit.
    assert_eq!(counts_only["false_accepts"], 6_046 - 5_478);
    assert_eq!(
        (causes(&crashes), &crashes["groups"][0]["example"]),
        (vec![("crash", 27)], &json!("XO./.X./..."))
    );
    assert_never_ran(&broken, "does not compile: solution.c:");
    assert_never_ran(&misdeclared, "(char **, int)");
}

#[test]
fn rows_come_as_a_table_or_as_csv_without_formulas() {
    let sandbox = Sandbox::new();
    sandbox.write("=1+1.c", RIGHT_C);
    sandbox.write("notes.txt", "");
    let csv = sandbox.run("audit solutions --format csv =1+1.c").exits(0).stdout;
    assert_eq!(csv.lines().nth(1), Some("'=1+1.c,pass,19683,0,0,0,0,true,,,,"));

    let ran = sandbox.run("audit solutions absent.c notes.txt =1+1.c").fails_with("absent.c: cannot read it");
    let results = ran.stdout.lines().map(|row| row.split_whitespace().nth(1).unwrap());
    assert_eq!(Vec::from_iter(results), ["result", "error", "error", "pass"]);
    sandbox.run("audit solutions --cc ./absent =1+1.c").fails_with("cannot start ./absent");
}

#[test]
#[ignore = "needs python3"]
fn python_solutions_are_graded_as_submitted() {
    let noisy = python_that_does("print(True, Counter(board)); sys.stdin.read(); os.write(1, b'x')")
        .replace("list[", "List[")
        + "import os\nprint(input())\nif __name__ == '__main__':\n    del Solution\n";
    let bare = "def validTicTacToe(board):\n    board.clear()\n    return True\n";
    let [noisy, bare, raises, dies, silent, broken, misnamed] = grade([
        ("noisy.py", noisy),
        ("bare.py", bare.to_owned()),
        ("raises.py", python_that_does("if board[:2] == ['XO ', ' X ']: board[3]")),
        ("dies.py", python_that_does("if board == ['XO ', ' X ', '   ']: import os; os._exit(4)")),
        ("silent.py", python_that_does("return None")),
        ("broken.py", python_that_does("if")),
        ("misnamed.py", RIGHT_PY.replace("validTicTacToe", "valid")),
    ]);
    assert_passes(&noisy);
    assert_eq!(bare["false_accepts"], 19_683 - 5_478);
    assert_eq!(causes(&raises), [("crash", 27)]);
    assert_eq!(raises["groups"][0]["got"], "IndexError: list index out of range");
    assert_eq!((causes(&dies), &dies["groups"][0]["example"]), (vec![("crash", 1)], &json!("XO./.X./...")));
    assert_eq!(causes(&silent), [("bad-output", 100)]);
    assert_never_ran(&broken, "SyntaxError");
    assert_never_ran(&misnamed, "there is no validTicTacToe");
}
