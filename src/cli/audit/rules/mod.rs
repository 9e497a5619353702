//! A built-in rule checker under audit.

pub mod command;

use rayon::prelude::*;

use crate::audit::plan::{Audit, AuditError, Scope};
use crate::audit::report::{Kind, Report};
use crate::audit::tally::Disagreements;
use crate::game::{Board, Claim, Geometry, Player, Position, Status, Value, Verdict};
use crate::rules;
use crate::table::{AnswerError, Table, TableError};

const COVERAGE: Scope = Scope { cells: 20, sample: 1_000_000 };
const BOARDS_PER_TASK: u64 = 3u64.pow(11);

/// The cause of a false accept that no rule explains.
const UNREACHABLE: &str = "unreachable";

/// A checker that decides by reasoning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Checker {
    /// The rules by which `check` answers without a table
    Exact,
    /// The usual four, which are right on 3x3 and in few larger games
    FourRules,
}

/// Compares `checker` with the table on validity, status and turn: on every board up to 20 cells.
///
/// `progress` is told of each number of boards done, and of their total.
pub fn audit_rules(
    audit: &Audit,
    checker: Checker,
    progress: impl Fn(u64, u64) + Sync,
) -> Result<Report, AuditError> {
    let table = audit.referee.table().ok_or(TableError::Missing(audit.game()))?;
    let geometry = Geometry::new(table.game()).expect("a table has at most 64 cells");
    let selection = audit.select(COVERAGE, |_, _| true)?;
    let judge_part = |part: std::ops::Range<u64>| -> Result<Disagreements, AnswerError> {
        let mut tally = Disagreements { boards: part.end - part.start, ..Disagreements::default() };
        selection.try_for_each(part, |board| {
            let verdict = match checker {
                Checker::Exact => rules::check(board, Player::X).map_err(AnswerError::undecided)?,
                Checker::FourRules => rules::four_rules(board, Player::X),
            };
            compare(&mut tally, table, &geometry, board, verdict).map_err(AnswerError::from)
        })?;
        progress(tally.boards, selection.count());
        Ok(tally)
    };
    let parts = selection.parts(BOARDS_PER_TASK).into_par_iter().map(judge_part);
    let tally = parts.try_reduce(Disagreements::default, |one, other| Ok(one.merged(other)))?;
    Ok(tally.into_report(table.game(), selection.seed(), false))
}

#[inline]
fn compare(
    tally: &mut Disagreements,
    table: &Table,
    geometry: &Geometry,
    board: &Board,
    verdict: Verdict,
) -> Result<(), TableError> {
    let position = board.position().expect("a table has at most 64 cells");
    match (table.value(board)?, verdict) {
        (None, Verdict::Invalid(_)) => {}
        (None, Verdict::Valid { .. }) => {
            let cause =
                rules::reason_of_invalid(board, Player::X).map_or(UNREACHABLE, |reason| reason.name());
            let words = || [Claim::Invalid, Claim::Valid].map(|claim| claim.name().to_owned());
            tally.record(Kind::FalseAccept, cause, board, words);
        }
        (Some(value), _) => {
            let (truth, claim) = (verdict_by_table(geometry, position, value), Claim::from(verdict));
            let expected = if claim == Claim::Invalid { Claim::Valid } else { truth.into() };
            tally.judge(board, truth, claim, || [expected, claim].map(|claim| claim.name().to_owned()));
        }
    }
    Ok(())
}

/// How a reachable position stands, without the rules: the generator's moves say whether the game is over,
/// and the table's value says how it ended.
#[inline]
fn verdict_by_table(geometry: &Geometry, position: Position, value: Value) -> Verdict {
    match geometry.moves(position) {
        0 => Verdict::Valid { status: value.winner().map_or(Status::Draw, Status::won_by), to_move: None },
        _ => Verdict::Valid { status: Status::Ongoing, to_move: Some(position.to_move()) },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Reason};
    use crate::store::TableFile;
    use crate::table::Table;

    #[test]
    fn every_kind_of_wrong_verdict_is_noticed() {
        let game = Game::TIC_TAC_TOE;
        let (table, geometry) =
            (Table::try_from(TableFile::generated(game).unwrap()).unwrap(), Geometry::new(game).unwrap());
        let o_to_move = Verdict::Valid { status: Status::Ongoing, to_move: Some(Player::O) };
        let mut tally = Disagreements::default();
        for (board, verdict) in [
            ("X../.../...", o_to_move),
            ("XO./.../...", o_to_move),
            ("XXX/OO./...", o_to_move),
            ("XX./.../...", o_to_move),
            (".../.../...", Verdict::Invalid(Reason::TooManyO)),
        ] {
            compare(&mut tally, &table, &geometry, &Board::parse(game, board).unwrap(), verdict).unwrap();
        }
        let report = tally.into_report(game, None, false);
        assert_eq!((report.false_accepts, report.false_rejects, report.wrong_results), (1, 1, 2));
    }
}
