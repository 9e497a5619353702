//! The host of the JavaScript package's questions, which is handed its table and never looks for one.

use std::cell::OnceCell;
use std::sync::RwLock;

use super::terms::Properties;
use super::{ApiError, Host, Job, Question, Route};
use crate::cancel::CancelToken;
use crate::game::Game;
use crate::hint::Terms;
use crate::search::MAX_EXACT_CELLS;
use crate::store::{Origin, TableFile};
use crate::table::{Referee, TableError, Tablebase};

/// One game, with the table that it was given. A small game that was given none makes its own.
pub struct OneGame {
    game: Game,
    stored: Vec<Game>,
    table: OnceCell<Tablebase>,
}

impl OneGame {
    /// A host for `game`, which can say that there are tables for the `stored` games.
    pub fn new(game: Game, stored: Vec<Game>) -> OneGame {
        OneGame { game, stored, table: OnceCell::new() }
    }

    /// Takes the table with these `bytes`. They have come a long way, so all of them are checked at once.
    ///
    /// # Errors
    ///
    /// The table must be sound, and of this game.
    pub fn open(&mut self, bytes: Vec<u8>, origin: Origin) -> Result<(), TableError> {
        let file = TableFile::in_medium(Box::new(RwLock::new(bytes)), origin)?.expecting(self.game)?;
        file.check_pages().map_err(|error| TableError::reading(file.origin(), error))?;
        self.table = Tablebase::new(file)?.into();
        Ok(())
    }

    /// The answer to a question, as JSON.
    ///
    /// # Errors
    ///
    /// The question must be readable and within its budget, and the table sound.
    pub fn ask(&self, route: Route, question: Question) -> Result<String, ApiError> {
        // No other thread is there to cancel it. A search is stopped by ending its worker.
        Job::prepare(self, route, question)?.run(&CancelToken::new())
    }

    /// The message of `error`, with advice in the terms of JavaScript.
    pub fn describe(error: &TableError) -> String {
        Properties.message(error)
    }
}

impl Host for OneGame {
    const TERMS: &(dyn Terms + Sync) = &Properties;
    const MAX_BUDGET: u64 = u64::MAX;

    fn game(&self) -> Game {
        self.game
    }

    fn stored_games(&self) -> Vec<Game> {
        self.stored.clone()
    }

    fn referee(&self, game: Game) -> Result<Referee, TableError> {
        if game != self.game {
            return Ok(Referee::without_table(game));
        }
        if self.table.get().is_none() && game.cell_count() <= MAX_EXACT_CELLS {
            self.table.set(Tablebase::new(TableFile::generated(game)?)?).ok();
        }
        Ok(self.table.get().cloned().map_or_else(|| Referee::without_table(game), Referee::from))
    }
}
