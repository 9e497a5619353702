//! Opening tables against plain searches, whole tables and published figures.

use std::fs;
use std::ops::ControlFlow;

use noughts::internal::{EntrySample, Simd, fuzzed, verify, with_simd};
use noughts::{
    Board, Damage, GenerateError, Generator, OpeningGenerator, Progress, Referee, Source, Table, TableError,
};
use serde_json::{Value, json};

use crate::forge::{open, reseal};
use crate::minimax::{Minimax, cells_of};
use crate::support::{Sandbox, fresh_table, game};

const DEEP: Option<EntrySample> = Some(EntrySample { size: Some(300), seed: 1 });

fn bytes_of(generator: &OpeningGenerator) -> Vec<u8> {
    let sandbox = Sandbox::new();
    generator.write(sandbox.path("table")).unwrap();
    sandbox.read("table")
}

fn opening(name: &str, plies: usize) -> OpeningGenerator {
    Generator::new(game(name)).plies(plies)
}

fn referee_of(bytes: &[u8]) -> Result<Referee, TableError> {
    Referee::from_bytes(bytes)
}

fn marks(board: &Board) -> usize {
    board.marks().flatten().count()
}

#[test]
fn every_answer_equals_a_plain_search() {
    let odd = ["1x1k1", "9x1k2", "3x3k1", "3x3k2", "4x3k3", "2x5k3", "2x5k9", "1x7k2", "1x11k3"];
    let even = ["2x2k2", "5x2k2", "5x2k3", "3x4k3", "3x4k4", "2x6k3", "1x10k4"];
    for shape in odd.into_iter().chain(even) {
        for name in [format!("{shape}-gravity"), format!("{shape}-gravity-misere")] {
            let minimax = Minimax::of(&name);
            let played = minimax.verdicts.keys().map(|cells| minimax.board(cells));
            let boards: Vec<Board> = played.chain(fuzzed(minimax.game, 500, 1, |_, _| true)).collect();
            for plies in [0, 3, 6, 99] {
                // With no budget, an answer is the table's or none.
                let referee = referee_of(&bytes_of(&opening(&name, plies))).unwrap().budget(0);
                assert_eq!(referee.opening_stats().unwrap().count.positions, minimax.verdicts.len() as u64);
                for board in &boards {
                    let (check, cells) = (referee.check(board).unwrap(), cells_of(board));
                    assert_eq!(check.valid, minimax.verdicts.contains_key(&cells), "{name} {plies} {board}");
                    assert_eq!(
                        check.source == Source::Table,
                        marks(board) <= plies,
                        "{name} {plies} {board}"
                    );
                    if check.valid && marks(board) < plies {
                        let play = referee.solve(board).unwrap().play.unwrap();
                        let options = play.options.iter().map(|it| (it.cell, (it.value, it.plies.unwrap())));
                        assert_eq!(
                            (play.value, play.plies.unwrap()),
                            minimax.verdicts[&cells],
                            "{name} {board}"
                        );
                        assert_eq!(
                            options.collect::<Vec<_>>(),
                            minimax.options(&cells),
                            "{name} {plies} {board}"
                        );
                    }
                }
                let stats = referee.opening_stats().unwrap();
                assert_eq!(
                    (stats.value, stats.plies),
                    minimax.verdicts[&cells_of(&Board::empty(minimax.game))]
                );
            }
        }
    }
}

/// Every width from 1 on. The blocks have several strips and several vectors in a row, and from eight columns
/// on a state has over three links and over six arrangements.
#[test]
fn the_figures_and_answers_of_larger_games_equal_their_whole_tables_in_the_least_memory() {
    let narrow = [("12x1k3", 5), ("8x2k3", 7), ("6x3k4", 10), ("5x4k4", 12), ("4x5k4", 9), ("3x6k3", 8)];
    let wide = [("4x6k4", 7), ("3x7k4", 6), ("2x8k4", 7), ("3x8k3", 6), ("2x9k3", 8), ("2x10k4", 5)];
    for (shape, plies) in narrow.into_iter().chain(wide) {
        for name in [format!("{shape}-gravity"), format!("{shape}-gravity-misere")] {
            let least = opening(&name, plies).estimate().unwrap().min_memory_bytes;
            let bytes = bytes_of(&Generator::new(game(&name)).memory(least).plies(plies));
            let whole = fresh_table(&name);
            let (referee, expected) = (referee_of(&bytes).unwrap(), whole.stats().unwrap());
            let stats = referee.stats().unwrap().unwrap();
            assert_eq!((&stats.by_ply, stats.finished), (&expected.by_ply, expected.finished), "{name}");
            assert_eq!(stats.values_by_ply, expected.values_by_ply[..=plies], "{name}");
            for board in
                fuzzed(whole.game(), 200, 1, |_, _| true).iter().filter(|board| marks(board) <= plies + 1)
            {
                assert_eq!(
                    referee.solve(board).unwrap().play,
                    whole.solve(board).unwrap().play,
                    "{name} {board}"
                );
            }
            let report = verify(open(&bytes).unwrap(), DEEP, |_, _| {}).unwrap();
            assert!(report.sound && report.exhaustive, "{report:?}");
            assert!((1..=stats.by_ply[plies].min(300)).contains(&report.searched), "{report:?}");
        }
    }
}

