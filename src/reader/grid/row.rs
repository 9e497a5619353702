//! One line of a grid: a row of cells in some style, or a rule between rows.

use smallvec::{SmallVec, smallvec};

use crate::notation::error::MAX_ROW_BYTES;
use crate::notation::split::{split, unquote};
use crate::notation::symbol::{Notation, Token, Tokens};

/// How many more pieces than cells a row may split into: two borders and a label.
pub const MARGIN: usize = 3;
const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];

/// How a row's cells are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `XO.`
    Packed,
    /// `X O .`
    Spaced,
    /// `X,O,.`
    Separated,
    /// ` X | O |`
    Barred,
    /// `['X', 'O', '.']` or `[X][O][.]`
    Listed,
}

/// A line taken for a row. Its cells may include borders and a label, which only the whole grid can tell.
#[derive(Clone, Debug)]
pub struct Row {
    pub style: Style,
    pub cells: Tokens,
    /// Whether it is `1 2 3` or `a b c`, and so may name the columns.
    pub is_axis: bool,
    /// How many grids stand side by side in it.
    pub panels: usize,
}

impl Row {
    pub fn new(notation: &Notation, line: &str) -> Row {
        if line.len() > MAX_ROW_BYTES {
            let cells = smallvec![Token::Unknown(line.into())];
            return Row { style: Style::Packed, cells, is_axis: false, panels: 1 };
        }
        // A row may be a string in a list.
        let item = line.trim().trim_end_matches(',');
        let row = Row::of_one_grid(notation, Some(unquote(item)).filter(|&it| it != item).unwrap_or(line));
        let fits = row.cells.len() <= notation.width && row.is_clean();
        if fits { row } else { Row::side_by_side(notation, line).unwrap_or(row) }
    }

    fn of_one_grid(notation: &Notation, line: &str) -> Row {
        let (style, cells) = listed(notation, line.trim())
            .or_else(|| barred(notation, line))
            .or_else(|| separated(notation, line))
            .unwrap_or_else(|| unseparated(notation, line));
        Row { style, cells, is_axis: is_axis(notation, style, line), panels: 1 }
    }

    /// The rows of several grids, with wide gaps between them: `X|_|_   X|O|_`.
    fn side_by_side(notation: &Notation, line: &str) -> Option<Row> {
        let parts = line.split('\t').flat_map(|part| part.split("  ")).filter(|part| !part.trim().is_empty());
        let mut rows = parts.map(|part| {
            let row = Row::of_one_grid(notation, part.trim());
            let is_written_out = row.cells.iter().all(|token| token.is_known() && *token != Token::Blank);
            (is_written_out && row.cells.len() == notation.width.max(2)).then_some(row)
        });
        let mut whole = rows.next()??;
        for row in rows {
            whole.cells.extend(row?.cells);
            whole.panels += 1;
        }
        (whole.panels > 1).then_some(whole)
    }

    pub fn unknown_count(&self) -> usize {
        self.cells.iter().filter(|token| !token.is_known()).count()
    }

    /// Whether it is all cells, but for a label in front.
    pub fn is_clean(&self) -> bool {
        let is_label = |token: &Token| matches!(token, Token::Unknown(text) if text.len() == 1);
        let may_have_label = matches!(self.style, Style::Spaced | Style::Barred) && self.cells.len() > 2;
        let unknown = self.unknown_count();
        self.is_axis || unknown == 0 || unknown == 1 && may_have_label && self.cells[..2].iter().any(is_label)
    }

    /// Whether it is as wide as a row, and was likely meant for one.
    pub fn is_mistyped(&self, width: usize) -> bool {
        self.cells.len() == width && (self.style == Style::Packed || 2 * self.unknown_count() < width)
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|token| *token == Token::Blank)
    }

    pub fn has_blank(&self) -> bool {
        self.cells.contains(&Token::Blank)
    }

    pub fn has_mark(&self) -> bool {
        self.cells.iter().any(|token| matches!(token, Token::Mark(_)))
    }

    /// Whether its empty cells are spaces, which an editor may have taken away.
    pub fn may_be_trimmed(&self, width: usize) -> bool {
        self.style == Style::Packed && self.cells.len() <= width && self.is_clean() && !self.shows_empties()
    }

    pub fn shows_empties(&self) -> bool {
        self.cells.iter().any(Token::rules_out_blanks)
    }
}

fn is_axis(notation: &Notation, style: Style, line: &str) -> bool {
    let is_gap = |char: char| char.is_whitespace() || char == ',' || BARS.contains(&char);
    let labels: SmallVec<[&str; 8]> = match style {
        Style::Packed if notation.width > 3 && line.trim().len() == notation.width => {
            line.matches(char::is_numeric).collect()
        }
        Style::Packed => return false,
        // Letters between commas are the header of a table.
        Style::Separated if line.contains(',') && line.contains(char::is_alphabetic) => return false,
        _ => line.split(is_gap).filter(|word| !word.is_empty()).collect(),
    };
    labels.len() == notation.width && is_sequence(labels.into_iter())
}

/// Whether a mark stands to one side of its space between bars, as it does in a row and not in a drawn cell.
pub fn is_off_centre(line: &str) -> bool {
    line.split('|')
        .any(|part| matches!(part.as_bytes(), [b' ', b' ', b'!'..=b'~'] | [b'!'..=b'~', b' ', b' ']))
}

