//! `/translate_file` and `/download_file`.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use neroli::{Format, Options};
use neroli_hub::SourceFile;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use crate::Server;
use crate::admission::Admitted;
use crate::languages::Pair;
use crate::parameters::missing;
use crate::refusal::Refusal;
use crate::reply::Reply;

const LONGEST_NAME: usize = 200;
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub async fn translate(
    State(server): State<Arc<Server>>,
    headers: HeaderMap,
    mut request: Admitted,
) -> Result<Response, Refusal> {
    let (name, bytes) = request.parameters.file.take().ok_or_else(|| missing("file"))?;
    let (stem, extension) = name.rsplit(['/', '\\']).next().and_then(|name| name.rsplit_once('.')).unwrap_or_default();
    let mut file = SourceFile::new(bytes).named(format!("upload.{extension}"));
    if let Some(label) = request.parameters.text("encoding")? {
        file = file.encoding(label.parse().map_err(|_| Refusal::unsupported(label, " encoding"))?);
    }
    if Format::from_extension(extension).is_none() {
        let kind = file.find_format().err().map(|kind| format!(": {kind}")).unwrap_or_default();
        return Err(Refusal::invalid(format!("file format not supported{kind}")));
    }
    let pair = Pair::read(&request.parameters)?;
    let shortlist = request.parameters.switch("shortlist", server.shortlist)?;
    let columns = request.parameters.text("columns")?.unwrap_or_default().split(',').filter(|name| !name.is_empty());
    let options = Options::new().shortlist(shortlist).columns(columns).priority(request.priority(1));
    let job = server.languages.submit_file(&pair, file, options).await?;
    let mut tally = server.metrics.texts.start(usize::from(!job.is_unchanged()));
    let mut response = tally.count(job.await)?;
    let warnings = std::mem::take(&mut response.warnings);

    let name = format!("{}_{}.{extension}", &stem[..stem.floor_char_boundary(LONGEST_NAME)], pair.target);
    let id = server.downloads.add(name, extension, response.into_bytes().into())?;
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let scheme = if header("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    let origin = header("host").map(|host| format!("{scheme}://{host}")).unwrap_or_default();
    let mut reply = json!({ "translatedFileUrl": format!("{origin}/download_file/{id}") });
    if !warnings.is_empty() {
        reply["warnings"] = warnings.into();
    }
    Ok(request.reply(Reply::of(&reply)))
}

/// Always as an attachment, so that a translated page never runs on this server's origin.
pub async fn download(State(server): State<Arc<Server>>, Path(id): Path<String>) -> Result<Response, Refusal> {
    let gone = || Refusal(StatusCode::NOT_FOUND, "There is no such file, or it has expired".to_owned());
    let file = server.downloads.get(&id).ok_or_else(gone)?;
    let name = utf8_percent_encode(&file.name, ESCAPED_IN_NAMES);
    let disposition = format!("attachment; filename=\"{name}\"; filename*=UTF-8''{name}");
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, &disposition)];
    Ok((headers, file.bytes).into_response())
}
