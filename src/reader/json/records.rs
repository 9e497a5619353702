//! The records in a value, which stand where the layout says. Beside one, each item like it must be one too.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::board::{self, is_attempt};
use super::tree::{JsonKind, JsonNode};
use crate::notation::error::Problem;
use crate::notation::symbol::Notation;
use crate::notation::{InputEntry, ParseError, is_on_board, parse_move, parse_moves};
use crate::reader::layout::{Holder, Placement};
use crate::reader::record::{RawRecord, RecordSink};
use crate::reader::{one, prose};

/// A board, or a failed attempt at one, and the values that it was read from.
struct Located<'a> {
    entry: Result<InputEntry, ParseError>,
    parts: SmallVec<[JsonNode<'a>; 1]>,
}

impl<'a> Located<'a> {
    fn only_in(notation: &Notation, node: JsonNode<'a>) -> Located<'a> {
        let (entry, part) = board::only_in(notation, node);
        Located { entry, parts: smallvec![part] }
    }
}

impl Holder {
    /// Accounts for `node`, and returns whether it is a record. One that `is_due` is a record or an error.
    pub fn read(&self, notation: &Notation, sink: &mut RecordSink, node: JsonNode, is_due: bool) -> bool {
        let located = match self.locate(notation, node) {
            Some(located @ Located { entry: Ok(_), .. }) => located,
            _ if self.holds_records(notation, node) => {
                self.read_items(notation, sink, node);
                return false;
            }
            located if is_due => self
                .lone_board(notation, node, located.is_some())
                .or(located)
                .unwrap_or_else(|| Located { entry: Err(self.why_none(notation, node)), parts: smallvec![] }),
            Some(located) if self.is_record(notation, node) => located,
            _ => {
                sink.skip(node.line(), board::hides_one(notation, node));
                return false;
            }
        };
        self.push(notation, sink, node, located);
        true
    }

    /// Accounts for the items of `node`, which holds records. So should all of a list, and the members of an object that
    /// have the same keys as one that does.
    fn read_items(&self, notation: &Notation, sink: &mut RecordSink, node: JsonNode) {
        let is_collection = self.is_collection(notation, node);
        let is_model = |&member: &JsonNode| member.is_object() && self.holds_records(notation, member);
        let model = node.children().take_while(|_| node.is_object() && !is_collection).find(is_model);
        for item in node.children() {
            let is_twin =
                |model: JsonNode| item.children().map(JsonNode::key).eq(model.children().map(JsonNode::key));
            let is_peer = !node.is_object() || model.is_some_and(is_twin);
            self.read(
                notation,
                sink,
                item,
                (is_peer || is_collection) && self.is_like_records(item, is_peer),
            );
        }
    }

    /// Adds the record that `node` is, and any that it holds in turn, as the nodes of a game's tree do.
    fn push(&self, notation: &Notation, sink: &mut RecordSink, node: JsonNode, located: Located) {
        let (Located { entry, parts }, is_keyed) = (located, matches!(self, Holder::Keys(_)));
        let holds_entry = |member: JsonNode| parts.iter().any(|&part| member.contains(part));
        let line = if let [only] = parts[..] { only.line() } else { node.line() };
        let mut record = RawRecord::new(line, entry);
        if notation.options.keep_fields {
            let fields = &mut record.fields;
            if is_keyed {
                fields.push_text(None, node.key(), true);
            }
            if node.is_object() || node.children().any(holds_entry) {
                let name = |member| node.is_object().then(|| JsonNode::key(member));
                node.children().for_each(|member| member.add_to(fields, name(member), holds_entry(member)));
            } else if is_keyed {
                node.add_to(fields, None, false);
            }
        }
        sink.push(record);
        let is_open = |&member: &JsonNode| {
            !(member.is_scalar() || holds_entry(member) || board::is_label(notation, member))
        };
        for member in node.children().take_while(|_| node.is_object() && !is_keyed).filter(is_open) {
            if self.is_record(notation, member) || self.holds_records(notation, member) {
                self.read(notation, sink, member, false);
            }
        }
    }

