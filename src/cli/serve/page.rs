//! The files of the page, which are part of the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! asset {
    ($path:literal, $kind:expr) => {
        ($path, $kind, include_str!(concat!("../../../web/page", $path)))
    };
}

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The path, the media type and the content of each.
const ASSETS: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("../../../web/page/index.html")),
    asset!("/icon.svg", "image/svg+xml"),
    asset!("/page.css", "text/css; charset=utf-8"),
    asset!("/grid.css", "text/css; charset=utf-8"),
    asset!("/discs.css", "text/css; charset=utf-8"),
    asset!("/stats.css", "text/css; charset=utf-8"),
    asset!("/address.js", SCRIPT),
    asset!("/answers.js", SCRIPT),
    asset!("/api.js", SCRIPT),
    asset!("/backend.js", SCRIPT),
    asset!("/board.js", SCRIPT),
    asset!("/dom.js", SCRIPT),
    asset!("/explorer.js", SCRIPT),
    asset!("/grid.js", SCRIPT),
    asset!("/history.js", SCRIPT),
    asset!("/main.js", SCRIPT),
    asset!("/menu.js", SCRIPT),
    asset!("/moves.js", SCRIPT),
    asset!("/panels.js", SCRIPT),
    asset!("/paste.js", SCRIPT),
    asset!("/puzzle.js", SCRIPT),
    asset!("/query.js", SCRIPT),
    asset!("/review.js", SCRIPT),
    asset!("/search.js", SCRIPT),
    asset!("/spot.js", SCRIPT),
    asset!("/stats.js", SCRIPT),
    asset!("/words.js", SCRIPT),
];

pub fn routes() -> Router {
    ASSETS.iter().fold(Router::new(), |router, &(path, kind, content)| {
        router.route(path, get(([(CONTENT_TYPE, kind)], content)))
    })
}
