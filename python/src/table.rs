//! An open table.

use std::path::PathBuf;

use noughts::{Origin, TableError};
use numpy::{PyReadonlyArray4, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::batch::{Batch, Integer};
use crate::error::{Result, bad_value};
use crate::referee::Referee;
use crate::{parse_game, to_json};

/// The referee has a table, of either kind.
#[pyclass(frozen, module = "noughts._native")]
pub struct Table(noughts::Referee);

#[pymethods]
impl Table {
    #[staticmethod]
    fn for_game(py: Python<'_>, game: &Bound<'_, PyAny>, or_opening: bool) -> Result<Table> {
        let game = parse_game(game)?;
        let referee = py.detach(|| match or_opening {
            true => noughts::Referee::for_game(game),
            false => noughts::Table::for_game(game).map(Into::into),
        })?;
        referee.origin().ok_or(TableError::Missing(game))?;
        Ok(Table(referee))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> Result<Table> {
        Ok(Table(py.detach(|| noughts::Referee::open(path))?))
    }

    fn game(&self) -> String {
        self.0.game().to_string()
    }

    fn shape(&self) -> (usize, usize) {
        (self.0.game().rows(), self.0.game().cols())
    }

    fn path(&self) -> Option<PathBuf> {
        if let Some(Origin::File(path)) = self.0.origin() { Some(path.clone()) } else { None }
    }

    fn referee(&self) -> Referee {
        Referee(self.0.clone())
    }

    fn stats(&self, py: Python<'_>) -> Result<String> {
        Ok(to_json(&py.detach(|| self.0.stats())?))
    }

    /// Fills `values` for the boards whose cells have these `bytes`, indexed by board, row, column and byte.
    fn look_up(
        &self,
        py: Python<'_>,
        bytes: PyReadonlyArray4<'_, u8>,
        signed: bool,
        big_endian: bool,
        mut values: PyReadwriteArray1<'_, i8>,
    ) -> Result<()> {
        let batch = Batch {
            table: &(&self.0).try_into()?,
            bytes: bytes.as_array(),
            integer: Integer { signed, big_endian },
        };
        let values = values.as_slice_mut().map_err(bad_value)?;
        py.detach(|| batch.look_up(values))
    }
}
