//! A game that is played move by move, on a board of any size.

use super::facts::{Facts, MarkCounts};
use super::lines::{completes_line, marked_cells};
use crate::game::{Board, Cell, Game, ListedMove, MoveTarget, Player, Reason, Status};

/// Why a move cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct MoveError {
    /// The first rule that the move breaks.
    pub reason: Reason,
    /// The specifics, such as "row 2, column 2 already holds an X".
    pub message: String,
    /// The cell that the move aims at, if the board has it.
    pub cell: Option<Cell>,
}

/// A board that only legal moves can change.
#[derive(Clone, Debug)]
pub struct GameInProgress {
    board: Board,
    status: Status,
    /// Who would move next if the game went on.
    next: Player,
    free_cells: usize,
    /// The number of marks in each column.
    heights: Vec<u8>,
    moves: Vec<Cell>,
}

impl GameInProgress {
    /// A game that `first` is about to start.
    pub fn new(game: Game, first: Player) -> GameInProgress {
        GameInProgress::from_valid(Board::empty(game), first)
    }

    /// A game that goes on from `board`, which must be valid when `first` starts.
    pub fn from_valid(board: Board, first: Player) -> GameInProgress {
        let counts = MarkCounts::on(&board);
        let mut heights = vec![0; board.game().cols()];
        for (cell, _) in marked_cells(&board) {
            heights[cell.col() - 1] += 1;
        }
        GameInProgress {
            status: Facts::of(&board).status(),
            next: counts.next_player(first),
            free_cells: board.game().cell_count() - counts.total(),
            heights,
            moves: Vec::new(),
            board,
        }
    }

    /// The board as it stands.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// How the game stands.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whose turn it is, unless the game is over.
    pub fn to_move(&self) -> Option<Player> {
        (self.status == Status::Ongoing).then_some(self.next)
    }

    /// Who made the first move, or is to make it.
    pub fn first(&self) -> Player {
        let marks = self.board.game().cell_count() - self.free_cells;
        if marks.is_multiple_of(2) { self.next } else { self.next.opponent() }
    }

    /// The moves played so far, without those that led to the board it began with.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The legal moves: from left to right with gravity, and otherwise in reading order.
    pub fn legal_moves(&self) -> impl Iterator<Item = Cell> + Clone {
        let slots = if self.status == Status::Ongoing { self.slot_count() } else { 0 };
        (0..slots).filter_map(|slot| self.free_cell_of(slot))
    }

    /// One of the legal moves, each as likely as the next, without listing them all.
    pub fn random_move(&self, rng: &mut fastrand::Rng) -> Option<Cell> {
        self.to_move()?;
        // A `usize` would be drawn differently in WebAssembly.
        std::iter::repeat_with(|| rng.u64(..self.slot_count() as u64) as usize)
            .find_map(|slot| self.free_cell_of(slot))
    }

    /// Whether a mark of `player` in `cell` would complete a line.
    pub fn would_complete_line(&self, cell: Cell, player: Player) -> bool {
        completes_line(&self.board, cell, player)
    }

