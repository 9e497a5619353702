//! Why some text is not one board or one list of moves.

use std::fmt;

use crate::game::{BoardError, Cell, Game, Reason};
use crate::hint::{Hint, Hinted, Setting};
use crate::text::{Counted, Escaped, Thousands};

/// The most rows of a board, and the most columns.
const MAX_SIDE: usize = 255;
/// The complaint about moves that are bare numbers.
pub const UNGROUPED: &str = "could be rows and columns, or the numbers of cells from 1 or from 0";
/// Room for the widest row, with generous cells. A longer one is not split, and stays one unknown token.
pub const MAX_ROW_BYTES: usize = 256 * 64;

/// Why some text is not one board. The message says what was found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.problem())]
pub struct ParseError(Box<(Problem, Vec<Hint>)>);

impl ParseError {
    /// The rule that the board breaks, if the text is well formed but draws both marks in one cell.
    pub fn reason(&self) -> Option<Reason> {
        matches!(self.problem(), Problem::DoubleMark(_)).then_some(Reason::DoubleMark)
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.0.0
    }

    /// The same error, with advice that has been tried.
    pub(crate) fn with_hints(mut self, hints: Vec<Hint>) -> ParseError {
        self.0.1 = hints;
        self
    }

    /// A game with boards of the size that was found, if the size is what is wrong.
    pub(crate) fn fitting_game(&self) -> Option<Game> {
        let (game, rows, cols) = match *self.problem() {
            Problem::Size { game, found: Size::Grid { rows, cols } } => (game, rows, cols),
            Problem::Size { game, found: Size::Cells(42) } => (game, 6, 7),
            Problem::Size { game, found: Size::Cells(cells) } if cells.isqrt().pow(2) == cells => {
                (game, cells.isqrt(), cells.isqrt())
            }
            _ => return None,
        };
        Game::new(rows, cols, rows.min(cols).max(game.k().min(rows.max(cols))).min(5)).ok()
    }

    /// Whether the text is made of cells throughout, so that it was surely meant for a board.
    pub(crate) fn is_near_miss(&self) -> bool {
        use Problem::*;
        matches!(
            self.problem(),
            TooLong { .. }
                | Size { .. }
                | RowWidth { .. }
                | ShortRow { .. }
                | Zero
                | TwoEmpties { .. }
                | TwoBoards(..)
                | ExtraCells { .. }
        )
    }
}

impl From<Problem> for ParseError {
    fn from(problem: Problem) -> ParseError {
        ParseError(Box::new((problem, Vec::new())))
    }
}

