//! What each cell's text stands for, and the board that the cells make.
//!
//! A number has no meaning alone: `0` is empty in `[1,2,0]` and an O in `X0.`. So text becomes [`Token`]s
//! first, and those of a whole board settle the numbers together.

use smallvec::SmallVec;

use super::error::{MAX_ROW_BYTES, Problem, Size};
use super::{InputEntry, Options, Order, ParseError, Symbols};
use crate::game::{Board, Game, Player};

/// The text of one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Mark(Player),
    BothMarks,
    /// An empty cell that shows, such as `.`, and the character that it is written with.
    Empty(char),
    /// A space, or nothing at all.
    Blank,
    Number(i32),
    Unknown(Box<str>),
}

pub type Tokens = SmallVec<[Token; 9]>;

impl Token {
    /// An empty cell that can be nothing else, such as `null`.
    pub const NULL: Token = Token::Empty('.');

    pub fn is_known(&self) -> bool {
        !matches!(self, Token::Unknown(_))
    }

    /// Whether it shows that empty cells are written out, and so cannot have been trimmed away.
    pub fn rules_out_blanks(&self) -> bool {
        matches!(self, Token::Empty(_) | Token::Number(..=-1 | 1..))
    }

    fn usual(char: char) -> Option<Token> {
        Some(match char {
            'X' | 'x' | '×' | '✕' | '✖' | '✗' | '❌' | 'Х' | 'х' | 'Ｘ' | 'ｘ' => {
                Token::Mark(Player::X)
            }
            'O' | 'o' | '○' | '◯' | '〇' | '⭕' | 'О' | 'о' | 'Ｏ' | 'ｏ' => Token::Mark(Player::O),
            '.' | '-' | '_' | 'b' | 'B' | 'e' | 'E' | '·' | '–' | '—' | '⬜' => Token::Empty(char),
            '0'..='9' => Token::Number(char as i32 - '0' as i32),
            _ if char.is_whitespace() => Token::Blank,
            _ => return None,
        })
    }
}

/// A game, and how its boards are written.
pub struct Notation {
    pub game: Game,
    pub options: Options,
    /// How many rows a board is written in. In some orders they are its columns.
    pub height: usize,
    /// How many cells each of those has.
    pub width: usize,
    /// Whether the text is the inside of a field. Its own fields are not looked into, or that would never
    /// end.
    pub is_nested: bool,
}

impl Notation {
    pub fn new(game: Game, options: Options) -> Notation {
        let (height, width) = match options.order().is_by_columns() {
            false => (game.rows(), game.cols()),
            true => (game.cols(), game.rows()),
        };
        Notation { game, options, height, width, is_nested: false }
    }

    /// The notation inside a field, where the flags for columns no longer apply.
    pub fn nested(&self) -> Notation {
        let Options { ref symbols, order, .. } = self.options;
        Notation {
            options: Options { symbols: symbols.clone(), order, ..Options::default() },
            is_nested: true,
            ..*self
        }
    }

    /// Whether the user has made `char` a symbol, so that it is no separator and starts no comment.
    pub fn claims(&self, char: char) -> bool {
        self.options.symbols.iter().flat_map(|symbols| &symbols.0).any(|symbol| symbol.contains(char))
    }

    /// The place in reading order of the cell that is listed at `place`.
    pub fn index_of(&self, place: usize) -> usize {
        let (across, along) = (place / self.width, place % self.width);
        match self.options.order() {
            Order::Rows => place,
            Order::RowsUp => (self.height - 1 - across) * self.width + along,
            Order::Columns => along * self.height + across,
            Order::ColumnsUp => (self.width - 1 - along) * self.height + across,
        }
    }

    /// The cells of `text`, one to a character.
    pub fn characters(&self, text: &str) -> Tokens {
        const EMOJI_STYLE: char = '\u{fe0f}';
        let token = |char: char| match Token::usual(char) {
            Some(token) if self.options.symbols.is_none() => token,
            _ => self.token(char.encode_utf8(&mut [0; 4])),
        };
        text.chars().filter(|&char| char != EMOJI_STYLE).map(token).collect()
    }

