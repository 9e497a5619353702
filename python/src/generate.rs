//! Generation on this machine.

use std::ops::ControlFlow;
use std::path::PathBuf;

use bytesize::ByteSize;
use noughts::Generator;
use noughts::internal::Escaped;
use pyo3::prelude::*;

use crate::error::{Result, bad_value};
use crate::interrupt::Signals;
use crate::{parse_game, to_json};

/// Where the whole table of `game`, or its opening table of some `plies`, belongs in the tables folder.
#[pyfunction]
pub fn default_path(game: &Bound<'_, PyAny>, plies: Option<usize>) -> PyResult<Option<PathBuf>> {
    Ok(noughts::internal::default_path(parse_game(game)?, plies))
}

#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are the keywords of `noughts.generate`")]
pub fn generate(
    py: Python<'_>,
    game: &Bound<'_, PyAny>,
    path: PathBuf,
    threads: Option<usize>,
    compress: bool,
    memory: Option<&str>,
    plies: Option<usize>,
    force: bool,
) -> Result<String> {
    let mut generator =
        Generator::new(parse_game(game)?).threads(threads.unwrap_or(0)).compress(compress).force(force);
    if let Some(size) = memory {
        let refuse = |_| bad_value(format!("memory is a size such as 768MB, not {}", Escaped::quoted(size)));
        generator = generator.memory(size.parse::<ByteSize>().map_err(refuse)?.as_u64());
    }
    py.detach(|| {
        let (mut signals, mut interruption) = (Signals::new(), None);
        let watch = |_| {
            interruption = interruption.take().or_else(|| signals.check().err());
            if interruption.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let written = match plies {
            Some(plies) => generator.plies(plies).write_watched(path, watch).map(Into::into),
            None => generator.write_watched(path, watch),
        };
        interruption.map_or_else(|| Ok(to_json(&written?)), |error| Err(error.into()))
    })
}
