//! Solutions of LeetCode 794 in each language.

use super::*;

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn c_solutions_are_graded_as_submitted() {
    let noisy = c_that_does(r#"puts("true"); fputs("x", stderr); getchar();"#) + "int main() { return 1; }";
    let [noisy, counts_only, crashes, broken, misdeclared] = grade([
        (if cfg!(windows) { "it's noisy.c" } else { "it's \"noisy\".c" }, noisy),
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
    assert_eq!(bare["false_accepts"], INVALID);
    assert_eq!(causes(&raises), [("crash", 27)]);
    assert_eq!(raises["groups"][0]["got"], "IndexError: list index out of range");
    assert_eq!((causes(&dies), &dies["groups"][0]["example"]), (vec![("crash", 1)], &json!("XO./.X./...")));
    assert_eq!(causes(&silent), [("bad-output", 100)]);
    assert_never_ran(&broken, "SyntaxError");
    assert_never_ran(&misnamed, "there is no validTicTacToe");
}

#[test]
#[ignore = "needs python3"]
fn python_solutions_have_leetcodes_names_and_no_luck() {
    let names = "assert json.loads(dumps(1)) < maxsize and eval(compile('pow(2, 3, 5)', '', 'eval')) == 3 \
                 and median([1]) and datetime.date and StringIO and random.random() < inf and bisect.insort";
    let lucky = python_that_does("return random.random() < 0.5 if hash(board[0]) % 9 else True");
    let [names, lucky, again] =
        grade([("names.py", python_that_does(names)), ("lucky.py", lucky.clone()), ("again.py", lucky)]);
    assert_passes(&names);
    assert_eq!(lucky["groups"], again["groups"]);
}

#[test]
#[ignore = "needs c++"]
fn cpp_solutions_are_graded_as_submitted() {
    let doing = |first: &str| edited(RIGHT_CPP, "string cells", &format!("{first}\nstring cells"));
    let noisy = doing(r#"cout << "true" << endl; cerr << 1; string word; cin >> word;"#)
        + "static int early = [] { ios::sync_with_stdio(false); cout << 1 << endl; return 0; }();\nint main() {}";
    let [noisy, bare, throws, broken] = grade([
        ("noisy.cpp", noisy),
        ("bare.cc", "bool validTicTacToe(const vector<string> board) { return true; }".to_owned()),
        ("throws.cpp", doing(r#"if (board[0] == "XO " && board[1] == " X ") board.at(3);"#)),
        ("broken.cpp", doing("oops;")),
    ]);
    assert_passes(&noisy);
    assert_eq!(bare["false_accepts"], INVALID);
    assert_eq!(
        (causes(&throws), &throws["groups"][0]["example"]),
        (vec![("crash", 27)], &json!("XO./.X./..."))
    );
    assert_never_ran(&broken, "does not compile: solution.cpp:6:");
}

#[test]
#[ignore = "needs a JDK"]
fn java_solutions_are_graded_as_submitted() {
    let doing = |first: &str| edited(RIGHT_JAVA, "String cells", &format!("{first}\nString cells"));
    let noisy =
        doing("System.out.println(new Pair<>(true, List.of()).getKey()); new Scanner(System.in).hasNext();");
    let noisy = format!("package ann.week3;\nimport java.util.List;\n{noisy}\npublic class Main {{}}");
    let renamed = "public class Week3 { static boolean validTicTacToe(String[] board) { return true; } }";
    let [noisy, renamed, throws, broken, misnamed] = grade([
        ("ann's.java", noisy),
        ("renamed.java", renamed.to_owned()),
        ("throws.java", doing(r#"if (board[0].equals("XO ") && board[1].equals(" X ")) board[3] = "";"#)),
        ("broken.java", doing("oops();")),
        ("misnamed.java", edited(RIGHT_JAVA, "validTicTacToe", "valid")),
    ]);
    assert_passes(&noisy);
    assert_eq!(renamed["false_accepts"], INVALID);
    assert_eq!(causes(&throws), [("crash", 27)]);
    assert!(throws["groups"][0]["got"].as_str().unwrap().contains("ArrayIndexOutOfBounds"), "{throws}");
    assert_never_ran(&broken, "does not compile: Solution.java:11:");
    assert_never_ran(&misnamed, "there is no validTicTacToe");
}

#[test]
#[ignore = "needs node"]
fn javascript_solutions_are_graded_as_submitted() {
    let doing = |first: &str| edited(RIGHT_JS, "const cells", &format!("{first}\nconst cells"));
    let noisy = doing(r#"console.log(true); process.stdout.write("x"); require("fs").writeSync(1, "y\n");"#)
        + "module.exports = validTicTacToe; require('fs').readFileSync(0); process.exit(1);";
    let [noisy, exported, method, throws, silent, broken] = grade([
        ("noisy.js", noisy),
        ("exported.mjs", "export const validTicTacToe = (_) => true;".to_owned()),
        ("method.js", "class Referee { validTicTacToe() { return false; } }".to_owned()),
        ("throws.js", doing("if (board[0] === 'XO ' && board[1] === ' X ') board[3].length;")),
        ("silent.js", doing("return;")),
        ("broken.js", doing("if")),
    ]);
    assert_passes(&noisy);
    assert_eq!((&exported["false_accepts"], &method["false_rejects"]), (&json!(INVALID), &json!(5_478)));
    assert_eq!(causes(&throws), [("crash", 27)]);
    assert_eq!((causes(&silent), &silent["boards"]), (vec![("bad-output", 100)], &json!(100)));
    assert_never_ran(&broken, "SyntaxError");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_global_in_c_may_have_the_name_of_a_system_call() {
    let [row] = grade([("globals.c", format!("int open, close, dup, dup2, read, write;\n{RIGHT_C}"))]);
    assert_passes(&row);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn uthash_is_supplied_or_named() {
    let [row] = grade([("hash.c", format!("struct entry {{ UT_hash_handle hh; }};\n{RIGHT_C}"))]);
    if std::path::Path::new("/usr/include/uthash.h").exists() {
        assert_passes(&row);
    } else {
        assert_error(&row, "it needs uthash.h");
    }
}

#[test]
#[ignore = "needs python3"]
fn python_may_have_any_class_and_python_2_is_named() {
    let old = |first| python_that_does(first).replace("class Solution", "class Solution(object)");
    let [renamed, sound, prints, counts, divides, bug] = grade([
        ("renamed.py", edited(RIGHT_PY, "class Solution", "class Referee")),
        ("sound.py", old("pass")),
        ("prints.py", old("print board")),
        ("counts.py", old("xrange(3)")),
        ("divides.py", old("board[4 / 3]")),
        ("bug.py", python_that_does("board[4 / 3]")),
    ]);
    [renamed, sound].iter().for_each(assert_passes);
    [prints, counts, divides].iter().for_each(|row| assert_error(row, "it is Python 2"));
    assert_eq!(bug["result"], "fail");
}

#[test]
#[ignore = "needs c++"]
fn cpp_may_have_any_class_any_header_and_a_capital_c() {
    let sandbox = Sandbox::new();
    let renamed = edited(RIGHT_CPP, "class Solution", "struct Referee") + "ofstream notes(\"notes.txt\");";
    let body = edited(RIGHT_CPP, "class Solution {\npublic:\n    bool ", "#include <Board.h>\nbool Board::");
    write_all(
        &sandbox,
        &[
            ("class/r.C", &renamed),
            ("class/split/Board.cpp", body.trim_end().strip_suffix("};").unwrap()),
            ("class/split/Board.h", "class Board { public: bool validTicTacToe(vector<string> &board); };"),
        ],
    );
    let ran = audit(&sandbox, "--json class").exits(0);
    assert_eq!(results(&ran), ["class/r.C pass", "class/split/Board.cpp pass"]);
}

#[test]
#[ignore = "needs python3, node and a JDK"]
fn a_solution_has_the_modules_beside_it() {
    let sandbox = Sandbox::new();
    write_all(
        &sandbox,
        &[
            ("class/al/Main.java", "class Main { boolean run = new Solution().validTicTacToe(null); }"),
            ("class/al/Marks.java", "package al;\npublic class Marks { static String X = \"X\"; }"),
            ("class/al/Solution.java", &edited(RIGHT_JAVA, "lineOf(\"X\")", "lineOf(Marks.X)")),
            ("class/bo/lib/index.js", "exports.three = require('three');"),
            ("class/bo/node_modules/three/index.js", "module.exports = 3;"),
            (
                "class/bo/s.js",
                &format!(
                    "const {{ three }} = require('./lib');\n{}",
                    RIGHT_JS.replace("board.join", "board.slice(0, three).join")
                ),
            ),
            ("class/cy/marks.py", "from pieces.cross import X"),
            ("class/cy/pieces/cross.py", "X = 'X'"),
            ("class/cy/s.py", &python_that_does("from marks import X")),
        ],
    );
    let ran = audit(&sandbox, "--json class").exits(0);
    assert_eq!(results(&ran), ["class/al/Solution.java pass", "class/bo/s.js pass", "class/cy/s.py pass"]);
}
