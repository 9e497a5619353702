//! The routes under `/api`, which are for everyone, and under `/internal`, which only the page may rely on.

use std::error::Error;
use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use strum::VariantArray;

use super::HttpError;
use super::Service;
use super::queue::Queue;
use crate::api::{Job, Question, Route};

struct Server {
    service: Service,
    quick: Queue,
    /// It is wider than the machine, so that a short search need not wait for a few long ones.
    slow: Queue,
}

pub fn routes(service: Service) -> Router {
    let cores = crate::parallel::cores();
    let (quick, slow) = (Queue::new((2 * cores).clamp(8, 64)), Queue::new((2 * cores).clamp(4, 8)));
    let add = |router: Router<_>, &route: &Route| {
        let path = format!("/{}/{route}", if route.is_public() { "api" } else { "internal" });
        router.route(&path, get(move |State(server), question| answer(server, route, question)))
    };
    Route::VARIANTS.iter().fold(Router::new(), add).with_state(Arc::new(Server { service, quick, slow }))
}

async fn answer(
    server: Arc<Server>,
    route: Route,
    question: Result<Query<Question>, QueryRejection>,
) -> Result<impl IntoResponse, HttpError> {
    let Query(question) = question.map_err(|error| {
        HttpError::bad_request(format_args!("bad parameter: {}", error.source().unwrap_or(&error)))
    })?;
    let shared = Arc::clone(&server);
    let job = server.quick.run(move |_| Job::prepare(&shared.service, route, question)).await??;
    let queue = if job.is_slow { &server.slow } else { &server.quick };
    Ok(([(CONTENT_TYPE, "application/json")], queue.run(|cancel| job.run(cancel)).await??))
}
