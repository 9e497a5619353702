//! One board of a file, and whether a label is true of it.

use std::cell::OnceCell;

use smallvec::SmallVec;

use crate::cli::draw::move_list;
use crate::game::{Board, Cell, Claim, ListedMove, Player, Status, Value, Verdict};
use crate::notation::InputEntry;
use crate::reader::label::Label;
use crate::reader::label::wording::Wording;
use crate::reader::meaning::{LabelView, Meaning};
use crate::rules::Fault;
use crate::search::MAX_EXACT_CELLS;
use crate::search::Wanted;
use crate::table::{AnswerError, Check, Grade, MoveResult, PerfectPlay, Referee, Turn};

/// Faults of the catalogue, a bit for each.
pub type Faults = u64;

/// A board that has been checked. It is solved only if a label needs that.
pub struct Case<'a> {
    referee: &'a Referee,
    pub check: Check,
    /// The value of the board alone, and its distance, which cost less than those of all its moves.
    outcome: OnceCell<Option<(Value, Option<usize>)>>,
    play: OnceCell<Option<PerfectPlay>>,
}

impl<'a> Case<'a> {
    pub fn new(referee: &'a Referee, entry: &InputEntry) -> Result<Case<'a>, AnswerError> {
        let (outcome, play) = Default::default();
        Ok(Case { referee, check: referee.check_entry(entry)?, outcome, play })
    }

    pub fn is_true(&self, label: &Label) -> Result<bool, AnswerError> {
        match label {
            Label::EitherTurn => return Ok(self.is_anyones_turn()),
            Label::Claim(Claim::ToMove(_)) if self.is_anyones_turn() => return Ok(true),
            _ if !label.admits(self.check.verdict) => return Ok(false),
            _ => {}
        }
        // Whoever wrote the label may have run out of budget, as may we.
        let may_be_unknown = self.board().game().cell_count() > MAX_EXACT_CELLS;
        Ok(match *label {
            Label::Value(said) => self.value()?.is_none_or(|value| value == said),
            Label::Score(said) => {
                self.outcome()?.is_none_or(|(value, plies)| self.is_score(said, value, plies))
            }
            Label::MoveScores { ref scores, are_values } => self.play()?.is_none_or(|play| {
                // Each data set has its own filler for a move that is not legal, so that is not looked at.
                play.options.iter().all(|option| {
                    let said = scores[self.board().game().action_of(option.cell) as usize];
                    said.is_some_and(|said| {
                        self.is_score(
                            said,
                            option.value,
                            option.plies.filter(|_| !are_values || said.abs() > 1),
                        )
                    })
                })
            }),
            Label::Plies(None) => may_be_unknown || !self.check.valid,
            Label::Plies(said) => self.outcome()?.is_none_or(|(_, plies)| plies.is_none() || plies == said),
            Label::Best(ref moves) => {
                self.play()?.is_none_or(|play| self.are_best(moves, play, may_be_unknown))
            }
            Label::Move(listed) => !self.grade(listed)?.is_wrong(),
            Label::Claim(_) | Label::EitherTurn | Label::Unknown | Label::NoMove { .. } => true,
        })
    }

    /// No move is legal on a board that is invalid or finished.
    pub fn grade(&self, listed: ListedMove) -> Result<Grade, AnswerError> {
        let grade = |play: &PerfectPlay| Some(play.grade(self.cell_of(play, listed)?));
        Ok(self.play()?.and_then(grade).unwrap_or(Grade::Illegal))
    }

    /// The truth, in the terms that suit labels with this `meaning` and `wording`.
    pub fn expected(&self, meaning: Meaning, wording: &Wording) -> Result<String, AnswerError> {
        let is_negated = wording.view == LabelView::X && self.next_player() == Player::O;
        let truth = match meaning {
            Meaning::Value => self.outcome()?.map(|(value, _)| value.to_string()),
            Meaning::Score => self.outcome()?.map(|(value, plies)| match self.score(value, plies) {
                Some(score) => if is_negated { -score } else { score }.to_string(),
                None => value.to_string(),
            }),
            Meaning::MoveScores => self.play()?.map(|play| {
                let game = self.board().game();
                let mut scores = vec!["null".to_owned(); game.action_count()];
                for &MoveResult { cell, value, plies, .. } in &play.options {
                    let score = self
                        .score(value, plies)
                        .filter(|_| !wording.lists_values)
                        .unwrap_or(self.sign(value));
                    scores[game.action_of(cell) as usize] =
                        if is_negated { -score } else { score }.to_string();
                }
                format!("[{}]", scores.join(","))
            }),
            Meaning::Plies => self.outcome()?.and_then(|(_, plies)| plies).map(|plies| plies.to_string()),
            Meaning::Move | Meaning::Best => (self.play()?.filter(|_| self.check.to_move.is_some()))
                .map(|play| play.best.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")),
            Meaning::ToMove => self.check.to_move.map(|turn| turn.to_string()),
            _ => None,
        };
        Ok(truth.unwrap_or_else(|| self.check.verdict.name().to_owned()))
    }

    /// The truth in a few words, with what has been worked out of perfect play.
    pub fn describe(&self) -> String {
        let Check { reason, message, .. } = &self.check;
        if let Some((reason, message)) = reason.zip(message.as_ref()) {
            return format!("it is invalid ({reason}): {message}");
        }
        let standing = match (self.check.status.and_then(Status::winner), self.check.verdict.to_move()) {
            (Some(winner), _) => return format!("it is valid, and {winner} has won"),
            (None, None) => return "it is valid, and a draw".to_owned(),
            (None, Some(_)) if self.is_anyones_turn() => "it is valid, with either player to move".to_owned(),
            (None, Some(player)) => format!("it is valid, with {player} to move"),
        };
        let Some(&Some((value, plies))) = self.outcome.get() else { return standing };
        let result = value.winner().map_or("a draw".to_owned(), |winner| format!("a win for {winner}"));
        let plies = plies.map(|plies| format!(" in {plies}")).unwrap_or_default();
        // Above this size the moves may cost a search each.
        let is_cheap = self.board().game().cell_count() <= MAX_EXACT_CELLS;
        let play =
            if is_cheap { self.play().ok().flatten() } else { self.play.get().and_then(Option::as_ref) };
        let name = |&cell| move_list(self.board().game(), &[cell]);
        let best = play.map(|play| play.best.iter().map(name).collect::<Vec<_>>().join(" or "));
        let by = best.map(|best| format!(", by {best}")).unwrap_or_default();
        format!("{standing}; perfect play gives {result}{plies}{by}")
    }

    /// Whether the board was solved, but not as far as its distance.
    pub fn lacks_plies(&self) -> bool {
        matches!(self.outcome.get(), Some(Some((_, None))))
    }

    /// Those of the `open` faults with which a checker contradicts one of the `labels`, which are true.
    pub fn exposes(&self, open: Faults, labels: &[Label]) -> Faults {
        // The faulty checkers take X to start and see nothing but the board. None errs on a valid one without a line.
        let is_plain = self.check.status.is_some_and(|status| status.winner().is_none());
        if open == 0 || is_plain || self.check.first != Player::X || self.check.offence.is_some() {
            return 0;
        }
        let verdict = Fault::verdicts(self.board());
        let is_contradicted = |fault| match verdict(fault) {
            Ok(None) if self.check.valid => labels.iter().any(Label::implies_validity),
            Ok(Some(status)) if Some(status) != self.check.status => {
                let to_move = (status == Status::Ongoing).then(|| self.next_player());
                labels.iter().any(|label| !label.admits(Verdict::Valid { status, to_move }))
            }
            _ => false,
        };
        let exposed =
            (0..).zip(Fault::ALL).filter(|&(bit, fault)| open >> bit & 1 == 1 && is_contradicted(fault));
        exposed.fold(0, |faults, (bit, _)| faults | 1 << bit)
    }

    pub fn board(&self) -> &Board {
        &self.check.board
    }

    fn is_anyones_turn(&self) -> bool {
        self.check.to_move == Some(Turn::Either)
    }

    /// Whose turn it is, or would be if the game went on.
    pub fn next_player(&self) -> Player {
        if self.marks().is_multiple_of(2) { self.check.first } else { self.check.first.opponent() }
    }

    fn marks(&self) -> usize {
        self.board().count(Player::X) + self.board().count(Player::O)
    }

    /// 1 if `value` is a win for the next player, -1 for a loss, and 0 for a draw.
    fn sign(&self, value: Value) -> i32 {
        value.winner().map_or(0, |winner| if winner == self.next_player() { 1 } else { -1 })
    }

    /// Pons's score for the next player: one more than the marks that the winner has left at the end.
    fn score(&self, value: Value, plies: Option<usize>) -> Option<i32> {
        let before_last_move = |plies| self.marks() + plies - 1;
        let size = |plies| (self.board().game().cell_count() + 1 - before_last_move(plies)) / 2;
        if value == Value::Draw { Some(0) } else { plies.map(|plies| self.sign(value) * size(plies) as i32) }
    }

    /// Whether `said` is that score, or has its sign where the distance is unknown.
    fn is_score(&self, said: i32, value: Value, plies: Option<usize>) -> bool {
        self.score(value, plies).map_or(self.sign(value) == said.signum(), |score| score == said)
    }

    /// With a table it is one lookup, where the distance takes many.
    fn value(&self) -> Result<Option<Value>, AnswerError> {
        let is_usual = self.check.valid && self.check.first == Player::X && !self.is_anyones_turn();
        match self.board().position().filter(|_| is_usual && self.referee.table().is_some()) {
            Some(position) => self.referee.value(position).map(Some),
            None => Ok(self.outcome()?.map(|(value, _)| value)),
        }
    }

    fn outcome(&self) -> Result<Option<(Value, Option<usize>)>, AnswerError> {
        if let Some(&outcome) = self.outcome.get() {
            return Ok(outcome);
        }
        // On a small board the moves come free with the value.
        if self.board().game().cell_count() <= MAX_EXACT_CELLS || !self.check.valid || self.is_anyones_turn()
        {
            return Ok(self.play()?.map(|play| (play.value, play.plies)));
        }
        let outcome = self.referee.outcome(self.board(), self.check.first)?;
        Ok(*self.outcome.get_or_init(|| Some((outcome.value, outcome.plies.map(usize::from)))))
    }

    fn play(&self) -> Result<Option<&PerfectPlay>, AnswerError> {
        if let Some(play) = self.play.get() {
            return Ok(play.as_ref());
        }
        let play = self.referee.solve_checked(self.check.clone(), Wanted::EveryValue)?.play;
        self.outcome.get_or_init(|| play.as_ref().map(|play| (play.value, play.plies)));
        Ok(self.play.get_or_init(|| play).as_ref())
    }

    /// The cell that `listed` marks, if it is legal.
    fn cell_of(&self, play: &PerfectPlay, listed: ListedMove) -> Option<Cell> {
        let (row, col) = listed.target.row_and_col(self.board().game());
        let mut legal = play.options.iter().map(|option| option.cell).chain(play.unsolved.iter().copied());
        let cell =
            legal.find(|cell| cell.col() as i64 == col && row.is_none_or(|row| cell.row() as i64 == row));
        cell.filter(|_| listed.player.is_none_or(|player| player == self.next_player()))
    }

    /// Where a distance is unknown, the best moves are all that keep the value.
    fn are_best(&self, moves: &[ListedMove], play: &PerfectPlay, may_be_unknown: bool) -> bool {
        let Some(mut cells) =
            moves.iter().map(|&listed| self.cell_of(play, listed)).collect::<Option<SmallVec<[_; 16]>>>()
        else {
            return false;
        };
        cells.sort_unstable();
        let keepers =
            play.options.iter().filter(|option| option.value == play.value).map(|option| option.cell);
        cells[..] == play.best
            || may_be_unknown && keepers.eq(cells.iter().copied())
            || play.plies.is_none() && cells.iter().all(|cell| play.best.contains(cell))
    }
}
