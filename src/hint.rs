//! What would put an error right. An error's `Display` gives only its cause, since the library cannot know
//! whether its user writes flags, keywords or the parameters of a request.

use std::fmt::Display;

use strum::{EnumString, IntoStaticStr};

/// Something that a front end may let its user set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Setting {
    /// The game.
    Game,
    /// The positions that a search may visit.
    Budget,
    /// The plies that an opening table keeps.
    Plies,
    /// Whether to replace a table that holds more.
    Force,
    /// Who moved first.
    First,
    /// Whose turn it is.
    ToMove,
    /// What stands for X, for O and for an empty cell.
    Symbols,
    /// The order in which cells are listed.
    Order,
    /// What the labels of a file say.
    Label,
    /// Their words for true and for false.
    LabelWords,
    /// Whose result a value or a score is.
    LabelView,
    /// The column that holds the labels.
    LabelColumn,
    /// The kind of a file.
    Dialect,
    /// How a move is written.
    MoveFormat,
    /// The column that holds the board.
    BoardColumn,
    /// The columns that hold its cells.
    CellColumns,
    /// The column that holds a game's moves.
    MovesColumn,
    /// A game's moves, given in place of a board.
    Moves,
    /// The encoding of a file.
    Encoding,
}

/// Advice, with placeholders that each front end fills in its own terms.
///
/// `{budget}` names a [`Setting`], `{to_move=x}` gives one a value, and `{generate=5x5k4}` is the way to
/// generate a game's table. `{open=custom}` and `{open=built-in}` are the ways to open a table of each kind. A hint
/// quotes no braces from the input, which would pass for placeholders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint(String);

impl Hint {
    pub fn new(template: impl Into<String>) -> Hint {
        Hint(template.into())
    }

    /// Its words, or `None` if the front end lacks one of its settings.
    fn worded(&self, terms: &(impl Terms + ?Sized)) -> Option<String> {
        let mut pieces = self.0.split('{');
        let mut words = pieces.next()?.to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_once('}')?;
            words += &match placeholder.split_once('=') {
                Some(("generate", game)) => terms.generating(game),
                Some(("open", kind)) => terms.opening(kind == "custom")?.to_owned(),
                Some((setting, value)) => terms.setting(setting.parse().ok()?, Some(value))?,
                None => terms.setting(placeholder.parse().ok()?, None)?,
            };
            words += rest;
        }
        Some(words)
    }
}

/// An error that may come with advice.
pub trait Hinted: Display {
    /// The best hint first. A front end shows the first for which it has the settings.
    fn hints(&self) -> Vec<Hint>;
}

/// The terms of one front end.
pub trait Terms {
    /// How its user names `setting`, or gives it a `value`. `None` if it has no such setting.
    fn setting(&self, setting: Setting, value: Option<&str>) -> Option<String>;

    /// What its user does to generate the table of the game with this name.
    fn generating(&self, game: &str) -> String;

    /// What its user opens the table of a custom game with, or else that of a built-in one, if there is a way.
    fn opening(&self, _is_custom: bool) -> Option<&'static str> {
        None
    }

    /// The cause of `error`, and the best of its hints that can be followed here.
    fn message(&self, error: &dyn Hinted) -> String {
        match error.hints().iter().find_map(|hint| hint.worded(self)) {
            Some(advice) => format!("{error}: {advice}"),
            None => error.to_string(),
        }
    }
}
