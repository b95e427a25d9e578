//! A translation that is under way.

use std::mem::take;
use std::pin::Pin;
use std::task::{Context, Poll};

use neroli::{Handle, Progress, Response};

use super::plan::Plan;
use crate::Detection;

/// A submitted file or text. Wait on it, or `.await` it on any runtime. Dropping it cancels the work.
///
/// `T` is its result: a [`Response`] for a text, and a [`TranslatedFile`](neroli::TranslatedFile) for a file.
#[derive(Debug)]
#[must_use = "dropping a job cancels it"]
pub struct Job<T = Response> {
    state: State<T>,
    plan: Plan,
}

#[derive(Debug)]
enum State<T> {
    /// A text is being translated. If it came from a file, its response is turned into a file again.
    Text(Handle<Response>),
    Package(Handle<T>),
    /// It needed no translation.
    Finished(Box<T>),
}

impl<T: From<Response>> Job<T> {
    pub(super) fn of_text(handle: Handle<Response>, plan: Plan) -> Self {
        Self {
            state: State::Text(handle),
            plan,
        }
    }

    pub(super) fn of_package(handle: Handle<T>, plan: Plan) -> Self {
        Self {
            state: State::Package(handle),
            plan,
        }
    }

    pub(super) fn finished(response: T, plan: Plan) -> Self {
        Self {
            state: State::Finished(Box::new(response)),
            plan,
        }
    }

    /// The source language, if it was detected or guessed.
    pub fn detected(&self) -> Option<&Detection> {
        self.plan.detected()
    }

    /// Whether the text needed no translation: it has no words, or is in the target language already.
    pub fn is_unchanged(&self) -> bool {
        matches!(self.state, State::Finished(_))
    }

    /// Blocks until the result is there.
    pub fn wait(self) -> neroli::Result<T> {
        match self.state {
            State::Text(handle) => handle.wait().map(T::from),
            State::Package(handle) => handle.wait(),
            State::Finished(response) => Ok(*response),
        }
    }

    /// Blocks until the result is there, but for no longer than `timeout`, and says whether it is.
    pub fn wait_for(&self, timeout: std::time::Duration) -> bool {
        match &self.state {
            State::Text(handle) => handle.wait_for(timeout),
            State::Package(handle) => handle.wait_for(timeout),
            State::Finished(_) => true,
        }
    }

    /// How far the work has come.
    pub fn progress(&self) -> Progress {
        match &self.state {
            State::Text(handle) => handle.progress(),
            State::Package(handle) => handle.progress(),
            State::Finished(_) => Progress::default(),
        }
    }
}

impl<T: From<Response> + Default> Future for Job<T> {
    type Output = neroli::Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        match &mut self.state {
            State::Text(handle) => Pin::new(handle).poll(context).map_ok(T::from),
            State::Package(handle) => Pin::new(handle).poll(context),
            State::Finished(response) => Poll::Ready(Ok(take(&mut **response))),
        }
    }
}
