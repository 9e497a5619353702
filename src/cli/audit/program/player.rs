//! A program that makes moves, under audit.

use std::fmt;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use rayon::prelude::*;
use serde::Serialize;

use super::from_start::{FromStart, NotPlayed, play_from_start};
use super::moves::MoveJudge;
use super::recorder::{FollowUp, Recorder};
use super::{Examination, Limits, Program, ProgramError, SLOW_SAMPLE, Supervisor};
use crate::audit::plan::{Audit, Scope};
use crate::audit::report::{Kind, Report};
use crate::cli::progress::announce_if_long;
use crate::game::{Board, Player, Position};
use crate::notation::MoveFormat;
use crate::oracle::Oracle;
use crate::oracle::evaluate::{MAX_DRAWS, probe_size};
use crate::sample::BoardSet;
use crate::table::AnswerError;

/// The positions that a search may visit for a move's distance, or without any table for its value. Past an
/// opening table the usual budget holds, since no ply is to be left out.
const GRADING_BUDGET: u64 = 50_000;

const COVERAGE: Scope = Scope { sample: SLOW_SAMPLE, ..Scope::STREAM };

/// What only the audit of a player takes.
#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "With --protocol move")]
pub struct PlayerArgs {
    /// How it writes its moves: row-col, cell or column, each from 1 or with -0 from 0; or letter, as in h8
    #[arg(long, value_name = "FORMAT")]
    pub move_format: Option<MoveFormat>,
    /// Ask only about the boards on which this side moves [default: both]
    #[arg(long, value_name = "PLAYER", ignore_case = true, value_parser = seat_parser())]
    seat: Option<Player>,
    /// Also play it from the empty board, against the replies that are worst for it
    #[arg(long)]
    pub from_start: bool,
    /// With --from-start, how often to ask about each board [default: once, or up to 100 times if its moves vary]
    #[arg(long, value_name = "N", requires = "from_start", value_parser = value_parser!(u32).range(1..=MAX_DRAWS as i64))]
    draws: Option<u32>,
    /// The positions that a search may visit for one board
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
}

fn seat_parser() -> impl TypedValueParser<Value = Player> {
    PossibleValuesParser::new(["x", "o"])
        .map(|name| if name.eq_ignore_ascii_case("x") { Player::X } else { Player::O })
}

/// What the audit of a player adds to a report.
#[derive(Serialize)]
pub struct PlayerReport {
    /// The only side that it was asked to play, if not both.
    seat: Option<Player>,
    /// Whether it made different moves on the same board.
    random: bool,
    #[serde(skip)]
    random_example: Option<Board>,
    #[serde(flatten)]
    from_start: Option<FromStart>,
}

impl PlayerReport {
    pub fn finds_fault(&self) -> bool {
        self.from_start.as_ref().is_some_and(FromStart::finds_fault)
    }
}

impl fmt::Display for PlayerReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(seat) = self.seat {
            writeln!(f, "\nIt was asked only about the boards on which {seat} moves.")?;
        }
        if self.random {
            let example = self.random_example.as_ref().map(|board| format!(" (as on {board})"));
            let example = example.unwrap_or_default();
            writeln!(
                f,
                "\nIt moves at random{example}, so the counts above, of one draw a board, may differ next time."
            )?;
        }
        self.from_start.iter().try_for_each(|from_start| writeln!(f, "\n{from_start}"))
    }
}

/// As [`audit_checker`](super::audit_checker), for a player.
pub fn audit_player(
    audit: &Audit,
    program: &Program,
    args: PlayerArgs,
    limits: Limits,
    progress: impl Fn(u64, u64) + Sync,
) -> Result<(Report, PlayerReport), ProgramError> {
    let thorough = audit.referee.clone().budget(args.budget.unwrap_or(audit.referee.budget));
    let referee = &match (args.budget, thorough.opening_plies()) {
        (None, None) => thorough.clone().budget(GRADING_BUDGET),
        _ => thorough.clone(),
    };
    if audit.game().cell_count() > Position::MAX_CELLS {
        return Err(AnswerError::TooLargeToSolve(audit.game()).into());
    }
    let oracle = Oracle::new(referee.clone()).seat(args.seat);
    let selection = audit.select_with(COVERAGE, |size, seed| {
        let plies = ..audit.game().cell_count();
        Ok::<_, ProgramError>(oracle.clone().sample(size).seed(seed).unfinished_positions(plies)?)
    })?;
    let probed = probed_boards(&selection, oracle)?;
    let judge = MoveJudge::new(referee, args.move_format, args.seat);
    if let BoardSet::Listed { boards, .. } = &selection {
        let solve = |some: u64| boards[..some as usize].par_iter().all(|board| judge.solved(board).is_ok());
        announce_if_long("the search that grades these boards", boards.len() as u64, solve);
    }
    let supervisor = Supervisor::start()?;
    let mut recorder = Recorder::new(&judge, (!args.from_start).then_some(&probed));
    let mut report =
        Examination::new(referee, program, &recorder, limits, &supervisor).audit(&selection, &progress)?;

    recorder.stop_grading();
    let mut follow_up = FollowUp::new(Examination::new(referee, program, &recorder, limits, &supervisor));
    let progress = |done, total| progress(done, selection.count() + total);
    let random_example = if report.stopped_early { None } else { follow_up.probe(&probed, &progress)? };
    let mut player =
        PlayerReport { seat: args.seat, random: random_example.is_some(), random_example, from_start: None };
    if args.from_start {
        let mut oracle = Oracle::new(thorough).seat(args.seat).watched(supervisor.watcher());
        if let Some(seed) = selection.seed() {
            oracle = oracle.sample(selection.count().max(1) as usize).seed(seed);
        }
        if let Some(draws) = args.draws {
            oracle = oracle.draws(draws as usize);
        }
        let evaluation = match report.stopped_early {
            true => Err(NotPlayed::TooManyFailures),
            false => play_from_start(&oracle, follow_up, player.random)?,
        };
        if let Ok(evaluation) = &evaluation {
            player.random = evaluation.random;
            report.exhaustive &= evaluation.exhaustive;
        }
        player.from_start = Some(FromStart { evaluation, format: judge.format() });
    }
    report.exhaustive &= !player.random;

    let wrong_moves = report.groups.iter_mut().find(|group| group.kind == Kind::WrongResult);
    if let Some((group, advice)) = wrong_moves.zip(judge.miscount().or_else(|| judge.one_sidedness())) {
        group.add_note(&advice);
    }
    Ok((report, player))
}

/// The boards of `selection` that the program is asked about again.
fn probed_boards(selection: &BoardSet, oracle: Oracle) -> Result<Vec<Board>, ProgramError> {
    Ok(match selection {
        BoardSet::Listed { boards, .. } => {
            boards.iter().step_by(boards.len().div_ceil(probe_size(true)).max(1)).cloned().collect()
        }
        _ => oracle.sample(probe_size(false)).unfinished_positions(..)?,
    })
}
