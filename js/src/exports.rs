//! The functions that `lib/engine.js` calls.
//!
//! Only numbers cross the boundary, so a request and its reply pass through one buffer. JavaScript sizes it with
//! `buffer`, fills it, and calls a function that takes the request out and leaves the reply in its place.
//!
//! The invariant: JavaScript touches only the bytes that `buffer` last gave it, and only between calls, when Rust
//! holds no reference to them. No other symbol has one of these names.

#![allow(unsafe_code, reason = "an export must have a fixed name")]

use std::cell::RefCell;

use noughts::internal::{ApiError, OneGame};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Gives the buffer this `length`, and tells where it starts.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn start() -> Status {
    reply(crate::start(&BUFFER.take()))
}

#[unsafe(no_mangle)]
extern "C" fn open_table() -> Status {
    reply(crate::open_table(BUFFER.take()))
}

#[unsafe(no_mangle)]
extern "C" fn ask() -> Status {
    reply(crate::ask(&BUFFER.take()))
}

#[unsafe(no_mangle)]
extern "C" fn open_custom() -> Status {
    reply(crate::custom::open(BUFFER.take()))
}

#[unsafe(no_mangle)]
extern "C" fn custom_stats() -> Status {
    reply(crate::custom::stats())
}

#[unsafe(no_mangle)]
extern "C" fn look_up() -> Status {
    reply(crate::custom::look_up(&BUFFER.take()))
}

/// What the buffer holds after a call: the answer, or the message of an error.
#[repr(u32)]
enum Status {
    Answered,
    Refused,
    Broken,
}

fn reply(result: Result<String, ApiError>) -> Status {
    let (status, text) = match result {
        Ok(answer) => (Status::Answered, answer),
        Err(ApiError::Refused(message)) => (Status::Refused, message),
        Err(ApiError::Broken(error)) => (Status::Broken, OneGame::describe(&error)),
    };
    BUFFER.set(text.into_bytes());
    status
}
