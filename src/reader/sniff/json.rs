//! Whether a JSON value is one record, and which part of it is the board.
//!
//! A document may nest its records in any way, so each value is asked, and only its own names and shape count.

use smallvec::{SmallVec, smallvec};

use super::columns;
use super::names::{BOARD_NAMES, is_other_name};
use crate::notation::error::Problem;
use crate::notation::symbol::Notation;
use crate::notation::{InputEntry, ParseError, is_on_board, parse_move, parse_moves, plain_name, vocabulary};
use crate::reader::json::board::{self, is_attempt, is_board};
use crate::reader::json::outline::Outline;
use crate::reader::json::tree::{JsonKind, JsonNode};
use crate::reader::placement::Placement;
use crate::reader::prose;

/// With more boards than this, an object is a collection whatever else it holds.
const MAX_RIVALS: usize = 8;

/// A board, or a failed attempt at one, and the values that it was read from.
pub struct Located<'a> {
    pub entry: Result<InputEntry, ParseError>,
    pub parts: SmallVec<[JsonNode<'a>; 1]>,
    /// Whether a name or an option pointed it out, so that other boards beside it are only extra columns.
    pub is_named: bool,
}

impl<'a> Located<'a> {
    fn whole(notation: &Notation, node: JsonNode<'a>, is_named: bool) -> Located<'a> {
        let entry = board::read(notation, node).unwrap_or_else(|| Err(board::why_none(notation, node)));
        Located { entry, parts: smallvec![node], is_named }
    }

    fn placed(notation: &Notation, members: &[JsonNode<'a>], placement: &Placement) -> Located<'a> {
        let text = |node: &JsonNode| if node.is_scalar() { node.text().to_owned() } else { node.to_json() };
        let entry = placement.read(notation, &members.iter().map(text).collect::<Vec<_>>());
        Located { entry, parts: placement.indices().iter().map(|&at| members[at]).collect(), is_named: true }
    }
}

/// The board of `node`, if that is one record and not a collection of them. An object that `is_keyed` by
/// boards is one only if it names its own.
pub fn locate<'a>(
    notation: &Notation,
    node: JsonNode<'a>,
    is_keyed: impl Fn() -> bool,
) -> Option<Located<'a>> {
    let is_flagged = notation.options.entry_columns().is_some();
    match node.kind() {
        JsonKind::Object if is_flagged => flagged(notation, node).or_else(|| by_contents(notation, node)),
        JsonKind::Object => {
            named(notation, node).or_else(|| (!is_keyed()).then(|| by_contents(notation, node))?)
        }
        _ if is_flagged => node.children().any(JsonNode::is_scalar).then(|| flagged(notation, node))?,
        _ => match board::read(notation, node) {
            Some(entry @ Ok(_)) => Some(Located { entry, parts: smallvec![node], is_named: false }),
            Some(Err(error)) if *error.problem() == Problem::Planes => {
                Some(Located::whole(notation, node, false))
            }
            Some(Err(error)) if error.is_near_miss() && !node.children().any(|it| is_board(notation, it)) => {
                None
            }
            _ => row_of_fields(notation, node),
        },
    }
}

/// The game that `list` records with an item for each move, if the options say how moves are written.
pub fn game_record<'a>(notation: &Notation, list: JsonNode<'a>) -> Option<Located<'a>> {
    let (game, format) = (notation.game, notation.options.move_format?);
    let first = list.children().next().filter(|_| list.kind() == JsonKind::List && list.key().is_empty())?;
    // In a list of games the first item is several moves, or a number far off the board.
    parse_move(game, &first.to_json(), Some(format)).ok().filter(|first| is_on_board(game, first))?;
    let moves = parse_moves(game, &list.to_json(), Some(format)).ok()?;
    Some(Located { entry: Ok(InputEntry::Moves(moves)), parts: smallvec![list], is_named: true })
}

/// The member whose key says that it is the board.
pub fn named<'a>(notation: &Notation, object: JsonNode<'a>) -> Option<Located<'a>> {
    BOARD_NAMES.iter().enumerate().find_map(|(rank, name)| {
        let member = object.children().find(|member| member.key().trim().eq_ignore_ascii_case(name))?;
        if member.is_object() || is_label(notation, member) {
            return None;
        }
        let located = Located::whole(notation, member, true);
        let is_collection = || member.children().any(|item| item.is_object() || is_board(notation, item));
        let is_meant = || rank < 2 || prose::resembles_board(notation, &member.to_json());
        (located.entry.is_ok() || !is_collection() && is_meant()).then_some(located)
    })
}

/// The members that the options name, if `holder` has them.
fn flagged<'a>(notation: &Notation, holder: JsonNode<'a>) -> Option<Located<'a>> {
    let path = notation.options.board_column.as_ref().map(|columns| &columns.0).filter(|it| it.contains('.'));
    if let Some(node) = path.and_then(|path| path.split('.').try_fold(holder, JsonNode::member)) {
        return Some(Located::whole(notation, node, true));
    }
    let (members, names): (Vec<JsonNode>, Vec<&str>) = holder.children().map(|it| (it, it.key())).unzip();
    match Placement::from_options(notation, &names).ok()?? {
        Placement::Board(at) => {
            (!members[at].is_object()).then(|| Located::whole(notation, members[at], true))
        }
        Placement::Parts(parts) if !parts.iter().all(|&at| members[at].is_scalar()) => None,
        placement => Some(Located::placed(notation, &members, &placement)),
    }
}

