//! Figures for Prometheus.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use neroli_hub::Translator;

use crate::lock;

#[derive(Default)]
pub struct Metrics {
    /// For each route and status, the number of requests and their time.
    requests: Mutex<BTreeMap<(String, u16), (u64, Duration)>>,
    pub texts: Texts,
}

/// Counts texts, where the service counts a whole array as one request.
#[derive(Default)]
pub struct Texts {
    pending: AtomicUsize,
    completed: AtomicUsize,
    cancelled: AtomicUsize,
    failed: AtomicUsize,
}

/// One request's unfinished texts. Those left when it is dropped count as cancelled.
pub struct Tally<'a> {
    texts: &'a Texts,
    left: usize,
}

impl Metrics {
    pub fn record(&self, route: &str, status: u16, time: Duration) {
        let mut all = lock(&self.requests);
        let (count, total) = all.entry((route.to_owned(), status)).or_default();
        (*count, *total) = (*count + 1, *total + time);
    }
}

impl Texts {
    pub fn start(&self, count: usize) -> Tally<'_> {
        self.pending.fetch_add(count, Relaxed);
        Tally { texts: self, left: count }
    }
}

impl Tally<'_> {
    /// Counts the end of the next text, and passes it on.
    pub fn count<T>(&mut self, result: neroli::Result<T>) -> neroli::Result<T> {
        self.end(self.left.min(1), if result.is_ok() { &self.texts.completed } else { &self.texts.failed });
        result
    }

    fn end(&mut self, count: usize, total: &AtomicUsize) {
        self.left -= count;
        self.texts.pending.fetch_sub(count, Relaxed);
        total.fetch_add(count, Relaxed);
    }
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.end(self.left, &self.texts.cancelled);
    }
}

pub fn render(metrics: &Metrics, translator: &Translator, requests_in_flight: usize) -> String {
    let heading =
        |name: &str, kind: &str, help: &str| format!("# HELP neroli_{name} {help}.\n# TYPE neroli_{name} {kind}\n");
    let mut text = heading("http_request_seconds", "summary", "Time to answer a request");
    for ((route, status), (count, time)) in lock(&metrics.requests).iter() {
        let labels = format!("{{route=\"{route}\",status=\"{status}\"}}");
        text += &format!("neroli_http_request_seconds_count{labels} {count}\n");
        text += &format!("neroli_http_request_seconds_sum{labels} {}\n", time.as_secs_f64());
    }
    let (stats, (models, model_bytes)) = (translator.service().stats(), translator.loaded());
    let count = |counter: &AtomicUsize| counter.load(Relaxed) as f64;
    let figures = [
        ("requests_in_flight", "Requests in the queue", requests_in_flight as f64),
        ("texts_pending", "Texts that are not finished", count(&metrics.texts.pending)),
        ("models_loaded", "Models in memory", models as f64),
        ("model_bytes", "The size of the loaded models", model_bytes as f64),
        ("texts_completed_total", "Texts translated", count(&metrics.texts.completed)),
        ("texts_cancelled_total", "Texts whose client left", count(&metrics.texts.cancelled)),
        ("texts_failed_total", "Texts that ended in an error", count(&metrics.texts.failed)),
        ("batches_total", "Batches encoded", stats.batches as f64),
        ("sentences_total", "Sentences in those batches", stats.sentences as f64),
        ("source_tokens_total", "Tokens read", stats.source_tokens as f64),
        ("target_tokens_total", "Tokens written", stats.target_tokens as f64),
        ("cache_hits_total", "Sentences found in the cache", stats.cache_hits as f64),
        ("cache_misses_total", "Sentences not found in the cache", stats.cache_misses as f64),
        ("busy_seconds_total", "Time spent working, summed over the workers", stats.busy.as_secs_f64()),
    ];
    for (name, help, value) in figures {
        text += &heading(name, if name.ends_with("_total") { "counter" } else { "gauge" }, help);
        text += &format!("neroli_{name} {value}\n");
    }
    text
}
