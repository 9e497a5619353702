//! Counts disagreements by cause, in any order and with the same result.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::plan::MAX_FAILURES;
use super::report::{Group, Kind, Report, Subject};
use crate::game::{Board, Claim, Verdict};

/// The cause of a failure in which the code under audit broke down.
pub(crate) const CRASH: &str = "crash";

/// Why an audit of a function leaves the rest of its boards untried.
pub(super) enum EarlyEnd<E> {
    TooManyFailures,
    Error(E),
}

/// A report in the making.
#[derive(Debug)]
pub(crate) struct Disagreements<S = Board> {
    /// Those that were asked about, whether or not they could be judged.
    pub boards: u64,
    /// The ply of each that could not.
    pub left_out: Vec<usize>,
    pub groups: Vec<Group<S>>,
    /// Whether a failure was of a kind after which nothing more is tried.
    pub is_given_up: bool,
}

impl<S> Default for Disagreements<S> {
    fn default() -> Self {
        Disagreements { boards: 0, left_out: Vec::new(), groups: Vec::new(), is_given_up: false }
    }
}

impl Disagreements {
    /// Records `claim` if it is untrue. `words` gives the right answer and the one given.
    #[inline]
    pub fn judge(
        &mut self,
        board: &Board,
        truth: Verdict,
        claim: Claim,
        words: impl FnOnce() -> [String; 2],
    ) {
        if claim.fits(truth) {
            return;
        }
        let is_refusal = matches!(claim, Claim::Invalid | Claim::Because(_));
        let kind = match truth {
            Verdict::Invalid(_) if !is_refusal => Kind::FalseAccept,
            Verdict::Valid { .. } if is_refusal => Kind::FalseReject,
            _ => Kind::WrongResult,
        };
        self.record(kind, truth.name(), board, words);
    }
}

impl<S: Subject> Disagreements<S> {
    /// Adds `board` to its group. Only if it becomes the example is `words` called, and the group returned.
    #[cold]
    pub fn record(
        &mut self,
        kind: Kind,
        cause: &'static str,
        board: &S,
        words: impl FnOnce() -> [String; 2],
    ) -> Option<&mut Group<S>> {
        self.add(kind, cause, 1, board, || {
            let [expected, got] = words();
            Group {
                kind,
                cause,
                count: 0,
                example: board.clone(),
                expected,
                got,
                reproduce: None,
                actions: None,
                note: None,
            }
        })
    }

    fn add(
        &mut self,
        kind: Kind,
        cause: &str,
        count: u64,
        example: &S,
        group: impl FnOnce() -> Group<S>,
    ) -> Option<&mut Group<S>> {
        let Some(index) = self.groups.iter().position(|it| it.kind == kind && it.cause == cause) else {
            self.groups.push(Group { count, ..group() });
            return self.groups.last_mut();
        };
        let known = &mut self.groups[index];
        known.count += count;
        example.simplest_first(&known.example).is_lt().then(|| {
            *known = Group { count: known.count, ..group() };
            known
        })
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.boards += other.boards;
        self.left_out.extend(other.left_out);
        self.is_given_up |= other.is_given_up;
        for group in other.groups {
            self.add(group.kind, group.cause, group.count, &group.example.clone(), || group);
        }
        self
    }

    pub fn count(&self, kind: Kind) -> u64 {
        self.groups.iter().filter(|group| group.kind == kind).map(|group| group.count).sum()
    }

    /// Is asked before each further board.
    pub(super) fn may_go_on<E>(&self) -> Result<(), EarlyEnd<E>> {
        if self.count(Kind::Failure) < MAX_FAILURES { Ok(()) } else { Err(EarlyEnd::TooManyFailures) }
    }

    /// The report of an audit that has `ended` so, unless that was with an error.
    pub(super) fn report_after<G, E>(
        self,
        ended: Result<(), EarlyEnd<E>>,
        game: G,
        seed: Option<u64>,
    ) -> Result<Report<G, S>, E> {
        match ended {
            Err(EarlyEnd::Error(error)) => Err(error),
            _ => Ok(self.into_report(game, seed, ended.is_err())),
        }
    }

    /// The report on these boards, which are a sample if there is a `seed`.
    pub fn into_report<G>(mut self, game: G, seed: Option<u64>, stopped_early: bool) -> Report<G, S> {
        self.groups.sort_by_key(|group| (group.kind, Reverse(group.count), group.cause));
        Report {
            game,
            boards: self.boards - self.left_out.len() as u64,
            left_out: self.left_out.len() as u64,
            left_out_plies: BTreeSet::from_iter(&self.left_out).into_iter().copied().collect(),
            exhaustive: seed.is_none() && !stopped_early && self.left_out.is_empty(),
            seed,
            stopped_early,
            false_accepts: self.count(Kind::FalseAccept),
            false_rejects: self.count(Kind::FalseReject),
            wrong_results: self.count(Kind::WrongResult),
            failures: self.count(Kind::Failure),
            slower: self.groups.pop_if(|group| group.kind == Kind::SlowerMove),
            groups: self.groups,
        }
    }
}
