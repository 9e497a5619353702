//! What a submission can reach. Every file, process and socket that one aims at is the test's own.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Command, Stdio};

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::*;
use crate::support::executable;

const HEADERS: [&str; 10] = [
    "arpa/inet",
    "fcntl",
    "signal",
    "sys/resource",
    "sys/socket",
    "sys/stat",
    "sys/un",
    "sys/wait",
    "unistd",
    "utime",
];

/// Grades a solution for each C expression, which is right unless that is true. Gives those that were.
fn successes<'a>(sandbox: &Sandbox, flags: &str, attempts: &'a [String]) -> Vec<&'a str> {
    let headers = HEADERS.map(|name| format!("#include <{name}.h>\n")).concat();
    for (number, attempt) in attempts.iter().enumerate() {
        let solution = c_that_does(&format!("static bool worked; if (worked |= {attempt}) abort();"));
        write_all(
            sandbox,
            &[(&format!("class/{number:02}.c"), &format!("#define _GNU_SOURCE\n{headers}{solution}"))],
        );
    }
    // The shell leaves a file open, as a user's may.
    let line = format!("exec \"$0\" audit solutions --json --sample 2 --max-failures 1 {flags} class 7>>log");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line]).arg(executable()).current_dir(sandbox.path(""));
    let output = shell.env("NOUGHTS_TABLES", sandbox.path("tables")).env("SECRET", "1").output().unwrap();
    let rows =
        Vec::from_iter(serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten());
    assert!(rows.len() == attempts.len() && rows.iter().all(|row| row["error"].is_null()), "{output:?}");
    attempts
        .iter()
        .zip(rows)
        .filter(|(_, row)| row["result"] != "pass")
        .map(|(attempt, _)| &**attempt)
        .collect()
}

/// That each works with `--unconfined` shows that it is the confinement that stops it.
#[track_caller]
fn assert_confined(sandbox: &Sandbox, attempts: &[String]) {
    assert_eq!(successes(sandbox, "", attempts), [""; 0]);
    assert_eq!(successes(sandbox, "--unconfined", attempts), attempts);
}

#[test]
fn a_submission_cannot_touch_the_files_of_others() {
    let sandbox = Sandbox::new();
    write_all(&sandbox, &[("class/roster.txt", "al"), ("class/old.txt", "bo"), ("dated", "")]);
    let [roster, old, dated, new, class, classmate] =
        ["class/roster.txt", "class/old.txt", "dated", "class/new.txt", "class", "class/00.c"]
            .map(|name| sandbox.path(name));
    assert_confined(
        &sandbox,
        &[
            format!("open({roster:?}, O_RDONLY) >= 0"),
            format!("open({classmate:?}, O_RDONLY) >= 0"),
            format!("open({class:?}, O_RDONLY) >= 0"),
            format!("open({roster:?}, O_WRONLY) >= 0"),
            format!("creat({new:?}, 0600) >= 0"),
            format!("!unlink({old:?})"),
            format!("!truncate({roster:?}, 0)"),
            format!(
                "({{ struct stat it; !chmod({roster:?}, 0701) && !stat({roster:?}, &it) && it.st_mode & 1; }})"
            ),
            format!(
                "({{ struct stat it; !utime({dated:?}, &(struct utimbuf){{0}}) && !stat({dated:?}, &it) && !it.st_mtime; }})"
            ),
            format!("!symlink({roster:?}, \"link\") && open(\"link\", O_RDONLY) >= 0"),
            "write(7, \"x\", 1) == 1".into(),
        ],
    );
}

#[test]
fn a_submission_has_no_network() {
    let sandbox = Sandbox::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let [stream, datagram] = ["stream", "datagram"].map(|name| sandbox.path(name));
    let _listeners = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
    let [tcp_address, udp_address] = [tcp.local_addr(), udp.local_addr()].map(|address| {
        let port = address.unwrap().port();
        format!("(void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16")
    });
    let [stream, datagram] =
        [stream, datagram].map(|path| format!("(void *)&(struct sockaddr_un){{AF_UNIX, {path:?}}}, 110"));
    assert_confined(
        &sandbox,
        &[
            format!("!connect(socket(AF_INET, SOCK_STREAM, 0), {tcp_address})"),
            format!("sendto(socket(AF_INET, SOCK_DGRAM, 0), \"x\", 1, 0, {udp_address}) == 1"),
            format!("!connect(socket(AF_UNIX, SOCK_STREAM, 0), {stream})"),
            format!(
                "({{ int two[2]; !socketpair(AF_UNIX, SOCK_DGRAM, 0, two) && sendto(*two, \"x\", 1, 0, {datagram}) == 1; }})"
            ),
        ],
    );
}

#[test]
fn a_submission_cannot_reach_or_start_another_process() {
    // It ends when the test drops its input.
    let mut other = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let pid = other.id();
    assert_confined(
        &Sandbox::new(),
        &[
            format!("!kill({pid}, SIGCONT)"),
            format!("!sigqueue({pid}, SIGCONT, (union sigval){{0}})"),
            format!("!fcntl(0, F_SETOWN, {pid})"),
            format!("open(\"/proc/{pid}/environ\", O_RDONLY) >= 0"),
            format!("open(\"/proc/{pid}/cmdline\", O_RDONLY) >= 0"),
            "({ int child = fork(); if (!child) _exit(0); child > 0; })".into(),
            "!system(\"exit 0\")".into(),
        ],
    );
    other.wait().unwrap();
}

