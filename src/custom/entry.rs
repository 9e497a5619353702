//! What perfect play makes of a state: as it is stored, and as the solver compares it.

use std::fmt;
use std::ops::Neg;

use super::{Outcome, Rules};

/// The result of a reachable state under perfect play, for the player to move.
// The low half is 0 for a draw in a game that goes on, and 1 for one that is over. It is 2 + 2d for a loss in d
// moves, and 3 + 2d for a win. The high half is what the margin has above 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entry(pub(super) u64);

impl Entry {
    /// Whether that player wins, loses or draws.
    #[inline]
    pub fn value(self) -> Outcome {
        match self.0 as u32 {
            0 | 1 => Outcome::Draw,
            code if code.is_multiple_of(2) => Outcome::Loss,
            _ => Outcome::Win,
        }
    }

    /// The margin by which that player wins, or if negative loses. Without margins it is 1, 0 or -1.
    #[inline]
    pub fn score(self) -> i32 {
        ((self.0 >> 32) as i32).wrapping_add(1).wrapping_mul(self.value().sign())
    }

    /// The moves of both players until the game ends with that score, if the winner hurries and the loser delays.
    /// A draw has none.
    #[inline]
    pub fn plies(self) -> Option<u32> {
        (self.0 as u32 / 2).checked_sub(1)
    }

    /// Whether the game is over.
    #[inline]
    pub fn is_finished(self) -> bool {
        matches!(self.0 as u32, 1..=3)
    }

    #[inline(always)]
    pub(super) fn finished(worth: Worth) -> Entry {
        Entry(Entry::unfinished(worth).0.max(1))
    }

    #[inline(always)]
    pub(super) fn unfinished(worth: Worth) -> Entry {
        let level = worth.0.unsigned_abs();
        let (above_one, plies) = (level.wrapping_sub(1) >> 32, (level as u32).wrapping_neg());
        let code = 2 + 2 * u64::from(plies) + u64::from(worth.0 > 0);
        Entry(if level == 0 { 0 } else { above_one << 32 | code })
    }

    pub(super) fn worth(self) -> Worth {
        Worth(
            Worth::finished(self.score())
                .0
                .wrapping_sub(i64::from(self.plies().unwrap_or(0)) * i64::from(self.value().sign())),
        )
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("score", &self.score()).field("plies", &self.plies()).finish()
    }
}

/// A result as a number that is greater if the player to move prefers it. The score counts 2^32 times, and each
/// move until the end brings the number one nearer to zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Worth(i64);

impl Worth {
    pub const DRAW: Worth = Worth(0);
    /// Less than any result.
    pub const UNKNOWN: Worth = Worth(i64::MIN);
    /// That of a finished state whose score does not suit its result.
    pub const CONTRADICTORY: Worth = Worth(i64::MIN + 1);

    #[inline(always)]
    pub fn finished(score: i32) -> Worth {
        Worth(i64::from(score) << 32)
    }

    /// That of a finished state. Any other is unknown.
    #[inline(always)]
    pub fn by_rules(rules: &impl Rules, state: u64) -> Worth {
        let Some(result) = rules.result(state) else { return Worth::UNKNOWN };
        let score = rules.score(state);
        let is_sound = (score.clamp(-1, 1) == result.sign()) & (score != i32::MIN);
        if is_sound { Worth::finished(score) } else { Worth::CONTRADICTORY }
    }

    /// The worth of a move that leads to a state of this worth.
    #[inline(always)]
    pub fn before(self, keeps_turn: bool) -> Worth {
        let later = Worth(self.0 - self.0.clamp(-1, 1));
        let known = if keeps_turn { later } else { -later };
        if self == Worth::UNKNOWN { self } else { known }
    }

    /// The worth for the winner. What is unknown stays so.
    #[inline(always)]
    pub fn level(self) -> Worth {
        Worth(self.0.wrapping_abs())
    }
}

impl Neg for Worth {
    type Output = Worth;

    #[inline(always)]
    fn neg(self) -> Worth {
        Worth(-self.0)
    }
}
