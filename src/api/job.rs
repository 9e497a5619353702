//! Turns a question into the work that answers it, and says whether that takes a search.

use serde::Serialize;

use super::paste::readings;
use super::terms::Controls;
use super::{ApiError, Host, Question, Route, choose_move, page};
use crate::cancel::CancelToken;
use crate::hint::Terms;
use crate::notation::InputEntry;
use crate::oracle::{Oracle, OracleError, Puzzle};
use crate::play::Level;
use crate::search::MAX_EXACT_CELLS;
use crate::table::{AnswerError, Referee, TableError, Turn};

/// A question whose board has been read, and whose table is open.
pub struct Job {
    /// Whether it may take seconds. The others take a few lookups.
    #[cfg_attr(not(feature = "serve"), expect(dead_code, reason = "only a server has others waiting"))]
    pub is_slow: bool,
    work: Box<Work>,
}

type Work = dyn FnOnce(&CancelToken) -> Result<String, ApiError> + Send;

impl Job {
    /// Reads the board of a question, and opens its table.
    ///
    /// # Errors
    ///
    /// The board must be readable, and the table sound.
    pub fn prepare<H: Host>(host: &H, route: Route, question: Question) -> Result<Job, ApiError> {
        let game = question.game.unwrap_or(host.game());
        let terms: &(dyn Terms + Sync) = if route.is_public() { H::TERMS } else { &Controls };
        let failed = move |error: AnswerError| ApiError::worded(error, terms);
        let referee = || {
            question.keep_within(H::MAX_BUDGET)?;
            Ok(question.instruct(host.referee(game).map_err(|error| failed(error.into()))?))
        };
        // The board comes first, so that a bad one makes no table.
        let read = || question.entry(game, terms).and_then(|entry| Ok((entry, referee()?)));

        Ok(match route {
            Route::Check => {
                let (entry, referee) = read()?;
                Job::new(seeks_order(&referee, &entry), move |_| referee.check_entry(&entry).map_err(failed))
            }
            Route::Inspect => {
                let (entry, referee) = read()?;
                Job::new(seeks_order(&referee, &entry), move |_| {
                    page::inspect(referee, &entry).map_err(failed)
                })
            }
            Route::Solve => {
                let (entry, referee) = read()?;
                let leaves_table = question.line && game.cell_count() > MAX_EXACT_CELLS;
                Job::new(leaves_table || may_search(&referee, &entry), move |cancel| {
                    question.solve(&referee.cancelled_by(cancel), &entry, terms).map_err(failed)
                })
            }
            Route::Move => {
                let (entry, referee) = read()?;
                let (level, seed) = (question.level.unwrap_or(Level::Perfect), question.seed());
                Job::new(may_search(&referee, &entry), move |cancel| {
                    choose_move(&referee.cancelled_by(cancel), &entry, level, seed, terms)
                })
            }
            Route::Puzzle => {
                let (referee, seed) = (referee()?, question.seed());
                let distances = question.distance.unwrap_or(Puzzle::USUAL_DISTANCES);
                Job::new(true, move |cancel| {
                    let oracle = Oracle::new(referee.cancelled_by(cancel)).sample(1).seed(seed);
                    match oracle.puzzles(distances, ..) {
                        Ok(mut puzzles) => Ok(puzzles.remove(0)),
                        Err(OracleError::Answer(error)) => Err(failed(error)),
                        Err(error) => Err(ApiError::Refused(terms.message(&error))),
                    }
                })
            }
            Route::Stats => {
                let referee = referee()?;
                // The games of a small table are counted. Of any other only the header is read.
                Job::new(game.cell_count() <= MAX_EXACT_CELLS, move |_| {
                    let stats = referee.stats().and_then(|stats| stats.ok_or(TableError::Missing(game)));
                    stats.map_err(|error| failed(error.into()))
                })
            }
            Route::Games => {
                let games = page::games(game, host.game(), &host.stored_games());
                Job::new(false, |_| Ok(games))
            }
            Route::Readings => {
                let (is_o_first, menu) = (question.first == Some(Turn::O), page::menu(&host.stored_games()));
                Job::new(false, move |_| {
                    Ok(readings(game, is_o_first, &question.board.unwrap_or_default(), &menu))
                })
            }
        })
    }

    /// The answer, as JSON.
    ///
    /// # Errors
    ///
    /// A search may run out of budget or be cancelled, and a table may prove damaged.
    pub fn run(self, cancel: &CancelToken) -> Result<String, ApiError> {
        (self.work)(cancel)
    }

    fn new<T: Serialize>(
        is_slow: bool,
        work: impl FnOnce(&CancelToken) -> Result<T, ApiError> + Send + 'static,
    ) -> Job {
        let to_json = |answer| serde_json::to_string(&answer).expect("the records are JSON");
        Job { is_slow, work: Box::new(move |cancel| work(cancel).map(to_json)) }
    }
}

/// Whether a check must search for an order of drops.
fn seeks_order(referee: &Referee, entry: &InputEntry) -> bool {
    referee.game().has_gravity() && matches!(entry, InputEntry::Board(board) if !referee.looks_up(board, 0))
}

/// Whether solving takes more than lookups. Above 16 cells only an opening table stores distances.
fn may_search(referee: &Referee, entry: &InputEntry) -> bool {
    let marks = match entry {
        InputEntry::Moves(moves) => moves.len(),
        InputEntry::Board(board) | InputEntry::DoubleMark { board, .. } => board.ply(),
    };
    referee.game().cell_count() > MAX_EXACT_CELLS && referee.opening_plies().is_none_or(|kept| marks >= kept)
}
