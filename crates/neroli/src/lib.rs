//! Private, on-device machine translation with the models of Firefox Translations (Bergamot).
//!
//! Load a [`Model`], start a [`Service`], and send it text:
//!
//! ```
//! use neroli::{Model, Options, Service};
//! # let folder = neroli_testkit::small_model_folder();
//!
//! let model = Model::open(&folder)?;
//! let service = Service::new()?;
//! let response = service.translate(&model, "The weather is nice today.", &Options::new()).wait()?;
//! println!("{}", response.target.text());
//! # Ok::<(), neroli::Error>(())
//! ```
//!
//! - A [`Model`] comes from a folder, or from a [`Config`] and a [`Bundle`] of bytes. Two make a pivot [`Route`].
//! - A [`Service`] batches the sentences of all its requests, on threads of its own or on the caller's.
//! - It takes texts in a [`Format`], files such as Word documents, or [`Segment`]s from a caller that has a document model of its own.
//! - A [`Handle`] can be waited on, awaited, watched or cancelled.
//! - A [`Response`] holds both texts with their sentences and tokens, and whatever else [`Options`] asked for.
//! - A [`TranslatedFile`] holds a file's new bytes, and what its user should know.
//!
//! A sentence's translation depends on the model, the options, any memory and the sentence alone: not on its batch, the number
//! of threads, the cache or the CPU. Loading and batches are logged through the `log` crate, never with users' text.

#![warn(missing_docs)]

#[cfg(feature = "files")]
mod align;
mod bundle;
mod config;
#[cfg(feature = "files")]
mod container;
mod coverage;
mod error;
mod file;
mod guard;
pub mod inspect;
#[cfg(feature = "files")]
mod memory;
mod model;
mod options;
mod pipeline;
mod precedent;
mod quality;
mod response;
mod review;
mod route;
mod segment;
mod service;
mod translation;

#[cfg(feature = "files")]
pub use align::{
    AlignedFiles, Counterparts, Paragraph, Prose, Remark, RemarkKind, TranslatedParagraph,
    find_counterparts,
};
pub use bundle::Bundle;
pub use config::{Config, Precision};
pub use error::{Error, Fault, Result};
pub use guard::LanguageSurvey;
#[cfg(feature = "files")]
pub use memory::{Memory, Termbase};
pub use model::{Model, ModelId};
#[cfg(feature = "files")]
pub use neroli_formats::bilingual::BilingualFormat;
pub use neroli_formats::{Format, FormatKind, Hints, Place, Site, TagRules};
pub use neroli_kernels::{AlignedBuffer, Misaligned};
pub use neroli_scheduler::{Progress, Stats};
pub use neroli_text::{Glossary, GlossaryError, SplitMode, UnknownName};
pub use options::{MAX_BEAM_SIZE, Options, Priority};
pub use quality::{Quality, WordQuality};
pub use response::{
    Alignment, Alternative, AnnotatedText, MemoryMatch, Origin, Repair, RepairKind, Response,
    ReviewRow, Sentence, TranslatedFile, WordLink,
};
#[cfg(feature = "files")]
pub use review::BilingualFile;
pub use review::{DraftTerm, Rendering, VariedTerm};
pub use route::Route;
pub use segment::{ParsedTranslation, Piece, Segment, Translatable, TranslatedSegment};
pub use service::{Handle, Service, ServiceBuilder, Ticket, Translations};
