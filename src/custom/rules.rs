//! What the user writes.

use serde::Serialize;

/// The most moves that one state may have.
pub const MAX_MOVES: usize = 1 << 16;

/// The longest name that a game may have, in bytes.
pub const MAX_NAME_BYTES: usize = 1000;

/// How a game ends for the player to move. A better outcome is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// The other player wins.
    Loss,
    /// Nobody wins, or play never ends.
    Draw,
    /// The player to move wins.
    Win,
}

impl Outcome {
    /// 1 for a win, -1 for a loss, and 0 for a draw.
    #[inline(always)]
    pub fn sign(self) -> i32 {
        self as i32 - 1
    }
}

/// A game for two players, with no chance and nothing hidden.
///
/// A *state* is all that matters for the rest of the game, packed into 64 bits. Results are those of the player to
/// move, so solving needs no mark of whose turn it is. A table that validates positions does need one, unless the
/// rest of the state shows the turn. Play may return to an earlier state, and play that never ends is a draw.
///
/// The methods are called many times and from several threads. Each must give the same answer every time. In a
/// large game, mark them `#[inline(always)]`. They are then compiled for the newest instructions that the processor
/// has, and a `result` or `canonical` without loops or tables runs on several states at once.
pub trait Rules: Sync {
    /// What tells the moves of a state apart, such as a cell.
    type Action;

    /// The name that a saved table bears. Put any parameters of the rules in it.
    fn name(&self) -> String;

    /// The state in which play starts.
    fn start(&self) -> u64;

    /// Calls `play` with each legal move of an unfinished state, and the state that it leads to.
    ///
    /// There must be at least one. A player who has to pass makes a move that only passes the turn.
    fn moves(&self, state: u64, play: impl FnMut(Self::Action, u64));

    /// How the game has ended for the player who would move next, or `None` if it goes on.
    ///
    /// If the last move won the game and passed the turn, that is a [`Loss`](Outcome::Loss).
    fn result(&self, state: u64) -> Option<Outcome>;

    /// The margin by which the player who would move next has won a `finished` state, or if negative lost it.
    ///
    /// Its sign must agree with [`result`](Self::result). Perfect play takes the best margin first.
    #[inline(always)]
    fn score(&self, finished: u64) -> i32 {
        self.result(finished).map_or(0, Outcome::sign)
    }

    /// Whether the move from `state` to `child` keeps the turn, so that the same player moves again.
    #[inline(always)]
    #[expect(unused_variables, reason = "the names are for those who implement it")]
    fn moves_again(&self, state: u64, child: u64) -> bool {
        false
    }

    /// The *representative* of a state: the one that stands for all that are symmetric to it, such as the least
    /// of them. A table keeps only representatives, and still answers for every state.
    ///
    /// Symmetric states must have the same result and score, and their moves must lead to the same
    /// representatives.
    #[inline(always)]
    fn canonical(&self, state: u64) -> u64 {
        state
    }
}

/// The states that the moves of `state` lead to.
pub(super) fn successors(rules: &impl Rules, state: u64) -> Vec<u64> {
    let mut states = Vec::new();
    rules.moves(state, |_, child| states.push(child));
    states
}
