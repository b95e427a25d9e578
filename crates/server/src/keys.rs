//! API keys, and who is behind them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

use crate::lock;

pub struct ApiKey {
    pub key: String,
    /// What the metrics call it.
    pub label: String,
}

/// Who made a request. On a server without keys, that is everybody.
#[derive(Clone)]
pub struct Caller {
    /// It names the folder of the caller's glossaries, and does not give away the key.
    pub owner: Arc<str>,
    pub label: Arc<str>,
}

/// By their hashes, so that the time of a comparison says nothing of a key.
#[derive(Default)]
pub struct Keys(Mutex<HashMap<[u8; 32], Caller>>);

impl Keys {
    pub fn replace(&self, keys: &[ApiKey]) {
        let entry = |ApiKey { key, label }: &ApiKey| {
            let hash = Sha256::digest(key);
            (hash.into(), Caller { owner: format!("{hash:x}").into(), label: label.as_str().into() })
        };
        *lock(&self.0) = keys.iter().map(entry).collect();
    }

    pub fn are_needed(&self) -> bool {
        !lock(&self.0).is_empty()
    }

    /// `None` if this is not a key that lets a request in.
    pub fn caller(&self, key: Option<&str>) -> Option<Caller> {
        if !self.are_needed() {
            return Some(Caller { owner: "shared".into(), label: "none".into() });
        }
        let hash: [u8; 32] = Sha256::digest(key?.trim()).into();
        lock(&self.0).get(&hash).cloned()
    }
}
