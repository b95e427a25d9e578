//! Checks and unpacks downloads into one flat folder.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Component, Path};

use flate2::bufread::MultiGzDecoder;

use super::{manifest, sha256};
use crate::registry::is_safe_name;
use crate::transfer::{Download, MAX_MODEL_BYTES};
use crate::{Error, Result};

const MAX_ARCHIVE_ENTRIES: usize = 1000;

pub struct Unpacker<'a> {
    folder: &'a Path,
    /// The bytes that may still be written.
    room: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            room: MAX_MODEL_BYTES,
        }
    }

    pub fn file(&mut self, download: &Download, packed: &Path) -> Result<()> {
        self.write(download, &download.name, open(packed)?)?;
        check_hash(download, &self.folder.join(&download.name))
    }

    /// Takes the plain files at the top of an archive or in its one folder. Links are never made.
    pub fn archive(&mut self, download: &Download, packed: &Path) -> Result<()> {
        check_hash(download, packed)?;
        let damaged = |error| {
            Error::refused(
                &download.place,
                format!("it is not a sound archive ({error})"),
            )
        };
        let mut archive = tar::Archive::new(open(packed)?.take(MAX_MODEL_BYTES));
        for (index, entry) in archive.entries().map_err(damaged)?.enumerate() {
            let entry = entry.map_err(damaged)?;
            if index >= MAX_ARCHIVE_ENTRIES {
                return Err(Error::refused(
                    &download.place,
                    format!("it has over {MAX_ARCHIVE_ENTRIES} entries"),
                ));
            }
            let path = entry.path().map_err(damaged)?.into_owned();
            let parts: Vec<Component> = path
                .components()
                .filter(|&part| part != Component::CurDir)
                .collect();
            if !parts
                .iter()
                .all(|part| matches!(part, Component::Normal(_)))
            {
                return Err(Error::refused(
                    &download.place,
                    format!("its entry {path:?} leads out of its folder"),
                ));
            }
            let name = path.file_name().and_then(|name| name.to_str());
            let wanted = name
                .filter(|&name| parts.len() <= 2 && is_safe_name(name) && name != manifest::NAME);
            if let Some(name) = wanted.filter(|_| entry.header().entry_type().is_file()) {
                self.write(download, name, entry)?;
            }
        }
        // The checksum of a gzip stream is at its very end.
        std::io::copy(&mut archive.into_inner(), &mut std::io::sink())
            .map(drop)
            .map_err(damaged)
    }

    fn write(&mut self, download: &Download, name: &str, mut content: impl Read) -> Result<()> {
        let refused = |cause: String| Error::refused(&download.place, cause);
        let path = self.folder.join(name);
        if path.exists() {
            return Err(refused(format!("the model has two files named {name}")));
        }
        let mut file = File::create_new(&path).map_err(Error::io(&path))?;
        let mut buffer = vec![0; 64 << 10];
        loop {
            let count = content
                .read(&mut buffer)
                .map_err(|error| refused(format!("it is damaged ({error})")))?;
            if count == 0 {
                return file.sync_all().map_err(Error::io(&path));
            }
            let too_large = || {
                refused(format!(
                    "it unpacks past the limit of {} MiB",
                    MAX_MODEL_BYTES >> 20
                ))
            };
            self.room = self.room.checked_sub(count as u64).ok_or_else(too_large)?;
            file.write_all(&buffer[..count]).map_err(Error::io(&path))?;
        }
    }
}

/// Goes by the content, since some servers unpack a `.gz` on the way.
fn open(path: &Path) -> Result<Box<dyn Read>> {
    let mut reader = BufReader::new(File::open(path).map_err(Error::io(path))?);
    let gzipped = reader
        .fill_buf()
        .map_err(Error::io(path))?
        .starts_with(&[0x1F, 0x8B]);
    Ok(if gzipped {
        Box::new(MultiGzDecoder::new(reader))
    } else {
        Box::new(reader)
    })
}

fn check_hash(download: &Download, path: &Path) -> Result<()> {
    let Some(expected) = &download.sha256 else {
        return Ok(());
    };
    let found = sha256(path).map_err(Error::io(path))?;
    if found != *expected {
        return Err(Error::refused(
            &download.place,
            format!("its SHA-256 is {found}, but the list says {expected:?}"),
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transfer::Location;

    #[test]
    fn endless_content_stops_at_the_limit() {
        let folder = tempfile::tempdir().unwrap();
        let download = Download {
            place: Location::File("bomb.gz".into()),
            name: "bomb".to_owned(),
            sha256: None,
        };
        let result = Unpacker {
            folder: folder.path(),
            room: 1 << 20,
        }
        .write(&download, "bomb", std::io::repeat(0));
        assert!(result.unwrap_err().to_string().contains("past the limit"));
        assert!(folder.path().join("bomb").metadata().unwrap().len() <= 1 << 20);
    }
}
