//! Which of a record's fields hold the board: their names say, or else their spelling.

use std::ops::Range;

use super::names::{BOARD_NAMES, is_other_name};
use crate::notation::error::Problem;
use crate::notation::line::{Padding, row_cells};
use crate::notation::split::unquote;
use crate::notation::symbol::{Notation, Token, Tokens};
use crate::notation::{Order, ParseError, plain_name};
use crate::reader::layout::Placement;
use crate::reader::one::is_board;
use crate::reader::prose::is_decimal;

/// How many fields may stand beside a board that only their contents can point out.
const MAX_OTHER_FIELDS: usize = 4096;

/// The placement that `names` leave no doubt about.
pub fn by_names(notation: &Notation, names: &[&str]) -> Option<Placement> {
    let mut plain: Vec<String> = names.iter().map(|name| plain_name(name).into_owned()).collect();
    label_indices(notation, names).into_iter().for_each(|at| plain[at].clear());
    let board = BOARD_NAMES[..2].iter().find_map(|board| plain.iter().position(|name| name == board));
    let cells = || compass_cells(notation, &plain).or_else(|| numbered_cells(notation, &plain));
    board.map(Placement::Board).or_else(|| cells().map(Placement::Parts))
}

/// The one placement that the contents of `fields` fit, if any does. A field without a name has `""` in
/// `names`.
pub fn by_contents(
    notation: &Notation,
    names: &[&str],
    fields: &[&str],
) -> Result<Option<Placement>, ParseError> {
    let most = notation.game.cell_count() + MAX_OTHER_FIELDS;
    if fields.len() > most {
        let (text, what) = (fields.join(",").into(), "a row whose board has no named column");
        return Err(Problem::TooLong { text, what, most, unit: "columns" }.into());
    }
    let labels = label_indices(notation, names);
    // A header that leaves only its first column unnamed has an index there, as pandas and R write it.
    let has_index = names.len() > 1 && names[0].is_empty() && !names[1].is_empty();
    let is_open = |&at: &usize| !(labels.contains(&at) || is_other_name(names[at]) || has_index && at == 0);
    let open: Vec<usize> = (0..fields.len()).filter(is_open).collect();

    let mut boards: Vec<usize> = open.iter().copied().filter(|&at| is_board(notation, fields[at])).collect();
    // A number or a run of spaces may be a board, but beside a plain board it is not.
    let is_plain =
        |&at: &usize| fields[at].chars().any(|char| !char.is_ascii_digit() && !char.is_whitespace());
    if boards.iter().any(is_plain) {
        boards.retain(is_plain);
    }
    let named = boards.iter().find(|&&at| BOARD_NAMES.contains(&&*plain_name(names[at])));
    let describe = |at: usize| if names[at].is_empty() { (at + 1).to_string() } else { names[at].to_owned() };
    match (named, &boards[..]) {
        (Some(&at), _) | (None, &[at]) => Ok(Some(Placement::Board(at))),
        (None, &[first, second, ..]) => Err(Problem::TwoBoards(describe(first), describe(second)).into()),
        (None, []) => {
            let texts: Vec<&str> = open.iter().map(|&at| unquote(fields[at])).collect();
            let parts = find_cells(notation, &texts, &open)?.or_else(|| find_rows(notation, &texts));
            Ok(parts.map(|run| Placement::Parts(open[run].to_vec())))
        }
    }
}

fn label_indices(notation: &Notation, names: &[&str]) -> Vec<usize> {
    notation
        .options
        .label_column
        .as_ref()
        .and_then(|columns| columns.positions(names).ok())
        .unwrap_or_default()
}

/// The columns `TL` to `BR`, or `top-left-square` to `bottom-right-square`, wherever they stand.
fn compass_cells(notation: &Notation, names: &[String]) -> Option<Vec<usize>> {
    let initials = |name: &String| match name.trim_end_matches("_square").split_once('_') {
        Some((row @ ("top" | "middle" | "bottom"), col @ ("left" | "middle" | "right"))) => {
            format!("{}{}", &row[..1], &col[..1])
        }
        _ => name.clone(),
    };
    let names: Vec<String> = names.iter().map(initials).collect();
    let wanted = ["tl", "tm", "tr", "ml", "mm", "mr", "bl", "bm", "br"];
    let found: Option<Vec<_>> =
        wanted.iter().map(|cell| names.iter().position(|name| name == cell)).collect();
    found.filter(|_| notation.options.order() == Order::Rows)
}

