//! `noughts generate` and `noughts stats`, and where tables are looked for.

use std::fs;

use noughts::{GenerateError, Generator};
use serde_json::json;

use crate::forge::reseal;
use crate::support::{Sandbox, game};

#[test]
fn stats_has_the_fields_of_the_interface() {
    let mut stats = Sandbox::new().run("stats --json").exits(0).json();
    assert_eq!(stats["values_by_ply"][9], json!({"x": 62, "o": 0, "draw": 16}));
    stats.as_object_mut().unwrap().remove("values_by_ply");
    let expected = json!({"game": "3x3k3", "positions": 5478, "by_ply": [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78],
        "up_to_symmetry": 765, "finished": {"x": 626, "o": 316, "draw": 16}, "by_value": {"x": 2936, "o": 1474, "draw": 1068},
        "value": "draw", "games": {"x": 131_184, "o": 77_904, "draw": 46_080}});
    assert_eq!(stats, expected);
}

#[test]
fn a_table_in_the_tables_folder_takes_over_from_the_rules() {
    let sandbox = Sandbox::new();
    let check = "check --json --game 4x5k4-gravity --moves 123";
    assert_eq!(sandbox.run(check).json()["source"], "rules");
    sandbox.run("stats --game 4x5k4-gravity").fails_with("noughts generate --game 4x5k4-gravity");
    sandbox.run("stats --game gomoku").fails_with("none would fit");

    let generated = sandbox.run("generate --json --game 4x5k4-gravity").exits(0).json();
    assert_eq!(generated["bytes"], sandbox.read("tables/4x5k4-gravity.table").len());
    assert_eq!(fs::read_dir(sandbox.path("tables")).unwrap().count(), 1);
    assert_eq!(sandbox.run(check).json()["source"], "table");
}

#[test]
fn a_missing_foreign_or_misplaced_table_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "These are no table, however long they go on.");
    sandbox.run("stats --table nowhere").fails_with("cannot read nowhere");
    sandbox.run("stats --table .").fails_with("directory");
    sandbox.run("stats --table notes.txt").fails_with("notes.txt is not a noughts table");

    sandbox.run("generate --game 2x2k2").exits(0);
    sandbox.run("stats --game 3x3k3 --table tables/2x2k2.table").fails_with("is for 2x2k2");
    fs::rename(sandbox.path("tables/2x2k2.table"), sandbox.path("tables/3x3k2.table")).unwrap();
    sandbox.run("check --game 3x3k2 X../.../...").fails_with("is for 2x2k2");
}

#[test]
fn what_cannot_fit_is_refused_with_what_it_needs_and_the_old_table_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("table", "the old table");
    sandbox.run("generate -o table --game 9x9k5").fails_with("10^");
    sandbox.run("generate -o table --game 255x255k5-gravity").fails_with("10^");
    let narrow = sandbox.run("generate -o table --game 16x2k4-gravity").fails_with("2^32 states");
    assert!(!narrow.stderr.contains("disk"));
    sandbox.run("generate -o table --game connect-four").fails_with(" TB of disk");
    sandbox.run("generate -o table --game 4x4k4 --memory 1MB").fails_with("minimum");
    sandbox.run("generate -o nowhere/table").fails_with("cannot write nowhere/table");
    sandbox.run("generate -o .").fails_with("cannot write .");
    assert_eq!(sandbox.read("table"), b"the old table");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_table_that_holds_more_is_replaced_only_by_force() {
    for (stored, new, words) in [
        ("--game 3x4k3-gravity --plies 6", "--game 3x4k3-gravity --plies 5", "with 6 plies"),
        ("--game 3x4k3-gravity --plies 6 -o t", "--game 3x4k3-gravity --plies 0 -o t", "with 6 plies"),
        ("--game 3x4k3-gravity --compress -o t", "--game 3x4k3-gravity --plies 12 -o t", "is a whole table"),
        ("--game 3x6k3-gravity --plies 2 -o t", "-o t", "by a whole table of 3x3k3"),
    ] {
        let sandbox = Sandbox::new();
        let generated = sandbox.run(&format!("generate --json {stored}")).exits(0).json();
        let path = generated["path"].as_str().unwrap();
        let before = sandbox.read(path);
        assert!(sandbox.run(&format!("generate {new}")).fails_with(words).stderr.ends_with("--force\n"));
        assert!(sandbox.read(path) == before && !sandbox.path(format!("{path}.partial")).exists());
        sandbox.run(&format!("generate {new} --force")).exits(0);
        assert!(sandbox.read(path) != before, "{new}");
    }
}

#[test]
fn a_table_that_holds_no_more_or_does_not_open_needs_no_force() {
    let sandbox = Sandbox::new();
    for flags in ["--plies 3", "--plies 3", "--plies 99", "--plies 12", "", "--compress"] {
        sandbox.run(&format!("generate -o t --game 3x4k3-gravity {flags}")).exits(0);
    }
    sandbox.run("generate -o t --game 2x2k2").exits(0);
    sandbox.run("generate -o t --game 3x6k3-gravity --plies 6").exits(0);
    sandbox.write("t", &sandbox.read("t")[..1000]);
    sandbox.run("generate -o t --game 3x6k3-gravity --plies 2").exits(0);
}

