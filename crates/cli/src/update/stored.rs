//! The records that lie beside the output: JSON, with a line for each passage.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use neroli_formats::update::Record;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;

const VERSION: u64 = 1;
const SUFFIX: &str = ".neroli.json";

/// That of one text file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FileRecord {
    pub from: Option<String>,
    pub to: Option<String>,
    /// The options that change what the model writes.
    pub settings: String,
    #[serde(flatten)]
    pub record: Record,
}

/// That of the files in a folder which are copied, or translated as a whole: the hashes of each source and its output.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FolderRecord {
    pub files: BTreeMap<String, [String; 2]>,
}

/// It is hidden, since site generators and Android's tools pass over such files.
pub fn path_for(output: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([output.file_name().unwrap_or_default(), SUFFIX.as_ref()]);
    output.with_file_name(name)
}

pub fn path_in(folder: &Path) -> PathBuf {
    folder.join(SUFFIX)
}

/// The name of the output that a record is for. It is empty for a folder's.
pub fn output_of(record: &Path) -> Option<&str> {
    let name = record.file_name()?.to_str()?.strip_suffix(SUFFIX)?;
    if name.is_empty() { Some(name) } else { name.strip_prefix('.') }
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Failure> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        text => text.map_err(Failure::read(path.display()))?,
    };
    let refuse = |cause: String| Failure::Input { name: path.display().to_string(), cause };
    let damaged =
        |error| refuse(format!("the record is damaged ({error}); mend it, or restore it from an earlier copy"));
    let text = text.trim_start_matches('\u{FEFF}');
    match serde_json::from_str::<Versioned>(text).map_err(damaged)?.version {
        VERSION => serde_json::from_str(text).map(Some).map_err(damaged),
        other => {
            Err(refuse(format!("the record has version {other}, and this release reads {VERSION}; upgrade Neroli")))
        }
    }
}

impl FileRecord {
    pub fn to_text(&self) -> String {
        format!(
            "{{\n\"version\": {VERSION},\n\"from\": {},\n\"to\": {},\n\"settings\": {},\n\"set_aside\": [{}],\n\"passages\": [{}]\n}}\n",
            json(&self.from),
            json(&self.to),
            json(&self.settings),
            lines(self.record.set_aside.iter().map(json)),
            lines(self.record.passages.iter().map(json)),
        )
    }
}

impl FolderRecord {
    pub fn to_text(&self) -> String {
        let files = lines(self.files.iter().map(|(name, hashes)| format!("{}: {}", json(name), json(hashes))));
        format!("{{\n\"version\": {VERSION},\n\"files\": {{{files}}}\n}}\n")
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a record has only strings for keys")
}

fn lines(items: impl Iterator<Item = String>) -> String {
    let joined = items.collect::<Vec<_>>().join(",\n");
    if joined.is_empty() { joined } else { format!("\n{joined}\n") }
}
