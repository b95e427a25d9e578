//! A request's way from segments to translated segments. It alone gives orders: to the guards, which are pure
//! functions, and to the scheduler, which knows no text.
//!
//! It is `async` so that it reads from top to bottom. Workers poll it: it pauses while its sentences are in the pool,
//! and now and then during long work, so that other requests get a turn.
//!
//! - `documents`: texts in a format to segments, and their translations to responses; `files`: the same for bytes
//! - `segments`: segments that the caller gives as such
//! - `flow`: a bounded number of windows of sentences in flight, so that working memory does not grow with the text
//! - `sentences`, `stretch`: what goes to the model, as opposed to the gaps that are copied
//! - `remembering`: what a memory has is used as it is; `steering`: what it nearly has steers the model
//! - `attempts`: a first try, and others where the guards find fault; `pivot` and `leg`: two models, and one
//! - `assembly`, `marks`: the sentences back between their gaps, and the marks back on their words
//! - `markable`, `word_parts`: the words of a translation, and the parts of words, that marks choose from

mod assembly;
mod attempts;
mod context;
mod cutting;
mod documents;
#[cfg(feature = "files")]
mod files;
mod flow;
mod leg;
mod markable;
mod marks;
mod pivot;
#[cfg(feature = "files")]
mod remembering;
mod segments;
mod sentences;
#[cfg(feature = "files")]
mod steering;
mod stretch;
mod word_parts;

pub(crate) use self::documents::{translate_text, translate_texts};
#[cfg(feature = "files")]
pub(crate) use self::files::translate_file;
pub(crate) use self::segments::translate_segments;
