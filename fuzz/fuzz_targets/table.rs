//! Any bytes, with their checksums made to hold, give answers and errors: no panic, no hang, no huge
//! allocation.
//!
//! Start it from the small tables in tests/data/formats.

#![no_main]

#[path = "../../tests/it/forge.rs"]
mod forge;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut bytes = data.to_vec();
    forge::reseal(&mut bytes);
    forge::exercise(&bytes).ok();
});
