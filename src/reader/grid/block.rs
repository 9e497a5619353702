//! Which lines belong to a grid.

use super::margins::cells_of;
use super::row::{MARGIN, Row, Style, unquoted};
use crate::notation::line;
use crate::notation::symbol::Tokens;
use crate::reader::input::Input;
use crate::reader::json::parser::start_of_literal;
use crate::reader::layout::{GridStyle, Spacing};
use crate::reader::prose::{self, is_rule};

/// Enough rows to tell the size of any board, or that it is too large.
const MAX_ROWS: usize = 2 * 256;

/// What a line is to the grid around it.
#[allow(clippy::large_enum_variant, reason = "nearly every line is a row, and a box would allocate for each")]
enum LineKind {
    Row(Row),
    Rule,
    Comment,
    Gap,
    /// A caption, or a record of another kind.
    Other,
}

/// The lines that make a grid, or were meant to.
#[derive(Default)]
pub struct Drawing {
    pub rows: Vec<Row>,
    /// For each row, how many lines the drawing takes up to it.
    ends: Vec<usize>,
    /// For each rule after the first row, how many rows stand above it.
    pub rules: Vec<usize>,
    pub line_count: usize,
    pub comments: Vec<usize>,
    /// Whether another grid follows with nothing between.
    pub is_tight: bool,
    /// Whether a blank line above or below it could be its empty row.
    pub has_ambiguous_blank: bool,
}

impl GridStyle {
    /// Looks at the grid that starts with the current line. It has no rows if none does.
    pub(in crate::reader) fn gather(&self, input: &mut Input) -> Drawing {
        let (height, width) = (input.notation.height, input.notation.width);
        let mut grid = self.run_of_rows(input);
        grid.collapse_tall_rows(height);
        // One row that is too wide is mistyped, but more are those of a larger board.
        let is_wide = |row: &&Tokens| row.len() > width * grid.rows[0].panels;
        if self.spacing != Some(Spacing::Apart)
            && grid.rows.len() >= 2 * height
            && cells_of(&input.notation, &grid.rows[..height]).iter().filter(is_wide).count() < height.min(2)
        {
            grid.rows.truncate(height);
            (grid.line_count, grid.is_tight) = (grid.ends[height - 1], true);
        }
        if grid.rows.len() < height && self.may_be_trimmed(&grid, width) {
            self.restore_trimmed_rows(input, &mut grid);
        }
        grid.drop_axes(height);
        grid
    }

    fn run_of_rows(&self, input: &mut Input) -> Drawing {
        let (height, width) = (input.notation.height, input.notation.width);
        let stride = if self.is_double_spaced(input) { 2 } else { 1 };
        let (mut grid, mut ahead, mut is_after_rule) = (Drawing::default(), 0, false);
        loop {
            let count = grid.rows.len();
            let has_axis = grid.rows.first().is_some_and(|row| row.is_axis);
            let limit = match self.spacing {
                Some(Spacing::Tight) => height,
                None if grid.rules.is_empty()
                    && grid.rows.first().is_none_or(|row| row.cells.len() <= width) =>
                {
                    2 * height + usize::from(has_axis)
                }
                _ => MAX_ROWS,
            };
            let is_joined = stride == 1 || ahead == 0 || line_at(input, ahead - 1) == Some("");
            if count >= limit || !is_joined {
                return grid;
            }
            let is_inside = (1..height).contains(&count);
            let kind = self.kind_of_line(input, ahead, is_inside);
            let is_rule = matches!(kind, LineKind::Rule);
            match kind {
                LineKind::Row(row)
                    if row.is_axis
                        && has_axis
                        && count == height + 1
                        && self.is_row(input, ahead + stride) =>
                {
                    return grid;
                }
                LineKind::Row(row) => {
                    grid.rows.push(row);
                    grid.ends.push(ahead + 1);
                }
                LineKind::Rule if is_after_rule => return grid,
                LineKind::Rule
                    if count == height
                        && grid.rules.is_empty()
                        && !self.goes_on(input, &grid, ahead + stride) =>
                {
                    grid.line_count = ahead + 1;
                    return grid;
                }
                LineKind::Rule => grid.rules.extend((count > 0).then_some(count)),
                LineKind::Comment if is_inside => grid.comments.push(ahead),
                LineKind::Gap if has_axis && ahead == 1 && line_at(input, 1).is_some() => {}
                LineKind::Gap
                    if is_inside
                        && grid.rows[0].style == Style::Barred
                        && line_at(input, ahead).is_some_and(|it| !it.is_empty()) => {}
                LineKind::Comment | LineKind::Gap | LineKind::Other => return grid,
            }
            (grid.line_count, ahead, is_after_rule) = (ahead + 1, ahead + stride, is_rule);
        }
    }

