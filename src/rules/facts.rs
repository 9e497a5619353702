//! What one scan of a board finds. Every checker is a few lines over these facts.

use super::lines::{Direction, Streak, long_runs, marked_cells};
use crate::game::{Board, Cell, Game, Player, Position, Status, set_bits};

/// The number of marks of each player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MarkCounts([usize; 2]);

impl MarkCounts {
    #[inline]
    pub fn on(board: &Board) -> MarkCounts {
        MarkCounts(match board.position() {
            Some(Position { x, o }) => [x.count_ones() as usize, o.count_ones() as usize],
            None => [board.count(Player::X), board.count(Player::O)],
        })
    }

    #[inline]
    pub fn of(self, player: Player) -> usize {
        self.0[player as usize]
    }

    #[inline]
    pub fn total(self) -> usize {
        self.0[0] + self.0[1]
    }

    /// Who has more marks than alternating turns allow, if anyone has.
    #[inline]
    pub fn surplus(self, first: Player) -> Option<Player> {
        match self.of(first).checked_sub(self.of(first.opponent())) {
            Some(0 | 1) => None,
            Some(_) => Some(first),
            None => Some(first.opponent()),
        }
    }

    /// Whose turn it would be, if the counts fit.
    #[inline]
    pub fn next_player(self, first: Player) -> Player {
        if self.total().is_multiple_of(2) { first } else { first.opponent() }
    }
}

/// All the lines of one player in one direction.
///
/// Only lines within one run can overlap, so the cells that they all share are the end of the first.
///
/// ```text
/// . X X X X .     K = 3: two lines
///   ^ ^^^
///   | shared = 2
///   first
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Parallels {
    /// Where the first line starts, in reading order.
    first: u16,
    /// How many cells lie on every line.
    shared: u16,
}

/// The counts, the floating marks and the lines of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Facts {
    pub game: Game,
    pub counts: MarkCounts,
    /// Whether the game has gravity and a mark defies it.
    pub has_floating_mark: bool,
    /// By player, then by direction.
    lines: [[Option<Parallels>; 4]; 2],
}

impl Facts {
    #[inline]
    pub fn of(board: &Board) -> Facts {
        Facts::with_counts(board, MarkCounts::on(board))
    }

    /// The facts of a board whose marks are already counted.
    #[inline]
    pub fn with_counts(board: &Board, counts: MarkCounts) -> Facts {
        match board.position() {
            Some(position) => Facts::by_shifting(board.game(), position, counts),
            None => Facts::by_walking(board),
        }
    }

    /// The plain scan, for a board of any size.
    pub fn by_walking(board: &Board) -> Facts {
        let game = board.game();
        let mut lines = [[None::<Parallels>; 4]; 2];
        for run in long_runs(board) {
            let first = index_of(game, run.start) as u16;
            let shared = (2 * game.k()).saturating_sub(run.length) as u16;
            let found = &mut lines[run.player as usize][run.direction as usize];
            *found =
                Some(found.map_or(Parallels { first, shared }, |earlier| Parallels { shared: 0, ..earlier }));
        }
        let has_floating_mark = floating_marks(board).next().is_some();
        Facts { game, counts: MarkCounts::on(board), has_floating_mark, lines }
    }

    /// The scan of up to 64 cells at once.
    #[inline]
    fn by_shifting(game: Game, position: Position, counts: MarkCounts) -> Facts {
        let mut lines = [[None; 4]; 2];
        for direction in Direction::ALL {
            for (lines, starts) in lines.iter_mut().zip(line_starts(game, position, direction)) {
                if starts != 0 {
                    lines[direction as usize] = Some(summarise(starts, direction.stride(game), game.k()));
                }
            }
        }
        let beneath_marks = position.occupied().unbounded_shl(game.cols() as u32);
        let empty = !position.occupied() & u64::MAX >> (Position::MAX_CELLS - game.cell_count());
        Facts { game, counts, has_floating_mark: game.has_gravity() && beneath_marks & empty != 0, lines }
    }

    #[inline]
    pub fn has_line(&self, player: Player) -> bool {
        self.lines[player as usize].iter().any(Option::is_some)
    }

