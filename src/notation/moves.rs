//! Lists of moves: `1 1, 2 2`, `r1c1 r2c2`, `X 1 1; O 2 2`, `[[1,1],[2,2]]`, `h8 i9`, `4453`.

use super::error::{Problem, UNGROUPED};
use super::{MoveFormat, ParseError};
use crate::game::{Game, ListedMove, MoveTarget, Player};

/// What is wrong with a list.
type Complaint = &'static str;

const MALFORMED: Complaint =
    "is not a list of moves such as `1 1, 2 2`, `r1c1 r2c2` or `a3 b2`, or with gravity `4453`";
const UNPAIRED: Complaint = "does not give a row and a column for each move, as `1 1, 2 2` does";
const WIDE_COLUMNS: Complaint = "could be columns of one digit or of two: put spaces between the moves";
const LETTER_OR_COLUMN: Complaint = "could be cells of column c, or the numbers of columns";
const NO_GRAVITY: Complaint = "names only columns, which needs a game with gravity";

/// Reads a game's record. Whether its moves are legal, or on the board at all, is for the rules to say.
pub fn parse_moves(
    game: Game,
    text: &str,
    format: Option<MoveFormat>,
) -> Result<Vec<ListedMove>, ParseError> {
    let read = |list: &str| match (read_numbers(game, list, format), read_letters(game, list, format)) {
        (Ok(_), Some(cells)) if !cells.is_empty() && fills_one_column(game, &cells) => Err(LETTER_OR_COLUMN),
        (numbers, letters) => numbers.or_else(|complaint| letters.ok_or(complaint)),
    };
    let named = |complaint| without_name(text).map_or(Err(complaint), read);
    (read(text).or_else(named)).map_err(|complaint| Problem::Moves { text: text.into(), complaint }.into())
}

/// The list in `moves = [4, 5]` or `game: 45`.
fn without_name(text: &str) -> Option<&str> {
    let (name, list) = text.split_once('=').or(text.split_once(':'))?;
    // A name may end in a number. One further inside could be the moves themselves.
    let words = name.trim_end_matches(|char: char| !char.is_alphabetic());
    let is_name = !words.contains(|char: char| char.is_ascii_digit() || "{,?".contains(char));
    (is_name && words.matches(char::is_alphabetic).count() > 1).then_some(list)
}

fn read_numbers(game: Game, text: &str, format: Option<MoveFormat>) -> Result<Vec<ListedMove>, Complaint> {
    let numbers = scan(text).ok_or(MALFORMED)?;
    let format = match format {
        Some(format) => format,
        None if is_paired(&numbers) && (numbers.len() > 2 || !game.has_gravity()) => MoveFormat::RowCol,
        None if is_paired(&numbers) && is_marked_as_one_move(text, &numbers) => MoveFormat::RowCol,
        None if numbers.is_empty() => MoveFormat::RowCol,
        None if !is_uniform(&numbers) => return Err(UNPAIRED),
        None if game.has_gravity() => MoveFormat::Column,
        None => return Err(UNGROUPED),
    };
    to_moves(game, &split_digits(game, numbers, format)?, format)
}

/// Reads `h8i9`, `h8_i9` or `1. H8 I9`: a letter for each column, and rows that count from the bottom.
fn read_letters(game: Game, text: &str, format: Option<MoveFormat>) -> Option<Vec<ListedMove>> {
    format.is_none_or(|format| format == MoveFormat::Letter).then_some(())?;
    let is_gap = |char: char| char.is_whitespace() || ",;_-/|>→[](){}\"'".contains(char);
    let (mut moves, mut rest) = (Vec::new(), text.trim_start_matches(is_gap));
    while !rest.is_empty() {
        let letter = rest.bytes().next().filter(u8::is_ascii_alphabetic);
        let number = &rest[usize::from(letter.is_some())..];
        rest = number.trim_start_matches(|char: char| char.is_ascii_digit());
        let from_bottom: u32 = number[..number.len() - rest.len()].parse().ok()?;
        match letter.map(|letter| i64::from(letter.to_ascii_lowercase() - b'a') + 1) {
            Some(col) if col > game.cols() as i64 && format.is_none() => return None,
            Some(col) => {
                let row = game.rows() as i64 + 1 - i64::from(from_bottom);
                moves.push(ListedMove { player: None, target: MoveTarget::Cell { row, col } });
            }
            None => rest = rest.strip_prefix('.')?,
        }
        rest = rest.trim_start_matches(is_gap);
    }
    Some(moves)
}

/// Whether `moves` are `c1 c2 ...`, which are legal both as cells and as columns.
fn fills_one_column(game: Game, moves: &[ListedMove]) -> bool {
    let upwards = (1..=game.rows() as i64).rev().map(|row| MoveTarget::Cell { row, col: 3 });
    game.has_gravity() && moves.iter().map(|listed| listed.target).eq(upwards.take(moves.len()))
}

