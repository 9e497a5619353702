//! Lets threads write to one file without waiting for each other.

use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::Medium;

/// How many writes may wait before their threads do.
const MAX_WAITING: usize = 32;

/// A file takes one writer at a time, and the others would spin in the kernel. Here they leave a copy of
/// their bytes for the one that is writing, and go on. Once no call is under way, all is written or one has
/// failed.
pub struct Spool<'a> {
    medium: &'a dyn Medium,
    queue: Mutex<Queue>,
    has_room: Condvar,
}

#[derive(Default)]
struct Queue {
    is_writing: bool,
    waiting: Vec<(Vec<u8>, u64)>,
    spare: Vec<Vec<u8>>,
}

impl<'a> Spool<'a> {
    /// A spool in front of `medium`.
    pub fn new(medium: &'a dyn Medium) -> Spool<'a> {
        Spool { medium, queue: Mutex::default(), has_room: Condvar::new() }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes `bytes`, and then what others leave meanwhile.
    fn write_all(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let mut result = self.medium.write_at(bytes, offset);
        let mut queue = self.queue();
        while let Some((bytes, offset)) = queue.waiting.pop() {
            // Waking a thread is slow, so let it find room for many writes.
            if queue.waiting.len() == MAX_WAITING / 2 {
                self.has_room.notify_all();
            }
            drop(queue);
            result = result.and_then(|()| self.medium.write_at(&bytes, offset));
            queue = self.queue();
            queue.spare.push(bytes);
        }
        queue.is_writing = false;
        result
    }
}

impl Medium for Spool<'_> {
    fn length(&self) -> io::Result<u64> {
        self.medium.length()
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.medium.read_at(buffer, offset)
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let queue = self.has_room.wait_while(self.queue(), |queue| queue.waiting.len() >= MAX_WAITING);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        if !std::mem::replace(&mut queue.is_writing, true) {
            drop(queue);
            return self.write_all(bytes, offset);
        }
        let mut copy = queue.spare.pop().unwrap_or_default();
        bytes.clone_into(&mut copy);
        queue.waiting.push((copy, offset));
        Ok(())
    }
}
