//! Files that are being translated, and those that wait in memory for their clients.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use neroli::Progress;
use neroli_hub::Detection;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::sync::{oneshot, watch};

use crate::keys::Owner;
use crate::lock;
use crate::refusal::Refusal;
use crate::shares::{Holding, choose_evicted};

const KEPT_FOR: Duration = Duration::from_secs(30 * 60);
const MOST_BYTES: usize = 64 << 20;
const MOST_FILES: usize = 4096;
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// The finished ones are in the order in which they finished.
#[derive(Default)]
pub struct Documents(Mutex<Vec<Document>>);

/// What finds a document. Nobody can guess it, and neither API finds the other's.
#[derive(Clone, PartialEq, Eq)]
pub enum Ticket {
    DeepL { id: String, document_key: String },
    LibreTranslate { id: String },
}

struct Document {
    ticket: Ticket,
    owner: Owner,
    finished: Option<Instant>,
    state: watch::Sender<State>,
    /// Its work ends when this is dropped.
    _wanted: oneshot::Sender<()>,
}

/// A document that was found by its ticket.
pub struct Found {
    state: watch::Receiver<State>,
}

#[derive(Clone)]
pub enum State {
    Running(Progress),
    Done(Arc<Translated>),
    Failed(Refusal),
}

pub struct Translated {
    pub name: String,
    pub bytes: Bytes,
    pub characters: usize,
    pub is_changed: bool,
    pub detected: Option<Detection>,
    pub warnings: Vec<String>,
    /// In JSON, and empty unless they were asked for.
    pub repairs: String,
    /// Its sentences in XLIFF, if they were asked for.
    pub bilingual: Option<Bytes>,
}

impl Documents {
    /// It stays until it is [finished](Self::finish). Its progress goes to the sender, and the receiver hears if it is removed.
    pub fn start(
        &self,
        ticket: Ticket,
        owner: Owner,
    ) -> (watch::Sender<State>, oneshot::Receiver<()>) {
        let (_wanted, removed) = oneshot::channel();
        let state = watch::Sender::new(State::Running(Progress::default()));
        lock(&self.0).push(Document {
            ticket,
            owner,
            finished: None,
            state: state.clone(),
            _wanted,
        });
        (state, removed)
    }

    /// Forgets a document, finished or not.
    pub fn remove(&self, ticket: &Ticket) {
        lock(&self.0).retain(|document| document.ticket != *ticket);
    }

    pub fn finish(&self, ticket: &Ticket, result: Result<Arc<Translated>, Refusal>, now: Instant) {
        let mut documents = lock(&self.0);
        let Some(position) = documents
            .iter()
            .position(|document| document.ticket == *ticket)
        else {
            return;
        };
        let mut document = documents.remove(position);
        document.finished = Some(now);
        document
            .state
            .send_replace(result.map_or_else(State::Failed, State::Done));
        documents.push(document);
        drop_expired(&mut documents, now);
        make_room(&mut documents, MOST_BYTES, |document| {
            document.state.borrow().size()
        });
        make_room(&mut documents, MOST_FILES, |_| 1);
    }

    /// Another key's document gets the same answer as one that does not exist.
    pub fn find(
        &self,
        ticket: &Ticket,
        may_read: impl Fn(&Owner) -> bool,
        now: Instant,
    ) -> Result<Found, Refusal> {
        let mut documents = lock(&self.0);
        drop_expired(&mut documents, now);
        match documents.iter().find(|document| document.ticket == *ticket) {
            Some(document) if may_read(&document.owner) => Ok(Found {
                state: document.state.subscribe(),
            }),
            _ => Err(Refusal::not_found(
                "There is no such file, or it has expired",
            )),
        }
    }
}

fn drop_expired(documents: &mut Vec<Document>, now: Instant) {
    documents.retain(|document| {
        document
            .finished
            .is_none_or(|finished| now.duration_since(finished) < KEPT_FOR)
    });
}

