//! `/translate_file` and `/download_file`.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use encoding_rs::{Encoding, UTF_8};
use neroli::{Format, Options};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::translate::run;
use crate::admission::Admitted;
use crate::parameters::missing;
use crate::refusal::Refusal;
use crate::{Server, languages};

const LONGEST_NAME: usize = 200;
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub async fn translate(
    State(server): State<Arc<Server>>,
    headers: HeaderMap,
    request: Admitted,
) -> Result<Response, Refusal> {
    let parameters = &request.parameters;
    let (name, bytes) = parameters.file.as_ref().ok_or_else(|| missing("file"))?;
    let (stem, extension) = name.rsplit(['/', '\\']).next().and_then(|name| name.rsplit_once('.')).unwrap_or_default();
    let format = Format::from_extension(extension).ok_or_else(|| Refusal::invalid("file format not supported"))?;
    let text = decode(bytes, parameters.text("encoding")?)?;
    let (mut results, _) = run(&server, parameters, vec![text], format, Options::new()).await?;

    let target = languages::parse(parameters.required("target")?)?;
    let name = format!("{}_{target}.{extension}", &stem[..stem.floor_char_boundary(LONGEST_NAME)]);
    let id = server.downloads.add(name, extension, results.swap_remove(0).text.into())?;
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let scheme = if header("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    let origin = header("host").map(|host| format!("{scheme}://{host}")).unwrap_or_default();
    Ok(request.reply(&json!({ "translatedFileUrl": format!("{origin}/download_file/{id}") })))
}

fn decode(bytes: &[u8], label: Option<&str>) -> Result<String, Refusal> {
    let named = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| Refusal::unsupported(label, " encoding"))
    };
    let (text, used, is_malformed) = label.map_or(Ok(UTF_8), named)?.decode(bytes);
    if is_malformed {
        let (line, name) = (1 + text.split('\u{FFFD}').next().unwrap_or_default().matches('\n').count(), used.name());
        return Err(Refusal::invalid(format!(
            "line {line} is not {name}; save the file as UTF-8, or give its encoding"
        )));
    }
    Ok(if bytes.starts_with("\u{FEFF}".as_bytes()) { format!("\u{FEFF}{text}") } else { text.into_owned() })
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
