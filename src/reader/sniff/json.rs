//! Where the records of JSON hold their boards, as the first of them shows it.

use super::columns;
use super::names::{BOARD_NAMES, is_other_name};
use crate::notation::error::Problem;
use crate::notation::symbol::Notation;
use crate::notation::{ParseError, parse_moves, vocabulary};
use crate::reader::error::InputError;
use crate::reader::input::Input;
use crate::reader::json::board::{self, is_attempt, is_board};
use crate::reader::json::parser::{Interruption, Parser, budget};
use crate::reader::json::records;
use crate::reader::json::tree::{JsonKind, JsonNode};
use crate::reader::layout::{Holder, Placement};
use crate::reader::{one, prose};

/// With more boards than this, an object is a collection whatever else it holds.
const MAX_RIVALS: usize = 8;

/// That of the first record in the next value, which lies `start` bytes ahead. There is none if the value has no
/// record, is broken, or has not all come. Of a large one, only the start is looked at.
pub fn holder(input: &Input, start: usize) -> Result<Option<Holder>, InputError> {
    let Input { notation, source, entered, .. } = input;
    let mut parser = Parser::new(source, start, budget(notation));
    let key = entered.last().map_or(Ok(Some("".into())), |&(mut bracket, _)| parser.next_item(&mut bracket));
    let is_sound = match key.ok().flatten().map(|key| parser.value(key, entered.len())) {
        Some(Err(Interruption::Unfinished)) => source.buffered().len() > start + budget(notation),
        outcome => matches!(outcome, Some(Ok(()))),
    };
    let found =
        (is_sound && !parser.nodes.is_empty()).then(|| find(notation, JsonNode(&parser.nodes))).flatten();
    found.map(|(holder, _)| holder.map_err(|error| InputError::Malformed(source.line(), error))).transpose()
}

/// That which the flags give with nothing else to go by. A board's column may be a path: `input.board`.
pub fn of_flags(notation: &Notation) -> Holder {
    let Some((_, columns)) = notation.options.entry_columns() else { return Holder::Items };
    let wrap = |inner: Option<Holder>, name: &str| {
        let names = [name];
        let placement = Placement::from_options(notation, &names).ok().flatten();
        Some(fields(names, placement.unwrap_or(Placement::Board(0)), inner))
    };
    columns.0.rsplit('.').fold(None, wrap).unwrap_or(Holder::Items)
}

fn fields<'a>(
    names: impl IntoIterator<Item = &'a str>,
    placement: Placement,
    inner: Option<Holder>,
) -> Holder {
    let names = names.into_iter().map(str::to_owned).collect();
    Holder::Fields { names, placement, inner: inner.map(Box::new) }
}

/// That of a `record` whose board is, or is inside, this `field`.
fn in_field(record: JsonNode, field: JsonNode, inner: Option<Holder>) -> Holder {
    let at = record.children().take_while(|other| !other.contains(field)).count();
    fields(record.children().map(JsonNode::key), Placement::Board(at), inner)
}

/// That of the first record in `node`, and whether that is `node` itself.
fn find(notation: &Notation, node: JsonNode) -> Option<(Result<Holder, ParseError>, bool)> {
    let is_flagged = notation.options.entry_columns().is_some();
    let own = match node.is_object() {
        _ if is_flagged => flagged(notation, node),
        true => named(notation, node).map(|member| in_field(node, member, None)),
        false => of_item(notation, node),
    };
    if let Some(holder) = own {
        return Some((Ok(holder), true));
    }
    if node.is_scalar() || !is_flagged && board::is_misshapen(notation, node) && !has_games(notation, node) {
        return None;
    }
    let is_keyed =
        |it: &JsonNode| !is_flagged && one::is_board(notation, it.key()) && named(notation, *it).is_none();
    if let Some(member) = node.children().find(is_keyed) {
        return Some((Ok(Holder::Keys(member.kind())), false));
    }
    let open = node.children().filter(|&member| !is_beside_board(notation, member));
    let is_meant = |it: &JsonNode| {
        node.is_object() && !is_flagged && (is_board(notation, *it) || is_attempt(notation, *it))
    };
    let boards: Vec<JsonNode> = open.clone().filter(is_meant).take(MAX_RIVALS + 1).collect();
    let mut others = open.filter(|it| !is_meant(it)).filter_map(|it| Some((it, find(notation, it)?)));
    Some(match (&boards[..], others.next()) {
        (&[only], None) => (Ok(in_field(node, only, None)), true),
        // Boards side by side are a choice, unless the object holds many, or nothing else.
        ([first, second, more @ ..], None) => {
            match more.is_empty() || boards.len() < node.children().count().min(MAX_RIVALS + 1) {
                true => (Err(Problem::TwoBoards(first.key().into(), second.key().into()).into()), true),
                false => (Ok(Holder::Values(first.kind())), false),
            }
        }
        ([], None) => (Ok(cells_among(notation, node).filter(|_| node.is_object() && !is_flagged)?), true),
        ([], Some((wrapper, (Ok(inner), is_own))))
            if wraps(notation, node, wrapper, is_own) && others.next().is_none() =>
        {
            (Ok(in_field(node, wrapper, is_own.then_some(inner))), true)
        }
        (_, Some((_, (holder, _)))) => (holder, false),
    })
}

/// Whether `object` is a record that leaves its board to `wrapper`, such as `input`, and keeps the labels.
fn wraps(notation: &Notation, object: JsonNode, wrapper: JsonNode, is_own: bool) -> bool {
    let has_labels = object.children().any(JsonNode::is_scalar) || BOARD_NAMES.contains(&wrapper.key());
    let has_its_keys = |other: &JsonNode| wrapper.children().all(|it| other.member(it.key()).is_some());
    let has_one_board = match wrapper.is_object() {
        true => is_own && object.children().filter(has_its_keys).count() == 1,
        false => board::is_chat(wrapper) && board::only_in(notation, wrapper).0.is_ok(),
    };
    object.is_object() && has_labels && has_one_board
}

