//! What every format of text implements.

use std::ops::Range;
use std::sync::Arc;

use neroli_text::Segment;

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::keyed::Message;
use crate::slots::DocumentWriter;

/// Reads the documents of one format. Its row in the table of formats points to it.
pub(crate) trait FormatReader {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError>;

    /// Counts what may start a segment, a mark, an atom or an escape, without parsing or allocating. It must not be
    /// less than what `read` finds.
    fn count_parts(&self, source: &str) -> usize;

    /// Where the document names an encoding other than UTF-8, in order.
    fn other_encodings(&self, _source: &str) -> Vec<EncodingLabel> {
        Vec::new()
    }

    /// The messages of a file that is translated already. Only a format with keys has any.
    fn messages(&self, _file: &str) -> Result<Vec<Message>, DocumentError> {
        Ok(Vec::new())
    }
}

/// The segments of a document, and what puts their translations back.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    /// Ordered by where they start in the source.
    pub segments: Vec<Segment>,
    pub writer: Arc<dyn DocumentWriter>,
}

impl Parsed {
    pub fn new(segments: Vec<Segment>, writer: impl DocumentWriter + 'static) -> Self {
        Self {
            segments,
            writer: Arc::new(writer),
        }
    }
}

/// The name of an encoding in a document.
#[derive(Debug)]
pub(crate) struct EncodingLabel {
    pub place: Range<usize>,
    /// How this format spells UTF-8.
    pub utf8: &'static str,
}

/// How many bytes of `text` are among the `signs`.
pub(crate) fn count_signs(text: &str, signs: &[u8]) -> usize {
    text.bytes().filter(|byte| signs.contains(byte)).count()
}

/// How many lines of `text` are not empty.
pub(crate) fn count_lines(text: &str) -> usize {
    text.split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .count()
}
