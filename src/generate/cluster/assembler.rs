//! The holder of a target's lock, in a run whose tasks others do.

use std::fs;
use std::path::{Path, PathBuf};

use super::collector::Collector;
use super::folder::marker;
use crate::game::Game;
use crate::generate::coverage::Coverage;
use crate::generate::error::{Failure, GenerateError};
use crate::generate::meter::Meter;
use crate::generate::opening;
use crate::generate::opening::job::OpeningJob;
use crate::generate::opening::results::SweepResults;
use crate::generate::resources::ResourceLimits;
use crate::generate::staging::{Destination, Generated, Staging};
use crate::generate::whole::plan::RunKind;
use crate::generate::whole::run::Run;
use crate::generate::whole::task::Task;
use crate::os::machine;

/// Says which tasks are left, and builds the table from the files that workers publish.
pub struct Assembler {
    staging: Staging,
    folder: PathBuf,
    token: u64,
    assembly: Assembly,
}

enum Assembly {
    Whole(Box<Collector>),
    Opening(Box<OpeningJob>),
}

impl Assembler {
    /// Locks `path` for the table of `game`, which with `plies` is an opening table. It keeps what an earlier
    /// run left there as far as it can be trusted. `force` is as for [`Generator`](crate::Generator::force).
    pub fn begin(
        game: Game,
        plies: Option<usize>,
        path: &Path,
        force: bool,
    ) -> Result<Assembler, GenerateError> {
        let (destination, failed) =
            (Destination { path, coverage: Coverage::new(game, plies), force }, GenerateError::writing(path));
        let limits = ResourceLimits::default();
        let (staging, folder, assembly);
        if let Some(plies) = plies {
            let (job, resources) = (OpeningJob::table(game, plies)?, limits.resolve());
            let mut estimate = job.estimate(resources.threads, 0);
            estimate.min_memory_bytes = job.finishing_bytes(resources.threads);
            resources.check_fits(&estimate)?;
            destination.check_fits(&estimate)?;
            staging = Staging::open(destination)?;
            folder = staging.make_task_folder(game).map_err(&failed)?;
            assembly = Assembly::Opening(Box::new(job));
        } else {
            let run;
            (run, staging) = Run::start_at(destination, RunKind::Assembled, limits)?;
            folder = staging.make_task_folder(game).map_err(&failed)?;
            assembly =
                Assembly::Whole(Box::new(Collector::new(run, &staging, folder.clone()).map_err(&failed)?));
        }
        let token = fastrand::u64(..);
        fs::write(marker(&folder, token), "").map_err(&failed)?;
        Ok(Assembler { staging, folder, token, assembly })
    }

    /// The folder that every worker must see.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The number that workers join this run with.
    pub fn token(&self) -> u64 {
        self.token
    }

    /// The number of blocks to collect. An opening table has none.
    pub fn block_count(&self) -> usize {
        if let Assembly::Whole(collector) = &self.assembly { collector.block_count() } else { 0 }
    }

    /// The tasks that are left when the run begins, in order. Each has the others of them that it needs, and
    /// its share of the work.
    pub fn tasks(&self) -> Vec<(Task, Vec<Task>, u64)> {
        match &self.assembly {
            Assembly::Whole(collector) => {
                let (layout, is_left) =
                    (collector.run.engine.layout(), |task: &Task| collector.is_left(*task));
                let describe =
                    |task: Task| (task, task.needs(layout).filter(is_left).collect(), task.bytes(layout));
                Task::all(layout).into_iter().filter(is_left).map(describe).collect()
            }
            Assembly::Opening(job) => {
                let results = SweepResults::new(&self.folder, job);
                let left = job
                    .costs
                    .sweeps()
                    .into_iter()
                    .enumerate()
                    .filter(|&(_, sweep)| results.read(sweep).is_err());
                left.map(|(block, sweep)| {
                    (Task { pass: sweep.pass(), block }, Vec::new(), job.costs.work(sweep))
                })
                .collect()
            }
        }
    }

    /// Copies the values of `block` into a whole table, once a worker has published them.
    pub fn collect(&mut self, block: usize) -> Result<(), GenerateError> {
        let Assembly::Whole(collector) = &mut self.assembly else { return Ok(()) };
        collector.collect(&self.staging, block).map_err(GenerateError::writing(&self.staging.path))
    }

    /// Puts the table in place. All tasks must be finished.
    pub fn finish(self) -> Result<Generated, GenerateError> {
        let Assembler { staging, folder, assembly, .. } = self;
        let path = staging.path.clone();
        let committed = match assembly {
            Assembly::Whole(collector) => collector.commit(staging).map_err(Failure::from),
            Assembly::Opening(job) => {
                let results = SweepResults::new(&folder, &job);
                let pool = machine::new_pool(machine::threads(None)).map_err(GenerateError::System)?;
                opening::run::commit(&job, &results, staging, &pool, &mut Meter::unwatched())
            }
        };
        committed.map_err(|failure| failure.into_error(GenerateError::writing(&path)))
    }

    /// Ends the run unfinished, so that no worker joins it any more. The finished tasks stay for the next.
    pub fn abandon(self) {
        fs::remove_file(marker(&self.folder, self.token)).ok();
    }
}
