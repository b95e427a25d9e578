//! The routes.

mod access;
mod deepl;
mod libretranslate;
mod repairs;
mod upload;

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use neroli::Format;
use serde_json::{Value, json};

use self::access::Access;
use crate::refusal::Refusal;
use crate::{Server, metrics};

const PAGE: [(&str, &str, &str); 10] = [
    ("/", "html", include_str!("../../page/index.html")),
    ("/page.css", "css", include_str!("../../page/page.css")),
    ("/page.js", "javascript", include_str!("../../page/page.js")),
    (
        "/client.js",
        "javascript",
        include_str!("../../page/client.js"),
    ),
    (
        "/elements.js",
        "javascript",
        include_str!("../../page/elements.js"),
    ),
    (
        "/files.js",
        "javascript",
        include_str!("../../page/files.js"),
    ),
    (
        "/glossary.js",
        "javascript",
        include_str!("../../page/glossary.js"),
    ),
    (
        "/memory.js",
        "javascript",
        include_str!("../../page/memory.js"),
    ),
    (
        "/repairs.js",
        "javascript",
        include_str!("../../page/repairs.js"),
    ),
    (
        "/words.js",
        "javascript",
        include_str!("../../page/words.js"),
    ),
];

pub fn router(server: Arc<Server>) -> Router {
    let refuse =
        |status, message: &'static str| move || async move { Refusal(status, message.to_owned()) };
    let ready = |State(server): State<Arc<Server>>| async move {
        Arc::clone(&server.readiness)
            .check()
            .await
            .map(|models| Json(json!({ "status": "ready", "models": models })))
    };
    let mut routes = Router::new();
    for (path, media_type, content) in PAGE {
        let headers = [
            ("content-type", format!("text/{media_type}; charset=utf-8")),
            ("cache-control", "no-cache".to_owned()),
        ];
        routes = routes.route(path, get(async move || (headers, content)));
    }
    let routes = routes
        .merge(libretranslate::routes())
        .merge(deepl::routes())
        .route("/health", get(async || Json(json!({ "status": "ok" }))))
        .route("/ready", get(ready))
        .route("/metrics", get(scrape))
        .route("/spec", get(openapi))
        .fallback(refuse(
            StatusCode::NOT_FOUND,
            "There is no such route; /spec lists them",
        ))
        .method_not_allowed_fallback(refuse(
            StatusCode::METHOD_NOT_ALLOWED,
            "This route takes another method",
        ))
        .layer(from_fn_with_state(Arc::clone(&server), around))
        .with_state(Arc::clone(&server));
    server.url_prefix.put_before(routes)
}

async fn scrape(State(server): State<Arc<Server>>) -> Result<Response, Refusal> {
    let text = server
        .metrics
        .render(&server.languages.0, server.gate.requests_in_flight())
        .map_err(Refusal::internal)?;
    Ok(([("content-type", metrics::MEDIA_TYPE)], text).into_response())
}

/// The OpenAPI document, with the names of the formats filled in.
async fn openapi() -> Result<Json<Value>, Refusal> {
    let mut document: Value =
        serde_json::from_str(include_str!("openapi.json")).map_err(Refusal::internal)?;
    document["components"]["schemas"]["Format"]["enum"] = Format::all()
        .filter(|format| !format.is_package())
        .map(Format::name)
        .collect();
    Ok(Json(document))
}

/// Only the route's pattern is logged and counted: a path or a query string may hold the client's text.
async fn around(State(server): State<Arc<Server>>, mut request: Request, next: Next) -> Response {
    let (start, route) = (
        Instant::now(),
        request.extensions().get::<MatchedPath>().cloned(),
    );
    let is_for_deepl = deepl::has_path(request.uri().path());
    let access = Access::of_path(&server, request.uri().path());
    let visitor = server.visitors.recognise(request.uri(), request.headers());
    let mut response = match access.check(&server, &visitor) {
        Err(refusal) => {
            let (head, body) = request.into_parts();
            server.gate.discard(&head.headers, body);
            refusal.into_response()
        }
        Ok(()) if request.method() == Method::OPTIONS => StatusCode::OK.into_response(),
        Ok(()) => {
            request.extensions_mut().insert(visitor);
            next.run(request).await
        }
    };
    if is_for_deepl && let Some(refusal) = response.extensions_mut().remove::<Refusal>() {
        response = refusal.for_deepl();
    }
    access.add_headers(response.headers_mut());
    let (route, status) = (
        route.as_ref().map_or("other", MatchedPath::as_str),
        response.status().as_u16(),
    );
    log::info!("{route} {status} in {:.1?}", start.elapsed());
    server.metrics.record(route, status, start.elapsed());
    response
}