    /// The cell that all of `text` stands for.
    pub fn token(&self, text: &str) -> Token {
        if let (&[byte], None) = (text.as_bytes(), &self.options.symbols)
            && let Some(token) = Token::usual(byte.into())
        {
            return token;
        }
        let text = text.trim().trim_end_matches('\u{fe0f}');
        let known = match &self.options.symbols {
            _ if text.is_empty() => Some(Token::Blank),
            Some(symbols) => chosen_token(symbols, text),
            None => usual_token(text),
        };
        let is_null = || NULLS.iter().any(|null| null.eq_ignore_ascii_case(text));
        known.unwrap_or_else(|| if is_null() { Token::NULL } else { Token::Unknown(text.into()) })
    }

    /// The board whose rows are `rows`.
    pub fn board_of_rows(&self, rows: &[Tokens]) -> Result<InputEntry, ParseError> {
        require_known(rows.iter().flatten())?;
        let widest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        let misfit = rows.iter().position(|row| row.len() != self.width);
        match misfit {
            None if rows.len() == self.height => {
                self.board(&rows.iter().flatten().cloned().collect::<Tokens>())
            }
            Some(row) if rows.len() == self.height && rows.iter().any(|row| row.len() == self.width) => {
                Err(Problem::RowWidth { row: row + 1, found: rows[row].len(), expected: self.width }.into())
            }
            _ => Err(self.wrong_size(match self.options.order().is_by_columns() {
                false => Size::Grid { rows: rows.len(), cols: widest },
                true => Size::Grid { rows: widest, cols: rows.len() },
            })),
        }
    }

    /// The board whose cells are `tokens`.
    pub fn board(&self, tokens: &[Token]) -> Result<InputEntry, ParseError> {
        require_known(tokens)?;
        if tokens.len() != self.game.cell_count() {
            return Err(self.wrong_size(Size::Cells(tokens.len())));
        }
        require_one_empty(tokens)?;
        let numbers = Numbers::settle(tokens)?;
        let mut board = Board::empty(self.game);
        let mut double_mark = None;
        for (place, token) in tokens.iter().enumerate() {
            let index = self.index_of(place);
            match *token {
                Token::Mark(player) => board.set_at(index, Some(player)),
                Token::Number(number) => board.set_at(index, numbers.mark(number)),
                Token::BothMarks => double_mark = double_mark.or(Some(self.game.cell_at(index))),
                _ => {}
            }
        }
        Ok(match double_mark {
            Some(cell) => InputEntry::DoubleMark { cell, board },
            None => InputEntry::Board(board),
        })
    }

    fn wrong_size(&self, found: Size) -> ParseError {
        Problem::Size { game: self.game, found }.into()
    }
}

const NULLS: [&str; 7] = ["null", "none", "nil", "nan", "undefined", "empty", "blank"];

fn usual_token(text: &str) -> Option<Token> {
    let mut chars = text.chars();
    match (chars.next().and_then(Token::usual), chars.next().map(Token::usual), chars.next()) {
        (Some(token), None, _) => Some(token),
        (Some(Token::Mark(first)), Some(Some(Token::Mark(second))), None) if first != second => {
            Some(Token::BothMarks)
        }
        _ => whole_number(text).map(Token::Number),
    }
}

fn chosen_token(Symbols(symbols): &Symbols, text: &str) -> Option<Token> {
    let number = whole_number(text);
    let is_like = |symbol: &String| {
        number.is_some() && whole_number(symbol) == number || symbol.to_lowercase() == text.to_lowercase()
    };
    let [x, o, _] = symbols;
    match symbols.iter().position(|symbol| symbol == text).or_else(|| symbols.iter().position(is_like)) {
        Some(0) => Some(Token::Mark(Player::X)),
        Some(1) => Some(Token::Mark(Player::O)),
        Some(_) => Some(Token::NULL),
        None if number.is_some() => None,
        None => {
            let is_pair = |first: &str, second: &str| text.strip_prefix(first) == Some(second);
            (is_pair(x, o) || is_pair(o, x)).then_some(Token::BothMarks)
        }
    }
}

