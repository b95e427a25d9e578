//! Marian transformers by a hand-written forward pass: token ids in, token ids out.
//!
//! - `files`: the model container, its embedded settings and the shortlist
//! - `network`: the encoder and the decoder
//! - `search`: one sentence's hypotheses
//! - `engine`: the two calls that drive them, [`Engine::start`] and [`Engine::step`]
//!
//! All that a sentence needs lives in its [`Decoding`], so any sentences can share a step, and none affects another.

mod engine;
mod error;
mod files;
mod network;
mod search;

pub use engine::{Engine, MAX_SOURCE_TOKENS, Workspace};
pub use error::FormatError;
pub use files::{Reader, Settings, Shortlist, TextLimits};
pub use network::{MAX_TARGET_TOKENS, Transformer};
pub use search::{Decoding, Hypothesis, Member, Rules, Search};
