//! Counts texts, where the service counts a whole array of them as one request.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

#[derive(Default)]
pub struct Texts {
    pending: Gauge,
    completed: Counter,
    cancelled: Counter,
    failed: Counter,
}

/// One request's unfinished texts. Those left when it is dropped count as cancelled.
pub struct Tally<'a> {
    texts: &'a Texts,
    left: usize,
}

impl Texts {
    pub fn start(&self, count: usize) -> Tally<'_> {
        self.pending.inc_by(count as i64);
        Tally {
            texts: self,
            left: count,
        }
    }

    pub(super) fn register(&self, registry: &mut Registry) {
        registry.register(
            "texts_pending",
            "Texts that are not finished",
            self.pending.clone(),
        );
        registry.register(
            "texts_completed",
            "Texts translated",
            self.completed.clone(),
        );
        registry.register(
            "texts_cancelled",
            "Texts whose client left",
            self.cancelled.clone(),
        );
        registry.register(
            "texts_failed",
            "Texts that ended in an error",
            self.failed.clone(),
        );
    }
}

impl Tally<'_> {
    /// Counts the end of the next text, and passes it on.
    pub fn count<T>(&mut self, result: neroli::Result<T>) -> neroli::Result<T> {
        let total = match result {
            Ok(_) => &self.texts.completed,
            Err(_) => &self.texts.failed,
        };
        // A file that needs no translation starts no text, so it ends none.
        self.end(self.left.min(1), total);
        result
    }

    fn end(&mut self, count: usize, total: &Counter) {
        self.left -= count;
        self.texts.pending.dec_by(count as i64);
        total.inc_by(count as u64);
    }
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.end(self.left, &self.texts.cancelled);
    }
}
