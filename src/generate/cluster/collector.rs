//! Copies the blocks that workers publish into the unfinished table, and frees their files.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::PathBuf;

use rayon::prelude::*;

use super::folder::{Folder, pages_in};
use crate::generate::pass::Pass;
use crate::generate::staging::{Generated, Staging};
use crate::generate::whole::block_store::BlockStore;
use crate::generate::whole::draft::Stage;
use crate::generate::whole::run::Run;
use crate::generate::whole::task::Task;
use crate::index::BlockId;
use crate::store::{Extent, Medium, Planes, Spool};

/// A whole table under way.
pub struct Collector {
    pub run: Run,
    folder: PathBuf,
    /// How far the blocks in the unfinished table are.
    stages: Vec<Stage>,
    /// The tasks that earlier runs published.
    published: HashSet<Task>,
}

impl Collector {
    /// Keeps what earlier runs left in the table and in `folder`, as far as it can be trusted.
    pub fn new(run: Run, staging: &Staging, folder: PathBuf) -> io::Result<Collector> {
        let mut collector = Collector {
            stages: run.resume(staging, &run.draft(&staging.table, &*staging.journal))?,
            run,
            folder,
            published: HashSet::new(),
        };
        collector.published = collector.scan_folder()?;
        collector.republish(staging)?;
        Ok(collector)
    }

    pub fn block_count(&self) -> usize {
        self.stages.len()
    }

    /// Whether `task` was yet to be done when the run began.
    pub fn is_left(&self, task: Task) -> bool {
        let is_published =
            [task, Task::backward(task.block)].iter().any(|task| self.published.contains(task));
        !is_published && !self.is_collected(task.block)
    }

    /// Copies the values of `block` into the table, once a worker has published them.
    pub fn collect(&mut self, staging: &Staging, block: BlockId) -> io::Result<()> {
        if self.is_collected(block) {
            return Ok(());
        }
        let task = Task::backward(block);
        // The file is closed before it is freed, since Windows may refuse to replace one that is open.
        let tally = {
            let (file, tally) = self.folder().open(task)?;
            let mut copy = |table: Extent| self.copy_values(block, pages_in(&file), table).map(|()| tally);
            self.run.draft(&staging.table, &*staging.journal).publish(task, &mut copy)?;
            tally
        };
        self.stages[block] = Stage::Values(tally);
        self.free_around(block);
        Ok(())
    }

    /// Collects what is left, and puts the table in place. All tasks must be finished.
    pub fn commit(mut self, staging: Staging) -> io::Result<Generated> {
        (0..self.block_count()).try_for_each(|block| self.collect(&staging, block))?;
        self.run.commit_raw(staging, &self.stages)
    }

    fn folder(&self) -> Folder<'_> {
        Folder { engine: &self.run.engine, path: &self.folder }
    }

    fn is_collected(&self, block: BlockId) -> bool {
        self.stages.get(block).is_some_and(|stage| stage.is_past(Pass::Backward))
    }

    /// `block`, and those whose tasks read it.
    fn around(&self, block: BlockId) -> impl Iterator<Item = BlockId> + use<> {
        let neighbours = Pass::BOTH.map(|pass| Task { pass, block }.sources(self.run.engine.layout()));
        neighbours.into_iter().flatten().flatten().chain([block])
    }

    /// Whether nobody will read the published values of `block` any more.
    fn is_unneeded(&self, block: BlockId) -> bool {
        self.around(block).all(|block| self.is_collected(block))
    }

    /// Finds the sound files in the folder, and removes everything else.
    fn scan_folder(&self) -> io::Result<HashSet<Task>> {
        let (Run { engine, pool, .. }, folder) = (&self.run, self.folder());
        let is_sound = |&task: &Task| {
            let check = |(file, _)| {
                engine.check_block(task.block, task.pass.planes(), pages_in(&file), |_, _| Ok(()))
            };
            folder.open(task).and_then(check).is_ok()
        };
        let published: HashSet<_> =
            pool.install(|| Task::all(engine.layout()).into_par_iter().filter(is_sound).collect());
        let sound: HashSet<PathBuf> = published.iter().map(|&task| folder.path_of(task)).collect();
        // An old worker may be renaming these very files, so one that has gone is no failure.
        for entry in fs::read_dir(folder.path)?.flatten().filter(|entry| !sound.contains(&entry.path())) {
            fs::remove_file(entry.path()).ok();
        }
        Ok(published)
    }

    /// Publishes the blocks that only the table has, as far as the tasks that are left read them.
    fn republish(&self, staging: &Staging) -> io::Result<()> {
        let is_missed = |&block: &BlockId| {
            self.is_collected(block)
                && !self.is_unneeded(block)
                && !self.published.contains(&Task::backward(block))
        };
        let draft = self.run.draft(&staging.table, &*staging.journal);
        for block in (0..self.block_count()).filter(is_missed) {
            let mut copy = |file: Extent| {
                self.copy_values(block, draft.extent(Task::backward(block)), file)
                    .map(|()| self.stages[block].tally())
            };
            self.folder().publish(Task::backward(block), &mut copy)?;
        }
        Ok(())
    }

    fn copy_values(&self, block: BlockId, from: Extent, to: Extent) -> io::Result<()> {
        let spool = Spool::new(to.medium);
        let write = |pages: &[u8], offset| spool.write_at(pages, to.start + offset - from.start);
        self.run.pool.install(|| self.run.engine.check_block(block, Planes::Values, from, write))
    }

    /// Frees the files that collecting `block` has made needless. A failure only costs disk until the end.
    fn free_around(&self, block: BlockId) {
        // Its published values stand in for its reach.
        fs::remove_file(self.folder().path_of(Task::forward(block))).ok();
        for unneeded in self.around(block).filter(|&block| self.is_unneeded(block)) {
            // The record stays, so that a task that is run again knows that it is finished.
            self.folder().publish(Task::backward(unneeded), &mut |_| Ok(self.stages[unneeded].tally())).ok();
        }
    }
}
