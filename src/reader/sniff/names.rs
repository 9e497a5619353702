//! What the name of a column says of it, by the conventions of test files and data sets.

use crate::notation::plain_name;
use crate::notation::vocabulary::plain_words;
use crate::reader::meaning::Meaning;

/// Names for a whole board, best first. Only the first two can mean nothing else.
pub const BOARD_NAMES: [&str; 9] =
    ["board", "board_state", "state", "position", "grid", "cells", "squares", "rows", "input"];

/// Names for what stands beside a board, and may look like a cell or a board. They are sorted.
#[rustfmt::skip]
const OTHER_NAMES: [&str; 47] = [
    "#", "action", "answer", "best", "best_move", "class", "count", "depth", "expected", "game", "game_id",
    "grade", "id", "idx", "index", "label", "legal", "legal_moves", "mask", "move", "moves", "next", "next_move",
    "no", "outcome", "output", "player", "plies", "ply", "policy", "q", "q_values", "result", "reward", "score",
    "scores", "split", "status", "target", "to_move", "turn", "unnamed:_0", "valid", "value", "win", "winner", "y",
];

/// Whether `name` is a usual one for something that is not the board.
pub fn is_other_name(name: &str) -> bool {
    !name.is_empty() && OTHER_NAMES.binary_search(&&*plain_name(name)).is_ok()
}

/// What a name says of the labels under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// They have the first of these meanings, unless a flag names another.
    Means(&'static [Meaning]),
    /// They are labels. Of the meanings that their spelling allows, these are the conventional ones.
    Label(&'static [Meaning]),
    /// They have this meaning among the columns that `export` writes, and elsewhere may have any.
    Exported(Meaning),
    /// They may be anything.
    Nothing,
    /// They are no labels, whatever they look like.
    Other,
}

pub fn clue(name: &str) -> Clue {
    use Meaning::*;
    let name = plain_words(name).replace(' ', "");
    let core = ["expected", "is", "has", "game", "board"].iter().fold(&*name, |name, qualifier| {
        name.strip_prefix(qualifier).filter(|rest| !rest.is_empty()).unwrap_or(name)
    });
    match core {
        "valid" | "validity" | "legal" | "reachable" | "possible" => Clue::Means(&[Valid]),
        "xwon" | "xwins" | "xwin" | "xhaswon" | "winforx" => Clue::Means(&[XWon]),
        "status" | "state" => Clue::Means(&[Status]),
        "reason" | "error" => Clue::Means(&[Reason]),
        "winner" => Clue::Means(&[Winner, Value]),
        "value" | "minimax" | "minimaxvalue" | "eval" | "evaluation" => Clue::Means(&[Value]),
        "score" => Clue::Means(&[Score, Value]),
        "move" | "action" | "played" | "nextmove" | "chosenmove" | "modelmove" | "bestmove"
        | "bestaction" | "optimalmove" => Clue::Means(&[Move]),
        "expected" | "want" | "output" => Clue::Label(&[Valid, Winner]),
        // As in the UCI set of endgames.
        "class" => Clue::Label(&[XWon]),
        "label" | "answer" | "result" | "outcome" | "target" | "y" | "response" | "prediction" => {
            Clue::Label(&[])
        }
        "tomove" => Clue::Exported(ToMove),
        "plies" => Clue::Exported(Plies),
        "best" => Clue::Exported(Best),
        "" | "id" | "index" | "idx" | "unnamed0" | "case" | "game" | "player" | "turn" | "next"
        | "nextplayer" | "currentplayer" | "ply" | "depth" | "row" => Clue::Other,
        _ if core.contains("score") || core.ends_with("values") => Clue::Means(&[MoveScores]),
        _ => Clue::Nothing,
    }
}
