//! A service without threads, which the worker's event loop drives.

use neroli::{Glossary, Handle};
use wasm_bindgen::prelude::*;

use crate::model::Models;
use crate::segments::{self, SegmentJob};

#[wasm_bindgen]
pub struct Options(neroli::Options);

#[wasm_bindgen]
impl Options {
    #[wasm_bindgen(constructor)]
    pub fn new(
        format: &str,
        priority: &str,
        raw: bool,
        alignments: bool,
        quality: bool,
    ) -> Result<Self, JsError> {
        let options = neroli::Options::new()
            .format(format.parse()?)
            .priority(priority.parse()?);
        Ok(Self(
            options.raw(raw).alignments(alignments).quality(quality),
        ))
    }

    pub fn split(self, mode: &str) -> Result<Self, JsError> {
        Ok(Self(self.0.split(mode.parse()?)))
    }

    pub fn search(self, beam_size: Option<usize>, alternatives: usize) -> Self {
        let mut options = self.0.alternatives(alternatives);
        if let Some(size) = beam_size {
            options = options.beam_size(size);
        }
        Self(options)
    }

    pub fn shortlist(self, used: bool) -> Self {
        Self(self.0.shortlist(used))
    }

    pub fn glossary(self, terms: Vec<String>, translations: Vec<String>) -> Result<Self, JsError> {
        Ok(Self(
            self.0
                .glossary(Glossary::new(terms.iter().zip(&translations))?),
        ))
    }
}

#[wasm_bindgen]
pub struct Service(neroli::Service);

#[wasm_bindgen]
impl Service {
    /// The queue has no bound, since waiting for room would stop the event loop.
    #[wasm_bindgen(constructor)]
    pub fn new(cache_size: Option<usize>) -> Result<Self, JsError> {
        let mut builder = neroli::Service::builder()
            .workers(0)
            .queue_requests(usize::MAX)
            .queue_bytes(usize::MAX);
        if let Some(size) = cache_size {
            builder = builder.cache_size(size);
        }
        Ok(Self(builder.build()?))
    }

    pub fn submit(&self, models: &Models, texts: Vec<String>, options: Options) -> Job {
        let handles = texts
            .into_iter()
            .map(|text| self.0.translate(&models.0, text, &options.0))
            .collect();
        Job {
            handles,
            finished: 0,
        }
    }

    #[wasm_bindgen(js_name = submitSegments)]
    pub fn submit_segments(
        &self,
        models: &Models,
        pieces: Vec<String>,
        options: Options,
    ) -> SegmentJob {
        SegmentJob(
            self.0
                .translate_segments(&models.0, segments::read(pieces), &options.0),
        )
    }

    pub fn work(&self) -> bool {
        self.0.work()
    }
}

/// The requests of one call. Freeing it cancels them.
#[wasm_bindgen]
pub struct Job {
    handles: Vec<Handle>,
    /// How many at the start are known to be finished.
    finished: usize,
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(js_name = isFinished)]
    pub fn is_finished(&mut self) -> bool {
        self.finished += self.handles[self.finished..]
            .iter()
            .take_while(|handle| handle.is_finished())
            .count();
        self.finished == self.handles.len()
    }

    pub fn progress(&self) -> f64 {
        let share = |handle: &Handle| {
            if handle.is_finished() {
                1.0
            } else {
                handle.progress().fraction()
            }
        };
        self.handles.iter().map(share).sum::<f64>() / self.handles.len().max(1) as f64
    }

    /// For each text, its response and its word links as a JSON pair.
    pub fn results(self) -> Result<Vec<String>, JsError> {
        let json = |handle: Handle| Ok(serde_json::to_string(&handle.wait()?.with_links())?);
        self.handles.into_iter().map(json).collect()
    }
}
