//! One pass over the moves of the unsolved states. It counts their hopes, and lists the moves between them.

use rayon::prelude::*;

use super::batch::{Batch, extend_if, map, vectorised};
use super::graph::{MoveList, PARENTS_AT_ONCE};
use super::index::Index;
use super::ledger::{Agenda, Ledger};
use super::run::Run;
use crate::custom::entry::Worth;
use crate::custom::{Error, Rules};

const ROUND_JOBS: usize = 64;
/// A job hands over its moves when it has this many.
const JOB_MOVES: usize = 1 << 18;

pub struct Scan<'a, 'list, R> {
    pub rules: &'a R,
    pub index: &'a Index,
    pub list: &'a MoveList<'list>,
    /// The worth of the unfinished states that are not open.
    pub quickest: Worth,
}

impl<R: Rules> Scan<'_, '_, R> {
    /// Gives what the moves to solved states will bring about.
    pub fn run(&self, ledger: &mut Ledger, run: &mut Run) -> Result<Agenda, Error> {
        let mut agenda = Agenda::new();
        let firsts: Vec<_> = (0..self.index.states().len()).step_by(PARENTS_AT_ONCE).collect();
        for firsts in firsts.chunks(ROUND_JOBS) {
            let job = |&first| {
                vectorised(
                    #[inline(always)]
                    || self.job(first, ledger),
                )
            };
            for (&first, done) in
                firsts.iter().zip(firsts.par_iter().with_max_len(1).map(job).collect::<Vec<_>>())
            {
                let (hopes, events) = done?;
                ledger.set_hopes(first, hopes);
                events
                    .into_iter()
                    .for_each(|(level, events)| agenda.entry(level).or_default().extend(events));
            }
            run.report()?;
        }
        Ok(agenda)
    }

    /// The hopes and the events of some states from `first` on.
    #[inline(always)]
    fn job(&self, first: usize, ledger: &Ledger) -> Result<(Vec<u32>, Agenda), Error> {
        let all = self.index.states();
        let numbers = first..all.len().min(first + PARENTS_AT_ONCE);
        let unsolved: Vec<_> = numbers.filter(|&number| ledger.worth(number) == Worth::UNKNOWN).collect();
        let states: Vec<_> = unsolved.iter().map(|&number| all[number]).collect();
        let (mut states, mut unsolved) = (&states[..], unsolved.into_iter());
        let (mut batch, mut moves, mut agenda) = (Batch::default(), Vec::new(), Agenda::new());
        let mut all_hopes = Vec::with_capacity(states.len());
        while !states.is_empty() {
            let parents = batch.fill(self.rules, &mut states)?;
            let (worths, children) = self.look_up(&batch, ledger);
            let mut packed = vec![0; worths.len()];
            for ((&parent, span), number) in parents.iter().zip(batch.spans()).zip(&mut unsolved) {
                let (mut best, mut hopes) = (Worth::UNKNOWN, 0);
                for at in span {
                    let keeps_turn = self.rules.moves_again(parent, batch.children[at]);
                    best = best.max(worths[at].before(keeps_turn));
                    hopes += u32::from(worths[at] == Worth::UNKNOWN);
                    packed[at] = MoveList::pack(children[at], number - first, keeps_turn);
                }
                // The best of the known moves stands for them all. It is no hope if any other must be as good.
                let is_hope = hopes == 0 || best > ledger.level().before(false);
                all_hopes.push(hopes + u32::from(is_hope));
                if is_hope && best != Worth::DRAW {
                    agenda
                        .entry(best.level())
                        .or_default()
                        .push(2 * number as u32 + u32::from(best > Worth::DRAW));
                }
            }
            extend_if(&mut moves, &packed, |at| worths[at] == Worth::UNKNOWN);
            if moves.len() >= JOB_MOVES || states.is_empty() {
                self.list.add(first, &moves);
                moves.clear();
            }
        }
        Ok((all_hopes, agenda))
    }

    /// The worth of each child as far as it is known, and the numbers of those that are open.
    #[inline(always)]
    fn look_up(&self, batch: &Batch, ledger: &Ledger) -> (Vec<Worth>, Vec<u32>) {
        let (mut worths, mut places) = (batch.worths(self.rules), Vec::new());
        let all_places: Vec<_> = (0..worths.len() as u64).collect();
        extend_if(&mut places, &all_places, |at| worths[at] == Worth::UNKNOWN);
        let unfinished = map(&places, |at| batch.children[at as usize]);
        let representatives = map(
            &unfinished,
            #[inline(always)]
            |child| self.rules.canonical(child),
        );
        let (ranks, open) = (self.index.ranks(&representatives), self.index.states());
        let mut numbers = vec![0; worths.len()];
        for ((&at, &state), &rank) in places.iter().zip(&representatives).zip(&ranks) {
            let is_open = open.get(rank as usize) == Some(&state);
            let worth = ledger.worth(rank as usize);
            worths[at as usize] = std::hint::select_unpredictable(is_open, worth, self.quickest);
            numbers[at as usize] = rank;
        }
        (worths, numbers)
    }
}
