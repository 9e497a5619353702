//! The reader, through the same calls that its users make.

mod boards;
mod damage;
mod files;
mod invariants;
mod json;
mod moves;
mod properties;
mod readings;

use super::*;
use crate::game::Board;
use crate::hint::{Setting, Terms};
use crate::notation::*;

/// Words hints as the command does.
struct Flags;

impl Terms for Flags {
    fn setting(&self, setting: Setting, value: Option<&str>) -> Option<String> {
        Some(format!("--{} {}", setting.to_string().replace('_', "-"), value.unwrap_or_default()))
    }

    fn generating(&self, _: &str) -> String {
        unreachable!("the reader needs no table")
    }
}

/// The board that most examples spell.
const BOARD: &str = "XO./.X./...";
const OTHER: &str = "XXX/OO./...";
const BOTH: &[&str] = &[BOARD, OTHER];

/// The game with this name, or tic-tac-toe if it has none.
fn game(name: &str) -> Game {
    if name.is_empty() { Game::TIC_TAC_TOE } else { name.parse().unwrap() }
}

/// Options from flags as the command takes them, with the game first.
fn flags(text: &str) -> (Game, Options) {
    let (mut game, mut options) = (Game::TIC_TAC_TOE, Options::default());
    for (flag, value) in text.split_whitespace().map(|flag| flag.split_once('=').unwrap()) {
        match flag {
            "game" => game = value.parse().unwrap(),
            "board" => options.board_column = value.parse().ok(),
            "cells" => options.cell_columns = value.parse().ok(),
            "moves" => options.moves_column = value.parse().ok(),
            "label" => options.label_column = value.parse().ok(),
            "symbols" => options.symbols = value.parse().ok(),
            "dialect" => options.dialect = value.parse().ok(),
            "format" => options.move_format = value.parse().ok(),
            "encoding" => options.encoding = value.parse().ok(),
            "order" => options.order = value.parse().ok(),
            _ => panic!("no flag {flag}"),
        }
    }
    (game, options)
}

/// Each record of `input` as text: its board, `N moves`, or `line N: error`. A fatal error is `fatal: ...`.
fn read(with: &str, input: impl AsRef<[u8]>) -> Vec<String> {
    let (game, options) = flags(with);
    let show = |record: Result<Record, InputError>| match record.map(|record| (record.line, record.entry)) {
        Ok((_, Ok(InputEntry::Board(board)))) => board.to_string(),
        Ok((_, Ok(InputEntry::DoubleMark { cell, board }))) => format!("{board} with {cell}"),
        Ok((_, Ok(InputEntry::Moves(moves)))) => format!("{} moves", moves.len()),
        Ok((line, Err(error))) => format!("line {line}: {}", Flags.message(&error)),
        Err(error) => format!("fatal: {}", Flags.message(&error)),
    };
    Reader::new(game, options, input.as_ref()).map(show).collect()
}

/// Checks `(flags, input, records)`. An expected record with a `*` gives the start of one, and a later part.
fn check(cases: &[(&str, &str, &[&str])]) {
    let matches = |(found, wanted): (&String, &&str)| match wanted.split_once('*') {
        Some((start, part)) => found.starts_with(start) && found.contains(part),
        None => found == wanted,
    };
    let failures: Vec<String> = (cases
        .iter()
        .map(|&(with, input, wanted)| (input, wanted, read(with, input))))
    .filter(|(_, wanted, found)| found.len() != wanted.len() || !found.iter().zip(*wanted).all(matches))
    .map(|(input, wanted, found)| format!("{input:?}\n  gave {found:?}\n  not  {wanted:?}"))
    .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
