//! Errors, in LibreTranslate's shape and, where it has them, its words.

use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use neroli_hub::DecodeError;
use serde_json::json;

#[derive(Clone, Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(message: impl Display) -> Self {
        Self(StatusCode::BAD_REQUEST, message.to_string())
    }

    pub fn invalid(cause: impl Display) -> Self {
        Self::bad(format!("Invalid request: {cause}"))
    }

    /// `what` is the client's, so only its start is repeated.
    pub fn unsupported(what: &str, kind: &str) -> Self {
        Self::bad(format!("{}{kind} is not supported", &what[..what.floor_char_boundary(64)]))
    }

    pub fn too_large(size: usize, limit: &str, most: usize) -> Self {
        Self(StatusCode::PAYLOAD_TOO_LARGE, format!("Invalid request: request ({size}) exceeds {limit} limit ({most})"))
    }

    pub fn busy() -> Self {
        Self(StatusCode::TOO_MANY_REQUESTS, "Slowdown: the queue is full; try again shortly".to_owned())
    }

    /// The cause may name the operator's files, so it goes to the log alone.
    pub fn internal(cause: impl Display) -> Self {
        log::error!("{cause}");
        Self(StatusCode::INTERNAL_SERVER_ERROR, "Cannot translate text: the server's log has the cause".to_owned())
    }
}

impl From<neroli::Error> for Refusal {
    fn from(error: neroli::Error) -> Self {
        match error {
            neroli::Error::Busy => Self::busy(),
            neroli::Error::Document { .. } | neroli::Error::Unreadable(_) | neroli::Error::Setting(_) => {
                Self::invalid(error)
            }
            neroli::Error::TooLarge(_) => Self(StatusCode::PAYLOAD_TOO_LARGE, format!("Invalid request: {error}")),
            _ => Self::internal(error),
        }
    }
}

impl From<neroli_hub::Error> for Refusal {
    fn from(error: neroli_hub::Error) -> Self {
        match error {
            neroli_hub::Error::Encoding(DecodeError { line, encoding, .. }) => {
                Self::invalid(format!("line {line} is not {encoding}; save the file as UTF-8, or give its encoding"))
            }
            neroli_hub::Error::TooManyParts { .. } => {
                Self(StatusCode::PAYLOAD_TOO_LARGE, format!("Invalid request: {error}"))
            }
            neroli_hub::Error::Model(error @ (neroli::Error::Unreadable(_) | neroli::Error::TooLarge(_))) => {
                error.into()
            }
            _ => Self::internal(error),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.0, Json(json!({ "error": self.1 }))).into_response();
        if self.0 == StatusCode::TOO_MANY_REQUESTS {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}
