//! JSON in constant memory. A value is read whole if it is small; a larger one is entered, and read item by
//! item.

pub mod board;
pub mod parser;
pub mod records;
pub mod tree;

use parser::{Interruption, Parser, budget};
use tree::{JsonKind, JsonNode};

use super::error::{InputError, MAX_LINE_BYTES};
use super::input::Input;
use super::layout::Holder;
use super::prose;
use super::record::{Fields, RawRecord};
use crate::notation::error::Problem;
use crate::notation::split::unquote;
use crate::notation::symbol::Notation;

/// Reads the value that lies `start` bytes into the current line, and the rest of its last line.
pub(super) fn read_value(holder: &Holder, input: &mut Input, start: usize) -> Result<(), InputError> {
    let most = budget(&input.notation);
    let mut parser = Parser::new(&input.source, start, most);
    let (outcome, root) = (parser.value("".into(), 0), JsonNode(&parser.nodes));
    match outcome {
        Ok(()) => {
            holder.read(&input.notation, &mut input.sink, root, true);
            let mut board = Fields::default();
            if input.notation.options.keep_fields && !root.is_object() {
                root.add_to(&mut board, None, true);
            }
            let (length, lines) = parser.commit(&input.notation, &mut input.sink);
            input.source.advance(length, lines);
            read_rest_of_line(input, board);
        }
        Err(Interruption::Unfinished) if input.source.buffered().len() > start + most => {
            let has_records = has_records(holder, &input.notation, root, true);
            input.source.advance(start, 0);
            return enter(input, has_records);
        }
        Err(Interruption::Unfinished) => drop(input.source.fill()),
        Err(interruption) => {
            let stopped_at = parser.line;
            match interruption {
                // A broken line of JSON Lines costs only itself, but a broken document has no next record.
                Interruption::Syntax(error) if !opens_document(input) => input.take_line(Err(error)),
                _ => return Err(input.source.finish().err().unwrap_or(interruption.at(stopped_at))),
            }
        }
    }
    Ok(())
}

/// Reads the next item of the container last entered, or leaves it.
pub(super) fn read_item(holder: &Holder, input: &mut Input) -> Result<(), InputError> {
    let Input { notation, source, sink, entered, .. } = input;
    let (depth, most) = (entered.len(), budget(notation));
    let Some((bracket, are_due)) = entered.last_mut() else { return Ok(()) };
    let (mut parser, mut next) = (Parser::new(source, 0, most + MAX_LINE_BYTES), *bracket);
    let (key, is_list) = (parser.next_item(&mut next), bracket.kind == JsonKind::List);
    let container =
        (key.is_ok() && parser.rest.trim_start().starts_with(['[', '{', '('])).then(|| parser.clone());
    let outcome = key.and_then(|key| key.map(|key| parser.value(key, depth)).transpose());
    let item = JsonNode(&parser.nodes);
    match (outcome, container) {
        (Ok(read), _) => {
            if read.is_some() {
                let is_cell = item.is_scalar() && notation.token(item.text()).is_known();
                if is_cell && is_list && *are_due && notation.game.cell_count() > 1 {
                    return Err(InputError::LongList(item.line()));
                }
                *are_due |=
                    holder.read(notation, sink, item, *are_due && holder.is_like_records(item, is_list));
            }
            let (length, lines) = parser.commit(notation, sink);
            source.advance(length, lines);
            *bracket = next;
            if read.is_none() {
                entered.pop();
                if entered.is_empty() {
                    read_rest_of_line(input, Fields::default());
                }
            }
        }
        (Err(Interruption::Unfinished), Some(at_bracket)) if parser.end > most => {
            let has_records = has_records(holder, notation, item, is_list && *are_due);
            let (length, lines) = at_bracket.commit(notation, sink);
            *bracket = next;
            source.advance(length, lines);
            return enter(input, has_records);
        }
        (Err(Interruption::Unfinished), _) if parser.end == source.buffered().len() => drop(source.fill()),
        (Err(interruption), _) => {
            let line = parser.line;
            return Err(source.finish().err().unwrap_or(interruption.at(line)));
        }
    }
    Ok(())
}

/// Whether the items of a large container are records, by its `start` or because it is a list where one `is_due`.
fn has_records(holder: &Holder, notation: &Notation, start: JsonNode, is_due: bool) -> bool {
    match start.0.first().map(|first| first.kind) {
        Some(JsonKind::List) => is_due || start.key() == "board" || holder.holds_records(notation, start),
        kind => kind.is_some() && holder.is_collection(notation, start),
    }
}

fn enter(input: &mut Input, has_records: bool) -> Result<(), InputError> {
    let mut parser = Parser::new(&input.source, 0, budget(&input.notation));
    let opened = parser.open(input.entered.len());
    let (length, lines) = parser.commit(&input.notation, &mut input.sink);
    input.source.advance(length, lines);
    let bracket = opened.map_err(|interruption| interruption.at(input.source.line()))?;
    input.entered.extend(bracket.map(|bracket| (bracket, has_records)));
    Ok(())
}

/// Takes the words after a value for its labels. Another value there is left to be read next.
fn read_rest_of_line(input: &mut Input, board: Fields) {
    let Input { notation, source, sink, .. } = input;
    let Some(head) = source.head() else { return };
    let rest = head.trim_start_matches([' ', '\t', ',', ';', ')']);
    if rest.starts_with(['[', '{']) {
        let punctuation = head.len() - rest.len();
        return source.advance(punctuation, 0);
    }
    let line = source.line();
    let Some(rest) = source.peek(0).map(|text| text.trim_start_matches([' ', '\t', ',', ';', ')'])) else {
        return;
    };
    if rest.is_empty() {
    } else if prose::is_comment(notation, rest) {
        sink.skip(line, false);
    } else if prose::resembles_board(notation, rest) {
        sink.push(RawRecord::new(line, Err(Problem::NotABoard(rest.into()).into())));
    } else if let Some(record) = sink.ready.back_mut().filter(|_| notation.options.keep_fields) {
        if record.fields.iter().len() == 0 {
            record.fields = board;
        }
        let words = rest.split([',', ';', '\t', ' ']).filter(|word| !prose::is_filler(word));
        words.for_each(|word| record.fields.push_text(None, unquote(word), false));
    }
    source.skip(1);
}

/// Whether the current line leaves a bracket open for the lines below, and is not one of JSON Lines cut short.
fn opens_document(input: &mut Input) -> bool {
    let is_open = input.source.peek(0).is_none_or(|text| text.trim_end().ends_with(['[', '{']));
    is_open && !(0..2).all(|ahead| input.source.peek(ahead).is_some_and(|text| text.starts_with('{')))
}
