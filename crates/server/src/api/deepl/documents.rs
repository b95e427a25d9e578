//! `/v2/document`. It takes three things to find a document: its id, its `document_key`, and the API key that sent it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, State};
use axum::response::Response;
use serde_json::{Value, json};

use super::options;
use crate::admission::Admitted;
use crate::api::upload::Upload;
use crate::documents::{Found, Ticket};
use crate::refusal::Refusal;
use crate::{Server, documents, random_id};

/// The clients sleep for five seconds after any answer but the last, so the answer waits for the end if that is near.
const STATUS_PAUSE: Duration = Duration::from_secs(4);

pub async fn upload(
    State(server): State<Arc<Server>>,
    mut request: Admitted,
) -> Result<Json<Value>, Refusal> {
    let upload = Upload::take(&mut request.parameters)?;
    let (pair, terms) =
        options::read_pair_and_terms(&server, &request, options::OF_DOCUMENTS).await?;
    options::choose(
        &request.parameters,
        "output_format",
        &[(&upload.extension.to_ascii_lowercase(), ())],
    )?;
    let (id, key) = (random_id()?.to_uppercase(), random_id()?.to_uppercase());
    let submitted = upload.submit(&server, &request, &pair, terms).await?;
    submitted.finish_later(
        server,
        request,
        Ticket::DeepL {
            id: id.clone(),
            document_key: key.clone(),
        },
    );
    Ok(Json(json!({ "document_id": id, "document_key": key })))
}

pub async fn status(
    State(server): State<Arc<Server>>,
    Path(id): Path<String>,
    request: Admitted,
) -> Result<Json<Value>, Refusal> {
    let mut reply = match find(&server, &id, &request)?.state(STATUS_PAUSE).await {
        documents::State::Running(_) => json!({ "status": "translating" }),
        documents::State::Done(file) if file.is_changed => {
            json!({ "status": "done", "billed_characters": file.characters, "warnings": file.warnings })
        }
        // DeepL too calls this an error, and the clients have no other way to say it.
        documents::State::Done(_) => failure(
            "Nothing was translated: the document has no text, or is in the target language already",
        ),
        documents::State::Failed(refusal) => failure(&refusal.1),
    };
    reply["document_id"] = id.into();
    Ok(Json(reply))
}

pub async fn download(
    State(server): State<Arc<Server>>,
    Path(id): Path<String>,
    request: Admitted,
) -> Result<Response, Refusal> {
    find(&server, &id, &request)?.download(false)
}

fn find(server: &Server, id: &str, request: &Admitted) -> Result<Found, Refusal> {
    let document_key = request.parameters.required("document_key")?.to_owned();
    let ticket = Ticket::DeepL {
        id: id.to_owned(),
        document_key,
    };
    server.documents.find(
        &ticket,
        |owner| *owner == request.caller.owner,
        Instant::now(),
    )
}

fn failure(message: &str) -> Value {
    json!({ "status": "error", "message": message, "error_message": message })
}
