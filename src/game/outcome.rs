//! Players, and what can be said of a board: its status, its value, or the reason it cannot arise.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

/// One of the two players. It prints as its mark, `X` or `O`, and is `"x"` or `"o"` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// The player who moves first, unless stated otherwise.
    X,
    /// The other player.
    O,
}

impl Player {
    pub(crate) const BOTH: [Player; 2] = [Player::X, Player::O];

    /// The other player.
    #[must_use]
    pub const fn opponent(self) -> Player {
        match self {
            Player::X => Player::O,
            Player::O => Player::X,
        }
    }

    /// Whose turn it is after `ply` moves, when X starts.
    pub(crate) const fn to_move_at(ply: usize) -> Player {
        if ply.is_multiple_of(2) { Player::X } else { Player::O }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Player::X => "X",
            Player::O => "O",
        })
    }
}

/// How the game stands on a valid board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, strum::VariantNames, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// There are moves left to make.
    Ongoing,
    /// The game is over, and X has won.
    XWon,
    /// The game is over, and O has won.
    OWon,
    /// The board is full, and nobody has a line.
    Draw,
}

impl Status {
    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }

    /// The status of a game that `winner` has won.
    pub const fn won_by(winner: Player) -> Status {
        match winner {
            Player::X => Status::XWon,
            Player::O => Status::OWon,
        }
    }

    /// Who has won, if anyone has.
    pub const fn winner(self) -> Option<Player> {
        match self {
            Status::XWon => Some(Player::X),
            Status::OWon => Some(Player::O),
            Status::Ongoing | Status::Draw => None,
        }
    }
}

/// How the game ends if both players play perfectly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, strum::VariantNames, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Value {
    /// X can force a win.
    XWins,
    /// O can force a win.
    OWins,
    /// Neither can.
    Draw,
}

impl Value {
    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }

    /// The value of a position in which `winner` can force a win.
    pub const fn win_for(winner: Player) -> Value {
        match winner {
            Player::X => Value::XWins,
            Player::O => Value::OWins,
        }
    }

    /// Who can force a win, if anyone can.
    pub const fn winner(self) -> Option<Player> {
        match self {
            Value::XWins => Some(Player::X),
            Value::OWins => Some(Player::O),
            Value::Draw => None,
        }
    }
}

/// Why a board or a list of moves cannot arise in a legal game. The first that applies is given.
#[non_exhaustive]
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    strum::VariantNames,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// A cell holds both marks, or a listed move lands on a taken cell.
    DoubleMark,
    /// A listed move is outside the board.
    OffBoard,
    /// With gravity, a listed move names a column that has no room.
    FullColumn,
    /// A listed move names the player who is not to move.
    OutOfTurn,
    /// X has more marks than alternating turns allow.
    TooManyX,
    /// O has more marks than alternating turns allow.
    TooManyO,
    /// With gravity, a mark stands above an empty cell.
    FloatingMark,
    /// Each player has a line.
    BothHaveLines,
    /// The player with a line did not move last, or a list of moves goes on after the end.
    PlayedAfterWin,
    /// The lines have no cell in common, so one was complete before the last move.
    LinesShareNoCell,
    /// With gravity, no order of drops builds the board.
    NoMoveOrder,
}

impl Reason {
    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }
}
