//! Answers for many boards: on all cores, in the order of the input, in constant memory.

mod stream;
mod summary;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Context;
pub use stream::Stream;
pub use summary::SkippedSummary;
use summary::Summary;

use super::args::{NotationArgs, TurnArgs};
use super::flags::Flags;
use super::hyphens;
use super::output::{self, Exit, Screen};
use crate::game::Game;
use crate::hint::Terms;
use crate::notation::ParseError;
use crate::parallel::OrderedMap;
use crate::reader::opinion::{self, Opinion, Trial};
use crate::reader::reading::Reading;
use crate::reader::sample::Sample;
use crate::reader::{InputEntry, Reader, Skipped, read_entry, read_move_list};
use crate::table::{AnswerError, Check};
use crate::text::Escaped;

/// Whoever feeds a pipe and is silent for so long is taken to be waiting for an answer.
const PATIENCE: Duration = Duration::from_secs(1);
/// The most cells in the boards that are answered together.
const CHUNK_CELLS: usize = 1 << 16;

/// Where the boards come from.
#[derive(clap::Args)]
pub struct InputArgs {
    /// Boards in any usual notation, such as XO./.X./..., or numbers with the table of a custom game; with no board
    /// and no file, standard input is read
    #[arg(value_name = "BOARD", value_parser = hyphens::reveal)]
    pub boards: Vec<String>,
    /// A file of boards: lines, grids, CSV, ARFF, JSON or JSON Lines; - is standard input
    #[arg(long, value_name = "FILE")]
    pub file: Vec<PathBuf>,
    /// A game's record, such as "1 1, 2 2, 1 2", "r1c1 r2c2", or with gravity 4453
    #[arg(long, value_name = "LIST", conflicts_with_all = ["boards", "file"])]
    moves: Option<String>,
    /// Print a line of JSON for each board
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub notation: NotationArgs,
}

/// Writes the answer for an entry, with a drawing if that is asked for, and gives its check.
pub trait Answerer: Fn(&InputEntry, bool, &mut Vec<u8>) -> Result<Check, AnswerError> + Sync {}
impl<F: Fn(&InputEntry, bool, &mut Vec<u8>) -> Result<Check, AnswerError> + Sync> Answerer for F {}

/// An entry, or what stood in its place, with its line or its number among the arguments.
type Item = (u64, Result<InputEntry, ParseError>);

/// Answers every board of the input. The answers of up to `longest_piece` boards may wait for each other.
pub fn run(
    input: InputArgs,
    game: Game,
    turn: &TurnArgs,
    longest_piece: usize,
    answer: impl Answerer,
) -> anyhow::Result<Exit> {
    let InputArgs { boards, file: mut files, moves, json, notation } = input;
    let usual = turn.reading(game, notation.options());
    let read = if moves.is_some() { read_move_list } else { read_entry };
    let arguments = moves.map_or(boards, |list| vec![list]);
    if arguments.is_empty() && files.is_empty() {
        files.push("-".into());
    }
    let may_draw = arguments.len() + files.len() == 1 && !json && Screen::detect().is_terminal;
    let mut batch = Batch { answer, json, longest_piece, may_draw, summary: Summary::default() };
    batch.answer_arguments(&usual, &arguments, read)?;

    let (mut outcome, mut skipped, mut skipped_in) = (Exit::Agreed, Skipped::default(), None);
    for path in &files {
        let name = Stream::name_of(path);
        let (more, fatal) = match open(path, &usual) {
            Ok(stream) => batch.answer_stream(&Escaped::new(&name).to_string(), &usual, stream)?,
            Err(error) => (Skipped::default(), Some(error.to_string())),
        };
        if let Some(error) = fatal {
            output::report_error(format_args!("{}: {error}", Escaped::new(&name)));
            outcome = Exit::Failed;
        }
        skipped.add(&more);
        skipped_in = skipped_in.or((more.count > 0 && files.len() > 1).then_some(name));
    }
    if batch.summary.total() > u64::from(files.is_empty()) {
        let skipped = SkippedSummary { skipped: &skipped, file: skipped_in.as_deref() };
        output::report(format_args!("{}{skipped}", batch.summary));
    }
    Ok(outcome.max(batch.summary.outcome()))
}

/// The stream at `path`, with as much of its start as the second opinion needs.
fn open(path: &Path, usual: &Reading) -> io::Result<Stream> {
    let is_typed = path == Path::new("-") && io::stdin().is_terminal();
    if is_typed {
        output::report("Type or paste boards; Ctrl-D ends.");
    }
    Stream::open(path, usual, |stream| {
        let is_worth_waiting = !is_typed && opinion::is_open(usual, |trial| try_start(stream, trial));
        Some(if is_worth_waiting { PATIENCE } else { Duration::ZERO })
    })
}

fn try_start(stream: &Stream, trial: &mut Trial) {
    let sample = stream.sample(&trial.reading);
    trial.is_awaited = !sample.is_complete;
    sample.records.iter().for_each(|record| trial.add_record(record, None));
}

struct Batch<A> {
    answer: A,
    json: bool,
    /// The most items whose answers wait for each other.
    longest_piece: usize,
    /// Whether a board that comes alone is drawn.
    may_draw: bool,
    summary: Summary,
}

