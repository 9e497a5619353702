//! What stands in for `linux` on other systems.

use std::io;
use std::process::{Command, ExitStatus};

use super::Policy;

pub fn check() -> io::Result<()> {
    Err(unsupported())
}

pub fn confined(_: &Command, _: &Policy) -> io::Result<Command> {
    Err(unsupported())
}

pub fn launch_if_asked() -> io::Result<()> {
    Ok(())
}

pub fn wrote_too_much(_: ExitStatus) -> bool {
    false
}

fn unsupported() -> io::Error {
    io::Error::other("that takes Linux on x86-64 or ARM64")
}
