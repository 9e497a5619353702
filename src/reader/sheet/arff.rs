//! Weka's ARFF: a header that declares the columns, and rows with escapes and comments.

use crate::notation::split::{SplitLine, split};

/// How much of the name of a column is kept.
const MAX_NAME_CHARS: usize = 200;

pub fn is_declaration(line: &str) -> bool {
    let keyword = line.trim_start().strip_prefix('@').and_then(|rest| rest.split_whitespace().next());
    keyword
        .is_some_and(|word| ["relation", "attribute", "data"].iter().any(|it| it.eq_ignore_ascii_case(word)))
}

/// The name of the column that `line` declares, if it declares one.
pub fn attribute(line: &str) -> Option<String> {
    let [keyword, name, ..] = &fields(line, true)[..] else { return None };
    let name = name.chars().take_while(|&char| char != '{').take(MAX_NAME_CHARS);
    keyword.eq_ignore_ascii_case("@attribute").then(|| name.collect())
}

/// The values of a row with this many `columns`. Weka splits at spaces too, but files written by hand may
/// leave them in a value.
pub fn row(line: &str, columns: usize) -> SplitLine<'_> {
    let readings = [false, true].into_iter().map(|at_spaces| fields(line, at_spaces));
    readings.into_iter().find(|fields| fields.len() == columns).unwrap_or_else(|| split(line, ','))
}

fn fields(line: &str, at_spaces: bool) -> SplitLine<'_> {
    let separates = |char| matches!(char, ',' | '\t') || at_spaces && char == ' ';
    let (mut fields, mut rest) = (SplitLine::new(), line);
    while let Some(first) = rest.trim_start().chars().next().filter(|&first| first != '%') {
        if matches!(first, '\'' | '"') {
            let (mut value, mut chars) = (String::new(), rest.trim_start()[1..].chars());
            while let Some(char) = chars.next().filter(|&char| char != first) {
                value.extend(if char == '\\' { chars.next().map(unescaped) } else { Some(char) });
            }
            fields.push(value.into());
            rest = chars.as_str();
        } else {
            rest = rest.trim_start_matches(|char| char != ',' && separates(char));
            let end = rest.find(|char| separates(char) || char == '%').unwrap_or(rest.len());
            let (value, after) = rest.split_at(end);
            fields.push(if after.starts_with('%') { value.trim_end() } else { value }.into());
            rest = after;
        }
        rest = rest.trim_start().strip_prefix(',').unwrap_or(rest);
    }
    fields
}

fn unescaped(char: char) -> char {
    match char {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        _ => char,
    }
}
