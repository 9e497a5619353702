//! Holds a running submission to the limits that the kernel has no setting for.
//!
//! The kernel limits one file, or the processor time of a whole process. A submission is limited in all its
//! files together, and in the time for each answer. Time that it spends waiting for a processor counts for
//! nothing, so a busy machine changes no result.

use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::budget::{LEAST_SLEEP, Overspent};
use super::sandbox::{DISK, Sandbox};
use crate::cli::process::children::Usage;
use crate::cli::process::confine;
use crate::game::Board;
use crate::text::{Bytes, Thousands};

const INTERVAL: Duration = Duration::from_millis(50);
/// After a longer gap between two looks, it is the audit that was stopped or kept waiting.
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);

/// A submission may sleep for so many times its processor time, and at least for `LEAST_SLEEP`.
const SLEEP_FACTOR: u32 = 5;

/// The processor time that the launcher and the runtime may take before that of the first answer counts.
const STARTUP: Duration = Duration::from_secs(1);

const THREADS: u64 = 256;
const FILES: u64 = 10_000;

/// The status with which every harness exits once its solution has been refused memory.
const OUT_OF_MEMORY: i32 = 112;

/// A limit that was exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Limit {
    #[error("no answer within {0:?} of processor time")]
    ProcessorTime(Duration),
    #[error("no answer, and asleep for {0:?}")]
    Sleep(Duration),
    #[error("more than {} of memory", Bytes(*.0))]
    Memory(u64),
    #[error("more than {THREADS} threads")]
    Threads,
    #[error("more than {} files, or {} in them", Thousands(FILES), Bytes(DISK))]
    Disk,
    #[error(transparent)]
    Total(Overspent),
}

impl Limit {
    /// Whether it is that of one answer.
    pub fn is_timeout(self) -> bool {
        matches!(self, Limit::ProcessorTime(_) | Limit::Sleep(_))
    }
}

pub(super) struct Monitor<'a> {
    sandbox: &'a Sandbox,
    group: u32,
    last_look: Option<Instant>,
    /// The processor time at that look.
    charged: Duration,
    /// The place of the empty board among those that are asked about.
    empty_board: Option<usize>,
    timer: AnswerTimer,
}

impl<'a> Monitor<'a> {
    /// Watches the process group with this number, which has `timeout` for each of `boards`.
    pub fn new(sandbox: &'a Sandbox, group: u32, timeout: Duration, boards: &[Board]) -> Monitor<'a> {
        Monitor {
            sandbox,
            group,
            last_look: None,
            charged: Duration::ZERO,
            empty_board: boards.iter().position(|it| it.ply() == 0),
            timer: AnswerTimer { timeout, start: STARTUP, ..AnswerTimer::default() },
        }
    }

    /// Takes a look if one is due, given the number of answers so far. The first is due at once, since earlier
    /// runs may have used up the budget.
    pub fn check(&mut self, answers: usize) -> Option<Limit> {
        let elapsed = self.last_look.map_or(INTERVAL, |look| look.elapsed());
        if elapsed < INTERVAL {
            return None;
        }
        let exceeded = self.look(elapsed.min(LONGEST_INTERVAL), answers);
        self.last_look = Some(Instant::now());
        exceeded
    }

    /// Takes a look that stands for the time `elapsed`. After an exit it still finds the time and the files.
    pub fn look(&mut self, elapsed: Duration, answers: usize) -> Option<Limit> {
        let Sandbox { folder, memory, budget, empty_board_factor, .. } = self.sandbox;
        let usage = Usage::of(self.group);
        let worked = usage.processor_time.saturating_sub(self.charged);
        self.charged += worked;
        if let Err(cause) = budget.spend(worked, if usage.is_runnable { Duration::ZERO } else { elapsed }) {
            Some(Limit::Total(cause))
        } else if usage.memory > *memory {
            Some(Limit::Memory(*memory))
        } else if usage.threads > THREADS {
            Some(Limit::Threads)
        } else if !fits_on_disk(folder, usage.deleted_files) {
            Some(Limit::Disk)
        } else {
            let factor = if self.empty_board == Some(answers) { *empty_board_factor } else { 1 };
            self.timer.advance(elapsed, &usage, answers, factor)
        }
    }

    /// The limit of the kernel's that has ended the program, if one has.
    pub fn limit_behind(&self, status: ExitStatus) -> Option<Limit> {
        match status.code() {
            Some(OUT_OF_MEMORY) => Some(Limit::Memory(self.sandbox.memory)),
            _ => confine::wrote_too_much(status).then_some(Limit::Disk),
        }
    }
}

/// The time since the last answer.
#[derive(Default)]
struct AnswerTimer {
    timeout: Duration,
    answers: usize,
    /// The processor time at the first look after that answer.
    start: Duration,
    asleep: Duration,
}

impl AnswerTimer {
    /// The next answer may take `factor` times the usual processor time.
    fn advance(&mut self, elapsed: Duration, usage: &Usage, answers: usize, factor: u32) -> Option<Limit> {
        if answers > self.answers {
            (self.answers, self.start, self.asleep) = (answers, usage.processor_time, Duration::ZERO);
        } else if !usage.is_runnable {
            self.asleep += elapsed;
        }
        let longest_sleep = LEAST_SLEEP.max(SLEEP_FACTOR * self.timeout);
        if usage.processor_time > self.start + factor * self.timeout {
            Some(Limit::ProcessorTime(factor * self.timeout))
        } else {
            (self.asleep > longest_sleep).then_some(Limit::Sleep(longest_sleep))
        }
    }
}

/// Whether the files below `folder` are within the limits, together with so many other `bytes`.
fn fits_on_disk(folder: &Path, mut bytes: u64) -> bool {
    let mut files = 0;
    confine::all_entries(folder, |entry| {
        (files, bytes) = (files + 1, bytes.saturating_add(entry.len()));
        files <= FILES && bytes <= DISK
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The second in which a program with a timeout of 3 s is stopped, and why. `behaviour` gives its
    /// milliseconds of processor time and its answers after so many seconds.
    fn stop(is_runnable: bool, behaviour: impl Fn(u64) -> (u64, usize)) -> Option<(u64, Limit)> {
        let mut timer = AnswerTimer { timeout: 3 * SECOND, ..AnswerTimer::default() };
        (1..10_000).find_map(|second| {
            let (milliseconds, answers) = behaviour(second);
            let usage = Usage {
                processor_time: Duration::from_millis(milliseconds),
                is_runnable,
                ..Usage::default()
            };
            Some((second, timer.advance(SECOND, &usage, answers, 1)?))
        })
    }

    #[test]
    fn waiting_for_a_processor_costs_nothing() {
        assert_eq!(stop(true, |second| (1000 * second, 0)), Some((4, Limit::ProcessorTime(3 * SECOND))));
        assert_eq!(stop(true, |second| (10 * second, 0)), Some((301, Limit::ProcessorTime(3 * SECOND))));
        assert_eq!(stop(false, |_| (0, 0)), Some((16, Limit::Sleep(15 * SECOND))));
    }

    #[test]
    fn each_answer_has_its_own_time() {
        assert_eq!(stop(true, |second| (1000 * second, second as usize / 3)), None);
        assert_eq!(stop(false, |second| (0, second as usize / 15)), None);
    }
}
