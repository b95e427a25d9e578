//! DeepL's routes.

mod describe;
mod documents;
mod entries;
mod glossaries;
mod options;
mod sources;
mod text;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post, put};

use self::glossaries::{V2, V3};
use crate::Server;

pub fn has_path(path: &str) -> bool {
    path.starts_with("/v2/") || path.starts_with("/v3/")
}

/// Older clients ask with GET, and newer ones with POST.
pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/v2/translate", post(text::translate).get(text::translate))
        .route(
            "/v2/languages",
            get(describe::languages).post(describe::languages),
        )
        .route("/v3/languages", get(describe::languages_v3))
        .route("/v2/glossary-language-pairs", get(describe::glossary_pairs))
        .route("/v2/usage", get(describe::usage).post(describe::usage))
        .route("/v2/document", post(documents::upload))
        .route(
            "/v2/document/{id}",
            post(documents::status).get(documents::status),
        )
        .route(
            "/v2/document/{id}/result",
            post(documents::download).get(documents::download),
        )
        .route(
            "/v2/glossaries",
            get(glossaries::list::<V2>).post(glossaries::create::<V2>),
        )
        .route(
            "/v2/glossaries/{id}",
            get(glossaries::get::<V2>).delete(glossaries::delete),
        )
        .route("/v2/glossaries/{id}/entries", get(glossaries::entries_v2))
        .route(
            "/v3/glossaries",
            get(glossaries::list::<V3>).post(glossaries::create::<V3>),
        )
        .route(
            "/v3/glossaries/{id}",
            get(glossaries::get::<V3>)
                .patch(glossaries::update)
                .delete(glossaries::delete),
        )
        .route("/v3/glossaries/{id}/entries", get(glossaries::entries_v3))
        .route(
            "/v3/glossaries/{id}/dictionaries",
            put(glossaries::put_dictionary).delete(glossaries::delete_dictionary),
        )
}