/// Whether `labels` count up or down by one, in numbers or in letters.
pub fn is_sequence<T: AsRef<str>>(labels: impl Iterator<Item = T>) -> bool {
    let value = |label: T| match label.as_ref().as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some(i32::from(letter.to_ascii_lowercase()) - i32::from(b'a'))
        }
        _ => label.as_ref().parse::<u8>().ok().map(i32::from),
    };
    let Some(mut values) = labels.map(value).collect::<Option<Vec<_>>>() else { return false };
    if values.first() > values.last() {
        values.reverse();
    }
    values.len() > 1 && values[0] <= 1 && values.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

fn listed(notation: &Notation, line: &str) -> Option<(Style, Tokens)> {
    let inside =
        line.trim_end_matches(',').strip_prefix('[')?.strip_suffix(']').filter(|it| !it.starts_with('['))?;
    let items = match inside {
        _ if inside.contains(']') => {
            inside.split(']').map(|item| item.trim_start().trim_start_matches('[').into()).collect()
        }
        _ => split(inside, if inside.contains(',') { ',' } else { ' ' }),
    };
    // `["XO ", " X ", "O  "]` lists rows, however much each looks like a cell.
    let is_quoted = inside.contains(['"', '\'', '“', '‘']);
    let token = |item: &str| match notation.token(item) {
        _ if is_quoted && item.len() > 1 && item.contains([' ', '\u{a0}']) && item != "\u{a0}" => {
            Token::Unknown(item.into())
        }
        Token::BothMarks if is_quoted => Token::Unknown(item.into()),
        token => token,
    };
    Some((Style::Listed, items.iter().map(|item| token(item)).collect()))
}

fn barred(notation: &Notation, line: &str) -> Option<(Style, Tokens)> {
    if !line.contains(BARS) || notation.claims('|') {
        return None;
    }
    // Bars may stand only at the two edges: `| X O . |`.
    if let Some(inside) = line.trim().strip_prefix(BARS).and_then(|rest| rest.strip_suffix(BARS))
        && !inside.contains(BARS)
        && notation.width > 1
    {
        let unpadded = inside.strip_prefix(' ').and_then(|rest| rest.strip_suffix(' '));
        // With its last space trimmed, `   | X |` has that look too.
        let is_one_cell =
            inside.split_whitespace().count() < 2 && (line.starts_with(' ') || inside.len() <= 3);
        let (style, cells) = unseparated(notation, unpadded.unwrap_or(inside));
        if !is_one_cell && cells.len() == notation.width {
            return Some((style, cells));
        }
    }
    let token = |text: &str| {
        // Markdown may make a mark bold, and underscores may draw the rule beneath it: `_X_|_O_|___`.
        let inside = |edge| text.trim().strip_prefix(edge)?.strip_suffix(edge);
        notation.token(["**", "_"].into_iter().find_map(inside).unwrap_or(text))
    };
    Some((Style::Barred, line.split(BARS).map(token).collect()))
}

fn separated(notation: &Notation, line: &str) -> Option<(Style, Tokens)> {
    let separator =
        [',', ';', '\t'].into_iter().find(|&char| line.contains(char) && !notation.claims(char))?;
    let cells: Tokens = split(line, separator).iter().map(|field| notation.token(field)).collect();
    // A tab may be indentation.
    (separator != '\t'
        || cells.len() == notation.width && cells.iter().all(Token::is_known)
        || line.trim().contains('\t'))
    .then_some((Style::Separated, cells))
}

fn unseparated(notation: &Notation, line: &str) -> (Style, Tokens) {
    let width = notation.width;
    let mut characters = notation.characters(line);
    let words: Tokens = line.split_whitespace().map(|word| notation.token(word)).collect();
    let shows_empties = characters.iter().any(Token::rules_out_blanks);
    let is_one_word = words.len() <= 1;
    let are_cells = words.iter().filter(|word| !word.is_known()).count() <= 1;
    if !is_one_word && (words.len() == width || are_cells && shows_empties && characters.len() != width) {
        return (Style::Spaced, words);
    }
    if width > 1 && words.len() == width + 1 && characters.len() > width {
        return (Style::Spaced, words);
    }
    // With spaces both between the cells and for the empty ones, only a cell's place tells them apart.
    let fills_even_places = characters.iter().skip(1).step_by(2).all(|token| *token == Token::Blank);
    if width > 1
        && !shows_empties
        && characters.len() == 2 * width - 1
        && fills_even_places
        && !words.is_empty()
    {
        return (Style::Spaced, characters.into_iter().step_by(2).collect());
    }
    while characters.len() > width && characters.last() == Some(&Token::Blank) {
        characters.pop();
    }
    let trimmed = notation.characters(line.trim());
    let is_indented = characters.len() > width && (trimmed.len() == width || shows_empties);
    (Style::Packed, if is_indented { trimmed } else { characters })
}

/// `line` without the signs that quote it in Markdown or in a mail.
pub fn unquoted(mut line: &str) -> &str {
    while let Some(rest) = line.strip_prefix("> ").or(line.strip_prefix('>')) {
        line = rest;
    }
    line
}
