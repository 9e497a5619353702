//! Dobutsu shogi, on 4 rows and 3 columns, with the positions counted as Tanaka (2009) does.
//!
//! A state is five fields of 12 bits. Four are sets of cells, in which an octal digit is a row, and the lowest is
//! the opponent's home row. From the bottom up they are:
//!
//! - the cells of the player to move;
//! - the two hands, with two bits each for chicks, giraffes and elephants, and those of the player to move lowest;
//! - the chicks and hens;
//! - the pieces that step straight, which are giraffes, lions and hens;
//! - those that step diagonally, which are elephants and lions.

use noughts::custom::{Outcome, Rules};

const BOARD: u64 = 0o7777;
const FAR_ROW: u64 = 0o0007;
const HOME_ROW: u64 = 0o7000;
const LEFT: u64 = 0o1111;
const RIGHT: u64 = 0o4444;

const HANDS: u32 = 12;
const CHICK: u64 = 1 << 24;
const GIRAFFE: u64 = 1 << 36;
const ELEPHANT: u64 = 1 << 48;
const LION: u64 = GIRAFFE | ELEPHANT;
/// The first cell of each set.
const SETS: u64 = 1 | CHICK | LION;

pub struct Dobutsu;

impl Rules for Dobutsu {
    /// The cell that a piece leaves, and the one that it goes to. A chick, giraffe or elephant from the hand leaves
    /// 12, 13 or 14.
    type Action = (u32, u32);

    fn name(&self) -> String {
        "Dobutsu shogi".into()
    }

    fn start(&self) -> u64 {
        let side = |owner| {
            (ELEPHANT | owner) << 9 | (LION | owner) << 10 | (GIRAFFE | owner) << 11 | (CHICK | owner) << 7
        };
        side(1) | turned(side(1))
    }

    #[inline(always)]
    fn moves(&self, state: u64, mut play: impl FnMut(Self::Action, u64)) {
        // A move is made on the board as the opponent sees it, where the cells count from the other end.
        let (next, mine) = (turned(state), state & BOARD);
        let moved = |piece: u64, to: u32| piece << (11 - to);
        for from in cells(mine) {
            let piece = state >> from & (CHICK | LION);
            for to in cells(attacks(state, 1 << from) & !mine) {
                let hen = if piece == CHICK && FAR_ROW >> to & 1 == 1 { GIRAFFE } else { 0 };
                let taken = state >> to;
                // A hen goes back to being a chick.
                let held = if taken & CHICK != 0 { 1 } else { taken >> 34 & 0b100 | taken >> 44 & 0b1_0000 };
                let emptied = next & !moved(SETS, from) & !moved(SETS, to);
                play((from, to), emptied + moved(piece | hen, to) + (held << (HANDS + 6)));
            }
        }
        for (kind, piece) in (0..).zip([CHICK, GIRAFFE, ELEPHANT]) {
            let empty = if state >> (HANDS + 2 * kind) & 3 != 0 { BOARD & !occupied(state) } else { 0 };
            for to in cells(empty) {
                play((12 + kind, to), next + moved(piece, to) - (1 << (HANDS + 6 + 2 * kind)));
            }
        }
    }

    /// Whoever can take the lion has won. Whoever cannot has lost if it stands on their home row.
    #[inline(always)]
    fn result(&self, state: u64) -> Option<Outcome> {
        let lion = set(state, GIRAFFE) & set(state, ELEPHANT) & !state;
        if attacks(state, state & BOARD) & lion != 0 {
            Some(Outcome::Win)
        } else {
            (lion & HOME_ROW != 0).then_some(Outcome::Loss)
        }
    }

    #[inline(always)]
    fn canonical(&self, state: u64) -> u64 {
        state.min(mirrored(state))
    }
}

#[inline(always)]
fn set(state: u64, piece: u64) -> u64 {
    (state / piece) & BOARD
}

#[inline(always)]
fn occupied(state: u64) -> u64 {
    set(state, CHICK) | set(state, GIRAFFE) | set(state, ELEPHANT)
}

/// The cells that the `pieces` of the player to move can step to.
#[inline(always)]
fn attacks(state: u64, pieces: u64) -> u64 {
    let of_kind = |kind| set(state, kind) & pieces;
    let (chicks, straight, diagonal) = (of_kind(CHICK), of_kind(GIRAFFE), of_kind(ELEPHANT));
    let sideways = straight | (diagonal | chicks & straight) >> 3 | diagonal << 3 & BOARD;
    ((chicks | straight) >> 3 | straight << 3 | (sideways & !LEFT) >> 1 | (sideways & !RIGHT) << 1) & BOARD
}

/// Exchanges some `bits` with those that are `step` further on.
#[inline(always)]
fn exchange(state: u64, bits: u64, step: u32) -> u64 {
    let differing = (state ^ state >> step) & bits;
    state ^ differing ^ differing << step
}

#[inline(always)]
fn mirrored(state: u64) -> u64 {
    exchange(state, LEFT * SETS, 2)
}

/// The same position with the other player to move.
#[inline(always)]
fn turned(state: u64) -> u64 {
    let halves_exchanged = exchange(state ^ occupied(state), 0o0077 * (SETS | 1 << HANDS), 6);
    mirrored(exchange(halves_exchanged, 0o0707 * SETS, 3))
}

#[inline(always)]
fn cells(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        cell
    })
}
