//! The one way to stop work that is under way.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that asks long work to stop. Clones share it, and it cannot be lowered again.
///
/// ```
/// use noughts::{AnswerError, Board, CancelToken, Referee};
///
/// let (game, token) = ("8x8k5".parse()?, CancelToken::new());
/// let referee = Referee::without_table(game).budget(u64::MAX).cancelled_by(&token);
/// let search = std::thread::spawn(move || referee.solve(&Board::empty(game)));
/// token.cancel();
/// assert!(matches!(search.join().unwrap(), Err(AnswerError::Cancelled)));
/// # Ok::<(), noughts::GameError>(())
/// ```
#[derive(Clone, Default)]
pub struct CancelToken {
    flag: Arc<AtomicBool>,
    watcher: Option<Arc<dyn Fn() -> ControlFlow<()> + Send + Sync>>,
}

impl CancelToken {
    /// A token that has not been cancelled.
    pub fn new() -> CancelToken {
        CancelToken::default()
    }

    /// A token that is also cancelled once `watcher` breaks. The work itself calls that often, so it needs no second
    /// thread to stop it.
    pub fn watching(watcher: impl Fn() -> ControlFlow<()> + Send + Sync + 'static) -> CancelToken {
        CancelToken { watcher: Some(Arc::new(watcher)), ..CancelToken::new() }
    }

    /// Asks all work that heeds this token to stop.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether it, or a clone, has been cancelled.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        if self.watcher.as_ref().is_some_and(|watcher| watcher().is_break()) {
            self.cancel();
        }
        self.flag.load(Ordering::Relaxed)
    }

    /// Cancels it when the result is dropped, for work that should not outlive whoever waits for it.
    pub(crate) fn cancel_on_drop(&self) -> CancelOnDrop {
        CancelOnDrop(self.clone())
    }
}

impl fmt::Debug for CancelToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CancelToken").field("flag", &self.flag).finish_non_exhaustive()
    }
}

pub(crate) struct CancelOnDrop(CancelToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
