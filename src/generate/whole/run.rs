//! A run from its first check to its result: a count, a table in memory, or a file.

use std::io;
use std::sync::{Arc, RwLock};

use super::block_store::BlockStore;
use super::draft::{Draft, Stage};
use super::engine::Engine;
use super::executor::Executor;
use super::plan::{MemoryBudget, Plan, RunKind};
use super::task::Task;
use crate::generate::error::{Failure, GenerateError};
use crate::generate::meter::Meter;
use crate::generate::pass::Pass;
use crate::generate::resources::ResourceLimits;
use crate::generate::staging::{Destination, Generated, Staging};
use crate::os::machine::{self, ThreadPool};
use crate::store::{Count, Encoding, Header, Medium, Packer, Spool, Stats, Tally};

/// A run that is known to fit.
pub struct Run {
    pub engine: Engine,
    pub pool: ThreadPool,
    budget: MemoryBudget,
}

impl Run {
    /// Starts the threads of `plan`, if it fits the memory.
    pub fn start(plan: Plan) -> Result<Run, GenerateError> {
        plan.resources.check_fits(&plan.estimate)?;
        Ok(Run {
            pool: machine::new_pool(plan.resources.threads).map_err(GenerateError::System)?,
            engine: Engine::new(Arc::new(plan.layout), plan.resources.simd).map_err(GenerateError::System)?,
            budget: plan.budget,
        })
    }

    /// Starts a run that writes a file, if it fits the disk too, and locks its staging folder.
    pub fn start_at(
        destination: Destination,
        kind: RunKind,
        limits: ResourceLimits,
    ) -> Result<(Run, Staging), GenerateError> {
        let plan = Plan::new(destination.coverage.game, kind, limits, destination.bytes_in_ram()?)?;
        destination.check_fits(&plan.estimate)?;
        Ok((Run::start(plan)?, Staging::open(destination)?))
    }

    /// Counts the reachable positions, and stores nothing.
    pub fn count(&self, meter: &mut Meter) -> Result<Count, Failure> {
        let stages = self.execute(&[Pass::Forward], None, self.nothing_done(), meter)?;
        Ok(Count::new(self.engine.layout().game(), &self.by_ply(&stages)))
    }

    /// Makes the raw table in memory.
    pub fn in_memory(&self) -> Result<Box<dyn Medium>, Failure> {
        let (table, journal) = (RwLock::default(), RwLock::default());
        let draft = self.draft(&table, &journal);
        let stages = self.execute(&Pass::BOTH, Some(&draft), self.nothing_done(), &mut Meter::unwatched())?;
        table.write_at(&self.raw_header(&stages).to_bytes(), 0)?;
        Ok(Box::new(table))
    }

    /// Does what is left of a raw table in `staging`, and puts it in place.
    pub fn write_raw(&self, staging: Staging, meter: &mut Meter) -> Result<Generated, Failure> {
        let stages = self.complete(&staging, None, meter)?;
        Ok(self.commit_raw(staging, &stages)?)
    }

    /// The same of a compressed table. Its values are never stored raw.
    pub fn write_compressed(&self, staging: Staging, meter: &mut Meter) -> Result<Generated, Failure> {
        let (plies, bytes);
        {
            let frames = staging.open_frames()?;
            let spool = Spool::new(&frames);
            let packer = Packer::new(self.engine.layout(), &self.engine.paging, &spool)?;
            plies = self.by_ply(&self.complete(&staging, Some(&packer), meter)?);
            // The reach has served, and makes room for the frames in their order.
            staging.table.set_len(0)?;
            bytes = packer.deliver(plies.clone(), &staging.table, &self.pool)?;
        }
        Ok(staging.commit(Stats::whole(self.engine.layout().game(), &plies), bytes)?)
    }

    /// Puts the raw table in place, whose blocks are all in `staging`.
    pub fn commit_raw(&self, staging: Staging, stages: &[Stage]) -> io::Result<Generated> {
        let header = self.raw_header(stages);
        staging.table.write_at(&header.to_bytes(), 0)?;
        staging.commit(Stats::whole(self.engine.layout().game(), &header.plies), header.file_bytes)
    }

    pub fn draft<'a>(&'a self, table: &'a dyn Medium, journal: &'a dyn Medium) -> Draft<'a> {
        Draft { engine: &self.engine, reach: table, values: table, journal }
    }

    /// Keeps what an earlier run left in the `draft` of `staging`, as far as it can be trusted.
    pub fn resume(&self, staging: &Staging, draft: &Draft) -> io::Result<Vec<Stage>> {
        if !draft.has_records() {
            staging.journal.set_len(0)?;
            staging.table.set_len(0)?;
        }
        staging.table.set_len(self.engine.paging.raw_file_bytes())?;
        Ok(self.pool.install(|| draft.verified_stages()))
    }

    /// Does all tasks that `staging` lacks. The values go to the `packer`, if there is one.
    fn complete(
        &self,
        staging: &Staging,
        packer: Option<&dyn Medium>,
        meter: &mut Meter,
    ) -> Result<Vec<Stage>, Failure> {
        let spool = Spool::new(&staging.table);
        let draft = Draft { values: packer.unwrap_or(&spool), ..self.draft(&spool, &*staging.journal) };
        self.execute(&Pass::BOTH, Some(&draft), self.resume(staging, &draft)?, meter)
    }

    /// Does the tasks of `passes` that are not past their `stages`, and gives the stages after that.
    fn execute(
        &self,
        passes: &[Pass],
        store: Option<&dyn BlockStore>,
        mut stages: Vec<Stage>,
        meter: &mut Meter,
    ) -> Result<Vec<Stage>, Failure> {
        let layout = self.engine.layout();
        let work = |tasks: &[Task]| tasks.iter().map(|task| task.bytes(layout)).sum::<u64>();
        let all: Vec<Task> = passes.iter().flat_map(|&pass| Task::of_pass(pass, layout)).collect();
        let left: Vec<Task> =
            all.iter().copied().filter(|task| !stages[task.block].is_past(task.pass)).collect();
        meter.start(work(&all), work(&left))?;
        let mut executor = Executor::new(&self.engine, self.budget, Arc::default())?;
        for (task, tally) in executor.run(&self.engine, &self.pool, store, &left, meter)? {
            stages[task.block] = Stage::Values(tally);
        }
        Ok(stages)
    }

    fn nothing_done(&self) -> Vec<Stage> {
        vec![Stage::Nothing; self.engine.layout().blocks().len()]
    }

    /// Adds up the tallies of the blocks, ply by ply.
    fn by_ply(&self, stages: &[Stage]) -> Vec<Tally> {
        let layout = self.engine.layout();
        let of_ply = |ply| stages[layout.blocks_at(ply)].iter().map(|stage| stage.tally()).sum();
        (0..=layout.game().cell_count()).map(of_ply).collect()
    }

    /// The header of the raw table whose blocks have all come to their values.
    fn raw_header(&self, stages: &[Stage]) -> Header {
        let mut header = Header::whole(self.engine.layout(), Encoding::Raw);
        header.file_bytes = self.engine.paging.raw_file_bytes();
        header.plies = self.by_ply(stages);
        header
    }
}