#[test]
fn the_bytes_depend_on_no_kernel_thread_count_or_memory_bound() {
    for name in ["4x5k4-gravity-misere", "3x7k4-gravity", "3x6k4-gravity"] {
        let generator = Generator::new(game(name));
        let expected =
            bytes_of(&with_simd(generator.clone(), Simd::available().last().unwrap()).threads(1).plies(6));
        for simd in Simd::available() {
            assert!(
                bytes_of(&with_simd(generator.clone(), simd).threads(5).plies(6)) == expected,
                "{name} {simd:?}"
            );
        }
        let least = generator.clone().plies(6).estimate().unwrap().min_memory_bytes;
        assert!(bytes_of(&generator.memory(least).plies(6)) == expected, "{name} in {least} bytes");
    }
}

#[test]
fn connect_four_is_answered_by_the_table_and_past_it_by_the_rules_and_the_search() {
    let sandbox = Sandbox::new();
    let ask = |command: &str, moves: &str| {
        sandbox.run(&format!("{command} --json --game connect-four --moves {moves}")).exits(0).json()
    };
    let first = ask("solve", "4");
    assert_eq!(
        json!([first["value"], first["plies"], first["source"], first["grades"]]),
        json!(["x-wins", 40, "table", ["best"]])
    );
    let sources = ["27374726364", "273747263646", "2737472636462"].map(|moves| {
        let [check, solution] = ["check", "solve"].map(|command| ask(command, moves));
        assert_eq!(json!([check["valid"], solution["plies"]]), json!([true, 1]));
        json!([check["source"], solution["source"]])
    });
    assert_eq!(json!(sources), json!([["table", "table"], ["table", "search"], ["rules", "search"]]));
    sandbox.run("audit rules --game connect-four").fails_with("every position");
}

#[test]
fn a_whole_table_comes_before_an_opening_table_which_serves_no_job_that_needs_all() {
    let (sandbox, path) = (Sandbox::new(), "tables/4x5k4-gravity.opening.table");
    let generated = sandbox.run("generate --json --game 4x5k4-gravity --plies 4").exits(0).json();
    assert_eq!(generated["bytes"], sandbox.read(path).len());
    assert_eq!(sandbox.run("stats --json --game 4x5k4-gravity").json()["kept_plies"], 4);
    sandbox.run("verify --deep --sample 5 --game 4x5k4-gravity").exits(0);
    sandbox.run(&format!("play --x perfect --o perfect --table {path}")).exits(0);
    sandbox.run(&format!("audit rules --table {path}")).fails_with("is an opening table");
    assert!(matches!(Table::open(sandbox.path(path)), Err(TableError::NotWhole { kept_plies: 4, .. })));

    sandbox.run("generate --game 4x5k4-gravity").exits(0);
    assert_eq!(sandbox.run("stats --json --game 4x5k4-gravity").json().get("kept_plies"), None);
}

