//! A board's labels, and their text as CSV and as JSON Lines.

use smallvec::SmallVec;

use crate::game::{Board, Cell, Game, Player, Position, Reason, Status, Value, Verdict, set_bits};
use crate::index::{MAX_ORDER, Symmetries};
use crate::search::{Outcome, Wanted};
use crate::table::{AnswerError, Referee};

/// Puzzles have one more, `line`.
pub const COLUMNS: [&str; 8] = ["board", "valid", "reason", "status", "to_move", "value", "plies", "best"];

/// A board and all that is said of it.
#[derive(Clone, Copy, Debug)]
pub struct ExportRow {
    pub position: Position,
    pub verdict: Verdict,
    /// The result of perfect play, if the board is valid and that was asked for.
    pub outcome: Option<Outcome>,
    /// The best moves, a bit for each cell.
    pub best: u64,
}

impl ExportRow {
    /// Checks `position`, and solves it if that `is_wanted` and it is valid.
    pub fn of(referee: &Referee, position: Position, is_wanted: bool) -> Result<ExportRow, AnswerError> {
        let board = Board::from_position(referee.game(), position);
        let row =
            ExportRow { position, verdict: referee.verdict(&board, Player::X)?, outcome: None, best: 0 };
        if !is_wanted || row.verdict.status().is_none() {
            return Ok(row);
        }
        // An opening table has the boards of its last ply, but not their moves.
        let is_in_last_ply = referee.looks_up(&board, 0) && !referee.looks_up(&board, 1);
        let is_analysed = referee.budget > 0 || !is_in_last_ply;
        let (outcome, best) = match is_analysed.then(|| referee.analyse(&board, Wanted::EveryValue)) {
            Some(Ok(analysis)) => {
                (analysis.outcome, analysis.best().fold(0, |cells, cell| cells | 1 << cell))
            }
            Some(Err(error)) if !is_in_last_ply || !matches!(error, AnswerError::OutOfBudget { .. }) => {
                return Err(error);
            }
            _ => (referee.outcome(&board, Player::X)?, 0),
        };
        Ok(ExportRow { outcome: Some(outcome), best, ..row })
    }

    /// The row of a puzzle, whose `line` says all. Its other moves may be far harder to solve.
    pub fn of_puzzle(referee: &Referee, position: Position, line: &[Cell]) -> Result<ExportRow, AnswerError> {
        let outcome = Outcome { value: Value::win_for(position.to_move()), plies: Some(line.len() as u8) };
        let best = line.first().and_then(|&cell| referee.game().index_of(cell)).map_or(0, |place| 1 << place);
        Ok(ExportRow { outcome: Some(outcome), best, ..ExportRow::of(referee, position, false)? })
    }

    /// Whether the budget has left its distance or its best moves unknown.
    pub fn is_incomplete(&self) -> bool {
        let lacks_moves = self.best == 0 && self.verdict.to_move().is_some();
        self.outcome.is_some_and(|outcome| outcome.plies.is_none() || lacks_moves)
    }

    /// The rows of all the distinct boards that are symmetric to this one, itself first.
    pub fn images(self, group: &Symmetries) -> impl Iterator<Item = ExportRow> {
        let mut seen = SmallVec::<[Position; MAX_ORDER]>::new();
        (0..group.order()).filter_map(move |symmetry| {
            let position = group.apply(symmetry, self.position);
            let is_new = !seen.contains(&position);
            seen.push(position);
            is_new.then(|| ExportRow { position, best: group.cells(symmetry, self.best), ..self })
        })
    }

    /// The reason, the status, the turn and the value.
    fn words(&self) -> [Option<&'static str>; 4] {
        [
            self.verdict.reason().map(Reason::name),
            self.verdict.status().map(Status::name),
            self.verdict.to_move().map(|player| if player == Player::X { "x" } else { "o" }),
            self.outcome.map(|outcome| Value::name(outcome.value)),
        ]
    }
}

/// Writes rows. No field ever needs quoting or escaping, so this only joins pieces that are ready.
#[derive(Clone, Debug)]
pub struct Printer {
    game: Game,
    /// Each cell as `r3c1`, and as `[3,1]`.
    cells: Vec<[String; 2]>,
    /// The digits of each number of plies.
    numbers: Vec<String>,
}

impl Printer {
    pub fn new(game: Game) -> Printer {
        Printer {
            game,
            cells: game
                .cells()
                .map(|cell| [cell.to_string(), format!("[{},{}]", cell.row(), cell.col())])
                .collect(),
            numbers: (0..=u8::MAX).map(|number| number.to_string()).collect(),
        }
    }

    pub fn write_separated(&self, row: &ExportRow, line: Option<&[Cell]>, separator: char, out: &mut String) {
        self.write_board(row.position, out);
        out.push(separator);
        let valid = if row.verdict.status().is_some() { "true" } else { "false" };
        for field in [Some(valid)].into_iter().chain(row.words()).chain([self.plies(row)]) {
            out.push_str(field.unwrap_or_default());
            out.push(separator);
        }
        join(set_bits(row.best).map(|cell| &self.cells[cell][0]), ' ', out);
        if let Some(line) = line {
            out.push(separator);
            join(self.names(line, 0), ' ', out);
        }
        out.push('\n');
    }

    pub fn write_json(&self, row: &ExportRow, line: Option<&[Cell]>, out: &mut String) {
        let is_valid = row.verdict.status().is_some();
        out.push_str(r#"{"board":""#);
        self.write_board(row.position, out);
        out.push_str(if is_valid { r#"","valid":true"# } else { r#"","valid":false"# });
        let keys = [r#","reason":"#, r#","status":"#, r#","to_move":"#, r#","value":"#];
        for (key, word) in keys.into_iter().zip(row.words()) {
            match word {
                Some(word) => out.extend([key, "\"", word, "\""]),
                None => out.extend([key, "null"]),
            }
        }
        out.extend([r#","plies":"#, self.plies(row).unwrap_or("null"), r#","best":"#]);
        out.push_str(if is_valid { "[" } else { "null" });
        join(set_bits(row.best).map(|cell| &self.cells[cell][1]), ',', out);
        if let Some(line) = line {
            out.push_str(r#"],"line":["#);
            join(self.names(line, 1), ',', out);
        }
        out.push_str(if is_valid { "]}\n" } else { "}\n" });
    }

    fn names(&self, line: &[Cell], form: usize) -> impl Iterator<Item = &String> {
        line.iter().filter_map(|&cell| self.game.index_of(cell)).map(move |place| &self.cells[place][form])
    }

    fn plies(&self, row: &ExportRow) -> Option<&str> {
        Some(&self.numbers[usize::from(row.outcome?.plies?)])
    }

    /// The text of a `Board`, at a fraction of the cost of going through a formatter.
    fn write_board(&self, Position { mut x, mut o }: Position, out: &mut String) {
        for _ in 0..self.game.rows() {
            for _ in 0..self.game.cols() {
                out.push(['.', 'X', 'O'][(x & 1 | (o & 1) << 1) as usize]);
                (x, o) = (x >> 1, o >> 1);
            }
            out.push('/');
        }
        out.pop();
    }
}

fn join<'a>(parts: impl Iterator<Item = &'a String>, separator: char, out: &mut String) {
    for (place, part) in parts.enumerate() {
        if place > 0 {
            out.push(separator);
        }
        out.push_str(part);
    }
}
