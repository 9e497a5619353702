//! A player as the oracle's policy: what it gets from the empty board, against the best reply to it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::ProgramError;
use super::recorder::FollowUp;
use crate::cli::flags::Flags;
use crate::cli::protocol::write_move;
use crate::game::Player;
use crate::hint::Terms;
use crate::notation::MoveFormat;
use crate::oracle::{Choice, Evaluation, Oracle, OracleError};
use crate::rules::GameInProgress;
use crate::table::AnswerError;
use crate::text::Counted;

/// Why a program was not played from the empty board. The rest of its report stands.
#[derive(Debug, thiserror::Error)]
pub enum NotPlayed {
    #[error("it failed too often")]
    TooManyFailures,
    #[error("the opening is not solved, since {}", Flags.message(.0))]
    Unsolved(AnswerError),
}

/// Why an evaluation did not come to its end.
enum Abandoned {
    NotPlayed(NotPlayed),
    Error(ProgramError),
}

impl From<OracleError> for Abandoned {
    fn from(error: OracleError) -> Abandoned {
        match error {
            OracleError::Answer(cause @ AnswerError::OutOfBudget { .. })
            | OracleError::Row { cause: cause @ AnswerError::OutOfBudget { .. }, .. } => {
                Abandoned::NotPlayed(NotPlayed::Unsolved(cause))
            }
            _ => Abandoned::Error(error.into()),
        }
    }
}

/// Evaluates the program, which may be known already to draw at random.
pub fn play_from_start(
    oracle: &Oracle,
    mut program: FollowUp,
    is_random: bool,
) -> Result<Result<Evaluation, NotPlayed>, ProgramError> {
    let policy = |boards: &[_]| {
        let actions = program.draw(boards).map_err(Abandoned::Error)?;
        if program.has_failed_too_often() {
            return Err(Abandoned::NotPlayed(NotPlayed::TooManyFailures));
        }
        Ok(actions.into_iter().map(Choice::Action).collect())
    };
    match oracle.evaluate_policy(policy, is_random, None) {
        Ok(evaluation) => Ok(Ok(evaluation)),
        Err(Abandoned::NotPlayed(cause)) => Ok(Err(cause)),
        Err(Abandoned::Error(error)) => Err(error),
    }
}

/// What playing from the empty board adds to a report.
pub struct FromStart {
    pub evaluation: Result<Evaluation, NotPlayed>,
    pub format: MoveFormat,
}

impl FromStart {
    /// Whether it found anything that counts against the program. An unsolved opening does not.
    pub fn finds_fault(&self) -> bool {
        match &self.evaluation {
            Ok(evaluation) => evaluation.losing_line.is_some(),
            Err(cause) => matches!(cause, NotPlayed::TooManyFailures),
        }
    }
}

impl Serialize for FromStart {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = match &self.evaluation {
            Ok(evaluation) => serde_json::json!(evaluation),
            Err(cause) => serde_json::json!({ "not_played": cause.to_string() }),
        };
        let keys =
            ["blunder_rate", "worst_case", "perfect", "losing_line", "losing_seat", "draws", "not_played"];
        serializer.collect_map(keys.map(|key| (key, &fields[key])))
    }
}

impl fmt::Display for FromStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let evaluation = match &self.evaluation {
            Ok(evaluation) => evaluation,
            Err(cause) => return write!(f, "It was not played from the empty board: {cause}."),
        };
        let Evaluation { game, seed, random, draws, losing_line, losing_seat, .. } = evaluation;
        let replies = if seed.is_none() { "every reply" } else { "a sample of replies" };
        write!(f, "From the empty board, against {replies}")?;
        let is_estimate = *random && seed.is_none();
        if is_estimate {
            write!(f, ", estimated from {} a board", Counted(*draws as u64, "draw"))?;
        }
        let in_words = |result: f64| ["a loss", "a draw", "a win"][(result + 1.0).round() as usize];
        for (seat, worst, perfect) in evaluation.by_seat() {
            let (worst, perfect) = match worst {
                Some(worst) if is_estimate => {
                    (format!("about {worst:.3} on average"), format!("{perfect} ({})", in_words(perfect)))
                }
                _ => (worst.map_or("not known", in_words).to_owned(), in_words(perfect).to_owned()),
            };
            write!(f, "\n  as {seat}       {worst}, where perfect play gets {perfect}")?;
        }
        let Some((line, seat)) = losing_line.as_ref().zip(*losing_seat) else { return Ok(()) };
        let mut play = GameInProgress::new(*game, Player::X);
        let moves = line.iter().map(|&action| {
            match play.board().cell_of(action).filter(|&cell| play.play(cell).is_ok()) {
                Some(cell) => write_move(*game, cell, self.format),
                None => "and then no legal move".to_owned(),
            }
        });
        write!(f, "\n  line       as {seat}: {}", Vec::from_iter(moves).join(", "))
    }
}
