//! Figures for Prometheus.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use neroli_hub::Translator;

use crate::keys::{Caller, Owner};
use crate::lock;

/// The upper bounds of the histogram's buckets, in seconds.
const BUCKETS: [f64; 13] = [
    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 120.0,
];

#[derive(Default)]
pub struct Metrics {
    /// For each route and status.
    requests: Mutex<BTreeMap<(String, u16), Times>>,
    /// For each key's label.
    uses: Mutex<BTreeMap<Arc<str>, Use>>,
    /// Labels can be shared, and can pass to another key, so a key's own usage is counted apart.
    characters: Mutex<BTreeMap<Owner, usize>>,
    pub texts: Texts,
}

#[derive(Default)]
struct Times {
    count: u64,
    total: Duration,
    /// How many took no longer than each bucket's bound.
    within: [u64; BUCKETS.len()],
}

/// What has been translated since the server started.
#[derive(Default)]
struct Use {
    requests: usize,
    characters: usize,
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
        let times = all.entry((route.to_owned(), status)).or_default();
        times.count += 1;
        times.total += time;
        for (count, bound) in times.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(time.as_secs_f64() <= bound);
        }
    }

    pub fn count_use(&self, caller: &Caller, characters: usize) {
        *lock(&self.characters)
            .entry(Arc::clone(&caller.owner))
            .or_default() += characters;
        let mut all = lock(&self.uses);
        let used = all.entry(Arc::clone(&caller.label)).or_default();
        used.requests += 1;
        used.characters += characters;
    }

    pub fn characters_of(&self, caller: &Caller) -> usize {
        lock(&self.characters)
            .get(&caller.owner)
            .copied()
            .unwrap_or_default()
    }

    fn render_times(&self) -> String {
        let mut summary = heading(
            "http_request_seconds",
            "summary",
            "Time to answer a request",
        );
        let mut histogram = heading(
            "http_request_duration_seconds",
            "histogram",
            "Time to answer a request",
        );
        for (
            (route, status),
            Times {
                count,
                total,
                within,
            },
        ) in lock(&self.requests).iter()
        {
            let labels = format!("route=\"{route}\",status=\"{status}\"");
            let bounds = BUCKETS
                .iter()
                .map(f64::to_string)
                .zip(within)
                .chain([("+Inf".to_owned(), count)]);
            for (bound, count) in bounds {
                histogram += &format!(
                    "neroli_http_request_duration_seconds_bucket{{{labels},le=\"{bound}\"}} {count}\n"
                );
            }
            for (text, name) in [
                (&mut summary, "http_request_seconds"),
                (&mut histogram, "http_request_duration_seconds"),
            ] {
                *text += &format!("neroli_{name}_count{{{labels}}} {count}\n");
                *text += &format!("neroli_{name}_sum{{{labels}}} {}\n", total.as_secs_f64());
            }
        }
        summary + &histogram
    }

    fn render_uses(&self) -> String {
        let mut requests = heading(
            "key_requests_total",
            "counter",
            "Requests translated, by the label of their key",
        );
        let mut characters = heading(
            "key_characters_total",
            "counter",
            "Characters in those requests",
        );
        for (label, used) in lock(&self.uses).iter() {
            let label = label.replace('\\', "\\\\").replace('"', "\\\"");
            requests += &format!(
                "neroli_key_requests_total{{key=\"{label}\"}} {}\n",
                used.requests
            );
            characters += &format!(
                "neroli_key_characters_total{{key=\"{label}\"}} {}\n",
                used.characters
            );
        }
        requests + &characters
    }
}

impl Texts {
    pub fn start(&self, count: usize) -> Tally<'_> {
        self.pending.fetch_add(count, Relaxed);
        Tally {
            texts: self,
            left: count,
        }
    }
}

impl Tally<'_> {
    /// Counts the end of the next text, and passes it on.
    pub fn count<T>(&mut self, result: neroli::Result<T>) -> neroli::Result<T> {
        self.end(
            self.left.min(1),
            if result.is_ok() {
                &self.texts.completed
            } else {
                &self.texts.failed
            },
        );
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

fn heading(name: &str, kind: &str, help: &str) -> String {
    format!("# HELP neroli_{name} {help}.\n# TYPE neroli_{name} {kind}\n")
}

pub fn render(metrics: &Metrics, translator: &Translator, requests_in_flight: usize) -> String {
    let mut text = metrics.render_times() + &metrics.render_uses();
    let (stats, (models, model_bytes)) = (translator.service().stats(), translator.loaded());
    let count = |counter: &AtomicUsize| counter.load(Relaxed) as f64;
    let figures = [
        (
            "requests_in_flight",
            "Requests in the queue",
            requests_in_flight as f64,
        ),
        (
            "texts_pending",
            "Texts that are not finished",
            count(&metrics.texts.pending),
        ),
        ("models_loaded", "Models in memory", models as f64),
        (
            "model_bytes",
            "The size of the loaded models",
            model_bytes as f64,
        ),
        (
            "texts_completed_total",
            "Texts translated",
            count(&metrics.texts.completed),
        ),
        (
            "texts_cancelled_total",
            "Texts whose client left",
            count(&metrics.texts.cancelled),
        ),
        (
            "texts_failed_total",
            "Texts that ended in an error",
            count(&metrics.texts.failed),
        ),
        ("batches_total", "Batches encoded", stats.batches as f64),
        (
            "sentences_total",
            "Sentences in those batches",
            stats.sentences as f64,
        ),
        (
            "source_tokens_total",
            "Tokens read",
            stats.source_tokens as f64,
        ),
        (
            "target_tokens_total",
            "Tokens written",
            stats.target_tokens as f64,
        ),
        (
            "cache_hits_total",
            "Sentences found in the cache",
            stats.cache_hits as f64,
        ),
        (
            "cache_misses_total",
            "Sentences not found in the cache",
            stats.cache_misses as f64,
        ),
        (
            "busy_seconds_total",
            "Time spent working, summed over the workers",
            stats.busy.as_secs_f64(),
        ),
    ];
    for (name, help, value) in figures {
        text += &heading(
            name,
            if name.ends_with("_total") {
                "counter"
            } else {
                "gauge"
            },
            help,
        );
        text += &format!("neroli_{name} {value}\n");
    }
    text
}