    /// Marks `cell` for the player to move.
    ///
    /// # Errors
    ///
    /// An illegal move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), MoveError> {
        let target = MoveTarget::Cell { row: cell.row() as i64, col: cell.col() as i64 };
        self.play_listed(ListedMove { player: None, target }).map(drop)
    }

    /// Plays a move of a record, and returns its cell.
    ///
    /// # Errors
    ///
    /// An illegal move changes nothing.
    pub fn play_listed(&mut self, listed: ListedMove) -> Result<Cell, MoveError> {
        let cell = self.admit(listed)?;
        self.put(cell, Some(self.next));
        self.heights[cell.col() - 1] += 1;
        self.free_cells -= 1;
        self.moves.push(cell);
        if self.would_complete_line(cell, self.next) {
            self.status = Status::won_by(self.board.game().winner_after_line_of(self.next));
        } else if self.free_cells == 0 {
            self.status = Status::Draw;
        }
        self.next = self.next.opponent();
        Ok(cell)
    }

    /// Takes back the latest of [`moves`](Self::moves), and returns it.
    pub fn undo(&mut self) -> Option<Cell> {
        let cell = self.moves.pop()?;
        self.put(cell, None);
        self.heights[cell.col() - 1] -= 1;
        self.free_cells += 1;
        self.status = Status::Ongoing;
        self.next = self.next.opponent();
        Some(cell)
    }

    fn put(&mut self, cell: Cell, mark: Option<Player>) {
        self.board.set(cell, mark).expect("a legal move is on the board");
    }

    /// A move chooses among slots: columns with gravity, and cells without.
    fn slot_count(&self) -> usize {
        let game = self.board.game();
        if game.has_gravity() { game.cols() } else { game.cell_count() }
    }

    fn free_cell_of(&self, slot: usize) -> Option<Cell> {
        let game = self.board.game();
        if game.has_gravity() {
            self.lowest_free_cell(slot + 1)
        } else {
            self.board.at(slot).is_none().then(|| game.cell_at(slot))
        }
    }

    fn lowest_free_cell(&self, col: usize) -> Option<Cell> {
        Cell::new(self.board.game().rows() - usize::from(self.heights[col - 1]), col)
    }

    /// Tries the rules in the order of [`Reason`].
    fn admit(&self, listed: ListedMove) -> Result<Cell, MoveError> {
        let cell = self.locate(listed.target)?;
        let refuse = |reason, message| Err(MoveError { reason, message, cell: Some(cell) });
        let place = || place_name("cell", listed.target);
        if let Some(mark) = self.board.get(cell) {
            return refuse(Reason::DoubleMark, format!("{} already holds an {mark}", place()));
        }
        if let Some(player) = listed.player.filter(|&player| player != self.next) {
            return refuse(Reason::OutOfTurn, format!("it is {}'s turn, not {player}'s", self.next));
        }
        if self.board.game().has_gravity() && self.lowest_free_cell(cell.col()) != Some(cell) {
            return refuse(Reason::FloatingMark, format!("{} is above an empty cell", place()));
        }
        match self.status.winner() {
            Some(winner) => {
                refuse(Reason::PlayedAfterWin, format!("the game is over: {winner} has already won"))
            }
            None => Ok(cell),
        }
    }

    /// The cell that `target` names, or why the board has none.
    fn locate(&self, target: MoveTarget) -> Result<Cell, MoveError> {
        let game = self.board.game();
        let refuse = |reason, message| MoveError { reason, message, cell: None };
        let (row, col) = target.row_and_col(game);
        if row.is_none() && !game.has_gravity() {
            let message = format!("{target} alone names no cell, since {game} has no gravity");
            return Err(refuse(Reason::OffBoard, message));
        }
        let on_board = || game.cell(row.unwrap_or(1).try_into().ok()?, col.try_into().ok()?);
        let Some(cell) = on_board() else {
            let (rows, cols) = (game.rows(), game.cols());
            let range = match target {
                MoveTarget::Cell { .. } => format!("rows go from 1 to {rows}, columns from 1 to {cols}"),
                MoveTarget::Column(_) => format!("columns go from 1 to {cols}"),
                MoveTarget::Action(_) => format!("actions go from 0 to {}", game.action_count() - 1),
            };
            return Err(refuse(Reason::OffBoard, format!("{target} is off the board: {range}")));
        };
        if row.is_some() {
            return Ok(cell);
        }
        self.lowest_free_cell(cell.col())
            .ok_or_else(|| refuse(Reason::FullColumn, format!("{} is full", place_name("column", target))))
    }
}

/// What a message calls the cell or the column of `target`.
fn place_name(kind: &str, target: MoveTarget) -> String {
    match target {
        MoveTarget::Action(_) => format!("the {kind} of {target}"),
        _ => target.to_string(),
    }
}
