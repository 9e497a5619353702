//! Embeds each small table in `data/`. With none there the crate still builds, and can generate them.
//! Without the feature `openings`, only the name of an opening table is kept, for errors to tell of it.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

/// A larger table would bloat every program that links the crate.
const MAX_EMBEDDED_BYTES: u64 = 6_000_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=data");
    let data = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("data");
    let mut paths: Vec<PathBuf> =
        fs::read_dir(data).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();

    let mut list = String::new();
    for path in paths {
        let name = path.file_name().and_then(|name| name.to_str()).filter(|name| name.ends_with(".table"));
        let is_small = path.metadata().is_ok_and(|found| found.is_file() && found.len() < MAX_EMBEDDED_BYTES);
        if let Some(name) = name.filter(|_| is_small) {
            // The script is not run again when the checkout moves, so the path is left to the compiler.
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/data/", {name:?})"#);
            if name.ends_with(".opening.table") && !cfg!(feature = "openings") {
                write!(list, "({name:?}, None),")?;
            } else {
                write!(list, "({name:?}, Some(include_bytes!({path}))),")?;
            }
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("embedded.rs"), format!("&[{list}]"))?)
}
