//! Which columns hold labels, and what they mean: by the flags, by their names, or else by their spelling.

use super::names::{Clue, clue};
use super::spelling::Spelling;
use crate::hint::Setting;
use crate::notation::vocabulary::plain_words;
use crate::reader::label::column::{ColumnKey, Keys};
use crate::reader::label::layout::{Labelled, Labels};
use crate::reader::meaning::{LabelView, Meaning};
use crate::reader::reading::{Flag, Reading};
use crate::reader::record::RawRecord;
use crate::text::Escaped;

/// Why a file has nothing to check.
#[derive(Debug, thiserror::Error)]
pub enum NoLabels {
    #[error("it has boards but no labels")]
    OnlyBoards,
    #[error("there is no column {}, for the input has only {}", Escaped::quoted(.0), .1)]
    NoColumn(String, String),
    #[error("no labels were found in {0}: expected true or false, or a status, a value, a score or a move")]
    Unspelled(String),
}

/// The labels of a file, by its first `records`, in each way that the evidence leaves open.
///
/// Where there are several, the reading of each tries the flags that tell it from the others.
pub fn labels(reading: &Reading, records: &[&RawRecord]) -> Result<Vec<Labels>, NoLabels> {
    let columns = columns(reading, records)?;
    let mut choices = by_names(reading, &columns);
    if choices.is_empty() {
        choices = by_spelling(reading, &columns);
    }
    if choices.is_empty() {
        choices = by_other_words(reading, &columns);
    }
    if choices.is_empty() {
        return Err(match list(columns.iter().map(|column| &column.key)) {
            names if names.is_empty() => NoLabels::OnlyBoards,
            names => NoLabels::Unspelled(names),
        });
    }
    Ok(choices.iter().flat_map(|choice| choice.in_each_view(reading)).collect())
}

/// A column beside the board.
struct Column {
    key: ColumnKey,
    clue: Clue,
    spelling: Spelling,
}

/// One way to read the labels, and the flags that say so.
#[derive(Clone, Default)]
struct Choice<'a> {
    labels: Vec<(&'a Column, Meaning)>,
    flags: Vec<Flag>,
}

/// The columns beside the board, or the one that a flag names.
fn columns(reading: &Reading, records: &[&RawRecord]) -> Result<Vec<Column>, NoLabels> {
    let mut all = Keys::new(reading.game.cell_count());
    records.iter().for_each(|record| all.add(record));
    let column = |key: ColumnKey, clue| Column { spelling: Spelling::of(reading, &key, records), key, clue };
    let clue_of = |key: &ColumnKey| key.name().filter(|_| !key.is_unnamed()).map_or(Clue::Nothing, clue);
    if let Some(wanted) = &reading.options.label_column {
        let names: Vec<&str> = all.all.iter().map(|key| key.name().unwrap_or_default()).collect();
        let missing = |_| NoLabels::NoColumn(wanted.to_string(), list(all.all.iter()));
        let key = match wanted.positions(&names).map_err(missing)?[..] {
            [only] => all.all[only].clone(),
            ref several => ColumnKey::Group(several.iter().map(|&at| all.all[at].clone()).collect()),
        };
        let clue = match clue_of(&key) {
            clue @ (Clue::Means(_) | Clue::Label(_)) => clue,
            _ => Clue::Label(&[]),
        };
        return Ok(vec![column(key, clue)]);
    }
    // The last two columns of a file that `-o` wrote are our own.
    let stem =
        |key: &ColumnKey| plain_words(key.name().unwrap_or_default()).split(' ').next().map(str::to_owned);
    let is_added = |pair: &[ColumnKey]| {
        matches!(stem(&pair[0]).as_deref(), Some("verdict" | "grade"))
            && stem(&pair[1]).as_deref() == Some("truth")
    };
    let mut keys = all.beside;
    while let Some(at) = keys.windows(2).position(is_added) {
        keys.drain(at..at + 2);
    }
    let mut columns: Vec<Column> = keys.iter().map(|key| column(key.clone(), clue_of(key))).collect();
    columns.extend(row_and_column(&keys).map(|key| column(key, Clue::Means(&[Meaning::Move]))));
    // Several words may be one label, as in `X wins`, if no fewer records can be read so.
    let best = |column: &Column| {
        column
            .spelling
            .meanings(reading.label.as_deref())
            .first()
            .map(|&meaning| column.spelling.readable(meaning))
    };
    let words = column(ColumnKey::Words, Clue::Nothing);
    let unnamed = || columns.iter().filter(|column| column.key.is_unnamed() && column.clue == Clue::Nothing);
    if unnamed().count() > 1 && best(&words).is_some() && unnamed().all(|column| best(column) <= best(&words))
    {
        columns.retain(|column| !column.key.is_unnamed());
        columns.push(words);
    }
    Ok(columns)
}

