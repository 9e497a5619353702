//! Games that beat a policy, where it cannot be asked about every position.

use std::cmp::{self, Ordering};

use fastrand::Rng;

use super::policy::Policy;
use super::{LOSS, Oracle, OracleError};
use crate::game::{Player, Position, set_bits};

/// The start of a game that the policy may play.
#[derive(Clone)]
pub(super) struct Line {
    pub actions: Vec<i32>,
    /// Where they lead, unless the last is illegal.
    end: Option<Position>,
    /// The result of perfect play from there, for the policy.
    pub result: i8,
    /// That the policy makes its moves of the line.
    chance: f64,
}

impl Line {
    /// Whether the policy loses whenever it meets these replies, provided that it does not draw at random.
    pub fn is_certain_loss(&self) -> bool {
        self.result == LOSS && self.chance >= 1.0
    }

    fn followed_by(&self, action: i32, end: Option<Position>) -> Line {
        Line { actions: [&self.actions[..], &[action]].concat(), end, ..*self }
    }

    /// The nearest to a loss comes first, and then the likeliest.
    fn promise(&self, other: &Line) -> Ordering {
        self.result.cmp(&other.result).then(other.chance.total_cmp(&self.chance))
    }
}

impl Oracle {
    /// The worst that a beam search finds for the policy in `seat`, where it could get `perfect`. It follows `width`
    /// lines, and asks `draws` times about each of their boards.
    pub(super) fn worst_line<E: From<OracleError>>(
        &self,
        policy: &mut Policy<E>,
        (seat, perfect): (Player, i8),
        width: usize,
        draws: usize,
    ) -> Result<Line, E> {
        let (geometry, mut rng) = (self.geometry().map_err(OracleError::from)?, Rng::with_seed(self.seed));
        let mut narrowed = |mut lines: Vec<Line>, width: usize| {
            // A lost position cannot get worse.
            lines.retain(|line| line.result > LOSS && line.end.is_some_and(|end| geometry.moves(end) != 0));
            lines.sort_by(|one, other| one.end.cmp(&other.end).then(one.promise(other)));
            lines.dedup_by_key(|line| line.end);
            rng.shuffle(&mut lines);
            lines.sort_by(Line::promise);
            lines.truncate(width);
            let ends = Vec::from_iter(lines.iter().filter_map(|line| line.end));
            (lines, ends)
        };
        let mut worst =
            Line { actions: Vec::new(), end: Some(Position::default()), result: perfect, chance: 1.0 };
        let mut lines = vec![worst.clone()];
        while !lines.is_empty() && !worst.is_certain_loss() {
            let (followed, ends) = narrowed(lines, width);
            lines = Vec::new();
            if ends.first().is_some_and(|end| end.to_move() == seat) {
                for (line, decision) in followed.iter().zip(policy.decisions(&ends, |_| draws)?) {
                    lines.extend(decision.branches.iter().map(|branch| Line {
                        result: branch.result,
                        chance: line.chance * branch.chance,
                        ..line.followed_by(branch.action, branch.child)
                    }));
                }
                worst = lines
                    .iter()
                    .fold(&worst, |one, other| cmp::min_by(one, other, |a, b| a.promise(b)))
                    .clone();
            } else {
                let replies = followed.iter().zip(ends).flat_map(|(line, end)| {
                    set_bits(geometry.playable(end))
                        .map(move |cell| line.followed_by(self.game().action_at(cell), Some(end.after(cell))))
                });
                // Each may take a search.
                let (replies, ends) = narrowed(replies.collect(), 2 * width);
                let results = self.map(&ends, |oracle, &end| Ok(oracle.result(end, seat)?))?;
                lines.extend(replies.into_iter().zip(results).map(|(line, result)| Line { result, ..line }));
            }
        }
        if worst.is_certain_loss() {
            self.confirm(policy, seat, &worst.actions)?;
        }
        Ok(worst)
    }

    /// Has the policy make its moves among `actions` again.
    fn confirm<E: From<OracleError>>(
        &self,
        policy: &mut Policy<E>,
        seat: Player,
        actions: &[i32],
    ) -> Result<(), E> {
        let mut position = Position::default();
        for &action in actions {
            if position.to_move() == seat && !policy.is_random() {
                policy.confirm(position, action)?;
            }
            position = self.after(position, action)?.unwrap_or(position);
        }
        Ok(())
    }

    /// The whole game that starts with `actions`. Once the harm is done, perfect replies make sure that it lasts.
    pub(super) fn played_out<E: From<OracleError>>(
        &self,
        policy: &mut Policy<E>,
        seat: Player,
        actions: Vec<i32>,
    ) -> Result<Vec<i32>, E> {
        let (geometry, mut given) = (self.geometry().map_err(OracleError::from)?, actions.into_iter());
        let (mut line, mut next) = (Vec::new(), Some(Position::default()));
        while let Some(position) = next.filter(|&position| geometry.moves(position) != 0) {
            let action = match given.next() {
                Some(action) => action,
                None if position.to_move() == seat => {
                    let branches = policy.decisions(&[position], |_| 1)?.remove(0).branches.into_iter();
                    let likeliest = branches.max_by(|one, other| one.chance.total_cmp(&other.chance));
                    likeliest.expect("the chances add up to 1").action
                }
                None => {
                    let best = self.label(&[self.board(position)])?.best;
                    best.iter().take_while(|&is_best| !is_best).count() as i32
                }
            };
            line.push(action);
            next = self.after(position, action)?;
        }
        Ok(line)
    }
}
