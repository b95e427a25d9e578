//! The routes.

mod describe;
mod files;
mod translate;

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde_json::json;

use crate::refusal::Refusal;
use crate::{Server, metrics};

const HEADERS: [(&str, &str); 6] = [
    ("access-control-allow-origin", "*"),
    ("access-control-allow-methods", "GET, POST"),
    ("access-control-allow-headers", "Authorization, Content-Type"),
    ("access-control-max-age", "86400"),
    ("content-security-policy", "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"),
    ("x-content-type-options", "nosniff"),
];

pub fn router(server: Arc<Server>) -> Router {
    let refuse = |status, message: &'static str| move || async move { Refusal(status, message.to_owned()) };
    let metrics = |State(server): State<Arc<Server>>| async move {
        (
            [("content-type", "text/plain; version=0.0.4; charset=utf-8")],
            metrics::render(&server.metrics, &server.languages.0, server.gate.requests_in_flight()),
        )
    };
    Router::new()
        .route("/translate", post(translate::translate))
        .route("/detect", post(translate::detect))
        .route("/translate_file", post(files::translate))
        .route("/download_file/{id}", get(files::download))
        .route("/languages", get(describe::languages).post(describe::languages))
        .route("/frontend/settings", get(describe::settings))
        .route("/health", get(async || Json(json!({ "status": "ok" }))))
        .route("/suggest", post(refuse(StatusCode::FORBIDDEN, "Suggestions are disabled on this server.")))
        .route("/metrics", get(metrics))
        .route("/spec", get(describe::openapi))
        .route("/openapi.json", get(describe::openapi))
        .route("/docs", get(async || Redirect::temporary("spec")))
        .route("/", asset("text/html; charset=utf-8", include_str!("../../page/index.html")))
        .route("/page.css", asset("text/css; charset=utf-8", include_str!("../../page/page.css")))
        .route("/page.js", asset("text/javascript; charset=utf-8", include_str!("../../page/page.js")))
        .route("/words.js", asset("text/javascript; charset=utf-8", include_str!("../../page/words.js")))
        .fallback(refuse(StatusCode::NOT_FOUND, "There is no such route; /spec lists them"))
        .method_not_allowed_fallback(refuse(StatusCode::METHOD_NOT_ALLOWED, "This route takes another method"))
        .layer(from_fn_with_state(Arc::clone(&server), around))
        .with_state(server)
}

fn asset(media_type: &'static str, content: &'static str) -> MethodRouter<Arc<Server>> {
    get(async move || ([("content-type", media_type), ("cache-control", "no-cache")], content))
}

/// Only the route's pattern is logged and counted: a path or a query string may hold the client's text.
async fn around(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let (start, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let mut response = match *request.method() {
        Method::OPTIONS => StatusCode::OK.into_response(),
        _ => next.run(request).await,
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))));
    let (route, status) = (route.as_ref().map_or("other", MatchedPath::as_str), response.status().as_u16());
    log::info!("{route} {status} in {:.1?}", start.elapsed());
    server.metrics.record(route, status, start.elapsed());
    response
}
