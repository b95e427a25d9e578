//! The translator's own figures: its models, and the work that it has done.

use neroli_hub::Translator;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

/// Adds their values of this moment.
pub fn register(translator: &Translator, registry: &mut Registry) {
    let (models, model_bytes) = translator.loaded();
    registry.register(
        "models_loaded",
        "Models in memory",
        ConstGauge::new(models as i64),
    );
    registry.register(
        "model_bytes",
        "The size of the loaded models",
        ConstGauge::new(model_bytes as i64),
    );

    let stats = translator.service().stats();
    let mut count =
        |name, help, total: u64| registry.register(name, help, ConstCounter::new(total));
    count("batches", "Batches encoded", stats.batches);
    count("sentences", "Sentences in those batches", stats.sentences);
    count("source_tokens", "Tokens read", stats.source_tokens);
    count("target_tokens", "Tokens written", stats.target_tokens);
    count(
        "cache_hits",
        "Sentences found in the cache",
        stats.cache_hits,
    );
    count(
        "cache_misses",
        "Sentences not found in the cache",
        stats.cache_misses,
    );
    registry.register(
        "busy_seconds",
        "Time spent working, summed over the workers",
        ConstCounter::new(stats.busy.as_secs_f64()),
    );
}
