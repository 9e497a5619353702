//! The formats in which judges give boards to a program, and in which it answers.

use std::sync::LazyLock;

use strum::{EnumString, VariantArray, VariantNames};

use super::print::{judge_grid, leetcode_array};
use crate::game::{Board, Cell, Claim, Game, Player, Position, Status, Verdict, set_bits};
use crate::notation::MoveFormat;
use crate::notation::vocabulary::{self, plain_words};
use crate::table::{AnswerError, Referee};

/// How a program is asked, and how it answers. Each works for any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Protocol {
    /// A board a line; is it valid?
    Lines,
    /// One JSON array a run; is it valid?
    Leetcode,
    /// One grid a run; who moves next, or how did it end?
    #[strum(serialize = "codeforces-3c")]
    Codeforces3c,
    /// A count, then grids; is each valid?
    #[strum(serialize = "uva-10363")]
    Uva10363,
    /// A JSON array a line; is it won, drawn, ongoing or an error?
    Exercism,
    /// A reachable board a line; who has won?
    Winner,
    /// An unfinished board a line; which move?
    Move,
}

/// Which boards are of interest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Valid or not.
    All,
    /// The valid ones.
    Reachable,
    /// The valid ones on which the game goes on.
    Unfinished,
}

impl Domain {
    /// Whether it has the boards with this verdict.
    #[inline]
    pub fn admits(self, verdict: Verdict) -> bool {
        match self {
            Domain::All => true,
            Domain::Reachable => verdict.status().is_some(),
            Domain::Unfinished => verdict.to_move().is_some(),
        }
    }
}

/// In `exercism`, anything may follow this.
const ERROR: &str = "error";

impl Protocol {
    /// Those on the command line.
    pub const NAMES: &[&str] = <Protocol as VariantNames>::VARIANTS;

    /// The boards that a program must be able to take.
    pub const fn domain(self) -> Domain {
        match self {
            Protocol::Winner => Domain::Reachable,
            Protocol::Move => Domain::Unfinished,
            _ => Domain::All,
        }
    }

    /// Whether a program reads one board and ends.
    pub const fn is_one_board_a_run(self) -> bool {
        matches!(self, Protocol::Leetcode | Protocol::Codeforces3c)
    }

    /// A right answer for `board`, with no newline, or `None` if that is not in the [`domain`](Self::domain).
    /// Of several best moves it is the first.
    pub fn expected(self, referee: &Referee, board: &Board) -> Result<Option<String>, AnswerError> {
        if self == Protocol::Move {
            let best = referee.solve(board)?.play.and_then(|play| play.best.first().copied());
            return Ok(best.map(|cell| write_move(board.game(), cell, usual_move_format(board.game()))));
        }
        Ok(self.word_for(referee.verdict(board, Player::X)?).map(str::to_owned))
    }

