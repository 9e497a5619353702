//! Text from outside, made safe for a cell of a spreadsheet.

use std::borrow::Cow;

/// Where a spreadsheet may start a cell. It splits by its own settings, and then quotes no longer hold.
const BREAKS: [char; 5] = [',', ';', '\t', '\r', '\n'];

/// `text`, with an apostrophe before each part that a spreadsheet could take for a formula. Plain numbers stay
/// numbers, and the cells of a board stay as they are.
pub fn spreadsheet_cell(text: &str) -> Cow<'_, str> {
    let mut cell = Cow::Borrowed(text);
    for (place, _) in text.rmatch_indices(BREAKS) {
        let part = text[place + 1..].split(BREAKS).next().unwrap_or_default();
        if starts_formula(part) && !is_board_part(part) {
            cell.to_mut().insert(place + 1, '\'');
        }
    }
    if text.starts_with(['\t', '\r', '\n']) || (starts_formula(text) && !is_negative_number(text)) {
        cell.to_mut().insert(0, '\'');
    }
    cell
}

fn starts_formula(text: &str) -> bool {
    let text = text.trim_start_matches(|char: char| char.is_whitespace() || char == '"');
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Whether it is like `-1]` or `-X-`, which can call nothing.
fn is_board_part(part: &str) -> bool {
    part.chars().all(|char| char.is_ascii_digit() || "-XOxo._/ \"])}".contains(char))
}

fn is_negative_number(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    text.strip_prefix('-').is_some_and(|number| number.splitn(2, '.').all(is_digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formulas_are_marked_as_text() {
        for formula in ["=1+1", "+A1", "-1+1", "@SUM(A1)", "  =1", "\tx", "---/-X-/---"] {
            assert_eq!(spreadsheet_cell(formula), format!("'{formula}"));
        }
        for text in [
            "",
            "XO./.X./...",
            "-1",
            "-0.5",
            "a=b",
            "[1, -1, -1]",
            "0 1;-1 0",
            "X,-,-/-,O,-",
            "X--\n-O-\n---",
        ] {
            assert_eq!(spreadsheet_cell(text), text);
        }
    }

    #[test]
    fn no_way_to_split_a_cell_gives_a_formula() {
        assert_eq!(spreadsheet_cell("a;=1+1;.py"), "a;'=1+1;.py");
        assert_eq!(spreadsheet_cell("=a,+b\t @c\n-1+d;\"=e"), "'=a,'+b\t' @c\n'-1+d;'\"=e");
    }
}
