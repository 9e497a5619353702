//! How the labels of a file are read, and the flags that would say how all of it is.

use super::column::ColumnKey;
use super::wording::Wording;
use crate::game::Player;
use crate::hint::Setting;
use crate::notation::Options;
use crate::reader::layout::{Holder, Layout, Placement};
use crate::reader::meaning::{LabelView, Meaning};
use crate::reader::reading::{Flag, Reading};

/// The part of a layout that only an audit needs.
#[derive(Clone, Debug)]
pub struct Labels {
    /// The symbols, the order and the format of moves, and whatever else the flags say.
    pub reading: Reading,
    pub columns: Vec<Labelled>,
}

/// A column of labels, and how to read it.
#[derive(Clone, Debug)]
pub struct Labelled {
    pub key: ColumnKey,
    pub meaning: Meaning,
    pub wording: Wording,
    /// Other meanings that its spelling allows, where only a convention chose this one.
    pub rivals: Vec<Meaning>,
}

impl Labelled {
    /// Whose results it has, if it has results.
    pub fn view(&self) -> Option<LabelView> {
        matches!(self.meaning, Meaning::Value | Meaning::Score | Meaning::MoveScores)
            .then_some(self.wording.view)
    }
}

impl Labels {
    /// The flags that give them, and the `layout` of their records.
    pub fn flags(&self, layout: &Layout) -> Vec<Flag> {
        let mut found = vec![(Setting::Dialect, layout.dialect.to_string())];
        found.extend(match &layout.rows {
            Some(rows) => rows.placement.flag(&rows.sheet.names),
            None => layout.json.as_ref().and_then(Holder::flag),
        });
        // Several columns are found by their names, and these flags would narrow them to one.
        if let [Labelled { key, meaning, .. }] = &self.columns[..] {
            found.push((Setting::Label, meaning.name().to_owned()));
            found.extend((*key != ColumnKey::Words).then(|| (Setting::LabelColumn, key.title())));
        }
        let views: Vec<LabelView> = self.columns.iter().filter_map(Labelled::view).collect();
        let view = views.first().filter(|&first| views.iter().all(|view| view == first));
        found.extend(view.map(|view| (Setting::LabelView, view.to_string())));
        self.reading.with_all(found).flags()
    }
}

impl Placement {
    /// The flag that gives it among columns with these `names`.
    fn flag(&self, names: &[String]) -> Option<Flag> {
        let name = |at: usize| match names[at].contains(char::is_alphabetic) {
            true => names[at].clone(),
            false => (at + 1).to_string(),
        };
        let range = |run: &[usize]| format!("{}-{}", run[0] + 1, run[run.len() - 1] + 1);
        match self {
            Placement::Board(at) => Some((Setting::BoardColumn, name(*at))),
            Placement::Parts(parts) => {
                let ranges: Vec<String> = parts.chunk_by(|a, b| a + 1 == *b).map(range).collect();
                Some((Setting::CellColumns, ranges.join(",")))
            }
            Placement::Moves(_) => None,
        }
    }
}

impl Holder {
    fn flag(&self) -> Option<Flag> {
        let Holder::Fields { names, placement, inner } = self else { return None };
        // The number of an item in a list would also fit the objects around that.
        names.iter().find(|name| !name.is_empty())?;
        match (placement.flag(names)?, inner) {
            ((setting, outer), Some(inner)) => match inner.flag()? {
                (Setting::BoardColumn, inner) => Some((setting, format!("{outer}.{inner}"))),
                inner => Some(inner),
            },
            (flag, None) => Some(flag),
        }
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
