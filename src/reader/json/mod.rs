//! JSON in constant memory. A value is read whole if it is small; a larger one is entered, and read item by
//! item.

pub mod board;
pub mod outline;
mod parser;
mod siblings;
pub mod tree;

use parser::{Bracket, Interruption, Parser};
use siblings::Siblings;
use tree::{JsonKind, JsonNode};

use super::error::MAX_LINE_BYTES;
use super::record::Fields;
use super::source::HEAD_BYTES;
use super::{Input, InputError, RawRecord, prose};
use crate::notation::error::Problem;
use crate::notation::split::unquote;
use crate::notation::symbol::Notation;

/// The containers that have been entered, outermost first.
#[derive(Default)]
pub struct Literals(Vec<(Bracket, Siblings)>);

impl Literals {
    pub fn is_inside(&self) -> bool {
        !self.0.is_empty()
    }
}

/// Where a literal starts in `line`: at once, or after something like `board = ` or `np.array(`.
pub fn start_of_literal(notation: &Notation, line: &str) -> Option<usize> {
    let start = memchr::memchr3(b'[', b'{', b'(', line.as_bytes())?;
    if line[..start].trim().is_empty() && (!line[start..].starts_with('(') || line.contains(',')) {
        return Some(start);
    }
    // The brackets of C's `board[3][3] = ` are part of the name.
    let assigned =
        line.find('=').filter(|&at| !line[..at].contains(['"', '\'', '{', '('])).map_or(0, |at| at + 1);
    let value = line[assigned..].trim_start();
    let start = match assigned > 0 && value.starts_with('(') {
        true => line.len() - value.len(),
        false => assigned + line[assigned..].find(['[', '{'])?,
    };
    let before = line[..start].trim_end();
    let is_field = before.contains(['"', '\t', ';']) || assigned == 0 && before.contains(',');
    let is_words = prose::is_comment(notation, line)
        || prose::is_caption(line)
        || prose::resembles_board(notation, before);
    (!is_field && (before.ends_with(['=', '(', ':', '!']) || assigned > 0) && !is_words).then_some(start)
}

/// Whether the line that starts with `head` can be nothing but a literal.
pub fn is_certain(notation: &Notation, head: &str) -> bool {
    head.starts_with('{') || head.len() > HEAD_BYTES && start_of_literal(notation, head).is_some()
}

/// The most bytes of a container that is read whole.
fn budget(notation: &Notation) -> usize {
    (1 << 20) + 64 * notation.game.cell_count()
}

/// Reads the value that lies `start` bytes into the current line, and the rest of its last line.
pub(super) fn read_value(input: &mut Input, start: usize) -> Result<(), InputError> {
    let most = budget(&input.notation);
    let mut parser = Parser::new(&input.source, start, most);
    match parser.value("".into(), 0) {
        Ok(()) => {
            let root = JsonNode(&parser.nodes);
            siblings::read(&input.notation, &mut input.sink, root, true);
            let mut board = Fields::default();
            if input.notation.options.keep_fields && !root.is_object() {
                root.add_to(&mut board, None, true);
            }
            let (length, lines) = parser.commit(&input.notation, &mut input.sink);
            input.source.advance(length, lines);
            read_rest_of_line(input, board);
        }
        Err(Interruption::Unfinished) if input.source.buffered().len() > start + most => {
            input.source.advance(start, 0);
            return enter(input, true);
        }
        Err(Interruption::Unfinished) => drop(input.source.fill()),
        Err(interruption) => {
            let stopped_at = parser.line;
            match interruption {
                // A broken line of JSON Lines costs only itself, but a broken document has no next record.
                Interruption::Syntax(error) if !opens_document(input) => input.take_line(Err(error)),
                _ => return Err(fatal(input, stopped_at, interruption)),
            }
        }
    }
    Ok(())
}

/// Reads the next item of the container last entered, or leaves it.
pub(super) fn read_item(input: &mut Input) -> Result<(), InputError> {
    let Input { notation, source, sink, literals: Literals(entered), .. } = input;
    let (depth, most) = (entered.len(), budget(notation));
    let Some((bracket, siblings)) = entered.last_mut() else { return Ok(()) };
    let (mut parser, mut next) = (Parser::new(source, 0, most + MAX_LINE_BYTES), *bracket);
    let key = parser.next_item(&mut next);
    let holds_boards = matches!(&key, Ok(Some(key)) if key == "board" || key == "boards");
    let container =
        (key.is_ok() && parser.rest.trim_start().starts_with(['[', '{', '('])).then(|| parser.clone());
    match (key.and_then(|key| key.map(|key| parser.value(key, depth)).transpose()), container) {
        (Ok(item), _) => {
            if let Some(item) = item.map(|()| JsonNode(&parser.nodes)) {
                let is_cell = item.is_scalar() && notation.token(item.text()).is_known();
                if is_cell && siblings.is_list && siblings.has_records && notation.game.cell_count() > 1 {
                    return Err(InputError::LongList(item.line()));
                }
                siblings.read(notation, sink, item);
            }
            let (length, lines) = parser.commit(notation, sink);
            source.advance(length, lines);
            *bracket = next;
            if item.is_none() {
                leave(input);
            }
        }
        (Err(Interruption::Unfinished), Some(at_bracket)) if parser.end > most => {
            let (length, lines) = at_bracket.commit(notation, sink);
            let expects_boards = holds_boards || siblings.is_list && siblings.has_records;
            *bracket = next;
            source.advance(length, lines);
            return enter(input, expects_boards);
        }
        (Err(Interruption::Unfinished), _) if parser.end == source.buffered().len() => drop(source.fill()),
        (Err(interruption), _) => {
            let line = parser.line;
            return Err(fatal(input, line, interruption));
        }
    }
    Ok(())
}

fn enter(input: &mut Input, expects_boards: bool) -> Result<(), InputError> {
    let mut parser = Parser::new(&input.source, 0, budget(&input.notation));
    let opened = parser.open(input.literals.0.len());
    let (length, lines) = parser.commit(&input.notation, &mut input.sink);
    input.source.advance(length, lines);
    let bracket = opened.map_err(|interruption| fatal(input, input.source.line(), interruption))?;
    input.literals.0.extend(bracket.map(|bracket| {
        let mut siblings = Siblings::default();
        siblings.is_list = bracket.kind == JsonKind::List;
        siblings.has_records = siblings.is_list && expects_boards;
        (bracket, siblings)
    }));
    Ok(())
}

fn leave(input: &mut Input) {
    let Some((_, siblings)) = input.literals.0.pop() else { return };
    let has_records = siblings.has_records;
    siblings.skip_waiting(&mut input.sink);
    match input.literals.0.last_mut() {
        Some((_, outer)) if has_records => outer.found_records(&mut input.sink, 0),
        Some(_) => {}
        None => read_rest_of_line(input, Fields::default()),
    }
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

fn fatal(input: &mut Input, line: u64, interruption: Interruption) -> InputError {
    input.source.finish().err().unwrap_or(match interruption {
        Interruption::Unfinished => InputError::LongLine(line),
        Interruption::TooDeep => InputError::DeepNesting(line),
        Interruption::Syntax(error) => InputError::Malformed(line, error),
    })
}
