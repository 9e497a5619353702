//! What only Unix has: symbolic links for every user, pipes in folders, and `ulimit`.

use std::fs;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::process::{Command, Output};

use crate::support::{Sandbox, executable};

#[test]
fn a_link_is_followed_and_a_pipe_is_left_alone() {
    let sandbox = Sandbox::new();
    symlink("real.table", sandbox.path("link")).unwrap();
    sandbox.run("generate -o link --game 3x4k3-gravity --plies 6").exits(0);
    sandbox.run("generate -o link --game 3x4k3-gravity --plies 0").fails_with("with 6 plies");
    sandbox.run("generate -o link --force").exits(0);
    assert!(sandbox.path("link").is_symlink());
    sandbox.run("verify --table real.table").exits(0);

    assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
    sandbox.run("generate -o pipe").fails_with("regular file");
    sandbox.run("stats --table pipe").fails_with("regular file");
    assert!(fs::metadata(sandbox.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn nothing_is_written_through_a_link_in_the_place_of_the_unfinished_table() {
    for name in ["", "/table", "/ledger", "/compressed", "/blocks"] {
        let sandbox = Sandbox::new();
        let (link, other) = (sandbox.path(format!("t.partial{name}")), sandbox.path("other/table"));
        fs::create_dir_all(link.parent().unwrap()).and(fs::create_dir(sandbox.path("other"))).unwrap();
        sandbox.write("other/table", "a thesis");
        symlink(if matches!(name, "" | "/blocks") { sandbox.path("other") } else { other }, link).unwrap();
        for flags in ["--compress", "--game 3x3k3-gravity --plies 2"] {
            sandbox.run(&format!("generate -o t {flags}")).fails_with("link, which no run makes");
        }
        assert_eq!(sandbox.read("other/table"), b"a thesis");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_on_a_network_works_and_says_when_it_is_full() {
    let sandbox = Sandbox::new();
    sandbox.write("share.c", include_str!("programs/share.c"));
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC", "share.c", "-o", "share.so", "-ldl"]).current_dir(sandbox.path(""));
    assert!(compile.status().unwrap().success());
    for (habit, error) in [("unsynced", ""), ("renaming", ""), ("full", "No space left on device")] {
        let mut command = sandbox.command(&["generate", "--game=3x3k3-gravity", "--plies=2", "-o", habit]);
        let ran = command.env("LD_PRELOAD", sandbox.path("share.so")).env("SHARE", habit).output().unwrap();
        assert!(String::from_utf8_lossy(&ran.stderr).contains(error), "{habit}: {ran:?}");
        let is_tidy = !sandbox.path(format!("{habit}.partial")).exists();
        assert_eq!(
            [ran.status.success(), sandbox.path(habit).exists(), is_tidy],
            [error.is_empty(); 3],
            "{habit}"
        );
    }
    let mut export = sandbox.command(&["export", "--set=suite", "-o", "suite.csv"]);
    let ran = export.env("LD_PRELOAD", sandbox.path("share.so")).env("SHARE", "unsynced").output().unwrap();
    assert!(ran.status.success() && sandbox.read("suite.csv").starts_with(b"board,"), "{ran:?}");
}

/// Runs the command with the rest of a shell's `line`, once that has set a `limit`.
fn run_limited(sandbox: &Sandbox, limit: &str, line: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{limit} && exec \"$0\" {line}")]).arg(executable());
    shell.current_dir(sandbox.path("")).env("NOUGHTS_TABLES", sandbox.path("tables")).output().unwrap()
}

#[test]
fn threads_are_cut_to_the_address_space() {
    let line = "generate --game 5x6k4-gravity --count-only --threads 16";
    let ran = run_limited(&Sandbox::new(), "ulimit -v 600000", line);
    assert!(String::from_utf8_lossy(&ran.stdout).contains("2,818,972,642"), "{ran:?}");
}

#[test]
fn an_export_that_cannot_fit_writes_nothing() {
    let sandbox = Sandbox::new();
    for line in ["export -o out", "export > out"] {
        sandbox.write("out", "");
        let ran = run_limited(&sandbox, "ulimit -f 20", line);
        assert!(String::from_utf8_lossy(&ran.stderr).contains(" KB for its 5,478 rows"), "{ran:?}");
        assert_eq!((ran.status.code(), sandbox.read("out").len()), (Some(2), 0));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_that_is_refused_memory_goes_on_with_less() {
    // Left alone, its table grows to 20 MiB.
    let line = "solve --game connect-four ......./......./......./.....XO/.O...OO/XXXOXOX";
    let sandbox = Sandbox::new();
    let limited = run_limited(&sandbox, "export RAYON_NUM_THREADS=1; ulimit -d 18000", line);
    assert_eq!(String::from_utf8_lossy(&limited.stdout), sandbox.run(line).exits(0).stdout, "{limited:?}");
}
