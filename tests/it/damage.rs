//! A damaged table gives an error or the right answer, and `verify` finds the damage.

use std::fs::{self, File};

use noughts::internal::{EntrySample, fuzzed, verify};
use noughts::{Damage, Generator, Referee, Table, TableError};

use crate::forge::{exercise, open, reseal};
use crate::support::{Sandbox, fresh_table, game};

const DEEP: Option<EntrySample> = Some(EntrySample { size: Some(20_000), seed: 1 });
/// A game whose table is read a page at a time.
const PAGED: &str = "3x6k4";

fn bytes_of(name: &str, compress: bool) -> Vec<u8> {
    Sandbox::new().generate(&Generator::new(game(name)).compress(compress))
}

fn is_refused(bytes: &[u8]) -> bool {
    Table::from_bytes(bytes).is_err()
}

/// Asserts that `table` gives only right answers and errors, and gives the number of errors.
fn count_errors(table: &Table, sound: &Table) -> usize {
    let boards = fuzzed(sound.game(), 300, 1, |_, _| true);
    let answers = boards
        .iter()
        .map(|board| table.value(board).map(|value| assert_eq!(value, sound.value(board).unwrap())));
    answers.filter(Result::is_err).count()
}

#[test]
fn every_truncation_and_every_flipped_bit_of_the_3x3_table_is_refused() {
    let mut bytes = bytes_of("3x3k3", false);
    assert!(!is_refused(&bytes) && is_refused(&[&bytes[..], &[0]].concat()));
    for at in 0..bytes.len() {
        assert!(is_refused(&bytes[..at]), "cut at {at}");
        for bit in 0..8 {
            bytes[at] ^= 1 << bit;
            assert!(is_refused(&bytes), "bit {bit} of byte {at}");
            bytes[at] ^= 1 << bit;
        }
    }
}

#[test]
fn damage_to_a_larger_compressed_table_never_gives_a_wrong_answer() {
    let (bytes, sound) = (bytes_of(PAGED, true), fresh_table(PAGED));
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..24 {
        // Half the rounds aim at the header and the directory.
        let at = random.usize(..if round % 2 == 0 { 4000 } else { bytes.len() });
        assert!(is_refused(&bytes[..at]));
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << random.u8(..8);
        if open(&flipped).is_ok() {
            count_errors(&Table::from_bytes(&flipped[..]).unwrap(), &sound);
            assert!(!verify(open(&flipped).unwrap(), None, |_, _| {}).unwrap().sound, "byte {at}");
        }
    }
}

#[test]
fn swapped_pages_are_both_named() {
    let mut bytes = bytes_of(PAGED, false);
    let file = open(&bytes).unwrap();
    let range = |number| {
        file.stored_range(&file.page(number)).map(|range| range.start as usize..range.end as usize).unwrap()
    };
    let first = (0..)
        .find(|&number| range(number).len() > 4000 && range(number).len() == range(number + 1).len())
        .unwrap();
    bytes[range(first).start..range(first + 1).end].rotate_left(range(first).len());

    let sandbox = Sandbox::new();
    sandbox.write("table", bytes);
    let report = sandbox.run("verify --json --table table").fails_with(&format!("page {first} ")).json();
    assert_eq!(report["damaged"], 2);
    assert!(report["damage"][1].as_str().unwrap().starts_with(&format!("page {} ", first + 1)));
}

#[test]
fn a_file_that_shrinks_or_is_overwritten_while_open_gives_errors() {
    let sound = fresh_table(PAGED);
    for compress in [false, true] {
        let (sandbox, bytes) = (Sandbox::new(), bytes_of(PAGED, compress));
        let reopen = || {
            sandbox.write("table", &bytes);
            Table::open(sandbox.path("table")).unwrap()
        };
        assert_eq!(count_errors(&reopen(), &sound), 0);

        let table = reopen();
        File::options()
            .write(true)
            .open(sandbox.path("table"))
            .unwrap()
            .set_len(bytes.len() as u64 / 2)
            .unwrap();
        assert!(count_errors(&table, &sound) > 0);

        let table = reopen();
        fs::write(sandbox.path("table"), bytes_of(&format!("{PAGED}-misere"), compress)).unwrap();
        assert!(count_errors(&table, &sound) > 0);
    }
}

#[test]
fn a_damaged_table_is_no_reason_to_try_the_next_source() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 3x3k2").exits(0);
    let mut bytes = sandbox.read("tables/3x3k2.table");
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("tables/3x3k2.table", bytes);
    assert_eq!(sandbox.run("check --game 3x3k2 X../.../...").fails_with("3x3k2.table is damaged").stdout, "");
}

