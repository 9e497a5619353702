//! JSON, and the literals of Python, JavaScript, NumPy and C that look like it, into a tree.
//!
//! `serde_json` reads none of the look-alikes, and cannot hand over a document of any shape piece by piece.

use std::borrow::Cow;

use super::tree::{JsonKind, Stored};
use crate::notation::ParseError;
use crate::notation::error::Problem;
use crate::notation::split::closing_quotes;
use crate::notation::symbol::Notation;
use crate::reader::error::{InputError, MAX_DEPTH};
use crate::reader::prose;
use crate::reader::record::RecordSink;
use crate::reader::source::TextSource;
use crate::text::Escaped;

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

/// The most bytes of a container that is read whole.
pub fn budget(notation: &Notation) -> usize {
    (1 << 20) + 64 * notation.game.cell_count()
}

/// Why no value was read.
pub enum Interruption {
    /// The text so far ends inside it.
    Unfinished,
    TooDeep,
    Syntax(ParseError),
}

impl Interruption {
    /// The error that it is on this `line`, where no more text can be waited for.
    pub fn at(self, line: u64) -> InputError {
        match self {
            Interruption::Unfinished => InputError::LongLine(line),
            Interruption::TooDeep => InputError::DeepNesting(line),
            Interruption::Syntax(error) => InputError::Malformed(line, error),
        }
    }
}

/// A container whose opening bracket has been read.
#[derive(Clone, Copy)]
pub struct Bracket {
    pub kind: JsonKind,
    closer: u8,
    has_items: bool,
}

#[derive(Clone)]
pub struct Parser<'a> {
    /// The text still to read.
    pub rest: &'a str,
    /// Where that ends in the source, and whether nothing will come after it.
    pub end: usize,
    is_last: bool,
    first_line: u64,
    pub line: u64,
    pub nodes: Vec<Stored<'a>>,
    /// The comments so far, with their lines.
    pub comments: Vec<(u64, &'a str)>,
}

impl<'a> Parser<'a> {
    /// A parser for up to `most` bytes of `source`, from `start` on.
    pub fn new(source: &'a TextSource, start: usize, most: usize) -> Self {
        let (text, line) = (source.buffered(), source.line());
        let end = (0..=text.len().min(start + most)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        let (rest, is_last) =
            (text.get(start..end).unwrap_or_default(), source.has_ended() && end == text.len());
        // Allocators are quickest up to 1 KiB.
        let (nodes, comments) = (Vec::with_capacity(1024 / size_of::<Stored>()), Vec::new());
        Parser { rest, end, is_last, first_line: line, line, nodes, comments }
    }

    /// Accounts for the comments, and gives the bytes and the line ends that have been read.
    pub fn commit(&self, notation: &Notation, sink: &mut RecordSink) -> (usize, u64) {
        self.comments.iter().for_each(|&(line, text)| sink.skip(line, prose::hides_board(notation, text)));
        (self.end - self.rest.len(), self.line - self.first_line)
    }

    /// Adds a value to the nodes, or as much of it as can be read. It lies inside `depth` brackets.
    #[inline(always)]
    pub fn value(&mut self, key: Cow<'a, str>, depth: usize) -> Result<(), Interruption> {
        self.peek()?;
        let line = self.line;
        let Some(bracket) = self.open(depth)? else {
            let (kind, text) = self.scalar()?;
            self.nodes.push(Stored { kind, line, key, text, size: 1 });
            return Ok(());
        };
        let index = self.nodes.len();
        self.nodes.push(Stored { kind: bracket.kind, line, key, text: "".into(), size: 0 });
        let outcome = self.items(bracket, depth);
        self.nodes[index].size = self.nodes.len() - index;
        outcome
    }

    /// Adds the items of the container that the last node is.
    fn items(&mut self, mut bracket: Bracket, depth: usize) -> Result<(), Interruption> {
        while let Some(key) = self.next_item(&mut bracket)? {
            self.value(key, depth + 1)?;
        }
        Ok(())
    }

    /// Reads an opening bracket, if one comes next.
    #[inline(always)]
    pub fn open(&mut self, depth: usize) -> Result<Option<Bracket>, Interruption> {
        let closer = match self.peek()? {
            Some(b'[') => b']',
            Some(b'(') => b')',
            Some(b'{') => b'}',
            _ => return Ok(None),
        };
        if depth >= MAX_DEPTH {
            return Err(Interruption::TooDeep);
        }
        self.rest = &self.rest[1..];
        let kind = if closer == b'}' && self.key_follows()? { JsonKind::Object } else { JsonKind::List };
        Ok(Some(Bracket { kind, closer, has_items: false }))
    }

    /// Moves to the next item's value and returns its key, or reads the closing bracket.
    #[inline(always)]
    pub fn next_item(&mut self, bracket: &mut Bracket) -> Result<Option<Cow<'a, str>>, Interruption> {
        let has_comma = bracket.has_items && self.take(b',')?;
        if self.take(bracket.closer)? {
            return Ok(None);
        }
        let lacks_comma = std::mem::replace(&mut bracket.has_items, true) && !has_comma;
        match bracket.kind {
            // NumPy prints lists without commas.
            JsonKind::List => Ok(Some("".into())),
            _ if lacks_comma => Err(self.unexpected("a comma or a closing brace")),
            _ => {
                let key = self.key()?;
                if self.take(b':')? { Ok(Some(key)) } else { Err(self.unexpected("a colon")) }
            }
        }
    }

