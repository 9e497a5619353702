//! What to export, and which boards that is.

use std::ops::RangeInclusive;

use super::error::ExportError;
use crate::cli::audit::cases::suite;
use crate::cli::files::Records;
use crate::cli::protocol::{Domain, Protocol};
use crate::game::{Board, Player, Position};
use crate::oracle::{Oracle, Puzzle};
use crate::rules;
use crate::sample::{AllBoards, BoardSet, Phase};
use crate::table::{AnswerError, Referee, TableError};

/// Which boards to export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Set {
    /// Those that can arise in a legal game
    #[default]
    Reachable,
    /// Those on which a legal game ends
    Finished,
    /// Every way to fill the cells, valid or not
    All,
    /// A few that expose every known fault of a checker, and have every reason and status
    Suite,
    /// Those that the player to move wins at some --distance, and with only one move
    Puzzles,
}

impl Set {
    /// Whether an opening table gives its default plies. A suite is no use in part, and puzzles come later in a game.
    pub fn keeps_to_table(self) -> bool {
        !matches!(self, Set::Suite | Set::Puzzles)
    }
}

/// How to write them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A record for each board, with its labels.
    Records(Records),
    /// A graph for Graphviz, with the moves between the boards.
    Dot,
    /// A judge's input, with only those boards that its protocol takes.
    Judge(Protocol),
}

impl Default for Format {
    fn default() -> Format {
        Format::Records(Records::Csv)
    }
}

/// What to export.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The boards.
    pub set: Set,
    /// Their numbers of marks, if not all that the table holds.
    pub plies: Option<RangeInclusive<usize>>,
    /// The distances of puzzles, if not the usual ones.
    pub distances: Option<RangeInclusive<usize>>,
    /// Their text.
    pub format: Format,
    /// Whether a judge's input comes with its expected output.
    pub with_answers: bool,
    /// Whether one board stands for all that are symmetric to it.
    pub up_to_symmetry: bool,
    /// Whether only boards are wanted on which some move gives value away, and some does not.
    pub critical: bool,
    /// Whether each result is to be as frequent.
    pub balanced: bool,
    /// How many to draw at random, if not all are wanted.
    pub sample: Option<u64>,
    /// What decides the draw.
    pub seed: u64,
}

impl Selection {
    /// The numbers of marks that are wanted.
    pub(super) fn plies(&self, referee: &Referee) -> RangeInclusive<usize> {
        let cells = referee.game().cell_count();
        // These cannot do without the moves of a board, which an opening table lacks in its last ply.
        let needs_moves = self.critical || self.with_answers && self.format == Format::Judge(Protocol::Move);
        let unusable = usize::from(needs_moves && referee.budget == 0);
        let opening = referee.opening_plies().filter(|_| self.set.keeps_to_table());
        let kept = opening.map(|kept| kept.saturating_sub(unusable));
        let plies = self.plies.clone().unwrap_or(0..=kept.unwrap_or(cells));
        *plies.start()..=cells.min(*plies.end())
    }

    pub(super) fn boards(&self, referee: &Referee) -> Result<BoardSet, ExportError> {
        let (game, plies) = (referee.game(), self.plies(referee));
        if game.cell_count() > Position::MAX_CELLS {
            return Err(AnswerError::TooLargeToSolve(game).into());
        }
        if referee.tablebase().is_none() && self.plies.is_none() && self.set != Set::Puzzles {
            return Err(if self.set == Set::Suite {
                TableError::Missing(game).into()
            } else {
                ExportError::NoTable(game)
            });
        }
        if plies.is_empty() {
            return Err(ExportError::Contradiction("--plies asks for more marks than the board has cells"));
        }
        if (self.critical || self.balanced) && self.set != Set::Reachable {
            return Err(ExportError::Contradiction("--critical and --balanced go with --set reachable"));
        }
        if self.distances.is_some() && self.set != Set::Puzzles {
            return Err(ExportError::Contradiction("--distance goes with --set puzzles"));
        }
        let domain = if let Format::Judge(protocol) = self.format { protocol.domain() } else { Domain::All };
        let boards = match (self.set, domain) {
            (Set::Puzzles, _) => {
                let distances = self.distances.clone().unwrap_or(Puzzle::USUAL_DISTANCES);
                let puzzles = self.oracle(referee).puzzles(distances, plies)?;
                // No two are symmetric as it is.
                return Ok(self.listed(puzzles.into_iter().map(|puzzle| puzzle.board).collect()));
            }
            (Set::Suite, _) if self.up_to_symmetry => Err(ExportError::Contradiction(
                "the suite needs a line in each direction, so it cannot be taken --up-to-symmetry",
            )),
            (Set::Suite, _) => suite_within(referee, &plies, domain),
            (Set::Finished, Domain::Unfinished) => Err(ExportError::Contradiction(
                "a finished board has no move: choose another --set or --format",
            )),
            (Set::Finished, _) => self.reachable(referee, plies, Phase::Finished),
            (_, Domain::Unfinished) => self.reachable(referee, plies, Phase::Unfinished),
            (Set::Reachable, _) | (_, Domain::Reachable) => self.reachable(referee, plies, Phase::Any),
            (Set::All, Domain::All) => AllBoards::with_marks(game, &plies)
                .map(BoardSet::from)
                .ok_or(ExportError::Contradiction("--set all takes at most 40 cells, or fewer --plies")),
        }?;
        Ok(if self.up_to_symmetry { boards.up_to_symmetry(game) } else { boards })
    }

    /// Straight from the table if that holds all these plies and any of their boards will do.
    fn reachable(
        &self,
        referee: &Referee,
        plies: RangeInclusive<usize>,
        phase: Phase,
    ) -> Result<BoardSet, ExportError> {
        match BoardSet::in_table(referee, plies.clone(), phase) {
            Some(boards) if !self.critical && !self.balanced => Ok(boards),
            _ => Ok(self.listed(self.oracle(referee).boards(plies, phase)?)),
        }
    }

    fn oracle(&self, referee: &Referee) -> Oracle {
        let oracle = Oracle::new(referee.clone()).seed(self.seed);
        let oracle =
            oracle.critical(self.critical).balanced(self.balanced).up_to_symmetry(self.up_to_symmetry);
        self.sample.into_iter().map(|size| size.try_into().unwrap_or(usize::MAX)).fold(oracle, Oracle::sample)
    }

    fn listed(&self, boards: Vec<Board>) -> BoardSet {
        BoardSet::Listed { boards, seed: self.sample.and(Some(self.seed)) }
    }
}

fn suite_within(
    referee: &Referee,
    plies: &RangeInclusive<usize>,
    domain: Domain,
) -> Result<BoardSet, ExportError> {
    /// Where lines are short few games fill the board, and only the table is sure to find them.
    const FULL_BOARDS: u64 = 200;
    let (game, cells) = (referee.game(), referee.game().cell_count());
    let full = BoardSet::in_table(referee, cells..=cells, Phase::Finished);
    let full = full.map_or(Ok(Vec::new()), |full| full.up_to_symmetry(game).some(game, FULL_BOARDS))?;
    let mut boards = suite(game, full);
    boards.retain(|board| {
        plies.contains(&board.ply())
            && rules::check(board, Player::X).is_ok_and(|verdict| domain.admits(verdict))
    });
    Ok(BoardSet::Listed { boards, seed: None })
}
