//! Judges all the records of one file, on all cores.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use anyhow::{Context, anyhow, bail};

use super::judge::{Judge, Judgement, Unjudged, case_of};
use super::rewrite::Rewriter;
use super::tally::{Row, Totals};
use super::trial::MAX_SEARCHES;
use crate::cli::batch::Stream;
use crate::cli::flags::Flags;
use crate::hint::Terms;
use crate::parallel::OrderedMap;
use crate::reader::label::column::Keys;
use crate::reader::label::layout::Labels;
use crate::reader::opinion::Question;
use crate::reader::record::RawRecord;
use crate::reader::{InputError, Reader};
use crate::search::MAX_EXACT_CELLS;
use crate::table::{Referee, TableError};
use crate::text::Escaped;

/// About as many bytes of records are judged together.
const CHUNK_BYTES: usize = 256 << 10;
pub const UNWRITTEN: &str = "cannot write the rows again";

/// What was found of some consecutive records.
struct Judged {
    rows: Vec<Row>,
    /// The records themselves, if they are to be written again. Others are freed by the thread that read them.
    records: Vec<RawRecord>,
    keys: Keys,
    /// If there are several choices of labels, the cases that each calls wrong, and whether they differ on any.
    wrong: Vec<u64>,
    is_split: bool,
}

/// Adds the file with this `name` to the `totals`. If the `choices` of its labels differ on any case, that ends the audit.
pub fn audit(
    referee: &Referee,
    name: &Arc<str>,
    stream: Stream,
    choices: &[Labels],
    totals: &mut Totals,
    mut rewriter: Option<&mut Rewriter>,
) -> anyhow::Result<()> {
    let (labels, game, shown) = (&choices[0], referee.game(), Escaped::new(name));
    // A table has every value, so a search would only add distances.
    let needs_distances =
        choices.iter().flat_map(|it| &it.columns).any(|column| column.meaning.needs_distances());
    let referee = if needs_distances || referee.table().is_none() {
        referee.clone()
    } else {
        referee.clone().budget(0)
    };

    let mut reader = Reader::new(game, labels.reading.options.clone(), stream);
    let most = if game.cell_count() > MAX_EXACT_CELLS { MAX_SEARCHES / 2 } else { usize::MAX };
    let mut numbered = totals.report.cases;
    let chunks = std::iter::from_fn(|| {
        let (first, chunk) = (numbered + 1, next_chunk(&mut reader, most).transpose()?);
        numbered += chunk.as_ref().map_or(0, Vec::len) as u64;
        Some((first, chunk))
    });
    // A fault that an earlier case has exposed need not be tried again.
    let (open, wants_truth) = (AtomicU64::new(totals.open_faults()), rewriter.is_some());
    // Judges go from chunk to chunk, with the labels that they have read.
    let idle: Mutex<Vec<Vec<Judge>>> = Mutex::default();
    let judge_chunk = |(first, chunk): (u64, Result<Vec<RawRecord>, InputError>)| -> anyhow::Result<Judged> {
        let chunk = chunk.map_err(|error| anyhow!("{shown}: {}", Flags.message(&error)))?;
        let rested = idle.lock().expect("no judge has panicked").pop();
        let mut judges =
            rested.unwrap_or_else(|| choices.iter().map(|labels| Judge::new(name, labels)).collect());
        (judges[0].open, judges[0].wants_truth) = (open.load(Relaxed), wants_truth);
        let judged = judge(&referee, &mut judges, first, chunk)?;
        idle.lock().expect("no judge has panicked").push(judges);
        Ok(judged)
    };

    let (before, mut wrong) = (totals.report.cases, vec![0; choices.len()]);
    let added = 2 + usize::from(totals.report.has_several_files);
    OrderedMap::on_all_cores().run(chunks, judge_chunk, |judged| {
        let judged = judged?;
        if let Some(rewriter) = &mut rewriter {
            for (record, row) in judged.records.iter().zip(&judged.rows) {
                let is_garbled = || record.fields.iter().any(|it| it.text.contains(char::REPLACEMENT_CHARACTER));
                if labels.reading.options.encoding.is_none() && is_garbled() {
                    bail!(
                        "{shown}: line {} has text that is not UTF-8, which -o cannot copy until --encoding names the \
                         file's encoding",
                        record.line
                    );
                }
                let [verdict, truth] = verdict_cells(&row.judgement);
                rewriter.write(record, &[verdict, truth, name][..added]).context(UNWRITTEN)?;
            }
        }
        judged.rows.into_iter().for_each(|row| totals.add(name, row));
        totals.add_unchecked(labels, &judged.keys.beside);
        open.store(totals.open_faults(), Relaxed);
        wrong.iter_mut().zip(judged.wrong).for_each(|(sum, count)| *sum += count);
        if judged.is_split {
            let counts = choices.iter().map(|labels| &labels.reading).zip(wrong.iter().copied()).collect();
            let (cause, cases) = ("its labels can be read in several ways".to_owned(), totals.report.cases - before);
            bail!("{shown}: {}", Flags.message(&Question::between(cause, counts, cases)));
        }
        Ok(())
    })?;
    totals.add_skipped(name, reader.skipped());
    Ok(())
}

