//! One value as a board: a string, a list of rows or of cells, or a list of lists.

use super::tree::{JsonKind, JsonNode};
use crate::notation::error::Problem;
use crate::notation::line::{Padding, read_rows};
use crate::notation::symbol::{Notation, Token, Tokens};
use crate::notation::{InputEntry, ParseError, plain_name, quick};
use crate::reader::one::{self, read_field};
use crate::reader::prose;

/// Reads the one board that `node` is, or that an object or a chat has, and gives the value that it was read from.
pub fn only_in<'a>(
    notation: &Notation,
    node: JsonNode<'a>,
) -> (Result<InputEntry, ParseError>, JsonNode<'a>) {
    let only = match (node.is_object() || is_chat(node)).then(|| boards_in(notation, node)).as_deref() {
        Some(&[only]) => only,
        Some([one, other, ..]) => {
            return (Err(Problem::TwoBoards(one.key().into(), other.key().into()).into()), node);
        }
        _ => node,
    };
    // A list without a key may be meant for several boards, and then its own error says little.
    let entry = read(notation, only).filter(|entry| entry.is_ok() || !only.key().is_empty());
    (entry.unwrap_or_else(|| Err(why_none(notation, only))), only)
}

/// The values inside an object or a chat that were meant for its board.
fn boards_in<'a>(notation: &Notation, node: JsonNode<'a>) -> Vec<JsonNode<'a>> {
    let inside = |member: JsonNode<'a>| match member.is_object() || is_chat(member) {
        true => boards_in(notation, member),
        false => {
            Vec::from_iter((is_board(notation, member) || is_attempt(notation, member)).then_some(member))
        }
    };
    match node.member("board").filter(|board| !board.is_object()) {
        Some(board) => vec![board],
        None => node.children().flat_map(inside).collect(),
    }
}

/// Whether `node` is a message in a chat, of which only some have a board.
pub fn is_message(node: JsonNode) -> bool {
    node.member("role").is_some()
}

pub fn is_chat(node: JsonNode) -> bool {
    node.kind() == JsonKind::List && node.children().next().is_some_and(is_message)
}

/// Whether a flag names `member` as a label.
pub fn is_label(notation: &Notation, member: JsonNode) -> bool {
    let label = notation.options.label_column.as_ref().filter(|columns| columns.needs_header());
    label.is_some_and(|columns| columns.0.split(',').any(|name| plain_name(name) == plain_name(member.key())))
}

/// Reads a value, all of which is one board, or gives `None` if it has the shape of none.
fn read(notation: &Notation, node: JsonNode) -> Option<Result<InputEntry, ParseError>> {
    let items = node.children();
    let has_strings = || node.0.iter().any(|stored| stored.kind == JsonKind::String);
    Some(match node.kind() {
        JsonKind::String => read_field(notation, node.text()),
        JsonKind::Bare if node.text().len() > 4 => read_field(notation, node.text()),
        JsonKind::List if node.0.len() > 1 && node.is_flat_list() => {
            let count = node.0.len() - 1;
            let is_row =
                |item: JsonNode| item.kind() == JsonKind::String || !notation.token(item.text()).is_known();
            let are_cells = || items.clone().all(|item| item.text().chars().count() <= 1);
            if count != notation.game.cell_count()
                && items.clone().all(is_row)
                && (count == notation.height || !are_cells())
            {
                read_rows(notation, items.map(JsonNode::text), Padding::Exact)
            } else if let Some(board) = quick::read_cells(notation, items.map(JsonNode::text)) {
                Ok(InputEntry::Board(board))
            } else {
                notation.board(&cells(notation, node, has_strings()))
            }
        }
        JsonKind::List if node.0.len() > 1 && items.clone().all(JsonNode::is_flat_list) => {
            let texts = items.clone().flat_map(JsonNode::children).map(JsonNode::text);
            if items.clone().all(|row| row.0.len() - 1 == notation.width)
                && let Some(board) = quick::read_cells(notation, texts)
            {
                return Some(Ok(InputEntry::Board(board)));
            }
            let has_strings = has_strings();
            notation.board_of_rows(&items.map(|row| cells(notation, row, has_strings)).collect::<Vec<_>>())
        }
        JsonKind::List if is_planes(notation, node) => Err(Problem::Planes.into()),
        _ => return None,
    })
}

/// Whether `node` has a plane of 0 and 1 for each player, as a neural network takes a board.
fn is_planes(notation: &Notation, node: JsonNode) -> bool {
    let firsts = std::iter::successors(Some(node), |node| node.children().next());
    let shape: Vec<usize> = firsts.take(4).map(|node| node.children().count()).collect();
    let (height, width) = (notation.height, notation.width);
    let has_size =
        (2..=3).any(|planes| shape == [height, width, planes, 0] || shape == [planes, height, width, 0]);
    let bits = node.0.iter().filter(|it| it.kind != JsonKind::List).map(|it| notation.token(&it.text));
    // With no more than one mark each, they could as well be some openings.
    let may_be_boards =
        || shape[2] == width && bits.clone().filter(|it| *it == Token::Number(1)).count() <= shape[0];
    has_size && !may_be_boards() && bits.clone().all(|bit| matches!(bit, Token::Number(0 | 1)))
}

