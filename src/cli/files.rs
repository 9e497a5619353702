//! The files that a command writes, which are what their names say.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::output_file::OutputFile;
use crate::store::Origin;
use crate::text::Escaped;

/// The endings of formats that no command writes.
const FOREIGN: &str = "7z arff arrow avro br bz2 db docx feather h5 hdf hdf5 htm html lz4 mat msgpack npy npz numbers ods \
    orc parquet pdf pickle pkl pq pt pth rar rdata rds safetensors sqlite sqlite3 tar tfrecord tgz toml xls xlsm xlsx \
    xml xz yaml yml zip zst";

/// How records are written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Records {
    Csv,
    #[strum(to_string = "tsv", serialize = "tab")]
    Tsv,
    /// JSON Lines.
    #[strum(to_string = "jsonl", serialize = "ndjson")]
    Jsonl,
    /// The same records in one array.
    Json,
}

impl Records {
    /// What stands between the cells of a row, unless the records are JSON.
    pub fn separator(self) -> Option<char> {
        match self {
            Records::Csv => Some(','),
            Records::Tsv => Some('\t'),
            Records::Jsonl | Records::Json => None,
        }
    }
}

/// What the name of a file promises. A name such as `judge.in` promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FileType {
    pub records: Option<Records>,
    pub is_gzip: bool,
}

impl FileType {
    /// Refuses a name that promises a format which no command writes.
    pub fn of(path: &Path) -> anyhow::Result<FileType> {
        let (ending, is_gzip) = ending_of(path);
        if is_foreign(&ending) || ending == "table" {
            bail!(
                "{}: this command writes .csv, .tsv, .json and .jsonl files, but no .{ending}, so write a .csv \
                 file and convert it, as pandas can for most formats",
                cannot_write(path)
            );
        }
        Ok(FileType { records: ending.parse().ok(), is_gzip })
    }
}

/// Refuses a name for a table that promises something else.
pub fn check_table_name(path: &Path) -> anyhow::Result<()> {
    let (ending, is_gzip) = ending_of(path);
    if is_gzip || ending.parse::<Records>().is_ok() || is_foreign(&ending) {
        bail!(
            "{}: a table has a format of its own, so end its name in .table. --compress makes it smaller, \
             and `noughts export` writes its boards as text",
            cannot_write(path)
        );
    }
    Ok(())
}

/// The ending of the name in lower case, before any `.gz`, and whether that follows.
pub fn ending_of(path: &Path) -> (String, bool) {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let inner = name.strip_suffix(".gz");
    (inner.unwrap_or(&name).rsplit_once('.').map_or("", |(_, ending)| ending).to_owned(), inner.is_some())
}

fn is_foreign(ending: &str) -> bool {
    FOREIGN.split(' ').any(|listed| listed == ending)
}

/// The parser of a flag that names a file, where `-` cannot be standard output.
pub fn path_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        if path == Path::new("-") { Err("this goes to a file, not to standard output") } else { Ok(path) }
    })
}

/// Starts to write `path`, which may be neither the table nor one of the other `inputs`.
pub fn create(path: &Path, table: Option<&Origin>, inputs: &[&Path]) -> anyhow::Result<OutputFile> {
    let mut inputs = inputs.to_vec();
    if let Some(Origin::File(table)) = table {
        inputs.push(table);
    }
    OutputFile::create(path, &inputs).with_context(|| cannot_write(path))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", Escaped::path(path))
}
