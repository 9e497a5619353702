//! The memory, the disk and the time that a run will take.

use std::collections::{BTreeSet, HashSet};

use super::kernel::Scratch;
use super::lines::Lines;
use super::schedule::{self, WaveLimits};
use super::task::Task;
use crate::game::Game;
use crate::generate::error::GenerateError;
use crate::generate::estimate::{BASE_BYTES, Estimate};
use crate::generate::pass::Pass;
use crate::generate::resources::{ResourceLimits, Resources};
use crate::index::{Block, Counts, Layout, Orbit};
use crate::store::{Encoding, Paging, STRIP_ROWS};
use crate::text::Bytes;

/// Results that keep one thread busy for long enough that the pause after a wave does not count.
const WAVE_BYTES_PER_THREAD: u64 = 32 << 20;

// Rates for one core of a 2.0 GHz Skylake Xeon, with the table on a RAM disk.
const SWEPT_BYTES_PER_SECOND: f64 = 0.65e9;
const WRITTEN_BYTES_PER_SECOND: f64 = 0.7e9;
const COMPRESSED_BYTES_PER_SECOND: f64 = 0.25e9;
const STATES_PER_SECOND: f64 = 4e6;

/// What a run makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    Count,
    Raw,
    Compressed,
    /// A raw table from blocks that others work out.
    Assembled,
}

impl RunKind {
    pub fn passes(self) -> &'static [Pass] {
        match self {
            RunKind::Count => &[Pass::Forward],
            RunKind::Raw | RunKind::Compressed => &Pass::BOTH,
            RunKind::Assembled => &[],
        }
    }
}

/// How a run shares out its memory.
#[derive(Clone, Copy, Debug)]
pub struct MemoryBudget {
    /// For the blocks that tasks read and write.
    pub waves: WaveLimits,
    /// For those and the gaps between them.
    pub arena: u64,
}

/// A run that has been sized up for this machine, whether or not it fits.
pub struct Plan {
    pub layout: Layout,
    pub resources: Resources,
    pub estimate: Estimate,
    pub budget: MemoryBudget,
}

impl Plan {
    /// If the run's files go to a RAM disk, `in_ram` has the bytes that are there already.
    pub fn new(
        game: Game,
        kind: RunKind,
        limits: ResourceLimits,
        in_ram: Option<u64>,
    ) -> Result<Plan, GenerateError> {
        let layout = Layout::new(game).ok_or(GenerateError::TooLarge { game, opening_memory: None })?;
        let files = in_ram.map_or(0, |reusable| disk_bytes(&layout, kind).1.saturating_sub(reusable));
        let resources = limits.resolve_beside(files);
        let (estimate, budget) = estimate(&layout, kind, resources.threads, resources.share);
        Ok(Plan { layout, resources, estimate, budget })
    }
}

/// Sizes up a run within `memory` bytes, or within its minimum if that is more.
fn estimate(layout: &Layout, kind: RunKind, threads: usize, memory: u64) -> (Estimate, MemoryBudget) {
    let fixed = if kind == RunKind::Assembled { BASE_BYTES } else { fixed_bytes(layout, threads) };
    let peak_within = |limits| {
        let peaks = kind.passes().iter().map(|&pass| {
            schedule::peak(&schedule::plan(layout, &Task::of_pass(pass, layout), BTreeSet::new(), limits))
        });
        peaks.max().unwrap_or(0)
    };
    let roomy =
        WaveLimits { resident: u64::MAX, wave: threads as u64 * WAVE_BYTES_PER_THREAD, keeps_idle: false };
    let (least, waves) = if kind == RunKind::Count {
        // With no store to read back from, a block stays until its last use.
        let tight = WaveLimits { wave: 0, ..roomy };
        (peak_within(tight), if fixed + peak_within(roomy) <= memory { roomy } else { tight })
    } else {
        let least = kind.passes().iter().map(|&pass| schedule::least_room(layout, pass)).max().unwrap_or(0);
        (
            least,
            WaveLimits {
                resident: schedule::room_with_gaps(memory.saturating_sub(fixed)).max(least),
                ..roomy
            },
        )
    };
    let peak = peak_within(waves);
    let arena = (peak + peak / 2).min(memory.saturating_sub(fixed)).max(peak);

    let (bytes, peak_disk_bytes) = disk_bytes(layout, kind);
    let min_memory_bytes = Bytes(fixed + least).rounded_up();
    let estimate = Estimate {
        game: layout.game(),
        bytes,
        peak_disk_bytes,
        peak_memory_bytes: (fixed + arena).max(min_memory_bytes),
        min_memory_bytes,
        seconds: core_seconds(layout, kind) / threads as f64,
    };
    (estimate, MemoryBudget { waves, arena })
}