pub fn is_board(notation: &Notation, node: JsonNode) -> bool {
    match node.kind() {
        JsonKind::Bare if prose::is_decimal(node.text()) => false,
        JsonKind::String | JsonKind::Bare if !one::is_board(notation, node.text()) => false,
        _ => matches!(read(notation, node), Some(Ok(_))),
    }
}

fn cells(notation: &Notation, list: JsonNode, has_strings: bool) -> Tokens {
    let token = |item: JsonNode| match notation.token(item.text()) {
        // Nobody writes O as a number beside an X in quotes.
        Token::Number(0) if has_strings && item.kind() == JsonKind::Bare => Token::NULL,
        token => token,
    };
    list.children().map(token).collect()
}

/// Whether `node` is rows of single cells. Padding would make a board of each row that has the right length.
pub fn is_rows_of_cells(notation: &Notation, node: JsonNode) -> bool {
    let is_cell = |cell: JsonNode| {
        cell.text().chars().count() <= 1
            || cell.kind() == JsonKind::Bare && notation.token(cell.text()).is_known()
    };
    let is_row = |row: JsonNode| {
        row.is_flat_list() && row.0.len() <= notation.game.cell_count() && row.children().all(is_cell)
    };
    node.kind() == JsonKind::List && node.children().all(is_row)
}

/// Whether `node` is one board in the wrong shape, so that its items are no records.
pub fn is_misshapen(notation: &Notation, node: JsonNode) -> bool {
    let is_whole =
        |item: JsonNode| is_board(notation, item) || !item.is_scalar() && is_attempt(notation, item);
    is_rows_of_cells(notation, node)
        || read(notation, node).and_then(Result::err).is_some_and(|error| {
            *error.problem() == Problem::Planes || error.is_near_miss() && !node.children().any(is_whole)
        })
}

/// Whether passing over `node` would lose a board, or what was meant for one.
pub fn hides_one(notation: &Notation, node: JsonNode) -> bool {
    let is_meant = |node| is_board(notation, node) || is_attempt(notation, node) || has_row(notation, node);
    node.0.iter().any(|stored| stored.kind == JsonKind::String) && node.descendants().any(is_meant)
}

/// Whether `node`, which is no board, was meant for one, and not for a list of them.
pub fn is_attempt(notation: &Notation, node: JsonNode) -> bool {
    let is_whole =
        |item: JsonNode| item.is_object() || is_board(notation, item) || is_mostly_cells(notation, item);
    !node.is_object() && is_mostly_cells(notation, node) && !node.descendants().skip(1).any(is_whole)
}

/// Whether `node` has marks, about enough cells, and little else.
fn is_mostly_cells(notation: &Notation, node: JsonNode) -> bool {
    let cells = notation.game.cell_count();
    if node.0.len() > 4 * cells {
        return false;
    }
    let scalars = node.0.iter().filter(|stored| stored.kind != JsonKind::List);
    let tokens: Tokens = scalars
        .flat_map(|stored| match notation.token(&stored.text) {
            token if stored.kind == JsonKind::Bare && !node.is_scalar() => Tokens::from_iter([token]),
            _ if stored.text.len() > 8 * cells => Tokens::from_iter([Token::Unknown("".into())]),
            _ => notation.characters(&stored.text.replace(['/', ',', '|', '\n'], "")),
        })
        .collect();
    let count = |test: fn(&Token) -> bool| tokens.iter().filter(|token| test(token)).count();
    let has_marks = count(|token| matches!(token, Token::Mark(_))) > 0;
    let plausible = match has_marks {
        true => count(Token::is_known),
        false if node.is_scalar() => 0,
        false => count(|token| matches!(token, Token::Number(-1..=2))),
    };
    let is_word =
        node.is_scalar() && prose::has_word(node.text()) && !prose::resembles_board(notation, node.text());
    3 * plausible >= 2 * cells && 5 * plausible >= 4 * tokens.len() && !is_word
}

/// Whether `node` is a list with a whole row of cells in one string, or an item with the marks of a board among stray
/// quotes, however broken the rest of it is.
fn has_row(notation: &Notation, node: JsonNode) -> bool {
    let is_mark = |cell: &Token| matches!(cell, Token::Mark(_));
    let is_row = |cells: Tokens| {
        cells.len() == notation.width.max(2) && cells.iter().all(Token::is_known) && cells.iter().any(is_mark)
    };
    let mut strings = node.children().map(|item| notation.characters(item.text()));
    let has_stray_quote = node.key().is_empty() && node.children().any(|item| item.text() == ",");
    node.is_flat_list() && strings.any(|cells| has_stray_quote && cells.iter().any(is_mark) || is_row(cells))
}

/// The most telling reason why `node` holds no board.
pub fn why_none(notation: &Notation, node: JsonNode) -> ParseError {
    let is_cell = |cell: JsonNode| cell.is_scalar() && notation.token(cell.text()).is_known();
    let is_one_board = node.children().all(|row| !row.text().contains('/') && row.children().all(is_cell));
    let own = read(notation, node)
        .and_then(Result::err)
        .filter(|error| error.is_near_miss() || is_one_board || *error.problem() == Problem::Planes);
    // A board of another size may lie deeper, in a list of its like or under any key.
    let suspect = || node.children().find(|item| prose::resembles_board(notation, &item.to_json()));
    own.or_else(|| suspect().map(|item| why_none(notation, item)))
        .unwrap_or_else(|| Problem::NotABoard(node.to_json().chars().take(200).collect()).into())
}
