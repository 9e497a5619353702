//! Runs tasks for a scheduler.

use std::fs;
use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::folder::{Folder, marker};
use crate::game::Game;
use crate::generate::error::{Failure, GenerateError};
use crate::generate::meter::Meter;
use crate::generate::opening::job::OpeningJob;
use crate::generate::opening::results::SweepResults;
use crate::generate::opening::sweeper::Sweeper;
use crate::generate::pass::Pass;
use crate::generate::resources::{ResourceLimits, Resources};
use crate::generate::whole::engine::Engine;
use crate::generate::whole::executor::Executor;
use crate::generate::whole::plan::{self, MemoryBudget};
use crate::generate::whole::schedule::{self, WaveLimits};
use crate::generate::whole::strips::RunnerCache;
use crate::generate::whole::task::Task;
use crate::index::Layout;
use crate::os::machine::{self, ThreadPool};

/// A thread keeps blocks in up to this many times the room of the largest task, since later tasks may need
/// them.
const ROOM_FACTOR: u64 = 3;

/// One process's part in a run. Its threads may call it side by side.
pub struct Worker {
    folder: PathBuf,
    token: u64,
    kind: WorkerKind,
}

enum WorkerKind {
    Blocks(Box<BlockWorker>),
    Sweeps(Box<SweepWorker>),
}

impl Worker {
    /// Joins the run with this `token`, to work on `threads` threads within `memory` bytes.
    ///
    /// It fails unless this machine sees the very `folder` that the [`Assembler`](super::Assembler) made, can
    /// write to it, and has the memory. It takes that memory only once it has a task.
    pub fn join(
        game: Game,
        plies: Option<usize>,
        folder: PathBuf,
        token: u64,
        threads: usize,
        memory: Option<u64>,
    ) -> Result<Worker, GenerateError> {
        let probe = fs::metadata(marker(&folder, token)).and_then(|_| crate::store::draft_in(&folder));
        probe.map_err(GenerateError::writing(&folder))?;
        let (threads, memory) = (NonZero::new(threads.max(1)), memory.or(Some(u64::MAX)));
        let resources = ResourceLimits { threads, memory, ..ResourceLimits::default() }.resolve();
        let kind = match plies {
            None => WorkerKind::Blocks(Box::new(BlockWorker::new(game, resources)?)),
            Some(plies) => WorkerKind::Sweeps(Box::new(SweepWorker::new(game, plies, resources)?)),
        };
        Ok(Worker { folder, token, kind })
    }

    /// Whether its run has ended, or a later one has taken over the folder.
    pub fn is_obsolete(&self) -> bool {
        !marker(&self.folder, self.token).exists()
    }

    /// Does those of `tasks` that are not finished. All that they need must be, or come before them.
    pub fn run(&self, tasks: &[Task]) -> Result<(), GenerateError> {
        let ran = match &self.kind {
            WorkerKind::Blocks(worker) => worker.run(&self.folder, tasks),
            WorkerKind::Sweeps(worker) => {
                let watch =
                    |_| if self.is_obsolete() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
                worker.run(&self.folder, tasks, &mut Meter::new(watch))
            }
        };
        ran.map_err(|failure| failure.into_error(GenerateError::writing(&self.folder)))
    }
}

/// Each thread works on blocks of its own, and they share one index.
struct BlockWorker {
    engine: Engine,
    runners: Arc<RunnerCache>,
    budget: MemoryBudget,
    idle: Mutex<Vec<(Executor, ThreadPool)>>,
}

impl BlockWorker {
    fn new(game: Game, resources: Resources) -> Result<BlockWorker, GenerateError> {
        let layout = Layout::new(game).ok_or(GenerateError::TooLarge { game, opening_memory: None })?;
        let (threads, least) = (resources.threads as u64, schedule::least_room(&layout, Pass::Backward));
        let fixed = plan::fixed_bytes(&layout, resources.threads);
        resources.require(game, fixed + threads * least)?;
        let arena = ((resources.memory - fixed) / 2 / threads).clamp(least, ROOM_FACTOR * least);
        let waves =
            WaveLimits { resident: schedule::room_with_gaps(arena).max(least), wave: 0, keeps_idle: true };
        Ok(BlockWorker {
            engine: Engine::new(Arc::new(layout), resources.simd).map_err(GenerateError::System)?,
            runners: Arc::default(),
            budget: MemoryBudget { waves, arena },
            idle: Mutex::default(),
        })
    }

    fn run(&self, folder: &Path, tasks: &[Task]) -> Result<(), Failure> {
        let (engine, idle) = (&self.engine, || self.idle.lock().unwrap_or_else(PoisonError::into_inner));
        if tasks.iter().any(|task| task.block >= engine.layout().blocks().len()) {
            return Err(no_such_task());
        }
        let spare = idle().pop();
        let (mut executor, pool) = match spare {
            Some(spare) => spare,
            None => (Executor::new(engine, self.budget, Arc::clone(&self.runners))?, machine::new_pool(1)?),
        };
        let folder = Folder { engine, path: folder };
        let unfinished =
            || -> Vec<Task> { tasks.iter().copied().filter(|&task| !folder.is_finished(task)).collect() };
        let mut left = unfinished();
        // Once another worker has finished the same task, its inputs may go. So a failure counts only if no
        // task ended meanwhile.
        while let Err(failure) = executor.run(engine, &pool, Some(&folder), &left, &mut Meter::unwatched()) {
            if std::mem::replace(&mut left, unfinished()).len() <= left.len() {
                return Err(failure);
            }
        }
        idle().push((executor, pool));
        Ok(())
    }
}

/// All threads work on one sweep at a time, since it takes much memory.
struct SweepWorker {
    job: OpeningJob,
    pool: ThreadPool,
    sweeper: Mutex<Sweeper>,
}

impl SweepWorker {
    fn new(game: Game, plies: usize, resources: Resources) -> Result<SweepWorker, GenerateError> {
        let job = OpeningJob::table(game, plies)?;
        resources.check_fits(&job.estimate(resources.threads, 0))?;
        let pool = machine::new_pool(resources.threads).map_err(GenerateError::System)?;
        Ok(SweepWorker { job, pool, sweeper: Mutex::new(Sweeper::new(resources)) })
    }

    fn run(&self, folder: &Path, tasks: &[Task], meter: &mut Meter) -> Result<(), Failure> {
        let mut sweeper = self.sweeper.lock().unwrap_or_else(PoisonError::into_inner);
        let (results, sweeps) = (SweepResults::new(folder, &self.job), self.job.costs.sweeps());
        for task in tasks {
            let &sweep =
                sweeps.get(task.block).filter(|sweep| sweep.pass() == task.pass).ok_or_else(no_such_task)?;
            if results.read(sweep).is_err() {
                results.publish(sweep, &sweeper.run(&self.job, sweep, &self.pool, meter)?)?;
            }
        }
        Ok(())
    }
}

fn no_such_task() -> Failure {
    io::Error::new(io::ErrorKind::InvalidInput, "the run has no such task").into()
}
