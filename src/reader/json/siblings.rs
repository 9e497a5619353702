//! The records in a collection. Once one of its items has a board, each item like it should.

use super::board::{self, is_attempt, is_board};
use super::outline::Outline;
use super::tree::{JsonKind, JsonNode};
use crate::notation::symbol::Notation;
use crate::notation::{ParseError, plain_name};
use crate::reader::record::{Fields, RecordSink};
use crate::reader::sniff::json::{Located, game_record, is_beside_board, is_message, locate, named};
use crate::reader::{RawRecord, one, prose};

/// How many items without a board may wait to learn whether their siblings have one.
const MAX_WAITING: usize = 4096;

/// Accounts for the records in `node`, and returns whether it has any. If one `is_expected`, a value that has
/// none is an error.
pub fn read(notation: &Notation, sink: &mut RecordSink, node: JsonNode, is_expected: bool) -> bool {
    let is_flagged = notation.options.entry_columns().is_some();
    let is_keyed = || node.is_object() && node.children().any(|member| has_board_for_key(notation, member));
    if let Some(located) = locate(notation, node, is_keyed).or_else(|| game_record(notation, node)) {
        read_record(notation, sink, node, located);
        return true;
    }
    let is_misshapen = || {
        board::is_rows_of_cells(notation, node)
            || board::read(notation, node).is_some_and(|it| it.is_err_and(|error| error.is_near_miss()))
                && !node
                    .children()
                    .any(|it| is_board(notation, it) || !it.is_scalar() && is_attempt(notation, it))
    };
    let has_games = || node.children().any(|item| game_record(notation, item).is_some());
    if !node.is_scalar() && (is_flagged || has_games() || !is_misshapen()) {
        let is_list = node.kind() == JsonKind::List;
        let mut siblings = Siblings { is_list, is_keyed: is_keyed(), ..Siblings::default() };
        node.children().for_each(|item| siblings.read(notation, sink, item));
        if siblings.has_records {
            return true;
        }
    }
    let is_failure = is_expected || !is_flagged && is_attempt(notation, node);
    if is_failure {
        sink.push(failure(notation, node, board::why_none(notation, node)));
    }
    is_failure
}

/// Accounts for a record, and for any that it holds in turn, as the nodes of a game's tree do.
fn read_record(notation: &Notation, sink: &mut RecordSink, holder: JsonNode, located: Located) {
    let Located { entry, parts, is_named } = located;
    let holds_entry = |member: JsonNode| parts.iter().any(|&part| member.contains(part));
    let mut record = RawRecord::new(if let [only] = parts[..] { only.line() } else { holder.line() }, entry);
    if holder.is_object() || !parts[0].contains(holder) {
        add_fields(notation, &mut record.fields, holder, holds_entry);
    }
    sink.push(record);
    for member in holder.children().filter(|&member| holder.is_object() && !holds_entry(member)) {
        let has_same_key = || member.0[1..].iter().any(|inner| inner.key == parts[0].key());
        let is_open = || !is_beside_board(notation, member) && !parts[0].contains(holder);
        if member.is_scalar() {
            if !is_named && is_open() && is_attempt(notation, member) {
                sink.skip(member.line(), true);
            }
        } else if (!is_named || has_same_key()) && is_open() {
            read(notation, sink, member, false);
        }
    }
}

fn add_fields(
    notation: &Notation,
    fields: &mut Fields,
    holder: JsonNode,
    holds_entry: impl Fn(JsonNode) -> bool,
) {
    for member in holder.children().take_while(|_| notation.options.keep_fields) {
        member.add_to(fields, holder.is_object().then_some(member.key()), holds_entry(member));
    }
}

fn failure(notation: &Notation, node: JsonNode, error: ParseError) -> RawRecord {
    let mut record = RawRecord::new(node.line(), Err(error));
    if node.is_object() {
        add_fields(notation, &mut record.fields, node, |_| false);
    }
    record
}

fn has_board_for_key(notation: &Notation, member: JsonNode) -> bool {
    notation.options.entry_columns().is_none() && one::is_board(notation, member.key())
}

