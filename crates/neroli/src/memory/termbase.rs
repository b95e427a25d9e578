//! A glossary's file of any kind, whose direction may depend on the route.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use neroli_formats::bilingual::Bilingual;
use neroli_text::{ATOM, Encoding, Glossary, starts_as_xml, term_spelling};

use super::{direction, two_languages};
use crate::{Error, Result};

/// A file of terms: TBX, TMX, or a table as [`Glossary::parse`] reads it. Give it to
/// [`Options::termbase`](crate::Options::termbase).
///
/// TBX and TMX serve any two of their languages, in both directions. Where they give a term several translations, the
/// preferred one counts, or else the first.
#[derive(Clone, Debug)]
pub struct Termbase(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Table(Glossary),
    Concepts(Arc<Concepts>),
}

#[derive(Debug)]
struct Concepts {
    file: Bilingual,
    /// For each pair of languages that was asked for.
    glossaries: Mutex<Vec<([Option<String>; 2], Glossary)>>,
}

impl From<Glossary> for Termbase {
    fn from(glossary: Glossary) -> Self {
        Self(Kind::Table(glossary))
    }
}

impl Termbase {
    /// Knows the kind of file by its content.
    pub fn parse(file: &[u8]) -> Result<Self> {
        if !Encoding::default()
            .decode(file)
            .is_ok_and(|text| starts_as_xml(&text))
        {
            let table = Glossary::parse(file).map_err(|error| Error::Setting(error.to_string()))?;
            return Ok(table.into());
        }
        let file = Bilingual::parse(file).map_err(|error| Error::Setting(error.to_string()))?;
        Ok(Self(Kind::Concepts(Arc::new(Concepts {
            file,
            glossaries: Mutex::default(),
        }))))
    }

    /// The codes of its languages, if it names just two.
    pub fn languages(&self) -> Option<[&str; 2]> {
        match &self.0 {
            Kind::Table(glossary) => glossary.languages(),
            Kind::Concepts(concepts) => two_languages(&concepts.file),
        }
    }

    /// Whether it serves only one direction, as a table does.
    pub fn is_one_way(&self) -> bool {
        matches!(self.0, Kind::Table(_))
    }

    /// Its terms from one language into another. It fails if it names its languages, and lacks one of these.
    pub fn between(&self, languages: [Option<&str>; 2]) -> Result<Glossary> {
        let concepts = match &self.0 {
            Kind::Table(glossary) => return Ok(glossary.clone()),
            Kind::Concepts(concepts) => concepts,
        };
        let key = languages.map(|code| code.map(str::to_owned));
        let mut glossaries = concepts
            .glossaries
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = glossaries.iter().find(|own| own.0 == key) {
            return Ok(known.clone());
        }
        let glossary = compile(&concepts.file, languages)
            .map_err(|cause| Error::Setting(format!("the glossary {cause}")))?;
        glossaries.push((key, glossary.clone()));
        Ok(glossary)
    }
}

fn compile(file: &Bilingual, languages: [Option<&str>; 2]) -> Result<Glossary, String> {
    let direction = direction::find(file, languages)?;
    let (mut seen, mut entries) = (HashSet::new(), Vec::new());
    for [term, translation] in file.units.iter().flat_map(|unit| direction.pairs(unit)) {
        // What has a placeholder is a message, and no term.
        let is_term = !term.text.contains(ATOM) && !translation.text.contains(ATOM);
        if is_term && seen.insert(term_spelling(&term.text)) {
            entries.push((&term.text, &translation.text));
        }
    }
    Glossary::new(entries).map_err(|error| format!("has a fault at {error}"))
}