/// Reads exactly one move: a row and a column, or with gravity a column, unless `format` says otherwise.
pub fn parse_move(game: Game, text: &str, format: Option<MoveFormat>) -> Result<ListedMove, ParseError> {
    let numbered = scan(text).and_then(|numbers| {
        let is_column = game.has_gravity() && numbers.len() == 1;
        let usual = if is_column { MoveFormat::Column } else { MoveFormat::RowCol };
        to_moves(game, &numbers, format.unwrap_or(usual)).ok()
    });
    let moves = numbered.or_else(|| read_letters(game, text, format));
    let complaint = match (moves.as_deref(), format) {
        (Some(&[only]), _) => return Ok(only),
        (_, Some(_)) => "is not one move in the format that is set",
        _ if game.has_gravity() => "is not a move: write a column, counting from 1",
        _ => "is not a move: write a row and a column, counting from 1, as in `1 2`",
    };
    Err(Problem::Moves { text: text.into(), complaint }.into())
}

/// Whether the game has the cell or the column that `listed` names, taken or not.
pub fn is_on_board(game: Game, listed: &ListedMove) -> bool {
    let (row, col) = listed.target.row_and_col(game);
    (1..=game.rows() as i64).contains(&row.unwrap_or(1)) && (1..=game.cols() as i64).contains(&col)
}

/// What stands between two numbers, weakest first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    Space,
    Dash,
    Comma,
    CommaAndSpace,
    /// A bracket, a semicolon, an arrow, a new line or a player.
    NewMove,
}

impl Gap {
    fn kind(self) -> Gap {
        if self == Gap::CommaAndSpace { Gap::Comma } else { self }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Coordinate {
    Row,
    Column,
}

/// A number, and what was written before it.
#[derive(Clone, Copy, Default)]
struct Number<'a> {
    digits: &'a str,
    gap: Gap,
    axis: Option<Coordinate>,
    player: Option<Player>,
}

fn scan(text: &str) -> Option<Vec<Number<'_>>> {
    let mut numbers: Vec<Number> = Vec::new();
    let mut next = Number::default();
    let mut rest = text.trim();
    let mut after_digit = false;
    while let Some(first) = rest.chars().next() {
        let run =
            |from: usize, test: fn(&u8) -> bool| from + rest.bytes().skip(from).take_while(test).count();
        let is_sign = first == '-' && !after_digit && run(1, u8::is_ascii_digit) > 1;
        let mut length = first.len_utf8();
        after_digit = is_sign || first.is_ascii_digit();
        let mut gap = Gap::Space;
        if after_digit {
            length = run(1, u8::is_ascii_digit);
            let after = &rest[length..];
            // `1. ` numbers a move, unless nothing but the end of the list follows.
            if after.starts_with(". ") {
                next.gap = Gap::NewMove;
            } else {
                numbers.push(Number { digits: &rest[..length], ..std::mem::take(&mut next) });
                // A data frame writes whole numbers as `3.0`.
                let beyond = after.strip_prefix(".0").unwrap_or(after);
                length += after.len() - beyond.len();
                if beyond.starts_with(|char: char| char.is_ascii_digit() || char == '.' && beyond.len() > 1) {
                    return None;
                }
            }
        } else if first.is_ascii_alphabetic() {
            length = run(0, u8::is_ascii_alphabetic);
            match rest[..length].to_ascii_lowercase().as_str() {
                "r" | "row" => next.axis = Some(Coordinate::Row),
                "c" | "col" | "column" => next.axis = Some(Coordinate::Column),
                "player" | "mark" | "symbol" | "move" | "cell" | "square" | "position" | "pos" => {}
                name @ ("x" | "o") => {
                    let player = if name == "x" { Player::X } else { Player::O };
                    name_player(player, &mut numbers, &mut next, &rest[length..])?;
                }
                _ => return None,
            }
        } else {
            gap = match first {
                ';' | '\n' | '/' | '|' | '>' | '→' | '[' | ']' | '(' | ')' | '{' | '}' => Gap::NewMove,
                ',' => Gap::Comma,
                '-' | ':' if next.axis.is_none() => Gap::Dash,
                ' ' if next.gap == Gap::Comma => Gap::CommaAndSpace,
                '"' | '\'' | ':' | '=' | '.' | '@' => Gap::Space,
                _ if first.is_whitespace() => Gap::Space,
                _ => return None,
            };
        }
        next.gap = if gap > next.gap { gap } else { next.gap };
        rest = &rest[length..];
    }
    (next.player.is_none() && next.axis.is_none()).then_some(numbers)
}

