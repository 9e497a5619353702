//! The lines around boards: comments, titles and captions, and how to tell them from a mistyped board.

use crate::notation::line::{self, Padding};
use crate::notation::split::SEPARATORS;
use crate::notation::symbol::{Notation, Token};
use crate::notation::{InputEntry, vocabulary};

pub const MAX_TITLE_BYTES: usize = 4096;

/// Whether `line` is a comment, or the fence of a Markdown code block.
pub fn is_comment(notation: &Notation, line: &str) -> bool {
    let line = line.trim_start();
    match line.as_bytes() {
        [b'#', ..] if starts_with_hash_field(line) => false,
        [sign @ (b'#' | b'%'), ..] => !notation.claims(char::from(*sign)),
        // The slashes may stand after two empty rows.
        [b'/', b'/', rest @ ..] => rest.is_empty() || !rest.iter().all(|byte| b"XOxo/".contains(byte)),
        _ => line.starts_with("```") && !line.trim_end()[3..].ends_with("```"),
    }
}

/// Whether `line` starts with a column named `#`, an id such as `#7`, or a spreadsheet's `#N/A` or `#DIV/0!`.
fn starts_with_hash_field(line: &str) -> bool {
    line[1..].split_once([',', ';', '\t']).is_some_and(|(field, _)| {
        let is_error = field == "N/A" || field.ends_with(['!', '?']) && !field.contains(char::is_lowercase);
        is_error || field.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Whether `line` is a title that a spreadsheet has padded with empty fields, which are then no cells.
pub fn is_padded_title(notation: &Notation, line: &str) -> bool {
    let title = line.trim_end_matches([',', ';', '\t']);
    let starts_with_word =
        title.trim_start_matches('"').chars().take(3).filter(|char| char.is_alphabetic()).count() == 3;
    let has_cell = title.split([',', ';', '\t']).any(|field| notation.token(field).is_known());
    title.len() + 1 < line.len() && starts_with_word && !has_cell && !resembles_board(notation, title)
}

/// Whether `line` is text that stands between boards: `Board 2:`, `Your move: 5`, `Output: false`, `end`.
pub fn is_caption(line: &str) -> bool {
    const NUMBERED: [&str; 7] = ["board", "case", "example", "game", "position", "test", "test case"];
    let line = line.trim().to_lowercase();
    let noun = line.trim_end_matches(|char: char| char.is_ascii_digit() || " #.".contains(char));
    let is_move = |reply: &str| {
        reply.len() < 7 && reply.chars().all(|char| char.is_ascii_digit() || " ,".contains(char))
    };
    line.ends_with(':')
        || line.rsplit_once([':', '?']).is_some_and(|(prompt, reply)| has_word(prompt) && is_move(reply))
        || line == "end"
        || noun.len() < line.len() && NUMBERED.contains(&noun)
        || ["output:", "explanation:"].iter().any(|start| line.starts_with(start))
}

/// Whether `line` could be a title or a caption, so that passing over it loses nothing.
pub fn is_prose(notation: &Notation, line: &str) -> bool {
    line.len() <= MAX_TITLE_BYTES
        && !line.contains(|char: char| char.is_control() && !char.is_whitespace())
        && !resembles_board(notation, line)
}

/// Whether `line` may stand between records. Between grids any words may, as the prompts of a game do.
pub fn is_remark(notation: &Notation, line: &str, is_between_grids: bool) -> bool {
    let is_divider = is_rule(line) && !line.contains(['-', '_']);
    let is_words = is_between_grids && has_word(line) && !is_labelled(line);
    is_divider || (is_caption(line) || is_words || notation.is_nested) && is_prose(notation, line)
}

/// Whether `line` has marks and ends in a yes or a no, as a case does however its board is mistyped.
pub fn is_labelled(line: &str) -> bool {
    let mut words = line.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty());
    words.next_back().is_some_and(|last| last.len() > 1 && vocabulary::truth(&last.to_lowercase()).is_some())
        && words.any(|word| word.trim_matches(['X', 'O', 'x', 'o']).is_empty())
}

/// Whether `text` has four letters in a row that are not all marks.
pub fn has_word(text: &str) -> bool {
    let is_word = |word: &str| word.len() >= 4 && !word.trim_matches(['X', 'O', 'x', 'o']).is_empty();
    text.split(|char: char| !char.is_alphabetic()).any(is_word)
}

/// Whether `text` was probably meant for a board, so that passing over it as a title would lose one.
pub fn resembles_board(notation: &Notation, text: &str) -> bool {
    // The start of a long text tells as much as all of it.
    let text = text.char_indices().nth(1 << 14).map_or(text, |(end, _)| &text[..end]);
    let words = text.split(|char: char| char.is_whitespace() || ",;|\"'[]".contains(char));
    let words = words.filter(|word| !word.is_empty());
    let is_cell = |word: &&str| {
        *word == "?"
            || matches!(notation.token(word), Token::Mark(_) | Token::Empty(_) | Token::Number(-1..=2))
    };
    let cells = words.clone().filter(is_cell).count();
    let is_a_list_of_cells = cells >= 3 && 2 * cells >= words.clone().count();
    let is_in_rows =
        text.contains('/') && text.trim().split('/').all(|row| row.chars().count() == notation.width);
    // In quotes, spaces are cells too.
    let strings =
        text.split(['"', '\'']).filter(|part| part.trim_matches(['X', 'O', 'x', 'o', ' ']).is_empty());
    let is_in_strings = strings.clone().any(|part| !part.trim().is_empty())
        && 3 * strings.map(str::len).sum::<usize>() >= 2 * notation.game.cell_count().max(4);
    is_a_list_of_cells
        || is_in_rows
        || is_in_strings
        || words.into_iter().any(|word| resembles_cells(notation, word))
}

/// Whether a comment or a caption has a board in it, other than the empty one, which any rule could pass for.
pub fn hides_board(notation: &Notation, line: &str) -> bool {
    let body = line.trim_start_matches(['#', '%', '/', ' ']);
    let has_marks = |entry: Result<InputEntry, _>| {
        entry.and_then(InputEntry::into_board).is_ok_and(|board| board.marks().any(|mark| mark.is_some()))
    };
    let in_parts = || {
        let strings: Vec<&str> = body.split(['"', '\'']).skip(1).step_by(2).collect();
        let words = body.split(|char: char| char.is_whitespace() || ",;:\"'[]{}()".contains(char));
        let words = words.filter(|word| !word.is_empty());
        let cells: Vec<Token> = words.clone().map(|word| notation.token(word)).collect();
        let mut runs = cells.split(|cell| !cell.is_known());
        let is_mark = |cell: &Token| matches!(cell, Token::Mark(_) | Token::Number(1));
        let as_rows = |rows: &[&str]| line::read_rows(notation, rows.iter().copied(), Padding::Exact);
        words.chain(strings.iter().copied()).any(|part| has_marks(line::read(notation, part)))
            || strings.windows(notation.height).map(as_rows).any(has_marks)
            || runs.any(|run| run.len() >= notation.game.cell_count() && run.iter().any(is_mark))
    };
    !notation.is_nested
        && (has_marks(line::read(notation, body)) || resembles_board(notation, body) && in_parts())
}

/// Whether `word` is mostly marks and empty cells. The letters `b` and `e` do not count, since prose has
/// them.
fn resembles_cells(notation: &Notation, word: &str) -> bool {
    let length = word.chars().count();
    let cells = word.chars().filter(|&char| "XOxo.-_/?".contains(char) || notation.claims(char)).count();
    let is_decoration = word.chars().all(|char| char == '-') || word.chars().all(|char| char == '_');
    let is_digits =
        length == notation.game.cell_count() && length > 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let size = notation.game.cell_count().max(5);
    let slips = word.chars().take(size).filter(|&char| !"XOxo.b012".contains(char)).count();
    let starts_a_board = length >= size && slips <= 1
        || length == size && word.chars().take(2).all(|char| "XO.".contains(char));
    let is_mostly_cells = length >= 3 && cells == length || length >= 5 && 5 * cells >= 3 * length;
    is_digits || starts_a_board || is_mostly_cells && !is_decoration
}

/// Whether `text` is a number such as `0.0`, whose zeros and dot have the look of cells.
pub fn is_decimal(text: &str) -> bool {
    text.contains('.') && text.trim().parse::<f64>().is_ok()
}

/// Whether `word` only stands between a board and its label.
pub fn is_filler(word: &str) -> bool {
    matches!(word, "" | "->" | "=>" | "→" | ":" | "=" | "==" | "#" | "//")
}

/// Whether `line` has nothing but spaces and separators.
pub fn is_empty_row(line: &str) -> bool {
    let is_gap = |char: char| char.is_whitespace() || matches!(char, ',' | ';');
    line.split(is_gap).all(|field| matches!(field, "" | "\"\""))
}

/// Whether `line` is a title such as `[Boards]` or `Endgames: [draft]`, and not a list.
pub fn is_bracketed_title(line: &str) -> bool {
    let inside = line.split_once('[').and_then(|(_, rest)| rest.trim_end().strip_suffix(']'));
    inside.is_some_and(|words| {
        words.chars().all(|char| char.is_alphanumeric() || char == ' ')
            && words
                .contains(|char: char| char.is_alphabetic() && !"XOBEN".contains(char.to_ascii_uppercase()))
    })
}

/// Whether `line` is drawn with dashes or box lines alone.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |char| matches!(char, '-' | '=' | '_' | '—' | '–' | '─' | '━' | '═');
    let is_joint = |char| matches!(char, '+' | '|' | ':' | ' ' | '\t' | '\u{2500}'..='\u{257f}');
    line.chars().all(|char| is_stroke(char) || is_joint(char))
        && line.chars().filter(|&char| is_stroke(char)).count() > 1
}

/// Whether `text` writes out an empty cell, so that a space in it is none.
pub fn shows_empties(notation: &Notation, text: &str) -> bool {
    notation.characters(text).iter().any(Token::rules_out_blanks)
}

/// Whether `text` starts with columns of a game with gravity, `4453`, that could be no row of a grid.
pub fn is_game_record(notation: &Notation, text: &str) -> bool {
    let word = text.trim_start().split(SEPARATORS).next().unwrap_or_default();
    let is_axis = word.len() == notation.width && word.bytes().eq((b'1'..=b'9').take(word.len()));
    notation.game.has_gravity()
        && word.len() > 1
        && word.bytes().all(|digit| (1..=notation.game.cols()).contains(&digit.wrapping_sub(b'0').into()))
        && !is_axis
        && (word.len() != notation.width || word.bytes().any(|digit| digit > b'2'))
}
