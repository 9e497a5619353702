//! What an audit of a program puts up with.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::value_parser;

use crate::audit::plan::MAX_FAILURES;
use crate::audit::report::Kind;
use crate::audit::tally::Disagreements;

/// The cause of a failure in which no answer came.
pub const TIMEOUT: &str = "timeout";

/// The longest timeout, in seconds.
const DAY: f64 = 86_400.0;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How long the program may take over its next answer.
    pub timeout: Duration,
    /// The audit stops at so many failures.
    pub failures: u64,
    /// It stops sooner if they are timeouts, which are slow to find.
    pub timeouts: u64,
    /// How many copies of the program run at once.
    pub threads: usize,
}

impl Limits {
    /// What is left after the failures in `tally`.
    #[must_use]
    pub(super) fn after(self, tally: &Disagreements) -> Limits {
        let failures = if tally.is_given_up { self.failures } else { tally.count(Kind::Failure) };
        Limits {
            failures: self.failures.saturating_sub(failures),
            timeouts: self.timeouts.saturating_sub(tally.count_of(Kind::Failure, TIMEOUT)),
            ..self
        }
    }

    pub(super) fn are_reached(self) -> bool {
        self.failures == 0 || self.timeouts == 0
    }
}

/// What to put up with.
#[derive(clap::Args)]
pub struct LimitArgs {
    /// How long the next answer may take
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "10")]
    timeout: Duration,
    /// Stop at so many failures
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), default_value_t = MAX_FAILURES)]
    max_failures: u64,
    /// Stop at so many timeouts
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), default_value_t = 5)]
    max_timeouts: u64,
    /// How many copies run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Limits {
            timeout: self.timeout,
            failures: self.max_failures,
            timeouts: self.max_timeouts,
            threads: self.threads.map_or_else(cores, usize::from),
        }
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= DAY);
    let complaint = || format!("write a number of seconds above 0 and up to {DAY}");
    seconds.map(Duration::from_secs_f64).ok_or_else(complaint)
}
