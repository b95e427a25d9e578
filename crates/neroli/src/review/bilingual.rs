//! Review rows as a file for a translator's tool.

use neroli_formats::bilingual::{BilingualFormat, BilingualWriter};
use neroli_text::ATOM;

use crate::ReviewRow;

/// Sentences beside their translations, as XLIFF 1.2 or TMX 1.4. Once corrected, it is a [`Memory`](crate::Memory).
pub struct BilingualFile(BilingualWriter);

impl BilingualFile {
    /// One with no sentences yet.
    pub fn new(format: BilingualFormat) -> Self {
        Self(BilingualWriter::new(format, true))
    }

    /// Adds a row of the document called `name`, with a note of its doubts. One without letters is passed over.
    pub fn add(&mut self, name: &str, row: &ReviewRow) {
        if !row.source.contains(char::is_alphabetic) {
            return;
        }
        let mut notes = Vec::new();
        for repair in row
            .repairs
            .iter()
            .filter(|repair| repair.kind.is_doubtful())
        {
            let cause = row
                .source
                .get(repair.cause())
                .unwrap_or_default()
                .replace(ATOM, "…");
            notes.push(format!("“{cause}”: {}", repair.kind.describe()));
        }
        notes.dedup();
        let languages = [row.source_language.as_deref(), row.language.as_deref()];
        self.0
            .add(name, languages, row.tagged().each_ref(), &notes.join(" "));
    }

    /// The text of the file.
    pub fn finish(self) -> String {
        self.0.finish()
    }
}