/// The one family of columns such as `cell_1` or `r1c1` that has a member for each cell, sorted by number.
fn numbered_cells(notation: &Notation, names: &[String]) -> Option<Vec<usize>> {
    let mut numbered: Vec<(String, Vec<u32>, usize)> = (names.iter().zip(0..))
        .map(|(name, at)| {
            let numbers =
                name.split(|char: char| !char.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
            (name.replace(|char: char| char.is_ascii_digit(), ""), numbers.collect::<Vec<_>>(), at)
        })
        .filter(|(stem, numbers, _)| {
            !numbers.is_empty() && stem.contains(char::is_alphabetic) && !stem.starts_with("move")
        })
        .collect();
    numbered.sort();
    let mut families = numbered.chunk_by(|a, b| a.0 == b.0).filter(|family| {
        family.len() == notation.game.cell_count().max(2)
            && family.windows(2).all(|pair| pair[0].1 != pair[1].1)
    });
    let family = families.next().filter(|_| families.next().is_none())?;
    Some(family.iter().map(|&(_, _, at)| at).collect())
}

/// The longest stretches of `items` that pass `test`.
fn runs<T>(items: &[T], test: impl Fn(&T) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let stretches = items.split(|item| !test(item)).map(|run| {
        let range = start..start + run.len();
        start = range.end + 1;
        range
    });
    stretches.filter(|range| !range.is_empty()).collect()
}

/// The stretch of `texts` that holds a cell each. `places` are their columns, for a message.
fn find_cells(
    notation: &Notation,
    texts: &[&str],
    places: &[usize],
) -> Result<Option<Range<usize>>, ParseError> {
    let cells = notation.game.cell_count();
    let tokens: Tokens = texts.iter().map(|text| notation.token(text)).collect();
    let long: Vec<_> = runs(&tokens, Token::is_known).into_iter().filter(|run| run.len() >= cells).collect();
    let Some(run) = long.first().cloned() else { return Ok(None) };
    // An id or a label may look like a cell, but not like the cells beside it.
    let kinds: [fn(&Token) -> bool; 4] = [
        Token::is_known,
        |token| !matches!(token, Token::Unknown(_) | Token::Number(_)),
        |token| matches!(token, Token::Mark(_) | Token::Empty(_)),
        |token| matches!(token, Token::Number(-1..=2)),
    ];
    let mut exact =
        kinds.into_iter().filter(|kind| tokens[run.clone()].iter().filter(|it| kind(it)).count() == cells);
    let found = exact.find_map(|kind| runs(&tokens, kind).into_iter().find(|found| found.len() == cells));
    let (first, last) = (places[run.start] + 1, places[long[long.len() - 1].end - 1] + 1);
    let extra = Problem::ExtraCells { game: notation.game, first, last };
    found.filter(|_| long.len() == 1).map(Some).ok_or_else(|| extra.into())
}

/// The one stretch of `texts` that holds a row each.
fn find_rows(notation: &Notation, texts: &[&str]) -> Option<Range<usize>> {
    let is_row = |text: &&str| {
        let cells = row_cells(notation, text, Padding::Loose);
        let is_name = matches!(text.as_bytes(), [b'b' | b'B' | b'e' | b'E', b'0'..=b'9', ..]);
        cells.len() == notation.width && cells.iter().all(Token::is_known) && !is_name && !is_decimal(text)
    };
    let found: Vec<_> = runs(texts, is_row).into_iter().filter(|run| run.len() >= notation.height).collect();
    match &found[..] {
        [run] if run.len() == notation.height && notation.height > 1 => Some(run.clone()),
        _ => None,
    }
}
