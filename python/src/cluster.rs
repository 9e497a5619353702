//! The two sides of a run on Dask: the client's and the workers'.

use std::path::PathBuf;

use noughts::internal::{self, Task};
use pyo3::prelude::*;

use crate::error::{Result, bad_value};
use crate::{parse_game, to_json};

/// A task as Dask carries it: whether it is of the backward pass, and its block.
type TaskId = (bool, usize);

fn task_id(task: Task) -> TaskId {
    (task == Task::backward(task.block), task.block)
}

fn task((is_backward, block): TaskId) -> Task {
    if is_backward { Task::backward(block) } else { Task::forward(block) }
}

/// It holds the target's lock until `finish` or `close`, rather than until Python collects it.
#[pyclass(module = "noughts._native")]
pub struct Assembler(Option<internal::Assembler>);

#[pymethods]
impl Assembler {
    #[new]
    fn begin(
        py: Python<'_>,
        game: &Bound<'_, PyAny>,
        plies: Option<usize>,
        path: PathBuf,
        force: bool,
    ) -> Result<Assembler> {
        let game = parse_game(game)?;
        Ok(Assembler(Some(py.detach(|| internal::Assembler::begin(game, plies, &path, force))?)))
    }

    fn folder(&self) -> PyResult<PathBuf> {
        Ok(self.open()?.folder().to_owned())
    }

    fn token(&self) -> PyResult<u64> {
        Ok(self.open()?.token())
    }

    fn block_count(&self) -> PyResult<usize> {
        Ok(self.open()?.block_count())
    }

    /// Each task that is left, with those that it needs and its size.
    fn tasks(&self) -> PyResult<Vec<(TaskId, Vec<TaskId>, u64)>> {
        let describe = |(task, needs, size): (_, Vec<_>, _)| {
            (task_id(task), needs.into_iter().map(task_id).collect(), size)
        };
        Ok(self.open()?.tasks().into_iter().map(describe).collect())
    }

    fn collect(&mut self, py: Python<'_>, block: usize) -> Result<()> {
        let assembler = self.0.as_mut().ok_or_else(ended)?;
        Ok(py.detach(|| assembler.collect(block))?)
    }

    fn finish(&mut self, py: Python<'_>) -> Result<String> {
        let assembler = self.0.take().ok_or_else(ended)?;
        Ok(to_json(&py.detach(|| assembler.finish())?))
    }

    fn close(&mut self) {
        if let Some(assembler) = self.0.take() {
            assembler.abandon();
        }
    }
}

impl Assembler {
    fn open(&self) -> PyResult<&internal::Assembler> {
        self.0.as_ref().ok_or_else(ended)
    }
}

fn ended() -> PyErr {
    bad_value("the run has ended")
}

#[pyclass(frozen, module = "noughts._native")]
pub struct Worker(internal::Worker);

#[pymethods]
impl Worker {
    #[new]
    fn join(
        py: Python<'_>,
        game: &Bound<'_, PyAny>,
        plies: Option<usize>,
        folder: PathBuf,
        token: u64,
        threads: usize,
        memory: Option<u64>,
    ) -> Result<Worker> {
        let game = parse_game(game)?;
        Ok(Worker(py.detach(|| internal::Worker::join(game, plies, folder, token, threads, memory))?))
    }

    fn is_obsolete(&self, py: Python<'_>) -> bool {
        py.detach(|| self.0.is_obsolete())
    }

    fn run(&self, py: Python<'_>, tasks: Vec<TaskId>) -> Result<()> {
        let tasks: Vec<Task> = tasks.into_iter().map(task).collect();
        Ok(py.detach(|| self.0.run(&tasks))?)
    }
}
