//! Segments that a format has found in a document.

use super::Translatable;
use super::sealed::Convert;
use crate::{Repair, ReviewRow};

/// The translation of a segment that `neroli-formats` parsed from a document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParsedTranslation {
    /// What the document writes in the place of the source segment.
    pub segment: neroli_text::TranslatedSegment,
    /// What had to be put right or is still doubtful. The ranges count bytes of the document.
    pub repairs: Vec<Repair>,
    /// One for each sentence, if asked for. They have no places, which only the document can give.
    pub review_rows: Vec<ReviewRow>,
}

impl Translatable for neroli_text::Segment {
    type Translation = ParsedTranslation;
}

impl Convert<ParsedTranslation> for neroli_text::Segment {
    const HAS_FORMAT: bool = true;

    type Kept = ();

    fn enter(self) -> (Self, ()) {
        (self, ())
    }

    fn leave(translation: ParsedTranslation, (): ()) -> ParsedTranslation {
        translation
    }
}
