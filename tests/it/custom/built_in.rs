//! Built-in games, written as `Rules` that share nothing with the main generator, against its tables.

use noughts::custom::{Generator, Outcome, Rules, Table};
use noughts::{Board, Game, Player, Referee, Value};

use crate::support::{every_board, fresh_table, game};

/// The high half of a state has the cells that are taken, and the low half those of X. So states with the same cells
/// lie close together, and pack well.
struct BuiltIn {
    game: Game,
    /// For each direction, the step from one cell of a line to the next, and the cells in which a line can start.
    lines: [(usize, u64); 4],
}

fn built_in(name: &str) -> BuiltIn {
    let (game, size) = (game(name), |size| size as i32);
    let [rows, cols, last] = [game.rows(), game.cols(), game.k() - 1].map(size);
    let lines = [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(down, right)| {
        let fits = |cell: &i32| {
            cell / cols + last * down < rows && (0..cols).contains(&(cell % cols + last * right))
        };
        ((down * cols + right) as usize, (0..rows * cols).filter(fits).map(|cell| 1 << cell).sum())
    });
    BuiltIn { game, lines }
}

fn mover(state: u64) -> Player {
    if (state >> 32).count_ones().is_multiple_of(2) { Player::X } else { Player::O }
}

/// The bits of a mark in the first cell.
fn mark(player: Player) -> u64 {
    1 << 32 | u64::from(player == Player::X)
}

/// The cells of X in the low half, and those of O in the high one.
fn sides(state: u64) -> u64 {
    state ^ state << 32
}

impl Rules for BuiltIn {
    type Action = usize;

    fn name(&self) -> String {
        self.game.to_string()
    }

    fn start(&self) -> u64 {
        0
    }

    #[inline(always)]
    fn moves(&self, state: u64, mut play: impl FnMut(usize, u64)) {
        let free = !(state >> 32) & ((1 << self.game.cell_count()) - 1);
        let mut cells = if self.game.has_gravity() { free & !(free >> self.game.cols()) } else { free };
        while cells != 0 {
            play(cells.trailing_zeros() as usize, state | mark(mover(state)) << cells.trailing_zeros());
            cells &= cells - 1;
        }
    }

    #[inline(always)]
    fn result(&self, state: u64) -> Option<Outcome> {
        let mut lines = 0;
        for (step, starts) in self.lines {
            lines |=
                (0..self.game.k()).fold(starts | starts << 32, |runs, at| runs & sides(state) >> (at * step));
        }
        if lines != 0 {
            return Some(if self.game.is_misere() { Outcome::Win } else { Outcome::Loss });
        }
        ((state >> 32).count_ones() as usize == self.game.cell_count()).then_some(Outcome::Draw)
    }
}

fn state_of(board: &Board) -> u64 {
    board.marks().enumerate().filter_map(|(cell, player)| Some(mark(player?) << cell)).sum()
}

fn board_of(name: &str, state: u64) -> Board {
    Board::from_bitboards(game(name), state & 0xffff_ffff, sides(state) >> 32).unwrap()
}

fn value_of(table: &Table<BuiltIn>, state: u64) -> Option<Value> {
    table.value(state).map(|outcome| match outcome {
        Outcome::Win => Value::win_for(mover(state)),
        Outcome::Loss => Value::win_for(mover(state).opponent()),
        Outcome::Draw => Value::Draw,
    })
}

#[test]
fn every_board_has_the_entry_of_the_bit_matrix() {
    for name in ["3x3k3", "3x3k3-misere", "3x4k3", "3x4k3-gravity", "4x3k3-gravity-misere", "1x7k2"] {
        let (table, matrix) = (Table::generate(built_in(name)).unwrap(), fresh_table(name));
        assert_eq!(table.stats().positions, matrix.stats().unwrap().positions, "{name}");
        for board in every_board(game(name)) {
            assert_eq!(value_of(&table, state_of(&board)), matrix.value(&board).unwrap(), "{name} {board}");
        }
    }
}

#[test]
fn distances_and_best_moves_are_the_referees() {
    for name in ["3x3k3", "3x4k3-gravity-misere"] {
        let (table, referee) = (Table::generate(built_in(name)).unwrap(), Referee::from(fresh_table(name)));
        for state in table.states() {
            let board = board_of(name, state);
            let play = referee.solve(&board).unwrap().play.unwrap();
            let plies = play.plies.filter(|_| play.value != Value::Draw).map(|plies| plies as u32);
            let cells: Vec<_> = game(name).cells().collect();
            let mut best: Vec<_> =
                play.best.iter().filter_map(|best| cells.iter().position(|it| it == best)).collect();
            best.sort_unstable();
            assert_eq!((table.plies(state), table.best(state).unwrap()), (plies, best), "{name} {board}");
        }
    }
}

/// A table of more than a million states is read page by page, and one that is larger than the cache even more so.
#[test]
fn a_table_of_many_pages_has_the_counts_and_values_of_the_built_in_one() {
    compare("4x4k4", 200_000_000);
}

#[test]
#[ignore = "takes minutes and 12 GB in a release build"]
fn large_gravity_game() {
    assert_eq!(compare("6x5k4-gravity", 12_000_000_000), 1_044_334_437);
}

/// Gives the number of positions.
fn compare(name: &str, memory: u64) -> u64 {
    let table = Generator::new(built_in(name)).memory(memory).generate().unwrap();
    let matrix = fresh_table(name);
    let (ours, theirs) = (table.stats(), matrix.stats().unwrap());
    assert_eq!((ours.positions, ours.finished.total()), (theirs.positions, theirs.finished.total()));
    assert_eq!(ours.finished.draws + ours.unfinished.draws, theirs.by_value.draw);
    let mut sample: Vec<_> = table.states().step_by(ours.positions as usize / 20_000).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut sample);
    for state in sample {
        // With the players exchanged, most are not reachable.
        for state in [state, state ^ state >> 32] {
            let board = board_of(name, state);
            assert_eq!(value_of(&table, state), matrix.value(&board).unwrap(), "{board}");
        }
    }
    ours.positions
}
