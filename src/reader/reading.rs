//! All that flags can say of an input.

use std::str::FromStr;

use super::meaning::{LabelView, LabelWords};
use crate::game::{Game, Player};
use crate::hint::Setting;
use crate::notation::Options;

/// A setting, and a value for it as a user would write it.
pub type Flag = (Setting, String);

/// One way to read an input: the user's flags, and any that are tried beside them.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub game: Game,
    pub options: Options,
    /// Those who may have moved first, if that is said.
    pub first: Option<&'static [Player]>,
    pub to_move: Option<Player>,
    /// The name of what the labels mean.
    pub label: Option<String>,
    pub view: Option<LabelView>,
    pub words: Option<LabelWords>,
    /// The flags that are not the user's.
    pub tried: Vec<Flag>,
}

impl Reading {
    pub fn new(game: Game, options: Options) -> Reading {
        Reading { game, options, ..Reading::default() }
    }

    /// The value that it tries for `setting`.
    pub fn tries(&self, setting: Setting) -> Option<&str> {
        self.tried.iter().find(|flag| flag.0 == setting).map(|flag| flag.1.as_str())
    }

    /// This reading with one more flag, unless that setting is taken. Only symbols are tried step by step.
    pub fn with(&self, flag @ (setting, value): &Flag) -> Option<Reading> {
        fn set<T: FromStr>(option: &mut Option<T>, value: &str) -> Option<()> {
            option.replace(value.parse().ok()?).is_none().then_some(())
        }
        let is_fit_for_hint = value.len() < 64
            && !value.contains(|char: char| char.is_control() || "{}\"\u{fffd}".contains(char));
        let mut new = is_fit_for_hint.then(|| self.clone())?;
        let options = &mut new.options;
        match setting {
            Setting::Symbols if self.tries(*setting).is_some() => options.symbols = Some(value.parse().ok()?),
            _ if self.tries(*setting).is_some() => return None,
            Setting::Game => new.game = value.parse().ok()?,
            Setting::First | Setting::ToMove if self.first.is_some() || self.to_move.is_some() => {
                return None;
            }
            Setting::First => new.first = Some(if value == "x" { &[Player::X] } else { &[Player::O] }),
            Setting::ToMove => new.to_move = Some(if value == "x" { Player::X } else { Player::O }),
            Setting::Symbols => set(&mut options.symbols, value)?,
            Setting::Dialect => set(&mut options.dialect, value)?,
            Setting::Order => set(&mut options.order, value)?,
            Setting::MoveFormat => set(&mut options.move_format, value)?,
            Setting::Encoding => set(&mut options.encoding, value)?,
            Setting::Label => set(&mut new.label, value)?,
            Setting::LabelView => set(&mut new.view, value)?,
            Setting::LabelWords => set(&mut new.words, value)?,
            Setting::LabelColumn => set(&mut options.label_column, value)?,
            _ if options.entry_columns().is_some() => return None,
            Setting::BoardColumn => set(&mut options.board_column, value)?,
            Setting::CellColumns => set(&mut options.cell_columns, value)?,
            _ => set(&mut options.moves_column, value)?,
        }
        new.tried.retain(|earlier| earlier.0 != *setting);
        new.tried.push(flag.clone());
        Some(new)
    }
}

/// A flag for each of the `values`.
pub fn flags(setting: Setting, values: impl IntoIterator<Item: ToString>) -> Vec<Flag> {
    values.into_iter().map(|value| (setting, value.to_string())).collect()
}
