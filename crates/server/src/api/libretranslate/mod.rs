//! LibreTranslate's routes.

mod describe;
mod files;
mod translate;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{get, post};
use neroli_hub::Detection;
use serde_json::{Value, json};

use crate::Server;
use crate::admission::Admitted;
use crate::glossaries::Terms;
use crate::languages::Pair;
use crate::refusal::Refusal;

pub fn routes() -> Router<Arc<Server>> {
    let suggest = async || {
        Refusal(
            StatusCode::FORBIDDEN,
            "Suggestions are disabled on this server.".to_owned(),
        )
    };
    Router::new()
        .route("/translate", post(translate::translate))
        .route("/detect", post(translate::detect))
        .route("/translate_file", post(files::translate))
        .route(
            "/file_status/{id}",
            get(files::status).delete(files::remove),
        )
        .route("/download_file/{id}", get(files::download))
        .route("/download_bilingual/{id}", get(files::download_bilingual))
        .route(
            "/languages",
            get(describe::languages).post(describe::languages),
        )
        .route("/frontend/settings", get(describe::settings))
        .route("/suggest", post(suggest))
}

async fn read_pair_and_terms(
    server: &Server,
    request: &Admitted,
) -> Result<(Pair, Terms), Refusal> {
    let parameters = &request.parameters;
    let pair = Pair::parse(
        parameters.required("source")?,
        parameters.required("target")?,
    )?;
    let named = Vec::from_iter(parameters.text("glossary")?.map(str::to_owned));
    Ok((
        pair,
        server
            .glossaries
            .terms(request, named, parameters.text("glossary_entries")?)
            .await?,
    ))
}

fn describe_guess(guess: &Detection) -> Value {
    json!({ "language": guess.language, "confidence": (guess.confidence * 100.0).round() })
}
