//! The public builders, which hold the options of a run.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::Path;

use super::coverage::Coverage;
use super::error::{ADVISED_PLIES, GenerateError};
use super::estimate::Estimate;
use super::meter::{Meter, Progress};
use super::opening;
use super::opening::job::OpeningJob;
use super::resources::ResourceLimits;
use super::simd::Simd;
use super::staging::{Destination, Generated, GeneratedOpening};
use super::whole::plan::{Plan, RunKind};
use super::whole::run::Run;
use crate::game::Game;
use crate::store::{Count, Medium, OpeningStats};

/// Generates the table of a game.
///
/// The same game gives the same bytes on any CPU and with any number of threads. The table appears whole or
/// not at all, and a run that was cut short goes on from its finished blocks when it is started again.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("4x4k4.table");
/// let generated = noughts::Generator::new("4x4k4".parse()?).threads(2).write(&path)?;
/// assert_eq!(generated.stats.positions, 9_722_011);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    game: Game,
    limits: ResourceLimits,
    kind: RunKind,
    force: bool,
}

/// Makes `generator` use the kernels of `simd`, to compare them.
pub fn with_simd(generator: Generator, simd: Simd) -> Generator {
    Generator { limits: ResourceLimits { simd, ..generator.limits }, ..generator }
}

impl Generator {
    /// A generator of raw tables that uses all cores.
    pub fn new(game: Game) -> Generator {
        Generator { game, limits: ResourceLimits::default(), kind: RunKind::Raw, force: false }
    }

    /// The most threads to use. Zero means one for each core, and over four for each count as four.
    pub fn threads(self, threads: usize) -> Generator {
        Generator { limits: ResourceLimits { threads: NonZero::new(threads), ..self.limits }, ..self }
    }

    /// Bounds the memory, in bytes, by reading blocks back from the file. The default fits the machine.
    pub fn memory(self, bytes: u64) -> Generator {
        Generator { limits: ResourceLimits { memory: Some(bytes), ..self.limits }, ..self }
    }

    /// Whether to compress the table. A lookup still reads one page.
    pub fn compress(self, compress: bool) -> Generator {
        Generator { kind: if compress { RunKind::Compressed } else { RunKind::Raw }, ..self }
    }

    /// Whether to replace a stored table even if it holds more than the new one.
    ///
    /// Without this, an opening table replaces neither a whole table of its game nor one that keeps more plies,
    /// and a table of over 16 cells is not replaced by that of a game with fewer cells.
    pub fn force(self, force: bool) -> Generator {
        Generator { force, ..self }
    }

    /// Keeps only the positions of up to `plies` marks, each with its exact distance: an opening table.
    ///
    /// The game must have gravity. Call it last, since the options that are set by then carry over.
    pub fn plies(self, plies: usize) -> OpeningGenerator {
        OpeningGenerator { options: self, plies }
    }

    /// What [`write`](Self::write) would need, whether or not this machine has it.
    ///
    /// # Errors
    ///
    /// [`GenerateError::TooLarge`] if no machine could hold the table.
    pub fn estimate(&self) -> Result<Estimate, GenerateError> {
        Ok(self.plan(self.kind).map_err(|error| self.advising(error, None))?.estimate)
    }

    /// What [`count`](Self::count) would need.
    ///
    /// # Errors
    ///
    /// As for [`estimate`](Self::estimate).
    pub fn estimate_count(&self) -> Result<Estimate, GenerateError> {
        let resources = self.limits.resolve();
        match self.count_by_sweeps() {
            Some(job) => Ok(job.estimate(resources.threads, resources.share)),
            None => Ok(self.plan(RunKind::Count)?.estimate),
        }
    }

    /// Writes the table to `path`, working in the folder `<path>.partial`.
    ///
    /// # Errors
    ///
    /// A game that cannot fit the disk or the memory is refused at once. So is a second run on one target,
    /// and one that would replace a table that [holds more](Self::force).
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Generated, GenerateError> {
        self.write_watched(path, |_| ControlFlow::Continue(()))
    }

