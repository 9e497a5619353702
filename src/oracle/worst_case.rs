//! What a policy can expect in one seat, against the replies that are worst for it.
//!
//! It can never expect more than perfect play gets. So only the positions in which it expects less are kept,
//! and they are found from the last ply back.

use super::policy::{Branch, Decision};
use super::{Oracle, OracleError};
use crate::game::{Player, Position, set_bits};

/// Sums of chances that differ by less are taken to be equal.
const ROUNDING: f64 = 1e-12;

/// A position in which the policy expects less than perfect play gets.
#[derive(Clone, Copy)]
pub(super) struct Shortfall {
    position: Position,
    expected: f64,
    /// A move, by either side, after which it expects no more.
    action: i32,
}

pub(super) struct WorstCase<'a> {
    oracle: &'a Oracle,
    seat: Player,
    /// By ply, and within that by position.
    shortfalls: Vec<Vec<Shortfall>>,
}

impl WorstCase<'_> {
    pub fn new(oracle: &Oracle, seat: Player) -> WorstCase<'_> {
        WorstCase { oracle, seat, shortfalls: vec![Vec::new(); oracle.game().cell_count() + 1] }
    }

    /// Takes in the positions of one ply, in ascending order and after all those of later plies.
    pub fn settle(&mut self, ply: usize, decisions: &[Decision]) -> Result<(), OracleError> {
        /// No search is needed here, whatever the table.
        const PART: usize = 4096;
        let geometry = self.oracle.geometry()?;
        let shortfall = |decision: &Decision| match Player::to_move_at(ply) == self.seat {
            true => self.by_own_moves(decision),
            false => self.by_replies(decision, geometry.playable(decision.position)),
        };
        let each =
            |_: &Oracle, _, part: &[Decision]| Ok(part.iter().filter_map(shortfall).collect::<Vec<_>>());
        let found = self.oracle.map_parts(decisions, PART, each)?;
        self.shortfalls[ply].extend(found.into_iter().flatten());
        Ok(())
    }

    fn by_own_moves(&self, &Decision { position, result, ref branches }: &Decision) -> Option<Shortfall> {
        let after = |branch: &Branch| {
            let later = branch.child.and_then(|child| self.at(child));
            later.map_or(branch.result.into(), |shortfall| shortfall.expected)
        };
        let expected = branches.iter().map(|branch| branch.chance * after(branch)).sum::<f64>().max(-1.0);
        if expected > f64::from(result) - ROUNDING {
            return None;
        }
        let no_better = branches.iter().filter(|branch| after(branch) < expected + ROUNDING / 2.0);
        let likeliest = no_better.max_by(|one, other| one.chance.total_cmp(&other.chance))?;
        Some(Shortfall { position, expected, action: likeliest.action })
    }

    fn by_replies(&self, &Decision { position, result, .. }: &Decision, legal: u64) -> Option<Shortfall> {
        let replies =
            set_bits(legal).filter_map(|cell| Some((cell, self.at(position.after(cell))?.expected)));
        let (cell, expected) = replies.min_by(|one, other| one.1.total_cmp(&other.1))?;
        let action = self.oracle.game().action_at(cell);
        (expected < f64::from(-result) - ROUNDING).then_some(Shortfall { position, expected, action })
    }

    fn at(&self, position: Position) -> Option<Shortfall> {
        let ply = &self.shortfalls[position.ply()];
        ply.binary_search_by_key(&position, |shortfall| shortfall.position).ok().map(|place| ply[place])
    }

    /// What it expects from the empty board, if that is less than perfect play gets.
    pub fn expected(&self) -> Option<f64> {
        self.at(Position::default()).map(|shortfall| shortfall.expected)
    }

    /// The start of a game that the policy may play, after which perfect play gets it no more than it expects.
    pub fn line(&self) -> Result<Vec<i32>, OracleError> {
        let (mut actions, mut next) = (Vec::new(), Some(Position::default()));
        while let Some(Shortfall { position, action, .. }) = next.and_then(|position| self.at(position)) {
            actions.push(action);
            next = self.oracle.after(position, action)?;
        }
        Ok(actions)
    }
}
