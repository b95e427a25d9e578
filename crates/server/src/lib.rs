//! The HTTP APIs of LibreTranslate and DeepL, and a web page, for `neroli serve`. The routes are a public interface;
//! this crate is not.

#![forbid(unsafe_code)]

mod admission;
mod api;
mod connections;
mod documents;
mod glossaries;
mod keys;
mod languages;
mod limits;
mod memory;
mod metrics;
mod parameters;
mod prefix;
mod readiness;
mod refusal;
mod reply;
mod shares;
mod visitors;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use neroli::ServiceBuilder;
use neroli_hub::{Hub, Translator};

pub use crate::glossaries::{PairGlossary, PairMemory};
pub use crate::keys::ApiKey;
pub use crate::limits::Limits;
pub use crate::prefix::UrlPrefix;
use crate::refusal::Refusal;
pub use crate::visitors::Host;

/// One thread for the network keeps this many workers busy.
const WORKERS_PER_NETWORK_THREAD: usize = 8;
/// They detect languages, and find and load models. Files and glossaries have threads of their own besides.
const DISK_THREADS: usize = 16;
/// They unpack and decode files.
const UPLOAD_THREADS: usize = 32;
/// A file may have a part for each so many bytes of the largest body, and always 400,000. Real pages have one in 35.
const BYTES_PER_PART: usize = 26;
const PARTS_ALWAYS: usize = 400_000;

pub struct Settings {
    pub hub: Hub,
    pub service: ServiceBuilder,
    pub allow_download: bool,
    /// Whether requests that do not say use the shortlist.
    pub shortlist: bool,
    pub lists: Lists,
    /// Reads the lists again, on SIGHUP.
    pub reload: Box<dyn Fn() -> Result<Lists, String> + Send + Sync>,
    /// Where clients' glossaries are kept, if there is such a place.
    pub glossaries_dir: Option<PathBuf>,
    pub url_prefix: UrlPrefix,
    /// The names that are the server's own, besides those that no stranger can have.
    pub allowed_hosts: Vec<Host>,
    pub limits: Limits,
}

/// What the operator may change while the server runs.
pub struct Lists {
    /// If there are none, no key is needed.
    pub api_keys: Vec<ApiKey>,
    /// Each holds for all requests of its pair.
    pub glossaries: Vec<PairGlossary>,
    /// At most one for any two languages.
    pub memories: Vec<PairMemory>,
}

struct Server {
    shortlist: bool,
    limits: Limits,
    url_prefix: UrlPrefix,
    visitors: visitors::Visitors,
    gate: admission::Gate,
    languages: languages::Languages,
    glossaries: glossaries::Glossaries,
    uploads: shares::Lane,
    documents: documents::Documents,
    readiness: Arc<readiness::Readiness>,
    metrics: metrics::Metrics,
}

impl AsRef<admission::Gate> for Server {
    fn as_ref(&self) -> &admission::Gate {
        &self.gate
    }
}

impl Server {
    fn take_lists(&self, lists: Lists) {
        let (keys, glossaries) = (lists.api_keys.len(), lists.glossaries.len());
        self.glossaries
            .set_standing(lists.glossaries, lists.memories);
        self.gate.keys.replace(&lists.api_keys);
        // Only now, as whoever reads this takes an old key for revoked.
        log::info!("there are {keys} keys, and {glossaries} glossaries for all");
    }
}

/// Serves until SIGTERM or Ctrl-C, and then finishes the requests in flight. `on_ready` is called once that holds.
pub fn serve(listener: TcpListener, settings: Settings, on_ready: impl FnOnce()) -> io::Result<()> {
    let Settings {
        hub,
        service,
        allow_download,
        shortlist,
        lists,
        reload,
        glossaries_dir,
        url_prefix,
        allowed_hosts,
        limits,
    } = settings;
    // The gate bounds the requests and their bytes.
    let (hub, service) = (
        Arc::new(hub),
        service.queue_requests(usize::MAX).queue_bytes(usize::MAX),
    );
    let builder = Translator::builder()
        .hub(Arc::clone(&hub))
        .service(service)
        .memory_budget(limits.model_bytes);
    let builder = builder.part_limit(PARTS_ALWAYS.max(limits.body_bytes / BYTES_PER_PART));
    let translator = Arc::new(
        builder
            .installed_only(!allow_download)
            .build()
            .map_err(io::Error::other)?,
    );
    let threads = translator
        .service()
        .workers()
        .div_ceil(WORKERS_PER_NETWORK_THREAD)
        .max(1);
    let tidier = memory::Tidier::default();
    let readiness = Arc::new(readiness::Readiness::new(
        hub,
        Arc::clone(&translator),
        allow_download,
    ));
    let server = Arc::new(Server {
        shortlist,
        limits,
        url_prefix,
        visitors: visitors::Visitors::new(listener.local_addr()?.ip(), allowed_hosts),
        gate: admission::Gate::new(limits, tidier.clone()),
        languages: languages::Languages(translator),
        glossaries: glossaries::Glossaries::new(glossaries_dir),
        uploads: shares::Lane::new(UPLOAD_THREADS),
        documents: documents::Documents::default(),
        readiness: Arc::clone(&readiness),
        metrics: metrics::Metrics::default(),
    });
    server.take_lists(lists);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(threads)
        .max_blocking_threads(DISK_THREADS + UPLOAD_THREADS + glossaries::THREADS)
        .enable_all()
        .build()?;
    runtime.spawn(tidier.run());
    let router = api::router(Arc::clone(&server));
    let on_ready = || {
        on_ready();
        // The check logs what it finds.
        tokio::spawn(readiness.check());
    };
    let on_hangup = move || match reload() {
        Ok(lists) => server.take_lists(lists),
        Err(cause) => log::error!("{cause}; the keys and glossaries stay as they were"),
    };
    let result = runtime.block_on(connections::accept(
        listener, router, limits, on_ready, on_hangup,
    ));
    // A download that nobody waits for must not hold up the exit.
    runtime.shutdown_background();
    result
}

/// Locks hold only while plain data is updated, so a panic elsewhere leaves that data sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` off the threads that serve connections.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(Refusal::internal)?
}

/// 32 hexadecimal digits that nobody can guess.
fn random_id() -> Result<String, Refusal> {
    let mut random = [0; 16];
    getrandom::getrandom(&mut random).map_err(Refusal::internal)?;
    Ok(format!("{:032x}", u128::from_le_bytes(random)))
}
