//! Text on its way to and from a translation model: segments ([`Segment`]), sentences ([`Splitter`]) and parts short
//! enough to translate ([`wrap`]). Every position is a byte offset into the original text.

#![forbid(unsafe_code)]

pub mod calendar;
mod characters;
mod encoding;
pub mod figures;
mod glossary;
mod halve;
pub mod languages;
mod name;
mod offsets;
mod pieces;
pub mod placeholders;
mod protected;
mod punctuation;
mod segment;
mod sort;
mod split;
pub mod table;
mod tagged;
pub mod tags;
mod wrap;

pub use characters::{
    Bracket, SOFT_HYPHEN, bracket, is_combining, is_direction_mark, is_quotation_mark, is_raised,
    is_unspaced, is_word_character, reading_length, start_of_text, without_byte_order_mark, words,
};
pub use encoding::{DecodeError, Encoding, UnknownEncoding};
pub use glossary::{
    Glossary, GlossaryError, Plurals, Term, TwoColumns, find_terms, starts_as_xml, term_spelling,
};
pub use halve::{Break, after_enumerator, halve};
pub use name::{UnknownName, choose};
pub use offsets::{CompactRange, MAX_TEXT_BYTES, OffsetMap, narrow};
pub use pieces::{Edge, Piece, Pieces};
pub use protected::{Protected, Protection, find_protected, is_key_combination};
pub use punctuation::{is_line_end, is_space};
pub use segment::{ATOM, Mark, Segment, TranslatedSegment};
pub use sort::{longest_rising_chain, sort_by_numbers};
pub use split::{SplitMode, Splitter};
pub use tagged::{Tag, TagKind, Tagged};
pub use wrap::wrap;
