//! The schema of Mozilla's public registry.

use serde_json::Value;

use super::{Download, Package, is_safe_name, language};
use crate::transfer::Location;
use crate::{ModelInfo, Status};

pub const BUCKET: &str =
    "https://storage.googleapis.com/moz-fx-translations-data--303e-prod-translations-data";

/// Where the files' paths start. A mirror's copy of the list still names Mozilla's bucket, but means its own files.
pub fn root(list: &Location, base_url: Option<&str>) -> Location {
    let stated = base_url
        .filter(|url| list.is_remote() && url.trim_end_matches('/') != BUCKET)
        .and_then(Location::url);
    stated.unwrap_or_else(|| {
        let folder = list.parent();
        if folder.name() == "db" {
            folder.parent()
        } else {
            folder
        }
    })
}

pub fn model(entry: &Value, root: &Location) -> Option<ModelInfo> {
    let (source, target) = (
        language(&entry["sourceLanguage"])?,
        language(&entry["targetLanguage"])?,
    );
    let architecture = entry["architecture"].as_str();
    let name = format!("{source}-{target}-{}", architecture.unwrap_or("model"));
    let files = &entry["files"];
    files["model"].as_object()?;
    let listed =
        ["model", "lexicalShortlist", "vocab", "srcVocab", "trgVocab"].map(|role| &files[role]);
    let downloads = listed
        .into_iter()
        .filter(|file| !file.is_null())
        .map(|file| download(file, root));
    let status = match entry["releaseStatus"].as_str() {
        Some("Release") => Status::Release,
        Some("Release Desktop") => Status::Desktop,
        Some("Release Android") => Status::Android,
        Some("Nightly") => Status::Nightly,
        _ => Status::Unreleased,
    };
    Some(ModelInfo {
        name: Some(name).filter(|name| is_safe_name(name))?,
        sources: vec![source],
        target,
        architecture: architecture.map(str::to_owned),
        status: Some(status),
        size: files["model"]["uncompressedSize"].as_u64(),
        path: None,
        revision: None,
        package: Some(Package::Files(downloads.collect::<Option<_>>()?)),
    })
}

fn download(file: &Value, root: &Location) -> Option<Download> {
    let place = root.join(file["path"].as_str()?)?;
    let name = Some(place.name().trim_end_matches(".gz"))
        .filter(|name| is_safe_name(name))?
        .to_owned();
    Some(Download {
        place,
        name,
        sha256: file["uncompressedHash"]
            .as_str()
            .map(str::to_ascii_lowercase),
    })
}