    /// The answer for a board with this verdict. `move` has none, nor has `winner` for an invalid board.
    pub fn word_for(self, truth: Verdict) -> Option<&'static str> {
        self.first_word(|claim| claim.fits(truth))
    }

    /// How a program says `claim`, if it can.
    pub fn word_of(self, claim: Claim) -> Option<&'static str> {
        self.first_word(|meaning| meaning == claim)
    }

    fn first_word(self, test: impl Fn(Claim) -> bool) -> Option<&'static str> {
        self.vocabulary().iter().find(|&&(_, meaning)| test(meaning)).map(|&(word, _)| word)
    }

    /// Reads one line of a program's output. Letter case and the spaces around it do not matter.
    pub fn read_claim(self, line: &[u8]) -> Option<Claim> {
        let line = line.trim_ascii();
        let known = self.vocabulary().iter().find(|(word, _)| word.as_bytes().eq_ignore_ascii_case(line));
        known.map(|&(_, claim)| claim).or_else(|| read_error(line).filter(|_| self == Protocol::Exercism))
    }

    /// The answers that it takes, the usual spellings first.
    fn words(self) -> &'static [&'static str] {
        match self {
            Protocol::Lines => &["true", "false", "valid", "invalid", "1", "0", "yes", "no"],
            Protocol::Leetcode => &["true", "false"],
            Protocol::Uva10363 => &["yes", "no"],
            Protocol::Codeforces3c => {
                &["first", "second", "illegal", "draw", "the first player won", "the second player won"]
            }
            Protocol::Exercism => &[
                "error: Wrong turn order: X went twice",
                "error: Wrong turn order: O started",
                "error: Impossible board: game should have ended after the game was won",
                ERROR,
                "win",
                "draw",
                "ongoing",
            ],
            Protocol::Winner => &["X wins", "O wins", "No winner", "x", "o", "draw", "none"],
            Protocol::Move => &[],
        }
    }

    /// Those answers with their meanings.
    #[inline]
    fn vocabulary(self) -> &'static [(&'static str, Claim)] {
        static ALL: LazyLock<Vec<Vec<(&str, Claim)>>> = LazyLock::new(|| {
            let of = |it: &Protocol| {
                it.words().iter().filter_map(|&word| Some((word, it.meaning(word)?))).collect()
            };
            <Protocol as VariantArray>::VARIANTS.iter().map(of).collect()
        });
        &ALL[self as usize]
    }

    fn meaning(self, word: &str) -> Option<Claim> {
        let words = plain_words(word);
        match vocabulary::truth(&words).map(Claim::valid_if).or_else(|| vocabulary::standing(&words))? {
            // Such a program tells no draw from a game that goes on.
            Claim::Status(Status::Draw) if self == Protocol::Winner => Some(Claim::NoWinner),
            claim => Some(claim),
        }
    }

    /// The characters for X, O and an empty cell.
    fn symbols(self) -> [char; 3] {
        match self {
            Protocol::Leetcode | Protocol::Exercism => ['X', 'O', ' '],
            Protocol::Codeforces3c => ['X', '0', '.'],
            _ => ['X', 'O', '.'],
        }
    }

    fn writes_grids(self) -> bool {
        matches!(self, Protocol::Codeforces3c | Protocol::Uva10363)
    }

    fn spell(self, board: &Board) -> String {
        match self {
            _ if self.writes_grids() => judge_grid(board, self.symbols()),
            Protocol::Leetcode | Protocol::Exercism => leetcode_array(board) + "\n",
            _ => format!("{board}\n"),
        }
    }
}

/// One of Exercism's errors, however it is framed, or any other line that starts as an error.
fn read_error(line: &[u8]) -> Option<Claim> {
    let words = plain_words(&String::from_utf8_lossy(line));
    let named = vocabulary::standing(&words).filter(|claim| matches!(claim, Claim::Because(_)));
    named.or(words.starts_with(ERROR).then_some(Claim::Invalid))
}

/// How a player writes its moves, unless the user says otherwise.
pub(super) fn usual_move_format(game: Game) -> MoveFormat {
    if game.has_gravity() { MoveFormat::Column } else { MoveFormat::RowCol }
}

/// A move as a player prints it.
pub(super) fn write_move(game: Game, cell: Cell, format: MoveFormat) -> String {
    let (row, col) = (cell.row() - 1, cell.col() - 1);
    let first = usize::from(matches!(format, MoveFormat::RowCol | MoveFormat::Cell | MoveFormat::Column));
    match format {
        MoveFormat::RowCol | MoveFormat::RowCol0 => format!("{} {}", first + row, first + col),
        MoveFormat::Cell | MoveFormat::Cell0 => (first + row * game.cols() + col).to_string(),
        MoveFormat::Column | MoveFormat::Column0 => (first + col).to_string(),
        MoveFormat::Letter => format!("{}{}", ('a'..='z').nth(col).unwrap_or('?'), game.rows() - row),
    }
}

/// Writes a judge's input, board by board.
///
/// Boards in a row mostly differ in a cell or two, so it keeps the last one's text and changes only those.
#[derive(Clone, Debug)]
pub struct InputWriter {
    protocol: Protocol,
    symbols: [u8; 3],
    shown: Position,
    text: Vec<u8>,
    /// Where in `text` each cell is.
    places: Vec<usize>,
    needs_blank_line: bool,
}

