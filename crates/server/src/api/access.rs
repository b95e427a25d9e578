//! Which routes a visitor may call, and what browsers are told of that.

use axum::http::{HeaderMap, HeaderName, HeaderValue};

use crate::Server;
use crate::glossaries::STORED_GLOSSARIES;
use crate::refusal::Refusal;
use crate::visitors::Visitor;

const OPEN_HEADERS: &[(&str, &str)] = &[
    ("access-control-allow-origin", "*"),
    ("access-control-allow-methods", "GET, POST"),
    (
        "access-control-allow-headers",
        "Authorization, Content-Type",
    ),
    ("access-control-max-age", "86400"),
];
const PRIVATE_HEADERS: &[(&str, &str)] = &[("cross-origin-resource-policy", "same-origin")];
const COMMON_HEADERS: &[(&str, &str)] = &[
    (
        "content-security-policy",
        "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
];

#[derive(Clone, Copy)]
pub enum Access {
    /// It gives away nothing, or demands a key.
    Open,
    /// No key protects the thing that is named here, so it is for the server's own clients.
    Private(&'static str),
}

impl Access {
    pub fn of_path(server: &Server, path: &str) -> Self {
        if path == "/metrics" {
            Self::Private("the metrics")
        } else if server.gate.keys.are_needed() {
            Self::Open
        } else if path == "/v2/usage" {
            Self::Private("the usage of a server without API keys")
        } else if path.starts_with("/v2/glossaries") || path.starts_with("/v3/glossaries") {
            Self::Private(STORED_GLOSSARIES)
        } else {
            Self::Open
        }
    }

    pub fn check(self, server: &Server, visitor: &Visitor) -> Result<(), Refusal> {
        let demands_known_host = server.visitors.is_on_loopback() && !server.gate.keys.are_needed();
        if demands_known_host && matches!(visitor, Visitor::UnknownHost(_)) {
            return visitor.check_may_use("this server");
        }
        match self {
            Self::Open => Ok(()),
            Self::Private(what) => visitor.check_may_use(what),
        }
    }

    pub fn add_headers(self, headers: &mut HeaderMap) {
        let own = match self {
            Self::Open => OPEN_HEADERS,
            Self::Private(_) => PRIVATE_HEADERS,
        };
        for (name, value) in own.iter().chain(COMMON_HEADERS) {
            headers.insert(
                HeaderName::from_static(name),
                HeaderValue::from_static(value),
            );
        }
    }
}
