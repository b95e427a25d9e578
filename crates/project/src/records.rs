//! The kinds of record. That of a text file belongs to `merge`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::disk::{Access, Digest, Temporary, if_present, names, operations};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::languages::Pair;
use crate::merge::{self, Paragraphs, RecordError};

const WHOLE_VERSION: u64 = 2;
const FOLDER_VERSION: u64 = 1;

#[derive(Clone)]
pub enum Record {
    Text(merge::Record),
    Whole(WholeRecord),
}

/// That of a file which is written as a whole: a copy, an office document or a book.
///
/// Each has a file of its own, so that it changes together with its output, and two branches never share one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WholeRecord {
    version: u64,
    pub source_sha256: Digest,
    /// Of what Neroli wrote, which a person may have changed since. There is none if it never wrote the file.
    pub output_sha256: Option<Digest>,
    pub made: Made,
    /// The text of an office document or a book, which lets an update keep a person's corrections.
    #[serde(default, skip_serializing)]
    pub text: Option<Paragraphs>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Made {
    Copied,
    Translated {
        from: String,
        to: String,
        settings: String,
    },
    /// A folder's record lists it, and so does not say how it was translated.
    Listed,
}

/// It marks a folder as an output, so that no run reads it as a source.
#[derive(Default, Deserialize)]
pub struct FolderRecord {
    /// The digests of the source and the output of whole files. A file's own record takes the place of its entry.
    files: BTreeMap<String, [Digest; 2]>,
}

impl Record {
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        // No text's record has this at the start of a line.
        if text
            .lines()
            .any(|line| line.trim_start().starts_with("\"source_sha256\""))
        {
            return parse(text, WHOLE_VERSION, path).map(Self::Whole);
        }
        merge::Record::parse(text)
            .map(Self::Text)
            .map_err(|error| Error::content(path, error))
    }

    pub fn languages(&self) -> Pair {
        match self {
            Self::Text(record) => Pair::new(record.from.as_deref(), record.to.as_deref()),
            Self::Whole(WholeRecord {
                made: Made::Translated { from, to, .. },
                ..
            }) => Pair::new(Some(from), Some(to)),
            Self::Whole(_) => Pair::default(),
        }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Text(merge::Record { settings, .. })
            | Self::Whole(WholeRecord {
                made: Made::Translated { settings, .. },
                ..
            }) => Fingerprint::parse(settings),
            Self::Whole(_) => Fingerprint::default(),
        }
    }

    pub fn is_of_copy(&self) -> bool {
        matches!(
            self,
            Self::Whole(WholeRecord {
                made: Made::Copied,
                ..
            })
        )
    }

    pub fn has_set_aside(&self) -> bool {
        match self {
            Self::Text(record) => record.set_aside().next().is_some(),
            Self::Whole(record) => record.text.as_ref().is_some_and(Paragraphs::has_set_aside),
        }
    }
}

impl WholeRecord {
    pub fn new(source_sha256: Digest, output_sha256: Option<Digest>, made: Made) -> Self {
        Self {
            version: WHOLE_VERSION,
            source_sha256,
            output_sha256,
            made,
            text: None,
        }
    }

    pub fn has_corrections(&self) -> bool {
        self.text.as_ref().is_some_and(Paragraphs::has_corrections)
    }

    pub fn to_text(&self) -> String {
        let head = serde_json::to_string_pretty(self).expect("a record has only strings for keys");
        match &self.text {
            Some(text) => format!(
                "{},\n\"text\": {}\n}}\n",
                head[..head.len() - 1].trim_end(),
                text.to_json()
            ),
            None => head + "\n",
        }
    }
}

impl Made {
    pub fn translated(languages: &Pair, fingerprint: &Fingerprint) -> Self {
        let settings = fingerprint.to_string();
        Self::Translated {
            from: languages.recorded_from(),
            to: languages.recorded_to(),
            settings,
        }
    }
}

impl FolderRecord {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(names::RECORD).is_file()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(names::RECORD);
        match if_present(fs::read_to_string(&path)).map_err(Error::read(&path))? {
            Some(text) => parse(&text, FOLDER_VERSION, &path),
            None => Ok(Self::default()),
        }
    }

    /// Writes one that lists nothing, unless there is one. It never changes, so it never conflicts.
    pub fn create(folder: &Path) -> Result<()> {
        if Self::is_in(folder) {
            return Ok(());
        }
        let path = folder.join(names::RECORD);
        let text = format!("{{\n\"version\": {FOLDER_VERSION},\n\"files\": {{}}\n}}\n");
        let write = || {
            let record = Temporary::with_content(&path, text.as_bytes())?;
            record.grant(Access::behind(&fs::metadata(folder)?), &path)?;
            operations::sync(&record.file)?;
            record.rename(&path)
        };
        write().map_err(Error::write(&path))
    }

    /// The paths within the folder of the files that it lists.
    pub fn names(&self) -> impl Iterator<Item = &Path> {
        let is_plain = |name: &&Path| {
            name.components()
                .all(|part| matches!(part, std::path::Component::Normal(_)))
        };
        self.files.keys().map(Path::new).filter(is_plain)
    }

    pub fn entry(&self, name: &Path) -> Option<WholeRecord> {
        let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
        let [source, output] = self.files.get(&parts.join("/"))?.clone();
        let made = if source == output {
            Made::Copied
        } else {
            Made::Listed
        };
        Some(WholeRecord::new(source, Some(output), made))
    }
}

fn parse<T: DeserializeOwned>(text: &str, newest: u64, path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let damaged = |error| {
        Error::content(
            path,
            format!("the record is damaged ({error}); mend it, or restore it from an earlier copy"),
        )
    };
    let text = neroli_text::without_byte_order_mark(text);
    let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
    if version > newest {
        return Err(Error::content(path, RecordError::TooNew(version)));
    }
    serde_json::from_str(text).map_err(damaged)
}