    /// Like [`write`](Self::write), but calls `watch` on this thread as the work goes on. It can stop the
    /// run.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write), and [`GenerateError::Stopped`].
    pub fn write_watched(
        &self,
        path: impl AsRef<Path>,
        watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Generated, GenerateError> {
        let destination = self.destination(path.as_ref(), None);
        let (run, staging) = Run::start_at(destination, self.kind, self.limits)
            .map_err(|error| self.advising(error, Some(destination)))?;
        let write = if self.kind == RunKind::Compressed { Run::write_compressed } else { Run::write_raw };
        let written = write(&run, staging, &mut Meter::new(watch));
        written.map_err(|failure| failure.into_error(GenerateError::writing(destination.path)))
    }

    /// Counts the reachable positions, and stores nothing.
    ///
    /// # Errors
    ///
    /// A game that cannot fit the memory is refused at once.
    pub fn count(&self) -> Result<Count, GenerateError> {
        self.count_watched(|_| ControlFlow::Continue(()))
    }

    /// Like [`count`](Self::count), but calls `watch` as [`write_watched`](Self::write_watched) does.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count), and [`GenerateError::Stopped`].
    pub fn count_watched(
        &self,
        watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Count, GenerateError> {
        let meter = &mut Meter::new(watch);
        if let Some(job) = self.count_by_sweeps() {
            return opening::run::count(&job, self.limits.resolve(), meter);
        }
        let counted = Run::start(self.plan(RunKind::Count)?)?.count(meter);
        counted.map_err(|failure| failure.into_error(GenerateError::System))
    }

    /// The raw table of a small game, in memory. It needs no operating system.
    pub(crate) fn in_memory(&self) -> Result<Box<dyn Medium>, GenerateError> {
        let made = Run::start(self.plan(RunKind::Raw)?)?.in_memory();
        made.map_err(|failure| failure.into_error(GenerateError::System))
    }

    /// The sweeps of an opening table count a gravity game too. They do so unless blocks fit and are quicker.
    fn count_by_sweeps(&self) -> Option<OpeningJob> {
        let (job, resources) = (OpeningJob::count(self.game)?, self.limits.resolve());
        let Ok(Plan { estimate: by_blocks, .. }) = self.plan(RunKind::Count) else {
            return Some(job);
        };
        let cost = |estimate: &Estimate| (estimate.min_memory_bytes.max(resources.memory), estimate.seconds);
        (cost(&job.estimate(resources.threads, resources.share)) < cost(&by_blocks)).then_some(job)
    }

    /// Adds to a refusal that a small opening table would fit, if the same limits and `destination` allow one.
    fn advising(&self, mut error: GenerateError, destination: Option<Destination>) -> GenerateError {
        if let GenerateError::TooLarge { opening_memory, .. }
        | GenerateError::NotEnoughDisk { opening_memory, .. }
        | GenerateError::NotEnoughMemory { opening_memory, .. } = &mut error
        {
            let fits = |estimate: &Estimate| {
                self.limits.resolve().check_fits(estimate).is_ok()
                    && destination.is_none_or(|destination| destination.check_fits(estimate).is_ok())
            };
            let estimate = self.clone().plies(ADVISED_PLIES).estimate().ok().filter(fits);
            *opening_memory = estimate.map(|estimate| estimate.min_memory_bytes);
        }
        error
    }

    fn destination<'a>(&self, path: &'a Path, plies: Option<usize>) -> Destination<'a> {
        Destination { path, coverage: Coverage::new(self.game, plies), force: self.force }
    }

    fn plan(&self, kind: RunKind) -> Result<Plan, GenerateError> {
        Plan::new(self.game, kind, self.limits, None)
    }
}

/// Generates the opening table of a gravity game. [`Generator::plies`] makes one.
///
/// It keeps the promises of a [`Generator`]. A run that was cut short goes on from its finished sweeps.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("4x5k4-gravity.opening.table");
/// let generated = noughts::Generator::new("4x5k4-gravity".parse()?).plies(6).write(&path)?;
/// assert_eq!(generated.stats.count.positions, 3_945_711);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct OpeningGenerator {
    options: Generator,
    plies: usize,
}

impl OpeningGenerator {
    /// What [`write`](Self::write) would need, whether or not this machine has it.
    ///
    /// # Errors
    ///
    /// The game must have gravity, and be within the limits of a sweep and of an opening table.
    pub fn estimate(&self) -> Result<Estimate, GenerateError> {
        let resources = self.options.limits.resolve();
        Ok(OpeningJob::table(self.options.game, self.plies)?.estimate(resources.threads, resources.share))
    }

    /// Writes the table to `path`, working in the folder `<path>.partial`.
    ///
    /// # Errors
    ///
    /// As for [`estimate`](Self::estimate) and [`Generator::write`].
    pub fn write(&self, path: impl AsRef<Path>) -> Result<GeneratedOpening, GenerateError> {
        self.write_watched(path, |_| ControlFlow::Continue(()))
    }

    /// Like [`write`](Self::write), but calls `watch` as [`Generator::write_watched`] does.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write), and [`GenerateError::Stopped`].
    pub fn write_watched(
        &self,
        path: impl AsRef<Path>,
        watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<GeneratedOpening, GenerateError> {
        let job = OpeningJob::table(self.options.game, self.plies)?;
        let destination = self.options.destination(path.as_ref(), Some(self.plies));
        let written =
            opening::run::write(&job, destination, self.options.limits.resolve(), &mut Meter::new(watch));
        let Generated { stats, path, bytes } = written.map_err(|error| {
            if self.plies > ADVISED_PLIES { self.options.advising(error, Some(destination)) } else { error }
        })?;
        Ok(Generated { stats: OpeningStats::among(stats).expect("it is an opening table"), path, bytes })
    }
}
