//! How the first records of an input fare in one reading.

use std::fmt::Display;

use crate::game::Player;
use crate::hint::Setting;
use crate::notation::{InputEntry, ParseError};
use crate::reader::reading::{Flag, Reading};
use crate::reader::sniff::moves::Counting;
use crate::reader::sniff::rivals;
use crate::rules;

/// The counts of one reading, and what else they suggest.
#[derive(Debug, Default)]
pub struct Trial {
    pub reading: Reading,
    /// Whether it only matters if it is flawless, so that it may end at its first flaw.
    pub is_brief: bool,
    /// Whether the sample ends only because its pipe fell silent.
    #[cfg(feature = "cli")]
    pub is_awaited: bool,
    pub(super) records: u64,
    /// Those that are unreadable, invalid or wrong.
    pub(super) bad: u64,
    pub(super) unreadable: u64,
    /// The moves that are not wrong, but are not the best either.
    pub slips: usize,
    /// The marks on the valid boards.
    pub(super) marks: usize,
    /// Why the first unreadable record is so, and whether a sound one with marks stands above it.
    pub(super) problem: Option<(String, bool)>,
    /// The flags to try next: those for an unreadable record, or else those for the others.
    pub(super) leads: Vec<Flag>,
    pub counting: Counting,
    /// What the labels were taken for.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command reads labels"))]
    pub usual_label: Option<&'static str>,
}

impl Trial {
    /// Counts an entry. Unless its labels say whether it `is_right`, it is right if it is valid.
    pub fn add(&mut self, entry: &Result<InputEntry, ParseError>, is_right: Option<bool>) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => return self.add_unreadable(error, error),
        };
        if self.leads.is_empty() && self.problem.is_none() && !matches!(entry, InputEntry::Moves(_)) {
            self.leads = rivals::of_board(&self.reading);
        }
        self.count_moves(entry);
        if !self.is_over() {
            let marks = marks_if_valid(&self.reading, entry);
            self.records += 1;
            self.marks += marks.unwrap_or(0);
            self.bad += u64::from(!is_right.unwrap_or(marks.is_some()));
        }
    }

    /// Notes how the moves of `entry` are numbered, if it is a game.
    pub fn count_moves(&mut self, entry: &InputEntry) {
        if let (InputEntry::Moves(moves), None) = (entry, self.reading.options.move_format) {
            moves.iter().for_each(|&listed| self.counting.add(self.reading.game, listed));
        }
    }

    /// Notes what else to try, if the records can be read and still go badly.
    pub fn suggest(&mut self, flags: Vec<Flag>) {
        self.leads.extend(flags.into_iter().filter(|_| self.problem.is_none()));
    }

    pub(super) fn add_unreadable(&mut self, problem: impl Display, error: &ParseError) {
        self.add_problem(problem, |reading| rivals::of_error(reading, error));
    }

    pub(super) fn add_problem(&mut self, problem: impl Display, leads: impl FnOnce(&Reading) -> Vec<Flag>) {
        if self.problem.is_none() {
            self.problem = Some((problem.to_string(), self.marks > 0 && self.bad == 0));
            self.leads.clear();
        }
        // The first few errors may be of different kinds, and the rest are more of the same.
        if self.unreadable < 8 {
            self.leads.extend(leads(&self.reading));
        }
        (self.records, self.bad, self.unreadable) = (self.records + 1, self.bad + 1, self.unreadable + 1);
    }

    /// Whether no further verdict matters.
    pub fn is_over(&self) -> bool {
        self.is_brief && self.bad > 0
    }

    pub(super) fn is_flawless(&self) -> bool {
        self.bad == 0 && !self.counting.is_in_doubt()
    }

    /// Whether a reading that is flawless has shown anything by it. Empty or invalid boards fit too many.
    pub(super) fn checks_something(&self) -> bool {
        // A column of ids could pass for games of a move or two.
        let is_id =
            self.reading.tries(Setting::MovesColumn).is_some() && self.marks < 2 * self.records as usize;
        // The size of a board speaks for itself.
        self.marks > 0 && !is_id || matches!(self.reading.tried[..], [(Setting::Game, _)])
    }
}

/// The number of marks on the board of `entry`, if that is valid or too hard to decide.
pub fn marks_if_valid(reading: &Reading, entry: &InputEntry) -> Option<usize> {
    let (marks, named) = match entry {
        InputEntry::Board(board) => (board.count(Player::X) + board.count(Player::O), None),
        InputEntry::Moves(moves) => (moves.len(), moves.first().and_then(|first| first.player)),
        InputEntry::DoubleMark { .. } => return None,
    };
    let by_turn = reading.to_move.map(|next| if marks.is_multiple_of(2) { next } else { next.opponent() });
    let usual = [by_turn.or(named).unwrap_or(Player::X)];
    let is_valid = |&first: &Player| match entry {
        _ if by_turn.is_some_and(|starter| starter != first) => false,
        InputEntry::Moves(moves) => rules::replay(reading.game, first, moves).illegal.is_none(),
        InputEntry::Board(board) => rules::check(board, first).ok().is_none_or(|it| it.status().is_some()),
        InputEntry::DoubleMark { .. } => false,
    };
    reading.first.unwrap_or(&usual).iter().any(is_valid).then_some(marks)
}
