//! A memory's entries for one pair of languages.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use neroli_formats::bilingual::Bilingual;
use neroli_text::{Splitter, is_space};
use quick_cache::Weighter;
use quick_cache::unsync::Cache;

use super::direction::Direction;
use super::entry::Entry;
use super::index::Index;
use crate::precedent::Precedent;
use crate::{ModelId, Route};

/// The most that is kept of the model's states. It is enough for about 4,000 sentences.
const PRECEDENT_BYTES: u64 = 64 << 20;

/// The model, whether the guards are off, and the entry.
type PrecedentKey = (ModelId, bool, usize);

pub(crate) struct Entries {
    languages: [Option<String>; 2],
    list: Vec<Entry>,
    places: Vec<Place>,
    /// By the [key](Self::key) of their source, the last of the entries that have it.
    latest: HashMap<u64, usize>,
    hasher: RandomState,
    files: usize,
    /// It is not needed while every sentence is an exact match.
    index: OnceLock<Index>,
    /// There is none for an entry that cannot steer.
    precedents: Mutex<Cache<PrecedentKey, Option<Arc<Precedent>>, Bytes>>,
}

/// Where an entry stood in its file.
struct Place {
    file: usize,
    /// The key of the source before it.
    before: Option<u64>,
    /// The previous entry with the same key.
    earlier: Option<usize>,
    /// Whether it is only another spelling of an entry, its sentences are entries too, or it is a model's.
    is_for_exact_match: bool,
}

#[derive(Clone)]
struct Bytes;

impl Weighter<PrecedentKey, Option<Arc<Precedent>>> for Bytes {
    fn weight(&self, _: &PrecedentKey, precedent: &Option<Arc<Precedent>>) -> u64 {
        precedent.as_ref().map_or(64, |own| own.bytes() as u64)
    }
}

fn languages_of(route: &Route) -> [Option<String>; 2] {
    route.languages().map(|code| code.map(str::to_owned))
}

impl Entries {
    pub(super) fn new(route: &Route) -> Self {
        Self {
            languages: languages_of(route),
            list: Vec::new(),
            places: Vec::new(),
            latest: HashMap::new(),
            hasher: RandomState::new(),
            files: 0,
            index: OnceLock::new(),
            precedents: Mutex::new(Cache::with_weighter(4096, PRECEDENT_BYTES, Bytes)),
        }
    }

    pub(super) fn is_for(&self, route: &Route) -> bool {
        self.languages == languages_of(route)
    }

    pub(super) fn add_file(&mut self, file: &Bilingual, direction: &Direction) {
        let splitters = self
            .languages
            .each_ref()
            .map(|code| Splitter::new(code.as_deref()));
        self.files += 1;
        self.list.reserve(file.units.len());
        let mut before = None;
        for unit in &file.units {
            for texts in direction.pairs(unit) {
                let sentences = Entry::sentences(texts, &splitters);
                let key = self.add(
                    Entry::new(texts, unit.is_plural_form),
                    before,
                    unit.is_machine_made || !sentences.is_empty(),
                );
                for sentence in sentences {
                    before = Some(self.add(sentence, before, unit.is_machine_made));
                }
                before = Some(key);
            }
        }
    }

    /// Returns its key.
    fn add(&mut self, entry: Entry, before: Option<u64>, is_for_exact_match: bool) -> u64 {
        if entry.source.text.contains(['%', '{'])
            && let Some(with_atoms) = entry.with_atoms()
        {
            self.push(with_atoms, before, true);
        }
        self.push(entry, before, is_for_exact_match)
    }

    fn push(&mut self, entry: Entry, before: Option<u64>, is_for_exact_match: bool) -> u64 {
        let key = self.key(&entry.source.text);
        let earlier = self.latest.insert(key, self.list.len());
        self.places.push(Place {
            file: self.files,
            before,
            earlier,
            is_for_exact_match,
        });
        self.list.push(entry);
        key
    }

    pub fn get(&self, index: usize) -> &Entry {
        &self.list[index]
    }

    /// The same for texts that differ only in their spaces.
    pub(super) fn key(&self, text: &str) -> u64 {
        self.hasher.hash_one(Vec::from_iter(between_spaces(text)))
    }

    /// The entries whose source is `text`, best first: those of the last file that has any, and of these the ones that
    /// follow the same sentence. So a reviewer's two translations of one sentence each return to their place.
    pub(super) fn exact(&self, text: &str, before: Option<u64>) -> impl Iterator<Item = usize> {
        /// A sentence may repeat without end, as a label in a table does.
        const MOST_COMPARED: usize = 4096;
        let latest = self.latest.get(&self.key(text)).copied();
        let all =
            std::iter::successors(latest, |&index| self.places[index].earlier).take(MOST_COMPARED);
        let file = latest.map(|index| self.places[index].file);
        let in_context = all.clone().filter(move |&index| {
            Some(self.places[index].file) == file && self.places[index].before == before
        });
        let is_same = move |index: &usize| {
            between_spaces(&self.list[*index].source.text).eq(between_spaces(text))
        };
        in_context.chain(all).filter(is_same)
    }

    pub fn has_index(&self) -> bool {
        self.index.get().is_some()
    }

    /// It takes time in proportion to the memory, once.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let is_current = |&index: &usize| {
                !self.places[index].is_for_exact_match
                    && self.latest.get(&self.key(&self.list[index].source.text)) == Some(&index)
            };
            let current = (0..self.list.len()).filter(is_current);
            Index::new(current.map(|index| (index, self.list[index].source.text.as_str())))
        })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn precedent(&self, key: PrecedentKey) -> Option<Option<Arc<Precedent>>> {
        let precedents = self
            .precedents
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        precedents.get(&key).cloned()
    }

    pub fn keep_precedent(&self, key: PrecedentKey, precedent: Option<Arc<Precedent>>) {
        let mut precedents = self
            .precedents
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        precedents.insert(key, precedent);
    }
}

fn between_spaces(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|part| !part.is_empty())
}
