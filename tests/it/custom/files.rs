//! Formats 3 and 4, in the library and in the command.

use std::panic::{AssertUnwindSafe, catch_unwind};

use noughts::custom::{Error, Generator, MAX_NAME_BYTES, Outcome, Rules, Table};
use noughts::internal::CustomFile;
use noughts::{Damage, TableError};
use serde_json::json;

use super::gobblers::Gobblers;
use super::notakto::Notakto;
use super::three_marks::ThreeMarks;
use super::{Plain, chain, plain};
use crate::forge::{exercise, reseal};
use crate::support::{NULL_DEVICE, Sandbox};

/// Notakto on one board, as the first release of the format wrote it. It stays for good.
const NOTAKTO: &[u8] = include_bytes!("../../data/formats/v3-notakto.table");
/// The same for a chain of 70,000 moves, which takes two pages, and entries of three bytes.
const CHAIN: &[u8] = include_bytes!("../../data/formats/v3-chain.table");
/// The same chain in format 4, where it takes 18 pages.
const CHAIN_4: &[u8] = include_bytes!("../../data/formats/v4-chain.table");
const TWO_SIZES: Gobblers<2, true> = Gobblers;

fn saved(table: &Table<impl Rules>) -> Vec<u8> {
    let sandbox = Sandbox::new();
    table.save(sandbox.path("table")).unwrap();
    sandbox.read("table")
}

fn entries(table: &Table<impl Rules>) -> Vec<(u64, Option<Outcome>, Option<u32>)> {
    table.states().map(|state| (state, table.value(state), table.plies(state))).collect()
}

#[test]
fn a_table_has_the_same_bytes_on_any_number_of_threads_and_comes_back_the_same() {
    let tables = [1, 2, 5].map(|threads| Generator::new(TWO_SIZES).threads(threads).generate().unwrap());
    let bytes = saved(&tables[0]);
    assert!(tables.iter().all(|table| saved(table) == bytes));
    assert!(bytes.len() < 2 * 252_238, "it is compact: {}", bytes.len());

    let opened = Table::from_bytes(TWO_SIZES, bytes).unwrap();
    assert_eq!(opened.stats(), tables[0].stats());
    assert!(opened.states().is_sorted() && opened.states().count() == 252_238);
    assert!(entries(&opened) == entries(&tables[0]));
}

#[test]
fn a_table_has_the_same_bytes_on_every_system() {
    let committed = include_bytes!("../../../examples/three-marks/three-marks.table");
    assert!(saved(&Table::generate(ThreeMarks).unwrap()) == committed);
}

#[test]
fn the_released_tables_open_and_answer() {
    let rules = || Notakto { boards: 1 };
    assert_eq!(
        entries(&Table::from_bytes(rules(), NOTAKTO).unwrap()),
        entries(&Table::generate(rules()).unwrap())
    );
    for bytes in [CHAIN, CHAIN_4] {
        let table = Table::embedded(chain::<70_000>(), bytes).unwrap();
        assert!((0..=70_001).all(|state| table.plies(state) == 70_000u32.checked_sub(state as u32)));
    }
}

#[test]
fn a_file_matches_only_if_it_holds_the_same() {
    let (sandbox, table) = (Sandbox::new(), Table::generate(chain::<70_000>()).unwrap());
    let matches = |bytes: &[u8]| {
        sandbox.write("table", bytes);
        table.matches(sandbox.path("table"))
    };
    assert!([CHAIN, CHAIN_4, &saved(&table)].iter().all(|bytes| matches(bytes).unwrap()));
    // Two states trade their entries, which leaves all counts as they are.
    let next = |state| {
        vec![
            [(59_999, 60_001), (60_001, 60_000), (60_000, 60_002)]
                .iter()
                .find(|it| it.0 == state)
                .map_or(state + 1, |it| it.1),
        ]
    };
    let changed = Table::generate(plain(next, |state| (state == 70_000).then_some(Outcome::Loss))).unwrap();
    assert_eq!(changed.stats(), table.stats());
    let renamed = Table::generate(Plain { name: "other".into(), ..chain::<70_000>() }).unwrap();
    assert!([&saved(&changed), &saved(&renamed), NOTAKTO].iter().all(|bytes| !matches(bytes).unwrap()));
    assert!(matches(&CHAIN_4[..200]).is_err());
    assert!(matches(&[&CHAIN[..CHAIN.len() - 4], b"torn"].concat()).is_err());
}

