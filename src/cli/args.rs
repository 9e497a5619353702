//! The arguments that several commands share.

use std::path::PathBuf;

use clap::ValueEnum;

use super::output;
use crate::custom::file::CustomFile;
use crate::game::{Game, GameError, Player};
use crate::notation::{Columns, Dialect, MoveFormat, Options, Order, Symbols, TextEncoding};
use crate::reader::reading::Reading;
use crate::store::TableFile;
use crate::table::{Referee, Table, TableError, Tablebase, Turn};

pub const GAME_HELP: &str = "The game: RxCkK[-gravity][-misere] for R rows, C columns and K in a line, or tic-tac-toe, connect-four, gomoku";

/// The value parser of `--game`. Connect Four is often called 7x6, with its columns first.
pub fn parse_game(name: &str) -> Result<Game, GameError> {
    let game: Game = name.parse()?;
    if (game.rows(), game.cols(), game.k(), game.has_gravity()) == (7, 6, 4, true) {
        output::report(format_args!(
            "note: {game} has 7 rows and 6 columns; the usual game, with 6 rows, is connect-four"
        ));
    }
    Ok(game)
}

/// Which game, and which table.
#[derive(clap::Args)]
pub struct GameArgs {
    #[arg(long, value_parser = parse_game, help = format!("{GAME_HELP} [default: that of --table, else 3x3k3]"))]
    pub game: Option<Game>,
    /// The table to use, instead of the one in the tables folder
    #[arg(long, value_name = "FILE")]
    pub table: Option<PathBuf>,
}

impl GameArgs {
    /// The table of either kind, with only its header checked.
    pub fn find(&self) -> Result<TableFile, TableError> {
        match (&self.table, self.game) {
            (Some(path), Some(game)) => TableFile::at(path)?.expecting(game),
            (Some(path), None) => TableFile::at(path),
            (None, game) => TableFile::for_game(game.unwrap_or_default()),
        }
    }

    /// The table of a custom game, if `--table` names one and no built-in game is asked for.
    pub fn custom(&self) -> Result<Option<CustomFile>, TableError> {
        match self.table.as_deref().filter(|_| self.game.is_none()).map(CustomFile::at) {
            Some(Err(TableError::NotCustom(_))) => Ok(None),
            opened => opened.transpose(),
        }
    }

    /// The whole table, for a command that needs one.
    pub fn table(&self) -> Result<Table, TableError> {
        match self.table {
            Some(_) => self.find()?.try_into(),
            None => Table::for_game(self.game.unwrap_or_default()),
        }
    }

    /// A referee, with the table if there is one.
    pub fn referee(&self) -> Result<Referee, TableError> {
        match self.table {
            Some(_) => Ok(Tablebase::new(self.find()?)?.into()),
            None => Referee::for_game(self.game.unwrap_or_default()),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum First {
    X,
    O,
    Either,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideName {
    X,
    O,
}

/// Who started, and whose turn it is.
#[derive(clap::Args)]
pub struct TurnArgs {
    /// Who moved first [default: x]
    #[arg(long, value_name = "PLAYER", ignore_case = true)]
    first: Option<First>,
    /// Whose turn it is; the counts then decide who moved first
    #[arg(long, value_name = "PLAYER", ignore_case = true)]
    to_move: Option<SideName>,
}

impl TurnArgs {
    /// The reading of an input of `game` with these flags and those `options`.
    pub fn reading(&self, game: Game, options: Options) -> Reading {
        let first = self.first.map(|first| match first {
            First::X => &[Player::X][..],
            First::O => &[Player::O],
            First::Either => &Player::BOTH,
        });
        Reading {
            first,
            to_move: self.to_move.map(|side| Player::BOTH[side as usize]),
            ..Reading::new(game, options)
        }
    }

    pub fn apply(&self, referee: Referee) -> Referee {
        let reading = self.reading(referee.game(), Options::default());
        with_turn_of(&reading, referee)
    }
}

/// `referee`, told who started and whose turn it is, as far as `reading` says.
pub fn with_turn_of(reading: &Reading, referee: Referee) -> Referee {
    let first = reading.first.map(|first| if let &[only] = first { only.into() } else { Turn::Either });
    reading.to_move.into_iter().fold(first.into_iter().fold(referee, Referee::first), Referee::to_move)
}

/// What a file cannot say of itself.
#[derive(clap::Args)]
#[command(next_help_heading = "How to read the input")]
pub struct NotationArgs {
    /// The kind of file: lines, grids, csv or json [default: what its first lines show]
    #[arg(long)]
    dialect: Option<Dialect>,
    /// The encoding of a file that has no byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
    /// The column that holds the whole board, by name or by number from 1
    #[arg(long, value_name = "COLUMN", conflicts_with = "cell_columns")]
    board_column: Option<Columns>,
    /// The columns that hold a cell each, as a list or a range: 1-9, or TL-BR
    #[arg(long, value_name = "COLUMNS")]
    cell_columns: Option<Columns>,
    /// The column that holds a game's moves, or a range of columns that hold one each: MOVE1-MOVE9
    #[arg(long, value_name = "COLUMN")]
    moves_column: Option<Columns>,
    /// The column that holds a label, and never a cell; for a move it may be two: ROW,COL
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<Columns>,
    /// What stands for X, for O and for an empty cell
    #[arg(long, value_name = "X,O,EMPTY", allow_hyphen_values = true)]
    symbols: Option<Symbols>,
    /// How cells are listed: rows or columns from the top, or rows-up or columns-up from the bottom [default: rows]
    #[arg(long)]
    order: Option<Order>,
    /// How moves are written: row-col, cell or column, each from 1 or with -0 from 0; or letter, as in h8
    #[arg(long, value_name = "FORMAT")]
    move_format: Option<MoveFormat>,
}

impl NotationArgs {
    pub fn options(self) -> Options {
        Options {
            dialect: self.dialect,
            encoding: self.encoding,
            board_column: self.board_column,
            cell_columns: self.cell_columns,
            moves_column: self.moves_column,
            label_column: self.label_column,
            symbols: self.symbols,
            order: self.order,
            move_format: self.move_format,
            keep_fields: false,
        }
    }
}
