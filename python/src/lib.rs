//! `noughts._native`: the calls into the library. Records cross as JSON, and `noughts/` gives them their
//! face.

mod batch;
mod cluster;
mod custom;
mod error;
mod generate;
mod interrupt;
mod oracle;
mod referee;
mod table;

use std::ffi::OsString;

use noughts::Game;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::bad_value;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::cluster::{Assembler, Worker};
    #[pymodule_export]
    use crate::custom::{CustomFile, free_memory};
    #[pymodule_export]
    use crate::generate::{default_path, generate};
    #[pymodule_export]
    use crate::oracle::Oracle;
    #[pymodule_export]
    use crate::referee::Referee;
    #[pymodule_export]
    use crate::run_command;
    #[pymodule_export]
    use crate::table::Table;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}

#[pyfunction]
fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| noughts::internal::run_command(args.into_iter()))
}

fn parse_game(name: &Bound<'_, PyAny>) -> PyResult<Game> {
    if !name.is_instance_of::<PyString>() && name.get_type().name()? == "CustomTable" {
        return Err(bad_value(
            "this call takes a built-in game. A CustomTable has lookups of its own, such as `in` and `best`, and \
             goes with audit, evaluate, player and stats",
        ));
    }
    name.extract::<&str>()?.parse().map_err(bad_value)
}

fn to_json(record: &impl serde::Serialize) -> String {
    serde_json::to_string(record).expect("the library's records are JSON")
}