/// That of `node`, if it has the fields that the flags name.
fn flagged(notation: &Notation, node: JsonNode) -> Option<Holder> {
    let (members, names): (Vec<JsonNode>, Vec<&str>) = node.children().map(|it| (it, it.key())).unzip();
    let Ok(placement) = Placement::from_options(notation, &names) else {
        let path = &notation.options.board_column.as_ref()?.0;
        return path.split('.').try_fold(node, JsonNode::member).map(|_| of_flags(notation));
    };
    // As with a line of moves, the first column of `[4, 4, 5]` is all of it.
    if placement == Some(Placement::Moves(vec![0])) && lists_moves(notation, node) {
        return Some(Holder::Games);
    }
    let is_row = |placement: &Placement| match placement {
        _ if !node.is_object() && !members.iter().any(|member| member.is_scalar()) => false,
        Placement::Board(at) => !members[*at].is_object(),
        Placement::Parts(parts) => parts.iter().all(|&at| members[at].is_scalar()),
        Placement::Moves(_) => true,
    };
    placement.filter(is_row).map(|placement| fields(names, placement, None))
}

/// Whether the first item of `list` and most of its items are one move each.
fn lists_moves(notation: &Notation, list: JsonNode) -> bool {
    let moves = |item: JsonNode| parse_moves(notation.game, &item.to_json(), notation.options.move_format);
    let are_moves: Vec<bool> =
        list.children().map(|item| moves(item).is_ok_and(|it| it.len() == 1)).collect();
    !list.is_object()
        && are_moves.first() == Some(&true)
        && 2 * are_moves.iter().filter(|&&is_move| is_move).count() > are_moves.len()
}

/// The member whose key says that it is the board.
fn named<'a>(notation: &Notation, object: JsonNode<'a>) -> Option<JsonNode<'a>> {
    BOARD_NAMES.iter().enumerate().find_map(|(rank, name)| {
        let member = object.children().find(|member| member.key().trim().eq_ignore_ascii_case(name))?;
        let is_collection = || member.children().any(JsonNode::is_object) || has_boards(notation, member);
        let is_meant = || rank < 2 || prose::resembles_board(notation, &member.to_json());
        let is_open = !member.is_object() && !board::is_label(notation, member);
        (is_open && (is_board(notation, member) || !is_collection() && is_meant())).then_some(member)
    })
}

/// That of an `item` which is a board, a game, or a list such as `[board, true]` or `["x", "o", ..., "positive"]`.
fn of_item(notation: &Notation, item: JsonNode) -> Option<Holder> {
    if is_board(notation, item) {
        return item.key().is_empty().then_some(Holder::Items);
    }
    let is_label = |field: &JsonNode| {
        field.kind() == JsonKind::Bare
            || field.kind() == JsonKind::String
                && vocabulary::is_label(&vocabulary::plain_words(field.text()))
    };
    let mut others = item.children().filter(|field| !is_label(field) || is_board(notation, *field));
    let row = match (others.next(), others.next()) {
        (Some(only), None) if item.0.len() > only.0.len() + 1 => {
            (is_board(notation, only) || is_attempt(notation, only)).then(|| in_field(item, only, None))
        }
        // Only a word that is no cell shows that these are fields, and not a board too large.
        _ if item.is_flat_list() && item.children().any(|field| !notation.token(field.text()).is_known()) => {
            cells_among(notation, item)
        }
        _ => None,
    };
    row.filter(|_| !board::is_misshapen(notation, item))
        .or_else(|| records::game(notation, item).map(|_| Holder::Games))
}

fn has_games(notation: &Notation, list: JsonNode) -> bool {
    list.children().any(|item| records::game(notation, item).is_some())
}

/// That of a `record` with a scalar for each cell, or for each row.
fn cells_among(notation: &Notation, record: JsonNode) -> Option<Holder> {
    let members: Vec<JsonNode> = record.children().collect();
    let names: Vec<&str> = members.iter().map(|member| member.key()).collect();
    let texts: Vec<&str> = members.iter().map(|it| if it.is_scalar() { it.text() } else { "[]" }).collect();
    let placement = columns::by_names(notation, &names).or_else(|| {
        let placement = columns::by_contents(notation, &names, &texts).ok()??;
        // Any object may have a few small numbers in it.
        let is_quoted = placement.indices().iter().any(|&at| members[at].kind() == JsonKind::String);
        (is_quoted || placement.indices().len() > 4 && placement.read(notation, &texts).is_ok())
            .then_some(placement)
    })?;
    let are_scalars = placement.indices().iter().all(|&at| members[at].is_scalar());
    (matches!(placement, Placement::Parts(_)) && are_scalars).then(|| fields(names, placement, None))
}

/// Whether some item of `list` is a board, or was meant for one.
fn has_boards(notation: &Notation, list: JsonNode) -> bool {
    list.children().any(|item| is_board(notation, item) || is_attempt(notation, item))
}

/// Whether the name of `member` says that it is not the board, though it may look like one.
fn is_beside_board(notation: &Notation, member: JsonNode) -> bool {
    let is_lookalike =
        || member.is_scalar() || member.is_flat_list() || board::is_rows_of_cells(notation, member);
    board::is_label(notation, member)
        || is_other_name(member.key())
            && is_lookalike()
            && (is_board(notation, member) || !has_boards(notation, member))
}
