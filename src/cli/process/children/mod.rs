//! Programs that are ended with all that they start, on pipes that never block.

#[cfg(unix)]
mod procfs;
#[cfg(unix)]
mod strays;
#[cfg(any(windows, test))]
mod threaded;
#[cfg(unix)]
mod unix;
mod usage;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
pub use usage::Usage;
#[cfg(windows)]
pub use windows::*;

/// Our ends of a program's standard streams. Each fails with `WouldBlock` rather than wait.
pub struct Streams {
    pub stdin: Option<PipeWriter>,
    pub stdout: Option<PipeReader>,
    pub stderr: Option<PipeReader>,
    pub watcher: PipeWatcher,
}