#[test]
fn no_stray_file_spoils_a_whole_table_that_is_built_in() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("tables")).unwrap();
    sandbox.write("tables/3x3k3.opening.table", "not a table");
    for stray in [Vec::new(), b"not a table".to_vec(), bytes_of("2x2k2", false)] {
        sandbox.write("tables/3x3k3.table", stray);
        assert_eq!(sandbox.run("check --json X../.../...").exits(0).json()["source"], "table");
    }
}

#[test]
fn a_header_that_claims_a_huge_size_is_refused() {
    // The length of the body, the board's sides, the length of the file, and the number of plies.
    for field in [12..16, 16..18, 34..42, 42..50] {
        let mut bytes = bytes_of("3x3k3", false);
        bytes[field.clone()].fill(0x7f);
        reseal(&mut bytes);
        let damage = match open(&bytes) {
            Err(TableError::Damaged { damage, .. }) => damage,
            _ => panic!("bytes {field:?} were accepted"),
        };
        assert!(matches!(damage, Damage::Header(_) | Damage::Length { .. }));
    }
}

#[test]
fn deep_verification_catches_each_wrong_entry_under_a_correct_checksum() {
    let sound = bytes_of("3x3k3", false);
    let file = open(&sound).unwrap();
    let pages = (0..file.page_count()).map(|number| file.stored_range(&file.page(number)).unwrap());
    let in_header_counts = [50 + 32 * 5 + 16];
    for at in pages.flat_map(|page| page.start as usize..page.end as usize - 4).chain(in_header_counts) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        reseal(&mut bytes).unwrap();
        assert!(verify(open(&bytes).unwrap(), None, |_, _| {}).unwrap().sound);
        assert!(!verify(open(&bytes).unwrap(), DEEP, |_, _| {}).unwrap().sound, "byte {at}");
    }
}

#[test]
fn deep_verification_samples_a_larger_table() {
    for name in [PAGED, "4x5k4-gravity-misere"] {
        let mut bytes = bytes_of(name, false);
        let report = verify(open(&bytes).unwrap(), DEEP, |_, _| {}).unwrap();
        assert!(report.sound && !report.exhaustive && report.entries == 20_000, "{report:?}");

        let middle = bytes.len() / 2;
        bytes[middle..middle + 4000].fill(0x55);
        reseal(&mut bytes).unwrap();
        assert!(matches!(
            verify(open(&bytes).unwrap(), DEEP, |_, _| {}).unwrap().damage[..],
            [Damage::Entry(_), ..]
        ));
    }
}

#[test]
fn forged_tables_cause_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let opening = include_bytes!("../data/formats/v2-3x5k3-gravity-misere.table").to_vec();
    for sound in [bytes_of("3x3k3", false), bytes_of("2x4k3-gravity", true), opening] {
        let mut answered = 0;
        for _ in 0..500 {
            let mut bytes = sound.clone();
            for _ in 0..random.usize(1..4) {
                let within = if random.bool() { 50 } else { bytes.len() };
                bytes[random.usize(..within)] ^= 1 << random.u8(..8);
            }
            reseal(&mut bytes);
            answered += usize::from(exercise(&bytes).is_ok());
        }
        assert!(answered > 20, "the forgeries get past the checksums");
    }
}

/// Each format that was ever released has a table of each encoding here, and it stays for good.
#[test]
fn the_tables_of_every_released_format_open_and_answer() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/formats");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 6);
    for path in paths {
        let referee = match Referee::open(&path) {
            // `custom::files` has their rules.
            Err(TableError::Custom(_)) => continue,
            opened => opened.unwrap(),
        };
        let fresh = fresh_table(&referee.game().to_string());
        if let Some(table) = referee.table() {
            assert_eq!(table.stats().unwrap(), fresh.stats().unwrap(), "{path:?}");
            assert_eq!(count_errors(table, &fresh), 0, "{path:?}");
        } else {
            let (stats, whole) = (referee.stats().unwrap().unwrap(), fresh.stats().unwrap());
            assert_eq!(stats.by_ply, whole.by_ply, "{path:?}");
            assert_eq!(stats.values_by_ply, whole.values_by_ply[..=stats.kept_plies.unwrap()], "{path:?}");
        }
        assert!(verify(open(&fs::read(&path).unwrap()).unwrap(), DEEP, |_, _| {}).unwrap().sound, "{path:?}");
    }
}
