//! What a file's translation gives back.

use super::{Repair, Response, ReviewRow};

/// A translated file, ready to be saved.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TranslatedFile {
    pub(crate) bytes: Vec<u8>,
    /// What had to be put right or is still doubtful, in the order of the sentences.
    pub repairs: Vec<Repair>,
    /// One for each sentence, if asked for.
    pub review_rows: Vec<ReviewRow>,
    /// Each paragraph of an office document or a book with its translation, if asked for.
    #[cfg(feature = "files")]
    pub paragraphs: Vec<crate::TranslatedParagraph>,
    /// What the file's user should know, such as text that had to stay as it was.
    pub warnings: Vec<String>,
    /// The characters of the source: all those of a text file, and only the prose of an office document or a book.
    pub source_characters: usize,
    /// Whether any of those characters came back different.
    pub is_changed: bool,
}

impl TranslatedFile {
    /// The result for a file that needs no translation. It is not read, so it counts no characters.
    pub fn unchanged(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            ..Self::default()
        }
    }

    /// The file's content. A text file is in UTF-8.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl From<Response> for TranslatedFile {
    /// The translated text, as a file.
    fn from(response: Response) -> Self {
        let source = response.source.text();
        Self {
            source_characters: source.chars().count(),
            is_changed: source != response.target.text(),
            bytes: response.target.into_text().into_bytes(),
            repairs: response.repairs,
            review_rows: response.review_rows,
            ..Self::default()
        }
    }
}