/// `1`, `-1` and `+1`, and NumPy's `1.` and `1.0e+00`. Digits after a leading zero are cells, not a number.
fn whole_number(text: &str) -> Option<i32> {
    let (sign, digits) = match text.strip_prefix(['-', '−']) {
        Some(digits) => (-1, digits),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    if !matches!(digits.as_bytes(), [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..] | [b'0', _, b'+', ..]) {
        return None;
    }
    let value: f64 = digits.parse().ok()?;
    (value.fract() == 0.0 && value <= f64::from(u16::MAX)).then(|| sign * value as i32)
}

fn require_known<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Result<(), ParseError> {
    match tokens.into_iter().find(|token| !token.is_known()) {
        Some(Token::Unknown(text)) if text.len() > MAX_ROW_BYTES => Err(Problem::long_row(text).into()),
        Some(Token::Unknown(text)) => Err(Problem::Symbol(text.clone()).into()),
        _ => Ok(()),
    }
}

/// Refuses a letter for an empty cell beside another spelling of one, since the letter may be a player.
fn require_one_empty(tokens: &[Token]) -> Result<(), Problem> {
    let mut spellings = tokens.iter().filter_map(|token| match *token {
        Token::Empty(char) => Some(char),
        Token::Blank => Some(' '),
        _ => None,
    });
    let Some(letter) = spellings.clone().find(char::is_ascii_alphabetic) else { return Ok(()) };
    let other = spellings.find(|other| !other.eq_ignore_ascii_case(&letter));
    other.map_or(Ok(()), |other| Err(Problem::TwoEmpties { letter, other }))
}

/// What the numbers on one board mean.
#[derive(Clone, Copy)]
enum Numbers {
    /// Each is the number of an empty cell.
    OfCells,
    /// All are `0`, and stand for O.
    ZeroIsO,
    /// 1 is X, 0 is empty, and O is -1 or 2.
    Marks,
}

impl Numbers {
    fn settle(tokens: &[Token]) -> Result<Numbers, Problem> {
        let numbers = tokens.iter().zip(0..).filter_map(|(token, place)| match *token {
            Token::Number(number) => Some((number, place)),
            _ => None,
        });
        let Some((first, first_place)) = numbers.clone().next() else { return Ok(Numbers::OfCells) };
        let has = |wanted: i32| numbers.clone().any(|(number, _)| number == wanted);
        let has_letters = tokens.iter().any(|token| matches!(token, Token::Mark(_) | Token::BothMarks));
        let has_empties = tokens.iter().any(|token| matches!(token, Token::Empty(_) | Token::Blank));

        if numbers.clone().all(|(number, _)| number == 0) {
            return match (has_letters, has_empties) {
                (false, false) => Ok(Numbers::Marks),
                (true, false) if tokens.contains(&Token::Mark(Player::O)) => Err(Problem::Zero),
                _ => Ok(Numbers::ZeroIsO),
            };
        }
        let base = (first - first_place).clamp(0, 1);
        let misnumbered = numbers.clone().find(|&(number, place)| number != place + base);
        let o = if has(-1) { -1 } else { 2 };
        let no_mark = numbers.clone().find(|(number, _)| ![0, 1, o].contains(number));
        match (misnumbered, no_mark) {
            (None, Some(_)) => Ok(Numbers::OfCells),
            (None, None) if has_letters => Ok(Numbers::OfCells),
            (None, None) if !has_empties => Err(Problem::MarksOrNumbers),
            (Some((0, _)), _) if has_letters => Err(Problem::Zero),
            (Some((number, _)), _) if has_letters => Err(Problem::Number(number)),
            (_, Some((number, _))) => Err(Problem::Number(number)),
            _ if has_empties && has(0) => Err(Problem::Zero),
            _ => Ok(Numbers::Marks),
        }
    }

    fn mark(self, number: i32) -> Option<Player> {
        match (self, number) {
            (Numbers::OfCells, _) | (Numbers::Marks, 0) => None,
            (Numbers::Marks, 1) => Some(Player::X),
            _ => Some(Player::O),
        }
    }
}