impl InputWriter {
    /// Starts the input for `count` boards in `out`. Only `uva-10363` uses the count.
    pub fn new(protocol: Protocol, game: Game, count: u64, out: &mut Vec<u8>) -> InputWriter {
        if protocol == Protocol::Uva10363 {
            out.extend(format!("{count}\n").bytes());
        }
        let symbols = protocol.symbols().map(|symbol| symbol as u8);
        let text = protocol.spell(&Board::empty(game)).into_bytes();
        let places = (0..text.len()).filter(|&place| text[place] == symbols[2]).collect();
        InputWriter { protocol, symbols, shown: Position::default(), text, places, needs_blank_line: false }
    }

    /// Appends the next board to `out`.
    #[inline]
    pub fn push(&mut self, board: &Board, out: &mut Vec<u8>) {
        if std::mem::replace(&mut self.needs_blank_line, self.protocol.writes_grids()) {
            out.push(b'\n');
        }
        let Some(position) = board.position() else { return out.extend(self.protocol.spell(board).bytes()) };
        for cell in set_bits((position.x ^ self.shown.x) | (position.o ^ self.shown.o)) {
            let symbol = 2 - 2 * (position.x >> cell & 1) - (position.o >> cell & 1);
            self.text[self.places[cell]] = self.symbols[symbol as usize];
        }
        self.shown = position;
        out.extend_from_slice(&self.text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: Game = Game::TIC_TAC_TOE;

    #[test]
    fn inputs_are_the_judges() {
        let boards = ["XO./.X./...", "O../.../..X"].map(|text| Board::parse(GAME, text).unwrap());
        let input = |protocol, count: usize| {
            let mut text = Vec::new();
            let mut writer = InputWriter::new(protocol, GAME, count as u64, &mut text);
            boards[..count].iter().for_each(|board| writer.push(board, &mut text));
            String::from_utf8(text).unwrap()
        };
        assert_eq!(input(Protocol::Lines, 2), "XO./.X./...\nO../.../..X\n");
        assert_eq!(input(Protocol::Leetcode, 1), "[\"XO \",\" X \",\"   \"]\n");
        assert_eq!(input(Protocol::Codeforces3c, 1), "X0.\n.X.\n...\n");
        assert_eq!(input(Protocol::Uva10363, 2), "2\nXO.\n.X.\n...\n\nO..\n...\n..X\n");
    }

    #[test]
    fn every_answer_has_a_meaning() {
        for protocol in <Protocol as VariantArray>::VARIANTS {
            assert!(protocol.vocabulary().iter().map(|(word, _)| word).eq(protocol.words()), "{protocol:?}");
        }
    }

    #[test]
    fn expected_answers_are_read_back() {
        let referee = Referee::without_table(GAME);
        for (name, board, expected) in [
            ("lines", "XXX/OO./...", "true"),
            ("uva-10363", "O../.../...", "no"),
            ("codeforces-3c", "X../.../...", "second"),
            ("exercism", "XX./.../...", "error: Wrong turn order: X went twice"),
            ("winner", "XX./OOO/X..", "O wins"),
        ] {
            let (protocol, board) = (name.parse::<Protocol>().unwrap(), Board::parse(GAME, board).unwrap());
            assert_eq!(protocol.expected(&referee, &board).unwrap().as_deref(), Some(expected));
            let claim = protocol.read_claim(format!(" {}\r", expected.to_uppercase()).as_bytes());
            assert!(claim.unwrap().fits(referee.verdict(&board, Player::X).unwrap()));
            assert_eq!(protocol.read_claim(b"perhaps"), None);
        }
    }

    #[test]
    fn moves_are_read_back_in_every_format() {
        let game: Game = "3x4k3".parse().unwrap();
        let target = crate::game::MoveTarget::Cell { row: 3, col: 2 };
        for (name, text) in
            [("row-col", "3 2"), ("row-col-0", "2 1"), ("cell", "10"), ("cell-0", "9"), ("letter", "b1")]
        {
            let format = name.parse().unwrap();
            assert_eq!(write_move(game, game.cell(3, 2).unwrap(), format), text);
            assert_eq!(crate::notation::parse_move(game, text, Some(format)).unwrap().target, target);
        }
    }
}
