//! Noticing Ctrl-C while the interpreter is released.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyException, PySystemExit};
use pyo3::prelude::*;

use crate::error::Result;

/// Each look at the signals takes the interpreter from other threads, so it is not done more often than this.
const INTERVAL: Duration = Duration::from_millis(25);

/// A daemon thread may get here while the interpreter shuts down. It has no signals to hear then.
fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

/// For work that can stop between its steps.
pub struct Signals {
    checked: Instant,
}

impl Signals {
    pub fn new() -> Signals {
        Signals { checked: Instant::now() }
    }

    /// Runs Python's signal handlers if they are due. The error is what one of them raised.
    pub fn check(&mut self) -> PyResult<()> {
        if self.checked.elapsed() >= INTERVAL {
            check_signals()?;
            self.checked = Instant::now();
        }
        Ok(())
    }
}

/// The exception that has stopped the work.
#[derive(Clone, Default)]
pub struct Interruption(Arc<Mutex<Option<PyErr>>>);

impl Interruption {
    pub fn replace(&self, error: Option<PyErr>) -> Option<PyErr> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), error)
    }

    /// It breaks once there is an exception, and must be called on the caller's thread.
    pub fn watcher(&self) -> impl Fn() -> ControlFlow<()> + Send + Sync + use<> {
        let (this, signals) = (self.clone(), Mutex::new(Signals::new()));
        move || {
            let check = || signals.lock().unwrap_or_else(PoisonError::into_inner).check().err();
            match this.replace(None).or_else(check) {
                Some(error) => ControlFlow::Break(_ = this.replace(Some(error))),
                None => ControlFlow::Continue(()),
            }
        }
    }

    pub fn before<T>(&self, result: Result<T>) -> Result<T> {
        self.replace(None).map_or(result, |error| Err(error.into()))
    }
}

/// Whether the code under audit broke down. Ctrl-C, or a test runner's timeout, is meant for the whole audit.
pub fn is_failure(py: Python<'_>, error: &PyErr) -> bool {
    error.is_instance_of::<PyException>(py) || error.is_instance_of::<PySystemExit>(py)
}

/// Whether a checker's `answer` is true, or else how it broke down. The error ends the audit.
pub fn reply_of(
    py: Python<'_>,
    answer: PyResult<Bound<'_, PyAny>>,
) -> Result<std::result::Result<bool, String>> {
    match answer.and_then(|answer| answer.is_truthy()) {
        Err(error) if !is_failure(py, &error) => Err(error.into()),
        reply => Ok(reply.map_err(|error| error.to_string())),
    }
}
