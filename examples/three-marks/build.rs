//! Generates the table again whenever the rules change.

#[path = "src/rules.rs"]
mod rules;

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/rules.rs");
    let path = PathBuf::from(std::env::var("OUT_DIR")?).join("three-marks.table");
    Ok(noughts::custom::Table::generate(rules::ThreeMarks)?.save(path)?)
}