/// The columns among `keys` that are named as the row and the column of a move.
fn row_and_column(keys: &[ColumnKey]) -> Option<ColumnKey> {
    let find = |axes: &[&str]| {
        let is_axis = |name: String| axes.contains(&name.strip_prefix("move").unwrap_or(&name));
        keys.iter()
            .find(|key| key.name().is_some_and(|name| is_axis(plain_words(name).replace(' ', ""))))
            .cloned()
    };
    Some(ColumnKey::Group(vec![find(&["row"])?, find(&["col", "column"])?]))
}

/// Every column that is named as a label and spelled as one. Where one leaves its meaning open, each
/// is a choice.
fn by_names<'a>(reading: &Reading, columns: &'a [Column]) -> Vec<Choice<'a>> {
    let label = reading.label.as_deref();
    let has = |meaning| columns.iter().any(|column| column.clue == Clue::Means(meaning));
    let is_export = label.is_none() && has(&[Meaning::Valid]) && has(&[Meaning::Status]);
    let is_readable = |Column { spelling, .. }: &Column, meaning| match spelling.readable(meaning) {
        _ if spelling.is_empty() => true,
        // A reason is often in its writer's own words, and a few of those are ours by chance.
        count if meaning == Meaning::Reason => spelling.is_most(count),
        count => count > 0,
    };
    let mut sure = Choice::default();
    for column in columns {
        let meaning = match column.clue {
            Clue::Exported(meaning) => Some(meaning).filter(|_| is_export),
            Clue::Means(_) => column.named_meaning(label).filter(|&meaning| is_readable(column, meaning)),
            _ => None,
        };
        sure.labels.extend(meaning.map(|meaning| (column, meaning)));
    }
    // With a flag, the columns that are named for its meaning are the ones that it speaks of.
    let are_found = label.is_some() && sure.labels.iter().any(|label| label.1 != Meaning::MoveScores);
    let is_open = |column: &&Column| matches!(column.clue, Clue::Label(_)) && !are_found;
    let open =
        columns.iter().filter(is_open).filter_map(|column| Some((column, *column.meanings(label).first()?)));
    let named = sure.labels.len();
    sure.labels.extend(open);
    let in_doubt = (named..sure.labels.len()).filter(|&at| sure.labels[at].0.meanings(label).len() > 1);
    let choices: Vec<Choice> =
        in_doubt.flat_map(|at| sure.with_each_meaning(at, label, sure.labels.len() > 1)).collect();
    if choices.is_empty() && !sure.labels.is_empty() { vec![sure] } else { choices }
}

/// Each other column that is spelled as labels.
fn by_spelling<'a>(reading: &Reading, columns: &'a [Column]) -> Vec<Choice<'a>> {
    let label = reading.label.as_deref();
    let is_open = |column: &&Column| match column.clue {
        Clue::Other | Clue::Exported(Meaning::ToMove | Meaning::Plies) => false,
        Clue::Means(_) => label.is_some(),
        // Any count or time could pass for scores or moves.
        _ => {
            label.is_some()
                || column.key.is_unnamed()
                || column.spelling.has_negatives()
                || !column.spelling.wording.is_signed
        }
    };
    let mut spelled: Vec<&Column> =
        columns.iter().filter(is_open).filter(|it| !it.meanings(label).is_empty()).collect();
    let is_id = |column: &Column| {
        let (numbers, largest) = (&column.spelling.numbers, reading.game.cell_count() as i32);
        numbers.len() > 2 && numbers.is_sorted_by(|a, b| a < b)
            || numbers.iter().any(|&number| number > largest)
    };
    if !spelled.iter().all(|column| is_id(column)) {
        spelled.retain(|column| !is_id(column));
    }
    let alone =
        |column: &'a Column| Choice { labels: vec![(column, column.meanings(label)[0])], flags: Vec::new() };
    spelled.iter().flat_map(|column| alone(column).with_each_meaning(0, label, spelled.len() > 1)).collect()
}

/// A column of two words that may say yes and no, or else one that is said to hold labels though few can be read.
fn by_other_words<'a>(reading: &Reading, columns: &'a [Column]) -> Vec<Choice<'a>> {
    let (label, mut choices) = (reading.label.as_deref(), Vec::new());
    let is_flagged = reading.options.label_column.is_some();
    for column in columns.iter().filter(|column| column.clue != Clue::Other && reading.words.is_none()) {
        let Some([one, other]) = column.spelling.two_words() else { continue };
        let named = column.named_meaning(label).map(Meaning::name).or(label);
        for meaning in [Meaning::Valid, Meaning::XWon]
            .into_iter()
            .filter(|it| named.is_none_or(|name| name == it.name()))
        {
            for words in [format!("{one},{other}"), format!("{other},{one}")] {
                let mut flags = vec![(Setting::LabelWords, words)];
                flags.extend(named.is_none().then(|| (Setting::Label, meaning.name().to_owned())));
                flags.extend((columns.len() > 1).then(|| (Setting::LabelColumn, column.key.title())));
                choices.push(Choice { labels: vec![(column, meaning)], flags });
            }
        }
    }
    let said = |column: &'a Column| {
        let flagged =
            Meaning::FLAGGED.into_iter().find(|meaning| is_flagged && Some(meaning.name()) == label);
        let meaning = column.named_meaning(label).filter(|_| label.is_some()).or(flagged)?;
        Some(Choice { labels: vec![(column, meaning)], flags: Vec::new() })
    };
    if choices.is_empty() { Vec::from_iter(columns.iter().find_map(said)) } else { choices }
}

