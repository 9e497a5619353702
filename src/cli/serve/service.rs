//! The host of a server's questions, which finds the table of any game.

use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::open_tables::OpenTables;
use crate::api::Host;
use crate::game::Game;
use crate::hint::{Setting, Terms};
use crate::search::DEFAULT_BUDGET;
use crate::store::{Origin, TableFile};
use crate::table::find::{EMBEDDED, OPENING, WHOLE, tables_folder, version_of_files, version_of_game};
use crate::table::{Referee, TableError, Tablebase};

/// What all requests share: the game of those that name none, and the tables that are open.
pub struct Service {
    game: Game,
    /// The table of that game, if it is not to be looked for in the usual places.
    table: Option<Tablebase>,
    open_tables: Mutex<OpenTables>,
}

impl Service {
    /// A service for `game` and any other, with the tables that [`Referee::for_game`] finds.
    ///
    /// # Errors
    ///
    /// A table of `game` that is there must be sound.
    pub fn for_game(game: Game) -> Result<Service, TableError> {
        let service = Service { game, table: None, open_tables: Mutex::default() };
        service.referee(game).map(|_| service)
    }

    /// A service with this table for its game. If that came from a file, it is whatever the file holds at the time.
    pub fn with_table(table: Tablebase) -> Service {
        Service { game: table.game(), table: Some(table), open_tables: Mutex::default() }
    }

    fn open_tables(&self) -> MutexGuard<'_, OpenTables> {
        self.open_tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host for Service {
    const TERMS: &(dyn Terms + Sync) = &Parameters;
    /// A request can only lower the budget, since others may be waiting.
    const MAX_BUDGET: u64 = DEFAULT_BUDGET;

    fn game(&self) -> Game {
        self.game
    }

    fn stored_games(&self) -> Vec<Game> {
        stored_games().into_iter().chain(self.table.as_ref().map(Tablebase::game)).collect()
    }

    /// A referee with the table that `game` has now. One that is open is used only while its file is unchanged.
    fn referee(&self, game: Game) -> Result<Referee, TableError> {
        let path =
            match self.table.as_ref().filter(|_| game == self.game).map(|table| (table, table.origin())) {
                Some((_, Origin::File(path))) => Some(path),
                Some((table, _)) => return Ok(table.clone().into()),
                None => None,
            };
        // Taken before the file is opened, so that a change in between is seen the next time.
        let version = path.map_or_else(|| version_of_game(game), |path| version_of_files([path.clone()]));
        if let Some(table) = self.open_tables().get(game, version) {
            return Ok(table.into());
        }
        let referee = match path {
            Some(path) => Tablebase::new(TableFile::at(path)?.expecting(game)?)?.into(),
            None => Referee::for_game(game)?,
        };
        if let Some(table) = referee.tablebase() {
            self.open_tables().put(table.clone(), version);
        }
        Ok(referee)
    }
}

/// The games that have a table of either kind in the tables folder or in the program, in order.
fn stored_games() -> Vec<Game> {
    let files = tables_folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let in_folder = files.filter_map(|file| file.file_name().into_string().ok());
    let game_of = |file: String| {
        let name = [OPENING, WHOLE].iter().find_map(|suffix| file.strip_suffix(suffix))?;
        name.parse().ok().filter(|game: &Game| game.to_string() == name)
    };
    let files = in_folder.chain(EMBEDDED.iter().map(|&(name, _)| name.to_owned()));
    let mut games: Vec<Game> = files.filter_map(game_of).collect();
    games.sort_unstable();
    games.dedup();
    games
}

/// The parameters of the routes under `/api`.
struct Parameters;

impl Terms for Parameters {
    fn setting(&self, setting: Setting, value: Option<&str>) -> Option<String> {
        // A request can only lower the budget, and takes no files.
        let is_parameter = matches!(
            setting,
            Setting::Game
                | Setting::Moves
                | Setting::ToMove
                | Setting::Symbols
                | Setting::Order
                | Setting::MoveFormat
        );
        is_parameter.then(|| match value {
            Some(value) => format!("{setting}={value}"),
            None => setting.to_string(),
        })
    }

    fn generating(&self, _: &str) -> String {
        "running `noughts generate` for this game on the server".to_owned()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::api::{Job, Route};

    #[test]
    fn only_what_may_search_is_slow() {
        let service =
            Service::with_table(Tablebase::new(TableFile::generated(Game::TIC_TAC_TOE).unwrap()).unwrap());
        for (route, question, is_slow) in [
            (Route::Solve, json!({"moves": "r1c1 r2c2"}), false),
            (Route::Solve, json!({"game": "connect-four", "moves": "4453"}), false),
            (Route::Solve, json!({"game": "connect-four", "moves": "225257625346"}), true),
            (Route::Solve, json!({"game": "connect-four", "moves": "4453", "line": "true"}), true),
            (Route::Check, json!({"game": "connect-four", "moves": "225257625346224"}), false),
            (Route::Check, json!({"game": "8x8k5-gravity", "board": ".".repeat(64)}), true),
            (Route::Move, json!({"game": "8x8k5-gravity", "moves": "4"}), true),
            (Route::Stats, json!({"game": "connect-four"}), false),
        ] {
            let job =
                Job::prepare(&service, route, serde_json::from_value(question.clone()).unwrap()).unwrap();
            assert_eq!(job.is_slow, is_slow, "{route:?} {question}");
        }
    }
}
