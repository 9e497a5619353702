//! The `noughts` command.

fn main() {}
