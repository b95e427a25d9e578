//! Fixed translations, and terms to leave alone.

mod error;
mod file;
mod header;
mod index;
mod plural;
mod words;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub use error::GlossaryError;
use error::LineOrEntry;
pub use file::starts_as_xml;
use index::Index;
pub use plural::Plurals;

const MAX_TERMS: usize = 1_000_000;
/// Bounds the work at each word of a text.
const MAX_TERM_CHARACTERS: usize = 500;
/// Bounds how much a text can grow, since each use of a term repeats its translation.
const MAX_TRANSLATION_CHARACTERS: usize = 1000;

/// Terms that always get the same translation, or are left alone.
///
/// Terms match on word boundaries, and the longest wins. A term with capitals matches as written or in ALL CAPS. One
/// in lower case also matches Capitalised or in ALL CAPS, and its translation then takes that case. A space matches
/// any run of spaces, and `'` matches `’`. Between English, French, Portuguese and Spanish, a term's regular plural
/// gets the plural of its translation.
///
/// A glossary holds up to 1,000,000 terms of up to 500 characters, with translations of up to 1,000. It is cheap to
/// clone and to share between threads.
#[derive(Clone, Default)]
pub struct Glossary {
    /// Where two have the same term, the later one's counts.
    layers: Vec<Arc<Index>>,
    languages: Option<[&'static str; 2]>,
}

impl Glossary {
    /// Builds a glossary from terms and their translations. An empty or equal translation leaves the term alone.
    ///
    /// # Errors
    ///
    /// A term has two different translations, a translation has no term, or a limit is exceeded.
    pub fn new<S: AsRef<str>, T: AsRef<str>>(
        entries: impl IntoIterator<Item = (S, T)>,
    ) -> Result<Self, GlossaryError> {
        Self::fill(Index::new(MAX_TRANSLATION_CHARACTERS), entries)
    }

    /// As [`Glossary::new`], but a translation may have any length. It is for entries that you trust: a long
    /// translation of a common term can make a small text huge.
    ///
    /// # Errors
    ///
    /// The others of [`Glossary::new`].
    pub fn with_long_translations<S: AsRef<str>, T: AsRef<str>>(
        entries: impl IntoIterator<Item = (S, T)>,
    ) -> Result<Self, GlossaryError> {
        Self::fill(Index::new(usize::MAX), entries)
    }

    fn fill<S: AsRef<str>, T: AsRef<str>>(
        mut index: Index,
        entries: impl IntoIterator<Item = (S, T)>,
    ) -> Result<Self, GlossaryError> {
        for (at, (term, translation)) in entries.into_iter().enumerate() {
            index.insert(
                term.as_ref(),
                translation.as_ref(),
                LineOrEntry::Entry(at + 1),
            )?;
        }
        Ok(Self {
            layers: vec![Arc::new(index)],
            languages: None,
        })
    }

    /// Reads a CSV or TSV file with terms in the first column and translations in the second, as spreadsheets save
    /// it: in UTF-8 or UTF-16, separated by commas, semicolons or tabs, with or without a header row.
    ///
    /// # Errors
    ///
    /// Those of [`Glossary::new`], another encoding, an unclosed quotation mark, or a column that no header explains.
    pub fn parse(file: &[u8]) -> Result<Self, GlossaryError> {
        let rows = file::rows(file)?;
        let (columns, entries) = header::split(&rows)?;
        let mut index = Index::new(MAX_TRANSLATION_CHARACTERS);
        for row in entries {
            let (term, translation) = columns.read(row)?;
            index.insert(term, translation, row.place)?;
        }
        Ok(Self {
            layers: vec![Arc::new(index)],
            languages: columns.languages(),
        })
    }

    /// A glossary with the terms of this one and of `base`. Where both have a term, this one's translation counts.
    #[must_use]
    pub fn over(&self, base: &Self) -> Self {
        Self {
            layers: [&base.layers[..], &self.layers].concat(),
            languages: None,
        }
    }

    /// The codes of the source and the target language, if its file names them in a header such as `en,de`.
    pub fn languages(&self) -> Option<[&'static str; 2]> {
        self.languages
    }

    /// The number of different terms.
    pub fn len(&self) -> usize {
        self.layers.iter().map(|index| index.len()).sum()
    }

    /// Whether there are no terms.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// The rows of a table such as a glossary's, whatever they hold.
pub struct TwoColumns {
    /// The codes of their languages, if the header names them.
    pub languages: Option<[&'static str; 2]>,
    pub rows: Vec<[String; 2]>,
}

impl TwoColumns {
    /// Reads a file as [`Glossary::parse`] does.
    pub fn parse(file: &[u8]) -> Result<Self, GlossaryError> {
        let rows = file::rows(file)?;
        let (columns, entries) = header::split(&rows)?;
        let read = |row| {
            columns
                .read(row)
                .map(|(one, other)| [one, other].map(str::to_owned))
        };
        Ok(Self {
            languages: columns.languages(),
            rows: entries.iter().map(read).collect::<Result<_, _>>()?,
        })
    }
}

impl fmt::Debug for Glossary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Glossary")
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

/// A glossary's term, found in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// Where it lies in the text, in bytes.
    pub range: Range<usize>,
    /// What to put in its place, or `None` to copy the text as it is.
    pub translation: Option<String>,
    /// Whether both are plurals of what the glossary has.
    pub is_plural: bool,
}

/// It is the same for two terms that a glossary takes for one.
pub fn term_spelling(term: &str) -> String {
    words::spelling(term).trim().to_owned()
}

/// The terms in `text`, sorted and disjoint: the leftmost, then the longest. None crosses a blank line.
///
/// With `plurals`, those of the terms count too, unless the glossary has them itself.
pub fn find_terms(glossary: &Glossary, text: &str, plurals: Option<Plurals>) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut key = String::new();
    let mut at = 0;
    while at < text.len() && !glossary.is_empty() {
        let mut found = Vec::new();
        for index in &glossary.layers {
            found.extend(plurals.and_then(|own| index.longest_plural_at(text, at, own, &mut key)));
            found.extend(index.longest_at(text, at, &mut key));
        }
        let term = found
            .into_iter()
            .max_by_key(|term| (term.range.end, !term.is_plural));
        at = term
            .as_ref()
            .map_or_else(|| at + words::unit_len(&text[at..]), |term| term.range.end);
        terms.extend(term);
    }
    terms
}
