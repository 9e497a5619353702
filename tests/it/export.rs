//! `noughts export`

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use noughts::internal::{Fault, exact_rules};
use noughts::{Board, Player};

use crate::support::{Sandbox, every_board, fresh_table, game};

const HEADER: &str = "board,valid,reason,status,to_move,value,plies,best";

fn csv(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let ran = sandbox.run(&format!("export {flags}")).exits(0);
    assert_eq!(ran.stdout.lines().next(), Some(HEADER));
    ran.stdout.lines().skip(1).map(str::to_owned).collect()
}

fn board(row: &str) -> &str {
    row.split(',').next().unwrap()
}

fn distinct(rows: &[String]) -> HashSet<&String> {
    let set: HashSet<_> = rows.iter().collect();
    assert_eq!(set.len(), rows.len(), "a row is repeated");
    set
}

/// The least text among the turns and reflections of a square board.
fn class_of(board: &str) -> String {
    let mut grid: Vec<Vec<char>> = board.split('/').map(|row| row.chars().collect()).collect();
    let images = (0..8).map(|step| {
        if step % 2 == 0 {
            grid.reverse();
        } else {
            grid = (0..grid.len()).map(|col| grid.iter().map(|row| row[col]).collect()).collect();
        }
        grid.concat().into_iter().collect::<String>()
    });
    images.min().unwrap()
}

#[test]
fn the_sets_have_their_known_sizes() {
    let sandbox = Sandbox::new();
    // Burnside's lemma gives (3^9 + 2 * 3^3 + 3^5 + 4 * 3^6) / 8 classes of all boards.
    for (set, boards, classes) in [("reachable", 5478, 765), ("finished", 958, 138), ("all", 19_683, 2862)] {
        let (all, some) =
            ["", " --up-to-symmetry"].map(|flag| csv(&sandbox, &format!("--set {set}{flag}"))).into();
        assert_eq!((all.len(), some.len()), (boards, classes), "{set}");
        assert!(distinct(&some).is_subset(&distinct(&all)));
        assert_eq!(some.iter().map(|row| class_of(board(row))).collect::<HashSet<_>>().len(), classes);
    }
}

#[test]
fn every_row_says_what_the_referee_says() {
    let sandbox = Sandbox::new();
    for name in
        ["3x3k3", "3x3k3-misere", "3x3k3-gravity", "2x4k2", "1x6k3", "5x1k2-gravity", "1x1k1", "2x2k3"]
    {
        let table = fresh_table(name);
        let [all, reachable, finished] = ["all", "reachable", "finished"].map(|set| {
            sandbox.run(&format!("export --json --game {name} --set {set}")).exits(0).json_lines()
        });
        for row in all.iter().chain(&reachable).chain(&finished) {
            let board = Board::parse(table.game(), row["board"].as_str().unwrap()).unwrap();
            let expected = serde_json::to_value(table.solve(&board).unwrap()).unwrap();
            assert!(row.as_object().unwrap().keys().eq(HEADER.split(',')));
            HEADER.split(',').for_each(|key| assert_eq!(row[key], expected[key], "{name} {row}"));
        }
        let valid = || all.iter().filter(|row| row["valid"] == true);
        assert_eq!(valid().collect::<HashSet<_>>(), reachable.iter().collect(), "{name}");
        assert_eq!(valid().count(), reachable.len(), "{name}");
        assert_eq!(valid().filter(|row| row["status"] != "ongoing").count(), finished.len(), "{name}");
    }
}

#[test]
fn csv_spells_each_kind_of_row() {
    let rows = csv(&Sandbox::new(), "--set all");
    for row in [
        "XOX/XOO/.X.,true,,ongoing,o,draw,2,r3c1",
        "XX./OO./...,true,,ongoing,x,x-wins,1,r1c3",
        "XXX/OO./...,true,,x-won,,x-wins,0,",
        "O.O/XXX/.O.,false,played-after-win,,,,,",
        ".../.X./...,true,,ongoing,o,draw,8,r1c1 r1c3 r3c1 r3c3",
    ] {
        assert!(rows.iter().any(|found| found == row), "{row}");
    }
    assert!(rows[..4].iter().map(|row| board(row)).eq([
        ".../.../...",
        "X../.../...",
        "O../.../...",
        ".X./.../..."
    ]));
}

