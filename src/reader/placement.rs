//! The entry that some fields of a record hold.

use super::layout::Placement;
use super::one::read_field;
use crate::hint::Setting;
use crate::notation::error::Problem;
use crate::notation::line::{Padding, read_rows};
use crate::notation::split::unquote;
use crate::notation::symbol::{Notation, Tokens};
use crate::notation::{InputEntry, ParseError, parse_moves, quick, vocabulary};
use crate::text::Escaped;

impl Placement {
    /// The placement that the options give, if they give one.
    pub fn from_options(notation: &Notation, names: &[&str]) -> Result<Option<Placement>, ParseError> {
        let Some((setting, columns)) = notation.options.entry_columns() else { return Ok(None) };
        let indices = columns.positions(names).map_err(|column| {
            let found = match names.iter().all(|name| name.is_empty()) {
                true => format!("no header, and ends at column {}", names.len()),
                false => format!("only {}", Escaped::quoted(&names.join(", "))),
            };
            Problem::NoColumn { setting, column: column.to_owned(), found }
        })?;
        Ok(Some(match (setting, &indices[..]) {
            (Setting::MovesColumn, _) => Placement::Moves(indices),
            (_, &[only]) => Placement::Board(only),
            _ => Placement::Parts(indices),
        }))
    }

    pub fn indices(&self) -> &[usize] {
        match self {
            Placement::Board(index) => std::slice::from_ref(index),
            Placement::Parts(indices) | Placement::Moves(indices) => indices,
        }
    }

    /// Reads the entry from `fields`.
    pub fn read(&self, notation: &Notation, fields: &[impl AsRef<str>]) -> Result<InputEntry, ParseError> {
        if let Some(last) = self.indices().iter().max().filter(|&&last| last >= fields.len()) {
            return Err(Problem::FieldCount { found: fields.len(), expected: last + 1 }.into());
        }
        let texts = self.indices().iter().map(|&at| fields[at].as_ref());
        match self {
            Placement::Board(at) => read_field(notation, fields[*at].as_ref()),
            Placement::Moves(indices) => {
                read_moves(notation, &texts.map(unquote).collect::<Vec<_>>(), indices)
            }
            Placement::Parts(parts) if parts.len() == notation.height && notation.width > 1 => {
                read_rows(notation, texts.map(unquote), Padding::Loose)
            }
            Placement::Parts(_) => match quick::read_cells(notation, texts.clone()) {
                Some(board) => Ok(InputEntry::Board(board)),
                None => notation.board(&texts.map(|text| notation.token(unquote(text))).collect::<Tokens>()),
            },
        }
    }
}

/// Reads a game from `texts`, which are in these `columns`. A short game leaves the last ones unused.
fn read_moves(notation: &Notation, texts: &[&str], columns: &[usize]) -> Result<InputEntry, ParseError> {
    let is_unused = |text: &&str| {
        let is_filler = matches!(text.trim(), "?" | "-1" | "-1.0" | "None");
        texts.len() > 1 && (is_filler || vocabulary::is_blank(text))
    };
    let length = texts.iter().position(is_unused).unwrap_or(texts.len());
    if !texts[length..].iter().all(is_unused) {
        return Err(Problem::GapInMoves(columns[length] + 1).into());
    }
    parse_moves(notation.game, &texts[..length].join(";"), notation.options.move_format)
        .map(InputEntry::Moves)
}
