//! Lets a request in: its body within the limits, its key, and its place in the queue.
//!
//! A key may come in the body. So a body that is not yet authorised is read on a budget of its own, and takes nothing
//! from requests that have shown a key.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::Response;
use http_body_util::BodyExt;
use neroli::Priority;
use tokio::time::timeout;

use crate::keys::{Caller, Keys, Owner};
use crate::limits::Limits;
use crate::memory::{Claim, Tidier};
use crate::parameters::Parameters;
use crate::refusal::{NO_KEY, Refusal};
use crate::reply::Reply;
use crate::shares::{Budget, Portion};
use crate::visitors::Visitor;

/// The bodies of all unfinished requests, or two of the largest if that is more. Unauthorised bodies have as much.
const QUEUE_BYTES: usize = 32 << 20;
/// The longest query string that the HTTP parser takes. It counts with the body.
const QUERY_BYTES: usize = 64 << 10;
/// This much of an unauthorised body needs no budget, so stalled strangers cannot shut out a short text with a key.
const FREE_BYTES: usize = 64 << 10;
/// About a tenth of a second's work.
const SMALL_BYTES: usize = 4 << 10;
/// LibreTranslate's name for a key, and DeepL's.
const KEY_PARAMETERS: [&str; 2] = ["api_key", "auth_key"];

pub struct Gate {
    limits: Limits,
    places: Arc<Budget>,
    bytes: Arc<Budget>,
    unauthorised_bytes: Arc<Budget>,
    pub keys: Arc<Keys>,
    tidier: Tidier,
}

/// A request that holds its share of the queue until its reply is sent.
pub struct Admitted {
    pub parameters: Parameters,
    pub caller: Caller,
    pub visitor: Visitor,
    share: Share,
}

struct Share {
    /// An unauthorised request has none.
    place: Option<Portion>,
    bytes: Portion,
    claim: Claim,
}

impl Admitted {
    /// Large requests give way, so that one sentence never waits behind their batches. Each of `versions`, the
    /// translation and its alternatives, counts.
    pub fn priority(&self, versions: usize) -> Priority {
        if self.share.bytes.amount() * versions > SMALL_BYTES {
            Priority::Low
        } else {
            Priority::Normal
        }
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
        let visitor = head
            .extensions
            .get::<Visitor>()
            .cloned()
            .unwrap_or(Visitor::OtherOrigin);
        let query = head.uri.query().unwrap_or_default();
        let shown = keys_in_head(&head.uri, &head.headers);
        let early_caller = shown
            .iter()
            .find_map(|key| gate.keys.caller(Some(key)))
            .or_else(|| gate.keys.caller(None));
        let early_owner = early_caller.map(|caller| caller.owner);

        let read = timeout(
            gate.limits.read_time,
            gate.read(&mut body, query.len(), early_owner.as_ref()),
        )
        .await;
        let (bytes, mut share) = read
            .map_err(|_| gate.late())?
            .inspect_err(|_| gate.discard(&head.headers, body))?;
        let size = bytes.len() + query.len();
        let parameters = Parameters::read(
            header(header::CONTENT_TYPE).unwrap_or_default(),
            query,
            bytes,
        )
        .await?;
        let caller = gate.identify(&parameters, key_in_header(&head.headers))?;
        if early_owner.as_ref() != Some(&caller.owner) {
            share.place = Some(gate.places.take(&caller.owner, 1)?);
            share.bytes = gate.bytes.take(&caller.owner, size)?;
        }
        Ok(Self {
            parameters,
            caller,
            visitor,
            share,
        })
    }
}

impl Gate {
    pub fn new(limits: Limits, tidier: Tidier) -> Self {
        let keys = Arc::new(Keys::default());
        let bytes = QUEUE_BYTES.max(2 * (limits.body_bytes + QUERY_BYTES));
        Self {
            limits,
            places: Budget::new(limits.requests, Arc::clone(&keys)),
            bytes: Budget::new(bytes, Arc::clone(&keys)),
            // With no keys to tell them apart, these bodies have one owner.
            unauthorised_bytes: Budget::new(bytes, Arc::default()),
            keys,
            tidier,
        }
    }

    pub fn requests_in_flight(&self) -> usize {
        self.places.in_use()
    }

    /// For the body of a request that is refused: many clients read no reply until they have sent everything.
    pub fn discard(&self, headers: &HeaderMap, mut body: Body) {
        if !headers.contains_key(header::EXPECT) {
            let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
            tokio::spawn(timeout(self.limits.read_time, discard));
        }
    }

    /// There is an `owner` if the request has shown a key already, or needs none.
    async fn read(
        &self,
        body: &mut Body,
        query_bytes: usize,
        owner: Option<&Owner>,
    ) -> Result<(Vec<u8>, Share), Refusal> {
        let check = |size: usize| {
            let most = self.limits.body_bytes;
            if size > most {
                Err(Refusal::too_large(size, "body size", most))
            } else {
                Ok(())
            }
        };
        check(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?;
        let (place, mut bytes, free) = match owner {
            Some(owner) => (
                Some(self.places.take(owner, 1)?),
                self.bytes.take(owner, 0)?,
                0,
            ),
            None => (
                None,
                self.unauthorised_bytes.take(&Owner::default(), 0)?,
                FREE_BYTES,
            ),
        };
        bytes.grow_to(query_bytes.saturating_sub(free))?;
        let (mut read, mut share) = (
            Vec::new(),
            Share {
                place,
                bytes,
                claim: self.tidier.claim(),
            },
        );
        while let Some(frame) = body.frame().await {
            let data = frame
                .map_err(|_| Refusal::invalid("the body is incomplete"))?
                .into_data()
                .unwrap_or_default();
            check(read.len() + data.len())?;
            let needed = (query_bytes + read.len() + data.len()).saturating_sub(free);
            share.bytes.grow_to(needed)?;
            share.claim.add(data.len());
            read.extend_from_slice(&data);
        }
        Ok((read, share))
    }

    fn late(&self) -> Refusal {
        let seconds = self.limits.read_time.as_secs();
        Refusal(
            StatusCode::REQUEST_TIMEOUT,
            format!("Invalid request: it exceeds the read time limit ({seconds} s)"),
        )
    }

    fn identify<'a>(
        &self,
        parameters: &'a Parameters,
        mut key: Option<&'a str>,
    ) -> Result<Caller, Refusal> {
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

/// The keys that a request shows before its body: those in the query string, and then the header's.
pub fn keys_in_head(uri: &Uri, headers: &HeaderMap) -> Vec<String> {
    let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    let in_query = pairs.filter(|(name, key)| KEY_PARAMETERS.contains(&&**name) && !key.is_empty());
    let mut keys: Vec<String> = in_query.map(|(_, key)| key.into_owned()).collect();
    keys.extend(key_in_header(headers).map(str::to_owned));
    keys
}

fn key_in_header(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?
        .split_once(' ')?;
    ["Bearer", "DeepL-Auth-Key"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(scheme))
        .then_some(key)
}
