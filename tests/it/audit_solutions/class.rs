//! Which files get a row.

use super::*;

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn a_folder_stands_for_its_submissions_however_they_were_saved() {
    let sandbox = Sandbox::new();
    for folder in ["class/bo", "class/al", "class/.git", "class/__MACOSX", "empty"] {
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    let utf_16 = format!("\u{feff}{RIGHT_C}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    sandbox.write("class/al/main.c", utf_16);
    sandbox.write("class/bo/main.c", format!("\u{feff}#include \"own.h\"\n{RIGHT_C}").replace('\n', "\r\n"));
    sandbox.write("class/cy.C", [b"/* \xe9 */", RIGHT_C.as_bytes()].concat());
    for other in ["class/bo/own.h", "class/notes.txt", "class/.git/hook.c", "class/__MACOSX/main.c"] {
        sandbox.write(other, "");
    }

    let ran = audit(&sandbox, "--json class").exits(0);
    assert_eq!(results(&ran), ["class/al/main.c pass", "class/bo/main.c pass", "class/cy.C pass"]);
    assert!(
        ran.stderr.replace(MAIN_SEPARATOR, "/").ends_with(": class/bo/own.h, class/notes.txt\n"),
        "{ran:?}"
    );
    audit(&sandbox, "empty").fails_with("empty: it holds no file");

    sandbox.write("pasted.c", [b"int unused =\xa01;", RIGHT_C.as_bytes()].concat());
    let row = audit(&sandbox, "--json pasted.c").exits(1).json();
    assert!(row["error"].as_str().unwrap().ends_with("; some of its text is not UTF-8"), "{row}");
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn no_student_drops_out() {
    let sandbox = Sandbox::new();
    let misnamed = RIGHT_C.replace("validTicTacToe", "valid");
    let files = [
        ("class/al.c", RIGHT_C, "pass"),
        ("class/bo.go", "package main", "error"),
        ("class/cy.py.txt", "", "error"),
        ("class/di.txt", RIGHT_PY, "error"),
        ("class/ed.zip", "", "error"),
        ("class/flo.h", RIGHT_C, "error"),
        ("class/gil.c", "#include \"al.c\"", "fail"),
        ("class/hal/main.c", RIGHT_C, "pass"),
        ("class/main.c", &misnamed, "fail"),
        ("class/run.c", "bool valid_tic_tac_toe(char **board); /* With thanks to al. */", "fail"),
        ("class/test.c", &misnamed, "fail"),
    ];
    write_all(&sandbox, &files.map(|(name, text, _)| (name, text)));
    write_all(&sandbox, &[("class/una/report.pdf", "")]);

    let ran = audit(&sandbox, "--json class").fails_with("bo.go: its name ends in none of");
    let mut expected = files.map(|(name, _, result)| format!("{name} {result}")).to_vec();
    expected.push("class/una error".into());
    assert_eq!(results(&ran), expected);
}

#[test]
#[cfg_attr(windows, ignore = "needs gcc")]
fn what_serves_a_solution_gets_no_row() {
    let sandbox = Sandbox::new();
    let caller = "bool validTicTacToe(char **, int);\nint main() { if (validTicTacToe(0, 0)) { return 1; } }";
    write_all(
        &sandbox,
        &[
            ("class/README.md", RIGHT_PY),
            ("class/al.zip", ""),
            ("class/al/check.py", "import unittest, solution"),
            ("class/al/main.c", caller),
            ("class/al/solution.c", RIGHT_C),
            ("class/al/solution.c~", RIGHT_C),
            ("class/al/solution.h", "bool validTicTacToe(char **, int);"),
            ("class/al/solution_test.c", caller),
            ("class/al/tests/__init__.py", ""),
            ("class/al/tests/corners.c", caller),
            ("class/bo/all.h", RIGHT_C),
            ("class/bo/main.c", "#include <all.h>"),
            ("class/cy/test.c", RIGHT_C),
            ("class/docs/handout.pdf", ""),
            ("class/roster.txt", "al bo cy"),
        ],
    );
    let ran = audit(&sandbox, "--json class").exits(0);
    assert_eq!(results(&ran), ["class/al/solution.c pass", "class/bo/main.c pass", "class/cy/test.c pass"]);

    let line = "--json class/al/solution.c class/al/solution.h class/al/solution_test.c";
    assert_eq!(results(&audit(&sandbox, line).exits(0)), ["class/al/solution.c pass"]);
    assert_eq!(results(&audit(&sandbox, "--json class/al/main.c")), ["class/al/main.c fail"]);
}
