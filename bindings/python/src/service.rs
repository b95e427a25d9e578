//! A service that survives `fork`, and whose workers never wait for the GIL.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::{mem, process, thread};

use neroli::{Response, ServiceBuilder, Ticket};
use pyo3::prelude::*;

use crate::errors::{class, of_library};
use crate::interrupt;
use crate::options::{Options, count};
use crate::route::Route;

#[pyclass(frozen, module = "neroli._native")]
pub struct Service {
    builder: ServiceBuilder,
    /// Locked only with the GIL, which `fork` holds, so a child never finds it locked.
    threads: Mutex<Inherited<Threads>>,
}

struct Threads {
    service: neroli::Service,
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
        Self { value: Some(value), process: process::id() }
    }

    fn get(&mut self) -> Option<&mut T> {
        self.value.as_mut().filter(|_| self.process == process::id())
    }
}

impl<T> Drop for Inherited<T> {
    fn drop(&mut self) {
        if self.get().is_none() {
            mem::forget(self.value.take());
        }
    }
}

fn start(builder: &ServiceBuilder) -> PyResult<Inherited<Threads>> {
    let (callbacks, due) = mpsc::channel::<Py<PyAny>>();
    interrupt::spawn(move || {
        for callback in due {
            // It fails if its event loop has closed, and then nobody is waiting.
            Python::try_attach(|py| callback.into_bound(py).call0().is_ok());
        }
    })?;
    Ok(Inherited::new(Threads { service: builder.clone().build().map_err(of_library)?, callbacks }))
}

#[pymethods]
impl Service {
    /// The queue has no bound, since waiting for room would hold the GIL. Callers bound what they submit.
    #[new]
    fn new(threads: Option<i64>, cache_size: Option<i64>) -> PyResult<Self> {
        let cores = || Ok(thread::available_parallelism().map_or(1, usize::from));
        let workers = threads.map_or_else(cores, |threads| count("threads", threads))?.max(1);
        let builder = neroli::Service::builder().workers(workers).queue_requests(usize::MAX).queue_bytes(usize::MAX);
        let cache_size = cache_size.map(|size| count("cache_size", size)).transpose()?;
        let builder = cache_size.into_iter().fold(builder, ServiceBuilder::cache_size);
        Ok(Self { threads: Mutex::new(start(&builder)?), builder })
    }

    #[getter]
    fn threads(&self) -> PyResult<usize> {
        self.with_threads(|threads| threads.service.workers())
    }

    #[pyo3(signature = (route, text, options, on_finished = None))]
    fn submit(
        &self,
        route: &Route,
        text: String,
        options: &Options,
        on_finished: Option<Py<PyAny>>,
    ) -> PyResult<Request> {
        let (sender, result) = mpsc::sync_channel(1);
        let ticket = self.with_threads(|Threads { service, callbacks }| {
            let on_finished = on_finished.map(|callback| (callbacks.clone(), callback));
            service.translate_then(&route.0, text, &options.0, move |result| {
                if let (Ok(()), Some((callbacks, callback))) = (sender.send(result), on_finished) {
                    callbacks.send(callback).ok();
                }
            })
        })?;
        Ok(Request(Mutex::new(Inherited::new(Pending { ticket, result }))))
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
    ticket: Ticket,
    result: Receiver<neroli::Result<Response>>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.ticket.cancel();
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
        let json = py.detach(|| {
            let links: Vec<_> = (0..response.alignments.len()).map(|sentence| response.word_links(sentence)).collect();
            serde_json::to_string(&(response, links))
        });
        json.map_err(|error| class::Error::new_err(error.to_string()))
    }

    fn is_finished(&mut self) -> PyResult<bool> {
        Ok(self.pending()?.ticket.is_finished())
    }

    fn cancel(&mut self) {
        self.pending().iter().for_each(|pending| pending.ticket.cancel());
    }
}

impl Request {
    fn pending(&mut self) -> PyResult<&mut Pending> {
        let message = "this translation was started before a fork, and goes on only in the parent; start it again here";
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).get().ok_or_else(|| class::ForkError::new_err(message))
    }

    fn wait(&mut self, py: Python<'_>) -> PyResult<Response> {
        let Pending { ticket, result } = self.pending()?;
        interrupt::receive(py, result).inspect_err(|_| ticket.cancel())?.map_err(of_library)
    }
}