/// Only finished documents count, and each key keeps its latest.
fn make_room(documents: &mut Vec<Document>, limit: usize, size: impl Fn(&Document) -> usize) {
    let finished: Vec<usize> = (0..documents.len())
        .filter(|&at| documents[at].finished.is_some())
        .collect();
    let mut owners_seen = HashSet::new();
    let mut holdings = Vec::new();
    for document in finished.iter().rev().map(|&at| &documents[at]) {
        let is_latest = owners_seen.insert(&document.owner);
        holdings.push(Holding {
            owner: &document.owner,
            size: size(document),
            must_stay: is_latest,
        });
    }
    holdings.reverse();
    for evicted in choose_evicted(&holdings, limit).into_iter().rev() {
        documents.remove(finished[evicted]);
    }
}

impl Found {
    /// Its state once it is finished, or after `patience` if that comes first.
    pub async fn state(mut self, patience: Duration) -> State {
        let finished = self
            .state
            .wait_for(|state| !matches!(state, State::Running(_)));
        drop(tokio::time::timeout(patience, finished).await);
        self.state.borrow().clone()
    }

    /// Always as an attachment, so that a translated page never runs on this server's origin.
    pub fn download(self, is_bilingual: bool) -> Result<Response, Refusal> {
        let file = match self.state.borrow().clone() {
            State::Running(_) => {
                return Err(Refusal::unavailable("The file is still being translated"));
            }
            State::Done(file) => file,
            State::Failed(refusal) => return Err(refusal),
        };
        let (name, bytes) = match (is_bilingual, &file.bilingual) {
            (false, _) => (file.name.clone(), &file.bytes),
            (true, Some(bytes)) => (format!("{}.xlf", file.name), bytes),
            (true, None) => {
                return Err(Refusal::not_found(
                    "The file was sent without bilingual=true",
                ));
            }
        };
        let name = utf8_percent_encode(&name, ESCAPED_IN_NAMES);
        let disposition = format!("attachment; filename=\"{name}\"; filename*=UTF-8''{name}");
        let headers = [
            (header::CONTENT_TYPE, "application/octet-stream"),
            (header::CONTENT_DISPOSITION, &disposition),
        ];
        Ok((headers, bytes.clone()).into_response())
    }
}

impl State {
    fn size(&self) -> usize {
        match self {
            Self::Done(file) => {
                file.bytes.len()
                    + file.repairs.len()
                    + file.bilingual.as_ref().map_or(0, Bytes::len)
            }
            Self::Running(_) | Self::Failed(_) => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start(documents: &Documents, owner: &str, number: usize) -> Ticket {
        let ticket = Ticket::LibreTranslate {
            id: format!("{owner}{number}"),
        };
        documents.start(ticket.clone(), owner.into());
        ticket
    }

    fn finish(documents: &Documents, ticket: &Ticket, now: Instant) {
        documents.finish(
            ticket,
            Err(Refusal::bad("its content does not matter")),
            now,
        );
    }

    #[test]
    fn its_time_runs_from_when_it_is_finished() {
        let (documents, uploaded) = (Documents::default(), Instant::now());
        let ticket = start(&documents, "a", 0);
        let is_there = |now| documents.find(&ticket, |_| true, now).is_ok();
        let finished = uploaded + 2 * KEPT_FOR;
        assert!(is_there(finished));
        finish(&documents, &ticket, finished);
        assert!(is_there(finished + KEPT_FOR - Duration::from_secs(1)));
        assert!(!is_there(finished + KEPT_FOR));
    }

    #[test]
    fn too_many_files_cost_their_owner_those_that_finished_first() {
        let (documents, now) = (Documents::default(), Instant::now());
        let modest = [start(&documents, "a", 0), start(&documents, "a", 1)];
        let slow = start(&documents, "b", MOST_FILES);
        let many: Vec<Ticket> = (0..MOST_FILES)
            .map(|number| start(&documents, "b", number))
            .collect();
        for ticket in modest.iter().chain(&many).chain([&slow]) {
            finish(&documents, ticket, now);
        }
        let is_there = |ticket: &Ticket| documents.find(ticket, |_| true, now).is_ok();
        assert!(modest.iter().all(is_there) && is_there(&slow));
        assert_eq!(many.iter().position(is_there), Some(3));
    }
}
