//! A game that reaches a state. A table has no moves backwards, so the game is explored again as far as needed.

use rayon::prelude::*;

use super::batch::{Batch, map, vectorised};
use super::block::Block;
use super::explore::Explorer;
use super::run::Run;
use crate::custom::rules::successors;
use crate::custom::{Error, Rules};

/// What has been explored for earlier witnesses.
#[derive(Default)]
pub struct Witnesses {
    explorer: Option<(Explorer, Run<'static>)>,
    /// The states of each round. All but the start have a parent in an earlier one.
    rounds: Vec<Vec<Block>>,
}

impl Witnesses {
    /// The actions from the start to `state`, or else to one that is symmetric to it, if play reaches any.
    pub fn find<R: Rules>(&mut self, rules: &R, state: u64) -> Result<Option<Vec<R::Action>>, Error> {
        let Some(path) = self.path_to(rules, rules.canonical(state))? else { return Ok(None) };
        // Each step keeps all the images that play can be in, with the place of the parent and of the move.
        let mut steps = vec![vec![(rules.start(), 0, 0)]];
        for &representative in &path[1..] {
            let mut images = Vec::new();
            for (parent, &(image, ..)) in steps[steps.len() - 1].iter().enumerate() {
                let moves = successors(rules, image).into_iter().zip(0..);
                let fitting = moves.filter(|&(child, _)| rules.canonical(child) == representative);
                images.extend(fitting.map(|(child, place)| (child, parent, place)));
            }
            images.sort_unstable();
            images.dedup_by_key(|image| image.0);
            steps.push(images);
        }
        let mut at = steps[steps.len() - 1].iter().position(|image| image.0 == state).unwrap_or(0);
        let mut actions = Vec::new();
        for step in steps.windows(2).rev() {
            let &(_, parent, place) = step[1].get(at).ok_or(Error::Unsteady(state))?;
            let mut moves = Vec::new();
            rules.moves(step[0][parent].0, |action, _| moves.push(action));
            actions.extend(moves.into_iter().nth(place));
            at = parent;
        }
        actions.reverse();
        Ok(Some(actions))
    }

    /// The representatives from that of the start to `target`.
    fn path_to(&mut self, rules: &impl Rules, target: u64) -> Result<Option<Vec<u64>>, Error> {
        let (start, mut path, mut seen) = (rules.canonical(rules.start()), vec![target], 0);
        while target != start && path.len() == 1 {
            if seen == self.rounds.len() {
                self.explore(rules)?;
            }
            if self.rounds[seen].is_empty() {
                return Ok(None);
            }
            path.extend(parent_in(rules, &self.rounds[seen], target));
            seen += 1;
        }
        for round in self.rounds[..seen.saturating_sub(1)].iter().rev() {
            path.extend(parent_in(rules, round, path[path.len() - 1]));
        }
        path.reverse();
        Ok(Some(path))
    }

    fn explore(&mut self, rules: &impl Rules) -> Result<(), Error> {
        let (explorer, run) = match &mut self.explorer {
            Some(begun) => begun,
            none => {
                let mut run = Run::new(rayon::current_num_threads(), None);
                none.insert((Explorer::new(rules, &mut run)?, run))
            }
        };
        self.rounds.push(explorer.round(rules, run)?);
        Ok(())
    }
}

fn parent_in(rules: &impl Rules, blocks: &[Block], child: u64) -> Option<u64> {
    blocks.par_iter().with_min_len(64).find_map_first(|block| {
        let (states, mut batch) = (block.unpack(), Batch::default());
        let mut states = &states[..block.len()];
        vectorised(
            #[inline(always)]
            || {
                while !states.is_empty() {
                    let parents = batch.fill(rules, &mut states).ok()?;
                    let children = map(
                        &batch.children,
                        #[inline(always)]
                        |child| rules.canonical(child),
                    );
                    if let Some(at) = children.iter().position(|&other| other == child) {
                        return batch.spans().position(|span| span.contains(&at)).map(|at| parents[at]);
                    }
                }
                None
            },
        )
    })
}
