//! How a file did, and each function of a whole game.

use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

use super::cs50::Function;
use crate::audit::report::{Group, Kind, Report};
use crate::audit::tally::{CRASH, Disagreements};
use crate::game::{Board, Claim, Game};
use crate::text::serialize_path;

/// The result of a file or a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mark {
    /// It is right on every board.
    Pass,
    /// It is not, or does not compile or load.
    Fail,
    /// It could not be graded, as when its language or its compiler is not there, or the disk is full.
    Error,
}

/// A result, and what it rests on.
#[derive(Debug, Serialize)]
pub struct Assessment {
    pub result: Mark,
    /// What its audit found. One that never ran has a single failure, on the empty board.
    #[serde(flatten)]
    pub report: Report,
    /// Why it never ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Graded {
    #[serde(serialize_with = "serialize_path")]
    pub file: PathBuf,
    #[serde(flatten)]
    pub assessment: Assessment,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<GradedFunction>,
}

#[derive(Debug, Serialize)]
pub struct GradedFunction {
    pub function: Function,
    #[serde(flatten)]
    pub assessment: Assessment,
}

impl From<Report> for Assessment {
    fn from(mut report: Report) -> Assessment {
        // The commands name a harness that is about to go.
        report.groups.iter_mut().for_each(|group| group.reproduce = None);
        let result = if report.agrees() { Mark::Pass } else { Mark::Fail };
        Assessment { result, report, error: None }
    }
}

impl Assessment {
    pub fn never_ran(result: Mark, cause: impl Display, game: Game, seed: Option<u64>) -> Assessment {
        let mut tally = Disagreements::default();
        let words = || [Claim::Valid.name().to_owned(), cause.to_string()];
        tally.record(Kind::Failure, CRASH, &Board::empty(game), words);
        let report = tally.into_report(game, seed, true);
        Assessment { result, report, error: Some(cause.to_string()) }
    }

    /// That of a whole game. Its groups are those of its functions, and have their names for causes.
    pub fn of_all(functions: &[GradedFunction], game: Game, seed: Option<u64>) -> Assessment {
        let mut all = Disagreements::default().into_report(game, seed, false);
        for GradedFunction { function, assessment: Assessment { report, .. } } in functions {
            all.boards = all.boards.max(report.boards);
            all.exhaustive &= report.exhaustive;
            all.stopped_early |= report.stopped_early;
            all.wrong_results += report.wrong_results;
            all.failures += report.failures;
            all.groups
                .extend(report.groups.iter().map(|group| Group { cause: function.name(), ..group.clone() }));
        }
        all.into()
    }
}
