//! Where a label stands in a record.

use std::borrow::Cow;
use std::fmt;

use crate::notation::split::unquote;
use crate::reader::record::{FieldRef, RawRecord};
use crate::text::Escaped;

/// A column that every record of a file is asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnKey {
    /// The field with this name that has `earlier` of the same name before it. Without names, that is its
    /// place.
    Field { name: Option<String>, earlier: usize },
    /// One label in several columns: the row and the column of a move, or a score for each move.
    Group(Vec<ColumnKey>),
    /// All the unnamed words beside the board, as in `XXX/OO./... X wins`.
    Words,
}

impl ColumnKey {
    /// The key of the field at `place` in `record`.
    pub fn at(record: &RawRecord, place: usize) -> ColumnKey {
        let mut names = record.fields.iter().map(|field| field.name).take(place + 1);
        let name = names.next_back().flatten();
        ColumnKey::Field {
            earlier: names.filter(|&other| other == name).count(),
            name: name.map(str::to_owned),
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            ColumnKey::Field { name, .. } => name.as_deref(),
            _ => None,
        }
    }

    pub fn field<'a>(&self, record: &'a RawRecord) -> Option<FieldRef<'a>> {
        let ColumnKey::Field { name, earlier } = self else { return None };
        record.fields.named(name.as_deref(), *earlier)
    }

    /// Its text in `record`, which is empty if the record lacks it.
    pub fn text<'a>(&self, record: &'a RawRecord) -> Cow<'a, str> {
        match self {
            ColumnKey::Field { .. } => {
                self.field(record).map_or("", |field| unquote(cell_text(field))).into()
            }
            ColumnKey::Group(keys) => keys
                .iter()
                .map(|key| key.text(record))
                .collect::<Vec<_>>()
                .join(if keys.len() == 2 { " " } else { "," })
                .into(),
            ColumnKey::Words => {
                let words = record.fields.iter().filter(|field| !field.holds_entry && is_unnamed(field.name));
                words.map(cell_text).collect::<Vec<_>>().join(" ").into()
            }
        }
    }

    /// Whether it has no name, or the one that `-o` gives to such a field.
    pub fn is_unnamed(&self) -> bool {
        is_unnamed(self.name())
    }

    /// What a report calls it. A field has its name, or its number from 1.
    pub fn title(&self) -> String {
        match self {
            ColumnKey::Field { name: Some(name), .. } => name.clone(),
            ColumnKey::Field { name: None, earlier } => (earlier + 1).to_string(),
            ColumnKey::Group(keys) => keys.iter().map(ColumnKey::title).collect::<Vec<_>>().join(", "),
            ColumnKey::Words => "words".to_owned(),
        }
    }
}

impl fmt::Display for ColumnKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ColumnKey::Field { name: Some(name), .. } => Escaped::quoted(name).fmt(f),
            ColumnKey::Field { name: None, .. } => write!(f, "column {}", self.title()),
            ColumnKey::Group(keys) => write!(
                f,
                "{} {} {}",
                keys[0],
                if keys.len() == 2 { "with" } else { "to" },
                keys[keys.len() - 1]
            ),
            ColumnKey::Words => f.write_str("the text beside the board"),
        }
    }
}

/// Whether a field has no name, or the one that `-o` gives to such a field.
fn is_unnamed(name: Option<&str>) -> bool {
    name.is_none_or(|name| name.strip_prefix("column_").is_some_and(|number| number.parse::<u32>().is_ok()))
}

/// A field as a cell of a table holds it.
pub fn cell_text(field: FieldRef<'_>) -> &str {
    if field.is_json && field.text == "null" { "" } else { field.text }
}

/// The fields that the records of a file have, in the order of their first appearance.
#[derive(Clone, Debug)]
pub struct Keys {
    pub all: Vec<ColumnKey>,
    /// Those that hold no board and no game.
    pub beside: Vec<ColumnKey>,
    most: usize,
}

impl Keys {
    /// How many there may be besides one for each cell.
    pub const MAX_EXTRA: usize = 1000;

    pub fn new(cell_count: usize) -> Keys {
        Keys { all: Vec::new(), beside: Vec::new(), most: cell_count + Keys::MAX_EXTRA }
    }

    /// Whether there were too many to keep.
    pub fn overflows(&self) -> bool {
        self.all.len() > self.most
    }

    /// Whether the fields of `record` are the first keys, in order, as they are in any table.
    pub fn lines_up_with(&self, record: &RawRecord) -> bool {
        let fields = record.fields.iter();
        fields.len() <= self.all.len() && fields.zip(&self.all).all(|(field, key)| field.name == key.name())
    }

    /// Takes in the fields of `record`.
    pub fn add(&mut self, record: &RawRecord) {
        if self.lines_up_with(record) {
            return;
        }
        for (place, field) in record.fields.iter().enumerate() {
            let Some(key) = (!self.overflows()).then(|| ColumnKey::at(record, place)) else { return };
            if !self.all.contains(&key) {
                self.beside.extend((!field.holds_entry).then(|| key.clone()));
                self.all.push(key);
            }
        }
    }
}
