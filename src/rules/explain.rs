//! Says in words, and in cells to highlight, what the rules find on a board.

use serde::Serialize;
use strum::{Display, VariantArray};

use super::facts::{Facts, MarkCounts, floating_marks, line_cells};
use super::lines::{Direction, Streak, long_runs, marked_cells};
use super::move_order::finishing_columns;
use crate::game::{Board, Cell, Player, Reason, Verdict};
use crate::text::{Counted, Thousands};

/// How many runs a sentence names before it just counts the rest.
const NAMED_RUNS: usize = 3;

/// One of the rules that a board must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, strum::VariantNames, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// The counts fit alternating turns.
    #[serde(rename = "counts")]
    #[strum(serialize = "counts")]
    MarkCounts,
    /// With gravity, no mark floats.
    Gravity,
    /// At most one player has a line.
    Winners,
    /// If there are lines, the last move made them all.
    Ending,
    /// With gravity, some order of drops builds the board.
    MoveOrder,
}

impl Rule {
    /// Its name in text and in JSON.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }
}

/// What one rule finds on a board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// Whether the board keeps it, or `None` if it rests on an earlier rule that is broken.
    pub holds: Option<bool>,
    /// The specifics, in a sentence.
    pub finds: String,
}

/// Goes through the rules in order, on a board with this `verdict`. It never searches.
pub fn explain(board: &Board, first: Player, verdict: Verdict) -> Vec<Finding> {
    let evidence = Evidence::of(board, first);
    let mut findings = vec![evidence.counts()];
    findings.extend(board.game().has_gravity().then(|| evidence.gravity()));
    findings.extend([evidence.winners(), evidence.ending()]);
    findings.extend(board.game().has_gravity().then(|| evidence.move_order(verdict)));
    findings
}

/// A sentence with the specifics of a board that is invalid for `reason`.
pub fn why_invalid(board: &Board, first: Player, reason: Reason) -> String {
    match reason {
        Reason::TooManyX | Reason::TooManyO => describe_counts(MarkCounts::on(board), first),
        Reason::FloatingMark => Evidence::of(board, first).gravity().finds,
        Reason::BothHaveLines => Evidence::of(board, first).winners().finds,
        Reason::PlayedAfterWin | Reason::LinesShareNoCell => Evidence::of(board, first).ending().finds,
        Reason::NoMoveOrder => Evidence::of(board, first).why_no_move_order(),
        // A `Board` cannot show these. Whoever finds one knows the specifics.
        Reason::DoubleMark => "a cell holds two marks".to_owned(),
        Reason::OffBoard => "a mark lies off the board".to_owned(),
        Reason::FullColumn => "a mark was dropped into a full column".to_owned(),
        Reason::OutOfTurn => "a player moved out of turn".to_owned(),
    }
}

/// The cells to draw the eye to, in reading order: those that offend for `reason`, or else those of the
/// lines.
pub fn highlights(board: &Board, reason: Option<Reason>) -> Vec<Cell> {
    let marks_of =
        |player| marked_cells(board).filter(|&(_, mark)| mark == player).map(|(cell, _)| cell).collect();
    let mut cells: Vec<Cell> = match reason {
        Some(Reason::TooManyX) => marks_of(Player::X),
        Some(Reason::TooManyO) => marks_of(Player::O),
        Some(Reason::FloatingMark) => floating_marks(board).map(|(cell, _)| cell).collect(),
        Some(Reason::NoMoveOrder) if Facts::of(board).line_owner().is_none() => {
            top_marks(board).map(|(cell, _)| cell).collect()
        }
        _ => line_cells(board),
    };
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// A board, with all that the sentences draw on.
struct Evidence<'a> {
    board: &'a Board,
    first: Player,
    facts: Facts,
    runs: Vec<Streak>,
}

