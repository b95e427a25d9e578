//! LibreTranslate's HTTP API and a web page, for `neroli serve`. The routes are a public interface; this crate is not.

#![forbid(unsafe_code)]

mod admission;
mod api;
mod connections;
mod downloads;
mod languages;
mod metrics;
mod models;
mod parameters;
mod refusal;

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use neroli::{Service, ServiceBuilder};
use neroli_hub::Hub;

/// One thread for the network keeps this many workers busy.
const WORKERS_PER_NETWORK_THREAD: usize = 8;
/// They detect languages, and find and load models.
const DISK_THREADS: usize = 16;
/// The texts of all unfinished requests, where an array counts each of its own.
const MOST_QUEUED_TEXTS: usize = 65_536;

pub struct Settings {
    pub hub: Hub,
    pub service: ServiceBuilder,
    pub allow_download: bool,
    /// If there are none, no key is needed.
    pub api_keys: Vec<String>,
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub body_bytes: usize,
    pub text_characters: usize,
    pub requests: usize,
    pub read_time: Duration,
    pub model_bytes: u64,
}

struct Server {
    service: Service,
    limits: Limits,
    gate: admission::Gate,
    languages: languages::Languages,
    models: models::Models,
    downloads: downloads::Downloads,
    metrics: metrics::Metrics,
}

/// Serves until SIGTERM or Ctrl-C, and then finishes the requests in flight. `on_ready` is called once that holds.
pub fn serve(listener: TcpListener, settings: Settings, on_ready: impl FnOnce()) -> io::Result<()> {
    let Settings { hub, service, allow_download, api_keys, limits } = settings;
    let hub = Arc::new(hub);
    // The gate bounds the bytes.
    let service = service.queue_requests(MOST_QUEUED_TEXTS.max(limits.requests)).queue_bytes(usize::MAX);
    let server = Arc::new(Server {
        service: service.build().map_err(io::Error::other)?,
        limits,
        gate: admission::Gate::new(limits, &api_keys),
        languages: languages::Languages::new(Arc::clone(&hub), allow_download),
        models: models::Models::new(hub, limits.model_bytes),
        downloads: downloads::Downloads::default(),
        metrics: metrics::Metrics::default(),
    });
    let threads = server.service.workers().div_ceil(WORKERS_PER_NETWORK_THREAD).max(1);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(threads)
        .max_blocking_threads(DISK_THREADS)
        .enable_all()
        .build()?;
    let result = runtime.block_on(connections::accept(listener, api::router(server), limits, on_ready));
    // A download that nobody waits for must not hold up the exit.
    runtime.shutdown_background();
    result
}

/// Locks hold only while plain data is updated, so a panic elsewhere leaves that data sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs what reads the disk or the network, off the threads that serve connections.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> neroli_hub::Result<T> + Send + 'static,
) -> Result<T, refusal::Refusal> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(refusal::Refusal::internal)??)
}
