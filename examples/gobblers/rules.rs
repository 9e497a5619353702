//! Gobblet Gobblers: tic-tac-toe in which a piece may cover a smaller one, and may move again.
//!
//! A state is six sets of cells, of nine bits each. The first three hold the small, medium and large pieces of
//! the player to move, and the other three those of the opponent.

use noughts::custom::{Outcome, Rules};

const BOARD: u64 = 0o777;
const SIDE_BITS: u32 = 27;
const SIDE: u64 = (1 << SIDE_BITS) - 1;

/// Each player has two pieces in each of up to three `SIZES`. A piece on the board may be moved if `PIECES_MOVE`.
pub struct Gobblers<const SIZES: u32, const PIECES_MOVE: bool>;

impl<const SIZES: u32, const PIECES_MOVE: bool> Rules for Gobblers<SIZES, PIECES_MOVE> {
    /// The size of a piece, the cell that it leaves unless it is new, and the cell that it goes to.
    type Action = (u32, Option<u32>, u32);

    fn name(&self) -> String {
        format!("Gobblet Gobblers with {SIZES} sizes{}", if PIECES_MOVE { "" } else { " that stay put" })
    }

    fn start(&self) -> u64 {
        0
    }

    #[inline(always)]
    fn moves(&self, state: u64, mut play: impl FnMut(Self::Action, u64)) {
        let passed = state >> SIDE_BITS | (state & SIDE) << SIDE_BITS;
        let mut larger = 0;
        for size in (0..SIZES).rev() {
            let (mine, theirs) = (state >> (9 * size) & BOARD, passed >> (9 * size) & BOARD);
            let (free, piece) = (BOARD & !(larger | mine | theirs), 1 << (SIDE_BITS + 9 * size));
            if mine & mine.wrapping_sub(1) == 0 {
                cells(free).for_each(|to| play((size, None, to), passed | piece << to));
            }
            for from in cells(if PIECES_MOVE { mine & !larger } else { 0 }) {
                cells(free).for_each(|to| play((size, Some(from), to), passed ^ piece << from | piece << to));
            }
            larger |= mine | theirs;
        }
    }

    #[inline(always)]
    fn result(&self, state: u64) -> Option<Outcome> {
        let occupied = (state | state >> SIDE_BITS) & SIDE;
        let covered = occupied >> 9 | occupied >> 18;
        let seen = state & !(covered | covered << SIDE_BITS);
        let lines = lines(seen | seen >> 9 | seen >> 18);
        // Pieces that stay put may leave a player without a move.
        let can_place = |size: u32| {
            let (mine, taken) = (state >> (9 * size) & BOARD, (occupied | covered) >> (9 * size) & BOARD);
            size < SIZES && mine & mine.wrapping_sub(1) == 0 && taken != BOARD
        };
        // Whoever uncovers the opponent's line loses, even by a move that makes a line too.
        if lines & SIDE != 0 {
            Some(Outcome::Win)
        } else if lines != 0 {
            Some(Outcome::Loss)
        } else {
            (!(PIECES_MOVE || can_place(0) || can_place(1) || can_place(2))).then_some(Outcome::Draw)
        }
    }

    #[inline(always)]
    fn canonical(&self, state: u64) -> u64 {
        let least_reflection = |state| {
            let mirrored = exchange(state, 0o111, 2);
            state.min(mirrored).min(exchange(state, 0o007, 6)).min(exchange(mirrored, 0o007, 6))
        };
        let transposed = exchange(exchange(state, 0o042, 2), 0o004, 4);
        least_reflection(state).min(least_reflection(transposed))
    }
}

/// The first cell of each line in the first set of both players. An octal digit is a row.
#[inline(always)]
fn lines(cells: u64) -> u64 {
    let runs =
        |step: u32, firsts: u64| cells & cells >> step & cells >> (2 * step) & (firsts | firsts << SIDE_BITS);
    runs(1, 0o111) | runs(3, 0o007) | runs(4, 0o001) | runs(2, 0o004)
}

/// Exchanges some `cells` with those that are `step` further on, in all six sets at once.
#[inline(always)]
fn exchange(state: u64, cells: u64, step: u32) -> u64 {
    let differing = (state ^ state >> step) & (cells * 0o001_001_001_001_001_001);
    state ^ differing ^ differing << step
}

#[inline(always)]
fn cells(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        cell
    })
}
