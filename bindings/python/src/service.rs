//! A translator that survives `fork`, and whose workers never wait for the GIL.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::{mem, process, thread};

use neroli::{Response, Ticket};
use neroli_hub::{Direction, Language, Translator, TranslatorBuilder};
use pyo3::prelude::*;

use crate::errors::{class, of_hub, of_library, of_setting};
use crate::file::File;
use crate::hub::Hub;
use crate::interrupt;
use crate::options::{Options, count};
use crate::route::Route;

#[pyclass(frozen, module = "neroli._native")]
pub struct Service {
    builder: TranslatorBuilder,
    /// Locked only with the GIL, which `fork` holds, so a child never finds it locked.
    threads: Mutex<Inherited<Threads>>,
}

struct Threads {
    translator: Arc<Translator>,
    /// Leads to the thread that calls Python's callbacks.
    callbacks: Sender<Py<PyAny>>,
}

/// A value whose threads stay behind in a `fork`, perhaps with its locks held. A child must not even drop it.
struct Inherited<T> {
    value: Option<T>,
    process: u32,
}

impl<T> Inherited<T> {
    fn new(value: T) -> Self {
        Self {
            value: Some(value),
            process: process::id(),
        }
    }

    fn get(&mut self) -> Option<&mut T> {
        self.value
            .as_mut()
            .filter(|_| self.process == process::id())
    }
}

impl<T> Drop for Inherited<T> {
    fn drop(&mut self) {
        if self.get().is_none() {
            mem::forget(self.value.take());
        }
    }
}

fn start(builder: &TranslatorBuilder) -> PyResult<Inherited<Threads>> {
    let (callbacks, due) = mpsc::channel::<Py<PyAny>>();
    interrupt::spawn(move || {
        for callback in due {
            // It fails if its event loop has closed, and then nobody is waiting.
            Python::try_attach(|py| callback.into_bound(py).call0().is_ok());
        }
    })?;
    Ok(Inherited::new(Threads {
        translator: builder.clone().build().map_err(of_hub)?.into(),
        callbacks,
    }))
}

#[pymethods]
impl Service {
    /// The queue has no bound, since waiting for room would hold the GIL. Callers bound what they submit.
    #[new]
    #[pyo3(signature = (threads, cache_size, hub = None))]
    fn new(threads: Option<i64>, cache_size: Option<i64>, hub: Option<&Hub>) -> PyResult<Self> {
        let cores = || Ok(thread::available_parallelism().map_or(1, usize::from));
        let workers = threads
            .map_or_else(cores, |threads| count("threads", threads))?
            .max(1);
        let mut service = neroli::Service::builder()
            .workers(workers)
            .queue_requests(usize::MAX)
            .queue_bytes(usize::MAX);
        if let Some(size) = cache_size {
            service = service.cache_size(count("cache_size", size)?);
        }
        let mut builder = Translator::builder().service(service);
        if let Some(Hub(hub)) = hub {
            builder = builder.hub(Arc::clone(hub));
        }
        Ok(Self {
            threads: Mutex::new(start(&builder)?),
            builder,
        })
    }

    #[getter]
    fn threads(&self) -> PyResult<usize> {
        self.with_threads(|threads| threads.translator.service().workers())
    }

    /// The models for `text`, or none if it needs no translation. Without a `source`, its language is detected.
    fn route(
        &self,
        py: Python<'_>,
        source: Option<&str>,
        target: &str,
        text: String,
        format: &str,
        among: Vec<String>,
    ) -> PyResult<(Option<Route>, Option<String>)> {
        let (target, format) = (
            target.parse().map_err(of_hub)?,
            format.parse().map_err(of_setting)?,
        );
        let among: Vec<neroli_hub::Language> = among
            .iter()
            .map(|own| own.parse())
            .collect::<Result<_, _>>()
            .map_err(of_hub)?;
        let mut source = source.map(str::parse).transpose().map_err(of_hub)?;
        if source.is_none() && !among.is_empty() {
            source = detect_among(&text, among, &target);
        }
        let given = source.as_ref().map(|own| own.code().to_owned());
        let direction = match source {
            Some(source) => Direction::new(source, target),
            None => Direction::detecting(target),
        };
        let translator = self.with_threads(|threads| Arc::clone(&threads.translator))?;
        let route = interrupt::run(py, move || {
            let plan = translator.plan(&direction, &text, format)?;
            let found = plan.detected().map(|own| own.language.code().to_owned());
            Ok((plan.route()?.map(Route), given.or(found)))
        })?;
        route.map_err(of_hub)
    }

