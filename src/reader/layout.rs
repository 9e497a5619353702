//! How an input is read. It is decided once, before the first record, and is plain data.

use super::label::{ColumnKey, LabelView, Labelled};
use super::placement::Placement;
use super::reading::{Flag, Reading};
use crate::hint::Setting;
use crate::notation::Dialect;

#[derive(Clone, Debug)]
pub struct Layout {
    /// The symbols, the order and the format of moves, and whatever else the flags say.
    pub reading: Reading,
    pub dialect: Dialect,
    /// The lines above the first record that are none themselves, by their numbers. Comments are not listed.
    pub above: Vec<(u64, Above)>,
    /// The columns, if the records are rows.
    pub sheet: Option<Sheet>,
    /// The columns of labels. Only an audit looks for them.
    pub labels: Vec<Labelled>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Above {
    /// It is counted as skipped.
    Title,
    /// The names of the columns, or an empty row.
    Header,
    /// The number of boards that follow.
    Count,
}

#[derive(Clone, Debug)]
pub struct Sheet {
    pub separator: char,
    pub is_arff: bool,
    /// The header's names, or `""` for each column.
    pub names: Vec<String>,
    pub has_header: bool,
    /// Without one, each row is an error.
    pub placement: Option<Placement>,
}

impl Layout {
    /// The flags that give it.
    pub fn flags(&self) -> Vec<Flag> {
        let mut found = vec![(Setting::Dialect, self.dialect.to_string())];
        found.extend(self.sheet.as_ref().and_then(Sheet::flag));
        // Several columns are found by their names, and these flags would narrow them to one.
        if let [Labelled { key, meaning, .. }] = &self.labels[..] {
            found.push((Setting::Label, meaning.name().to_owned()));
            found.extend((*key != ColumnKey::Words).then(|| (Setting::LabelColumn, key.title())));
        }
        let views: Vec<LabelView> = self.labels.iter().filter_map(Labelled::view).collect();
        let view = views.first().filter(|&first| views.iter().all(|view| view == first));
        found.extend(view.map(|view| (Setting::LabelView, view.to_string())));
        self.reading.with_all(found).flags()
    }
}

impl Sheet {
    fn flag(&self) -> Option<Flag> {
        Some(match *self.placement.as_ref()? {
            Placement::Board(at) if self.names[at].contains(char::is_alphabetic) => {
                (Setting::BoardColumn, self.names[at].clone())
            }
            Placement::Board(at) => (Setting::BoardColumn, (at + 1).to_string()),
            Placement::Parts(ref parts) => {
                let range = |run: &[usize]| format!("{}-{}", run[0] + 1, run[run.len() - 1] + 1);
                (
                    Setting::CellColumns,
                    parts.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(","),
                )
            }
            Placement::Moves(_) => return None,
        })
    }
}
