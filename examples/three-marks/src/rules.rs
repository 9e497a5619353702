//! Tic-tac-toe with three marks each: a fourth mark removes the player's oldest.
//!
//! A state is seven hexadecimal digits. The first is 0 if X is to move, and 1 if O is. The next three are the cells
//! of X from 1 to 9, with the newest last and 0 for none. The last three are those of O.

use noughts::custom::{Outcome, Rules};

/// An octal digit is a row.
const LINES: [u64; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Where the digits of the player to move are, and those of the other.
pub fn places(state: u64) -> [u32; 2] {
    if state >> 24 == 0 { [12, 0] } else { [0, 12] }
}

/// The set of the cells in the three lowest digits.
pub fn cells(marks: u64) -> u64 {
    [0, 4, 8].into_iter().fold(0, |cells, shift| cells | 1 << (marks >> shift & 15) >> 1)
}

pub fn is_line(marks: u64) -> bool {
    LINES.contains(&cells(marks))
}

pub struct ThreeMarks;

impl Rules for ThreeMarks {
    /// A cell, from 1.
    type Action = u64;

    fn name(&self) -> String {
        "three marks each".into()
    }

    fn start(&self) -> u64 {
        0
    }

    fn moves(&self, state: u64, mut play: impl FnMut(u64, u64)) {
        let (taken, [place, _]) = (cells(state) | cells(state >> 12), places(state));
        let rest = (state ^ 1 << 24) & !(0xfff << place);
        for cell in (1..=9).filter(|cell| taken >> (cell - 1) & 1 == 0) {
            play(cell, rest | (state >> place << 4 & 0xfff | cell) << place);
        }
    }

    fn result(&self, state: u64) -> Option<Outcome> {
        is_line(state >> places(state)[1]).then_some(Outcome::Loss)
    }
}
