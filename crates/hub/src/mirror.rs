//! Writes models and their list as a web server can offer them, in the schema of Mozilla's registry.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::registry::is_safe_name;
use crate::{Error, Hub, ModelInfo, Result, Status};

impl Hub {
    /// Adds `models` to the mirror in `folder`, downloading those that are missing. Each takes the place of the
    /// mirror's model for its pair. The folder then serves as a [registry](crate::HubBuilder::registry).
    ///
    /// Threads and processes that write to the same folder take turns.
    pub fn mirror(&self, models: &[ModelInfo], folder: &Path) -> Result<()> {
        let path = folder.join("models.json");
        // A folder that is no mirror is refused before anything is downloaded, or put into it.
        read_pairs(&path)?;
        let mut downloaded = Vec::new();
        for model in models {
            let model = self.download(model)?;
            self.verify(&model)?;
            downloaded.push(model);
        }

        let _turn = take_turn(folder)?;
        let mut pairs = read_pairs(&path)?;
        for model in downloaded {
            let files = copy_files(&model, folder)?;
            for source in &model.sources {
                let entry = json!({
                    "sourceLanguage": source,
                    "targetLanguage": model.target,
                    "architecture": model.architecture,
                    "releaseStatus": release_status(model.status),
                    "files": files,
                });
                pairs.insert(format!("{source}-{}", model.target), json!([entry]));
            }
        }
        // The list comes last, so that it never names a file that is not there.
        replace(
            &path,
            format!("{:#}\n", json!({ "models": pairs })).as_bytes(),
        )
    }
}

/// Other runs wait until the file is dropped, or its process dies.
fn take_turn(folder: &Path) -> Result<File> {
    create_folder(folder).map_err(Error::io(folder))?;
    let path = folder.join(".lock");
    crate::lock_file::lock(&path, "another run that writes this mirror")
}

fn read_pairs(path: &Path) -> Result<Map<String, Value>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Map::new()),
        result => result.map_err(Error::io(path))?,
    };
    let list: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let is_own = list.as_object().is_some_and(|members| members.len() == 1);
    list["models"]
        .as_object()
        .filter(|_| is_own)
        .cloned()
        .ok_or_else(|| Error::Foreign {
            path: path.to_owned(),
        })
}

/// A file's path has a part of its hash, so that no cache can mix two versions of a model.
fn copy_files(model: &ModelInfo, mirror: &Path) -> Result<Map<String, Value>> {
    let unfit = |cause: &str| {
        Error::Setting(format!(
            "{} cannot be mirrored: {cause}, which Mozilla's schema cannot say",
            model.name
        ))
    };
    let (folder, mut files) = (crate::hub::folder(model)?, Map::new());
    for entry in folder.read_dir().map_err(Error::io(folder))? {
        let path = entry.map_err(Error::io(folder))?.path();
        let name = path
            .file_name()
            .and_then(|name| name.to_str())
            .filter(|name| is_safe_name(name))
            .unwrap_or_default();
        if name.ends_with("vocab.yml") || name.ends_with(".npz") || name.ends_with(".gz") {
            return Err(unfit(&format!("it has {name}")));
        }
        let Some(role) = role(name) else { continue };
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        let hash = format!("{:x}", Sha256::digest(&bytes));
        let place = format!("models/{}/{name}.gz", &hash[..16]);
        replace(
            &mirror.join(&place),
            &gzip(&bytes).map_err(Error::io(&path))?,
        )?;
        let file =
            json!({ "path": place, "uncompressedHash": hash, "uncompressedSize": bytes.len() });
        if files.insert(role.to_owned(), file).is_some() {
            return Err(unfit(&format!("it has two files for `{role}`")));
        }
    }
    Ok(files)
}

fn role(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        _ if name.starts_with("lex") || name.contains(".s2t") => Some("lexicalShortlist"),
        "bin" if !name.starts_with("quality") => Some("model"),
        "spm" if name.contains("src") || name.contains("source") => Some("srcVocab"),
        "spm" if name.contains("trg") || name.contains("target") => Some("trgVocab"),
        "spm" => Some("vocab"),
        _ => None,
    }
}

fn release_status(status: Option<Status>) -> Option<&'static str> {
    match status.unwrap_or(Status::Release) {
        Status::Release => Some("Release"),
        Status::Desktop => Some("Release Desktop"),
        Status::Android => Some("Release Android"),
        Status::Nightly => Some("Nightly"),
        Status::Unreleased => None,
    }
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// In one step, since a web server may be reading it. It is on the disk when this returns. The caller has the turn.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("draft");
    let write = || {
        create_folder(folder_of(path))?;
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, path)?;
        sync_folder(folder_of(path))
    };
    let result = write();
    if result.is_err() {
        // There may be no draft, and the first error is the one to tell.
        drop(fs::remove_file(&draft));
    }
    result.map_err(Error::io(path))
}

/// With the folders above it, each of which lasts through a power cut.
fn create_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |step: &&Path| !step.as_os_str().is_empty() && !step.exists();
    let missing: Vec<&Path> = folder.ancestors().take_while(is_missing).collect();
    fs::create_dir_all(folder)?;
    missing
        .into_iter()
        .try_for_each(|created| sync_folder(folder_of(created)))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes the names in it last through a power cut. Windows cannot open a folder for that.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()
    } else {
        Ok(())
    }
}