    /// What `node` has in the place of a board, if it has that place.
    fn locate<'a>(&self, notation: &Notation, node: JsonNode<'a>) -> Option<Located<'a>> {
        let is_item = node.key().is_empty();
        match self {
            // A document may have many other numbers, and an error for each would take long.
            Holder::Items if node.kind() == JsonKind::Bare && !board::is_board(notation, node) => None,
            Holder::Items => is_item.then(|| Located::only_in(notation, node)),
            Holder::Values(_) => (!node.is_object()).then(|| Located::only_in(notation, node)),
            Holder::Games => {
                game(notation, node).map(|game| Located { entry: Ok(game), parts: smallvec![node] })
            }
            Holder::Keys(_) => (!is_item)
                .then(|| Located { entry: one::read_field(notation, node.key()), parts: smallvec![] }),
            Holder::Fields { names, placement, inner } => {
                // A list of nothing but lists is no row, and cells would make a board even when shifted.
                let is_row = node.children().any(JsonNode::is_scalar)
                    && (matches!(placement, Placement::Board(_)) || node.children().count() == names.len());
                let field = |&at: &usize| match node.children().nth(at).filter(|it| it.key() == names[at]) {
                    field if names[at].is_empty() => field.filter(|_| is_row),
                    field => field.or_else(|| node.member(&names[at])),
                };
                let parts: SmallVec<[JsonNode; 1]> =
                    placement.indices().iter().map(field).collect::<Option<_>>()?;
                match (placement, inner) {
                    (_, Some(inner)) => inner.locate(notation, parts[0]),
                    (Placement::Board(_), None) => Some(Located::only_in(notation, parts[0])),
                    _ => {
                        let mut texts = vec![Cow::from(""); names.len()];
                        for (&at, part) in placement.indices().iter().zip(&parts) {
                            texts[at] =
                                if part.is_scalar() { part.text().into() } else { part.to_json().into() };
                        }
                        Some(Located { entry: placement.read(notation, &texts), parts })
                    }
                }
            }
        }
    }

    /// The one board of `node`, which is unlike the first record, if the layout does not give its key to something
    /// else. With flags, only their place counts.
    fn lone_board<'a>(
        &self,
        notation: &Notation,
        node: JsonNode<'a>,
        has_place: bool,
    ) -> Option<Located<'a>> {
        let lone = notation.options.entry_columns().is_none().then(|| Located::only_in(notation, node))?;
        let is_open = !node.is_object() || !has_place && !self.has_name(lone.parts[0].key());
        (lone.entry.is_ok() && is_open).then_some(lone)
    }

    fn has_name(&self, key: &str) -> bool {
        let Holder::Fields { names, inner, .. } = self else { return false };
        names.iter().any(|name| name == key) || inner.as_ref().is_some_and(|inner| inner.has_name(key))
    }

    /// Whether `node` is a record, or was plainly meant for one.
    fn is_record(&self, notation: &Notation, node: JsonNode) -> bool {
        self.locate(notation, node).is_some_and(|Located { entry, parts }| match self {
            _ if entry.is_ok() => true,
            Holder::Keys(_) => prose::resembles_board(notation, node.key()),
            // Outside a list, it may be some settings that share a key with the records.
            Holder::Fields { .. } if node.is_object() && node.key().is_empty() => !board::is_message(node),
            _ => parts.iter().any(|&part| is_attempt(notation, part)),
        })
    }

    /// Whether some items of `node` are records.
    pub fn is_collection(&self, notation: &Notation, node: JsonNode) -> bool {
        node.children().any(|item| self.is_record(notation, item))
    }

    /// Whether it has records at any depth.
    pub fn holds_records(&self, notation: &Notation, node: JsonNode) -> bool {
        let has_any = self.is_collection(notation, node)
            || node.children().any(|item| self.holds_records(notation, item));
        has_any && !(matches!(self, Holder::Items | Holder::Values(_)) && board::is_misshapen(notation, node))
    }

    /// Whether an `item` of a collection stands where a record should. One that `is_peer` needs no likeness.
    pub fn is_like_records(&self, item: JsonNode, is_peer: bool) -> bool {
        let is_empty_group =
            item.member("cases").is_some_and(|cases| cases.0.len() == 1 && !cases.is_scalar());
        match self {
            _ if is_empty_group || board::is_message(item) => false,
            _ if is_peer => true,
            Holder::Values(kind) | Holder::Keys(kind) => item.kind() == *kind,
            Holder::Fields { .. } => item.children().any(|field| self.has_name(field.key())),
            Holder::Items | Holder::Games => false,
        }
    }

    /// Why `node` lacks the place of a board.
    fn why_none(&self, notation: &Notation, node: JsonNode) -> ParseError {
        let Holder::Fields { names, placement, inner } = self else { return board::why_none(notation, node) };
        let keys: Vec<&str> = node.children().map(JsonNode::key).collect();
        let wanted = || placement.indices().iter().map(|&at| &*names[at]).filter(|name| !name.is_empty());
        match (
            wanted().find(|name| !keys.contains(name)),
            inner.as_ref().zip(wanted().find_map(|it| node.member(it))),
        ) {
            (_, Some((inner, wrapper))) => inner.why_none(notation, wrapper),
            (Some(name), _) if node.is_object() => Placement::from_options(notation, &keys)
                .err()
                .unwrap_or_else(|| Problem::NoKey(name.to_owned()).into()),
            _ => board::why_none(notation, node),
        }
    }
}

/// The game that `list` records with an item for each move, if the options speak of moves.
pub fn game(notation: &Notation, list: JsonNode) -> Option<InputEntry> {
    let (game, format) = (notation.game, notation.options.move_format);
    let are_expected = format.is_some() || notation.options.moves_column.is_some();
    let is_item = list.kind() == JsonKind::List && list.key().is_empty();
    let first = list.children().next().filter(|_| are_expected && is_item)?;
    // In a list of games the first item is several moves, or a number far off the board.
    parse_move(game, &first.to_json(), format).ok().filter(|first| is_on_board(game, first))?;
    parse_moves(game, &list.to_json(), format).ok().map(InputEntry::Moves)
}
