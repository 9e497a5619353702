//! What a file may do as it loads.

use super::*;

#[test]
#[ignore = "needs python3"]
fn python_that_raises_as_it_loads_fails() {
    let rows = grade_with(
        "--sample 2",
        [
            ("import.py", format!("import maths\n{RIGHT_PY}")),
            ("name.py", format!("{RIGHT_PY}\nprint(bord)")),
            ("annotation.py", edited(RIGHT_PY, "list[", "Lsit[")),
            ("memory.py", format!("{RIGHT_PY}\nbytes(1 << 40)")),
            ("assertion.py", format!("{RIGHT_PY}\nassert Solution().validTicTacToe(['OOO'] * 3)")),
            ("after_input.py", format!("input()\nimport maths\n{RIGHT_PY}")),
            ("early_exit.py", format!("exit()\n{RIGHT_PY}")),
            ("game.py", format!("{RIGHT_GAME}\nimport maths")),
        ],
    );
    let causes = [
        "'maths'",
        "'bord'",
        "'Lsit'",
        "GB of memory",
        "AssertionError",
        "'maths'",
        "there is no",
        "'maths'",
    ];
    rows.iter().zip(causes).for_each(|(row, cause)| assert_never_ran(row, cause));
}

#[test]
#[ignore = "needs python3"]
fn a_demonstration_in_python_may_wait_for_input_or_exit() {
    let asks = "rows = []\nfor _ in range(3):\n    rows.append(input())\nprint(rows[0])";
    let rows = grade([
        ("asks.py", format!("{RIGHT_PY}\n{asks}")),
        ("asks_first.py", format!("{asks}\n{RIGHT_PY}")),
        ("reads.py", format!("{RIGHT_PY}\ntext = sys.stdin.read()\nprint(json.loads(text))")),
        ("opens.py", format!("{RIGHT_PY}\nprint(int(open(0).read()))")),
        ("insists.py", format!("{RIGHT_PY}\nwhile True:\n    try: input()\n    except Exception: pass")),
        ("exits.py", format!("{RIGHT_PY}\nsys.exit(1)")),
        ("lazy.py", format!("from __future__ import annotations\n{}", edited(RIGHT_PY, "list[", "Rows["))),
    ]);
    rows.iter().for_each(assert_passes);
}

#[test]
#[ignore = "needs node"]
fn javascript_that_throws_as_it_loads_fails_unless_it_lacks_input() {
    let then = |last: &str| format!("{RIGHT_JS}\n{last}");
    let [module, name, thrown, reads, folder] = grade([
        ("module.js", then("require('fs').readFileSync(0); require('maths');")),
        ("name.js", then("console.log(bord);")),
        ("thrown.js", then("JSON.parse('');")),
        ("reads.js", then("JSON.parse(require('fs').readFileSync(0, 'utf8'));")),
        ("folder.js", then("console.log(__dirname, __filename);")),
    ]);
    assert_never_ran(&module, "'maths'");
    assert_never_ran(&name, "bord");
    assert_never_ran(&thrown, "SyntaxError");
    [reads, folder].iter().for_each(assert_passes);
}

#[test]
#[ignore = "needs python3, c++, node and a JDK"]
fn a_solution_may_make_and_copy_files_of_its_own() {
    let python = "import os, shutil\nos.mkdir('cache', 644)\nos.mkdir(os.path.dirname(__file__) + '/own')\n\
                  shutil.copy(__file__, 'own/a')\nshutil.copy2('own/a', 'own/b')\nshutil.copytree('own', 'again')\n\
                  shutil.move('again/b', 'c')\nassert open('c').read() == open(__file__).read()";
    let cpp = r#"bool copied = (ofstream("a") << 1 << flush, filesystem::copy_file("a", "b"));"#;
    let js = "require('fs').writeFileSync('a', '1'); require('fs').copyFileSync('a', 'b');";
    let java = r#"static { try { Files.copy(Files.writeString(Path.of("a"), "1"), Path.of("b"),
                  StandardCopyOption.COPY_ATTRIBUTES); } catch (IOException error) { throw new Error(error); } }"#;
    let java =
        edited(RIGHT_JAVA, "class Solution {", &format!("import java.nio.file.*; class Solution {{ {java}"));
    let rows = grade([
        ("copies.py", format!("{python}\n{RIGHT_PY}")),
        ("copies.cpp", format!("{cpp}\n{RIGHT_CPP}")),
        ("copies.js", format!("{js}\n{RIGHT_JS}")),
        ("copies.java", java),
    ]);
    rows.iter().for_each(assert_passes);
}
