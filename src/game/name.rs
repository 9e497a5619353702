//! A game's name, `RxCkK[-gravity][-misere]`, to and from text.

use std::fmt;
use std::str::FromStr;

use serde::de::{Deserialize, Deserializer, Error};
use serde::{Serialize, Serializer};

use super::Game;
use crate::text::Escaped;

const NICKNAMES: [(&str, &str); 3] =
    [("tic-tac-toe", "3x3k3"), ("connect-four", "6x7k4-gravity"), ("gomoku", "15x15k5")];

/// Why some text or numbers name no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The text does not have the form of a name.
    #[error(
        "{} is not a game: write RxCkK[-gravity][-misere], as in 4x5k4 for 4 rows, 5 columns and 4 in a \
         line, or one of tic-tac-toe, connect-four, gomoku",
        Escaped::quoted(.0)
    )]
    Malformed(String),
    /// The name gives a size, but no length of line.
    #[error("{rows}x{cols} does not say how many in a line end the game: write {rows}x{cols}k{}, for example", .rows.min(.cols))]
    #[non_exhaustive]
    MissingK {
        /// The rows given.
        rows: usize,
        /// The columns given.
        cols: usize,
    },
    /// The number of rows is out of range.
    #[error("a board has 1 to 255 rows, not {0}")]
    Rows(usize),
    /// The number of columns is out of range.
    #[error("a board has 1 to 255 columns, not {0}")]
    Columns(usize),
    /// The length of a line is out of range.
    #[error("K, the length of a line, is 1 to 65535, not {0}")]
    LineLength(usize),
}

impl FromStr for Game {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Game, GameError> {
        let malformed = || GameError::Malformed(text.to_owned());
        let number = |digits: &str| match digits.parse::<usize>() {
            Ok(number) if !digits.starts_with('+') => Ok(number),
            _ => Err(malformed()),
        };

        // People write `Connect Four`, `tic_tac_toe` and `4×4k3 gravity`.
        let words = text.split_whitespace().collect::<Vec<_>>().join("-");
        let name = expand_nickname(&words.to_lowercase().replace('_', "-").replace('×', "x"));
        let mut parts = name.split('-');
        let (rows, rest) = parts.next().and_then(|size| size.split_once('x')).ok_or_else(malformed)?;
        let Some((cols, k)) = rest.split_once('k') else {
            let (rows, cols) = (number(rows)?, number(rest)?);
            Game::new(rows, cols, 1)?;
            return Err(GameError::MissingK { rows, cols });
        };
        parts.try_fold(Game::new(number(rows)?, number(cols)?, number(k)?)?, |game, variant| match variant {
            "gravity" if !game.gravity => Ok(game.with_gravity(true)),
            "misere" | "misère" if !game.misere => Ok(game.with_misere(true)),
            _ => Err(malformed()),
        })
    }
}

fn expand_nickname(name: &str) -> String {
    NICKNAMES
        .iter()
        .find_map(|(nickname, meaning)| {
            let variants =
                name.strip_prefix(nickname).filter(|rest| rest.is_empty() || rest.starts_with('-'))?;
            Some(format!("{meaning}{variants}"))
        })
        .unwrap_or_else(|| name.to_owned())
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gravity = if self.gravity { "-gravity" } else { "" };
        let misere = if self.misere { "-misere" } else { "" };
        let name = format_args!("{}x{}k{}{gravity}{misere}", self.rows, self.cols, self.k);
        // Only padding needs the whole name first, and each line of JSON has one.
        if f.width().is_none() { f.write_fmt(name) } else { f.pad(&name.to_string()) }
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_have_one_printed_form() {
        for (written, printed) in [
            ("tic-tac-toe", "3x3k3"),
            ("Connect-Four-misere", "6x7k4-gravity-misere"),
            (" Connect  Four ", "6x7k4-gravity"),
            ("tic_tac_toe misère", "3x3k3-misere"),
            ("4×4k3 gravity", "4x4k3-gravity"),
            ("gomoku", "15x15k5"),
            ("4X5K4-misère-gravity", "4x5k4-gravity-misere"),
            ("255x1k256", "255x1k256"),
        ] {
            assert_eq!(written.parse::<Game>().unwrap().to_string(), printed);
        }
    }

    #[test]
    fn k_is_never_guessed() {
        assert!("4x5".parse::<Game>().unwrap_err().to_string().contains("write 4x5k4"));
    }

    #[test]
    fn bad_names_are_refused() {
        assert_eq!("0x3k3".parse::<Game>(), Err(GameError::Rows(0)));
        assert_eq!("3x256k3".parse::<Game>(), Err(GameError::Columns(256)));
        assert_eq!("3x3k0".parse::<Game>(), Err(GameError::LineLength(0)));
        for name in [
            "",
            " ",
            "chess",
            "3x3k3-",
            "3x3k3-gravity-gravity",
            "+3x3k3",
            "gomoku5",
            "3x3k99999999999999999999",
        ] {
            assert_eq!(name.parse::<Game>(), Err(GameError::Malformed(name.into())));
        }
    }
}
