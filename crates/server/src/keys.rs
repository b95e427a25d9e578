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

/// Stands for a key, and does not give it away. It names the folder of the key's glossaries.
pub type Owner = Arc<str>;

/// The owner of everything on a server without keys.
const EVERYBODY: &str = "shared";

/// Who made a request. On a server without keys, that is everybody.
#[derive(Clone)]
pub struct Caller {
    pub owner: Owner,
    pub label: Arc<str>,
}

impl Caller {
    pub fn is_everybody(&self) -> bool {
        &*self.owner == EVERYBODY
    }
}

/// By their hashes, so that the time of a comparison says nothing of a key.
#[derive(Default)]
pub struct Keys(Mutex<HashMap<[u8; 32], Caller>>);

impl Keys {
    pub fn replace(&self, keys: &[ApiKey]) {
        let entry = |ApiKey { key, label }: &ApiKey| {
            let hash = Sha256::digest(key);
            (
                hash.into(),
                Caller {
                    owner: format!("{hash:x}").into(),
                    label: label.as_str().into(),
                },
            )
        };
        *lock(&self.0) = keys.iter().map(entry).collect();
    }

    pub fn are_needed(&self) -> bool {
        self.count() > 0
    }

    pub fn count(&self) -> usize {
        lock(&self.0).len()
    }

    /// Whether its key has not been withdrawn.
    pub fn has_owner(&self, owner: &Owner) -> bool {
        !self.are_needed() || lock(&self.0).values().any(|caller| caller.owner == *owner)
    }

    /// `None` if this is not a key that lets a request in.
    pub fn caller(&self, key: Option<&str>) -> Option<Caller> {
        if !self.are_needed() {
            return Some(Caller {
                owner: EVERYBODY.into(),
                label: "none".into(),
            });
        }
        let hash: [u8; 32] = Sha256::digest(key?.trim()).into();
        lock(&self.0).get(&hash).cloned()
    }
}