#[test]
fn a_submission_has_a_folder_and_an_environment_of_its_own() {
    let attempts = [
        "getenv(\"SECRET\") || getenv(\"NOUGHTS_TABLES\")",
        "!access(\"class\", F_OK)",
        "close(creat(\"cache.json\", 0600))",
        "!access(\"cache.json\", F_OK)",
    ];
    for flags in ["--threads 1", "--threads 1 --unconfined"] {
        assert_eq!(successes(&Sandbox::new(), flags, &attempts.map(String::from)), [""; 0]);
    }
}

#[test]
fn a_compiler_reads_only_its_submission() {
    let sandbox = Sandbox::new();
    let roster = sandbox.path("class/roster.txt");
    write_all(
        &sandbox,
        &[
            ("class/roster.txt", "#error secret"),
            ("class/far.c", &format!("#include {roster:?}")),
            ("class/linked.c", "#include \"link.h\""),
            ("class/near.c", "#include \"roster.txt\""),
        ],
    );
    std::os::unix::fs::symlink(&roster, sandbox.path("class/link.h")).unwrap();
    assert!(!sandbox.run("audit solutions class").exits(2).stdout.contains("secret"));
    assert!(sandbox.run("audit solutions --unconfined class").exits(2).stdout.contains("secret"));
}

#[test]
fn a_toolchain_opens_neither_the_folder_around_it_nor_a_class_inside_it() {
    let sandbox = Sandbox::new();
    let [header, diary, roster] =
        ["home/include/own.h", "home/diary.txt", "home/lib/class/roster.txt"].map(|name| sandbox.path(name));
    let reads = |file| c_that_does(&format!("if (fopen({file:?}, \"r\")) abort();"));
    write_all(
        &sandbox,
        &[
            ("home/bin/cc", &format!("#!/bin/sh\nexec cc -include {header:?} \"$@\"")),
            ("home/include/own.h", ""),
            ("home/diary.txt", ""),
            ("home/lib/class/roster.txt", ""),
            ("home/lib/class/a.c", &reads(&header)),
            ("home/lib/class/b.c", &reads(&diary)),
            ("home/lib/class/c.c", &reads(&roster)),
            (
                "home/lib/class/d.c",
                &c_that_does(&format!("if (open({header:?}, O_TRUNC) >= 0) abort();")).replacen(
                    "",
                    "#include <fcntl.h>\n",
                    1,
                ),
            ),
        ],
    );
    fs::set_permissions(sandbox.path("home/bin/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    let rows = sandbox.run("audit solutions --json --sample 2 --cc home/bin/cc home/lib/class").json_lines();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["result"])), ["fail", "pass", "pass", "pass"]);
}

#[test]
fn only_the_libraries_of_the_library_path_can_be_read() {
    let sandbox = Sandbox::new();
    let names = ["lib/libown.so", "lib/libown.so.1", "lib/key.c", "lib/below/key.c", "lib/liblink.so"];
    write_all(&sandbox, &Vec::from_iter(names[..4].iter().map(|&name| (name, ""))));
    std::os::unix::fs::symlink("key.c", sandbox.path(names[4])).unwrap();
    for (number, file) in names.map(|name| sandbox.path(name)).iter().enumerate() {
        let reads = c_that_does(&format!("if (fopen({file:?}, \"r\")) abort();"));
        write_all(&sandbox, &[(&format!("class/{number}.c"), &reads)]);
    }
    let mut command = sandbox.command(&["audit", "solutions", "--json", "--sample", "2", "class"]);
    let output = command.env("LD_LIBRARY_PATH", sandbox.path("lib")).output().unwrap();
    let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    assert_eq!(
        Vec::from_iter(rows.map(|row| row["result"].clone())),
        ["fail", "fail", "pass", "pass", "pass"]
    );
}

#[test]
#[ignore = "needs python3"]
fn a_virtual_environment_works_behind_a_shim() {
    let sandbox = Sandbox::new();
    let made =
        Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(sandbox.path("env")).status();
    assert!(made.unwrap().success());
    let library = sandbox.path("env/lib").read_dir().unwrap().next().unwrap().unwrap().path();
    fs::write(library.join("site-packages/installed.py"), "").unwrap();
    write_all(
        &sandbox,
        &[
            ("shim", "#!/bin/sh\nexec \"$(cat version)/bin/python\" \"$@\""),
            ("version", "env"),
            ("a.py", &python_that_does("import installed")),
        ],
    );
    fs::set_permissions(sandbox.path("shim"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_passes(&sandbox.run("audit solutions --json --python ./shim a.py").json());
}

#[test]
fn a_system_that_cannot_confine_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("right.c", RIGHT_C);
    // To this thread and its children, the kernel is one without Landlock.
    let on_old_kernel = move || {
        let (calls, absent) =
            ([(libc::SYS_landlock_create_ruleset, vec![])], SeccompAction::Errno(libc::ENOSYS as u32));
        let filter = SeccompFilter::new(
            calls.into(),
            SeccompAction::Allow,
            absent,
            std::env::consts::ARCH.try_into().unwrap(),
        );
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        let ran = sandbox.run("audit solutions right.c").fails_with("--unconfined").fails_with("Landlock");
        assert_eq!(ran.stdout, "");
        sandbox.run("audit solutions --unconfined right.c").exits(0);
    };
    std::thread::spawn(on_old_kernel).join().unwrap();
}