    /// Who has a line: X, if both have.
    #[inline]
    pub fn line_owner(&self) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.has_line(player))
    }

    /// Whether `player` has two lines or more. A run longer than K is several.
    pub fn has_several_lines(&self, player: Player) -> bool {
        self.has_line(player) && self.common_cells(player).count() < self.game.k()
    }

    /// The places in reading order that lie on every line of `player`. Without a line there are none.
    #[inline]
    pub fn common_cells(&self, player: Player) -> impl Iterator<Item = usize> {
        let k = self.game.k();
        let mut overlaps = Direction::ALL.into_iter().zip(self.lines[player as usize]).filter_map(
            move |(direction, lines)| {
                let (Parallels { first, shared }, stride) = (lines?, direction.stride(self.game));
                Some((k - usize::from(shared)..k).map(move |steps| usize::from(first) + steps * stride))
            },
        );
        overlaps
            .next()
            .into_iter()
            .flatten()
            .filter(move |&cell| overlaps.clone().all(|mut overlap| overlap.any(|other| other == cell)))
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.counts.total() == self.game.cell_count()
    }

    /// How the game stands, if the board is valid.
    #[inline]
    pub fn status(&self) -> Status {
        match self.line_owner() {
            Some(player) => Status::won_by(self.game.winner_after_line_of(player)),
            None if self.is_full() => Status::Draw,
            None => Status::Ongoing,
        }
    }

    /// The facts as someone sees them who does not look in `direction`.
    pub fn without_direction(mut self, direction: Direction) -> Facts {
        for lines in &mut self.lines {
            lines[direction as usize] = None;
        }
        self
    }

    /// The facts as someone sees them who stops looking on finding a line of `player`.
    pub fn stopping_at_line_of(mut self, player: Player) -> Facts {
        if self.has_line(player) {
            self.lines[player.opponent() as usize] = [None; 4];
        }
        self
    }

    /// The facts as someone sees them who stops at the first line: rows, then columns, then diagonals.
    pub fn stopping_at_first_line(self) -> Facts {
        let mut lines = [[None; 4]; 2];
        let earliest = (0..4)
            .flat_map(|direction| (0..2).map(move |player| (direction, player)))
            .filter_map(|(direction, player)| Some((direction, self.lines[player][direction]?.first, player)))
            .min();
        if let Some((direction, first, player)) = earliest {
            lines[player][direction] = Some(Parallels { first, shared: self.game.k() as u16 });
        }
        Facts { lines, ..self }
    }
}

/// The marks that stand directly above an empty cell in a game with gravity.
pub(super) fn floating_marks(board: &Board) -> impl Iterator<Item = (Cell, Player)> {
    let game = board.game();
    marked_cells(board).take_while(move |_| game.has_gravity()).filter(move |(cell, _)| {
        game.cell(cell.row() + 1, cell.col()).is_some_and(|below| board.get(below).is_none())
    })
}

/// The cells of all the lines, in any order and some more than once.
pub(super) fn line_cells(board: &Board) -> Vec<Cell> {
    let (game, Some(position)) = (board.game(), board.position()) else {
        return long_runs(board).into_iter().flat_map(Streak::cells).collect();
    };
    let mut cells = 0;
    for direction in Direction::ALL {
        let [of_x, of_o] = line_starts(game, position, direction);
        (0..game.k())
            .for_each(|step| cells |= (of_x | of_o).unbounded_shl((step * direction.stride(game)) as u32));
    }
    set_bits(cells).map(|index| game.cell_at(index)).collect()
}

fn index_of(game: Game, cell: Cell) -> usize {
    game.index_of(cell).expect("the cell holds a mark, so it is on the board")
}

/// For each width of board, the cells of its left column.
const LEFT_COLUMN: [u64; Position::MAX_CELLS + 1] = {
    let mut masks = [0; Position::MAX_CELLS + 1];
    let mut cols = 1;
    while cols <= Position::MAX_CELLS {
        let mut cell = 0;
        while cell < Position::MAX_CELLS {
            masks[cols] |= 1 << cell;
            cell += cols;
        }
        cols += 1;
    }
    masks
};

/// For each player, the cells where a line starts.
#[inline]
fn line_starts(game: Game, position: Position, direction: Direction) -> [u64; 2] {
    let left = LEFT_COLUMN[game.cols()];
    // A step from these cells would wrap around into another row.
    let edge = match direction {
        Direction::Row | Direction::Diagonal => left << (game.cols() - 1),
        Direction::Column => 0,
        Direction::AntiDiagonal => left,
    };
    let stride = direction.stride(game);
    let mut starts = [position.x, position.o];
    if (game.k() - 1) * stride >= game.cell_count() {
        return [0; 2];
    }
    let may_go_on = starts.map(|marks| marks & !edge);
    for _ in 1..game.k().min(Position::MAX_CELLS) {
        starts = [0, 1].map(|player| may_go_on[player] & starts[player] >> stride);
    }
    starts
}

fn summarise(starts: u64, stride: usize, k: usize) -> Parallels {
    let run_starts = starts & !starts.unbounded_shl(stride as u32);
    let in_one_run = run_starts & run_starts.wrapping_sub(1) == 0;
    let shared = if in_one_run { (k + 1).saturating_sub(starts.count_ones() as usize) } else { 0 };
    Parallels { first: starts.trailing_zeros() as u16, shared: shared as u16 }
}