#[test]
fn what_cannot_be_made_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.run("generate -o t --plies 4").fails_with("gravity");
    sandbox.run("generate -o t --plies 4 --game 9x9k4-gravity").fails_with("64 cells");
    sandbox.run("generate -o t --plies 40 --game connect-four").fails_with("cannot keep 40 plies");
    sandbox.run("generate -o t --plies 4 --game connect-four --memory 1GB").fails_with("minimum of");
    sandbox.run("generate -o t --plies 4 --game 7x8k4-gravity").fails_with("minimum of");
    sandbox
        .run("generate -o t --game 5x7k4-gravity --memory 1GB")
        .fails_with("opening table would fit: with --plies");
    assert!(
        !sandbox.run("generate -o t --game 4x7k4-gravity --memory 1MB").exits(2).stderr.contains("opening")
    );
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn an_opening_table_is_advised_only_if_the_same_flags_allow_it() {
    let sandbox = Sandbox::new();
    let least = |threads| {
        let line = format!("generate --dry-run --json --game 5x7k4-gravity --plies 8 --threads {threads}");
        sandbox.run(&line).json()["min_memory_bytes"].as_u64().unwrap()
    };
    for flags in [
        format!("--game 5x7k4-gravity -o t --plies 8 --threads 1000 --memory {}", least(1000) - 1),
        "--game connect-four -o t --memory 1GB".to_owned(),
    ] {
        let refusal = sandbox.run(&format!("generate {flags}")).fails_with("of memory").stderr;
        assert!(!refusal.contains("--plies"), "{refusal}");
    }
    let line = format!("generate -o t --game 5x7k4-gravity --plies 20 --threads 1 --memory {}", least(1));
    sandbox.run(&line).fails_with("with --plies 8");
}

