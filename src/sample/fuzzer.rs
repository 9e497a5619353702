//! Boards that put a checker to the test. Random ones would nearly all fail on their counts.

use fastrand::Rng;

use super::playout::{careful_move, play};
use crate::game::{Board, Cell, Game, Player, Position};

/// How many random moves a careful player tries before settling for one that completes a line.
const CAREFUL_TRIES: usize = 12;

/// An endless, seeded supply of boards, with repeats.
pub struct Fuzzer {
    game: Game,
    rng: Rng,
}

impl Fuzzer {
    pub fn new(game: Game, seed: u64) -> Fuzzer {
        Fuzzer { game, rng: Rng::with_seed(seed) }
    }

    pub fn board(&mut self) -> Board {
        match self.rng.u8(..32) {
            0..12 => self.played(),
            12..24 => {
                let played = self.played();
                self.near_miss(played)
            }
            24..30 => self.planted(),
            30 => self.tiled(),
            _ => self.scattered(),
        }
    }

    /// A legal game, played to its end or stopped on the way. Careful players reach full boards.
    fn played(&mut self) -> Board {
        let cells = self.game.cell_count();
        let plies = match self.rng.u8(..8) {
            0 => self.rng.usize(..=cells.min(6)),
            1..4 => self.rng.usize(..=cells),
            _ => cells,
        };
        let tries = if self.rng.bool() { CAREFUL_TRIES } else { 1 };
        play(self.game, plies, |played| careful_move(played, tries, &mut self.rng)).board().clone()
    }

    /// `board`, after a mutation or two.
    fn near_miss(&mut self, mut board: Board) -> Board {
        for _ in 0..self.rng.u8(1..=2) {
            let (one, other) = (self.marked_index(&board), self.any_index());
            let (mark, other_mark) = (board.at(one), board.at(other));
            match self.rng.u8(..8) {
                0 => board.set_at(one, None),
                1 => board.set_at(one, mark.map(Player::opponent)),
                2 => board = board.with_colours_swapped(),
                3..6 => {
                    let next = Player::to_move_at(board.ply());
                    self.add_mark(&mut board, next);
                }
                _ => {
                    let other = if other_mark.is_some() { other } else { self.marked_index(&board) };
                    board.set_at(one, board.at(other));
                    board.set_at(other, mark);
                }
            }
        }
        board
    }

    /// One line or two, and enough other marks to make the counts fit. Play seldom gets there if K is large.
    pub fn planted(&mut self) -> Board {
        let mut board = Board::empty(self.game);
        for _ in 0..self.rng.u8(1..=3).min(2) {
            let player = self.any_player();
            for index in self.line().unwrap_or_default() {
                board.set_at(index, Some(player));
            }
        }
        let lead = self.rng.usize(..=1);
        let behind = |board: &Board| match board.count(Player::X).cmp(&(board.count(Player::O) + lead)) {
            std::cmp::Ordering::Less => Some(Player::X),
            std::cmp::Ordering::Equal => None,
            std::cmp::Ordering::Greater => Some(Player::O),
        };
        if self.game.has_gravity() {
            for below in self.game.cols()..self.game.cell_count() {
                if board.at(below).is_none() && board.at(below - self.game.cols()).is_some() {
                    let player = behind(&board).filter(|_| self.rng.u8(..4) > 0);
                    board.set_at(below, Some(player.unwrap_or_else(|| self.any_player())));
                }
            }
        }
        for _ in 0..self.rng.u8(..3) {
            let player = self.any_player();
            self.add_mark(&mut board, player);
        }
        while behind(&board).is_some_and(|player| self.add_mark(&mut board, player)) {}
        board
    }

    /// A full board in a pattern with short runs, such as `XXOO/OOXX`: the only way to a draw if K is small.
    pub fn tiled(&mut self) -> Board {
        let (down, right) = [(2, 1), (1, 2), (2, 2)][self.rng.usize(..3)];
        let shift = self.rng.usize(..4);
        let mark =
            |cell: Cell| Some(Player::to_move_at((down * cell.row() + right * cell.col() + shift) / 2));
        Board::from_cells(self.game, self.game.cells().map(mark)).expect("there is a mark for each cell")
    }

    /// Marks anywhere, gravity or not: half of the time by turns, so that the counts are close.
    fn scattered(&mut self) -> Board {
        let mut board = Board::empty(self.game);
        let by_turns = self.rng.bool();
        let most = if self.rng.bool() { self.game.cell_count() } else { 3 };
        for ply in 0..self.rng.usize(1..=most) {
            let player = if by_turns { Player::to_move_at(ply) } else { self.any_player() };
            board.set_at(self.any_index(), Some(player));
        }
        board
    }

    /// The places of a random line, if the game has one in the direction drawn.
    fn line(&mut self) -> Option<Vec<usize>> {
        let (rows, cols, span) = (self.game.rows(), self.game.cols(), self.game.k() - 1);
        let (down, right, is_mirrored) =
            [(0, 1, false), (1, 0, false), (1, 1, false), (1, 1, true)][self.rng.usize(..4)];
        let (last_top, last_left) = (rows.checked_sub(down * span + 1)?, cols.checked_sub(right * span + 1)?);
        // With gravity a low line needs few marks beneath it.
        let is_low = self.game.has_gravity() && self.rng.bool();
        let top = if is_low { last_top } else { self.rng.usize(..=last_top) };
        let left = self.rng.usize(..=last_left);
        let place = |step: usize| {
            let across = if is_mirrored { span - step } else { step };
            (top + down * step) * cols + left + right * across
        };
        Some((0..=span).map(place).collect())
    }

    /// Puts a mark where one could be played, unless the board is full.
    fn add_mark(&mut self, board: &mut Board, player: Player) -> bool {
        let (cells, cols) = (self.game.cell_count(), self.game.cols());
        let Some(mut index) = self.index_where(|index| board.at(index).is_none()) else { return false };
        while self.game.has_gravity() && index + cols < cells && board.at(index + cols).is_none() {
            index += cols;
        }
        board.set_at(index, Some(player));
        true
    }

    fn marked_index(&mut self, board: &Board) -> usize {
        self.index_where(|index| board.at(index).is_some()).unwrap_or_default()
    }

    /// A random place that passes `test`, if any does.
    fn index_where(&mut self, test: impl Fn(usize) -> bool) -> Option<usize> {
        let cells = self.game.cell_count();
        let guesses = std::iter::repeat_with(|| self.any_index()).take(cells.min(Position::MAX_CELLS));
        guesses.chain(0..cells).find(|&index| test(index))
    }

    fn any_index(&mut self) -> usize {
        self.rng.usize(..self.game.cell_count())
    }

    fn any_player(&mut self) -> Player {
        if self.rng.bool() { Player::X } else { Player::O }
    }
}