/// The record of a member whose key is the board, and whose value is the label or holds the labels.
fn keyed_record(notation: &Notation, member: JsonNode) -> RawRecord {
    let mut record = RawRecord::new(member.line(), one::read_field(notation, member.key()));
    if notation.options.keep_fields {
        record.fields.push_text(None, member.key(), true);
        match member.is_object() {
            true => add_fields(notation, &mut record.fields, member, |_| false),
            false => member.add_to(&mut record.fields, None, false),
        }
    }
    record
}

/// What the items of one list or object have shown so far.
#[derive(Default)]
pub struct Siblings {
    /// Whether all of them should have a board if one has.
    pub is_list: bool,
    /// Whether their keys are the boards, as in a table of results.
    pub is_keyed: bool,
    pub has_records: bool,
    /// The first item that had a board, and whether it was nothing else.
    model: Option<(Outline, bool)>,
    /// The items before that one, each as the error that it may turn out to be, and whether it holds one all
    /// the same.
    waiting: Vec<(Outline, RawRecord, bool)>,
}

impl Siblings {
    pub fn read(&mut self, notation: &Notation, sink: &mut RecordSink, item: JsonNode) {
        let before = sink.ready.len();
        self.is_keyed = self.is_keyed || !self.is_list && has_board_for_key(notation, item);
        let is_like_keyed =
            self.is_keyed && self.model.as_ref().is_none_or(|(model, _)| model.kind == item.kind());
        let is_keyed = (is_like_keyed && self.has_records
            || prose::resembles_board(notation, item.key())
            || self.is_keyed && has_board_for_key(notation, item))
            && notation.options.entry_columns().is_none()
            && named(notation, item).is_none();
        let has_record = if is_keyed && (self.is_keyed || locate(notation, item, || false).is_none()) {
            sink.push(keyed_record(notation, item));
            true
        } else {
            let is_expected = matches!(&*plain_name(item.key()), "board" | "boards") && item.0.len() > 1;
            !is_beside_board(notation, item) && read(notation, sink, item, is_expected)
        };
        let has_strings = || item.0.iter().any(|it| it.kind == JsonKind::String);
        let is_meant =
            |node| is_board(notation, node) || is_attempt(notation, node) || board::has_row(notation, node);
        let holds_board = || has_strings() && item.descendants().any(is_meant);
        if has_record {
            if self.model.is_none() {
                self.model = Some((Outline::of(item), is_keyed || is_board(notation, item)));
            }
            self.found_records(sink, before);
        } else if needs_no_board(item) || !self.has_records && self.waiting.len() == MAX_WAITING {
            sink.skip(item.line(), holds_board());
        } else {
            let error = match self.is_keyed {
                true => keyed_record(notation, item),
                false => failure(notation, item, board::why_none(notation, item)),
            };
            self.waiting.push((Outline::of(item), error, holds_board()));
            if self.has_records {
                self.found_records(sink, before);
            }
        }
    }

    /// Notes that an item has records, which stand in the sink from `place` on, and settles those before it.
    pub fn found_records(&mut self, sink: &mut RecordSink, place: usize) {
        self.has_records = true;
        if self.waiting.is_empty() {
            return;
        }
        let later = sink.ready.split_off(place);
        for (outline, record, has_board) in self.waiting.drain(..) {
            let is_like = |(model, is_bare): &(Outline, bool)| {
                model.is_like(&outline) || *is_bare && model.kind == outline.kind
            };
            match self.is_list || self.model.as_ref().is_some_and(is_like) {
                true => sink.push(record),
                false => sink.skip(record.line, has_board),
            }
        }
        sink.ready.extend(later);
    }

    /// Accounts for the items of a container that has turned out to have no records.
    pub fn skip_waiting(self, sink: &mut RecordSink) {
        self.waiting.iter().for_each(|(_, record, has_board)| sink.skip(record.line, *has_board));
    }
}

/// Whether `node` is a message in a chat, or a group of cases that has none.
fn needs_no_board(node: JsonNode) -> bool {
    is_message(node) || node.member("cases").is_some_and(|cases| cases.0.len() == 1 && !cases.is_scalar())
}