#[test]
fn a_large_table_is_read_a_page_at_a_time_and_a_damaged_page_gives_no_answer() {
    const LEAVES: u64 = 1 << 20;
    let tree = || plain(|it| vec![2 * it + 1, 2 * it + 2], |it| (it + 1 >= LEAVES).then_some(Outcome::Loss));
    let mut bytes = saved(&Table::generate(tree()).unwrap());
    let page = CustomFile::from_bytes(bytes.clone()).unwrap().stored_range(100).unwrap();
    bytes[page.start as usize + 9] ^= 1;
    let sandbox = Sandbox::new();
    sandbox.write("table", &bytes);
    let refusal = Table::from_bytes(tree(), bytes).unwrap_err().to_string();
    assert!(refusal.contains("is damaged: page 100 (near byte"), "{refusal}");
    let table = Table::open(tree(), sandbox.path("table")).unwrap();
    assert_eq!([409_599, 413_696].map(|state| table.plies(state)), [Some(2); 2]);
    let error = table.lookup(409_600).unwrap_err().to_string();
    assert!(error.contains("is damaged: page 100 (near byte"), "{error}");
    let panic = catch_unwind(AssertUnwindSafe(|| table.contains(413_695))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&error));
}

/// It reads the bytes as docs/format.md describes them.
#[test]
fn the_file_is_as_specified() {
    let file = saved(&Table::generate(chain::<70_000>()).unwrap());
    let number = |at: usize, bytes: usize| {
        file[at..at + bytes].iter().rev().fold(0, |sum, &it| sum << 8 | it as usize)
    };
    let counts = (36..84).step_by(8).map(|at| number(at, 8));
    assert!(counts.eq([35_000, 35_000, 0, 0, 1, 0]));
    let fields = [(8, 4), (12, 4), (16, 8), (24, 8), (32, 4), (84, 4), (88, 8), (101, 4), (105, 1)];
    assert_eq!(
        fields.map(|(at, bytes)| number(at, bytes)),
        [4, 106 - 16, file.len(), 0, 140_002, 70_000, 5, 0, 0]
    );
    assert_eq!(&file[96..101], b"plain");

    let id = crc32fast::hash(&[&file[8..12], &file[24..106]].concat());
    let checked = |page: usize, start: usize, end: usize| {
        let mut checksum = crc32fast::Hasher::new_with_initial(id.wrapping_add(page as u32));
        checksum.update(&file[start..end - 4]);
        assert_eq!(checksum.finalize() as usize, number(end - 4, 4));
        &file[start..end - 4]
    };
    let [start, end] = [17, 18].map(|page| number(110 + 8 * page, 8));
    assert_eq!((checked(18, end, file.len()).len(), number(end + 8 * 17, 8)), (8 * 18, 17 * 4096));

    let (page, len) = (zstd::decode_all(checked(17, start, end)).unwrap(), 70_001 - 17 * 4096);
    assert_eq!((page.len(), &page[..5]), (2 + 3 * len, &[0b1, 0b11, 0, 1, 1][..]));
    let entry = |at: usize| u16::from_le_bytes([page[2 + len + at], page[2 + 2 * len + at]]);
    assert_eq!([0, 1].map(entry), [2 + 2 * 368, 3 + 2 * 367]);
}