impl<A: Answerer> Batch<A> {
    fn answer_arguments(
        &mut self,
        usual: &Reading,
        texts: &[String],
        read: fn(&Reading, &str) -> Result<InputEntry, ParseError>,
    ) -> anyhow::Result<()> {
        let entries = texts.iter().map(|text| opinion::with_advice(usual, |reading| read(reading, text)));
        let items: Vec<Item> = (1..).zip(entries).collect();
        // An argument that cannot be read has its own advice.
        let sample =
            texts.iter().take(Sample::length(usual.game)).filter(|_| items.iter().all(|item| item.1.is_ok()));
        let sample: Vec<&String> = sample.collect();
        let judge =
            |trial: &mut Trial| sample.iter().for_each(|text| trial.add(&read(&trial.reading, text), None));
        match opinion::second_opinion(usual, judge) {
            Opinion::Agreed => self.answer_chunk(None, &items),
            Opinion::Stop(question) if items.len() > 1 => anyhow::bail!(Flags.message(&question)),
            Opinion::Stop(question) | Opinion::Remark(question) => {
                self.answer_chunk(None, &items)?;
                output::report(format_args!("note: {}", Flags.message(&question)));
                Ok(())
            }
        }
    }

    /// Answers one chunk while another thread reads the next. Gives what was skipped, and the error that
    /// ended the input, if one did.
    fn answer_stream(
        &mut self,
        name: &str,
        usual: &Reading,
        stream: Stream,
    ) -> anyhow::Result<(Skipped, Option<String>)> {
        let mut remark = match opinion::second_opinion(usual, |trial| try_start(&stream, trial)) {
            Opinion::Agreed => None,
            Opinion::Remark(question) => Some(question),
            Opinion::Stop(question) => return Ok((Skipped::default(), Some(Flags.message(&question)))),
        };
        let Reading { game, options, .. } = usual.clone();
        let (sender, chunks) = mpsc::sync_channel(2);
        let read = move || {
            let (mut reader, mut chunk) = (Reader::new(game, options, stream), Vec::new());
            let fatal = loop {
                match reader.next_raw() {
                    Some(Ok(record)) => chunk.push((record.line, record.entry)),
                    end => break end.and_then(Result::err),
                }
                // Whoever feeds the input may be waiting for these answers.
                let is_due = chunk.len() * game.cell_count() >= CHUNK_CELLS || !reader.has_buffered_input();
                if is_due && sender.send(std::mem::take(&mut chunk)).is_err() {
                    break None;
                }
            };
            sender.send(chunk).ok();
            (reader.skipped().clone(), fatal.map(|error| Flags.message(&error)))
        };
        // Not scoped: if the output closes, nobody should wait for more input.
        let thread = std::thread::Builder::new().spawn(read).context("cannot start a thread")?;
        for chunk in chunks {
            self.answer_chunk(Some(name), &chunk)?;
            remark.take().inspect(|it| output::report(format_args!("note: {name}: {}", Flags.message(it))));
        }
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    fn answer_chunk(&mut self, file: Option<&str>, items: &[Item]) -> anyhow::Result<()> {
        self.may_draw &= items.len() <= 1;
        if items.len() <= 1 {
            // One board should not wait for a pool of threads to start.
            return self.answer_piece(file, items).write(&mut self.summary);
        }
        let (map, mut summary) = (OrderedMap::on_all_cores(), std::mem::take(&mut self.summary));
        let pieces = items.chunks(items.len().div_ceil(map.ahead).min(self.longest_piece));
        // A slow board should not hold up the rest of its chunk.
        let map = OrderedMap { ahead: pieces.len(), ..map };
        map.run(pieces, |items| self.answer_piece(file, items), |piece| piece.write(&mut summary))?;
        self.summary = summary;
        Ok(())
    }

    fn answer_piece(&self, file: Option<&str>, items: &[Item]) -> Answered {
        let mut piece = Answered::default();
        for (line, entry) in items {
            let complaint = match entry
                .as_ref()
                .map(|entry| (self.answer)(entry, self.may_draw, &mut piece.text))
            {
                Ok(Ok(check)) => {
                    piece.summary.count(&check);
                    continue;
                }
                // A damaged table would fail the other boards too, or worse, some of them.
                Ok(Err(error @ AnswerError::Table(_))) => return Answered { fatal: Some(error), ..piece },
                Ok(Err(error)) => Flags.message(&error),
                Err(error) => Flags.message(error),
            };
            piece.summary.unanswered += 1;
            if self.json {
                let record = serde_json::json!({ "line": line, "error": complaint });
                piece.text.extend(format!("{record}\n").bytes());
            }
            piece.complaints.push(match file {
                Some(file) => format!("{file}: line {line}: {complaint}"),
                None => format!("argument {line}: {complaint}"),
            });
        }
        piece
    }
}

/// The answers for some consecutive items.
#[derive(Default)]
struct Answered {
    text: Vec<u8>,
    complaints: Vec<String>,
    summary: Summary,
    fatal: Option<AnswerError>,
}

impl Answered {
    fn write(self, total: &mut Summary) -> anyhow::Result<()> {
        io::stdout().write_all(&self.text)?;
        self.complaints.iter().for_each(output::report_error);
        total.add(&self.summary);
        self.fatal.map_or(Ok(()), |error| Err(error.into()))
    }
}
