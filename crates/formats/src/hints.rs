//! What a format may know about a document beyond its bytes.

/// How to read a document. The default knows nothing, and reads plain text as one segment.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// The language to translate from. Elements of a page that declare another are left alone.
    pub language: Option<&'a str>,
    /// Whether fenced code in plain text is left alone.
    pub skips_fences: bool,
    /// Whether plain text is wrapped to a width, as e-mail is.
    pub is_wrapped: bool,
    /// Whether a word is a common one of the language. It tells `well-known` from `trans-port` at the end of a line.
    pub is_common_word: Option<&'a dyn Fn(&str) -> bool>,
    /// The columns of a table to translate, by their headers or their numbers. With none, all are.
    pub columns: &'a [String],
    /// Whether a page is known to be well-formed XML, in which any element may end itself.
    pub is_xml: bool,
}
