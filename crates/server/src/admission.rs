//! Lets a request in: its body within the limits, its key, and its place in the queue.
//!
//! A key may come in the body. So a body that is not yet authorised is read on a budget of its own, and takes nothing
//! from requests that have shown a key.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::Response;
use http_body_util::BodyExt;
use neroli::Priority;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::keys::{Caller, Keys};
use crate::limits::Limits;
use crate::memory::{Claim, Tidier};
use crate::parameters::Parameters;
use crate::refusal::{NO_KEY, Refusal};
use crate::reply::Reply;

/// The bodies of all unfinished requests, or two of the largest if that is more. Unauthorised bodies have as much.
const QUEUE_BYTES: usize = 32 << 20;
/// This much of an unauthorised body needs no budget, so stalled strangers cannot shut out a short text with a key.
const FREE_BYTES: usize = 64 << 10;
/// About a tenth of a second's work.
const SMALL_BYTES: usize = 4 << 10;
/// LibreTranslate's name for a key, and DeepL's.
const KEY_PARAMETERS: [&str; 2] = ["api_key", "auth_key"];

pub struct Gate {
    limits: Limits,
    places: Arc<Semaphore>,
    bytes: Arc<Semaphore>,
    unauthorised_bytes: Arc<Semaphore>,
    pub keys: Keys,
    tidier: Tidier,
}

/// A request that holds its share of the queue until its reply is sent.
pub struct Admitted {
    pub parameters: Parameters,
    pub caller: Caller,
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
        let header_key = header(header::AUTHORIZATION).and_then(key_in_header);
        let query = head.uri.query().unwrap_or_default();
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        let lets_in = |key: Option<&str>| gate.keys.caller(key).is_some();
        let is_authorised =
            lets_in(header_key) || pairs.any(|(name, key)| KEY_PARAMETERS.contains(&&*name) && lets_in(Some(&key)));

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
        let caller = gate.identify(&parameters, header_key)?;
        if share.place.is_none() {
            (share.place, share.bytes) = (Some(reserve(&gate.places, 1)?), reserve(&gate.bytes, size)?);
        }
        Ok(Self { parameters, caller, share })
    }
}

impl Gate {
    pub fn new(limits: Limits, tidier: Tidier) -> Self {
        let budget = || Arc::new(Semaphore::new(QUEUE_BYTES.max(2 * limits.body_bytes)));
        Self {
            limits,
            places: Arc::new(Semaphore::new(limits.requests)),
            bytes: budget(),
            unauthorised_bytes: budget(),
            keys: Keys::default(),
            tidier,
        }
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

    fn identify<'a>(&self, parameters: &'a Parameters, mut key: Option<&'a str>) -> Result<Caller, Refusal> {
        if self.keys.are_needed() {
            for name in KEY_PARAMETERS {
                key = parameters.text(name)?.or(key);
            }
        }
        self.keys.caller(key).ok_or_else(|| match key {
            Some(_) => Refusal(StatusCode::FORBIDDEN, "Invalid API key".to_owned()),
            None => Refusal::bad(NO_KEY),
        })
    }
}

fn key_in_header(authorization: &str) -> Option<&str> {
    let (scheme, key) = authorization.split_once(' ')?;
    ["Bearer", "DeepL-Auth-Key"].iter().any(|known| known.eq_ignore_ascii_case(scheme)).then_some(key)
}

fn reserve(budget: &Arc<Semaphore>, amount: usize) -> Result<OwnedSemaphorePermit, Refusal> {
    Arc::clone(budget).try_acquire_many_owned(amount as u32).map_err(|_| Refusal::busy())
}