/// Judges `records` by the first of the `judges`. They are the cases from number `first` on.
fn judge(
    referee: &Referee,
    judges: &mut [Judge],
    first: u64,
    mut records: Vec<RawRecord>,
) -> Result<Judged, TableError> {
    let (mut rows, mut keys) = (Vec::with_capacity(records.len()), Keys::new(referee.game().cell_count()));
    let (mut wrong, mut is_split) = (vec![0; judges.len()], false);
    for (number, record) in (first..).zip(&records) {
        let judgement = case_of(referee, record).and_then(|case| {
            keys.add(record);
            if judges.len() > 1 {
                let passes: Vec<bool> = judges.iter_mut().map(|judge| judge.passes(record, &case)).collect();
                wrong.iter_mut().zip(&passes).for_each(|(wrong, &passes)| *wrong += u64::from(!passes));
                is_split |= passes.contains(&!passes[0]);
            }
            judges[0].judge(number, record, &case)
        });
        let judgement = match judgement {
            Ok(judgement) => Ok(judgement),
            Err(Unjudged::Because(error)) => Err(error),
            Err(Unjudged::Fatal(error)) => return Err(error),
        };
        rows.push(Row::new(record, judgement));
    }
    records.retain(|_| judges[0].wants_truth);
    Ok(Judged { rows, records, keys, wrong, is_split })
}

/// Up to `most` records, or `None` at the end.
fn next_chunk(reader: &mut Reader, most: usize) -> Result<Option<Vec<RawRecord>>, InputError> {
    let (mut chunk, mut bytes) = (Vec::with_capacity(most.min(CHUNK_BYTES / size_of::<RawRecord>())), 0);
    while bytes < CHUNK_BYTES
        && chunk.len() < most
        && let Some(record) = reader.next_raw().transpose()?
    {
        bytes += size_of::<RawRecord>() + record.fields.bytes();
        chunk.push(record);
    }
    Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
}

/// The verdict or the grade of a row, and the truth or the error.
fn verdict_cells(judgement: &Result<Judgement, String>) -> [&str; 2] {
    match judgement {
        Ok(Judgement { grade: Some(grade), wrong, expected, .. }) if wrong.is_none() || grade.is_wrong() => {
            [grade.name(), expected]
        }
        Ok(Judgement { wrong: Some(_), expected, .. }) => ["wrong", expected],
        Ok(Judgement { is_unlabelled: true, expected, .. }) => ["unlabelled", expected],
        Ok(Judgement { expected, .. }) => ["right", expected],
        Err(error) => ["error", error],
    }
}
