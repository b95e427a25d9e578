//! Takes a model from the registry to its folder, whole or not at all.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use super::manifest::Manifest;
use super::unpack::Unpacker;
use super::{Store, fingerprint, load, swap};
use crate::transfer::{Client, Package};
use crate::{Error, ModelInfo, Result};

impl Store {
    pub fn install(
        &self,
        model: &ModelInfo,
        package: &Package,
        client: &Client,
    ) -> Result<ModelInfo> {
        if let Some(installed) = self.installed_as(model) {
            return Ok(installed);
        }
        let _lock = self.begin(model, package, client)?;
        if let Some(installed) = self.installed_as(model) {
            return Ok(installed);
        }
        let folder = self.root.join(&model.name);
        if folder.symlink_metadata().is_ok() {
            return Err(Error::Foreign { path: folder });
        }
        self.fetch(model, package, client)
    }

    /// As `install`, but another version of the same name is replaced.
    pub fn renew(
        &self,
        model: &ModelInfo,
        package: &Package,
        client: &Client,
    ) -> Result<ModelInfo> {
        let _lock = self.begin(model, package, client)?;
        if let Some(installed) = self
            .installed_as(model)
            .filter(|_| self.has_files_of(model))
        {
            return Ok(installed);
        }
        let folder = self.root.join(&model.name);
        if folder.symlink_metadata().is_ok() {
            self.check_own(&folder)?;
        }
        self.fetch(model, package, client)
    }

    fn begin(&self, model: &ModelInfo, package: &Package, client: &Client) -> Result<File> {
        for download in package.downloads() {
            client.check_allowed(&download.place, &model.name, &self.root)?;
        }
        self.lock(&model.name)
    }

    fn fetch(&self, model: &ModelInfo, package: &Package, client: &Client) -> Result<ModelInfo> {
        let folder = self.root.join(&model.name);
        log::info!("downloading {} to {}", model.name, folder.display());
        let work = self.work_folder().join(format!("{}.partial", model.name));
        let (resumed, staged) = (work.exists(), work.join("model"));
        let mut result = stage(model, package, client, &work, &staged);
        if resumed && matches!(result, Err(Error::Refused { .. })) {
            // What an earlier run left may be the start of another version of a file.
            result = clear(&work).and_then(|()| stage(model, package, client, &work, &staged));
        }
        let result =
            result.and_then(|()| swap::into_place(&staged, &folder).map_err(Error::io(&folder)));
        // Only an interrupted transfer is worth resuming.
        let leftovers = if matches!(result, Err(Error::Unreachable { .. })) {
            &staged
        } else {
            &work
        };
        if let Err(error) = clear(leftovers) {
            log::warn!("{error}");
        }
        result?;
        self.installed_as(model).ok_or_else(|| Error::NotInstalled {
            name: model.name.clone(),
        })
    }

    /// Waits until no other thread or process installs `name`.
    fn lock(&self, name: &str) -> Result<File> {
        fs::create_dir_all(self.work_folder()).map_err(Error::io(&self.root))?;
        let path = self.work_folder().join(format!("{name}.lock"));
        crate::lock_file::lock(&path, &format!("another download of {name}"))
    }
}

/// Downloads into `work`, and leaves in `staged` a model that has been seen to load.
fn stage(
    model: &ModelInfo,
    package: &Package,
    client: &Client,
    work: &Path,
    staged: &Path,
) -> Result<()> {
    clear(staged)?;
    fs::create_dir_all(staged).map_err(Error::io(staged))?;
    let mut unpacker = Unpacker::new(staged);
    for download in package.downloads() {
        let packed = work.join(fingerprint(&format!(
            "{} {:?}",
            download.place, download.sha256
        )));
        if !packed.exists() {
            let partial = packed.with_extension("part");
            client.fetch(&model.name, download, &partial)?;
            fs::rename(&partial, &packed).map_err(Error::io(&packed))?;
        }
        match package {
            Package::Files(_) => unpacker.file(download, &packed)?,
            Package::Archive(_) => unpacker.archive(download, &packed)?,
        }
    }
    load(model, staged).map_err(|error| match error {
        neroli::Error::Setting(_) => Error::Model(error),
        _ => Error::refused(&model.name, format!("it does not load ({error})")),
    })?;
    Manifest::write(staged, model, package)
}

fn clear(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.map_err(Error::io(folder)),
    }
}
