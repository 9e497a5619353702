//! Work on all cores, whose results are taken in order and in bounded memory.
//!
//! The threads last for one run. A pool that outlived it would be missing in a forked child, and those who train
//! agents fork a lot. Nor are they rayon's, so the work may block, and may use rayon itself.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::cancel::CancelToken;

/// Items differ in cost, so each thread may be this many ahead of the oldest that is unfinished.
const ITEMS_PER_THREAD: usize = 8;
const WATCH_INTERVAL: Duration = Duration::from_millis(25);

/// How many threads should work at once. It heeds the same setting as rayon.
pub fn cores() -> usize {
    let chosen = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    chosen.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// A parallel map.
#[derive(Clone, Copy)]
pub struct OrderedMap {
    /// The most threads to start.
    pub threads: usize,
    /// The most results that wait to be taken, which bounds the memory.
    pub ahead: usize,
}

impl OrderedMap {
    /// A map with a thread for each core.
    pub fn on_all_cores() -> OrderedMap {
        let threads = cores();
        OrderedMap { threads, ahead: ITEMS_PER_THREAD * threads }
    }

    /// Gives `take` the result of `work` on each item, as soon as it and all before it are ready.
    ///
    /// # Errors
    ///
    /// An error from `take` ends the run once the items under way are done.
    pub fn run<I, T: Send, E>(
        self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> T + Sync,
        take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        self.run_watched(items, |item, _| work(item), take, || Ok(()))
    }

    /// The same, and calls `watch` on this thread before each result and often while it waits.
    ///
    /// # Errors
    ///
    /// An error from `take` or from `watch` ends the run, and cancels the token of the items under way.
    pub fn run_watched<I, T: Send, E>(
        self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I, &CancelToken) -> T + Sync,
        mut take: impl FnMut(T) -> Result<(), E>,
        mut watch: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        // It has no threads, and knowing that here keeps their code out of the JavaScript package.
        if cfg!(target_family = "wasm") {
            return in_turn(items, work, take, watch);
        }
        let threads = self.threads.min(items.size_hint().1.unwrap_or(usize::MAX));
        // Whoever draws an item queues a place for its result in the same turn, which keeps the order.
        let (queue, places) = mpsc::sync_channel(self.ahead);
        let (items, work, token) = (&Mutex::new(items.fuse()), &work, &CancelToken::new());
        thread::scope(|scope| {
            let _cancel = token.cancel_on_drop();
            let workers = std::iter::repeat_n(queue, threads).map(|queue| {
                let draw = move || {
                    let mut items = items.lock().ok()?;
                    let (item, (sender, place)) = (items.next()?, mpsc::sync_channel(1));
                    queue.send(place).ok().map(|()| (item, sender))
                };
                thread::Builder::new().spawn_scoped(scope, move || {
                    while let Some((item, sender)) = draw() {
                        sender.send(work(item, token)).ok();
                    }
                })
            });
            if workers.flatten().count() == 0 {
                // The system has no threads to give.
                return in_turn(&mut *items.lock().expect("no other thread has held it"), work, take, watch);
            }
            for place in places {
                loop {
                    watch()?;
                    match place.recv_timeout(WATCH_INTERVAL) {
                        Ok(result) => break take(result)?,
                        Err(RecvTimeoutError::Timeout) => {}
                        // Its thread panicked, which the scope passes on.
                        Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    }
                }
            }
            Ok(())
        })
    }
}

/// A run on this thread alone.
fn in_turn<I, T, E>(
    mut items: impl Iterator<Item = I>,
    work: impl Fn(I, &CancelToken) -> T,
    mut take: impl FnMut(T) -> Result<(), E>,
    mut watch: impl FnMut() -> Result<(), E>,
) -> Result<(), E> {
    let token = CancelToken::new();
    items.try_for_each(|item| watch().and_then(|()| take(work(item, &token))))
}

/// Runs `work` on another thread, and calls `watch` often on this one.
///
/// # Errors
///
/// An error from `watch` cancels the work, and is returned once that has stopped.
pub fn watched<T: Send, E>(
    work: impl FnOnce(&CancelToken) -> T + Send,
    watch: impl FnMut() -> Result<(), E>,
) -> Result<T, E> {
    let mut result = None;
    let take = |done| {
        result = Some(done);
        Ok(())
    };
    OrderedMap { threads: 1, ahead: 1 }.run_watched(
        [work].into_iter(),
        |work, token| work(token),
        take,
        watch,
    )?;
    Ok(result.expect("the one item was taken"))
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    const MAP: OrderedMap = OrderedMap { threads: 3, ahead: 4 };

    #[test]
    fn results_keep_their_order_though_the_first_is_overtaken() {
        let (overtaken, mut taken) = (Barrier::new(2), Vec::new());
        let work = |item| {
            if item == 0 || item == 3 {
                overtaken.wait();
            }
            2 * item
        };
        let take = |result| {
            taken.push(result);
            Ok::<_, ()>(())
        };
        MAP.run(0..100, work, take).unwrap();
        assert!(taken.into_iter().eq((0..200).step_by(2)));
    }

    #[test]
    fn an_error_ends_an_endless_input() {
        let mut drawn = 0;
        let items = (0..).inspect(|_| drawn += 1);
        assert_eq!(MAP.run(items, |item| item, |item| if item < 10 { Ok(()) } else { Err(item) }), Err(10));
        assert!(drawn <= 11 + MAP.ahead + MAP.threads, "{drawn}");
    }

    #[test]
    fn an_error_of_the_watcher_cancels_work_that_has_no_other_end() {
        let endless = |token: &CancelToken| {
            while !token.is_cancelled() {
                thread::yield_now();
            }
        };
        let mut patience = 0..3;
        assert_eq!(watched(endless, || patience.next().map(drop).ok_or("stop")), Err("stop"));
    }

    #[test]
    fn without_threads_the_caller_does_the_work() {
        let (caller, mut taken) = (thread::current().id(), Vec::new());
        let take = |result| {
            taken.push(result);
            Ok::<_, ()>(())
        };
        OrderedMap { threads: 0, ..MAP }.run(0..3, |item| (item, thread::current().id()), take).unwrap();
        assert_eq!(taken, [0, 1, 2].map(|item| (item, caller)));
    }

    #[test]
    #[should_panic = "a scoped thread panicked"]
    fn a_panic_is_passed_on() {
        MAP.run(0.., |item| assert_ne!(item, 5), Ok::<_, ()>).ok();
    }
}