    /// Reads a key. In Python it may be a tuple, which is kept as its text.
    #[inline(always)]
    fn key(&mut self) -> Result<Cow<'a, str>, Interruption> {
        if self.peek()? != Some(b'(') {
            return Ok(self.scalar()?.1);
        }
        match self.rest.find([':', '\n']) {
            None if !self.is_last => Err(Interruption::Unfinished),
            end => Ok(self.cut(end.unwrap_or(self.rest.len())).into()),
        }
    }

    /// Whether braces hold an object, and not one of C's arrays.
    #[inline(never)]
    fn key_follows(&mut self) -> Result<bool, Interruption> {
        let (before, comments) = ((self.rest, self.line), self.comments.len());
        let is_object = self.take(b'}')?
            || match self.key() {
                Err(Interruption::Unfinished) => return Err(Interruption::Unfinished),
                key => key.is_ok() && self.take(b':')?,
            };
        (self.rest, self.line) = before;
        self.comments.truncate(comments);
        Ok(is_object)
    }

    /// Most are strings with nothing to unescape.
    #[inline(always)]
    fn scalar(&mut self) -> Result<(JsonKind, Cow<'a, str>), Interruption> {
        if self.peek()? == Some(b'"')
            && let inside = &self.rest.as_bytes()[1..]
            && let Some(length) = inside.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))
            && inside[length] == b'"'
        {
            return Ok((JsonKind::String, self.cut(length + 2)[1..=length].into()));
        }
        self.any_scalar()
    }

    fn any_scalar(&mut self) -> Result<(JsonKind, Cow<'a, str>), Interruption> {
        let mut chars = self.rest.chars();
        if let Some(closers) = chars.next().and_then(closing_quotes) {
            self.rest = chars.as_str();
            return Ok((JsonKind::String, self.string(closers)?));
        }
        let ends_word = |char: char| {
            char.is_whitespace() || matches!(char, ',' | ':' | '[' | ']' | '{' | '}' | '(' | ')')
        };
        match self.rest.find(ends_word).or(self.is_last.then_some(self.rest.len())) {
            None => Err(Interruption::Unfinished),
            Some(0) => Err(self.unexpected("a value")),
            Some(end) => Ok((JsonKind::Bare, self.cut(end).into())),
        }
    }

    /// Reads up to and past one of the `closers`.
    fn string(&mut self, closers: &[char]) -> Result<Cow<'a, str>, Interruption> {
        let mut text = Cow::Borrowed("");
        loop {
            let stop = self.rest.find(|char| char == '\\' || char == '\n' || closers.contains(&char));
            text += self.cut(stop.unwrap_or(self.rest.len()));
            let mut chars = self.rest.chars();
            match chars.next() {
                None | Some('\n') => return Err(self.unexpected("a closing quote")),
                Some('\\') => {
                    self.rest = chars.as_str();
                    text.to_mut().extend(self.escape());
                }
                Some(_) => {
                    self.rest = chars.as_str();
                    return Ok(text);
                }
            }
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Option<char> {
        let char = self.rest.chars().next().filter(|&char| char != '\n')?;
        self.cut(char.len_utf8());
        Some(match char {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            'b' => '\u{8}',
            'f' => '\u{c}',
            'u' => self.code_point().unwrap_or(char::REPLACEMENT_CHARACTER),
            _ => char,
        })
    }

    fn code_point(&mut self) -> Option<char> {
        let first = self.code_unit("")?;
        let second = (0xd800..0xdc00).contains(&first).then(|| self.code_unit("\\u")).flatten();
        char::decode_utf16(std::iter::once(first).chain(second)).next()?.ok()
    }

    fn code_unit(&mut self, prefix: &str) -> Option<u16> {
        let unit = u16::from_str_radix(self.rest.strip_prefix(prefix)?.get(..4)?, 16).ok()?;
        self.cut(prefix.len() + 4);
        Some(unit)
    }

    fn cut(&mut self, length: usize) -> &'a str {
        let start;
        (start, self.rest) = self.rest.split_at(length);
        start
    }

    /// Passes over white space and comments, and returns the byte that follows.
    #[inline]
    fn peek(&mut self) -> Result<Option<u8>, Interruption> {
        match self.rest.as_bytes() {
            &[byte, ..] if byte.is_ascii_graphic() && byte != b'#' && byte != b'/' => Ok(Some(byte)),
            _ => self.peek_past_space(),
        }
    }

    fn peek_past_space(&mut self) -> Result<Option<u8>, Interruption> {
        loop {
            let length = match self.rest.as_bytes() {
                [] | [b'/'] if !self.is_last => return Err(Interruption::Unfinished),
                [b' ', ..] => 1,
                [b'\n', ..] => {
                    self.line += 1;
                    1
                }
                [b'#', ..] | [b'/', b'/', ..] => {
                    let comment = self.rest.lines().next().unwrap_or_default();
                    self.comments.push((self.line, comment));
                    comment.len()
                }
                bytes => match self.rest.chars().next().filter(|char| char.is_whitespace()) {
                    Some(space) => space.len_utf8(),
                    None => return Ok(bytes.first().copied()),
                },
            };
            self.cut(length);
        }
    }

    #[inline]
    fn take(&mut self, wanted: u8) -> Result<bool, Interruption> {
        let is_next = self.peek()? == Some(wanted);
        self.cut(usize::from(is_next));
        Ok(is_next)
    }

    fn unexpected(&self, expected: &'static str) -> Interruption {
        let found = match self.rest.chars().next() {
            None if !self.is_last => return Interruption::Unfinished,
            None => "the end of the input".into(),
            Some('\n') => "the end of the line".into(),
            Some(char) => Escaped::quoted(char.encode_utf8(&mut [0; 4])).to_string(),
        };
        Interruption::Syntax(Problem::Syntax { found, expected }.into())
    }
}
