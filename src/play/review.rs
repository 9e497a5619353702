//! Grades a game's record, move by move.

use serde::Serialize;

use crate::game::{Cell, ListedMove, Player, Value};
use crate::hint::{Hint, Hinted, Terms};
use crate::rules::{self, GameInProgress};
use crate::search::Wanted;
use crate::table::{AnswerError, Grade, Referee, Solution};
use crate::text::Thousands;

/// Without a table, each earlier position gets the budget divided by this. The opening of a large game is
/// beyond any usual budget, and finding that out should not take longer than the answer itself.
const BUDGET_DIVISOR: u64 = 20;

/// A game's record with its grades. It serializes to the JSON of `noughts solve --moves`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The answer for the board after the legal moves.
    #[serde(flatten)]
    pub solution: Solution,
    /// The grade of each move, if it is known, up to and including the first illegal one.
    pub grades: Vec<Option<Grade>>,
    /// The legal moves that are known not to be best, in order.
    pub mistakes: Vec<Mistake>,
    /// Why some grades are unknown, and what would help.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ungraded: Option<String>,
}

/// A legal move that was not the best.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// Its place in the record, from 1.
    pub number: usize,
    /// Who made it.
    pub player: Player,
    /// The move.
    #[serde(rename = "move")]
    pub cell: Cell,
    /// [`Grade::Slower`] or [`Grade::Blunder`].
    pub grade: Grade,
    /// The value before it.
    pub before: Value,
    /// The value after it.
    pub after: Value,
    /// The distance of the board before it, if known.
    pub plies_before: Option<usize>,
    /// The distance of the board after it, if known. After a best move that would be one less than before.
    pub plies_after: Option<usize>,
    /// The best moves in its place.
    pub better: Vec<Cell>,
}

/// Solves the board that `moves` lead to, and grades them.
///
/// # Errors
///
/// As for [`Referee::solve`] on that board. An earlier position that cannot be solved only leaves grades
/// unknown.
pub fn review(referee: &Referee, moves: &[ListedMove], terms: &dyn Terms) -> Result<Review, AnswerError> {
    let solution = referee.solve_checked(referee.check_moves(moves)?, Wanted::OwnOutcome)?;
    let first = solution.check.first;
    let rules::Replay { played, illegal } = rules::replay(referee.game(), first, moves);
    let grades = vec![None; played.moves().len()];
    let mut review = Review { solution, grades, mistakes: Vec::new(), ungraded: None };

    let divisor = if referee.tablebase().is_some() { 1 } else { BUDGET_DIVISOR };
    let grader = referee.clone().budget(referee.budget / divisor);
    let cause = match review.grade_backwards(&grader, played, first) {
        Err(error @ AnswerError::TooLargeToSolve(_)) => Some(error.to_string()),
        Ok(()) => None,
        Err(error) => return Err(error),
    };
    review.mistakes.reverse();
    let unknown = review.grades.iter().filter(|grade| grade.is_none()).count();
    review.ungraded = (unknown > 0).then(|| {
        let cause = cause.unwrap_or_else(|| terms.message(&Exhausted(&grader)));
        format!("no grade for {unknown} of {} legal moves: {cause}", review.grades.len())
    });
    review.grades.extend(illegal.map(|_| Some(Grade::Illegal)));
    Ok(review)
}

impl Review {
    /// Starts from the end, where positions are easy, and searches none before the first that is too hard.
    fn grade_backwards(
        &mut self,
        grader: &Referee,
        mut played: GameInProgress,
        first: Player,
    ) -> Result<(), AnswerError> {
        let (mut winner, mut is_too_hard) = (played.status().winner(), false);
        while let Some(cell) = played.undo() {
            let (index, player) = (played.moves().len(), played.to_move().expect("a move followed"));
            if winner.take() == Some(player) {
                self.grades[index] = Some(Grade::Best);
                continue;
            }
            if is_too_hard && !grader.looks_up(played.board(), 1) {
                continue;
            }
            let play = match grader.play(played.board(), first, Wanted::OwnOutcome) {
                Err(AnswerError::OutOfBudget { .. }) => {
                    is_too_hard = true;
                    continue;
                }
                play => play?,
            };
            is_too_hard |= !play.unsolved.is_empty();
            let grade = play.grade(cell);
            // A larger budget might find an unranked move slower.
            let is_unranked = grade == Grade::Best && grader.table().is_none() && play.is_unranked();
            if is_unranked || grade == Grade::Unsolved {
                continue;
            }
            self.grades[index] = Some(grade);
            if let Some(option) = play.option(cell).filter(|_| grade != Grade::Best) {
                self.mistakes.push(Mistake {
                    number: index + 1,
                    player,
                    cell,
                    grade,
                    before: play.value,
                    after: option.value,
                    plies_before: play.plies,
                    plies_after: option.plies.map(|plies| plies - 1),
                    better: play.best,
                });
            }
        }
        Ok(())
    }
}

/// The search of this grader gave up.
#[derive(Debug, thiserror::Error)]
#[error("the search used up the {} positions that it may visit to grade one", Thousands(.0.budget))]
struct Exhausted<'a>(&'a Referee);

impl Hinted for Exhausted<'_> {
    fn hints(&self) -> Vec<Hint> {
        self.0.out_of_budget().hints()
    }
}