#[test]
fn check_reads_an_export_back() {
    let sandbox = Sandbox::new();
    for format in ["csv", "jsonl"] {
        sandbox.run(&format!("export --set all --format {format} -o boards")).exits(0);
        let ran = sandbox.run("check --file boards").exits(1);
        assert!(ran.stderr.starts_with("19,683 boards: 5,478 valid"), "{}", ran.stderr);
    }
}

#[test]
fn the_order_depends_on_neither_the_threads_nor_the_encoding() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 3x4k3 -o raw").exits(0);
    sandbox.run("generate --game 3x4k3 --compress -o compressed").exits(0);
    for flags in [&[][..], &["--sample", "3000"]] {
        let [one, other] = [("raw", "1"), ("compressed", "3")].map(|(table, threads)| {
            let mut command = sandbox.command(&["export", "--table", table]);
            String::from_utf8(command.args(flags).env("RAYON_NUM_THREADS", threads).output().unwrap().stdout)
                .unwrap()
        });
        assert!(one == other);
        assert_eq!(one.lines().count() - 1, if flags.is_empty() { 111_973 } else { 3000 });
        assert_eq!(one.lines().map(marks).is_sorted(), flags.is_empty());
    }
}

#[test]
fn a_sample_is_part_of_its_set_and_follows_its_seed() {
    let sandbox = Sandbox::new();
    for set in ["reachable", "finished", "all", "reachable --up-to-symmetry", "all --up-to-symmetry"] {
        let sample = |size: usize, seed| csv(&sandbox, &format!("--set {set} --sample {size} --seed {seed}"));
        let whole = csv(&sandbox, &format!("--set {set}"));
        let drawn = sample(500, 1);
        assert!(drawn.len() == 500 && distinct(&drawn).is_subset(&distinct(&whole)), "{set}");
        assert_eq!(sample(20, 1), drawn[..20]);
        assert_ne!(sample(20, 2), drawn[..20]);
        assert_eq!(distinct(&sample(whole.len() + 1, 1)), distinct(&whole), "{set}");
    }
    assert!(csv(&sandbox, "--sample 0").is_empty());
}

fn marks(row: &str) -> usize {
    board(row).matches(['X', 'O']).count()
}

#[test]
fn plies_keep_the_rows_with_so_many_marks() {
    let sandbox = Sandbox::new();
    for set in ["reachable", "finished --up-to-symmetry", "all", "all --up-to-symmetry", "suite"] {
        let whole = csv(&sandbox, &format!("--set {set}"));
        for (flag, plies) in [("5", 5..=5), ("3-6", 3..=6), ("8-99", 8..=9)] {
            let some = csv(&sandbox, &format!("--set {set} --plies {flag}"));
            assert!(whole.iter().filter(|row| plies.contains(&marks(row))).eq(&some), "{set} {flag}");
        }
    }
    for plies in ["6-5", "x", "3-"] {
        sandbox.run(&format!("export --plies {plies}")).fails_with("the least and the most");
    }
    sandbox.run("export --plies 10").fails_with("marks");
}

#[test]
fn an_opening_table_and_the_search_give_the_rows_of_the_whole_table() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 3x6k3-gravity -o whole").exits(0);
    sandbox.run("generate --game 3x6k3-gravity --plies 4 -o opening").exits(0);
    let rows = |flags: &str| BTreeSet::from_iter(csv(&sandbox, &format!("--budget 10000000 {flags}")));
    assert_eq!(rows("--table opening"), rows("--table whole --plies 0-4"));
    for flags in [
        "--plies 3-5",
        "--plies 4 --up-to-symmetry",
        "--plies 5 --up-to-symmetry",
        "--plies 5-6 --set finished",
        "--plies 2 --set all",
    ] {
        let expected = rows(&format!("--table whole {flags}"));
        assert!(!expected.is_empty());
        assert_eq!(rows(&format!("--table opening {flags}")), expected, "{flags}");
        assert_eq!(rows(&format!("--game 3x6k3-gravity {flags}")), expected, "{flags}");
    }
    let sample = Vec::from_iter(rows("--table opening --plies 4-7 --sample 40"));
    assert!((4..=7).all(|ply| sample.iter().filter(|row| marks(row) == ply).count() == 10));

    let hasty = sandbox.run("export --table opening --plies 4 --budget 0").exits(0);
    let without_best = |row: &str| row.rsplit_once(',').unwrap().0.to_owned();
    let expected = BTreeSet::from_iter(rows("--table whole --plies 4").iter().map(|row| without_best(row)));
    assert_eq!(BTreeSet::from_iter(hasty.stdout.lines().skip(1).map(without_best)), expected);
    assert!(hasty.stderr.contains("no `best`"), "{hasty:?}");
    for name in ["hasty.csv", "hasty.jsonl"] {
        sandbox.run(&format!("export --table opening --plies 4 --budget 0 -o {name}")).exits(0);
        sandbox.run(&format!("audit cases --table whole {name}")).exits(0);
    }
    sandbox.run("export --table opening --plies 5 --budget 0").fails_with("a larger --budget");
}

