//! `/v2/document`. A document is filed under its id and its key together, so that neither finds it alone.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, State};
use axum::response::Response;
use serde_json::{Value, json};

use super::options;
use crate::admission::Admitted;
use crate::api::upload::Upload;
use crate::refusal::Refusal;
use crate::{Server, documents, random_id};

/// The clients sleep for five seconds after any answer but the last, so the answer waits for the end if that is near.
const STATUS_PAUSE: Duration = Duration::from_secs(4);

pub async fn upload(State(server): State<Arc<Server>>, mut request: Admitted) -> Result<Json<Value>, Refusal> {
    let upload = Upload::take(&mut request.parameters)?;
    let (pair, terms) = options::read_pair_and_terms(&server, &request, options::OF_DOCUMENTS).await?;
    options::choose(&request.parameters, "output_format", &[(&upload.extension.to_ascii_lowercase(), ())])?;
    let (id, key) = (random_id()?.to_uppercase(), random_id()?.to_uppercase());
    let submitted = upload.submit(&server, &request, &pair, terms).await?;
    submitted.finish_later(server, request, format!("{id}/{key}"));
    Ok(Json(json!({ "document_id": id, "document_key": key })))
}

pub async fn status(
    State(server): State<Arc<Server>>,
    Path(id): Path<String>,
    request: Admitted,
) -> Result<Json<Value>, Refusal> {
    let mut reply = match server.documents.state(&filed_as(&id, &request)?, STATUS_PAUSE).await? {
        documents::State::Running(_) => json!({ "status": "translating" }),
        documents::State::Done(file) if file.is_changed => {
            json!({ "status": "done", "billed_characters": file.characters, "warnings": file.warnings })
        }
        // DeepL too calls this an error, and the clients have no other way to say it.
        documents::State::Done(_) => {
            failure("Nothing was translated: the document has no text, or is in the target language already")
        }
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
    server.documents.download(&filed_as(&id, &request)?).await
}

fn filed_as(id: &str, request: &Admitted) -> Result<String, Refusal> {
    Ok(format!("{id}/{}", request.parameters.required("document_key")?))
}

fn failure(message: &str) -> Value {
    json!({ "status": "error", "message": message, "error_message": message })
}