/// The memory that working on blocks takes, besides the blocks.
pub fn fixed_bytes(layout: &Layout, threads: usize) -> u64 {
    // A thread reads a strip's reach whole, and writes in smaller pieces.
    let strips =
        layout.blocks().iter().map(|block| block.rows.min(STRIP_ROWS) as u64 * row_bytes(layout, block));
    let buffers = 2 * strips.max().unwrap_or(0);
    BASE_BYTES + index_bytes(layout) + threads as u64 * (Scratch::bytes(layout) + buffers)
}

/// The memory of one plane of a row.
fn row_bytes(layout: &Layout, block: &Block) -> u64 {
    8 * block.words() as u64 * layout.lanes() as u64
}

/// The size of the raw table of `game`, unless it is too large to lay out.
pub fn table_bytes(game: Game) -> Option<u64> {
    Some(disk_bytes(&Layout::new(game)?, RunKind::Raw).0)
}

/// The size of the table, and the most disk that the run takes at once.
fn disk_bytes(layout: &Layout, kind: RunKind) -> (u64, u64) {
    let raw = Paging::new(layout, Encoding::Raw).raw_file_bytes();
    match kind {
        RunKind::Count => (0, 0),
        RunKind::Raw => (raw, raw),
        RunKind::Compressed => (raw / 2, raw + raw / 2),
        RunKind::Assembled => (raw, 2 * raw),
    }
}

/// The places of all states, and for each orbit of a block its representative, and its links and lines in
/// one pass.
fn index_bytes(layout: &Layout) -> u64 {
    let game = layout.game();
    let lines = (Lines::parts_in_b(layout).len() * layout.lanes()).div_ceil(8);
    let region_bytes = |cells: u64, lines: usize, class: fn(&Block) -> (Counts, usize)| {
        // Links are padded to the widest in a class: a cell for each column with gravity, else about half the
        // cells.
        let links = (cells.count_ones() as usize).div_ceil(if game.has_gravity() { game.rows() } else { 2 });
        let orbits_for = |players: usize| {
            let classes: HashSet<_> =
                layout.blocks().iter().map(|it| (class(it), it.ply % players)).collect();
            classes.into_iter().map(|((_, orbits), _)| orbits as u64).sum::<u64>()
        };
        orbits_for(1) * size_of::<Orbit>() as u64 + orbits_for(2) * (4 * links + lines) as u64
    };
    4 * layout.states().iter().sum::<u64>()
        + region_bytes(layout.cells_of_a(), lines, |block| (block.a, block.columns))
        + region_bytes(layout.cells_of_b(), 0, |block| (block.b, block.rows))
}

fn core_seconds(layout: &Layout, kind: RunKind) -> f64 {
    let raw_bytes = disk_bytes(layout, RunKind::Raw).0;
    // A strip costs the same however few rows it has.
    let strip_bytes =
        |block: &Block| (block.rows.next_multiple_of(STRIP_ROWS) as u64 * row_bytes(layout, block)) as f64;
    let plane = layout.blocks().iter().map(strip_bytes).sum::<f64>() / SWEPT_BYTES_PER_SECOND;
    let index = layout.states().iter().sum::<u64>() as f64 / STATES_PER_SECOND;
    let raw_table = index + 3.0 * plane + raw_bytes as f64 / WRITTEN_BYTES_PER_SECOND;
    match kind {
        RunKind::Count => index + plane,
        RunKind::Raw | RunKind::Assembled => raw_table,
        RunKind::Compressed => raw_table + raw_bytes as f64 / COMPRESSED_BYTES_PER_SECOND,
    }
}