#[test]
fn a_plain_export_of_an_opening_table_needs_no_search() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 3x6k3-gravity --plies 4 -o opening").exits(0);
    let plain = sandbox.run("export --table opening").exits(0);
    let rows = Vec::from_iter(plain.stdout.lines().skip(1).map(str::to_owned));
    assert_eq!(rows.len(), csv(&sandbox, "--table opening --plies 0-4").len());
    assert!(rows.iter().all(|row| row.ends_with(',') == (marks(row) == 4)), "{plain:?}");
    assert!(plain.stderr.contains("no `best`, since the table does not hold"), "{plain:?}");

    assert!(csv(&sandbox, "--table opening --sample 50").iter().all(|row| !row.ends_with(',')));
    let critical = |flags| sandbox.run(&format!("export --table opening --critical {flags}")).exits(0).stdout;
    assert_eq!(critical(""), critical("--plies 0-3"));
    sandbox.run("export --table opening --format move --answers moves").exits(0);
}

#[test]
fn a_long_search_is_announced_before_it_starts() {
    for line in [
        "export --game connect-four --plies 12",
        "export --game connect-four --plies 12-20 --sample 10000000 --balanced",
        "audit program --protocol move --game connect-four --sample 100000 -- cat",
    ] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
        // Each takes many minutes or more on one thread.
        command.env("RAYON_NUM_THREADS", "1").stdout(Stdio::null());
        let mut run = command.stderr(File::create(sandbox.path("notes")).unwrap()).spawn().unwrap();
        let is_announced = || String::from_utf8_lossy(&sandbox.read("notes")).contains("will take about");
        let mut looks = (0..1_000).inspect(|_| std::thread::sleep(Duration::from_millis(100)));
        let was_announced = looks.any(|_| is_announced());
        run.kill().and_then(|()| run.wait()).unwrap();
        assert!(was_announced, "{line}");
    }
}

#[test]
fn without_a_table_the_plies_that_are_advised_work() {
    let sandbox = Sandbox::new();
    for (flags, mistake) in
        [("--game 6x6k4-gravity --balanced", ""), ("--game 5x5k4", ""), ("--game 8x8k5-gravity", "--plies 0")]
    {
        let line = format!("export {flags} --sample 6");
        let refusal = sandbox.run(&format!("{line} {mistake} --budget 1000")).fails_with("--plies ").stderr;
        let plies = refusal.split_whitespace().skip_while(|&word| word != "--plies").nth(1).unwrap();
        assert_eq!(sandbox.run(&format!("{line} --plies {plies}")).exits(0).stdout.lines().count(), 1 + 6);
    }
}

#[test]
fn connect_fours_openings_come_from_its_table() {
    let sandbox = Sandbox::new();
    // OEIS A212693.
    assert_eq!(csv(&sandbox, "--game connect-four --plies 0-4").len(), 1 + 7 + 49 + 238 + 1_120);
    let empty = csv(&sandbox, "--game connect-four --plies 0");
    assert!(empty[0].ends_with(",x,x-wins,41,r6c4"), "{empty:?}");
    sandbox.run("export --game connect-four --plies 20").fails_with("or for a sample");
}

#[test]
fn above_16_cells_the_budget_limits_only_the_distances() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 4x5k4-gravity -o table").exits(0);
    let [rich, poor] = [10_000_000, 0]
        .map(|budget| sandbox.run(&format!("export --table table --json --sample 100 --budget {budget}")));
    assert!(rich.stderr.is_empty() && poor.stderr.contains("a larger --budget"), "{}", poor.stderr);
    for (rich, poor) in rich.json_lines().iter().zip(poor.json_lines()) {
        assert!(rich["plies"].is_u64() && rich["value"] == poor["value"]);
        assert!(poor["plies"].is_null() || *rich == poor);
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["export", "--game", "3x4k3", "--set", "all"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), HEADER);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_dash_never_becomes_a_file() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("export -o -").exits(0).stdout.starts_with(HEADER));
    for line in ["export --format lines --answers -", "generate -o -", "audit cases - -o -"] {
        sandbox.run(line).fails_with("not to standard output");
    }
}

