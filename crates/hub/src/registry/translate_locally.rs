//! The schema of translateLocally's lists, whose entries are also the `model_info.json` of its folders.

use serde_json::Value;

use super::{Download, Package, is_safe_name, language};
use crate::transfer::Location;
use crate::{Language, ModelInfo};

pub fn model(entry: &Value, list: &Location) -> Option<ModelInfo> {
    let (url, folder) = (entry["url"].as_str()?, list.parent());
    let place = match Location::url(url) {
        // A folder that mirrors a list holds the archives beside it.
        Some(remote) => folder
            .join(remote.name())
            .filter(|copy| matches!(copy, Location::File(path) if path.is_file()))
            .unwrap_or(remote),
        None => folder.join(url)?,
    };
    let name = entry["shortName"]
        .as_str()
        .filter(|name| is_safe_name(name))?;
    let sha256 = entry["checksum"]
        .as_str()
        .filter(|hash| !hash.is_empty())
        .map(str::to_ascii_lowercase);
    let archive = Download {
        place,
        name: format!("{name}.tar.gz"),
        sha256,
    };
    Some(ModelInfo {
        name: name.to_owned(),
        package: Some(Package::Archive(archive)),
        ..describe(entry)?
    })
}

/// The languages and the architecture, without a name or a place.
pub fn describe(entry: &Value) -> Option<ModelInfo> {
    let from_name =
        |index: usize| Language::from_code(entry["shortName"].as_str()?.split('-').nth(index)?);
    let tags = entry["srcTags"].as_object().into_iter().flatten();
    let mut sources: Vec<Language> = tags
        .filter_map(|(code, _)| Language::from_code(code))
        .collect();
    if sources.is_empty() {
        sources.push(from_name(0)?);
    }
    Some(ModelInfo {
        name: String::new(),
        sources,
        target: language(&entry["trgTag"]).or_else(|| from_name(1))?,
        architecture: entry["type"]
            .as_str()
            .filter(|name| is_safe_name(name))
            .map(str::to_owned),
        status: None,
        size: None,
        path: None,
        package: None,
        revision: None,
    })
}