#[test]
fn a_table_is_refused_for_other_rules() {
    let error = Table::from_bytes(Notakto { boards: 2 }, NOTAKTO).unwrap_err().to_string();
    assert!(error.ends_with("is for the game `1-board Notakto`, not for `2-board Notakto`"), "{error}");
    let renamed = Plain { name: "1-board Notakto".into(), ..chain::<3>() };
    assert!(matches!(Table::from_bytes(renamed, NOTAKTO), Err(Error::WrongRules { .. })));

    let bytes = saved(&Table::generate(chain::<50>()).unwrap());
    let over = |state| (state == 50).then_some(Outcome::Loss);
    let misere = plain(|state| vec![state + 1], |state| (state == 50).then_some(Outcome::Win));
    let shortcut = plain(|state| if state == 20 { vec![21, 50] } else { vec![state + 1] }, over);
    assert!(matches!(Table::from_bytes(misere, &bytes[..]), Err(Error::WrongRules { state: 50, .. })));
    assert!(matches!(Table::from_bytes(shortcut, &bytes[..]), Err(Error::WrongRules { state: 20, .. })));

    let built_in = include_bytes!("../../data/formats/v1-3x3k3.table");
    assert!(matches!(
        Table::from_bytes(chain::<50>(), built_in),
        Err(Error::Table(TableError::NotCustom(_)))
    ));
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let is_refused =
        |bytes: &[u8]| matches!(Table::from_bytes(Notakto { boards: 1 }, bytes), Err(Error::Table(_)));
    for mut bytes in notakto_in_both_formats() {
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
}

fn notakto_in_both_formats() -> [Vec<u8>; 2] {
    [NOTAKTO.to_vec(), saved(&Table::generate(Notakto { boards: 1 }).unwrap())]
}

#[test]
fn a_forged_table_is_refused_or_right() {
    let sound = entries(&Table::generate(Notakto { boards: 1 }).unwrap());
    for file in notakto_in_both_formats() {
        let mut past_checksums = 0;
        for at in 8..file.len() {
            let mut bytes = file.clone();
            bytes[at] ^= 1 << (at % 8);
            reseal(&mut bytes);
            exercise(&bytes).ok();
            match Table::from_bytes(Notakto { boards: 1 }, bytes) {
                Ok(table) => assert_eq!(entries(&table), sound, "byte {at}"),
                Err(Error::Table(TableError::Damaged { damage: Damage::States { .. }, .. })) => {}
                Err(_) => past_checksums += 1,
            }
        }
        assert!(past_checksums > 40, "{past_checksums}");
    }
}

#[test]
fn a_failed_save_leaves_nothing_behind() {
    let (sandbox, table) = (Sandbox::new(), Table::generate(chain::<3>()).unwrap());
    for path in [sandbox.path("missing/table"), sandbox.path(""), NULL_DEVICE.into()] {
        assert!(matches!(table.save(path), Err(Error::Write { .. })));
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn a_name_stays_text_and_has_a_limit() {
    let named = |name: String| Table::generate(Plain { name, ..chain::<3>() });
    assert!(matches!(named("x".repeat(MAX_NAME_BYTES + 1)), Err(Error::LongName)));
    let sandbox = Sandbox::new();
    named("\x1b[2J".repeat(MAX_NAME_BYTES / 4)).unwrap().save(sandbox.path("table")).unwrap();
    for command in ["stats --table table", "verify --table table"] {
        assert!(sandbox.run(command).exits(0).stdout.starts_with(r"\u{1b}[2J\u{1b}"));
    }
}

#[test]
fn the_command_reads_it_without_the_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("table", CHAIN);
    let expected = json!({
        "game": "plain", "positions": 70_001, "value": "loss", "score": -1, "up_to_symmetry": null, "plies": 70_000, "longest": 70_000,
        "unfinished": {"wins": 35_000, "losses": 35_000, "draws": 0}, "finished": {"wins": 0, "losses": 1, "draws": 0},
    });
    assert_eq!(sandbox.run("stats --table table --json").exits(0).json(), expected);
    let headline = "plain: 70,001 positions, the second player wins in 70,000 moves under perfect play\n";
    assert!(sandbox.run("stats --table table").stdout.starts_with(headline));
    let report = sandbox.run("verify --table table --deep --json").exits(0).json();
    assert_eq!(
        (&report["sound"], &report["pages"], &report["entries"]),
        (&json!(true), &json!(2), &json!(0))
    );

    let mut bytes = CHAIN.to_vec();
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("table", &bytes);
    for command in ["verify", "stats", "check 0", "export"] {
        sandbox.run(&format!("{command} --table table")).fails_with("table is damaged: page 1 (near byte");
    }
    // One win becomes a loss in the header.
    (bytes[36], bytes[44]) = (bytes[36] - 1, bytes[44] + 1);
    reseal(&mut bytes);
    sandbox.write("table", &bytes);
    sandbox.run("verify --table table").fails_with("counts that the entries do not bear out");
}
