//! The truth about a board, and what a checker or a label may claim of it.

use super::{Player, Reason, Status};

/// Whether a board can arise in a legal game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// It can.
    Valid {
        /// How the game stands.
        status: Status,
        /// Whose turn it is, unless the game is over.
        to_move: Option<Player>,
    },
    /// It cannot, and this is the first rule that it breaks.
    Invalid(Reason),
}

impl Verdict {
    /// The status of a valid board.
    pub fn status(self) -> Option<Status> {
        match self {
            Verdict::Valid { status, .. } => Some(status),
            Verdict::Invalid(_) => None,
        }
    }

    /// Whose turn it is on a valid board whose game goes on.
    pub fn to_move(self) -> Option<Player> {
        match self {
            Verdict::Valid { to_move, .. } => to_move,
            Verdict::Invalid(_) => None,
        }
    }

    /// Why an invalid board is so.
    pub fn reason(self) -> Option<Reason> {
        match self {
            Verdict::Valid { .. } => None,
            Verdict::Invalid(reason) => Some(reason),
        }
    }

    /// The status of a valid board, or the reason of an invalid one.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Valid { status, .. } => status.name(),
            Verdict::Invalid(reason) => reason.name(),
        }
    }
}

/// What is said of a board: a set of verdicts, since most answers say less than the whole truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the labels of a test file make some claims")
)]
pub enum Claim {
    /// It cannot arise.
    Invalid,
    /// It cannot, for one of these reasons.
    Because(&'static [Reason]),
    /// It can.
    Valid,
    /// The game stands so.
    Status(Status),
    /// The game goes on, with this player.
    ToMove(Player),
    /// One of the players has won.
    SomeoneWon,
    /// The game goes on, or is drawn.
    NoWinner,
    /// It is valid, and X has not won.
    XHasNotWon,
    /// It is invalid, or nobody has won.
    Unwon,
    /// It is invalid, or the game is over.
    NoTurn,
}

impl Claim {
    /// The answer of a checker that says only yes or no.
    #[inline]
    pub fn valid_if(valid: bool) -> Claim {
        if valid { Claim::Valid } else { Claim::Invalid }
    }

    /// Whether it is true of a board with this verdict.
    #[inline]
    pub fn fits(self, truth: Verdict) -> bool {
        let (status, winner) = (truth.status(), truth.status().and_then(Status::winner));
        match self {
            Claim::Invalid => status.is_none(),
            Claim::Because(reasons) => truth.reason().is_some_and(|reason| reasons.contains(&reason)),
            Claim::Valid => status.is_some(),
            Claim::Status(claimed) => status == Some(claimed),
            Claim::ToMove(player) => truth.to_move() == Some(player),
            Claim::SomeoneWon => winner.is_some(),
            Claim::NoWinner => status.is_some() && winner.is_none(),
            Claim::XHasNotWon => status.is_some() && winner != Some(Player::X),
            Claim::Unwon => winner.is_none(),
            Claim::NoTurn => status != Some(Status::Ongoing),
        }
    }

    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Claim::Invalid | Claim::Because(_) => "invalid",
            Claim::Valid => "valid",
            Claim::Status(status) => status.name(),
            Claim::ToMove(Player::X) => "x-to-move",
            Claim::ToMove(Player::O) => "o-to-move",
            Claim::SomeoneWon => "won",
            Claim::NoWinner | Claim::Unwon => "no-winner",
            Claim::XHasNotWon => "x-has-not-won",
            Claim::NoTurn => "no-turn",
        }
    }
}

/// All that a verdict says, but for its reason.
impl From<Verdict> for Claim {
    fn from(verdict: Verdict) -> Claim {
        match verdict {
            Verdict::Valid { to_move: Some(player), .. } => Claim::ToMove(player),
            Verdict::Valid { status, .. } => Claim::Status(status),
            Verdict::Invalid(_) => Claim::Invalid,
        }
    }
}
