//! Finds the models in a folder, whichever tool left them there.

use std::collections::HashSet;
use std::path::Path;

use neroli_text::languages::{joined_pair, separated_pair};

use super::manifest::{self, Manifest, file_names};
use super::read_at_most;
use crate::registry::translate_locally;
use crate::{Error, Language, ModelInfo, Result};

/// Bergamot's Python package keeps a model at `models/REPOSITORY/NAME`.
const MAX_DEPTH: usize = 3;

pub fn models(root: &Path) -> Result<Vec<ModelInfo>> {
    let mut found = Vec::new();
    if root.try_exists().map_err(Error::io(root))? {
        search(root, "", MAX_DEPTH, &mut found)?;
    }
    // A model that a link names too is listed once, as its real folder.
    found.sort_by_key(|model| model.path.as_deref().is_some_and(Path::is_symlink));
    let mut seen = HashSet::new();
    found.retain(|model| seen.insert(model.path.as_deref().and_then(|path| path.canonicalize().ok())));
    found.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(found)
}

fn search(folder: &Path, prefix: &str, depth: usize, found: &mut Vec<ModelInfo>) -> Result<()> {
    for name in file_names(folder)?.iter().filter(|name| !name.starts_with('.')) {
        let (path, name) = (folder.join(name), format!("{prefix}{name}"));
        if let Some(model) = model(&path, &name) {
            found.push(model);
        } else if depth > 1
            && path.is_dir()
            && let Err(error) = search(&path, &format!("{name}/"), depth - 1, found)
        {
            log::info!("{error}");
        }
    }
    Ok(())
}

/// The model in `folder`, if it holds one whose languages can be told.
pub fn model(folder: &Path, name: &str) -> Option<ModelInfo> {
    let files = file_names(folder).ok()?;
    let described = match Manifest::read(folder).inspect_err(|error| log::warn!("skipping {name}: {error}")).ok()? {
        Some(Manifest { sources, target, architecture, status, .. }) => {
            ModelInfo { architecture, status, ..bare(sources, target) }
        }
        None => foreign(folder, &files)?,
    };
    let size = files.iter().filter_map(|file| folder.join(file).metadata().ok()).map(|file| file.len()).sum();
    Some(ModelInfo { name: name.to_owned(), size: Some(size), path: Some(folder.to_owned()), ..described })
}

fn foreign(folder: &Path, files: &[String]) -> Option<ModelInfo> {
    let is_weights = |name: &&String| {
        let name = name.trim_end_matches(".gz");
        (name.ends_with(".bin") || name.ends_with(".npz")) && !name.starts_with('.') && !name.starts_with("lex")
    };
    let weights = files.iter().find(is_weights)?;
    let json = |name: &str| -> Option<serde_json::Value> {
        serde_json::from_slice(&read_at_most(&folder.join(name), manifest::MAX_BYTES).ok()?).ok()
    };
    json("model_info.json").and_then(|entry| translate_locally::describe(&entry)).or_else(|| {
        let folder_name = folder.file_name()?.to_str()?;
        let (source, target) = separated_pair(folder_name)
            .or_else(|| joined_pair(weights.strip_prefix("model.")?))
            .or_else(|| joined_pair(folder_name))?;
        let (source, target) = (Language::from_code(&source)?, Language::from_code(&target)?);
        let architecture = json("metadata.json").and_then(|data| Some(data["architecture"].as_str()?.to_owned()));
        Some(ModelInfo { architecture, ..bare(vec![source], target) })
    })
}

fn bare(sources: Vec<Language>, target: Language) -> ModelInfo {
    let name = String::new();
    ModelInfo { name, sources, target, architecture: None, status: None, size: None, path: None, package: None }
}
