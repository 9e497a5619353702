//! How long work will take, on standard error.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::output;

/// A run that takes longer is announced.
const LONG: Duration = Duration::from_secs(30);
/// A trial that takes as long says enough.
const TRIAL: Duration = Duration::from_secs(1);

/// Says so if `work` on `total` boards will take long. `trial` does the same work on a random few, and says whether
/// it got through them.
pub fn announce_if_long(work: &str, total: u64, mut trial: impl FnMut(u64) -> bool) {
    // The trials together cost at most a quarter of the work.
    for some in (1..).map(|round| 1 << round).take_while(|&some| some <= total / 8) {
        let started = Instant::now();
        let is_done = trial(some);
        let taken = started.elapsed();
        let seconds = taken.as_secs_f64() * total as f64 / some as f64;
        // A few boards may all be easy by chance.
        if !is_done || some >= 64 && seconds < LONG.as_secs_f64() / 4.0 {
            return;
        }
        if taken >= TRIAL {
            let time = Duration::from_secs(seconds as u64);
            if time >= LONG {
                output::report(format_args!("note: {work} will take about {}", HumanDuration(time)));
            }
            return;
        }
    }
}

/// A bar with an estimate of the time left, which only a terminal shows. It clears itself when dropped.
pub fn bar(activity: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, about {eta} left");
    ProgressBar::no_length()
        .with_style(style.expect("the template is well formed"))
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear)
}

/// Moves `bar` on by some work, out of a total.
pub fn advance(bar: &ProgressBar) -> impl Fn(u64, u64) + Sync {
    |done, total| {
        bar.set_length(total);
        bar.inc(done);
    }
}
