//! The WebAssembly half of the JavaScript package. An instance answers the questions of `noughts serve`, for one game.

mod custom;
mod exports;

use std::cell::RefCell;
use std::fmt::Display;
use std::path::PathBuf;

use noughts::internal::{ApiError, OneGame};
use noughts::{Game, Origin};
use serde::Deserialize;

thread_local! {
    /// The game, and what to call its table in errors.
    static STARTED: RefCell<Option<(OneGame, Origin)>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
struct Start {
    game: String,
    /// The games whose tables come with the package.
    stored: Vec<String>,
    /// The address of the table, if it has one.
    origin: Option<PathBuf>,
    /// For the questions that name no seed, since the module has no source of randomness.
    seed: u64,
}

/// Takes a [`Start`] as JSON.
fn start(request: &[u8]) -> Result<String, ApiError> {
    let Start { game, stored, origin, seed } = serde_json::from_slice(request).map_err(refused)?;
    let game: Game = game.parse().map_err(refused)?;
    let stored = stored.iter().map(|name| name.parse().map_err(refused)).collect::<Result<_, _>>()?;
    STARTED.set(Some((OneGame::new(game, stored), origin.map_or(Origin::Memory, Origin::File))));
    fastrand::seed(seed);
    Ok(String::new())
}

fn open_table(bytes: Vec<u8>) -> Result<String, ApiError> {
    STARTED.with_borrow_mut(|started| {
        let (host, origin) = started.as_mut().expect("start comes first");
        host.open(bytes, origin.clone()).map(|()| String::new()).map_err(ApiError::Broken)
    })
}

/// Takes a request such as `solve?moves=4453`, and gives the JSON of its answer.
fn ask(request: &[u8]) -> Result<String, ApiError> {
    let (route, query) = str::from_utf8(request).map_err(refused)?.split_once('?').expect("it has a query");
    let parameters = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    let question = serde_path_to_error::deserialize(parameters).map_err(refused)?;
    STARTED.with_borrow(|started| {
        let (host, _) = started.as_ref().expect("start comes first");
        host.ask(route.parse().map_err(refused)?, question)
    })
}

fn refused(error: impl Display) -> ApiError {
    ApiError::Refused(error.to_string())
}
