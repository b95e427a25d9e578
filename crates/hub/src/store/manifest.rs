//! The record that an installed model carries in its folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{fingerprint, read_at_most, sha256};
use crate::transfer::Package;
use crate::{Error, Language, ModelInfo, Result, Status};

pub const NAME: &str = "neroli.json";
pub const MAX_BYTES: u64 = 1 << 20;

/// Raised only if an older release would misread a folder. Every earlier layout must go on opening.
const LAYOUT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    layout: u64,
    pub sources: Vec<Language>,
    pub target: Language,
    pub architecture: Option<String>,
    pub status: Option<Status>,
    origin: Option<String>,
    /// The hash that the list gave for the origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
    /// Each file's SHA-256.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    pub fn write(folder: &Path, model: &ModelInfo, package: &Package) -> Result<()> {
        let hashed = |name: String| {
            let path = folder.join(&name);
            Ok((name, sha256(&path).map_err(Error::io(&path))?))
        };
        let files = file_names(folder)?
            .into_iter()
            .map(hashed)
            .collect::<Result<_>>()?;
        let ModelInfo {
            sources,
            target,
            architecture,
            status,
            ..
        } = model.clone();
        let first = package.downloads().first();
        let (origin, checksum) = (
            first.map(|file| file.place.to_string()),
            first.and_then(|file| file.sha256.clone()),
        );
        let manifest = Self {
            layout: LAYOUT,
            sources,
            target,
            architecture,
            status,
            origin,
            checksum,
            files,
        };
        let path = folder.join(NAME);
        let write = || {
            let mut file = File::create(&path)?;
            file.write_all(&serde_json::to_vec_pretty(&manifest)?)?;
            file.sync_all()
        };
        write().map_err(Error::io(&path))
    }

    /// It is `None` for a folder that another tool filled.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        let bytes = match read_at_most(&path, MAX_BYTES) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            result => result.map_err(Error::io(&path))?,
        };
        let damaged = |error: serde_json::Error| Error::Damaged {
            path: path.clone(),
            cause: error.to_string(),
        };
        let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if let Some(layout) = value["layout"].as_u64().filter(|&layout| layout > LAYOUT) {
            return Err(Error::Setting(format!(
                "{} has the newer layout {layout}; update Neroli",
                path.display()
            )));
        }
        serde_json::from_value(value).map(Some).map_err(damaged)
    }

    pub fn revision(&self) -> String {
        fingerprint(&format!("{:?}", self.files))
    }

    /// Hashes decide where the list has them, since a mirror has the same files at other addresses.
    pub fn is_from(&self, package: &Package) -> bool {
        let has_same_origin = package.downloads().first().is_some_and(|first| {
            match (&first.sha256, &self.checksum) {
                (Some(listed), Some(own)) => listed == own,
                (Some(_), None) if matches!(package, Package::Files(_)) => true,
                _ => self
                    .origin
                    .as_deref()
                    .is_some_and(|origin| tail(origin) == tail(&first.place.to_string())),
            }
        });
        let Package::Files(files) = package else {
            return has_same_origin;
        };
        has_same_origin
            && files.len() == self.files.len()
            && files.iter().all(|file| {
                self.files
                    .get(&file.name)
                    .is_some_and(|own| file.sha256.as_ref().is_none_or(|listed| listed == own))
            })
    }

    pub fn check(&self, folder: &Path) -> Result<()> {
        let present = file_names(folder)?;
        for (name, expected) in &self.files {
            let path = folder.join(name);
            if !present.contains(name) {
                return Err(Error::Damaged {
                    path,
                    cause: "it is missing".to_owned(),
                });
            }
            if sha256(&path).map_err(Error::io(&path))? != *expected {
                return Err(Error::Damaged {
                    path,
                    cause: "it has changed since it was installed".to_owned(),
                });
            }
        }
        Ok(())
    }
}

/// An address without its host.
fn tail(place: &str) -> &str {
    let path = place
        .split_once("://")
        .and_then(|(_, rest)| rest.split_once('/'));
    path.map_or(place, |(_, path)| path)
}

/// Everything in `folder` but the manifest.
pub fn file_names(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .map_err(Error::io(folder))?;
    let names = entries
        .iter()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<String> = names.filter(|name| name != NAME).collect();
    names.sort();
    Ok(names)
}