/// Gives `player` the move that follows, or the one before if the name ends a move, as in `[1, 1, "X"]`.
fn name_player<'a>(
    player: Player,
    numbers: &mut [Number<'a>],
    next: &mut Number<'a>,
    after: &str,
) -> Option<()> {
    let after = after.trim_start_matches([' ', '"', '\'']);
    let ends_move = after.is_empty() || after.starts_with([']', ')', '}', ';', '\n']);
    let owner = if ends_move && next.gap != Gap::NewMove { numbers.last_mut()? } else { &mut *next };
    owner.player.replace(player).is_none().then(|| next.gap = Gap::NewMove)
}

/// Whether the numbers are written two by two.
fn is_paired(numbers: &[Number]) -> bool {
    let (pairs, odd) = numbers.as_chunks::<2>();
    let is_labelled =
        |[first, second]: &[Number; 2]| first.axis.zip(second.axis).is_some_and(|(a, b)| a != b);
    let stands_apart = |[first, second]: &[Number; 2]| first.gap != second.gap;
    odd.is_empty()
        && !pairs.is_empty()
        && pairs.iter().enumerate().all(|(index, pair)| {
            is_labelled(pair)
                || pair[1].gap.kind() == pairs[0][1].gap.kind()
                    && pair[1].gap != Gap::NewMove
                    && (index == 0 || stands_apart(pair))
        })
}

/// Whether two numbers in a game with gravity are a row and a column, and not two columns.
fn is_marked_as_one_move(text: &str, numbers: &[Number]) -> bool {
    numbers.iter().any(|number| number.axis.is_some() || number.player.is_some())
        || text.contains('(')
        || text.matches('[').count() > 1
}

/// Whether all the numbers are split in the same way.
fn is_uniform(numbers: &[Number]) -> bool {
    numbers.iter().skip(2).all(|number| number.gap.kind() == numbers[1].gap.kind())
}

/// Takes a lone string of digits for a move each, where moves are that short.
fn split_digits<'a>(
    game: Game,
    numbers: Vec<Number<'a>>,
    format: MoveFormat,
) -> Result<Vec<Number<'a>>, Complaint> {
    let [Number { digits, player: None, axis: None, .. }] = numbers[..] else { return Ok(numbers) };
    let largest = match format {
        MoveFormat::Column => game.cols(),
        MoveFormat::Column0 => game.cols() - 1,
        MoveFormat::Cell if game.cell_count() <= 9 => 9,
        MoveFormat::Cell0 if game.cell_count() <= 10 => 9,
        _ => return Ok(numbers),
    };
    let holds_wide_move = (10..=largest).any(|wide| digits.contains(&wide.to_string()));
    if digits.starts_with('-') || holds_wide_move && digits == "10" && format == MoveFormat::Column {
        return Ok(numbers);
    }
    if holds_wide_move {
        return Err(WIDE_COLUMNS);
    }
    Ok((0..digits.len()).map(|at| Number { digits: &digits[at..=at], ..Number::default() }).collect())
}

fn to_moves(game: Game, numbers: &[Number], format: MoveFormat) -> Result<Vec<ListedMove>, Complaint> {
    use MoveFormat::*;
    let from_1 = |number: &Number| {
        // Too many digits are as far off the board as can be.
        let value = number.digits.parse().unwrap_or(i64::MAX);
        value.saturating_add(matches!(format, RowCol0 | Cell0 | Column0).into())
    };
    let single = |number: &Number, target| ListedMove { player: number.player, target };
    let cols = game.cols() as i64;
    match format {
        Letter => Err(MALFORMED),
        RowCol | RowCol0 if !is_paired(numbers) && !is_uniform(numbers) => Err(UNPAIRED),
        RowCol | RowCol0 => (numbers.chunks(2))
            .map(|pair| {
                let (row, col) = match pair {
                    [first, second] => match (first.axis, second.axis) {
                        (None, None) | (Some(Coordinate::Row), Some(Coordinate::Column)) => (first, second),
                        (Some(Coordinate::Column), Some(Coordinate::Row)) => (second, first),
                        _ => return Err(UNPAIRED),
                    },
                    _ => return Err(UNPAIRED),
                };
                if row.player.is_some() && col.player.is_some() {
                    return Err(UNPAIRED);
                }
                let target = MoveTarget::Cell { row: from_1(row), col: from_1(col) };
                Ok(ListedMove { player: row.player.or(col.player), target })
            })
            .collect(),
        _ if numbers.iter().any(|number| number.axis == Some(Coordinate::Row)) => Err(MALFORMED),
        Cell | Cell0 => Ok((numbers.iter())
            .map(|number| {
                let index = from_1(number).saturating_sub(1);
                single(
                    number,
                    MoveTarget::Cell { row: index.div_euclid(cols) + 1, col: index.rem_euclid(cols) + 1 },
                )
            })
            .collect()),
        Column | Column0 if !game.has_gravity() => Err(NO_GRAVITY),
        Column | Column0 => {
            Ok(numbers.iter().map(|number| single(number, MoveTarget::Column(from_1(number)))).collect())
        }
    }
}
