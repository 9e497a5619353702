//! The routes under `/api`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use serde::Serialize;

use super::Refusal;
use super::lane::Lane;
use super::question::Question;
use super::shelf::Shelf;
use crate::game::{Cell, Game, Player, Position};
use crate::notation::Entry;
use crate::solve::MAX_EXACT_CELLS;
use crate::store::Stats;
use crate::table::{
    AnswerError, Check, Referee, Solution, TableError, check_entry, solve_checked, starter, stored_games,
};

/// A search that ends within this many positions, some milliseconds' worth, does not queue behind long ones.
const TRIAL_BUDGET: u64 = 200_000;

/// The games that the page offers beside those with a stored table.
const SUGGESTED: [&str; 10] = [
    "3x3k3",
    "3x3k3-misere",
    "3x4k3",
    "4x4k3",
    "4x4k4",
    "4x4k3-gravity",
    "4x4k4-gravity",
    "4x5k4-gravity",
    "connect-four",
    "gomoku",
];

type Shared = State<Arc<Service>>;
type Answer<T> = Result<Json<T>, Refusal>;

struct Service {
    served: Referee,
    shelf: Mutex<Shelf>,
    /// Lookups, the rules, and trial searches.
    quick: Lane,
    /// What may take a second: making a small table, counting its games, ordering drops.
    slow: Lane,
    /// Searches with the whole budget.
    searches: Lane,
}

pub fn routes(served: Referee) -> Router {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let service = Service {
        served,
        shelf: Mutex::default(),
        quick: Lane::new((2 * cores).clamp(8, 64)),
        slow: Lane::new(2),
        searches: Lane::new((cores / 2).clamp(2, 4)),
    };
    Router::new()
        .route("/check", get(check))
        .route("/solve", get(solve))
        .route("/stats", get(stats))
        .route("/inspect", get(inspect))
        .route("/games", get(games))
        .with_state(Arc::new(service))
}

async fn check(State(service): Shared, question: Question) -> Answer<Check> {
    let (referee, entry) = service.prepare(&question).await?;
    service.check(referee, entry).await.map(Json)
}

async fn solve(State(service): Shared, question: Question) -> Answer<Solution> {
    let (referee, entry) = service.prepare(&question).await?;
    let check = service.check(referee.clone(), entry).await?;
    let solve = move |budget| solve_checked(&referee.budget(budget), check);
    let (budget, trial) = (question.budget(), solve.clone());
    let quick = service.quick.run(move || match trial(budget.min(TRIAL_BUDGET)) {
        Ok(solution) if budget > TRIAL_BUDGET && !is_complete(&solution) => Ok(None),
        Err(AnswerError::OutOfBudget { .. }) if budget > TRIAL_BUDGET => Ok(None),
        settled => Ok(Some(settled?)),
    });
    match quick.await? {
        Some(solution) => Ok(Json(solution)),
        None => service.searches.run(move || Ok(Json(solve(budget)?))).await,
    }
}

/// Whether more search would add nothing.
fn is_complete(solution: &Solution) -> bool {
    solution.play.iter().flat_map(|play| &play.options).all(|option| option.plies.is_some())
}

async fn stats(State(service): Shared, question: Question) -> Answer<Stats> {
    let game = service.game_of(&question);
    let table = service.referee(game).await?.table().cloned();
    service.slow.run(move || Ok(Json(table.ok_or(TableError::Missing(game))?.stats()?))).await
}

/// A check, with what the page needs to draw it.
#[derive(Serialize)]
struct Inspection {
    #[serde(flatten)]
    check: Check,
    first: Player,
    highlights: Vec<Cell>,
}

async fn inspect(State(service): Shared, question: Question) -> Answer<Inspection> {
    let (referee, entry) = service.prepare(&question).await?;
    let check = service.check(referee.witness(true).explain(true), entry).await?;
    Ok(Json(Inspection { first: starter(&check), highlights: check.highlights(), check }))
}

/// The game that a request names, and all that the page offers, which include it.
#[derive(Serialize)]
struct Games {
    chosen: Game,
    offered: Vec<Offer>,
}

#[derive(Serialize)]
struct Offer {
    name: Game,
    rows: usize,
    cols: usize,
    k: usize,
    gravity: bool,
    misere: bool,
    has_table: bool,
    can_solve: bool,
}

async fn games(State(service): Shared, question: Question) -> Answer<Games> {
    let (chosen, served) = (service.game_of(&question), service.served.game());
    let mut stored = service.quick.run(|| Ok(stored_games())).await?;
    stored.extend(service.served.table().map(|table| table.game()));

    let suggested = SUGGESTED.map(|name| name.parse().expect("the suggestions name games"));
    let mut games: Vec<Game> = [&suggested[..], &stored, &[chosen, served]].concat();
    games.sort_unstable_by_key(|&game| (game.cell_count(), game));
    games.dedup();
    let offer = |game: Game| Offer {
        name: game,
        rows: game.rows(),
        cols: game.cols(),
        k: game.k(),
        gravity: game.has_gravity(),
        misere: game.is_misere(),
        has_table: game.cell_count() <= MAX_EXACT_CELLS || stored.contains(&game),
        can_solve: game.cell_count() <= Position::MAX_CELLS,
    };
    Ok(Json(Games { chosen, offered: games.into_iter().map(offer).collect() }))
}

impl Service {
    fn game_of(&self, question: &Question) -> Game {
        question.game.unwrap_or(self.served.game())
    }

    /// Reads the board first, so that a bad one makes no table.
    async fn prepare(self: &Arc<Self>, question: &Question) -> Result<(Referee, Entry), Refusal> {
        let game = self.game_of(question);
        let entry = question.entry(game)?;
        Ok((question.instruct(self.referee(game).await?), entry))
    }

    async fn check(&self, referee: Referee, entry: Entry) -> Result<Check, Refusal> {
        let may_search = referee.game().has_gravity() && referee.table().is_none();
        let lane = if may_search { &self.slow } else { &self.quick };
        lane.run(move || Ok(check_entry(&referee, &entry)?)).await
    }

    /// A game without a table is looked for each time, so one that is generated meanwhile is found.
    async fn referee(self: &Arc<Self>, game: Game) -> Result<Referee, Refusal> {
        if let Some(referee) = self.ready(game) {
            return Ok(referee);
        }
        let lane = if game.cell_count() <= MAX_EXACT_CELLS { &self.slow } else { &self.quick };
        let service = Arc::clone(self);
        // A request that was ahead in the lane may have opened it by then.
        lane.run(move || service.ready(game).map_or_else(|| service.open(game), Ok)).await
    }

    fn ready(&self, game: Game) -> Option<Referee> {
        let served = self.served.table().filter(|table| table.game() == game).cloned();
        served.or_else(|| self.shelf().get(game)).map(Referee::from)
    }

    fn open(&self, game: Game) -> Result<Referee, Refusal> {
        let referee = Referee::for_game(game)?;
        if let Some(table) = referee.table() {
            self.shelf().put(table.clone());
        }
        Ok(referee)
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
