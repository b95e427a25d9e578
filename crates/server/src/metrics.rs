//! Figures for Prometheus.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use crate::{Server, lock};

/// For each route and status, the number of requests and their time.
#[derive(Default)]
pub struct Metrics(Mutex<BTreeMap<(String, u16), (u64, Duration)>>);

impl Metrics {
    pub fn record(&self, route: &str, status: u16, time: Duration) {
        let mut all = lock(&self.0);
        let (count, total) = all.entry((route.to_owned(), status)).or_default();
        (*count, *total) = (*count + 1, *total + time);
    }
}

pub fn render(server: &Server) -> String {
    let heading =
        |name: &str, kind: &str, help: &str| format!("# HELP neroli_{name} {help}.\n# TYPE neroli_{name} {kind}\n");
    let mut text = heading("http_request_seconds", "summary", "Time to answer a request");
    for ((route, status), (count, time)) in lock(&server.metrics.0).iter() {
        let labels = format!("{{route=\"{route}\",status=\"{status}\"}}");
        text += &format!("neroli_http_request_seconds_count{labels} {count}\n");
        text += &format!("neroli_http_request_seconds_sum{labels} {}\n", time.as_secs_f64());
    }
    let (stats, (models, model_bytes)) = (server.service.stats(), server.models.usage());
    let figures = [
        ("requests_in_flight", "Requests in the queue", server.gate.requests_in_flight() as f64),
        ("texts_pending", "Texts that are not finished", stats.pending as f64),
        ("models_loaded", "Models in memory", models as f64),
        ("model_bytes", "The size of the loaded models", model_bytes as f64),
        ("texts_completed_total", "Texts translated", stats.completed as f64),
        ("texts_cancelled_total", "Texts whose client left", stats.cancelled as f64),
        ("texts_failed_total", "Texts that ended in an error", stats.failed as f64),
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
