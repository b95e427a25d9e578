//! Translated files, which wait in memory for their clients.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::body::Bytes;

use crate::lock;
use crate::refusal::Refusal;

const KEPT_FOR: Duration = Duration::from_secs(30 * 60);
const MOST_BYTES: usize = 64 << 20;
const MOST_FILES: usize = 4096;

#[derive(Default)]
pub struct Downloads(Mutex<VecDeque<Download>>);

#[derive(Clone)]
pub struct Download {
    /// Nobody can guess it.
    id: String,
    made: Instant,
    pub name: String,
    pub bytes: Bytes,
}

impl Downloads {
    /// Returns the file's id. The oldest files make room.
    pub fn add(&self, name: String, extension: &str, bytes: Bytes) -> Result<String, Refusal> {
        let mut random = [0; 16];
        getrandom::getrandom(&mut random).map_err(Refusal::internal)?;
        let id = format!("{:032x}.{extension}", u128::from_le_bytes(random));
        let mut files = lock(&self.0);
        let mut held: usize = files.iter().map(|file| file.bytes.len()).sum::<usize>() + bytes.len();
        while (held > MOST_BYTES || files.len() >= MOST_FILES)
            && let Some(oldest) = files.pop_front()
        {
            held -= oldest.bytes.len();
        }
        files.push_back(Download { id: id.clone(), made: Instant::now(), name, bytes });
        Ok(id)
    }

    pub fn get(&self, id: &str) -> Option<Download> {
        let mut files = lock(&self.0);
        files.retain(|file| file.made.elapsed() < KEPT_FOR);
        files.iter().find(|file| file.id == id).cloned()
    }
}
