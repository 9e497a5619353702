//! The table of a custom game. Its rules are in its owner's program, so its entries have no known neighbours.

use super::{Verification, in_batches};
use crate::custom::file::CustomFile;
use crate::table::TableError;

/// Checks every checksum. If they hold, checks the order of the states and the header's figures too.
///
/// `advance` is told the work that is done and all the work, from any thread.
pub fn verify_custom(
    file: &CustomFile,
    advance: impl Fn(u64, u64) + Sync,
) -> Result<Verification, TableError> {
    let pages = file.page_count();
    let advance = |done| advance(done, 2 * pages);
    let mut damages = in_batches(pages, 1, &advance, |number, _| file.read_page(number).map(drop))
        .map_err(|error| TableError::reading(file.origin(), error))?;
    if damages.damaged == 0 {
        match file.check(|| advance(1)) {
            Err(TableError::Damaged { damage, .. }) => damages.add(damage),
            other => other?,
        }
    }
    Ok(damages.in_pages(file.stats().game.clone(), pages))
}
