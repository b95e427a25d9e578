//! Fetches files, with retries and resuming.

mod http;
mod location;
mod package;

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use http::Miss;
pub use location::Location;
pub use package::{Download, Package};

use crate::{Error, Result};

/// The most that a download may hold, and that a model may unpack to.
pub const MAX_MODEL_BYTES: u64 = 2 << 30;
pub const MAX_LIST_BYTES: u64 = 16 << 20;

/// How long a server may be silent. The list is the first contact, so its failure must be told soon.
const LIST_TIMEOUT: Duration = Duration::from_secs(4);
const FILE_TIMEOUT: Duration = Duration::from_secs(20);
const ATTEMPTS: u32 = 5;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// How far the download of one of a model's files has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The model's name.
    pub model: &'a str,
    /// The file's name.
    pub file: &'a str,
    /// The bytes that have arrived. It falls if a server cannot resume.
    pub done: u64,
    /// The file's length, if known. In a file's last report it equals `done`.
    pub total: Option<u64>,
}

pub type Observer = Arc<dyn Fn(&Progress<'_>) + Send + Sync>;

pub struct Client {
    pub offline: bool,
    pub timeout: Option<Duration>,
    pub observer: Option<Observer>,
}

impl Client {
    pub fn check_allowed(&self, place: &Location, what: &str, models_dir: &Path) -> Result<()> {
        if self.offline && place.is_remote() {
            return Err(Error::Offline {
                what: what.to_owned(),
                models_dir: models_dir.to_owned(),
            });
        }
        Ok(())
    }

    /// The first of `places` that exists, and its bytes.
    pub fn list<'a>(
        &self,
        places: &'a [Location],
        models_dir: &Path,
    ) -> Result<(&'a Location, Vec<u8>)> {
        let mut absent = None;
        for place in places {
            self.check_allowed(place, "the list of models", models_dir)?;
            let read = || {
                let body = http::open(place, 0, self.timeout.unwrap_or(LIST_TIMEOUT))?;
                let mut bytes = Vec::new();
                body.reader
                    .take(MAX_LIST_BYTES + 1)
                    .read_to_end(&mut bytes)
                    .map_err(broke_off)?;
                check_length(place, bytes.len() as u64, MAX_LIST_BYTES).map(|()| bytes)
            };
            match retry(read, || 0) {
                Ok(bytes) => return Ok((place, bytes)),
                Err(miss @ Miss::Absent(_)) => absent = absent.or(Some(failure(place, miss))),
                Err(miss) => return Err(failure(place, miss)),
            }
        }
        Err(absent.unwrap_or_else(|| Error::Setting("no registry is set".to_owned())))
    }

    /// Completes the file at `path`, which may hold the start of `download` already.
    pub fn fetch(&self, model: &str, download: &Download, path: &Path) -> Result<()> {
        let report = |done, total| {
            if let Some(observer) = &self.observer {
                observer(&Progress {
                    model,
                    file: &download.name,
                    done,
                    total,
                });
            }
        };
        let length = || path.metadata().map_or(0, |metadata| metadata.len());
        let local = |cause| Miss::Local(Error::io(path)(cause));
        let attempt = || {
            let mut body = http::open(
                &download.place,
                length(),
                self.timeout.unwrap_or(FILE_TIMEOUT),
            )?;
            check_length(&download.place, body.total.unwrap_or(0), MAX_MODEL_BYTES)?;
            let mut file = File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(path)
                .map_err(local)?;
            file.set_len(body.start)
                .and_then(|()| file.seek(SeekFrom::End(0)))
                .map_err(local)?;
            let (mut done, mut buffer) = (body.start, vec![0; 64 << 10]);
            while body.total != Some(done) {
                report(done, body.total);
                let count = match body.reader.read(&mut buffer) {
                    Ok(0) => break,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    result => result.map_err(broke_off)?,
                };
                done += count as u64;
                check_length(&download.place, done, MAX_MODEL_BYTES)?;
                file.write_all(&buffer[..count]).map_err(local)?;
            }
            report(done, Some(done));
            Ok(())
        };
        retry(attempt, length).map_err(|miss| failure(&download.place, miss))
    }
}

/// An attempt that got further than any before starts the count anew, so a poor line still finishes.
fn retry<T>(attempt: impl Fn() -> Result<T, Miss>, reached: impl Fn() -> u64) -> Result<T, Miss> {
    let (mut failures, mut furthest) = (0, reached());
    loop {
        let (cause, asked) = match attempt() {
            Err(Miss::Passing(cause, asked)) => (cause, asked),
            settled => return settled,
        };
        failures = if reached() > furthest {
            1
        } else {
            failures + 1
        };
        furthest = furthest.max(reached());
        let pause = asked.unwrap_or(FIRST_PAUSE * (1 << (failures - 1)));
        if failures >= ATTEMPTS || pause > LONGEST_PAUSE {
            return Err(Miss::Lasting(cause));
        }
        log::info!("{cause}; trying again in {pause:?}");
        thread::sleep(pause);
    }
}

fn broke_off(error: std::io::Error) -> Miss {
    Miss::Passing(format!("the transfer broke off ({error})"), None)
}

fn check_length(place: &Location, length: u64, limit: u64) -> Result<(), Miss> {
    if length > limit {
        return Err(Miss::Local(Error::refused(
            place,
            format!("it passes the limit of {} MiB", limit >> 20),
        )));
    }
    Ok(())
}

fn failure(place: &Location, miss: Miss) -> Error {
    match miss {
        Miss::Passing(cause, _) | Miss::Absent(cause) | Miss::Lasting(cause) => {
            Error::Unreachable {
                place: place.to_string(),
                cause,
            }
        }
        Miss::Local(error) => error,
    }
}
