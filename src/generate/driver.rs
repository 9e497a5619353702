//! Runs the graph of tasks on this machine, wave by wave.

use std::collections::HashMap;
use std::io;
use std::ops::ControlFlow;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::buffer::{Buffer, Spares};
use super::draft::{Draft, Stage};
use super::error::Failure;
use super::estimate::Budget;
use super::schedule::{self, Wave};
use super::sweep::{Inputs, Sweep};
use super::{Engine, Pass, Progress};
use crate::index::BlockId;
use crate::store::{Planes, Tally};

/// Passes the progress of a run on to whoever watches it.
pub struct Meter<'a> {
    pub progress: Progress,
    pub watch: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
}

impl Meter<'_> {
    pub fn advance(&mut self, work: u64) -> Result<(), Failure> {
        self.progress.done += work;
        if (self.watch)(self.progress).is_break() { Err(Failure::Stopped) } else { Ok(()) }
    }
}

/// One run, or what is left of one.
pub struct Driver<'a> {
    pub engine: &'a Engine,
    pub pool: &'a ThreadPool,
    pub budget: Budget,
    /// Without one, nothing is stored and nothing can be read back.
    pub draft: Option<Draft<'a>>,
}

impl Driver<'_> {
    /// Does the tasks of `passes` that are not past their `stages`, and gives the tally of each block.
    pub fn run(&self, passes: &[Pass], stages: &[Stage], meter: &mut Meter) -> Result<Vec<Tally>, Failure> {
        let layout = self.engine.layout();
        let tasks_of = |pass: Pass| -> Vec<BlockId> {
            pass.order(layout).into_iter().filter(|&block| !stages[block].is_past(pass)).collect()
        };
        let work_of = |pass: Pass, tasks: &[BlockId]| {
            tasks.iter().map(|&block| 8 * pass.words(layout, block) as u64).sum::<u64>()
        };
        for &pass in passes {
            let all = work_of(pass, &pass.order(layout));
            meter.progress.total += all;
            meter.progress.resumed += all - work_of(pass, &tasks_of(pass));
        }
        meter.advance(meter.progress.resumed)?;

        let earlier_tally =
            |stage: &Stage| if let Stage::Values(tally) = *stage { tally } else { Tally::default() };
        let mut tallies: Vec<Tally> = stages.iter().map(earlier_tally).collect();
        let mut spares = Spares::default();
        for &pass in passes {
            let mut run = PassRun {
                driver: self,
                pass,
                stages,
                sweep: Sweep::new(self.engine, pass),
                resident: HashMap::new(),
            };
            for wave in schedule::plan(layout, pass, &tasks_of(pass), self.budget.room) {
                let done = self.pool.install(|| run.wave(&wave, &mut spares))?;
                wave.compute.iter().zip(done).for_each(|(&block, tally)| tallies[block] = tally);
                meter.advance(work_of(pass, &wave.compute))?;
            }
        }
        Ok(tallies)
    }
}

/// A pass under way.
struct PassRun<'a> {
    driver: &'a Driver<'a>,
    pass: Pass,
    stages: &'a [Stage],
    sweep: Sweep,
    resident: HashMap<BlockId, Buffer>,
}

impl PassRun<'_> {
    fn wave(&mut self, wave: &Wave, spares: &mut Spares) -> io::Result<Vec<Tally>> {
        wave.release
            .iter()
            .filter_map(|block| self.resident.remove(block))
            .for_each(|buffer| spares.keep(buffer));
        let blocks = wave.load.iter().chain(&wave.compute);
        let words: Vec<usize> =
            blocks.map(|&block| self.pass.words(self.driver.engine.layout(), block)).collect();
        let mut loaded = spares.take(&words, self.driver.budget.with_spares.saturating_sub(wave.resident))?;
        let mut computed = loaded.split_off(wave.load.len());

        wave.load
            .par_iter()
            .zip(&mut loaded)
            .with_max_len(1)
            .try_for_each(|(&block, rows)| self.load(block, rows))?;
        self.resident.extend(wave.load.iter().copied().zip(loaded));
        let tasks = wave.compute.par_iter().zip(&mut computed).with_max_len(1);
        let tallies = tasks.map(|(&block, rows)| self.compute(block, rows)).collect();
        self.resident.extend(wave.compute.iter().copied().zip(computed));
        tallies
    }

    fn load(&self, block: BlockId, rows: &mut [u64]) -> io::Result<()> {
        let draft = self.driver.draft.expect("a run without a store keeps its blocks in memory");
        let planes =
            if self.stages[block].is_past(Pass::Backward) { Planes::Values } else { self.pass.planes() };
        self.sweep.load(self.driver.engine, block, planes, draft.extent(block), rows)
    }

    fn compute(&self, block: BlockId, rows: &mut [u64]) -> io::Result<Tally> {
        let Driver { engine, draft, .. } = self.driver;
        let sources = self.pass.sources(engine.layout(), block).map(|source| Some(&*self.resident[&source?]));
        let output = draft.map(|draft| draft.extent(block));
        let reach = output.filter(|_| self.pass == Pass::Backward);
        let tally = self.sweep.compute(engine, block, Inputs { sources, reach, output }, rows)?;
        draft.map_or(Ok(()), |draft| draft.record(self.pass, block, tally))?;
        Ok(tally)
    }
}
