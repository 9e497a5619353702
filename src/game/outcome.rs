//! Players, and what can be said of a board: its status, its value, or the reason it cannot arise.

use std::fmt;

use serde::Serialize;

use crate::named::named_enum;

/// One of the two players. It prints as its mark, `X` or `O`, and is `"x"` or `"o"` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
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

named_enum! {
    /// How the game stands on a valid board.
    Status {
        /// There are moves left to make.
        Ongoing = "ongoing",
        /// The game is over, and X has won.
        XWon = "x-won",
        /// The game is over, and O has won.
        OWon = "o-won",
        /// The board is full, and nobody has a line.
        Draw = "draw",
    }
}

impl Status {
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

named_enum! {
    /// How the game ends if both players play perfectly.
    Value {
        /// X can force a win.
        XWins = "x-wins",
        /// O can force a win.
        OWins = "o-wins",
        /// Neither can.
        Draw = "draw",
    }
}

impl Value {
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

named_enum! {
    /// Why a board or a list of moves cannot arise in a legal game. The first that applies is given.
    #[derive(PartialOrd, Ord)]
    #[non_exhaustive]
    Reason {
        /// A cell holds both marks, or a listed move lands on a taken cell.
        DoubleMark = "double-mark",
        /// A listed move is outside the board, or in a full column.
        OffBoard = "off-board",
        /// A listed move names the player who is not to move.
        OutOfTurn = "out-of-turn",
        /// X has more marks than alternating turns allow.
        TooManyX = "too-many-x",
        /// O has more marks than alternating turns allow.
        TooManyO = "too-many-o",
        /// With gravity, a mark stands above an empty cell.
        FloatingMark = "floating-mark",
        /// Each player has a line.
        BothHaveLines = "both-have-lines",
        /// The player with a line did not move last, or a list of moves goes on after the end.
        PlayedAfterWin = "played-after-win",
        /// The lines have no cell in common, so one was complete before the last move.
        LinesShareNoCell = "lines-share-no-cell",
        /// With gravity, no order of drops builds the board.
        NoMoveOrder = "no-move-order",
    }
}