#[test]
fn a_run_that_is_cut_short_goes_on_from_its_sound_sweeps() {
    let (sandbox, generator) = (Sandbox::new(), opening("3x5k3-gravity", 5));
    let expected = bytes_of(&generator);
    let run = |generator: &OpeningGenerator, sweeps: usize| {
        let mut resumed = 0;
        let watch = |progress: Progress| {
            resumed = progress.resumed;
            if results(&sandbox).len() < sweeps { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let result = generator.write_watched(sandbox.path("table"), watch);
        assert!(matches!(result, Ok(_) | Err(GenerateError::Stopped)), "{result:?}");
        resumed
    };
    let finish = || {
        let resumed = run(&generator, usize::MAX);
        assert!(sandbox.read("table") == expected && !sandbox.path("table.partial").exists());
        resumed
    };
    // One sweep counts, and there is one for each of the moves 6 to 15.
    let kept: Vec<u64> = (1..=11).map(|sweeps| (run(&generator, sweeps), finish()).1).collect();
    assert!(kept[0] > 0 && kept.is_sorted_by(|fewer, more| fewer < more), "{kept:?}");

    run(&generator, 11);
    let files = results(&sandbox);
    fs::write(&files[0], "").unwrap();
    fs::copy(&files[1], &files[2]).unwrap();
    assert!((1..kept[10]).contains(&finish()));

    let fewer = Generator::new(game("3x5k3-gravity")).force(true).plies(4);
    for twin in [fewer, opening("3x5k3-gravity-misere", 5)] {
        run(&twin, 11);
        assert_eq!(finish(), 0);
    }
}

#[test]
fn progress_only_grows_and_ends_with_all_the_work_done() {
    let (sandbox, mut seen) = (Sandbox::new(), Vec::new());
    let watch = |progress: Progress| {
        seen.push(progress);
        ControlFlow::Continue(())
    };
    opening("4x6k4-gravity", 8).write_watched(sandbox.path("table"), watch).unwrap();
    assert!(seen.is_sorted_by_key(|progress| progress.done), "{seen:?}");
    assert_eq!((seen[0].done, seen[seen.len() - 1].done), (0, seen[0].total));
}

#[test]
fn the_large_boards_fit_a_laptop() {
    for (name, gigabytes) in
        [("connect-four", 6), ("6x6k4-gravity", 2), ("5x8k4-gravity", 16), ("7x6k4-gravity", 16)]
    {
        let estimate = Generator::new(game(name)).threads(2).plies(12).estimate().unwrap();
        assert!(estimate.min_memory_bytes <= gigabytes * 1_000_000_000, "{estimate:?}");
    }
}

fn results(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let entries = |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries(sandbox.path("table.partial/blocks")).flat_map(entries).collect()
}

#[test]
fn every_truncation_and_a_flipped_bit_in_every_byte_is_refused() {
    let mut bytes = bytes_of(&opening("3x4k3-gravity", 7));
    assert!(referee_of(&bytes).is_ok() && referee_of(&[&bytes[..], &[0]].concat()).is_err());
    for at in 0..bytes.len() {
        assert!(referee_of(&bytes[..at]).is_err(), "cut at {at}");
        bytes[at] ^= 1 << (at % 8);
        assert!(referee_of(&bytes).is_err(), "byte {at}");
        bytes[at] ^= 1 << (at % 8);
    }
}

#[test]
fn damage_to_a_large_table_is_an_error_where_it_is_read() {
    let sandbox = Sandbox::new();
    let mut bytes =
        fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/data/6x7k4-gravity.opening.table")).unwrap();
    let file = open(&bytes).unwrap();
    bytes[file.stored_range(&file.page(2)).unwrap().start as usize + 9] ^= 1;
    sandbox.write("table", bytes);
    sandbox.run("check --table table --moves 4").exits(0);
    sandbox.run("check --table table --moves 44").fails_with("page 2 (positions with 2 marks");
    sandbox.run("verify --table table").fails_with("page 2 ");
}

/// Each forgery changes a field of the header, so that the entries are no longer those of its game.
#[test]
fn deep_verification_catches_wrong_entries_under_correct_checksums() {
    const K: usize = 18;
    const MISERE: usize = 21;
    const WINS_AT_PLY_3: usize = 50 + 32 * 3 + 16;
    let damage = |plies, at: usize| {
        let mut bytes = bytes_of(&opening("3x5k3-gravity", plies));
        bytes[at] ^= 1;
        reseal(&mut bytes).unwrap();
        assert!(verify(open(&bytes).unwrap(), None, |_, _| {}).unwrap().sound);
        verify(open(&bytes).unwrap(), DEEP, |_, _| {}).unwrap()
    };
    assert!(matches!(damage(6, WINS_AT_PLY_3).damage[..], [Damage::Header(_)]));
    assert!(matches!(damage(6, K).damage[..], [Damage::Entry(_), ..]));
    assert!(!damage(6, MISERE).sound);
    // Before any line can be there, only the search can tell that K is another.
    let by_search = damage(2, K);
    assert!(by_search.searched > 0 && matches!(by_search.damage[..], [Damage::Entry(_), ..]));
}

#[test]
fn the_stats_of_the_embedded_table_of_connect_four_are_the_published_ones() {
    let published: Value = serde_json::from_str(include_str!("../data/connect-four.json")).unwrap();
    let stats = Sandbox::new().run("stats --json --game connect-four").exits(0).json();
    assert_eq!(
        (&stats["by_ply"], &stats["values_by_ply"]),
        (&published["by_ply"], &published["values_by_ply"])
    );
    let figures = ["positions", "value", "plies", "kept_plies", "by_value"].map(|key| &stats[key]);
    assert_eq!(json!(figures), json!([4_531_985_219_092u64, "x-wins", 41, 12, null]));
}

#[test]
fn the_embedded_tables_of_other_boards_are_sound_and_agree_with_the_published_figures() {
    let published: Value = serde_json::from_str(include_str!("../data/other-boards.json")).unwrap();
    let sandbox = Sandbox::new();
    for (name, figures) in published["games"].as_object().unwrap() {
        let stats = sandbox.run(&format!("stats --json --game {name}")).exits(0).json();
        for (key, figure) in figures.as_object().unwrap() {
            assert_eq!(&stats[key], figure, "{key} of {name}");
        }
        sandbox.run(&format!("verify --game {name}")).exits(0);
        let solved =
            sandbox.run(&format!("solve --json --game {name} --moves 1,2,3,4,1,2,3")).exits(0).json();
        assert_eq!(solved["source"], "table", "{name}");
    }
}

#[test]
fn a_referee_tells_of_a_table_of_either_kind() {
    let name = "3x4k3-gravity";
    let (whole, part) = (Referee::from(fresh_table(name)), referee_of(&bytes_of(&opening(name, 2))).unwrap());
    let [of_whole, of_part] = [&whole, &part].map(|referee| referee.stats().unwrap().unwrap());
    assert_eq!((of_whole.kept_plies, of_whole.by_value.total()), (None, of_whole.positions));
    assert_eq!((of_part.kept_plies, of_part.by_value.total()), (Some(2), 1 + 4 + 16));
    assert!(serde_json::to_value(of_part).unwrap()["by_value"].is_null());
    assert_eq!(Table::try_from(&whole).unwrap().origin(), whole.origin().unwrap());
    assert!(matches!(Table::try_from(&part), Err(TableError::NotWhole { kept_plies: 2, .. })));

    let none = Referee::without_table(game(name));
    assert!(none.origin().is_none() && none.stats().unwrap().is_none());
    assert!(matches!(Table::try_from(&none), Err(TableError::Missing(_))));
}
