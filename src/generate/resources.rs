//! The threads and the memory that a run may use.

use std::num::NonZero;

use super::error::GenerateError;
use super::estimate::Estimate;
use super::simd::Simd;
use crate::game::Game;
use crate::os::machine;

/// What the user allows a run. By default that is whatever suits the machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceLimits {
    pub threads: Option<NonZero<usize>>,
    pub memory: Option<u64>,
    pub simd: Simd,
}

impl ResourceLimits {
    /// What this machine grants of them now.
    pub fn resolve(self) -> Resources {
        self.resolve_beside(0)
    }

    /// The same for a run that also puts so many bytes on a RAM disk.
    pub fn resolve_beside(self, ram_disk_bytes: u64) -> Resources {
        let threads = machine::threads(self.threads);
        let free = machine::memory(threads, ram_disk_bytes);
        let memory = self.memory.map_or(free, |bound| bound.min(free));
        Resources { threads, simd: self.simd, memory, share: self.memory.map_or(free / 4 * 3, |_| memory) }
    }
}

/// What a run may use of this machine.
#[derive(Clone, Copy)]
pub struct Resources {
    pub threads: usize,
    pub simd: Simd,
    /// The most memory.
    pub memory: u64,
    /// The memory to keep within if that is enough. Unless told otherwise, a run leaves some to others.
    pub share: u64,
}

impl Resources {
    /// Refuses a run whose `estimate` does not fit the memory.
    pub fn check_fits(&self, estimate: &Estimate) -> Result<(), GenerateError> {
        self.require(estimate.game, estimate.min_memory_bytes)
    }

    /// Refuses a run of `game` if the memory is less than `needed`.
    pub fn require(&self, game: Game, needed: u64) -> Result<(), GenerateError> {
        if needed > self.memory {
            return Err(GenerateError::NotEnoughMemory {
                game,
                needed,
                available: self.memory,
                opening_memory: None,
            });
        }
        Ok(())
    }
}
