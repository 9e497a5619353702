//! Sees to it that no process outlives the audit.
//!
//! Each program leads a process group, which is killed as a whole. Ctrl-C therefore reaches only this
//! process. It raises a flag, everything is dropped in order, and then the signal takes its usual course.

use std::io;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use crate::cli::process::children::{ProcessGroup, Strays, ending_signals};

/// How many runs pass between looks for a pile of strays.
const RUNS_PER_SWEEP: usize = 256;

struct Signals {
    /// While there is no supervisor, a signal ends the process at once.
    are_fatal: Arc<AtomicBool>,
    /// The signal that came, or 0.
    received: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<io::Result<Signals>> = LazyLock::new(|| {
    let signals = Signals { are_fatal: Arc::new(true.into()), received: Arc::default() };
    for signal in ending_signals() {
        signal_hook::flag::register_conditional_default(signal, signals.are_fatal.clone())?;
        signal_hook::flag::register_usize(signal, signals.received.clone(), signal as usize)?;
    }
    Ok(signals)
});

/// Starts programs. There is one at a time. Dropping it ends this process, if a signal has asked for that.
pub struct Supervisor {
    signals: &'static Signals,
    strays: Strays,
    runs: AtomicUsize,
}

impl Supervisor {
    pub fn start() -> io::Result<Supervisor> {
        let signals = SIGNALS.as_ref().map_err(io::Error::other)?;
        let strays = Strays::adopt();
        signals.are_fatal.store(false, Ordering::SeqCst);
        Ok(Supervisor { signals, strays, runs: AtomicUsize::new(0) })
    }

    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.signals.received.load(Ordering::Relaxed) != 0
    }

    /// Tells other long work to stop on a signal.
    pub fn watcher(&self) -> impl Fn() -> ControlFlow<()> + use<> {
        let received = &self.signals.received;
        || {
            if received.load(Ordering::Relaxed) == 0 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        }
    }

    /// Starts `command` with a pipe for each standard stream.
    pub fn spawn(&self, mut command: Command) -> io::Result<ProcessGroup> {
        if (self.runs.fetch_add(1, Ordering::Relaxed) + 1).is_multiple_of(RUNS_PER_SWEEP) {
            self.strays.thin_out();
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        ProcessGroup::spawn(command)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.strays.end_all();
        self.signals.are_fatal.store(true, Ordering::SeqCst);
        if let signal @ 1.. = self.signals.received.load(Ordering::SeqCst) {
            signal_hook::low_level::emulate_default_handler(signal as i32).ok();
        }
    }
}
