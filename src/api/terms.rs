//! Hints in the terms of a call in JavaScript, and of the page.

use crate::hint::{Setting, Terms};

/// The arguments of the JavaScript package.
pub struct Properties;

impl Terms for Properties {
    fn setting(&self, setting: Setting, value: Option<&str>) -> Option<String> {
        let is_option = matches!(
            setting,
            Setting::Budget | Setting::ToMove | Setting::Symbols | Setting::Order | Setting::MoveFormat
        );
        match (setting, value) {
            (Setting::Game, Some(name)) => Some(format!("load({name:?})")),
            (Setting::Moves, _) => Some("{ moves }".to_owned()),
            (_, Some(value)) => is_option.then(|| format!("{{ {setting}: {value:?} }}")),
            (_, None) => is_option.then(|| setting.to_string()),
        }
    }

    fn generating(&self, game: &str) -> String {
        format!("`noughts generate --game {game}`")
    }

    fn opening(&self, is_custom: bool) -> Option<&'static str> {
        Some(if is_custom { "openTable" } else { "load(game, { table })" })
    }
}

/// The controls of the page, where only the game can be typed.
pub struct Controls;

impl Terms for Controls {
    fn setting(&self, setting: Setting, value: Option<&str>) -> Option<String> {
        value.filter(|_| setting == Setting::Game).map(|name| format!("the game {name}"))
    }

    fn generating(&self, game: &str) -> String {
        Properties.generating(game)
    }
}
