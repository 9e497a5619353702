//! What neither the standard library nor a crate offers on every system. Each has a file with the same names.

pub mod machine;
#[cfg(unix)]
mod unix;
#[cfg(target_family = "wasm")]
mod wasm;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(target_family = "wasm")]
pub use wasm::*;
#[cfg(windows)]
pub use windows::*;

/// The bytes that this process may take, where `ulimit` sets any.
#[cfg(not(target_family = "wasm"))]
#[derive(Default)]
pub struct ProcessLimits {
    pub address_space: Option<u64>,
    pub data: Option<u64>,
    pub file_size: Option<u64>,
}
