//! Writes every row of a file again, with its verdict.

use std::io::{self, BufWriter, Write};

use serde_json::Value as Json;

use crate::cli::files::Records;
use crate::cli::spreadsheet::spreadsheet_cell;
use crate::reader::label::column::{ColumnKey, Keys, cell_text};
use crate::reader::record::{FieldRef, RawRecord};

enum Sink<'a> {
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
    Jsonl(BufWriter<&'a mut dyn Write>),
}

pub struct Rewriter<'a> {
    sink: Sink<'a>,
    keys: Keys,
    /// Those of the file's columns, and then those of ours. No two are the same.
    names: Vec<String>,
}

impl<'a> Rewriter<'a> {
    /// Starts a file with these `keys`, and the `added` columns after them. In CSV and TSV no cell is a formula.
    pub fn new(
        out: &'a mut dyn Write,
        records: Records,
        keys: Keys,
        added: &[&str],
    ) -> io::Result<Rewriter<'a>> {
        let name_of =
            |key: &ColumnKey| key.name().map_or_else(|| format!("column_{}", key.title()), str::to_owned);
        let mut names: Vec<String> = Vec::new();
        for name in keys.all.iter().map(name_of).chain(added.iter().map(|&name| name.to_owned())) {
            let mut choices =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}_{number}")));
            names.extend(choices.find(|choice| !names.contains(choice)));
        }
        let sink = match records.separator() {
            None => Sink::Jsonl(BufWriter::new(out)),
            Some(separator) => {
                let mut writer = csv::WriterBuilder::new().delimiter(separator as u8).from_writer(out);
                write_cells(&mut writer, names.iter().map(String::as_str))?;
                Sink::Csv(Box::new(writer))
            }
        };
        Ok(Rewriter { sink, keys, names })
    }

    pub fn write(&mut self, record: &RawRecord, added: &[&str]) -> io::Result<()> {
        let lines_up = self.keys.lines_up_with(record);
        let mut in_order = record.fields.iter();
        let fields =
            self.keys.all.iter().map(|key| if lines_up { in_order.next() } else { key.field(record) });
        match &mut self.sink {
            Sink::Csv(writer) => write_cells(
                writer,
                fields.map(|field| field.map_or("", cell_text)).chain(added.iter().copied()),
            ),
            Sink::Jsonl(out) => {
                // A parsed number would lose digits, so the text of each field is written as it was.
                let quoted = |text: &str| Json::from(text).to_string();
                let json =
                    |field: FieldRef| if field.is_json { field.text.to_owned() } else { quoted(field.text) };
                let values =
                    fields.map(|field| field.map(json)).chain(added.iter().map(|text| Some(quoted(text))));
                let member =
                    |(name, value): (&String, Option<String>)| Some(format!("{}:{}", quoted(name), value?));
                writeln!(
                    out,
                    "{{{}}}",
                    self.names.iter().zip(values).filter_map(member).collect::<Vec<_>>().join(",")
                )
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Csv(mut writer) => writer.flush(),
            Sink::Jsonl(mut out) => out.flush(),
        }
    }
}

fn write_cells<'t>(
    writer: &mut csv::Writer<impl Write>,
    texts: impl Iterator<Item = &'t str>,
) -> io::Result<()> {
    let cells = texts.map(|text| spreadsheet_cell(text).into_owned());
    writer.write_record(cells).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}
