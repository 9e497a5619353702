//! The explorer: a page, and the answers of the command over HTTP.
//!
//! ```text
//! guard      what every request must satisfy, and what every response carries
//! page       the files of web/page
//! routes     the questions of `crate::api`
//!   queue    where their work runs, so that slow requests wait only for each other
//!   service  the tables that answer them, of which `open_tables` keeps some open
//! ```

pub mod command;
mod error;
mod guard;
mod open_tables;
mod page;
mod queue;
mod routes;
mod service;

use std::io;
use std::net::TcpListener;

use axum::http::StatusCode;
use axum::middleware;
use error::HttpError;
use service::Service;

/// Answers on `listener` until the process ends.
///
/// # Errors
///
/// The system may refuse to start threads, or to watch the socket.
pub fn serve(listener: TcpListener, service: Service) -> io::Result<()> {
    let mut app = page::routes()
        .merge(routes::routes(service))
        .fallback(async || HttpError::new(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .method_not_allowed_fallback(async || HttpError::new(StatusCode::METHOD_NOT_ALLOWED, "use GET"))
        .layer(middleware::from_fn(guard::bound_size));
    if listener.local_addr()?.ip().to_canonical().is_loopback() {
        app = app.layer(middleware::from_fn(guard::require_local_host));
    }
    let app = app.layer(middleware::map_response(guard::add_policy));

    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, app).await })
}