#[test]
fn the_library_refuses_a_table_with_fewer_plies_before_any_work() {
    let (sandbox, generator) = (Sandbox::new(), Generator::new(game("3x4k3-gravity")));
    generator.clone().plies(6).write(sandbox.path("t")).unwrap();
    let refused = generator.clone().plies(2).write_watched(sandbox.path("t"), |_| panic!("it has begun"));
    assert!(matches!(refused, Err(GenerateError::WouldHoldLess { .. })), "{refused:?}");
    assert_eq!(generator.force(true).plies(2).write(sandbox.path("t")).unwrap().stats.kept_plies, 2);
}

#[test]
fn the_minimum_that_a_refusal_names_is_enough() {
    let sandbox = Sandbox::new();
    let refusal = sandbox.run("generate --game 4x4k4 --memory 1MB").stderr;
    let minimum =
        refusal.split_once("minimum of ").and_then(|(_, rest)| rest.split_once(" of memory")).unwrap().0;
    sandbox.run_with(&["generate", "--game", "4x4k4", "--memory", minimum], "").exits(0);
}

#[test]
fn a_dry_run_and_a_count_write_nothing() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("generate --dry-run --game connect-four").exits(0).stdout.contains(" TB"));
    let big =
        sandbox.run("generate --dry-run --json --game 5x5k4 --threads 2 --memory 768MB").exits(0).json();
    assert!(big["peak_disk_bytes"].as_u64().unwrap() < 5_500_000_000);
    assert!(big["peak_memory_bytes"].as_u64().unwrap() <= 768_000_000);
    assert_eq!(
        sandbox.run("generate --count-only --json --game 4x4k4").exits(0).json()["positions"],
        9_722_011
    );
    let predicted = sandbox.run("generate --dry-run --json --game 3x4k3").json()["bytes"].as_u64().unwrap();
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
    assert_eq!(sandbox.run("generate --json --game 3x4k3").json()["bytes"], predicted);
}

#[test]
fn nothing_is_written_through_a_hard_link_in_the_place_of_the_unfinished_table() {
    let sandbox = Sandbox::new();
    sandbox.write("other", "a thesis");
    fs::create_dir(sandbox.path("t.partial")).unwrap();
    fs::hard_link(sandbox.path("other"), sandbox.path("t.partial/table")).unwrap();
    for flags in ["--compress", "--game 3x3k3-gravity --plies 2"] {
        sandbox.run(&format!("generate -o t {flags}")).fails_with("hard link, which no run makes");
    }
    assert_eq!(sandbox.read("other"), b"a thesis");
}

#[test]
fn threads_are_cut_to_what_the_machine_bears() {
    let sandbox = Sandbox::new();
    let plan =
        |threads| sandbox.run(&format!("generate --dry-run --json --threads {threads}")).exits(0).json();
    let bearable = 4 * std::thread::available_parallelism().unwrap().get();
    assert_eq!(plan(2 * bearable), plan(bearable));
    assert_ne!(plan(1), plan(bearable));
}

#[test]
fn the_minimum_memory_of_a_narrow_game_leaves_out_the_classes_that_no_board_has() {
    let plan =
        Sandbox::new().run("generate --dry-run --json --game 12x2k4-gravity --threads 1").exits(0).json();
    assert!(plan["min_memory_bytes"].as_u64().unwrap() < 900_000_000, "{plan}");
}

#[test]
fn a_check_tells_whether_a_table_is_what_would_be_generated_and_changes_nothing() {
    for flags in ["", "--compress", "--plies 5"] {
        let (sandbox, game) = (Sandbox::new(), "generate --game 3x4k3-gravity -o table");
        let check = format!("{game} --check {}", flags.replace("--compress", ""));
        sandbox.run(&check).fails_with("cannot read table");
        sandbox.run(&format!("{game} {flags}")).exits(0);
        assert_eq!(sandbox.run(&format!("{check} --json")).exits(0).json()["agrees"], true);
        assert!(sandbox.run("generate --check -o table").exits(1).stdout.contains("table of 3x4k3-gravity"));
        sandbox.run(&format!("{game} --check --plies 4")).exits(1);

        let mut damaged = sandbox.read("table");
        let last_entry = damaged.len() - 5;
        damaged[last_entry] ^= 1;
        let mut forged = damaged.clone();
        reseal(&mut forged).unwrap();
        for bytes in [damaged, forged, b"a pointer to a large file".to_vec()] {
            sandbox.write("table", &bytes);
            assert!(sandbox.run(&check).exits(1).stdout.starts_with("table differs"));
            assert!(sandbox.read("table") == bytes && fs::read_dir(sandbox.path("")).unwrap().count() == 1);
        }
    }
}
