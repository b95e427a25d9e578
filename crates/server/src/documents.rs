//! Files that are being translated, and those that wait in memory for their clients.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use neroli::Progress;
use neroli_hub::Detection;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::sync::watch;

use crate::lock;
use crate::refusal::Refusal;

const KEPT_FOR: Duration = Duration::from_secs(30 * 60);
const MOST_BYTES: usize = 64 << 20;
const MOST_FILES: usize = 4096;
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

#[derive(Default)]
pub struct Documents(Mutex<VecDeque<Document>>);

struct Document {
    /// Nobody can guess it.
    id: String,
    made: Instant,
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
}

impl Documents {
    pub fn add(&self, id: String, state: watch::Receiver<State>) {
        lock(&self.0).push_back(Document { id, made: Instant::now(), state });
        self.make_room();
    }

    /// The oldest finished files go, but never the last one.
    pub fn make_room(&self) {
        let mut documents = lock(&self.0);
        let sizes: Vec<Option<usize>> = documents.iter().map(|document| document.state.borrow().size()).collect();
        let (mut held, mut count) = (sizes.iter().flatten().sum::<usize>(), sizes.iter().flatten().count());
        let mut sizes = sizes.into_iter();
        documents.retain(|document| {
            let Some(size) = sizes.next().flatten() else { return true };
            let goes = document.made.elapsed() >= KEPT_FOR || (count > 1 && (held > MOST_BYTES || count > MOST_FILES));
            if goes {
                (held, count) = (held - size, count - 1);
            }
            !goes
        });
    }

    /// Its state once it is finished, or after `patience` if that comes first.
    pub async fn state(&self, id: &str, patience: Duration) -> Result<State, Refusal> {
        self.make_room();
        let found = lock(&self.0).iter().find(|document| document.id == id).map(|document| document.state.clone());
        let mut state = found.ok_or_else(|| Refusal::not_found("There is no such file, or it has expired"))?;
        drop(tokio::time::timeout(patience, state.wait_for(|state| state.size().is_some())).await);
        Ok(state.borrow().clone())
    }

    /// Always as an attachment, so that a translated page never runs on this server's origin.
    pub async fn download(&self, id: &str) -> Result<Response, Refusal> {
        let file = match self.state(id, Duration::ZERO).await? {
            State::Running(_) => return Err(Refusal::unavailable("The file is still being translated")),
            State::Done(file) => file,
            State::Failed(refusal) => return Err(refusal),
        };
        let name = utf8_percent_encode(&file.name, ESCAPED_IN_NAMES);
        let disposition = format!("attachment; filename=\"{name}\"; filename*=UTF-8''{name}");
        let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, &disposition)];
        Ok((headers, file.bytes.clone()).into_response())
    }
}

impl State {
    /// `None` while it runs.
    fn size(&self) -> Option<usize> {
        match self {
            Self::Running(_) => None,
            Self::Done(file) => Some(file.bytes.len() + file.repairs.len()),
            Self::Failed(_) => Some(0),
        }
    }
}
