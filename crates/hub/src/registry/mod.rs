//! The list of models that can be downloaded.

mod mozilla;
pub mod translate_locally;

use std::path::Path;
use std::sync::OnceLock;

use serde_json::Value;

use crate::transfer::{Client, Download, Location, Package};
use crate::{Error, Language, ModelInfo, Result};

pub struct Registry {
    /// Where the list may be, in the order to try.
    places: Vec<Location>,
    list: OnceLock<List>,
}

pub struct List {
    pub models: Vec<ModelInfo>,
    place: Location,
    bytes: Vec<u8>,
}

impl Registry {
    pub fn new(place: Option<&str>) -> Result<Self> {
        let default = format!("{}/db/models.json", mozilla::BUCKET);
        let given = place.unwrap_or(&default);
        let place = Location::parse(given)?;
        let places = match given
            .split('?')
            .next()
            .is_some_and(|path| path.ends_with(".json"))
        {
            true => vec![place],
            false => ["models.json", "db/models.json"]
                .iter()
                .filter_map(|path| place.join(path))
                .collect(),
        };
        Ok(Self {
            places,
            list: OnceLock::new(),
        })
    }

    /// `saved` gives the copy of a list that an earlier download kept.
    pub fn list(
        &self,
        client: &Client,
        models_dir: &Path,
        saved: impl Fn(&Location) -> Option<Vec<u8>>,
    ) -> Result<&List> {
        if let Some(list) = self.list.get() {
            return Ok(list);
        }
        let list = self.fetch(client, models_dir).or_else(|error| {
            let saved = self
                .places
                .iter()
                .find_map(|place| List::parse(place, saved(place)?).ok());
            if saved.is_some() && !matches!(error, Error::Offline { .. }) {
                log::warn!("using the list of models from the last download: {error}");
            }
            saved.ok_or(error)
        })?;
        Ok(self.list.get_or_init(|| list))
    }

    /// The list as it is now.
    pub fn fetch(&self, client: &Client, models_dir: &Path) -> Result<List> {
        client
            .list(&self.places, models_dir)
            .and_then(|(place, bytes)| List::parse(place, bytes))
    }

    /// The list's address and bytes, if it came from a server.
    pub fn remote_list(&self) -> Option<(&Location, &[u8])> {
        self.list
            .get()
            .filter(|list| list.place.is_remote())
            .map(|list| (&list.place, list.bytes.as_slice()))
    }
}

impl List {
    fn parse(place: &Location, bytes: Vec<u8>) -> Result<Self> {
        let document: Value = serde_json::from_slice(&bytes)
            .map_err(|error| Error::refused(place, format!("it is not JSON ({error})")))?;
        let entries: Vec<Option<ModelInfo>> = match &document["models"] {
            Value::Object(pairs) => {
                let root = mozilla::root(place, document["baseUrl"].as_str());
                pairs
                    .values()
                    .filter_map(Value::as_array)
                    .flatten()
                    .map(|entry| mozilla::model(entry, &root))
                    .collect()
            }
            Value::Array(entries) => entries
                .iter()
                .map(|entry| translate_locally::model(entry, place))
                .collect(),
            _ => {
                return Err(Error::refused(
                    place,
                    "it is not a list of models, having no `models`",
                ));
            }
        };
        // One odd entry must not take the other languages with it.
        let skipped = entries.iter().filter(|entry| entry.is_none()).count();
        if skipped > 0 {
            log::warn!(
                "{place}: skipped {skipped} of {} entries as incomplete or unsafe",
                entries.len()
            );
        }
        let mut models: Vec<ModelInfo> = entries.into_iter().flatten().collect();
        models.sort_by(|one, other| (&one.name, one.status).cmp(&(&other.name, other.status)));
        models.dedup_by(|one, other| one.name == other.name);
        Ok(Self {
            models,
            place: place.clone(),
            bytes,
        })
    }
}

/// Whether `name` is one visible part of a path on every platform.
pub fn is_safe_name(name: &str) -> bool {
    name.len() <= 128
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-+".contains(&byte))
}

fn language(code: &Value) -> Option<Language> {
    Language::from_code(code.as_str()?)
}