    fn is_row(&self, input: &mut Input, ahead: usize) -> bool {
        matches!(self.kind_of_line(input, ahead, false), LineKind::Row(_))
    }

    /// Whether a grid goes on under its first rule, though it has enough rows: with the numbers of the columns
    /// under its floor, or because its rows are several lines tall.
    fn goes_on(&self, input: &mut Input, grid: &Drawing, ahead: usize) -> bool {
        let is_padding = |row: &Row| row.style == Style::Barred && row.is_blank();
        let LineKind::Row(next) = self.kind_of_line(input, ahead, false) else { return false };
        next.is_axis && input.notation.game.has_gravity()
            || is_padding(&grid.rows[0]) && (is_padding(&next) || grid.rows.len() == 1)
    }

    /// Whether an empty line follows each line of the grid.
    fn is_double_spaced(&self, input: &mut Input) -> bool {
        let (height, width) = (input.notation.height, input.notation.width);
        let is_full = |input: &mut Input, ahead| match self.kind_of_line(input, ahead, false) {
            LineKind::Row(row) => row.cells.len() >= width,
            kind => matches!(kind, LineKind::Rule),
        };
        let is_spread = |row| line_at(input, 2 * row - 1) == Some("") && is_full(input, 2 * row);
        let has_rows = height > 1 && (1..height).all(is_spread);
        has_rows && line_at(input, 2 * height - 1).is_none_or(str::is_empty) && is_full(input, 0)
    }

    /// What the line `ahead` is. One that `is_inside` a grid keeps its place however mistyped, so that the
    /// grids after it keep theirs.
    fn kind_of_line(&self, input: &mut Input, ahead: usize, is_inside: bool) -> LineKind {
        let notation = &input.notation;
        let Some(text) = input.source.peek(ahead).map(unquoted).filter(|text| !text.is_empty()) else {
            return LineKind::Gap;
        };
        if prose::is_comment(notation, text) {
            return LineKind::Comment;
        }
        let (row, width) = (Row::new(notation, text), notation.width);
        let length = row.cells.len() / row.panels;
        if is_rule(text) {
            let margins = if row.style == Style::Barred { 2 } else { 0 };
            let could_be_row = row.unknown_count() == 0 && [width, width + margins].contains(&length);
            let size = text.trim().len();
            return if could_be_row && self.are_dashes_cells(input, size) {
                LineKind::Row(row)
            } else {
                LineKind::Rule
            };
        }
        if row.is_blank() && row.style != Style::Barred && row.style != Style::Listed {
            let is_full = if row.style == Style::Packed { text.len() >= width } else { length == width };
            let is_row =
                (is_inside || is_full) && (row.style != Style::Packed || self.are_spaces_cells(input));
            return if is_row { LineKind::Row(row) } else { LineKind::Gap };
        }
        let may_be_record =
            length > width + MARGIN || length > width && row.style != Style::Barred && !is_inside;
        let is_record = || notation.height > 1 && line::read(notation, text).is_ok();
        let is_row = match row.is_clean() {
            true if row.style == Style::Listed => length == width,
            true => !(may_be_record && is_record()),
            false => {
                (is_inside || row.is_mistyped(width))
                    && !prose::is_caption(text)
                    && !is_record()
                    && (row.style == Style::Listed && is_inside || start_of_literal(notation, text).is_none())
            }
        };
        if is_row { LineKind::Row(row) } else { LineKind::Other }
    }

    /// Whether a line of `size` dashes and bars, which could be a rule, is a row of empty cells.
    fn are_dashes_cells(&self, input: &mut Input, size: usize) -> bool {
        let has_dash = |text: &str| text.contains(['-', '_']);
        if self.empty_cell == Some('-') {
            return true;
        }
        let nearby = lines_nearby(input);
        let rows: Vec<&str> = nearby.iter().map(String::as_str).filter(|text| !is_rule(text)).collect();
        let are_enough = rows.len() >= input.notation.height && rows[0].contains('|');
        nearby.len() == input.notation.height
            || rows.iter().any(|text| has_dash(text) && text.trim().len() == size)
            || self.empty_cell != Some('.') && !are_enough && !rows.iter().any(|text| text.contains('.'))
    }

