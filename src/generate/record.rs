//! The record that says a task is finished.

use super::{Engine, Pass};
use crate::index::BlockId;
use crate::store::{Seal, Tally};

/// Four counts and a checksum.
pub const RECORD_BYTES: usize = 36;

/// The record of a task. It is valid only for this game, this task and this version of the generator.
pub fn encode(engine: &Engine, pass: Pass, block: BlockId, tally: Tally) -> Vec<u8> {
    let mut record = [tally.positions, tally.lines, tally.wins, tally.losses].map(u64::to_le_bytes).concat();
    record.extend(seal(engine, pass).checksum(block as u64, &record));
    record
}

/// The tally in `record`, if it is a valid record of this task.
pub fn decode(engine: &Engine, pass: Pass, block: BlockId, record: &[u8; RECORD_BYTES]) -> Option<Tally> {
    let [positions, lines, wins, losses] =
        bytemuck::pod_read_unaligned(seal(engine, pass).open(block as u64, record)?);
    Some(Tally { positions, lines, wins, losses })
}

fn seal(engine: &Engine, pass: Pass) -> Seal {
    engine.paging.seal(pass.planes()).derive(concat!("record ", env!("CARGO_PKG_VERSION")))
}