impl Evidence<'_> {
    fn of(board: &Board, first: Player) -> Evidence<'_> {
        let mut runs = long_runs(board);
        // With K of 1 a mark is one line, not one in each direction.
        runs.retain(|run| board.game().k() > 1 || run.direction == Direction::Row);
        Evidence { board, first, facts: Facts::of(board), runs }
    }

    fn counts(&self) -> Finding {
        let counts = self.facts.counts;
        judged(Rule::MarkCounts, counts.surplus(self.first).is_none(), describe_counts(counts, self.first))
    }

    fn gravity(&self) -> Finding {
        let mut floating = floating_marks(self.board);
        let Some((cell, mark)) = floating.next() else {
            return judged(
                Rule::Gravity,
                true,
                "every mark rests on the floor or on another mark".to_owned(),
            );
        };
        let others = match floating.count() {
            0 => String::new(),
            1 => ", as does 1 other mark".to_owned(),
            others => format!(", as do {} other marks", Thousands(others as u64)),
        };
        judged(
            Rule::Gravity,
            false,
            format!("the {mark} in {} floats above an empty cell{others}", place(cell)),
        )
    }

    fn winners(&self) -> Finding {
        let (holds, finds) = match self.facts.line_owner() {
            None => (true, "nobody has a line".to_owned()),
            Some(owner) if self.facts.has_line(owner.opponent()) => {
                let [x, o] = Player::BOTH.map(|player| self.lines_of(player));
                (false, format!("{x} and {o}, but the game ends at the first line"))
            }
            Some(owner) => (true, format!("{}, and {} has none", self.lines_of(owner), owner.opponent())),
        };
        judged(Rule::Winners, holds, finds)
    }

    fn ending(&self) -> Finding {
        let facts = &self.facts;
        if facts.counts.surplus(self.first).is_some() || Player::BOTH.iter().all(|&p| facts.has_line(p)) {
            return not_judged(Rule::Ending);
        }
        let next = facts.counts.next_player(self.first);
        let (holds, finds) = match facts.line_owner() {
            None if facts.is_full() => (true, "the board is full without a line, so it is a draw".to_owned()),
            None => (true, format!("the game goes on, with {next} to move")),
            Some(owner) if owner == next => {
                (false, format!("{}, but {} moved afterwards", self.lines_of(owner), owner.opponent()))
            }
            Some(owner) => self.last_move_of(owner),
        };
        judged(Rule::Ending, holds, finds)
    }

    fn last_move_of(&self, owner: Player) -> (bool, String) {
        let game = self.facts.game;
        if self.facts.common_cells(owner).next().is_none() {
            let lines = self.lines_of(owner);
            return (
                false,
                format!("{lines}, but no cell lies on them all, so one was complete before the last move"),
            );
        }
        let made = if self.facts.has_several_lines(owner) { "lines that share a cell" } else { "a line" };
        (true, format!("{owner} moved last and has {made}, so {} has won", game.winner_after_line_of(owner)))
    }

    fn move_order(&self, verdict: Verdict) -> Finding {
        match verdict.reason() {
            None => judged(Rule::MoveOrder, true, "some order of drops builds the board".to_owned()),
            Some(Reason::NoMoveOrder) => judged(Rule::MoveOrder, false, self.why_no_move_order()),
            Some(_) => not_judged(Rule::MoveOrder),
        }
    }

    fn why_no_move_order(&self) -> String {
        let (board, first, owner) = (self.board, self.first, self.facts.line_owner());
        let last = self.facts.counts.next_player(first).opponent();
        if let Some(owner) = owner.filter(|_| finishing_columns(board, &self.facts).is_empty()) {
            format!(
                "{}, but every mark that could have ended the game has a later one on top",
                self.lines_of(owner)
            )
        } else if !marked_cells(board).any(|(cell, mark)| mark == first && cell.row() == board.game().rows())
        {
            format!("{first} moves first, but the bottom row holds no {first}")
        } else if !top_marks(board).any(|(_, mark)| mark == last) {
            format!("{last} moved last, but no column has an {last} on top")
        } else {
            let ending = if owner.is_some() { " and no line before the last" } else { "" };
            format!("no order of drops builds this board with alternating turns{ending}")
        }
    }

    /// Such as "X has a line in row 2", or "X has lines in row 1 and in column 3".
    fn lines_of(&self, player: Player) -> String {
        let runs: Vec<Streak> = self.runs.iter().copied().filter(|run| run.player == player).collect();
        let mut places: Vec<String> = runs.iter().take(NAMED_RUNS).map(|&run| self.locate(run)).collect();
        match runs.len().saturating_sub(NAMED_RUNS) {
            0 => {}
            1 => places.push("in 1 more place".to_owned()),
            more => places.push(format!("in {} more places", Thousands(more as u64))),
        }
        let lines = if self.facts.has_several_lines(player) { "lines" } else { "a line" };
        match places.split_last() {
            None => format!("{player} has no line"),
            Some((only, [])) => format!("{player} has {lines} {only}"),
            Some((last, others)) => format!("{player} has {lines} {} and {last}", others.join(", ")),
        }
    }

    fn locate(&self, run: Streak) -> String {
        let (game, start, end) = (self.facts.game, run.start, run.cells().last().unwrap_or(run.start));
        let part = |whole, unit, from, to| {
            if run.length == whole { String::new() } else { format!(" ({unit} {from} to {to})") }
        };
        match run.direction {
            _ if run.length == 1 => format!("at {start}"),
            Direction::Row => {
                format!("in row {}{}", start.row(), part(game.cols(), "columns", start.col(), end.col()))
            }
            Direction::Column => {
                format!("in column {}{}", start.col(), part(game.rows(), "rows", start.row(), end.row()))
            }
            Direction::Diagonal | Direction::AntiDiagonal => format!("on the diagonal from {start} to {end}"),
        }
    }
}

/// Such as "X has a line in row 2", if someone has one.
pub fn describe_lines(board: &Board) -> Option<String> {
    let evidence = Evidence::of(board, Player::X);
    evidence.facts.line_owner().map(|owner| evidence.lines_of(owner))
}

fn describe_counts(counts: MarkCounts, first: Player) -> String {
    let second = first.opponent();
    let [x, o] = Player::BOTH.map(|player| counts.of(player) as u64);
    let tally = format!("X has {} and O has {}", Counted(x, "mark"), Thousands(o));
    match counts.surplus(first) {
        None => format!("{tally}, which fits alternating turns from {first}"),
        Some(player) if player == first => format!("{tally}, but {first} can be at most one ahead"),
        Some(_) => format!("{tally}, but {first} moves first, so {second} cannot be ahead"),
    }
}

/// The marks with nothing on top of them.
fn top_marks(board: &Board) -> impl Iterator<Item = (Cell, Player)> {
    marked_cells(board).filter(|(cell, _)| {
        Cell::new(cell.row() - 1, cell.col()).and_then(|above| board.get(above)).is_none()
    })
}

fn place(cell: Cell) -> String {
    format!("row {}, column {}", cell.row(), cell.col())
}

fn judged(rule: Rule, holds: bool, finds: String) -> Finding {
    Finding { rule, holds: Some(holds), finds }
}

fn not_judged(rule: Rule) -> Finding {
    Finding { rule, holds: None, finds: "not judged, since an earlier rule is broken".to_owned() }
}
