//! What a submission may take, and whose fault it is if the machine runs short. Each stops by itself too.

use std::os::unix::fs::PermissionsExt;

use super::*;

/// The right solution in C, which does `first` on its first board.
fn c_that_starts_with(first: &str) -> String {
    let headers = ["pthread", "sys/mman", "sys/stat", "time", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    headers + &c_that_does(&format!("static int calls; if (!calls++) {{ {first} }}"))
}

/// C that starts so many threads.
fn threads(count: u32) -> String {
    format!(
        "pthread_t id; for (int i = 0; i < {count}; i++) if (pthread_create(&id, 0, (void *)pause, 0)) abort();"
    )
}

/// C that makes so many files.
fn files(count: u32) -> String {
    format!(
        r#"char name[9]; for (int i = 0; i < {count}; i++) sprintf(name, "%d", i), fclose(fopen(name, "w"));"#
    )
}

#[track_caller]
fn assert_given_up(row: &Value, limit: &str) {
    assert!(row["groups"][0]["got"].as_str().is_some_and(|got| got.contains(limit)), "{row}");
    assert_eq!(causes(row), [("crash", 1)], "{row}");
}

#[test]
fn a_whole_file_has_a_time_of_its_own() {
    let work = "for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;);";
    let each = |first: &str| format!("#include <time.h>\n#include <unistd.h>\n{}", c_that_does(first));
    let [sleeps, works, crashes, loads, right] = grade_with(
        "--total-timeout 1 --threads 2",
        [
            ("sleeps.c", each("usleep(9000);")),
            ("works.c", each(work)),
            ("crashes.c", each(&format!("{work} abort();"))),
            ("loads.c", format!("{RIGHT_C} __attribute__((constructor)) void load(void) {{ for (;;); }}")),
            ("right.c", RIGHT_C.into()),
        ],
    );
    assert_error(&sleeps, "asleep for 10s in all");
    [works, crashes, loads].iter().for_each(|row| assert_error(row, "within 1s of processor time in all"));
    assert_passes(&right);
}

#[test]
fn all_that_is_within_the_limits_is_allowed() {
    let stays = |first: &str| c_that_starts_with(&format!("{first} usleep(300000);"));
    let rows = grade([
        ("threads.c", stays(&threads(255))),
        ("files.c", stays(&files(9_990))),
        ("large.c", stays(r#"if (ftruncate(fileno(fopen("a", "w")), 127e6)) abort();"#)),
        ("memory.c", stays("char *volatile all = malloc(950e6); memset(all, 1, 950e6);")),
    ]);
    rows.iter().for_each(assert_passes);
}

/// Root can list and remove any folder, so this shows a fault only for another user.
#[test]
fn a_folder_that_its_owner_cannot_list_is_no_fault_and_is_removed() {
    let (sandbox, temporary) = (Sandbox::new(), tempfile::tempdir().unwrap());
    let makes = r#"mkdir("cache", 644); mkdir("box", 0300); mkdir("box/none", 0); usleep(300000); mkdir("last", 0300);
                   fopen("last/a", "w");"#;
    sandbox.write("makes.c", c_that_starts_with(makes));
    let mut command = sandbox.command(&["audit", "solutions", "--json", "makes.c"]);
    let output = command.env("TMPDIR", temporary.path()).output().unwrap();
    assert_passes(&serde_json::from_slice(&output.stdout).unwrap());
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn each_runtime_has_its_threads_and_its_memory() {
    let threads = "import threading, time\n\
                   for _ in range(255): threading.Thread(target=time.sleep, args=[600]).start()\ntime.sleep(0.3)";
    let array = "class Solution { static byte[] all = new byte[850_000_000];";
    let rows = grade([
        ("threads.py", format!("{threads}\n{RIGHT_PY}")),
        ("array.java", edited(RIGHT_JAVA, "class Solution {", array)),
    ]);
    rows.iter().for_each(assert_passes);
}

#[test]
fn an_endless_loop_is_waited_for_once() {
    let hang = r#"if (!strcmp(board[0], "XO ")) for (;;);"#;
    let [row] = grade_with("--timeout 0.5", [("loops.c", c_that_does(hang))]);
    let group = &row["groups"][0];
    assert_eq!((causes(&row), &group["example"]), (vec![("timeout", 1)], &json!("XO./.../...")));
    assert_eq!(
        (&group["got"], &group["note"]),
        (&json!("no answer within 500ms of processor time"), &json!(null))
    );
}

#[test]
fn time_without_a_processor_has_a_limit_of_its_own() {
    let [waits, sleeps] = grade_with(
        "--timeout 0.5 --threads 2",
        [("waits.c", c_that_starts_with("sleep(2);")), ("sleeps.c", c_that_starts_with("sleep(600);"))],
    );
    assert_passes(&waits);
    assert_eq!(
        (causes(&sleeps), &sleeps["groups"][0]["got"]),
        (vec![("timeout", 1)], &json!("no answer, and asleep for 10s"))
    );
}

#[test]
fn memory_files_and_threads_are_bounded() {
    let allocates = || c_that_starts_with("char *volatile all = malloc(200e6); if (!all) abort();");
    let maps = "memset(mmap(0, 200e6, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 1, 200e6);";
    // These files are holes, which take no disk.
    let grow = |size| format!("ftruncate(fileno(fopen((char[]){{'a' + i, 0}}, \"w\")), {size})");
    let stays = |first: &str| c_that_starts_with(&format!("{first} sleep(5);"));
    let rows = grade_with(
        "--memory 100MB",
        [
            ("allocates.c", allocates()),
            ("fills.c", c_that_starts_with("for (;;) *(volatile char *)malloc(1e6) = 1;")),
            ("maps.c", stays(maps)),
            ("large.c", stays(&format!("int i = 0; {};", grow("200e6")))),
            ("many.c", stays(&format!("for (int i = 0; i < 3; i++) {};", grow("50e6")))),
            (
                "hidden.c",
                stays(&format!(
                    "mkdir(\"d\", 0300); chdir(\"d\"); for (int i = 0; i < 3; i++) {};",
                    grow("50e6")
                )),
            ),
            ("countless.c", c_that_starts_with(&files(10_001))),
            (
                "deleted.c",
                stays(&format!(
                    "for (int i = 0; i < 3; i++) {}, unlink((char[]){{'a' + i, 0}});",
                    grow("50e6")
                )),
            ),
        ],
    );
    let [memory, disk] = ["100 MB of memory", "10,000 files, or 128 MB"];
    for (row, cause) in rows.iter().zip([memory, memory, memory, disk, disk, disk, disk, disk]) {
        assert_given_up(row, cause);
    }
    let [allocates, crowds] = grade([("allocates.c", allocates()), ("crowds.c", stays(&threads(256)))]);
    assert_passes(&allocates);
    assert_given_up(&crowds, "256 threads");
    Sandbox::new().run("audit solutions --memory 512 a.c").fails_with("write a unit");
}

#[test]
#[ignore = "needs python3, c++, node and a JDK"]
fn each_runtime_starts_in_little_memory_and_is_held_to_it() {
    let java = "byte[][] all = new byte[400][]; for (int i = 0; i < 400; i++) all[i] = new byte[1 << 20];";
    let js = "globalThis.all ??= Buffer.alloc(400e6, 1); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5e3);";
    let rows = grade_with(
        "--memory 150MB --sample 200",
        [
            ("right.py", RIGHT_PY.into()),
            ("right.java", RIGHT_JAVA.into()),
            ("right.js", RIGHT_JS.into()),
            ("greedy.py", python_that_does("bytes(400_000_000)")),
            ("greedy.java", edited(RIGHT_JAVA, "String cells", &format!("{java} String cells"))),
            ("greedy.js", edited(RIGHT_JS, "const cells", &format!("{js} const cells"))),
            ("greedy.cpp", edited(RIGHT_CPP, "string cells", "vector<char> all(400e6); string cells")),
        ],
    );
    assert!(rows[..3].iter().all(|row| row["result"] == "pass"), "{rows:?}");
    rows[3..].iter().for_each(|row| assert_given_up(row, "150 MB of memory"));
}

#[test]
fn a_fault_of_the_machine_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("right.c", RIGHT_C);
    let compiler = |name: &str, script: &str| {
        sandbox.write(name, format!("#!/bin/sh\n[ \"$1\" = --version ] && exit\n{script}"));
        std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        sandbox.run(&format!("audit solutions --json --cc ./{name} right.c")).exits(2).json()
    };
    assert_error(
        &compiler("broken", "echo 'cannot execute cc1' >&2; exit 1"),
        "even a trivial solution does not compile",
    );
    // The trivial solution is smaller, and still fits.
    let complaint =
        "ld: final link failed: No space left on device\ncollect2: error: ld returned 1 exit status";
    let full = format!("grep -q has_line ../solution.c || exec cc \"$@\"\necho '{complaint}' >&2; exit 1");
    assert_error(&compiler("full", &full), "the disk of the temporary folder is full");

    let mut command = sandbox.command(&["audit", "solutions", "--json", "right.c"]);
    let output = command.env("TMPDIR", sandbox.path("absent")).output().unwrap();
    assert_error(&serde_json::from_slice(&output.stdout).unwrap(), "temporary folder");
}
