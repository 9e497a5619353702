//! The bytes of a new table.

use std::io;

use super::header::{Header, PAGE_STATES};
use super::page::Page;
use crate::custom::engine::Run;
use crate::custom::entry::Worth;
use crate::custom::stats::Tally;
use crate::custom::{Entry, Error, Rules};
use crate::parallel::OrderedMap;
use crate::store::CHECKSUM_BYTES;
use crate::store::frames::{Compressors, directory_entry};

const LEVEL: i32 = 1;
/// The pages that a thread makes at once.
const JOB_PAGES: usize = 4;

/// A page that lacks its checksum, which depends on the counts of the whole table.
struct Draft {
    first: u64,
    frame: Vec<u8>,
    tally: Tally,
    /// The entry of the start, if it is in this page.
    start: Option<Entry>,
}

/// The table of all the states that `run` has found, in ascending order and each with its entry unless it is
/// finished. So many bytes are `held` meanwhile.
pub fn write(
    rules: &impl Rules,
    mut entries: impl Iterator<Item = (u64, Option<Entry>)> + Send,
    has_symmetries: bool,
    held: u64,
    run: &mut Run,
) -> Result<Vec<u8>, Error> {
    let header = |entry, tally| Header::new(rules.name(), (rules.start(), entry), tally, has_symmetries);
    let header_bytes = header(Entry(0), Tally::default()).to_bytes().len();
    let pages = run.progress.found.div_ceil(PAGE_STATES as u64);
    let mut bytes = vec![0; directory_entry(header_bytes as u64, pages + 1) as usize];
    let (mut offsets, mut firsts) = (vec![bytes.len() as u64], Vec::new());
    let (mut tally, mut start) = (Tally::default(), None);

    let jobs = (0..pages).step_by(JOB_PAGES).map(|_| {
        let mut items = Vec::with_capacity(JOB_PAGES * PAGE_STATES);
        items.extend(entries.by_ref().take(JOB_PAGES * PAGE_STATES));
        items
    });
    let compressors = Compressors::new(LEVEL);
    let work = |items: Vec<_>| -> io::Result<Vec<_>> {
        items.chunks(PAGE_STATES).map(|items| draft(rules, items, &compressors)).collect()
    };
    let threads = rayon::current_num_threads();
    OrderedMap { threads, ahead: 4 * threads }.run(jobs, work, |drafts| {
        for draft in drafts.map_err(|_| run.out_of_memory())? {
            bytes.try_reserve(draft.frame.len() + CHECKSUM_BYTES).map_err(|_| run.out_of_memory())?;
            bytes.extend(draft.frame.iter().chain(&[0; CHECKSUM_BYTES]));
            offsets.push(bytes.len() as u64);
            firsts.push(draft.first);
            (tally, start) = (tally.plus(draft.tally), start.or(draft.start));
        }
        run.room(held + bytes.len() as u64)?;
        run.report()
    })?;
    bytes.extend(bytemuck::cast_slice::<_, u8>(&firsts).iter().chain(&[0; CHECKSUM_BYTES]));

    let mut header = header(start.ok_or(Error::Unsteady(rules.start()))?, tally);
    header.file_bytes = bytes.len() as u64;
    bytes[..header_bytes].copy_from_slice(&header.to_bytes());
    bytes[header_bytes..offsets[0] as usize].copy_from_slice(bytemuck::cast_slice(&offsets));
    // The first states are sealed like one more page.
    offsets.push(header.file_bytes);
    let seal = header.seal();
    for (number, bounds) in (0..).zip(offsets.windows(2)) {
        let stored = &mut bytes[bounds[0] as usize..bounds[1] as usize];
        let (content, checksum) = stored.split_last_chunk_mut().expect("it has room for one");
        *checksum = seal.checksum(number, content);
    }
    Ok(bytes)
}

fn draft(rules: &impl Rules, items: &[(u64, Option<Entry>)], compressors: &Compressors) -> io::Result<Draft> {
    let states: Vec<_> = items.iter().map(|&(state, _)| state).collect();
    let entry = |&(state, entry): &(u64, Option<_>)| {
        entry.unwrap_or_else(|| Entry::finished(Worth::by_rules(rules, state)))
    };
    let entries: Vec<_> = items.iter().map(entry).collect();
    Ok(Draft {
        first: states[0],
        frame: compressors.compress(&Page::encode(&states, &entries))?,
        tally: Tally::of(entries.iter().copied()),
        start: states.binary_search(&rules.canonical(rules.start())).ok().map(|at| entries[at]),
    })
}
