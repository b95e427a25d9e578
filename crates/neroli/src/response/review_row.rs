//! One sentence beside its translation, for a person to review.

use std::ops::Range;

use neroli_formats::Place;
use neroli_text::{Tag, Tagged};

use super::origin::Origin;
use super::repair::Repair;

/// A sentence, its translation, and the hints that help a reviewer to choose what to read first.
///
/// A row without hints may still be wrong: Neroli cannot tell a wrong word from a right one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReviewRow {
    /// Where it starts. There is none for a segment that was submitted without its document.
    pub place: Option<Place>,
    /// Its bytes in the source text. In an office document or a book they count in one file of the archive.
    pub range: Range<usize>,
    /// The sentence as a reader sees it, without markup. U+FFFC stands for what its format copies, such as code.
    pub source: String,
    /// Its translation, likewise.
    pub translation: String,
    /// The code of the translation's language, if that is known.
    pub language: Option<String>,
    /// The sum over the translation's tokens. The lower it is, the less sure the model was. It is 0 for a sentence that
    /// was only copied, and with [`raw`](crate::Options::raw) unless quality scores were asked for.
    pub log_probability: f32,
    /// What had to be put right or is still doubtful.
    pub repairs: Vec<Repair>,
    /// The bytes of each word of `translation` that seems to be left in the source language.
    pub left_words: Vec<Range<usize>>,
    /// Whether an office file has the source here, since the translation would have broken the file.
    pub is_withheld: bool,
    /// What a memory had to do with the translation.
    pub origin: Origin,
    /// The code of the source's language, if that is known.
    pub source_language: Option<String>,
    /// Those of the source, and of the translation.
    pub(crate) tags: [Vec<Tag>; 2],
    /// The index of its segment.
    pub(crate) segment: usize,
    pub(crate) terms: Vec<TermUse>,
}

/// A word or a capitalised phrase of a row's source, and what it became.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TermUse {
    pub source: Range<usize>,
    pub translation: Range<usize>,
    /// Whether it has a capital that the start of its sentence does not explain, as the terms of a contract do.
    pub is_capitalised: bool,
}

impl ReviewRow {
    /// Gives `rows` their places in the `source` that their segments were parsed from. The rows of a response or a
    /// translated file have them already.
    #[cfg(feature = "files")]
    pub fn locate(rows: &mut [Self], source: &str, format: neroli_formats::Format) {
        if rows.is_empty() {
            return;
        }
        let locator = neroli_formats::Locator::new(source, format);
        for row in rows {
            row.place = Some(locator.place(row.range.start));
        }
    }

    /// The source and the translation with their marks and atoms, as a bilingual file holds them.
    pub fn tagged(&self) -> [Tagged; 2] {
        let [source, target] = self.tags.clone();
        [(&self.source, source), (&self.translation, target)].map(|(text, tags)| Tagged {
            text: text.clone(),
            tags,
        })
    }

    /// Whether a fault that the guards found may still be there.
    pub fn is_doubtful(&self) -> bool {
        self.repairs.iter().any(|repair| repair.kind.is_doubtful())
    }

    /// The order to review in: the [doubtful](Self::is_doubtful) rows first, and then the least sure.
    pub fn cmp_by_doubt(&self, other: &Self) -> std::cmp::Ordering {
        let by_repairs = other.is_doubtful().cmp(&self.is_doubtful());
        by_repairs.then(self.log_probability.total_cmp(&other.log_probability))
    }
}
