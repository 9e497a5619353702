//! A run from its first check to its result: a count, or a file.

use std::io;

use super::job::OpeningJob;
use super::kept::KeptPlies;
use super::plan::Sweep;
use super::results::SweepResults;
use super::sweeper::{Sweeper, tallies_of};
use crate::generate::error::{Failure, GenerateError};
use crate::generate::meter::{Advance, Meter};
use crate::generate::resources::Resources;
use crate::generate::staging::{Destination, Generated, Staging};
use crate::os::machine::{self, ThreadPool};
use crate::store::{Count, Medium, Stats, Tally};

/// Counts the positions, and stores nothing.
pub fn count(job: &OpeningJob, resources: Resources, meter: &mut Meter) -> Result<Count, GenerateError> {
    let estimate = job.estimate(resources.threads, resources.share);
    resources.check_fits(&estimate)?;
    let pool = machine::new_pool(resources.threads).map_err(GenerateError::System)?;
    let mut sweep = || {
        let work = job.work(&[Sweep::Count]);
        meter.start(work, work)?;
        let result = Sweeper::new(resources).run(job, Sweep::Count, &pool, meter)?;
        meter.set_done(work).map(|()| Count::new(estimate.game, &tallies_of(&result)))
    };
    sweep().map_err(|failure| failure.into_error(GenerateError::System))
}

/// Does the sweeps that no earlier run has finished, and puts the table in place.
pub fn write(
    job: &OpeningJob,
    destination: Destination,
    resources: Resources,
    meter: &mut Meter,
) -> Result<Generated, GenerateError> {
    let (estimate, sweeps) = (job.estimate(resources.threads, resources.share), job.costs.sweeps());
    resources.check_fits(&estimate)?;
    destination.check_fits(&estimate)?;
    let pool = machine::new_pool(resources.threads).map_err(GenerateError::System)?;
    let staging = Staging::open(destination)?;

    let complete = || {
        let results = SweepResults::new(&staging.make_task_folder(estimate.game)?, job);
        let left: Vec<_> = sweeps.iter().copied().filter(|&sweep| results.read(sweep).is_err()).collect();
        let work = |sweeps| job.work(sweeps).saturating_add(job.finishing_work());
        meter.start(work(&sweeps), work(&left))?;
        let mut sweeper = Sweeper::new(resources);
        for sweep in left {
            results.publish(sweep, &sweeper.run(job, sweep, &pool, meter)?)?;
            meter.advance(0)?;
        }
        drop(sweeper);
        commit(job, &results, staging, &pool, meter)
    };
    complete().map_err(|failure| failure.into_error(GenerateError::writing(destination.path)))
}

/// Makes the table from the `results` of all sweeps, and puts it in place.
pub fn commit(
    job: &OpeningJob,
    results: &SweepResults,
    staging: Staging,
    pool: &ThreadPool,
    meter: &mut Meter,
) -> Result<Generated, Failure> {
    staging.table.set_len(0)?;
    let finish = |advance: Advance| finish(job, results, &staging.table, pool, advance);
    let (stats, bytes) = meter.watch_step(job.finishing_work(), pool, finish)?;
    meter.advance(0)?;
    Ok(staging.commit(stats, bytes)?)
}

/// Solves the kept plies and writes them to `output`, whose length it gives.
fn finish(
    job: &OpeningJob,
    results: &SweepResults,
    output: &dyn Medium,
    pool: &ThreadPool,
    advance: Advance,
) -> Result<(Stats, u64), Failure> {
    let (paging, game) = (job.paging(), job.costs.cut.game());
    let (mut kept, mut tallies) = (KeptPlies::new(paging.ranking()), Vec::new());
    for sweep in job.costs.sweeps().into_iter().rev() {
        match sweep {
            Sweep::Count => tallies = tallies_of(&results.read(sweep)?),
            Sweep::Deadline(deadline) => kept.apply_deadline(deadline, &results.read(sweep)?),
        }
    }
    kept.back_up();
    for (ply, tally) in tallies.iter_mut().enumerate().take(kept.endings.len()) {
        let Tally { wins, losses, .. } = kept.tally(ply);
        *tally = Tally { wins, losses, ..*tally };
    }
    // Compressing takes nearly all the time.
    let compressed =
        |slots| advance(OpeningJob::slot_work(slots)).map_err(|_| io::ErrorKind::Interrupted.into());
    let bytes = paging.write(&kept.endings, &tallies, output, pool, &compressed)?;
    Ok((Stats::opening(game, &tallies, paging.ranking().kept_plies(), kept.endings[0][0]), bytes))
}
