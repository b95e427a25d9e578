//! A glossary as it is stored.

use std::collections::HashSet;
use std::time::SystemTime;

use neroli::{Glossary, GlossaryError};
use neroli_hub::Language;
use serde::{Deserialize, Serialize};

use crate::random_id;
use crate::refusal::Refusal;

const LAYOUT: u32 = 1;

/// Terms that are ready for use.
#[derive(Clone)]
pub struct PairGlossary {
    pub source: Language,
    pub target: Language,
    pub terms: Glossary,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    layout: u32,
    pub id: String,
    pub name: String,
    /// As RFC 3339 has it, in UTC.
    pub created: String,
    pub dictionaries: Vec<Dictionary>,
}

/// A glossary's entries for one pair.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dictionary {
    pub source: Language,
    pub target: Language,
    entries: Vec<(String, String)>,
}

/// A record without its entries, which is enough to list it and to find it by name.
pub struct Summary {
    pub id: String,
    pub name: String,
    pub created: String,
    pub dictionaries: Vec<DictionarySummary>,
    /// The size of its file.
    pub bytes: usize,
}

pub struct DictionarySummary {
    pub source: Language,
    pub target: Language,
    pub entry_count: usize,
}

impl Record {
    pub fn new(name: String) -> Result<Self, Refusal> {
        // Some clients insist on a UUID.
        let mut id = random_id()?;
        id.replace_range(12..13, "4");
        id.replace_range(16..17, "8");
        for at in [20, 16, 12, 8] {
            id.insert(at, '-');
        }
        let created = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
        Ok(Self {
            layout: LAYOUT,
            id,
            name,
            created,
            dictionaries: Vec::new(),
        })
    }

    pub fn is_id(text: &str) -> bool {
        text.len() == 36
            && text
                .bytes()
                .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    }

    pub fn parse(file: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            layout: u32,
        }
        let damaged = |error| format!("it is damaged ({error}); restore it, or delete it");
        match serde_json::from_slice(file).map_err(damaged)? {
            Head { layout: LAYOUT } => serde_json::from_slice(file).map_err(damaged),
            Head { layout } => Err(format!(
                "it has layout {layout}, of a later release; upgrade Neroli"
            )),
        }
    }

    pub fn position(&self, source: &Language, target: &Language) -> Option<usize> {
        self.dictionaries
            .iter()
            .position(|own| own.source.is_like(source) && own.target.is_like(target))
    }

    /// Takes the place of the dictionary for its pair, if there is one.
    pub fn put(&mut self, dictionary: Dictionary) {
        match self.position(&dictionary.source, &dictionary.target) {
            Some(at) => self.dictionaries[at] = dictionary,
            None => self.dictionaries.push(dictionary),
        }
    }

    /// Adds its entries to those for its pair. A term that is there already gets the new translation.
    pub fn merge(&mut self, mut dictionary: Dictionary) -> Result<(), Refusal> {
        if let Some(at) = self.position(&dictionary.source, &dictionary.target) {
            let new: HashSet<&String> = dictionary.entries.iter().map(|(term, _)| term).collect();
            let kept = self.dictionaries[at]
                .entries
                .iter()
                .filter(|(term, _)| !new.contains(term));
            let entries = kept.chain(&dictionary.entries).cloned().collect();
            dictionary = Dictionary::new(dictionary.source, dictionary.target, entries)?;
        }
        self.put(dictionary);
        Ok(())
    }

    pub fn summary(&self, bytes: usize) -> Summary {
        Summary {
            id: self.id.clone(),
            name: self.name.clone(),
            created: self.created.clone(),
            dictionaries: self.dictionaries.iter().map(Dictionary::summary).collect(),
            bytes,
        }
    }

    pub fn compile(&self) -> Result<Vec<PairGlossary>, Refusal> {
        self.dictionaries.iter().map(Dictionary::compile).collect()
    }
}

impl Dictionary {
    pub fn new(
        source: Language,
        target: Language,
        entries: Vec<(String, String)>,
    ) -> Result<Self, Refusal> {
        // Faulty entries are refused now, and not when they are first used.
        Glossary::new(pairs(&entries)).map_err(refuse_entries)?;
        Ok(Self {
            source,
            target,
            entries,
        })
    }

    pub fn entries(&self) -> &[(String, String)] {
        &self.entries
    }

    pub fn summary(&self) -> DictionarySummary {
        DictionarySummary {
            source: self.source.clone(),
            target: self.target.clone(),
            entry_count: self.entries.len(),
        }
    }

    fn compile(&self) -> Result<PairGlossary, Refusal> {
        // Layout 1 sets no limit on a translation, so a stored one may be longer than a new one can be.
        let terms =
            Glossary::with_long_translations(pairs(&self.entries)).map_err(refuse_entries)?;
        Ok(PairGlossary {
            source: self.source.clone(),
            target: self.target.clone(),
            terms,
        })
    }
}

fn pairs(entries: &[(String, String)]) -> impl Iterator<Item = (&String, &String)> {
    entries
        .iter()
        .map(|(term, translation)| (term, translation))
}

fn refuse_entries(error: GlossaryError) -> Refusal {
    Refusal::invalid(format!("entries, {error}"))
}

#[cfg(test)]
mod tests {
    use super::{Dictionary, Record};

    #[test]
    fn a_stored_translation_may_be_longer_than_a_new_one() {
        let file = serde_json::json!({
            "layout": 1, "id": "", "name": "", "created": "",
            "dictionaries": [{"source": "en", "target": "pt", "entries": [["cat", "a".repeat(1001)]]}],
        });
        let record = Record::parse(file.to_string().as_bytes()).unwrap();
        assert_eq!(record.compile().ok().unwrap()[0].terms.len(), 1);

        let Dictionary {
            source,
            target,
            entries,
        } = record.dictionaries[0].clone();
        assert!(Dictionary::new(source, target, entries).is_err());
    }
}
