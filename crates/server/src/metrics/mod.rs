//! Figures for Prometheus.

mod texts;
mod work;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use neroli_hub::Translator;
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use self::texts::Texts;
use crate::keys::{Caller, Owner};
use crate::lock;

pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The upper bounds of the histogram's buckets, in seconds.
const BUCKETS: [f64; 13] = [
    0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 120.0,
];

pub struct Metrics {
    durations: Family<AnswerLabels, Histogram>,
    key_requests: Family<KeyLabels, Counter>,
    key_characters: Family<KeyLabels, Counter>,
    /// Labels can be shared, and can pass to another key, so a key's own usage is counted apart.
    owner_characters: Mutex<BTreeMap<Owner, usize>>,
    pub texts: Texts,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct AnswerLabels {
    route: String,
    status: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct KeyLabels {
    /// The key's label, never the key itself.
    key: String,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            durations: Family::new_with_constructor(|| Histogram::new(BUCKETS)),
            key_requests: Family::default(),
            key_characters: Family::default(),
            owner_characters: Mutex::default(),
            texts: Texts::default(),
        }
    }
}

impl Metrics {
    pub fn record(&self, route: &str, status: u16, time: Duration) {
        let labels = AnswerLabels {
            route: route.to_owned(),
            status,
        };
        self.durations
            .get_or_create(&labels)
            .observe(time.as_secs_f64());
    }

    pub fn count_use(&self, caller: &Caller, characters: usize) {
        *lock(&self.owner_characters)
            .entry(Arc::clone(&caller.owner))
            .or_default() += characters;
        let labels = KeyLabels {
            key: caller.label.to_string(),
        };
        self.key_requests.get_or_create(&labels).inc();
        self.key_characters
            .get_or_create(&labels)
            .inc_by(characters as u64);
    }

    pub fn characters_of(&self, caller: &Caller) -> usize {
        lock(&self.owner_characters)
            .get(&caller.owner)
            .copied()
            .unwrap_or_default()
    }

    /// The answer to a scraper. A counter's name gains `_total`.
    pub fn render(
        &self,
        translator: &Translator,
        requests_in_flight: usize,
    ) -> Result<String, fmt::Error> {
        // Many figures are kept elsewhere and read only now, so each scrape has a registry of its own.
        let mut registry = Registry::with_prefix("neroli");
        registry.register(
            "http_request_duration_seconds",
            "Time to answer a request",
            self.durations.clone(),
        );
        registry.register(
            "key_requests",
            "Requests translated, by the label of their key",
            self.key_requests.clone(),
        );
        registry.register(
            "key_characters",
            "Characters in those requests",
            self.key_characters.clone(),
        );
        registry.register(
            "requests_in_flight",
            "Requests in the queue",
            ConstGauge::new(requests_in_flight as i64),
        );
        self.texts.register(&mut registry);
        work::register(translator, &mut registry);

        let mut answer = String::new();
        text::encode(&mut answer, &registry)?;
        Ok(answer)
    }
}
