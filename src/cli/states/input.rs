//! States from text: one on each line, or in the field `state` of what `export` writes.

use serde::Deserialize;

use crate::text::{Counted, Escaped};

/// Reads a decimal number, or a hexadecimal one after `0x`.
pub fn parse_state(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    u64::from_str_radix(hexadecimal.unwrap_or(text), if hexadecimal.is_some() { 16 } else { 10 }).map_err(|_| {
        format!(
            "{} is not a state: the table of a custom game takes numbers below 2^64, in decimal or in hexadecimal \
             after 0x",
            Escaped::quoted(text)
        )
    })
}

/// How the lines of a file hold their states.
#[derive(Clone, Copy)]
pub enum Layout {
    Numbers,
    /// CSV or TSV, whose header has `width` names.
    Sheet {
        separator: char,
        column: usize,
        width: usize,
    },
    /// An object on each line, which may be an item of one array.
    Json,
}

#[derive(Deserialize)]
struct Record {
    state: serde_json::Value,
}

impl Layout {
    /// The layout of a file with this `first` line.
    pub fn of(first: &str) -> Layout {
        if first.trim_start().starts_with(['{', '[']) {
            return Layout::Json;
        }
        let sheet = |separator| {
            let column = fields(first, separator).position(|name| name.eq_ignore_ascii_case("state"))?;
            Some(Layout::Sheet { separator, column, width: fields(first, separator).count() })
        };
        [',', '\t', ';'].into_iter().find_map(sheet).unwrap_or(Layout::Numbers)
    }

    /// The state on `line`, unless that only opens or closes an array.
    pub fn read(self, line: &str) -> Option<Result<u64, String>> {
        Some(match self {
            Layout::Numbers => parse_state(line),
            Layout::Sheet { separator, column, width } => match fields(line, separator).collect::<Vec<_>>() {
                row if row.len() == width => parse_state(row[column]),
                row => Err(format!(
                    "this row has {}, and the header has {width}",
                    Counted(row.len() as u64, "field")
                )),
            },
            Layout::Json if matches!(line.trim(), "[" | "]") => return None,
            Layout::Json => {
                let object = Some(line.trim().trim_end_matches(',')).filter(|text| text.starts_with('{'));
                match object.and_then(|object| serde_json::from_str(object).ok()) {
                    Some(Record { state: serde_json::Value::String(digits) }) => parse_state(&digits),
                    Some(Record { state }) => parse_state(&state.to_string()),
                    None => {
                        Err("each line of JSON must be one whole object, with the field `state`".to_owned())
                    }
                }
            }
        })
    }
}

fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_field = move |char| {
        is_quoted ^= char == '"';
        char == separator && !is_quoted
    };
    line.split(ends_field).map(|field| field.trim().trim_matches('"'))
}
