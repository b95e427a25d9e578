//! The models folder.

mod install;
mod manifest;
mod scan;
mod swap;
mod unpack;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use manifest::Manifest;
use neroli::{Bundle, Config, Model};
pub use scan::Scan;
use sha2::{Digest, Sha256};

use crate::transfer::{Location, MAX_LIST_BYTES};
use crate::{Error, ModelInfo, Result};

pub struct Store {
    root: PathBuf,
}

impl Store {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn scan(&self) -> Result<Scan> {
        scan::models(&self.root)
    }

    /// The installed model that has the name and the languages of `offer`.
    pub fn installed_as(&self, offer: &ModelInfo) -> Option<ModelInfo> {
        scan::model(&self.root.join(&offer.name), &offer.name)
            .filter(|found| found.has_languages_of(offer))
    }

    /// Whether the model that is installed under the name of `offer` was made from the files that it lists.
    pub fn has_files_of(&self, offer: &ModelInfo) -> bool {
        let manifest = Manifest::read(&self.root.join(&offer.name)).ok().flatten();
        manifest
            .zip(offer.package.as_ref())
            .is_some_and(|(manifest, package)| manifest.is_from(package))
    }

    /// Refuses a folder that holds anything which a hub did not put there.
    pub fn check_own(&self, folder: &Path) -> Result<()> {
        let foreign = |path: &Path| Error::Foreign {
            path: path.to_owned(),
        };
        if folder.is_symlink() || !folder.starts_with(&self.root) {
            return Err(foreign(folder));
        }
        let manifest = Manifest::read(folder)?.ok_or_else(|| foreign(folder))?;
        if let Some(other) = manifest::file_names(folder)?
            .iter()
            .find(|&name| !manifest.files.contains_key(name))
        {
            return Err(foreign(&folder.join(other)));
        }
        Ok(())
    }

    pub fn remove(&self, folder: &Path) -> Result<()> {
        self.check_own(folder)?;
        // Moving it away first leaves no half model if the deletion is cut short.
        let work = self.work_folder();
        let bin = fs::create_dir_all(&work)
            .and_then(|()| tempfile::tempdir_in(&work))
            .map_err(Error::io(&work))?;
        fs::rename(folder, bin.path().join("removed")).map_err(Error::io(folder))?;
        bin.close().map_err(Error::io(work))
    }

    pub fn saved_list(&self, place: &Location) -> Option<Vec<u8>> {
        read_at_most(&self.list_path(place), MAX_LIST_BYTES).ok()
    }

    pub fn save_list(&self, place: &Location, bytes: &[u8]) -> io::Result<()> {
        let mut file =
            tempfile::Builder::new().make_in(self.work_folder(), |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(self.list_path(place))
            .map(drop)
            .map_err(|error| error.error)
    }

    fn list_path(&self, place: &Location) -> PathBuf {
        self.work_folder()
            .join(format!("list-{}.json", fingerprint(&place.to_string())))
    }

    /// Inside the models folder, so that a rename from it is atomic.
    fn work_folder(&self) -> PathBuf {
        self.root.join(".neroli")
    }
}

pub fn load(model: &ModelInfo, folder: &Path) -> neroli::Result<Model> {
    // An update may swap the folder between two of its files.
    let revision = || {
        Manifest::read(folder)
            .ok()
            .flatten()
            .map(|manifest| manifest.revision())
    };
    loop {
        let before = revision();
        let loaded = load_files(model, folder);
        if revision() == before {
            return loaded;
        }
    }
}

fn load_files(model: &ModelInfo, folder: &Path) -> neroli::Result<Model> {
    let mut config = Config::open(folder)?;
    if let Some(source) = model.sources.first() {
        config = config.languages(source.code(), model.target.code());
    }
    Model::new(&config, Bundle::new())
}

pub fn verify(model: &ModelInfo, folder: &Path) -> Result<()> {
    if let Some(manifest) = Manifest::read(folder)? {
        manifest.check(folder)?;
    }
    load(model, folder)?;
    Ok(())
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn sha256(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// A short file name that stands for `text`.
fn fingerprint(text: &str) -> String {
    format!("{:.16x}", Sha256::digest(text))
}
