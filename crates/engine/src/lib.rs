//! Marian transformers by a hand-written forward pass: token ids in, token ids out.
//!
//! - `files`: the model container, its embedded settings and the shortlist
//! - `network`: the encoder and the decoder
//! - `search`: one sentence's hypotheses; `scoring`: their best next tokens; `loops`: when they repeat themselves
//! - `phrases`: what a translation must contain
//! - `engine`: the two calls that drive them, [`Engine::start`] and [`Engine::step`]
//!
//! All that a sentence needs lives in its [`Decoding`], so any sentences can share a step, and none affects another.

mod engine;
mod error;
mod files;
mod loops;
mod network;
mod phrases;
mod scoring;
mod search;
mod steering;

pub use engine::{Engine, MAX_SOURCE_TOKENS, Sentence, Workspace};
pub use error::FormatError;
pub use files::{Reader, Settings, Shortlist, TextLimits};
pub use loops::most_repeats;
pub use network::{MAX_TARGET_TOKENS, Transformer};
pub use phrases::{MOST_PHRASES, Phrase};
pub use scoring::Member;
pub use search::{Decoding, Hypothesis, Rules, Search};
pub use steering::{Example, Guide, States};
