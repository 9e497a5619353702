//! How a test file is read, and the flags that would say so.

use super::{ColumnKey, LabelView, Labelled};
use crate::game::Player;
use crate::hint::Setting;
use crate::notation::Options;
use crate::reader::layout::{self, Placement, Sheet};
use crate::reader::reading::{Flag, Reading};
use crate::reader::sample::Sample;

#[derive(Clone, Debug)]
pub struct Layout {
    /// The symbols, the order and the format of moves, and whatever else the flags say.
    pub reading: Reading,
    pub records: layout::Layout,
    /// The columns of labels.
    pub labels: Vec<Labelled>,
}

impl Layout {
    /// That of the records of `sample`, with no labels yet.
    pub fn of(sample: &Sample) -> Option<Layout> {
        let records = sample.layout.clone()?;
        Some(Layout { reading: sample.reading.clone(), records, labels: Vec::new() })
    }

    /// The flags that give it.
    pub fn flags(&self) -> Vec<Flag> {
        let mut found = vec![(Setting::Dialect, self.records.dialect.to_string())];
        found.extend(self.records.sheet.as_ref().and_then(Sheet::flag));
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

impl Reading {
    /// This reading with each of the `flags` whose setting is free.
    pub fn with_all(&self, flags: impl IntoIterator<Item = Flag>) -> Reading {
        flags.into_iter().fold(self.clone(), |reading, flag| reading.with(&flag).unwrap_or(reading))
    }

    /// All its flags but the game.
    pub fn flags(&self) -> Vec<Flag> {
        let name = |player: Player| player.to_string().to_lowercase();
        let Options { dialect, encoding, label_column, symbols, order, move_format, .. } = &self.options;
        let entry = self.options.entry_columns();
        let all = [
            (Setting::Dialect, dialect.map(|dialect| dialect.to_string())),
            (entry.map_or(Setting::BoardColumn, |entry| entry.0), entry.map(|entry| entry.1.to_string())),
            (Setting::Encoding, encoding.map(|encoding| encoding.0.name().to_lowercase())),
            (Setting::Symbols, symbols.as_ref().map(|symbols| symbols.0.join(","))),
            (Setting::Order, order.map(|order| order.to_string())),
            (Setting::MoveFormat, move_format.map(|format| format.to_string())),
            (
                Setting::First,
                self.first.map(|first| if let &[only] = first { name(only) } else { "either".into() }),
            ),
            (Setting::ToMove, self.to_move.map(name)),
            (Setting::Label, self.label.clone()),
            (Setting::LabelColumn, label_column.as_ref().map(ToString::to_string)),
            (Setting::LabelView, self.view.map(|view| view.to_string())),
            (Setting::LabelWords, self.words.as_ref().map(ToString::to_string)),
        ];
        all.into_iter().filter_map(|(setting, value)| Some((setting, value?))).collect()
    }
}