    /// Whether a line of spaces is a row: no grid nearby writes its empty cells, or any bars.
    fn are_spaces_cells(&self, input: &mut Input) -> bool {
        let shows_more = |text: &String, input: &Input| {
            let row = Row::new(&input.notation, text);
            row.shows_empties() || !matches!(row.style, Style::Packed | Style::Spaced)
        };
        match self.empty_cell {
            Some(empty) => empty == ' ',
            None => !lines_nearby(input).iter().any(|text| shows_more(text, input)),
        }
    }

    /// Whether `grid` writes its empty cells as spaces, so that an empty line may be one of its rows.
    fn may_be_trimmed(&self, grid: &Drawing, width: usize) -> bool {
        let is_full = |row: &Row| row.cells.len() == grid.rows[0].cells.len().max(2) && !row.has_blank();
        let is_smaller_board = self.spacing.is_none() && grid.rows.len() > 1 && grid.rows.iter().all(is_full);
        self.empty_cell.is_none_or(|empty| empty == ' ')
            && grid.rows.iter().all(|row| row.may_be_trimmed(width))
            && !grid.rows.iter().all(Row::is_blank)
            && !is_smaller_board
    }

    /// Completes a grid whose empty rows an editor has trimmed to nothing.
    fn restore_trimmed_rows(&self, input: &mut Input, grid: &mut Drawing) {
        let Input { notation, source, sink, blanks, .. } = input;
        let above =
            blanks.saturating_sub(usize::from(self.spacing == Some(Spacing::Apart) && sink.count > 0));
        let mut row_at = |ahead| source.peek(ahead).map(|text| Row::new(notation, unquoted(text)));
        let below =
            (grid.line_count..).map_while(|at| row_at(at).filter(|row| row.may_be_trimmed(notation.width)));
        let rows: Vec<Row> = grid.rows.iter().cloned().chain(below).take(notation.height).collect();
        let (line_count, missing) =
            (grid.line_count + rows.len() - grid.rows.len(), notation.height - rows.len());
        let ends_in_marks = rows.last().is_some_and(|row| !row.cells.is_empty());
        let runs_on =
            ends_in_marks && row_at(line_count).is_some_and(|row| row.is_clean() && !row.cells.is_empty());
        if missing <= above && !runs_on {
            grid.rows = std::iter::repeat_n(Row::new(notation, ""), missing).chain(rows).collect();
            (grid.line_count, grid.has_ambiguous_blank) = (line_count, above > missing && !ends_in_marks);
        }
    }
}

impl Drawing {
    /// Keeps one line of each row, if each is several lines tall with its cells in one of them.
    fn collapse_tall_rows(&mut self, height: usize) {
        let starts = std::iter::once(0).chain(self.rules.iter().copied());
        let ends = self.rules.iter().copied().chain([self.rows.len()]);
        let bands =
            starts.zip(ends).map(|(start, end)| &self.rows[start..end]).filter(|band| !band.is_empty());
        let collapsed = bands.map(|band| {
            let mut filled = band.iter().filter(|row| !row.is_blank());
            let only = filled.next().unwrap_or(&band[0]);
            (band.len() > 1 && filled.next().is_none()).then(|| only.clone())
        });
        if self.rows.len() >= 2 * height
            && let Some(rows) = collapsed.collect::<Option<Vec<Row>>>().filter(|rows| rows.len() == height)
        {
            self.rows = rows;
        }
    }

    /// Drops the lines above and below the rows that only name the columns, or leave them unnamed.
    fn drop_axes(&mut self, height: usize) {
        let [first, .., last] = &self.rows[..] else { return };
        let is_blank_header =
            first.is_blank() && !last.is_axis && (self.rules.first() == Some(&1) || !last.is_blank());
        let is_heading = first.is_axis || is_blank_header || first.panels < last.panels && !first.has_mark();
        match (self.rows.len().saturating_sub(height), is_heading, last.is_axis) {
            (1, true, _) | (2, true, true) => drop(self.rows.remove(0)),
            (1, false, true) => {}
            _ => return,
        }
        self.rows.truncate(height);
    }
}

fn line_at<'a>(input: &'a mut Input, ahead: usize) -> Option<&'a str> {
    input.source.peek(ahead).map(unquoted)
}

/// The lines from the current one on that could belong to this grid or the next.
fn lines_nearby(input: &mut Input) -> Vec<String> {
    let Input { notation, source, .. } = input;
    let is_drawn = |text: &&str| !text.is_empty() && (is_rule(text) || Row::new(notation, text).is_clean());
    let line = |ahead| source.peek(ahead).map(unquoted).filter(is_drawn).map(str::to_owned);
    (0..2 * notation.height).map_while(line).collect()
}