impl Hinted for ParseError {
    fn hints(&self) -> Vec<Hint> {
        let plain = match self.problem() {
            Problem::NotABoard(_) => Some("write one as XO./.X./...".to_owned()),
            Problem::Size { found: Size::Cells(0), .. } => Some("write each empty cell as `.`".to_owned()),
            Problem::Moves { complaint: UNGROUPED, .. } => Some("write them as `1 1, 2 2`".to_owned()),
            Problem::Size { .. } => self.fitting_game().map(|_| "another size needs {game}".to_owned()),
            Problem::Symbol(text) if !text.chars().all(char::is_alphanumeric) => None,
            Problem::Symbol(_) | Problem::TwoEmpties { .. } | Problem::Zero => {
                Some("{symbols} can say what stands for X, for O and for an empty cell".to_owned())
            }
            Problem::MovesForBoard { .. } => {
                Some("games need {moves}, or in a file {moves_column}".to_owned())
            }
            Problem::GameOrColumns(_) => Some("choose with {dialect=lines} or {dialect=csv}".to_owned()),
            Problem::TwoBoards(..) => Some("choose with {board_column}".to_owned()),
            Problem::ExtraCells { game, first, last } if last - first + 1 < 2 * game.cell_count() => {
                Some("choose with {cell_columns}".to_owned())
            }
            Problem::NoColumn { setting, .. } => Some(format!("correct {{{setting}}}")),
            _ => None,
        };
        self.0.1.iter().cloned().chain(plain.map(Hint::new)).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("{}", BoardError::DoubleMark(*.0))]
    DoubleMark(Cell),
    #[error("{} is not a board", Escaped::quoted(.0))]
    NotABoard(Box<str>),
    #[error("{} looks like a list of moves, not like a board", Escaped::quoted(.text))]
    MovesForBoard { text: Box<str>, first: usize, last: usize },
    #[error("{} could be one game, or a game of one move with labels beside it", Escaped::quoted(.0))]
    GameOrColumns(Box<str>),
    #[error("{} is too long: {what} may have at most {} {unit}", Escaped::quoted(.text), Thousands(*.most as u64))]
    TooLong { text: Box<str>, what: &'static str, most: usize, unit: &'static str },
    #[error(
        "found planes of 0 and 1, one for each player, but a board is one plane, with 1 for X and -1 for O"
    )]
    Planes,
    #[error("this holds a board, but is no record: make it one, or take it out")]
    StrayBoard,
    #[error("found more than one board where one is expected")]
    SeveralBoards,
    #[error("{} is not X, O or an empty cell", Escaped::quoted(.0))]
    Symbol(Box<str>),
    #[error("the number {0} is neither a mark nor the number of its cell")]
    Number(i32),
    #[error("`0` could be an O or an empty cell")]
    Zero,
    #[error("`{letter}` and `{other}` cannot both be an empty cell")]
    TwoEmpties { letter: char, other: char },
    #[error("the numbers could be marks, or the numbers of empty cells")]
    MarksOrNumbers,
    #[error("found {found}, but {game} has {}", Size::of(*.game))]
    Size { game: Game, found: Size },
    #[error("found {} in row {row}, but the rows of this game have {expected}", Counted(*.found as u64, "cell"))]
    RowWidth { row: usize, found: usize, expected: usize },
    #[error(
        "the row {} is too short, and could be `{}` or `{}`: write each empty cell as `.`",
        Escaped::quoted(.row), Escaped::new(&.readings[0]), Escaped::new(&.readings[1])
    )]
    ShortRow { row: Box<str>, readings: [String; 2] },
    #[error("a blank line above or below this grid could be its empty row: write each empty cell as `.`")]
    BlankRow,
    #[error("the rows of this grid are not all drawn alike: write each empty cell as `.`")]
    MixedRows,
    #[error("the count says {}, but the input has {found}", Counted(*.stated as u64, "board"))]
    Count { stated: usize, found: usize },
    /// Each is the name of a column, or its number.
    #[error("both column {} and column {} hold a board", Escaped::quoted(.0), Escaped::quoted(.1))]
    TwoBoards(String, String),
    #[error("columns {first} to {last} all look like cells, but {game} has {}", .game.cell_count())]
    ExtraCells { game: Game, first: usize, last: usize },
    #[error("there is no column {}, for the input has {found}", Escaped::quoted(.column))]
    NoColumn { setting: Setting, column: String, found: String },
    #[error("this has no {}, where the first record has its board", Escaped::quoted(.0))]
    NoKey(String),
    #[error("found {}, but the table has {expected}", Counted(*.found as u64, "column"))]
    FieldCount { found: usize, expected: usize },
    #[error("column {0} holds no move, but a later one does")]
    GapInMoves(usize),
    #[error("found {found} where {expected} should be")]
    Syntax { found: String, expected: &'static str },
    #[error("{} {complaint}", Escaped::quoted(.text))]
    Moves { text: Box<str>, complaint: &'static str },
    #[error("{0}")]
    Input(String),
}

impl Problem {
    pub fn long_row(text: &str) -> Problem {
        Problem::TooLong { text: text.into(), what: "a row", most: MAX_ROW_BYTES, unit: "bytes" }
    }
}

/// The size of a board as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Cells(usize),
    Grid { rows: usize, cols: usize },
}

impl Size {
    fn of(game: Game) -> Size {
        Size::Grid { rows: game.rows(), cols: game.cols() }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            // The reader stops counting soon after the limit.
            Size::Grid { rows, cols } if rows.max(cols) > MAX_SIDE => {
                write!(
                    f,
                    "more than the {MAX_SIDE} {} that any board may have",
                    if rows > MAX_SIDE { "rows" } else { "columns" }
                )
            }
            Size::Cells(cells) if cells > MAX_SIDE.pow(2) => {
                write!(
                    f,
                    "more cells than the {MAX_SIDE} rows and {MAX_SIDE} columns that any board may have"
                )
            }
            Size::Cells(cells) => Counted(cells as u64, "cell").fmt(f),
            Size::Grid { rows, cols } => {
                write!(f, "{} and {}", Counted(rows as u64, "row"), Counted(cols as u64, "column"))
            }
        }
    }
}
