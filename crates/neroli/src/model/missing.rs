//! A stand-in for a model that cannot be had, with which a memory's exact matches can still be used.

use std::sync::Arc;

use neroli_engine::{Engine, Rules};
use neroli_scheduler::SharedEngine;
use neroli_text::Splitter;
use neroli_text::figures::Conventions;
use neroli_text::languages::Traits;
use neroli_vocabulary::Vocabulary;

use super::{Lexicon, Model, ModelId, Parts};
use crate::{Config, Error, Result};

/// An `.spm` file with the pieces `<unk>`, `<s>`, `</s>` and `a`, and the default settings.
const SMALLEST_VOCABULARY: &[u8] = b"\x0A\x09\x0A\x05<unk>\x18\x02\x0A\x07\x0A\x03<s>\x18\x03\
    \x0A\x08\x0A\x04</s>\x18\x03\x0A\x03\x0A\x01a\x12\x00\x1A\x00";

/// How much of a sentence a refusal quotes.
const QUOTED_CHARACTERS: usize = 80;

impl Model {
    /// Stands in for the model between two languages, given by their codes. It translates only what the
    /// [memory](crate::Options::memory) has exactly, and refuses any other sentence with `cause`.
    pub fn missing(source: &str, target: &str, cause: impl Into<String>) -> Result<Self> {
        let vocabulary = Vocabulary::from_sentencepiece(SMALLEST_VOCABULARY.to_vec())
            .map_err(|error| Error::Internal(error.to_string()))?;
        let config = Config::new().languages(source, target);
        let rules = Rules {
            end: vocabulary.end_id(),
            forbidden: None,
            shared_vocabulary: true,
            length_factor: config.max_length_factor,
            normalize: config.normalize,
            word_penalty: config.word_penalty,
        };
        let parts = Arc::new(Parts {
            engine: SharedEngine::new(Engine::new(Vec::new(), None, rules)),
            vocabularies: vec![Lexicon::Direct(vocabulary)],
            target_token: None,
            splitter: Splitter::new(Some(source)),
            source_conventions: Conventions::of(source).map(Arc::new),
            target_conventions: Conventions::of(target).map(Arc::new),
            source_traits: Traits::of(source),
            target_traits: Traits::of(target),
            regression: None,
            config,
            why_missing: Some(cause.into()),
        });
        Ok(Self {
            id: ModelId(parts.engine.id()),
            parts,
        })
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.parts.why_missing.is_some()
    }

    /// Why a `sentence` that needs the missing model is not translated.
    pub(crate) fn refusal_of(&self, sentence: &str) -> Error {
        let cause = self.parts.why_missing.as_deref().unwrap_or_default();
        let mut quoted = String::from_iter(sentence.chars().take(QUOTED_CHARACTERS));
        if quoted.len() < sentence.len() {
            quoted.push('…');
        }
        Error::Unreadable(format!(
            "the memory has no translation of {quoted:?}, and {cause}"
        ))
    }
}
