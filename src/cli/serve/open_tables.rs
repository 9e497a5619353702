//! The tables that requests have opened, bounded in number and in memory.

use std::collections::VecDeque;

use crate::game::Game;
use crate::search::MAX_EXACT_CELLS;
use crate::store::CACHE_BYTES;
use crate::table::Tablebase;

const MAX_TABLES: usize = 16;
const MAX_BYTES: u64 = 256 << 20;

/// Open tables, each with the version of its file. The one used last is in front.
#[derive(Default)]
pub struct OpenTables(VecDeque<(Tablebase, u64)>);

impl OpenTables {
    /// The table of `game`, if it has this `version`. One of another version is closed.
    pub fn get(&mut self, game: Game, version: u64) -> Option<Tablebase> {
        let place = self.0.iter().position(|(table, _)| table.game() == game)?;
        let (table, _) = self.0.remove(place).filter(|&(_, opened)| opened == version)?;
        self.0.push_front((table.clone(), version));
        Some(table)
    }

    pub fn put(&mut self, table: Tablebase, version: u64) {
        self.0.retain(|(kept, _)| kept.game() != table.game());
        self.0.push_front((table, version));
        self.trim(MAX_TABLES, MAX_BYTES);
    }

    fn trim(&mut self, tables: usize, bytes: u64) {
        while self.0.len() > tables || self.0.iter().map(|(table, _)| most_bytes(table)).sum::<u64>() > bytes
        {
            self.0.pop_back();
        }
    }
}

/// The memory that `table` may come to hold.
fn most_bytes(table: &Tablebase) -> u64 {
    let slots = table.file().slot_count();
    // A small game has a byte a slot for its distances, beside its entries.
    slots.min(CACHE_BYTES as u64) + if table.game().cell_count() <= MAX_EXACT_CELLS { slots } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::TableFile;

    fn table(k: usize) -> Tablebase {
        Tablebase::new(TableFile::generated(Game::new(2, 2, k).unwrap()).unwrap()).unwrap()
    }

    fn kept(open: &OpenTables) -> Vec<usize> {
        open.0.iter().map(|(table, _)| table.game().k()).collect()
    }

    #[test]
    fn the_table_unused_for_longest_gives_way() {
        let mut open = OpenTables::default();
        (1..=MAX_TABLES).for_each(|k| open.put(table(k), 0));
        assert!(open.get(table(1).game(), 0).is_some());
        open.put(table(99), 0);
        open.put(table(99), 0);
        assert_eq!(kept(&open), [99, 1].into_iter().chain((3..=MAX_TABLES).rev()).collect::<Vec<_>>());

        open.trim(MAX_TABLES, most_bytes(&table(99)) + most_bytes(&table(1)));
        assert_eq!(kept(&open), [99, 1]);
    }
}