/// The board of an object that does not name it: its only one, which a wrapper may hold, or its cells.
fn by_contents<'a>(notation: &Notation, object: JsonNode<'a>) -> Option<Located<'a>> {
    let is_flagged = notation.options.entry_columns().is_some();
    let open = object.children().filter(|&member| !is_beside_board(notation, member));
    let is_direct = |member: &JsonNode| !is_flagged && is_board(notation, *member);
    let direct: SmallVec<[JsonNode; 2]> = open.clone().filter(is_direct).take(MAX_RIVALS + 1).collect();
    let mut wrapped = open.clone().filter_map(|member| Some((member, unwrap(notation, member)?)));
    match (&direct[..], wrapped.next()) {
        (&[only], None) => Some(Located::whole(notation, only, false)),
        // Two boards side by side are a choice, unless the object holds nothing but boards.
        ([first, second, more @ ..], None) => {
            let is_choice = more.is_empty() || direct.len() < object.children().count().min(MAX_RIVALS + 1);
            let error = Problem::TwoBoards(first.key().into(), second.key().into());
            is_choice.then(|| Located { entry: Err(error.into()), parts: smallvec![object], is_named: true })
        }
        // A wrapper such as `input` leaves the labels in the object around it.
        ([], Some((wrapper, located))) => {
            let has_labels =
                object.children().any(JsonNode::is_scalar) || BOARD_NAMES.contains(&wrapper.key());
            let outline = Outline::of(wrapper);
            let is_alone = open.filter(|&member| outline.is_like(&Outline::of(member))).count() <= 1;
            (has_labels && is_alone && wrapped.next().is_none()).then_some(located)
        }
        ([], None) if !is_flagged => cells_among(notation, object).or_else(|| {
            let mut attempts = open.filter(|&member| is_attempt(notation, member));
            let only = attempts.next().filter(|_| attempts.next().is_none())?;
            let is_collection =
                object.children().any(|it| !it.is_scalar() && !it.contains(only) && it.0.len() > 1);
            (!is_collection || only.is_scalar()).then(|| Located::whole(notation, only, false))
        }),
        _ => None,
    }
}

/// The one board in an object, or in the messages of a chat.
fn unwrap<'a>(notation: &Notation, member: JsonNode<'a>) -> Option<Located<'a>> {
    if member.is_object() {
        return locate(notation, member, || false);
    }
    let mut found =
        member.children().filter(|&it| is_message(it)).filter_map(|it| locate(notation, it, || false));
    found.next().filter(|_| found.next().is_none())
}

/// Whether `node` is a message in a chat, of which only some have a board.
pub fn is_message(node: JsonNode) -> bool {
    node.member("role").is_some()
}

/// The board of a list such as `[board, true]`, or `["x", "o", ..., "positive"]`.
fn row_of_fields<'a>(notation: &Notation, list: JsonNode<'a>) -> Option<Located<'a>> {
    let is_label = |item: &JsonNode| {
        item.kind() == JsonKind::Bare
            || item.kind() == JsonKind::String && vocabulary::is_label(&vocabulary::plain_words(item.text()))
    };
    let mut others = list.children().filter(|item| !is_label(item) || is_board(notation, *item));
    match (others.next(), others.next()) {
        (Some(only), None) if list.0.len() > only.0.len() + 1 => (is_board(notation, only)
            || is_attempt(notation, only))
        .then(|| Located::whole(notation, only, false)),
        // Only a word that is no cell shows that these are fields, and not a board too large.
        _ if list.is_flat_list() && list.children().any(|item| !notation.token(item.text()).is_known()) => {
            cells_among(notation, list)
        }
        _ => None,
    }
}

/// The board whose cells or rows are some of the scalars in `holder`.
fn cells_among<'a>(notation: &Notation, holder: JsonNode<'a>) -> Option<Located<'a>> {
    let members: Vec<JsonNode> = holder.children().filter(|member| member.is_scalar()).collect();
    (members.len() >= notation.height).then_some(())?;
    let (names, texts): (Vec<&str>, Vec<&str>) = members.iter().map(|it| (it.key(), it.text())).unzip();
    let placement = columns::by_names(notation, &names).or_else(|| {
        let placement = columns::by_contents(notation, &names, &texts).ok()??;
        // Any object may have a few small numbers in it.
        let is_quoted = placement.indices().iter().any(|&at| members[at].kind() == JsonKind::String);
        (is_quoted || placement.indices().len() > 4 && placement.read(notation, &texts).is_ok())
            .then_some(placement)
    })?;
    matches!(placement, Placement::Parts(_)).then(|| Located::placed(notation, &members, &placement))
}

/// Whether the name of `member` says that it is not the board, though it may look like one.
pub fn is_beside_board(notation: &Notation, member: JsonNode) -> bool {
    let is_lookalike =
        || member.is_scalar() || member.is_flat_list() || board::is_rows_of_cells(notation, member);
    let holds_boards =
        || member.children().any(|item| is_board(notation, item) || is_attempt(notation, item));
    is_label(notation, member)
        || is_other_name(member.key()) && is_lookalike() && (is_board(notation, member) || !holds_boards())
}

fn is_label(notation: &Notation, member: JsonNode) -> bool {
    let label = notation.options.label_column.as_ref().filter(|columns| columns.needs_header());
    label.is_some_and(|columns| columns.0.split(',').any(|name| plain_name(name) == plain_name(member.key())))
}
