//! Files of sentences beside their translations: TMX, XLIFF, PO and tables. They are read as memories, and the first
//! two are written for translators' tools.

mod codes;
mod gettext;
mod tmx;
mod write;
mod xliff;

use neroli_text::{Encoding, Tagged, TwoColumns, starts_as_xml, without_byte_order_mark};

pub use self::write::{BilingualFormat, BilingualWriter};
use crate::DocumentError;
use crate::xml::Tree;

/// What BCP 47 calls a language that is not known.
const UNDETERMINED: &str = "und";

/// One text in several languages, mostly two.
#[derive(Debug, Default)]
pub struct Unit {
    /// Each with the index of its language in [`Bilingual::languages`].
    pub versions: Vec<(usize, Tagged)>,
    /// Whether it is one of the two forms of a plural, in a language that has no more.
    pub is_plural_form: bool,
    /// Whether it is known to be a model's translation that nobody has corrected.
    pub is_machine_made: bool,
}

/// The units of one file, in its order.
#[derive(Debug, Default)]
pub struct Bilingual {
    /// As the file spells them. One that it does not name is empty. The source's comes first, if the file has one.
    pub languages: Vec<String>,
    pub units: Vec<Unit>,
}

/// Why a file is none of these. The message gives the line, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BilingualError(String);

impl From<DocumentError> for BilingualError {
    fn from(error: DocumentError) -> Self {
        Self(format!("line {}: {}", error.line, error.cause))
    }
}

impl Bilingual {
    /// Knows the kind of file by its content.
    pub fn parse(file: &[u8]) -> Result<Self, BilingualError> {
        let decoded = Encoding::default().decode(file).map_err(|error| {
            let cause =
                "this is not UTF-8 text, nor UTF-16 with a byte order mark; save it as UTF-8";
            BilingualError(format!("line {}: {cause}", error.line))
        })?;
        let text = without_byte_order_mark(&decoded);
        if starts_as_xml(text) {
            return Self::of_xml(text);
        }
        if gettext::is_catalogue(text) {
            return Ok(gettext::read(text)?);
        }
        drop(decoded);
        let table = TwoColumns::parse(file).map_err(|error| BilingualError(error.to_string()))?;
        let mut read = Self::between(table.languages.unwrap_or(["", ""]));
        for texts in table.rows {
            read.add_pair(
                [0, 1],
                texts.map(|text| Tagged {
                    text,
                    tags: Vec::new(),
                }),
            );
        }
        Ok(read)
    }

    /// A file with no units yet.
    pub fn between(languages: [&str; 2]) -> Self {
        Self {
            languages: languages.map(str::to_owned).into(),
            units: Vec::new(),
        }
    }

    /// Adds a text and its translation, unless one of them is blank.
    pub fn add_pair(&mut self, languages: [usize; 2], texts: [Tagged; 2]) -> Option<&mut Unit> {
        if texts.iter().any(is_blank) {
            return None;
        }
        self.units.push(Unit {
            versions: languages.into_iter().zip(texts).collect(),
            ..Unit::default()
        });
        self.units.last_mut()
    }

    fn of_xml(text: &str) -> Result<Self, BilingualError> {
        let tree = Tree::parse(text, usize::MAX).map_err(|error| error.in_document(text))?;
        let root = tree.root();
        match root.name() {
            "tmx" => Ok(tmx::read(root)),
            "xliff" => Ok(xliff::read(root)),
            "martif" | "tbx" => Ok(tmx::read_terms(root)),
            other => Err(BilingualError(format!(
                "its root element is `{other}`, so it is no TMX, XLIFF or TBX; export it as one of those"
            ))),
        }
    }

    /// The index of a language, which is added if it is new.
    fn language(&mut self, code: &str) -> usize {
        let known = self
            .languages
            .iter()
            .position(|own| own.eq_ignore_ascii_case(code));
        known.unwrap_or_else(|| {
            self.languages.push(code.to_owned());
            self.languages.len() - 1
        })
    }

    /// The same, but never the `source`'s index: a file that names no language still has two.
    fn target_language(&mut self, source: usize, code: &str) -> usize {
        let known = (0..self.languages.len())
            .find(|&index| index != source && self.languages[index].eq_ignore_ascii_case(code));
        known.unwrap_or_else(|| {
            self.languages.push(code.to_owned());
            self.languages.len() - 1
        })
    }
}

/// Whether one of [`Bilingual::languages`] says nothing about its language.
pub fn is_unnamed(code: &str) -> bool {
    code.is_empty() || code.eq_ignore_ascii_case(UNDETERMINED)
}

fn is_blank(tagged: &Tagged) -> bool {
    tagged.text.trim().is_empty()
}
