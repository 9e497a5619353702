//! How fast labelled boards are written. Each run starts from a fresh table, so its distances are included.

use std::io::sink;

use divan::Bencher;
use divan::counter::ItemsCount;
use noughts::internal::Found;
use noughts::internal::export::{Export, Format, Selection, Set};

fn main() {
    divan::main();
}

fn bench_4x4k4(bencher: Bencher, selection: Selection, rows: u64) {
    let fresh_table = || Found::generated("4x4k4".parse().unwrap()).unwrap().open().unwrap();
    bencher.counter(ItemsCount::new(rows)).with_inputs(fresh_table).bench_refs(|table| {
        let written = Export::new(table, selection).unwrap().write(&mut sink(), &mut sink(), |_| ()).unwrap();
        assert_eq!((written.rows, written.without_plies), (rows, 0));
    });
}

#[divan::bench(args = [Format::Csv, Format::Jsonl], sample_count = 3)]
fn reachable(bencher: Bencher, format: Format) {
    bench_4x4k4(bencher, Selection { format, ..Selection::default() }, 9_722_011);
}

#[divan::bench(sample_count = 3)]
fn all(bencher: Bencher) {
    bench_4x4k4(bencher, Selection { set: Set::All, ..Selection::default() }, 3u64.pow(16));
}

#[divan::bench(sample_count = 3)]
fn sample(bencher: Bencher) {
    bench_4x4k4(bencher, Selection { sample: Some(1_000_000), ..Selection::default() }, 1_000_000);
}
