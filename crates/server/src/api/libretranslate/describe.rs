//! `/languages` and `/frontend/settings`.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use neroli::Format;
use neroli_hub::Language;
use serde_json::{Value, json};

use crate::Server;
use crate::refusal::Refusal;

pub async fn languages(State(server): State<Arc<Server>>) -> Result<Json<Value>, Refusal> {
    let describe = |(language, targets): (Language, _)| json!({ "code": language, "name": language.name(), "targets": targets });
    Ok(Json(
        server
            .languages
            .pairs()
            .await?
            .into_iter()
            .map(describe)
            .collect(),
    ))
}

pub async fn settings(State(server): State<Arc<Server>>) -> Result<Json<Value>, Refusal> {
    let (pairs, english) = (server.languages.pairs().await?, Language::english());
    let from_english = pairs
        .get(&english)
        .and_then(|targets| targets.iter().find(|&target| *target != english));
    let target = from_english.unwrap_or(&english);
    let extensions: Vec<String> = Format::all()
        .flat_map(Format::extensions)
        .map(|name| format!(".{name}"))
        .collect();
    Ok(Json(json!({
        "charLimit": server.limits.text_characters,
        "frontendTimeout": 500,
        "apiKeys": server.gate.keys.are_needed(),
        "keyRequired": server.gate.keys.are_needed(),
        "bodyLimit": server.limits.body_bytes,
        "suggestions": false,
        "filesTranslation": true,
        "supportedFilesFormat": extensions,
        "language": {
            "source": { "code": "auto", "name": "Auto Detect" },
            "target": { "code": target, "name": target.name() },
        },
    })))
}
