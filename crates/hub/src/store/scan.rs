//! Finds the models in a folder, whichever tool left them there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use neroli_text::languages::{joined_pair, separated_pair};

use super::manifest::{self, Manifest, file_names};
use super::read_at_most;
use crate::registry::translate_locally;
use crate::{Error, Language, ModelInfo, Result};

/// Bergamot's Python package keeps a model at `models/REPOSITORY/NAME`.
const MAX_DEPTH: usize = 3;

/// A folder's time may be this coarse, so a change just after a scan may leave it as it was.
const CLOCK_STEP: Duration = Duration::from_secs(2);
/// The same where the time shows fractions of a second.
const FINE_CLOCK_STEP: Duration = Duration::from_millis(20);

/// The models in a folder, and how to tell cheaply that they are still those.
#[derive(Default)]
pub struct Scan {
    pub models: Vec<ModelInfo>,
    /// The folders that were searched, each with the time of its last change.
    searched: Vec<(PathBuf, Option<SystemTime>)>,
    was_changing: bool,
}

impl Scan {
    pub fn is_current(&self) -> bool {
        !self.was_changing
            && self
                .searched
                .iter()
                .all(|(folder, time)| last_change(folder) == *time)
    }

    fn watch(&mut self, folder: &Path, time: Option<SystemTime>) {
        self.was_changing |= time.is_some_and(|time| {
            let is_fine = time
                .duration_since(UNIX_EPOCH)
                .is_ok_and(|since| since.subsec_nanos() > 0);
            time.elapsed().unwrap_or_else(|ahead| ahead.duration())
                < if is_fine { FINE_CLOCK_STEP } else { CLOCK_STEP }
        });
        self.searched.push((folder.to_owned(), time));
    }
}

fn last_change(folder: &Path) -> Option<SystemTime> {
    folder
        .metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
}

pub fn models(root: &Path) -> Result<Scan> {
    let mut scan = Scan::default();
    scan.watch(root, last_change(root));
    if root.try_exists().map_err(Error::io(root))? {
        search(root, "", MAX_DEPTH, &mut scan)?;
    }
    let found = &mut scan.models;
    // A model that a link names too is listed once, as its real folder.
    found.sort_by_key(|model| model.path.as_deref().is_some_and(Path::is_symlink));
    let mut seen = HashSet::new();
    found.retain(|model| {
        seen.insert(
            model
                .path
                .as_deref()
                .and_then(|path| path.canonicalize().ok()),
        )
    });
    found.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(scan)
}

fn search(folder: &Path, prefix: &str, depth: usize, scan: &mut Scan) -> Result<()> {
    for name in file_names(folder)?
        .iter()
        .filter(|name| !name.starts_with('.'))
    {
        let (path, name) = (folder.join(name), format!("{prefix}{name}"));
        let time = last_change(&path);
        if let Some(model) = model(&path, &name) {
            scan.models.push(model);
        } else if path.is_dir() {
            scan.watch(&path, time);
            if depth > 1
                && let Err(error) = search(&path, &format!("{name}/"), depth - 1, scan)
            {
                log::info!("{error}");
            }
        }
    }
    Ok(())
}

/// The model in `folder`, if it holds one whose languages can be told.
pub fn model(folder: &Path, name: &str) -> Option<ModelInfo> {
    let files = file_names(folder).ok()?;
    let described = match Manifest::read(folder)
        .inspect_err(|error| log::warn!("skipping {name}: {error}"))
        .ok()?
    {
        Some(manifest) => {
            let revision = Some(manifest.revision());
            let Manifest {
                sources,
                target,
                architecture,
                status,
                ..
            } = manifest;
            ModelInfo {
                architecture,
                status,
                revision,
                ..bare(sources, target)
            }
        }
        None => foreign(folder, &files)?,
    };
    let size = files
        .iter()
        .filter_map(|file| folder.join(file).metadata().ok())
        .map(|file| file.len())
        .sum();
    Some(ModelInfo {
        name: name.to_owned(),
        size: Some(size),
        path: Some(folder.to_owned()),
        ..described
    })
}

fn foreign(folder: &Path, files: &[String]) -> Option<ModelInfo> {
    let is_weights = |name: &&String| {
        let name = name.trim_end_matches(".gz");
        (name.ends_with(".bin") || name.ends_with(".npz"))
            && !name.starts_with('.')
            && !name.starts_with("lex")
    };
    let weights = files.iter().find(is_weights)?;
    let json = |name: &str| -> Option<serde_json::Value> {
        serde_json::from_slice(&read_at_most(&folder.join(name), manifest::MAX_BYTES).ok()?).ok()
    };
    json("model_info.json")
        .and_then(|entry| translate_locally::describe(&entry))
        .or_else(|| {
            let folder_name = folder.file_name()?.to_str()?;
            let (source, target) = separated_pair(folder_name)
                .or_else(|| joined_pair(weights.strip_prefix("model.")?))
                .or_else(|| joined_pair(folder_name))?;
            let (source, target) = (Language::from_code(&source)?, Language::from_code(&target)?);
            let architecture = json("metadata.json")
                .and_then(|data| Some(data["architecture"].as_str()?.to_owned()));
            Some(ModelInfo {
                architecture,
                ..bare(vec![source], target)
            })
        })
}

fn bare(sources: Vec<Language>, target: Language) -> ModelInfo {
    let name = String::new();
    ModelInfo {
        name,
        sources,
        target,
        architecture: None,
        status: None,
        size: None,
        path: None,
        package: None,
        revision: None,
    }
}
