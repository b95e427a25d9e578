//! `/translate_file`, `/file_status`, `/download_file` and `/download_bilingual`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::{describe_guess, read_pair_and_terms};
use crate::admission::{Admitted, keys_in_head};
use crate::api::upload::Upload;
use crate::documents::{self, Found, Ticket, Translated};
use crate::keys::Owner;
use crate::refusal::Refusal;
use crate::reply::Reply;
use crate::{Server, random_id};

/// A client may ask for the status again as soon as it has an answer.
const STATUS_PAUSE: Duration = Duration::from_millis(500);

pub async fn translate(
    State(server): State<Arc<Server>>,
    headers: HeaderMap,
    mut request: Admitted,
) -> Result<Response, Refusal> {
    let upload = Upload::take(&mut request.parameters)?;
    let (id, waits) = (
        format!("{}.{}", random_id()?, upload.extension),
        request.parameters.switch("wait", true)?,
    );
    let (pair, terms) = read_pair_and_terms(&server, &request).await?;
    let submitted = upload.submit(&server, &request, &pair, terms).await?;
    let address = server.url_prefix.public_address(&headers);
    let ticket = Ticket::LibreTranslate { id: id.clone() };
    if !waits {
        let reply = json!({ "statusUrl": format!("{address}/file_status/{id}") });
        submitted.finish_later(server, request, ticket);
        return Ok((StatusCode::ACCEPTED, Json(reply)).into_response());
    }
    let file = submitted.finish(&server, &request, |_| {}).await?;
    let reply = describe(&file, &address, &id);
    server
        .documents
        .start(ticket.clone(), Arc::clone(&request.caller.owner));
    server.documents.finish(&ticket, Ok(file), Instant::now());
    Ok(request.reply(Reply::of(&reply)))
}

/// Once the file is finished, the answer is what `/translate_file` gives to a client that waits.
pub async fn status(
    State(server): State<Arc<Server>>,
    uri: Uri,
    headers: HeaderMap,
    Path(id): Path<String>,
) -> Result<(StatusCode, Json<Value>), Refusal> {
    match find(&server, &id, &uri, &headers)?
        .state(STATUS_PAUSE)
        .await
    {
        documents::State::Running(progress) => Ok((
            StatusCode::ACCEPTED,
            Json(json!({ "progress": progress.fraction() })),
        )),
        documents::State::Done(file) => Ok((
            StatusCode::OK,
            Json(describe(
                &file,
                &server.url_prefix.public_address(&headers),
                &id,
            )),
        )),
        documents::State::Failed(refusal) => Err(refusal),
    }
}

/// Ends the work on a file, or forgets its translation.
pub async fn remove(
    State(server): State<Arc<Server>>,
    uri: Uri,
    headers: HeaderMap,
    Path(id): Path<String>,
) -> Result<StatusCode, Refusal> {
    find(&server, &id, &uri, &headers)?;
    server.documents.remove(&Ticket::LibreTranslate { id });
    Ok(StatusCode::NO_CONTENT)
}

pub async fn download(
    State(server): State<Arc<Server>>,
    uri: Uri,
    headers: HeaderMap,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    find(&server, &id, &uri, &headers)?.download(false)
}

pub async fn download_bilingual(
    State(server): State<Arc<Server>>,
    uri: Uri,
    headers: HeaderMap,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    find(&server, &id, &uri, &headers)?.download(true)
}

/// LibreTranslate's clients fetch a file's address without their key. So the address, which only the sender is told,
/// stands for that key while it is valid. A request that does show a key must show that one.
fn find(server: &Server, id: &str, uri: &Uri, headers: &HeaderMap) -> Result<Found, Refusal> {
    let keys = &server.gate.keys;
    let shown = keys_in_head(uri, headers);
    let may_read = |owner: &Owner| {
        let is_the_owners = |key: &String| {
            keys.caller(Some(key))
                .is_some_and(|caller| caller.owner == *owner)
        };
        keys.has_owner(owner) && shown.iter().all(is_the_owners)
    };
    server.documents.find(
        &Ticket::LibreTranslate { id: id.to_owned() },
        may_read,
        Instant::now(),
    )
}

fn describe(file: &Translated, address: &str, id: &str) -> Value {
    let mut reply = json!({ "translatedFileUrl": format!("{address}/download_file/{id}") });
    if let Some(guess) = &file.detected {
        reply["detectedLanguage"] = describe_guess(guess);
    }
    if file.bilingual.is_some() {
        reply["bilingualFileUrl"] = format!("{address}/download_bilingual/{id}").into();
    }
    if !file.is_changed {
        reply["unchanged"] = true.into();
    }
    if !file.warnings.is_empty() {
        reply["warnings"] = file.warnings.clone().into();
    }
    if let Ok(repairs) = serde_json::from_str(&file.repairs) {
        reply["repairs"] = repairs;
    }
    reply
}
