//! Lets a request in: its place in the queue, its body within the limits, and its key.

use std::collections::HashSet;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::parameters::Parameters;
use crate::refusal::Refusal;
use crate::{Limits, Server};

/// The bodies of all unfinished requests, or two of the largest if that is more.
const QUEUE_BYTES: usize = 32 << 20;

pub struct Gate {
    limits: Limits,
    places: Arc<Semaphore>,
    bytes: Arc<Semaphore>,
    /// Hashes, so that the time of a comparison says nothing of a key.
    keys: HashSet<[u8; 32]>,
}

/// A request that holds its share of the queue until its reply is sent.
pub struct Admitted {
    pub parameters: Parameters,
    share: Share,
}

struct Share {
    _place: OwnedSemaphorePermit,
    bytes: OwnedSemaphorePermit,
}

struct Reply {
    json: String,
    _share: Share,
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        self.json.as_bytes()
    }
}

impl Admitted {
    pub fn reply(self, value: &Value) -> Response {
        let body = Bytes::from_owner(Reply { json: format!("{value}\n"), _share: self.share });
        ([(header::CONTENT_TYPE, "application/json")], body).into_response()
    }
}

impl FromRequest<Arc<Server>> for Admitted {
    type Rejection = Refusal;

    async fn from_request(request: Request, server: &Arc<Server>) -> Result<Self, Refusal> {
        let (gate, (head, mut body)) = (&server.gate, request.into_parts());
        let seconds = gate.limits.read_time.as_secs();
        let late = Refusal(
            StatusCode::REQUEST_TIMEOUT,
            format!("Invalid request: it exceeds the read time limit ({seconds} s)"),
        );
        let query = head.uri.query().unwrap_or_default();
        let read = timeout(gate.limits.read_time, gate.read(&mut body, query.len())).await.map_err(|_| late)?;
        let (bytes, share) = read.inspect_err(|_| {
            // Many clients read no reply until they have sent everything.
            if !head.headers.contains_key(header::EXPECT) {
                let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
                tokio::spawn(timeout(gate.limits.read_time, discard));
            }
        })?;
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let parameters = Parameters::read(header(header::CONTENT_TYPE).unwrap_or_default(), query, bytes).await?;
        let bearer = header(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        gate.check_key(|| Ok(parameters.text("api_key")?.or(bearer)))?;
        Ok(Self { parameters, share })
    }
}

impl Gate {
    pub fn new(limits: Limits, keys: &[String]) -> Self {
        Self {
            limits,
            places: Arc::new(Semaphore::new(limits.requests)),
            bytes: Arc::new(Semaphore::new(QUEUE_BYTES.max(2 * limits.body_bytes))),
            keys: keys.iter().map(|key| Sha256::digest(key).into()).collect(),
        }
    }

    pub fn needs_key(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn requests_in_flight(&self) -> usize {
        self.limits.requests - self.places.available_permits()
    }

    async fn read(&self, body: &mut Body, query_bytes: usize) -> Result<(Vec<u8>, Share), Refusal> {
        let check = |size: usize| match size > self.limits.body_bytes {
            true => Err(Refusal::too_large(size, "body size", self.limits.body_bytes)),
            false => Ok(()),
        };
        let reserve =
            |bytes: usize| Arc::clone(&self.bytes).try_acquire_many_owned(bytes as u32).map_err(|_| Refusal::busy());
        check(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?;
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| Refusal::busy())?;
        let (mut bytes, mut share) = (Vec::new(), Share { _place: place, bytes: reserve(query_bytes)? });
        while let Some(frame) = body.frame().await {
            let data = frame.map_err(|_| Refusal::invalid("the body is incomplete"))?.into_data().unwrap_or_default();
            check(bytes.len() + data.len())?;
            share.bytes.merge(reserve(data.len())?);
            bytes.extend_from_slice(&data);
        }
        Ok((bytes, share))
    }

    fn check_key<'a>(&self, given: impl FnOnce() -> Result<Option<&'a str>, Refusal>) -> Result<(), Refusal> {
        match self.needs_key().then(given).transpose()? {
            Some(None) => Err(Refusal::bad("Please contact the server operator to get an API key")),
            Some(Some(key)) if !self.keys.contains(&<[u8; 32]>::from(Sha256::digest(key))) => {
                Err(Refusal(StatusCode::FORBIDDEN, "Invalid API key".to_owned()))
            }
            _ => Ok(()),
        }
    }
}
