//! The service: requests in, responses out. It pairs a pipeline with the scheduler, and its results with a handle.

mod builder;
mod handle;
mod inbox;
mod submit;

use neroli_scheduler::{Busy, Scheduler, WhenFull};

pub use self::builder::ServiceBuilder;
pub use self::handle::{Handle, Ticket, Translations};
use self::submit::Submission;
use crate::{Error, Options, Response, Result, Route, Stats, Translatable, pipeline};

/// Translates requests from any number of threads, batching their sentences together.
///
/// Dropping it finishes the queued requests and joins its workers.
///
/// ```
/// use neroli::{Model, Options, Service};
/// # let model = Model::open(&neroli_testkit::small_model_folder())?;
///
/// let service = Service::builder().workers(2).build()?;
/// for response in service.translate_many(&model, ["Good morning.", "Good night."], &Options::new()) {
///     println!("{}", response?.target);
/// }
/// assert_eq!(service.stats().completed, 2);
/// # Ok::<(), neroli::Error>(())
/// ```
pub struct Service {
    scheduler: Scheduler,
}

impl Service {
    /// A service with a worker for each core, and a cache.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts from the settings of [`Service::new`].
    pub fn builder() -> ServiceBuilder {
        ServiceBuilder::default()
    }

    /// Submits `text`. This returns at once, unless the queue is full: then it waits for room.
    pub fn translate(
        &self,
        route: impl Into<Route>,
        text: impl Into<String>,
        options: &Options,
    ) -> Handle {
        admitted(self.submit_text(route.into(), text.into(), options, WhenFull::Wait))
    }

    /// Submits `text`, or fails with [`Error::Busy`] if the queue is full. This never blocks.
    pub fn try_translate(
        &self,
        route: impl Into<Route>,
        text: impl Into<String>,
        options: &Options,
    ) -> Result<Handle> {
        self.submit_text(route.into(), text.into(), options, WhenFull::Refuse)
            .map_err(|Busy| Error::Busy)
    }

    /// Submits `text` as [`translate`](Self::translate) does, and calls `callback` exactly once with the result.
    ///
    /// The callback runs on the thread that finishes or cancels the request, so it should be quick. It may submit
    /// more requests, which are always admitted, but not wait for them. If it panics, nothing else is affected.
    pub fn translate_then(
        &self,
        route: impl Into<Route>,
        text: impl Into<String>,
        options: &Options,
        callback: impl FnOnce(Result<Response>) + Send + 'static,
    ) -> Ticket {
        let text = text.into();
        let submission = Submission::new(&self.scheduler, options, text.len(), WhenFull::Wait);
        let start =
            |dispatcher| pipeline::translate_text(dispatcher, route.into(), text, options.clone());
        admitted(submission.with_callback(start, callback))
    }

    /// Submits a file's bytes, as [`translate`](Self::translate) does a text. Alternatives, alignments and quality
    /// scores have no place in the result: translate a text for those.
    ///
    /// Office documents and books are known by their content. Any other file is text in the format of `options`, in
    /// UTF-8 or with a byte-order mark. A kind that is not read, such as a picture, is [`Error::Unreadable`].
    #[cfg(feature = "files")]
    pub fn translate_file(
        &self,
        route: impl Into<Route>,
        bytes: impl Into<Vec<u8>>,
        options: &Options,
    ) -> Handle<crate::TranslatedFile> {
        let bytes = bytes.into();
        let submission = Submission::new(&self.scheduler, options, bytes.len(), WhenFull::Wait);
        admitted(submission.with_handle(|dispatcher| {
            pipeline::translate_file(dispatcher, route.into(), bytes, options.clone())
        }))
    }

