//! Errors, in LibreTranslate's words where it has them, and in the shape of either API.

use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use neroli_hub::DecodeError;
use serde_json::json;

pub const NO_KEY: &str = "Please contact the server operator to get an API key";

#[derive(Clone, Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(message: impl Display) -> Self {
        Self(StatusCode::BAD_REQUEST, message.to_string())
    }

    pub fn invalid(cause: impl Display) -> Self {
        Self::bad(format!("Invalid request: {cause}"))
    }

    pub fn unsupported(what: &str, kind: &str) -> Self {
        Self::bad(format!("{}{kind} is not supported", start_of(what)))
    }

    pub fn not_found(message: impl Display) -> Self {
        Self(StatusCode::NOT_FOUND, message.to_string())
    }

    pub fn unavailable(message: impl Display) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, message.to_string())
    }

    pub fn too_large(size: usize, limit: &str, most: usize) -> Self {
        Self(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("Invalid request: request ({size}) exceeds {limit} limit ({most})"),
        )
    }

    pub fn busy() -> Self {
        Self(
            StatusCode::TOO_MANY_REQUESTS,
            "Slowdown: the queue is full; try again shortly".to_owned(),
        )
    }

    /// The cause may name the operator's files, so it goes to the log alone.
    pub fn internal(cause: impl Display) -> Self {
        log::error!("{cause}");
        Self(
            StatusCode::INTERNAL_SERVER_ERROR,
            "Cannot translate text: the server's log has the cause".to_owned(),
        )
    }

    pub fn for_deepl(self) -> Response {
        let status = if self.1 == NO_KEY {
            StatusCode::FORBIDDEN
        } else {
            self.0
        };
        respond(status, "message", &self.1)
    }
}

/// As much of a client's value as a message repeats.
pub fn start_of(value: &str) -> &str {
    &value[..value.floor_char_boundary(64)]
}

impl From<neroli::Error> for Refusal {
    fn from(error: neroli::Error) -> Self {
        match error {
            neroli::Error::Busy => Self::busy(),
            neroli::Error::Document { .. }
            | neroli::Error::Unreadable(_)
            | neroli::Error::Setting(_) => Self::invalid(error),
            neroli::Error::TooLarge(_) => Self(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("Invalid request: {error}"),
            ),
            _ => Self::internal(error),
        }
    }
}

impl From<neroli_hub::Error> for Refusal {
    fn from(error: neroli_hub::Error) -> Self {
        match error {
            neroli_hub::Error::Encoding(DecodeError { line, encoding, .. }) => {
                Self::invalid(format!(
                    "line {line} is not {encoding}; save the file as UTF-8, or give its encoding"
                ))
            }
            neroli_hub::Error::TooManyParts { .. } => Self(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("Invalid request: {error}"),
            ),
            neroli_hub::Error::Model(
                error @ (neroli::Error::Unreadable(_) | neroli::Error::TooLarge(_)),
            ) => error.into(),
            _ => Self::internal(error),
        }
    }
}

impl IntoResponse for Refusal {
    /// The response carries the refusal, so that DeepL's routes can give it their own shape.
    fn into_response(self) -> Response {
        let mut response = respond(self.0, "error", &self.1);
        response.extensions_mut().insert(self);
        response
    }
}

fn respond(status: StatusCode, member: &str, message: &str) -> Response {
    let mut response = (status, Json(json!({ member: message }))).into_response();
    if status == StatusCode::TOO_MANY_REQUESTS {
        response
            .headers_mut()
            .insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
    }
    response
}
