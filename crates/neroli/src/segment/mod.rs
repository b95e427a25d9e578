//! The two kinds of segment that a service translates: built by a caller, or parsed from a document by a format.

mod built;
mod parsed;

pub use self::built::{Piece, Segment, TranslatedSegment};
pub use self::parsed::ParsedTranslation;

/// What [`Service::translate_segments`](crate::Service::translate_segments) takes.
///
/// A [`Segment`] that you build comes back as a [`TranslatedSegment`]. A segment that `neroli-formats` parsed from a
/// document comes back as a [`ParsedTranslation`]. No other type can implement this.
pub trait Translatable: sealed::Convert<Self::Translation> + Send + 'static {
    /// What a segment of this kind is after translation.
    type Translation: Send + 'static;
}

pub(crate) mod sealed {
    use super::ParsedTranslation;

    /// How a kind of segment enters the pipeline, which knows only parsed ones, and leaves it as a `T`.
    pub trait Convert<T> {
        /// Whether it comes from a document in the format that the options name.
        const HAS_FORMAT: bool;

        /// What is kept aside during the translation, to make a `T` of it.
        type Kept: Send;

        fn enter(self) -> (neroli_text::Segment, Self::Kept);

        fn leave(translation: ParsedTranslation, kept: Self::Kept) -> T;
    }
}
