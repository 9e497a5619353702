//! What the page can make of a pasted text. It has no flags, so the second opinion's advice becomes its offers.

use serde::Serialize;
use strum::VariantArray;

use super::terms::Controls;
use crate::game::{Game, Player};
use crate::hint::{Setting, Terms};
use crate::notation::{InputEntry, MoveFormat, Options};
use crate::reader::opinion::{Trial, flawless_rivals, marks_if_valid};
use crate::reader::reading::{Reading, flags};
use crate::reader::{read_entry, read_move_list};

/// One way to take a text: as moves in this format, or else as a board.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Offer {
    game: Game,
    move_format: Option<String>,
    /// What to read in its place, where the page cannot read it as it is.
    text: Option<String>,
    /// What that takes its cells for.
    symbols: Option<String>,
    order: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Readings {
    /// The one to show at once, if the text leaves little doubt.
    chosen: Option<Offer>,
    /// Those to offer, with that one.
    all: Vec<Offer>,
    /// What to say if none is chosen.
    problem: String,
}

/// Takes `text` for a board of `game`, for moves in it, or for a board of one of the `menu`'s games.
pub fn readings(game: Game, is_o_first: bool, text: &str, menu: &[Game]) -> Readings {
    let first: &[Player] = if is_o_first { &[Player::O] } else { &[Player::X] };
    let usual = |game| Reading { first: Some(first), ..Reading::new(game, Options::default()) };
    let (own, plain) = (usual(game), |game| Offer { game, ..Offer::default() });
    let not_a_board = match read_entry(&own, text) {
        Ok(entry) => {
            let others =
                if marks_if_valid(&own, &entry).is_some() { Vec::new() } else { as_boards(&own, text) };
            return Readings {
                chosen: Some(plain(game)),
                all: [vec![plain(game)], others].concat(),
                problem: String::new(),
            };
        }
        Err(error) => error,
    };
    let mut sized: Vec<Game> =
        menu.iter().copied().filter(|&game| read_entry(&usual(game), text).is_ok()).collect();
    sized.extend(
        not_a_board.fitting_game().filter(|&game| sized.is_empty() && read_entry(&usual(game), text).is_ok()),
    );

    // Most records that people have are of Connect Four.
    let (legal, connect_four) =
        (as_games(&own, text), usual("connect-four".parse().expect("it names a game")));
    let may_be_elsewhere =
        game != connect_four.game && (legal.is_empty() || text.trim().bytes().all(|it| it.is_ascii_digit()));
    let is_columns =
        |offer: &Offer| offer.move_format.as_ref().is_some_and(|format| format.starts_with("column"));
    let elsewhere =
        may_be_elsewhere.then(|| as_games(&connect_four, text).into_iter().find(is_columns)).flatten();

    // Numbers that make no legal game are more likely a board, if any game has one of that size.
    let written = as_written(&own, text).filter(|_| !legal.is_empty() || sized.is_empty());
    let chosen = match (&written, &legal[..]) {
        (Some(written), legal) if legal.is_empty() || legal.contains(written) => Some(written.clone()),
        (None, [only]) => Some(only.clone()),
        (Some(written), legal) => {
            let from_0 = written.move_format.as_ref().map(|format| format!("{format}-0"));
            legal.iter().find(|offer| offer.move_format == from_0).cloned()
        }
        _ => None,
    };
    let chosen = chosen.filter(|offer| offer.text.is_none());
    let problem = match read_move_list(&own, text) {
        _ if elsewhere.is_some() && legal.is_empty() => {
            "these moves make a legal game of Connect Four".to_owned()
        }
        Ok(_) if !legal.is_empty() => "as they are written, these moves make no legal game".to_owned(),
        Err(not_moves) if !legal.is_empty() => not_moves.to_string(),
        Err(not_moves) if sized.is_empty() && text.contains(|char: char| char.is_ascii_digit()) => {
            format!(
                "as a board: {}. As moves: {}",
                Controls.message(&not_a_board),
                Controls.message(&not_moves)
            )
        }
        _ => Controls.message(&not_a_board),
    };
    let mut all: Vec<Offer> = elsewhere.into_iter().chain(legal).collect();
    all.extend(written.filter(|written| !all.contains(written)));
    if chosen.is_none() {
        all.extend(sized.into_iter().map(plain).chain(
            as_boards(&own, text).into_iter().filter(|it| it.game == game || menu.contains(&it.game)),
        ));
    }
    Readings { chosen, all, problem }
}

/// The valid boards that `text` is with other symbols or in another order.
fn as_boards(usual: &Reading, text: &str) -> Vec<Offer> {
    let offer = |reading: Reading| {
        let [symbols, order] =
            [Setting::Symbols, Setting::Order].map(|it| reading.tries(it).map(str::to_owned));
        let board = read_entry(&reading, text).and_then(InputEntry::into_board).ok()?;
        let text = (symbols.is_some() || order.is_some()).then(|| board.to_string())?;
        Some(Offer { game: reading.game, move_format: None, text: Some(text), symbols, order })
    };
    let judge = |trial: &mut Trial| trial.add(&read_entry(&trial.reading, text), None);
    flawless_rivals(usual, &judge).into_iter().filter_map(offer).collect()
}

/// The legal games that `text` is, or else that its digits are when they are run together.
fn as_games(usual: &Reading, text: &str) -> Vec<Offer> {
    let is_legal = read_move_list(usual, text).is_ok_and(|entry| marks_if_valid(usual, &entry).is_some());
    let judge = |trial: &mut Trial| {
        trial.add(&read_move_list(&trial.reading, text), None);
        trial.suggest(flags(Setting::MoveFormat, MoveFormat::VARIANTS.iter().filter(|_| !is_legal)));
    };
    let offer = |reading: &Reading| in_format(reading.game, reading.options.move_format?).into();
    let rivals = flawless_rivals(usual, &judge);
    let legal: Vec<Offer> = as_written(usual, text)
        .filter(|_| is_legal)
        .into_iter()
        .chain(rivals.iter().filter_map(offer))
        .collect();

    let digits: String = text.split_whitespace().collect();
    if !legal.is_empty() || digits == text || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return legal;
    }
    as_games(usual, &digits).into_iter().map(|offer| Offer { text: Some(digits.clone()), ..offer }).collect()
}

/// The usual reading of `text` as moves, legal or not, if it has one.
fn as_written(usual: &Reading, text: &str) -> Option<Offer> {
    let moves = read_move_list(usual, text).ok().filter(|moves| *moves != InputEntry::Moves(Vec::new()))?;
    let gives_them = |format: &&MoveFormat| {
        let named = usual.with(&(Setting::MoveFormat, format.to_string()));
        named.is_some_and(|named| read_move_list(&named, text).is_ok_and(|other| other == moves))
    };
    MoveFormat::VARIANTS.iter().find(gives_them).map(|&format| in_format(usual.game, format))
}

fn in_format(game: Game, format: MoveFormat) -> Offer {
    Offer { game, move_format: Some(format.to_string()), ..Offer::default() }
}
