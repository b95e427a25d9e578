//! Translation memories: sentences that people have translated.
//!
//! - `direction`: which two languages of a file a route needs
//! - `entries`: a memory for one route; `entry`: one pair in it
//! - `exact`: a sentence that it has, with its marks and atoms in their places
//! - `index`: the entries that are like a sentence
//! - `termbase`: the same kinds of file as glossaries

mod direction;
mod entries;
mod entry;
mod exact;
mod index;
mod termbase;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use neroli_formats::bilingual::Bilingual;
use neroli_text::Tagged;

pub(crate) use self::entries::Entries;
pub(crate) use self::exact::{Recall, Recalled, Recaller};
pub use self::termbase::Termbase;
use crate::{Error, Result, Route};

/// What an entry counts for when the length of a step is reckoned.
pub(crate) const BYTES_PER_ENTRY: usize = 200;

const MOST_BYTES: usize = 256 << 20;
const MOST_UNITS: usize = 2_000_000;

/// Sentences that people have translated. Give it to [`Options::memory`](crate::Options::memory).
///
/// A sentence that it has is translated as it says. Similar ones steer the model towards its words and its style.
///
/// ```
/// use neroli::{Memory, Model, Options, Service};
/// # let model = Model::open(&neroli_testkit::small_model_folder())?;
///
/// let memory = Memory::new([("Sign in", "Iniciar sessão")])?;
/// let response = Service::new()?.translate(&model, "Sign in", &Options::new().memory(memory)).wait()?;
/// assert_eq!(response.target.text(), "Iniciar sessão");
/// # Ok::<(), neroli::Error>(())
/// ```
///
/// A file may have up to 256 MiB and 2,000,000 entries. Clones share what has been worked out for each pair of
/// languages, so keep one for all requests.
#[derive(Clone, Default)]
pub struct Memory {
    /// Where two have the same sentence, the later one's counts.
    files: Vec<MemoryFile>,
    prepared: Arc<Mutex<Vec<Arc<Entries>>>>,
}

#[derive(Clone)]
struct MemoryFile {
    /// For messages.
    name: Option<String>,
    units: Arc<Bilingual>,
}

impl Memory {
    /// Builds a memory from texts and their translations. Where a text comes twice, the later translation counts.
    pub fn new<S: AsRef<str>, T: AsRef<str>>(
        entries: impl IntoIterator<Item = (S, T)>,
    ) -> Result<Self> {
        let mut units = Bilingual::between(["", ""]);
        for (source, target) in entries {
            units.add_pair([0, 1], [source.as_ref(), target.as_ref()].map(Tagged::from));
        }
        Self::of_units(units)
    }

    /// Builds a memory from the paragraphs of a document, in its order, each with its translation and with whether that
    /// is a person's. The others are used only as exact matches, so that a model does not learn from itself.
    pub fn of_paragraphs(
        paragraphs: impl IntoIterator<Item = ([Tagged; 2], bool)>,
    ) -> Result<Self> {
        let mut units = Bilingual::between(["", ""]);
        for (texts, is_persons) in paragraphs {
            if let Some(unit) = units.add_pair([0, 1], texts) {
                unit.is_machine_made = !is_persons;
            }
        }
        Self::of_units(units)
    }

    /// Reads TMX, XLIFF, PO, or a table of two columns as [`Glossary::parse`](crate::Glossary::parse) does. It serves
    /// both directions between its languages.
    pub fn parse(file: &[u8]) -> Result<Self> {
        if file.len() > MOST_BYTES {
            return Err(Error::TooLarge(
                "the memory is larger than 256 MiB; export only the part that you need".to_owned(),
            ));
        }
        let units = Bilingual::parse(file).map_err(|error| Error::Unreadable(error.to_string()))?;
        Self::of_units(units)
    }

    fn of_units(units: Bilingual) -> Result<Self> {
        if units.units.len() > MOST_UNITS {
            let cause = format!(
                "the memory has more than {MOST_UNITS} entries; export only the part that you need"
            );
            return Err(Error::TooLarge(cause));
        }
        Ok(Self {
            files: vec![MemoryFile {
                name: None,
                units: Arc::new(units),
            }],
            prepared: Arc::default(),
        })
    }

    /// Gives it the name by which errors call it, such as its path.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        for file in &mut self.files {
            file.name = Some(name.to_owned());
        }
        self
    }

    /// A memory with the entries of this one and of `base`. Where both have a sentence, this one's translation counts.
    #[must_use]
    pub fn over(&self, base: &Self) -> Self {
        Self {
            files: [&base.files[..], &self.files].concat(),
            prepared: Arc::default(),
        }
    }

    /// The codes of its languages, if it is one file that names just two.
    pub fn languages(&self) -> Option<[&str; 2]> {
        match &self.files[..] {
            [only] => two_languages(&only.units),
            _ => None,
        }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.files.iter().map(|file| file.units.units.len()).sum()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its entries for a route, if they are ready.
    pub(crate) fn try_entries(&self, route: &Route) -> Option<Arc<Entries>> {
        let prepared = self.prepared.try_lock().ok()?;
        prepared
            .iter()
            .find(|entries| entries.is_for(route))
            .cloned()
    }

    /// The first call for a pair of languages takes time in proportion to the memory, and others wait for it.
    pub(crate) fn entries(&self, route: &Route) -> Result<Arc<Entries>> {
        let mut prepared = self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entries) = prepared.iter().find(|entries| entries.is_for(route)) {
            return Ok(Arc::clone(entries));
        }
        let mut entries = Entries::new(route);
        for MemoryFile { name, units } in &self.files {
            let direction =
                direction::find(units, route.languages()).map_err(|cause| match name {
                    Some(name) => Error::Setting(format!("the memory {name} {cause}")),
                    None => Error::Setting(format!("the memory {cause}")),
                })?;
            entries.add_file(units, &direction);
        }
        let entries = Arc::new(entries);
        prepared.push(Arc::clone(&entries));
        Ok(entries)
    }
}

fn two_languages(file: &Bilingual) -> Option<[&str; 2]> {
    match &file.languages[..] {
        [one, other] if !one.is_empty() && !other.is_empty() => Some([one, other]),
        _ => None,
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Memory")
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
