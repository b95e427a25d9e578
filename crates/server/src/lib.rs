//! LibreTranslate's HTTP API and a web page, for `neroli serve`. The routes are a public interface; this crate is not.

#![forbid(unsafe_code)]

mod admission;
mod api;
mod connections;
mod downloads;
mod languages;
mod limits;
mod memory;
mod metrics;
mod parameters;
mod refusal;
mod reply;

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use neroli::ServiceBuilder;
use neroli_hub::{Hub, Translator};

pub use crate::limits::Limits;

/// One thread for the network keeps this many workers busy.
const WORKERS_PER_NETWORK_THREAD: usize = 8;
/// They detect languages, and find and load models.
const DISK_THREADS: usize = 16;
/// A file may have a part for each so many bytes of the largest body, and always 400,000. Real pages have one in 35.
const BYTES_PER_PART: usize = 26;
const PARTS_ALWAYS: usize = 400_000;

pub struct Settings {
    pub hub: Hub,
    pub service: ServiceBuilder,
    pub allow_download: bool,
    /// Whether requests that do not say use the shortlist.
    pub shortlist: bool,
    /// If there are none, no key is needed.
    pub api_keys: Vec<String>,
    pub limits: Limits,
}

struct Server {
    shortlist: bool,
    limits: Limits,
    gate: admission::Gate,
    languages: languages::Languages,
    downloads: downloads::Downloads,
    metrics: metrics::Metrics,
}

impl AsRef<admission::Gate> for Server {
    fn as_ref(&self) -> &admission::Gate {
        &self.gate
    }
}

/// Serves until SIGTERM or Ctrl-C, and then finishes the requests in flight. `on_ready` is called once that holds.
pub fn serve(listener: TcpListener, settings: Settings, on_ready: impl FnOnce()) -> io::Result<()> {
    let Settings { hub, service, allow_download, shortlist, api_keys, limits } = settings;
    // The gate bounds the requests and their bytes.
    let service = service.queue_requests(usize::MAX).queue_bytes(usize::MAX);
    let builder = Translator::builder().hub(hub).service(service).memory_budget(limits.model_bytes);
    let builder = builder.part_limit(PARTS_ALWAYS.max(limits.body_bytes / BYTES_PER_PART));
    let translator = builder.installed_only(!allow_download).build().map_err(io::Error::other)?;
    let threads = translator.service().workers().div_ceil(WORKERS_PER_NETWORK_THREAD).max(1);
    let tidier = memory::Tidier::default();
    let server = Arc::new(Server {
        shortlist,
        limits,
        gate: admission::Gate::new(limits, &api_keys, tidier.clone()),
        languages: languages::Languages(Arc::new(translator)),
        downloads: downloads::Downloads::default(),
        metrics: metrics::Metrics::default(),
    });
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(threads)
        .max_blocking_threads(DISK_THREADS)
        .enable_all()
        .build()?;
    runtime.spawn(tidier.run());
    let result = runtime.block_on(connections::accept(listener, api::router(server), limits, on_ready));
    // A download that nobody waits for must not hold up the exit.
    runtime.shutdown_background();
    result
}

/// Locks hold only while plain data is updated, so a panic elsewhere leaves that data sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
