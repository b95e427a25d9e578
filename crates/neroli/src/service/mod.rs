//! The service: requests in, responses out. It pairs a pipeline with the scheduler, and its results with a handle.

mod builder;
mod handle;
mod inbox;

use std::sync::Arc;

use neroli_scheduler::{Admission, Busy, Dispatcher, Scheduler, WhenFull};

pub use self::builder::ServiceBuilder;
pub use self::handle::{Handle, Ticket, Translations};
use self::inbox::Inbox;
use crate::{
    Error, Options, ParsedTranslation, Response, Result, Route, Segment, Stats, TranslatedSegment,
    pipeline,
};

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
        admitted(self.submit_awaited(route.into(), text.into(), options, WhenFull::Wait))
    }

    /// Submits `text`, or fails with [`Error::Busy`] if the queue is full. This never blocks.
    pub fn try_translate(
        &self,
        route: impl Into<Route>,
        text: impl Into<String>,
        options: &Options,
    ) -> Result<Handle> {
        self.submit_awaited(route.into(), text.into(), options, WhenFull::Refuse)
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
        admitted(self.submit_text(route.into(), text.into(), options, WhenFull::Wait, callback))
    }

    /// Submits a file's bytes, as [`translate`](Self::translate) does a text. [`Response::into_bytes`] gives the
    /// translated file, and [`Response::warnings`] what its user should know.
    ///
    /// Office documents and books are known by their content. Any other file is text in the format of `options`, in
    /// UTF-8 or with a byte-order mark. A kind that is not read, such as a PDF, is [`Error::Unreadable`].
    #[cfg(feature = "files")]
    pub fn translate_file(
        &self,
        route: impl Into<Route>,
        bytes: impl Into<Vec<u8>>,
        options: &Options,
    ) -> Handle {
        let (route, bytes) = (route.into(), bytes.into());
        self.submit_whole(options, bytes.len(), |dispatcher| {
            pipeline::translate_file(dispatcher, route, bytes, options.clone())
        })
    }

    /// Submits segments of a document that the caller has parsed in the format of `options`, with their
    /// [`hints`](Options::hints). That way only some passages of a file need be translated, such as the changed ones.
    pub fn translate_parsed(
        &self,
        route: Route,
        segments: Vec<neroli_text::Segment>,
        options: &Options,
    ) -> Handle<ParsedTranslation> {
        self.submit_whole(
            options,
            segments.iter().map(|segment| segment.text().len()).sum(),
            |dispatcher| pipeline::translate_parsed(dispatcher, route, segments, options.clone()),
        )
    }

    /// Submits `segments` as one request, and streams their translations. Every other call is built on the same path.
    ///
    /// This returns at once, unless the queue is full. [`Options::format`] has no part in it.
    pub fn translate_segments(
        &self,
        route: impl Into<Route>,
        segments: impl IntoIterator<Item = Segment>,
        options: &Options,
    ) -> Translations<TranslatedSegment> {
        let (route, segments): (Route, Vec<Segment>) =
            (route.into(), segments.into_iter().collect());
        let admission = admission(
            options,
            segments.iter().map(Segment::len).sum(),
            WhenFull::Wait,
        );
        admitted(self.submit_streamed(admission, |dispatcher, inbox| {
            let deliver = move |translated| inbox.push(Ok(translated));
            pipeline::translate_segments(dispatcher, route, segments, options.clone(), deliver)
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
        admitted(self.submit_texts(
            route.into(),
            texts.into_iter().map(Into::into).collect(),
            options,
            WhenFull::Wait,
        ))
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

    fn submit_whole<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
        &self,
        options: &Options,
        bytes: usize,
        start: impl FnOnce(Dispatcher) -> F,
    ) -> Handle<T> {
        let inbox = Arc::new(Inbox::new());
        let (admission, closed) = (
            admission(options, bytes, WhenFull::Wait),
            Arc::clone(&inbox),
        );
        let request = admitted(
            self.scheduler
                .submit(admission, start, move |result| closed.close(Some(result))),
        );
        Handle(Translations {
            ticket: Ticket { request },
            inbox,
        })
    }

    fn submit_awaited(
        &self,
        route: Route,
        text: String,
        options: &Options,
        when_full: WhenFull,
    ) -> Result<Handle, Busy> {
        let inbox = Arc::new(Inbox::new());
        let closed = Arc::clone(&inbox);
        let ticket = self.submit_text(route, text, options, when_full, move |result| {
            closed.close(Some(result))
        })?;
        Ok(Handle(Translations { ticket, inbox }))
    }

    fn submit_text(
        &self,
        route: Route,
        text: String,
        options: &Options,
        when_full: WhenFull,
        on_end: impl FnOnce(Result<Response>) + Send + 'static,
    ) -> Result<Ticket, Busy> {
        let (admission, options) = (admission(options, text.len(), when_full), options.clone());
        let start = async move |dispatcher| {
            let mut only = Err(Error::Cancelled);
            pipeline::translate_texts(dispatcher, route, vec![text], options, |result| {
                only = result
            })
            .await?;
            only
        };
        self.scheduler
            .submit(admission, start, on_end)
            .map(|request| Ticket { request })
    }

    fn submit_texts(
        &self,
        route: Route,
        texts: Vec<String>,
        options: &Options,
        when_full: WhenFull,
    ) -> Result<Translations<Response>, Busy> {
        self.submit_streamed(
            admission(options, texts.iter().map(String::len).sum(), when_full),
            |dispatcher, inbox| {
                pipeline::translate_texts(
                    dispatcher,
                    route,
                    texts,
                    options.clone(),
                    move |result| inbox.push(result),
                )
            },
        )
    }

    fn submit_streamed<T: Send + 'static, F: Future<Output = Result<()>> + Send + 'static>(
        &self,
        admission: Admission,
        start: impl FnOnce(Dispatcher, Arc<Inbox<T>>) -> F,
    ) -> Result<Translations<T>, Busy> {
        let inbox = Arc::new(Inbox::new());
        let (filled, closed) = (Arc::clone(&inbox), Arc::clone(&inbox));
        let on_end = move |result: Result<()>| closed.close(result.err().map(Err));
        let request =
            self.scheduler
                .submit(admission, |dispatcher| start(dispatcher, filled), on_end)?;
        Ok(Translations {
            ticket: Ticket { request },
            inbox,
        })
    }
}

fn admission(options: &Options, bytes: usize, when_full: WhenFull) -> Admission {
    Admission {
        priority: options.priority as usize,
        bytes,
        when_full,
    }
}

fn admitted<T>(result: Result<T, Busy>) -> T {
    result.expect("a request that waits for room is never refused")
}

impl Drop for Service {
    fn drop(&mut self) {
        self.scheduler.finish();
    }
}

impl std::fmt::Debug for Service {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Service")
            .field("workers", &self.workers())
            .finish_non_exhaustive()
    }
}