    /// Submits `segments` as one request, and streams their translations. This returns at once, unless the queue is
    /// full.
    ///
    /// They may be [`Segment`](crate::Segment)s that you build, for which [`Options::format`] does not count. Or they
    /// come from a document that `neroli-formats` parsed with the format and the [`hints`](Options::hints) of
    /// `options`. That way only some passages of a file need be translated, such as the changed ones.
    pub fn translate_segments<S: Translatable>(
        &self,
        route: impl Into<Route>,
        segments: impl IntoIterator<Item = S>,
        options: &Options,
    ) -> Translations<S::Translation> {
        let segments: Vec<_> = segments.into_iter().map(S::enter).collect();
        let bytes = segments
            .iter()
            .map(|(segment, _)| segment.text().len())
            .sum();
        let submission = Submission::new(&self.scheduler, options, bytes, WhenFull::Wait);
        admitted(submission.with_stream(|dispatcher, inbox| {
            let deliver = move |translation| inbox.push(Ok(translation));
            pipeline::translate_segments::<S>(
                dispatcher,
                route.into(),
                segments,
                options.clone(),
                deliver,
            )
        }))
    }

    /// Submits `texts` as one request, and streams their responses. A text that is not valid in its format has an
    /// error in its place. This returns at once, unless the queue is full.
    ///
    /// However many texts there are, other requests get their turns as if there were one.
    pub fn translate_each(
        &self,
        route: impl Into<Route>,
        texts: impl IntoIterator<Item = impl Into<String>>,
        options: &Options,
    ) -> Translations<Response> {
        let texts = texts.into_iter().map(Into::into).collect();
        admitted(self.submit_texts(route.into(), texts, options, WhenFull::Wait))
    }

    /// As [`translate_each`](Self::translate_each), but fails with [`Error::Busy`] if the queue is full.
    pub fn try_translate_each(
        &self,
        route: impl Into<Route>,
        texts: impl IntoIterator<Item = impl Into<String>>,
        options: &Options,
    ) -> Result<Translations<Response>> {
        let texts = texts.into_iter().map(Into::into).collect();
        self.submit_texts(route.into(), texts, options, WhenFull::Refuse)
            .map_err(|Busy| Error::Busy)
    }

    /// Submits each of `texts` as a request, and waits for their results, which come in the same order.
    pub fn translate_many(
        &self,
        route: impl Into<Route>,
        texts: impl IntoIterator<Item = impl Into<String>>,
        options: &Options,
    ) -> Vec<Result<Response>> {
        let route = route.into();
        let handles: Vec<Handle> = texts
            .into_iter()
            .map(|text| self.translate(&route, text, options))
            .collect();
        handles.into_iter().map(Handle::wait).collect()
    }

    /// In a service without workers, does a few milliseconds of queued work, and says whether there was any.
    ///
    /// Waiting on a [`Handle`] does this by itself. Call it from an event loop, or to make callbacks run.
    pub fn work(&self) -> bool {
        self.scheduler.work()
    }

    /// The number of worker threads.
    pub fn workers(&self) -> usize {
        self.scheduler.threads()
    }

    /// Totals since the service started.
    pub fn stats(&self) -> Stats {
        self.scheduler.stats()
    }

    fn submit_text(
        &self,
        route: Route,
        text: String,
        options: &Options,
        when_full: WhenFull,
    ) -> Result<Handle, Busy> {
        let submission = Submission::new(&self.scheduler, options, text.len(), when_full);
        submission.with_handle(|dispatcher| {
            pipeline::translate_text(dispatcher, route, text, options.clone())
        })
    }

    fn submit_texts(
        &self,
        route: Route,
        texts: Vec<String>,
        options: &Options,
        when_full: WhenFull,
    ) -> Result<Translations<Response>, Busy> {
        let bytes = texts.iter().map(String::len).sum();
        let submission = Submission::new(&self.scheduler, options, bytes, when_full);
        submission.with_stream(|dispatcher, inbox| {
            let deliver = move |result| inbox.push(result);
            pipeline::translate_texts(dispatcher, route, texts, options.clone(), deliver)
        })
    }
}

fn admitted<T>(result: Result<T, Busy>) -> T {
    result.expect("a request that waits for room is never refused")
}

impl std::fmt::Debug for Service {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Service")
            .field("workers", &self.workers())
            .finish_non_exhaustive()
    }
}