#[test]
fn bad_requests_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("generate -o table").exits(0);
    sandbox.run("export --table table -o table").fails_with("also an input");
    sandbox.run("export -o missing/out.csv").fails_with("cannot write missing/out.csv");
    sandbox.run("export --game 5x5k4").fails_with("noughts generate --game 5x5k4");
    sandbox.run("export --json --format csv").fails_with("--json asks for JSON");
    sandbox.run("export --answers out").fails_with("--format lines");
    sandbox.run("export --format lines -o out --answers ./out").fails_with("a file of its own");
    sandbox.run("export --format move --set finished").fails_with("no move");
    sandbox.run("export --set suite --up-to-symmetry").fails_with("each direction");
    assert!(!sandbox.path("out").exists());
    sandbox.run("export --format xml").fails_with("csv");
}

fn judge_files(sandbox: &Sandbox, flags: &str) -> [String; 2] {
    sandbox.run(&format!("export {flags} -o input --answers answers")).exits(0);
    ["input", "answers"].map(|name| String::from_utf8(sandbox.read(name)).unwrap())
}

#[test]
fn a_judge_gets_the_boards_that_it_takes_and_their_answers() {
    let sandbox = Sandbox::new();
    for (protocol, boards, answer, count) in [
        ("lines", 19_683, "true", 5478),
        ("leetcode", 19_683, "true", 5478),
        ("uva-10363", 19_683, "yes", 5478),
        ("codeforces-3c", 19_683, "the second player won", 316),
        ("exercism", 19_683, "win", 626 + 316),
        ("winner", 5478, "X wins", 626),
    ] {
        let [_, answers] = judge_files(&sandbox, &format!("--set all --format {protocol}"));
        let found = (answers.lines().count(), answers.lines().filter(|&line| line == answer).count());
        assert_eq!(found, (boards, count), "{protocol}");
        let checks = sandbox.run("check --json --file input").json_lines();
        assert_eq!(checks.len(), boards, "{protocol}");
        assert!(
            checks.iter().zip(answers.lines()).all(|(check, line)| line != answer || check["valid"] == true)
        );
    }
    let [_, answers] = judge_files(&sandbox, "--set all --format exercism");
    let errors: BTreeSet<_> = answers.lines().filter_map(|line| line.strip_prefix("error: ")).collect();
    let ended = "Impossible board: game should have ended after the game was won";
    assert_eq!(errors, [ended, "Wrong turn order: O started", "Wrong turn order: X went twice"].into());
    let [input, answers] = judge_files(&sandbox, "--format move");
    let moves: HashMap<_, _> = input.lines().zip(answers.lines()).collect();
    assert_eq!((moves.len(), moves[".../XOO/.X."]), (5478 - 958, "3 1"));
}

#[test]
fn the_count_above_a_judges_grids_is_exact() {
    let sandbox = Sandbox::new();
    for (flags, count) in
        [("", 5478), ("--up-to-symmetry", 765), ("--up-to-symmetry --sample 800", 765), ("--sample 7", 7)]
    {
        let [input, _] = judge_files(&sandbox, &format!("--format uva-10363 {flags}"));
        let (first, grids) = input.split_once('\n').unwrap();
        assert_eq!((first.parse(), grids.split("\n\n").count()), (Ok(count), count), "{flags}");
    }
}

#[test]
fn the_suite_exposes_all_that_any_board_does_and_has_every_verdict() {
    let sandbox = Sandbox::new();
    for name in ["3x3k3", "3x3k3-misere", "3x3k3-gravity", "2x5k2", "1x9k3", "2x2k3", "1x1k1"] {
        let traits = |boards: &mut dyn Iterator<Item = Board>| {
            let mut traits = HashSet::new();
            for board in boards {
                let truth = exact_rules(&board, Player::X).unwrap();
                let exposed =
                    Fault::ALL.iter().filter(|fault| fault.verdict(&board).unwrap() != truth.status());
                traits.extend(exposed.map(|fault| fault.name.to_owned()).chain([format!("{truth:?}")]));
            }
            traits
        };
        let rows = csv(&sandbox, &format!("--game {name} --set suite"));
        let mut suite = rows.iter().map(|row| Board::parse(game(name), board(row)).unwrap());
        assert_eq!(traits(&mut suite), traits(&mut every_board(game(name))), "{name}");
        assert!(distinct(&rows).len() <= 40, "{name}");
    }
}
