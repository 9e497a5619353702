//! Tells the user at the start if an export will search for long.

use std::io;

use super::{Export, ExportError, Selection, Set};
use crate::cli::progress::announce_if_long;
use crate::sample::BoardSet;
use crate::search::MAX_EXACT_CELLS;
use crate::table::Referee;

/// As [`Export::new`], after a trial on a few rows. That comes first, since choosing the boards may be a search too.
pub fn announced(referee: Referee, selection: Selection) -> Result<Export, ExportError> {
    let is_looked_up = match referee.opening_plies() {
        Some(kept) => *selection.plies(&referee).end() < kept,
        None => referee.game().cell_count() <= MAX_EXACT_CELLS,
    };
    if is_looked_up || referee.budget == 0 {
        return Export::new(referee, selection);
    }
    let announce = |total, trial: &dyn Fn(Selection) -> Result<Export, ExportError>| {
        announce_if_long("this export needs a search, and", total, |some| {
            let export = trial(Selection { sample: Some(some), ..selection.clone() });
            export.and_then(|export| export.write(&mut io::sink(), &mut io::sink(), |_| ())).is_ok()
        })
    };
    let is_filtered = selection.critical || selection.balanced;
    let is_hunt = is_filtered || selection.set == Set::Puzzles;
    if let Some(size) = selection.sample.filter(|_| is_hunt) {
        announce(size, &|few| Export::new(referee.clone(), few));
        return Export::new(referee, selection);
    }
    // Without a sample the filters search every board, much as its row would.
    let all =
        Export::new(referee.clone(), Selection { critical: false, balanced: false, ..selection.clone() })?;
    // Where symmetric boards follow each other, they share a search.
    let shared = if all.boards.groups_images() && all.seed().is_none() { all.group.order() } else { 1 };
    announce(all.expected_rows() / shared as u64, &|few| {
        let boards = all.boards.some(referee.game(), few.sample.unwrap_or_default())?;
        Ok(Export::of(BoardSet::Listed { boards, seed: None }, referee.clone(), few))
    });
    if is_filtered { Export::new(referee, selection) } else { Ok(all) }
}