impl Column {
    /// The meaning that its name gives it, if the flag's `label` allows one.
    fn named_meaning(&self, label: Option<&str>) -> Option<Meaning> {
        let Clue::Means(meanings) = self.clue else { return None };
        let meaning = *meanings.iter().find(|meaning| label.is_none_or(|label| label == meaning.name()))?;
        let has_lists = self.spelling.readable(Meaning::MoveScores) > 0;
        match meaning {
            Meaning::MoveScores => has_lists.then_some(meaning),
            Meaning::Score if has_lists => Some(Meaning::MoveScores),
            Meaning::Value if has_lists && label.is_none() => Some(Meaning::MoveScores),
            _ => Some(meaning),
        }
    }

    /// The meanings that its spelling allows, or the one among them that its name usually has.
    fn meanings(&self, label: Option<&str>) -> Vec<Meaning> {
        let spelled = self.spelling.meanings(label);
        match self.clue {
            // -1 is as often O or a loss as it is a no.
            Clue::Label(usual) if !self.spelling.has_negatives() => usual
                .iter()
                .find(|meaning| spelled.contains(meaning))
                .map_or(spelled, |&meaning| vec![meaning]),
            _ => spelled,
        }
    }

    /// The other meanings that a flag could give it, where its name chose `meaning`.
    fn rivals(&self, meaning: Meaning) -> Vec<Meaning> {
        let mut rivals = match self.clue {
            // Wrong scores often have the right signs, which is no reason to take them for values.
            Clue::Means(meanings) if !self.spelling.wording.is_signed => meanings.to_vec(),
            Clue::Label(_) if self.meanings(None).len() == 1 => self.spelling.meanings(None),
            _ => Vec::new(),
        };
        rivals.retain(|rival| rival.name() != meaning.name());
        rivals
    }
}

impl<'a> Choice<'a> {
    /// These labels, with the column `at` this place in each of its meanings. If it `has_others` beside it, a flag
    /// names it.
    fn with_each_meaning(&self, at: usize, label: Option<&str>, has_others: bool) -> Vec<Choice<'a>> {
        let column = self.labels[at].0;
        let meanings = column.meanings(label);
        let with = |&meaning: &Meaning| {
            let mut choice = self.clone();
            choice.labels[at].1 = meaning;
            choice.flags.extend((meanings.len() > 1).then(|| (Setting::Label, meaning.name().to_owned())));
            choice.flags.extend(has_others.then(|| (Setting::LabelColumn, column.key.title())));
            choice
        };
        meanings.iter().map(with).collect()
    }

    /// Its labels, once for each view if it has values that do not say whose they are.
    fn in_each_view(&self, reading: &Reading) -> Vec<Labels> {
        let is_for_x = |column: &Column| {
            column.spelling.names_a_winner() || matches!(column.clue, Clue::Means([Meaning::Winner, ..]))
        };
        let is_open = |&(column, meaning): &(&Column, Meaning)| {
            meaning == Meaning::Value
                && !is_for_x(column)
                && !matches!(column.clue, Clue::Means([Meaning::Score, ..]))
        };
        let views = match reading.view {
            None if self.labels.iter().any(is_open) => vec![Some(LabelView::X), Some(LabelView::Mover)],
            _ => vec![None],
        };
        let in_view = |view: Option<LabelView>| {
            let flags =
                self.flags.iter().cloned().chain(view.map(|view| (Setting::LabelView, view.to_string())));
            let reading = reading.with_all(flags);
            let labelled = |&(column, meaning): &(&Column, Meaning)| {
                let mut wording = column.spelling.wording.clone();
                let usual = if meaning == Meaning::Value && is_for_x(column) {
                    LabelView::X
                } else {
                    LabelView::Mover
                };
                (wording.view, wording.words) = (reading.view.unwrap_or(usual), reading.words.clone());
                Labelled { key: column.key.clone(), meaning, wording, rivals: column.rivals(meaning) }
            };
            let mut columns: Vec<Labelled> = self.labels.iter().map(labelled).collect();
            // The move that was played comes first, since that is the one to grade.
            columns.sort_by_key(|it| {
                (
                    it.meaning != Meaning::Move,
                    it.meaning == Meaning::Move && plain_words(&it.key.title()).contains("best"),
                )
            });
            Labels { reading, columns }
        };
        views.into_iter().map(in_view).collect()
    }
}

fn list<'a>(keys: impl Iterator<Item = &'a ColumnKey>) -> String {
    keys.take(20).map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
