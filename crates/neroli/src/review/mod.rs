//! Hints for a person who reviews a translation. They change nothing in it, and know no word of any one language.
//!
//! - `left_words`: words that were copied and should have been translated
//! - `term_uses`: what the words and capitalised phrases of one sentence became
//! - `varied_terms`: those of them that became different things in different sentences
//! - `draft_terms`: those that a glossary might have
//! - `bilingual`: the rows as XLIFF or TMX

#[cfg(feature = "files")]
mod bilingual;
mod draft_terms;
mod left_words;
mod term_uses;
mod varied_terms;

#[cfg(feature = "files")]
pub use self::bilingual::BilingualFile;
pub use self::draft_terms::DraftTerm;
pub(crate) use self::left_words::find_left_words;
pub(crate) use self::term_uses::find_term_uses;
pub use self::varied_terms::{Rendering, VariedTerm};
