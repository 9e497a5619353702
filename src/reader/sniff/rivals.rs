//! The flags under which the same text would have another meaning, or would have one at all.

use strum::VariantArray;

use crate::game::Game;
use crate::hint::Setting;
use crate::notation::error::{Problem, Size};
use crate::notation::symbol::Notation;
use crate::notation::{MoveFormat, Order, ParseError, line};
use crate::reader::reading::{Flag, Reading, flags};

const USUAL_SYMBOLS: [&str; 3] = ["X", "O", "."];
/// Each numbering of the marks with the players exchanged, and as it usually is.
pub const NUMBERINGS: [(&str, &str); 2] = [("2,1,0", "1,2,0"), ("-1,1,0", "1,-1,0")];
pub const ENCODINGS: [&str; 3] = ["windows-1252", "utf-16le", "utf-16be"];

/// Those for a board that could be read.
pub fn of_board(reading: &Reading) -> Vec<Flag> {
    let numberings = NUMBERINGS.iter().filter(|_| reading.options.symbols.is_none());
    let symbols = flags(Setting::Symbols, numberings.map(|numbering| numbering.0));
    // Boards that are written from the view of the player to move have that player as X.
    [orders(reading.game), symbols, flags(Setting::First, ["o"]), flags(Setting::ToMove, ["x"])].concat()
}

/// Those that might put the `error` of a record right.
pub fn of_error(reading: &Reading, error: &ParseError) -> Vec<Flag> {
    let game = reading.game;
    // Any digits are the moves of some game.
    let is_own_game = reading.tries(Setting::Game).is_none();
    // Short games with numbers beside them can pass for the rows of a grid.
    let as_games = flags(Setting::MovesColumn, (game.has_gravity() && is_own_game).then_some(1));
    match *error.problem() {
        Problem::Symbol(ref text) | Problem::NotABoard(ref text)
            if text.contains(char::REPLACEMENT_CHARACTER) =>
        {
            flags(Setting::Encoding, ENCODINGS)
        }
        Problem::Symbol(ref text) => symbols_with(reading, text),
        Problem::TwoEmpties { letter, .. } => symbols_with(reading, &letter.to_string()),
        Problem::Number(number) => [symbols_with(reading, &number.to_string()), as_games].concat(),
        Problem::Zero | Problem::MarksOrNumbers => symbols_with(reading, "0"),
        Problem::NotABoard(ref text) => {
            let as_cells = line::read(&Notation::new(game, reading.options.clone()), text).err();
            let symbols = as_cells.map(|error| of_error(reading, &error)).unwrap_or_default();
            let formats = MoveFormat::VARIANTS.iter().filter(|_| text.starts_with('['));
            let key = text.contains("moves").then_some("moves");
            [flags(Setting::MovesColumn, key), flags(Setting::MoveFormat, formats), symbols].concat()
        }
        Problem::Size { .. } => {
            // Listed by columns, any board fits the game with its sides exchanged.
            let games = match error.fitting_game().filter(|_| reading.tries(Setting::Order).is_none()) {
                Some(other) if other.cell_count() == 42 => flags(Setting::Game, ["connect-four", "6x7k4"]),
                other => flags(
                    Setting::Game,
                    other.map(|other| other.with_gravity(game.has_gravity()).with_misere(game.is_misere())),
                ),
            };
            [orders(game), games, as_games].concat()
        }
        Problem::RowWidth { .. } => as_games,
        Problem::MovesForBoard { first, last, .. } if is_own_game => flags(
            Setting::MovesColumn,
            [if first == last { first.to_string() } else { format!("{first}-{last}") }],
        ),
        Problem::TwoBoards(ref one, ref other) => flags(Setting::BoardColumn, [one, other]),
        Problem::ExtraCells { first, last, .. } => {
            let (cells, found) = (game.cell_count(), last + 1 - first);
            // Twice as many are a plane for each player, and no part of those is a board.
            let starts = [first, last + 1 - cells].into_iter().filter(|_| found < 2 * cells);
            let ranges =
                flags(Setting::CellColumns, starts.map(|start| format!("{start}-{}", start + cells - 1)));
            [of_error(reading, &Problem::Size { game, found: Size::Cells(found) }.into()), ranges].concat()
        }
        Problem::Moves { .. } => flags(Setting::MoveFormat, MoveFormat::VARIANTS),
        _ => Vec::new(),
    }
}

/// Without gravity, a board that is turned is as valid as it was.
fn orders(game: Game) -> Vec<Flag> {
    flags(Setting::Order, Order::VARIANTS.iter().filter(|&&order| game.has_gravity() && order != Order::Rows))
}

/// The symbols so far, with `unknown` in place of each that is still the usual one.
fn symbols_with(reading: &Reading, unknown: &str) -> Vec<Flag> {
    let known =
        reading.options.symbols.as_ref().map_or(USUAL_SYMBOLS, |it| it.0.each_ref().map(String::as_str));
    let replace = |place: usize| {
        let mut symbols = known;
        symbols[place] = unknown;
        symbols.join(",")
    };
    flags(Setting::Symbols, (0..3).filter(|&place| known[place] == USUAL_SYMBOLS[place]).map(replace))
}
