//! The time of all of a submission's runs together.

use std::sync::Mutex;
use std::time::Duration;

/// However little processor time a submission gets, it may sleep for so long.
pub(super) const LEAST_SLEEP: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Overspent {
    #[error("not done within {0:?} of processor time in all")]
    ProcessorTime(Duration),
    #[error("not done, and asleep for {0:?} in all")]
    Sleep(Duration),
}

/// So much processor time, and as much sleep.
#[derive(Debug)]
pub struct Budget {
    total: Duration,
    spent: Mutex<Spent>,
}

#[derive(Debug, Default)]
struct Spent {
    processor_time: Duration,
    sleep: Duration,
}

impl Budget {
    pub fn new(total: Duration) -> Budget {
        Budget { total, spent: Mutex::default() }
    }

    pub(super) fn spend(&self, processor_time: Duration, sleep: Duration) -> Result<(), Overspent> {
        let mut spent = self.spent.lock().expect("nothing panics with the lock");
        spent.processor_time += processor_time;
        spent.sleep += sleep;
        let longest_sleep = self.total.max(LEAST_SLEEP);
        if spent.processor_time > self.total {
            Err(Overspent::ProcessorTime(self.total))
        } else if spent.sleep > longest_sleep {
            Err(Overspent::Sleep(longest_sleep))
        } else {
            Ok(())
        }
    }

    pub fn check(&self) -> Result<(), Overspent> {
        self.spend(Duration::ZERO, Duration::ZERO)
    }
}
