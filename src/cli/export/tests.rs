//! What would take too many runs of the command, or too small a disk.

use std::collections::HashMap;

use super::*;
use crate::store::TableFile;
use crate::table::Table;

fn fresh_table(name: &str) -> Referee {
    Table::try_from(TableFile::generated(name.parse().unwrap()).unwrap()).unwrap().into()
}

#[test]
fn a_sample_favours_no_board_however_symmetric() {
    let table = fresh_table("2x2k2");
    // The limits are those that chance exceeds once in a thousand.
    for (up_to_symmetry, members, limit) in [(false, 29, 56.9), (true, 6, 20.5)] {
        let mut counts = HashMap::new();
        for seed in 0..100 * members {
            let selection = Selection { up_to_symmetry, sample: Some(1), seed, ..Selection::default() };
            let mut text = Vec::new();
            Export::new(table.clone(), selection)
                .unwrap()
                .write(&mut text, &mut std::io::sink(), |_| ())
                .unwrap();
            *counts.entry(text).or_insert(0.0) += 1.0;
        }
        let chi_square: f64 = counts.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum();
        assert!(counts.len() as u64 == members && chi_square < limit, "{chi_square}");
    }
}

#[test]
fn the_size_of_an_export_is_judged_before_it_starts() {
    // 3^20 rows of over 40 bytes do not fit in 100 GB, and their sample does.
    let table = fresh_table("4x5k4-gravity");
    let export = |sample| {
        Export::new(table.clone(), Selection { set: Set::All, sample, ..Selection::default() }).unwrap()
    };
    let refusal = export(None).check_room(100_000_000_000).unwrap_err().to_string();
    assert!(refusal.contains(" GB for its 3,486,784,401 rows"), "{refusal}");
    export(Some(1000)).check_room(100_000).unwrap();
}
