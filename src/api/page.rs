//! The answers that only the explorer's page needs.

use serde::Serialize;

use crate::game::{Cell, Game, ListedMove, MoveTarget, Position};
use crate::notation::InputEntry;
use crate::rules;
use crate::search::MAX_EXACT_CELLS;
use crate::table::{AnswerError, Check, Referee};

/// The games that the page offers beside those with a stored table.
const SUGGESTED: [&str; 10] = [
    "3x3k3",
    "3x3k3-misere",
    "3x4k3",
    "4x4k3",
    "4x4k4",
    "4x4k3-gravity",
    "4x4k4-gravity",
    "4x5k4-gravity",
    "connect-four",
    "gomoku",
];

/// A check, with what the page needs to draw it. An illegal record has its legal moves.
#[derive(Serialize)]
pub struct Inspection {
    #[serde(flatten)]
    check: Check,
    highlights: Vec<Cell>,
}

pub fn inspect(referee: Referee, entry: &InputEntry) -> Result<Inspection, AnswerError> {
    let mut check = referee.witness(true).explain(true).check_entry(entry)?;
    let mut highlights = check.highlights();
    if let InputEntry::Moves(listed) = entry {
        let game = check.board.game();
        let legal = rules::replay(game, check.first, listed).played.moves().to_vec();
        // A drop into a full column aims at no cell.
        if let Some(&ListedMove { target: MoveTarget::Column(col), .. }) = listed.get(legal.len())
            && highlights.is_empty()
        {
            highlights.extend(game.cells().filter(|cell| cell.col() as i64 == col));
        }
        check.moves = Some(legal);
    }
    Ok(Inspection { highlights, check })
}

/// The game that a request names, and all that the page offers, which include it.
#[derive(Serialize)]
pub struct Games {
    chosen: Game,
    offered: Vec<Offer>,
}

#[derive(Serialize)]
struct Offer {
    name: Game,
    rows: usize,
    cols: usize,
    k: usize,
    gravity: bool,
    misere: bool,
    has_table: bool,
    can_solve: bool,
}

/// The menu, with the `chosen` game, the `served` one, and those whose table is `stored`.
pub fn games(chosen: Game, served: Game, stored: &[Game]) -> Games {
    let games = menu(&[stored, &[chosen, served]].concat());
    let offer = |game: Game| Offer {
        name: game,
        rows: game.rows(),
        cols: game.cols(),
        k: game.k(),
        gravity: game.has_gravity(),
        misere: game.is_misere(),
        has_table: game.cell_count() <= MAX_EXACT_CELLS || stored.contains(&game),
        can_solve: game.cell_count() <= Position::MAX_CELLS,
    };
    Games { chosen, offered: games.into_iter().map(offer).collect() }
}

/// The suggested games and these `others`, from the smallest to the largest.
pub fn menu(others: &[Game]) -> Vec<Game> {
    let suggested = SUGGESTED.map(|name| name.parse().expect("the suggestions name games"));
    let mut games = [&suggested[..], others].concat();
    games.sort_unstable_by_key(|&game| (game.cell_count(), game));
    games.dedup();
    games
}
