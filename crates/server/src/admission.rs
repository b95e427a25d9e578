//! Lets a request in: its body within the limits, its key, and its place in the queue.
//!
//! A key may come in the body. So a body that is not yet authorised is read on a budget of its own, and takes nothing
//! from requests that have shown a key.

use std::collections::HashSet;
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::Response;
use http_body_util::BodyExt;
use neroli::Priority;
use sha2::{Digest, Sha256};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::limits::Limits;
use crate::memory::{Claim, Tidier};
use crate::parameters::Parameters;
use crate::refusal::Refusal;
use crate::reply::Reply;

/// The bodies of all unfinished requests, or two of the largest if that is more. Unauthorised bodies have as much.
const QUEUE_BYTES: usize = 32 << 20;
/// This much of an unauthorised body needs no budget, so stalled strangers cannot shut out a short text with a key.
const FREE_BYTES: usize = 64 << 10;
/// About a tenth of a second's work.
const SMALL_BYTES: usize = 4 << 10;

pub struct Gate {
    limits: Limits,
    places: Arc<Semaphore>,
    bytes: Arc<Semaphore>,
    unauthorised_bytes: Arc<Semaphore>,
    /// Hashes, so that the time of a comparison says nothing of a key.
    keys: HashSet<[u8; 32]>,
    tidier: Tidier,
}

/// A request that holds its share of the queue until its reply is sent.
pub struct Admitted {
    pub parameters: Parameters,
    share: Share,
}

struct Share {
    /// An unauthorised request has none.
    place: Option<OwnedSemaphorePermit>,
    bytes: OwnedSemaphorePermit,
    claim: Claim,
}

impl Admitted {
    /// Large requests give way, so that one sentence never waits behind their batches. Each of `versions`, the
    /// translation and its alternatives, counts.
    pub fn priority(&self, versions: usize) -> Priority {
        if self.share.bytes.num_permits() * versions > SMALL_BYTES { Priority::Low } else { Priority::Normal }
    }

    pub fn reply(self, reply: Reply) -> Response {
        reply.send(self.share)
    }
}

impl<S: AsRef<Gate> + Send + Sync> FromRequest<Arc<S>> for Admitted {
    type Rejection = Refusal;

    async fn from_request(request: Request, server: &Arc<S>) -> Result<Self, Refusal> {
        let (gate, (head, mut body)) = (S::as_ref(server), request.into_parts());
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let bearer = header(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        let query = head.uri.query().unwrap_or_default();
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        let is_authorised =
            gate.check_key(bearer).is_ok() || pairs.any(|(name, key)| name == "api_key" && gate.knows(&key));

        let read = timeout(gate.limits.read_time, gate.read(&mut body, query.len(), is_authorised)).await;
        let (bytes, mut share) = read.map_err(|_| gate.late())?.inspect_err(|_| {
            // Many clients read no reply until they have sent everything.
            if !head.headers.contains_key(header::EXPECT) {
                let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
                tokio::spawn(timeout(gate.limits.read_time, discard));
            }
        })?;
        let size = bytes.len() + query.len();
        let parameters = Parameters::read(header(header::CONTENT_TYPE).unwrap_or_default(), query, bytes).await?;
        if gate.needs_key() {
            gate.check_key(parameters.text("api_key")?.or(bearer))?;
        }
        if share.place.is_none() {
            (share.place, share.bytes) = (Some(reserve(&gate.places, 1)?), reserve(&gate.bytes, size)?);
        }
        Ok(Self { parameters, share })
    }
}

impl Gate {
    pub fn new(limits: Limits, keys: &[String], tidier: Tidier) -> Self {
        let budget = || Arc::new(Semaphore::new(QUEUE_BYTES.max(2 * limits.body_bytes)));
        Self {
            limits,
            places: Arc::new(Semaphore::new(limits.requests)),
            bytes: budget(),
            unauthorised_bytes: budget(),
            keys: keys.iter().map(|key| Sha256::digest(key).into()).collect(),
            tidier,
        }
    }

    pub fn needs_key(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn requests_in_flight(&self) -> usize {
        self.limits.requests - self.places.available_permits()
    }

    async fn read(
        &self,
        body: &mut Body,
        query_bytes: usize,
        is_authorised: bool,
    ) -> Result<(Vec<u8>, Share), Refusal> {
        let check = |size: usize| {
            let most = self.limits.body_bytes;
            if size > most { Err(Refusal::too_large(size, "body size", most)) } else { Ok(()) }
        };
        check(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?;
        let (budget, free) = if is_authorised { (&self.bytes, 0) } else { (&self.unauthorised_bytes, FREE_BYTES) };
        let place = if is_authorised { Some(reserve(&self.places, 1)?) } else { None };
        let bytes = reserve(budget, query_bytes.saturating_sub(free))?;
        let (mut read, mut share) = (Vec::new(), Share { place, bytes, claim: self.tidier.claim() });
        while let Some(frame) = body.frame().await {
            let data = frame.map_err(|_| Refusal::invalid("the body is incomplete"))?.into_data().unwrap_or_default();
            check(read.len() + data.len())?;
            let needed = (query_bytes + read.len() + data.len()).saturating_sub(free);
            share.bytes.merge(reserve(budget, needed - share.bytes.num_permits())?);
            share.claim.add(data.len());
            read.extend_from_slice(&data);
        }
        Ok((read, share))
    }

    fn late(&self) -> Refusal {
        let seconds = self.limits.read_time.as_secs();
        Refusal(StatusCode::REQUEST_TIMEOUT, format!("Invalid request: it exceeds the read time limit ({seconds} s)"))
    }

    fn knows(&self, key: &str) -> bool {
        self.keys.contains(&<[u8; 32]>::from(Sha256::digest(key)))
    }

    fn check_key(&self, key: Option<&str>) -> Result<(), Refusal> {
        match key {
            _ if !self.needs_key() => Ok(()),
            Some(key) if self.knows(key) => Ok(()),
            Some(_) => Err(Refusal(StatusCode::FORBIDDEN, "Invalid API key".to_owned())),
            None => Err(Refusal::bad("Please contact the server operator to get an API key")),
        }
    }
}

fn reserve(budget: &Arc<Semaphore>, amount: usize) -> Result<OwnedSemaphorePermit, Refusal> {
    Arc::clone(budget).try_acquire_many_owned(amount as u32).map_err(|_| Refusal::busy())
}