    /// Without a `route`, the text stays as it is.
    #[pyo3(signature = (route, text, options, on_finished = None))]
    fn submit(
        &self,
        route: Option<&Route>,
        text: String,
        options: &Options,
        on_finished: Option<Py<PyAny>>,
    ) -> PyResult<Request> {
        let (sender, result) = mpsc::sync_channel(1);
        let ticket = self.with_threads(
            |Threads {
                 translator,
                 callbacks,
             }| {
                let on_finished = on_finished.map(|callback| (callbacks.clone(), callback));
                let deliver = move |result| {
                    if let (Ok(()), Some((callbacks, callback))) =
                        (sender.send(result), on_finished)
                    {
                        callbacks.send(callback).ok();
                    }
                };
                let Some(Route(route)) = route else {
                    deliver(Ok(Response::unchanged(text, &options.0)));
                    return None;
                };
                Some(
                    translator
                        .service()
                        .translate_then(route, text, &options.0, deliver),
                )
            },
        )?;
        Ok(Request(Mutex::new(Inherited::new(Pending {
            ticket,
            result,
        }))))
    }

    /// The translated file and its warnings. Without a `route`, the language is detected if there is a `target`.
    fn translate_file(
        &self,
        py: Python<'_>,
        route: Option<&Route>,
        target: Option<&str>,
        file: &File,
        options: &Options,
    ) -> PyResult<(Vec<u8>, Vec<String>)> {
        let direction = match (route, target) {
            (Some(Route(route)), _) => Direction::from(route.clone()),
            (None, Some(target)) => Direction::detecting(target.parse().map_err(of_hub)?),
            (None, None) => Direction::new(Language::english(), Language::english()),
        };
        let translator = self.with_threads(|threads| Arc::clone(&threads.translator))?;
        let (file, options) = (file.0.clone(), options.0.clone());
        let job = interrupt::run(py, move || {
            translator.translate_file(&direction, file, &options)
        })?
        .map_err(of_hub)?;
        interrupt::until(py, |patience| job.wait_for(patience))?;
        let mut translated = job.wait().map_err(of_library)?;
        let warnings = mem::take(&mut translated.warnings);
        Ok((translated.into_bytes(), warnings))
    }
}

impl Service {
    fn with_threads<T>(&self, act: impl FnOnce(&Threads) -> T) -> PyResult<T> {
        let mut threads = self.threads.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            match threads.get() {
                Some(threads) => return Ok(act(threads)),
                None => *threads = start(&self.builder)?,
            }
        }
    }
}

/// Dropping it cancels it.
#[pyclass(module = "neroli._native")]
pub struct Request(Mutex<Inherited<Pending>>);

struct Pending {
    /// There is none for a text that needs no translation.
    ticket: Option<Ticket>,
    result: Receiver<neroli::Result<Response>>,
}

impl Pending {
    fn cancel(&self) {
        if let Some(ticket) = &self.ticket {
            ticket.cancel();
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.cancel();
    }
}

#[pymethods]
impl Request {
    fn text(&mut self, py: Python<'_>) -> PyResult<String> {
        Ok(self.wait(py)?.target.into_text())
    }

    /// The response, and each sentence's word links, as a JSON pair.
    fn json(&mut self, py: Python<'_>) -> PyResult<String> {
        let response = self.wait(py)?;
        let json = py.detach(|| serde_json::to_string(&response.with_links()));
        json.map_err(|error| class::Error::new_err(error.to_string()))
    }

    fn is_finished(&mut self) -> PyResult<bool> {
        Ok(self
            .pending()?
            .ticket
            .as_ref()
            .is_none_or(Ticket::is_finished))
    }

    fn cancel(&mut self) {
        if let Ok(pending) = self.pending() {
            pending.cancel();
        }
    }
}

impl Request {
    fn pending(&mut self) -> PyResult<&mut Pending> {
        let message = "this translation was started before a fork, and goes on only in the parent; start it again here";
        self.0
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .get()
            .ok_or_else(|| class::ForkError::new_err(message))
    }

    fn wait(&mut self, py: Python<'_>) -> PyResult<Response> {
        let pending = self.pending()?;
        interrupt::receive(py, &mut pending.result)
            .inspect_err(|_| pending.cancel())?
            .map_err(of_library)
    }
}

/// A text that is taken for the target's language stays as it is, so that needs more than a guess.
fn detect_among(
    text: &str,
    mut among: Vec<neroli_hub::Language>,
    target: &neroli_hub::Language,
) -> Option<neroli_hub::Language> {
    const SURE: f32 = 0.95;
    let found = neroli_hub::detect(text, &among)?;
    among.retain(|own| own.base() != target.base());
    if found.language.base() != target.base() || found.confidence > SURE || among.is_empty() {
        return Some(found.language);
    }
    Some(neroli_hub::detect(text, &among).unwrap_or(found).language)
}
