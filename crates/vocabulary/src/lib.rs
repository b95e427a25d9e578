//! SentencePiece vocabularies, unigram or BPE: a [`Vocabulary`] turns text into token ids and back.
//!
//! Every position is a byte offset into the original text, as it was before SentencePiece normalised it.

#![forbid(unsafe_code)]

mod byte_pairs;
mod character_map;
mod decode;
mod encode;
mod error;
mod file;
mod normaliser;
mod pieces;
mod protobuf;

use std::fmt;

pub use decode::Decoded;
pub use encode::Tokens;
pub use error::VocabularyError;
use normaliser::Normaliser;
use pieces::Pieces;

/// How a space is written inside a piece.
const SPACE_MARK: char = '▁';

/// Turns text into a model's token ids and back.
pub struct Vocabulary {
    /// The `.spm` file, which the pieces and the character maps point into.
    file: Vec<u8>,
    pieces: Pieces,
    is_bpe: bool,
    normaliser: Normaliser,
    denormaliser: Option<Normaliser>,
    end_id: u32,
    unknown_id: u32,
    unknown_surface: String,
    /// The piece for each byte value, if unknown characters are spelt in bytes.
    byte_ids: Option<Box<[u32; 256]>>,
}

impl Vocabulary {
    /// Reads and validates the contents of an `.spm` file.
    pub fn from_sentencepiece(bytes: Vec<u8>) -> Result<Self, VocabularyError> {
        file::read(bytes)
    }

    /// The number of pieces. Ids run from 0 to one less than this.
    pub fn size(&self) -> usize {
        self.pieces.len()
    }

    /// The id that ends a sentence.
    pub fn end_id(&self) -> u32 {
        self.end_id
    }

    /// The id that stands for characters outside the vocabulary.
    pub fn unknown_id(&self) -> u32 {
        self.unknown_id
    }

    /// A piece as the file spells it, with `▁` for a space.
    pub fn piece(&self, id: u32) -> Option<&str> {
        str::from_utf8(self.pieces.get(id)?.text(&self.file)).ok()
    }

    /// The inverse of [`piece`](Self::piece).
    pub fn id_of(&self, piece: &str) -> Option<u32> {
        self.pieces.find(&self.file, piece.as_bytes())
    }
}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Vocabulary")
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}
