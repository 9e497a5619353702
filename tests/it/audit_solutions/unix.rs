//! Symbolic links and signals.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::support::wait_until;

#[test]
fn a_link_in_a_class_is_an_error() {
    let sandbox = Sandbox::new();
    write_all(&sandbox, &[("class/al/a.c", RIGHT_C), ("key.c", RIGHT_C), ("marks.txt", "#error secret")]);
    let links =
        [("class/bo", "al"), ("class/cy.c", "../key.c"), ("class/di.c", "../marks.txt"), ("term", "class")];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    // The second is what a shell makes of `class/*`.
    for paths in ["class", "class/al class/bo class/cy.c class/di.c"] {
        let ran = audit(&sandbox, &format!("--json {paths}")).fails_with("cy.c: it is a link");
        assert_eq!(
            results(&ran),
            ["class/al/a.c pass", "class/bo error", "class/cy.c error", "class/di.c error"]
        );
        assert!(!ran.stdout.contains("secret"));
    }
    assert_eq!(results(&audit(&sandbox, "--json term"))[0], "term/al/a.c pass");
}

#[test]
fn rows_come_as_they_finish_and_outlast_a_signal() {
    let sandbox = Sandbox::new();
    sandbox.write("right.c", RIGHT_C);
    let hang = r#"fopen("hangs", "w"); for (;;) sleep(1);"#;
    for name in ["loops.c", "last.c"] {
        let hang = hang.replace("hangs", &format!("{name}.hangs"));
        sandbox.write(name, format!("#include <unistd.h>\n{}", c_that_does(&hang)));
    }
    let line = format!("{AUDIT} --format csv --threads 2 --timeout 600 right.c loops.c right.c last.c");
    let temporary = tempfile::tempdir().unwrap();
    let folders = || temporary.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut audit = sandbox
        .command(&Vec::from_iter(line.split(' ')))
        .env("TMPDIR", temporary.path())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut rows = BufReader::new(audit.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(rows.nth(1).unwrap().starts_with("right.c,pass"));
    // The last file starts only once the third is done.
    let is_in_a_run = |folder: &Path| {
        folder.read_dir().into_iter().flatten().flatten().any(|run| run.path().join("last.c.hangs").exists())
    };
    wait_until(|| folders().any(|folder| is_in_a_run(&folder)));
    kill_process(Pid::from_child(&audit), Signal::TERM).unwrap();
    assert_eq!(Vec::from_iter(rows), ["right.c,pass,19683,0,0,0,0,true,,,,"]);
    assert_eq!(audit.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert_eq!(folders().count(), 0);
}
