//! The count that a judge puts before its boards.

use super::input::{Input, StatedCount};
use super::prose;
use super::record::RawRecord;
use crate::notation::error::Problem;
use crate::notation::line;

/// A longer number is a mistyped board.
const MAX_DIGITS: usize = 8;

/// Reads a count, if the current line is one: at the start, or where the last count has run out.
pub fn read(input: &mut Input) -> bool {
    let due_after = input.count.as_ref().map_or(0, |count| count.records_before + count.stated as u64);
    let is_due = due_after == input.sink.count && input.notation.options.entry_columns().is_none();
    let Some(digits) = input.source.head().filter(|_| is_due).map(str::trim) else { return false };
    let is_number = digits.len() <= MAX_DIGITS && digits.starts_with(|char| matches!(char, '1'..='9'));
    let Some(stated) = digits.parse().ok().filter(|_| is_number) else { return false };
    let length = digits.len();
    if line::read(&input.notation, digits).is_ok() || is_like_the_lines_below(input, length, stated) {
        return false;
    }
    input.count = Some(StatedCount { line: input.source.line(), stated, records_before: input.sink.count });
    input.source.skip(1);
    true
}

/// Whether a number of `length` digits is the first row of a grid, or the first of some lists of moves.
fn is_like_the_lines_below(input: &mut Input, length: usize, stated: usize) -> bool {
    const ENOUGH: usize = 4096;
    let is_moves = |next: &str| prose::is_game_record(&input.notation, next);
    let (height, mut rows, mut are_digits) = (input.notation.height, 1, true);
    if input.source.peek(1).is_none_or(is_moves) {
        return true;
    }
    while rows < ENOUGH
        && let Some(next) = input.source.peek(rows).filter(|next| next.trim().len() == length)
    {
        are_digits &= next.trim().bytes().all(|byte| byte.is_ascii_digit());
        rows += 1;
    }
    let makes_whole_grids = rows < ENOUGH && rows % height == 0 && length == input.notation.width;
    rows > 1 && rows != stated * height + 1 && (are_digits || makes_whole_grids && height > 1)
}

/// Reports a count that the boards after it did not match.
pub fn check(input: &mut Input) {
    if let Some(StatedCount { line, stated, records_before }) = input.count.take() {
        let found = (input.sink.count - records_before) as usize;
        if found != stated {
            input.sink.push(RawRecord::new(line, Err(Problem::Count { stated, found }.into())));
        }
    }
}
