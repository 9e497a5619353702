//! `check` and `solve`, which give the same answers here, since the file holds each state's result.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use super::input::{Layout, parse_state};
use super::row::{Row, Verdict};
use crate::cli::batch::{InputArgs, Stream};
use crate::cli::files::Records;
use crate::cli::output::{self, BAD, Exit, GOOD, Screen};
use crate::custom::file::CustomFile;
use crate::notation::TextEncoding;
use crate::reader::source::TextSource;
use crate::text::{Counted, Thousands};

const FLAGS: [&str; 5] = ["--table", "--file", "--json", "--encoding", "--brief"];
const BUFFER_BYTES: usize = 64 << 10;

/// Answers every state of the input. `given` has the flags of the command line.
pub fn run(table: CustomFile, input: InputArgs, given: &[String]) -> anyhow::Result<Exit> {
    super::refuse_others(&table, given, &FLAGS)?;
    let InputArgs { boards: arguments, file: mut files, json, notation, .. } = input;
    if arguments.is_empty() && files.is_empty() {
        files.push("-".into());
    }
    let (table, encoding, screen) = (table.checked()?, notation.options().encoding, Screen::detect());
    let out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let mut batch = Batch { table, json, screen, out, valid: 0, invalid: 0, unanswered: 0 };
    for (number, text) in (1..).zip(&arguments) {
        batch.answer("argument", number, parse_state(text))?;
    }
    let mut outcome = Exit::Agreed;
    for path in &files {
        if let Some(error) = batch.answer_file(path, encoding)? {
            output::report_error(format_args!("{}: {error}", Stream::name_of(path)));
            outcome = Exit::Failed;
        }
    }
    batch.out.flush()?;
    let Batch { valid, invalid, unanswered, .. } = batch;
    if batch.total() > u64::from(files.is_empty()) {
        let errors =
            if unanswered > 0 { format!(", {} with an error", Thousands(unanswered)) } else { String::new() };
        let (total, valid, invalid) = (Counted(batch.total(), "state"), Thousands(valid), Thousands(invalid));
        output::report(format_args!("{total}: {valid} valid, {invalid} invalid{errors}"));
    }
    Ok(outcome.max(if unanswered > 0 { Exit::Failed } else { Exit::agreed_if(invalid == 0) }))
}

struct Batch {
    table: CustomFile,
    json: bool,
    screen: Screen,
    out: BufWriter<StdoutLock<'static>>,
    valid: u64,
    invalid: u64,
    unanswered: u64,
}

impl Batch {
    fn total(&self) -> u64 {
        self.valid + self.invalid + self.unanswered
    }

    /// Gives the error that ended the input, if one did.
    fn answer_file(&mut self, path: &Path, encoding: Option<TextEncoding>) -> anyhow::Result<Option<String>> {
        let mut source = match Stream::bytes_at(path) {
            Ok(bytes) => TextSource::of_bytes(bytes, encoding),
            Err(error) => return Ok(Some(error.to_string())),
        };
        if path == Path::new("-") && io::stdin().is_terminal() {
            output::report("Type or paste states; Ctrl-D ends.");
        }
        let (unit, before, mut known) = (format!("{}: line", Stream::name_of(path)), self.total(), None);
        while let (number, Some(line)) = (source.line(), source.peek(0)) {
            if !line.trim().is_empty() {
                let (is_first, layout) = (known.is_none(), *known.get_or_insert_with(|| Layout::of(line)));
                let is_header = is_first && matches!(layout, Layout::Sheet { .. });
                if !is_header && let Some(state) = layout.read(line) {
                    self.answer(&unit, number, state)?;
                }
            }
            source.skip(1);
            // Whoever feeds the input may be waiting for these answers.
            if !source.buffered().contains('\n') {
                self.out.flush()?;
            }
        }
        Ok(match source.finish() {
            Ok(()) => (self.total() == before).then(|| "found no state".to_owned()),
            Err(error) => Some(error.to_string()),
        })
    }

    /// Answers the `state` of the line or the argument, as `unit` says, with this `number`.
    fn answer(&mut self, unit: &str, number: u64, state: Result<u64, String>) -> anyhow::Result<()> {
        let (state, entry) = match state {
            Ok(state) => (state, self.table.get(state)?),
            Err(complaint) => return self.complain(unit, number, &complaint),
        };
        if entry.is_none() && self.table.stats().up_to_symmetry != Some(false) {
            let complaint = format!(
                "cannot tell whether {state} is reachable, since the table may keep a symmetric state in its place: \
                 Rust, Python and JavaScript can tell, given the game's `canonical`"
            );
            return self.complain(unit, number, &complaint);
        }
        *if entry.is_some() { &mut self.valid } else { &mut self.invalid } += 1;
        let style = self.screen.style(if entry.is_some() { GOOD } else { BAD });
        Ok(match entry {
            _ if self.json => writeln!(self.out, "{}", Row { state, entry, records: Records::Jsonl }),
            Some(entry) => writeln!(self.out, "{state}  {style}valid{style:#}: {}", Verdict(entry)),
            None => writeln!(self.out, "{state}  {style}invalid{style:#}: no game reaches it"),
        }?)
    }

    fn complain(&mut self, unit: &str, number: u64, complaint: &str) -> anyhow::Result<()> {
        self.unanswered += 1;
        if self.json {
            output::write_json(&mut self.out, &serde_json::json!({ "line": number, "error": complaint }))?;
        }
        self.out.flush()?;
        output::report_error(format_args!("{unit} {number}: {complaint}"));
        Ok(())
    }
}
