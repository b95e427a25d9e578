//! How alike two texts are, by their words.

use std::hash::{DefaultHasher, Hash, Hasher};

use neroli_text::is_unspaced;

/// The words of a text, each once, as sorted hashes.
#[derive(Clone, Debug, Default)]
pub(super) struct Words(Vec<u64>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut hashes: Vec<u64> = words(text).map(|word| hash(word.to_lowercase())).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn hashes(&self) -> &[u64] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// From 0, with no word in common, to 1, with all.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.count_shared(other) as f32 / (self.len() + other.len()).max(1) as f32
    }

    /// Whether `other` has more than half of these.
    pub fn are_mostly_in(&self, other: &Self) -> bool {
        2 * self.count_shared(other) > self.len()
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .filter(|word| !other.has(*word))
                .collect(),
        )
    }

    fn count_shared(&self, other: &Self) -> usize {
        let (fewer, more) = if self.len() <= other.len() {
            (self, other)
        } else {
            (other, self)
        };
        fewer.0.iter().filter(|&&word| more.has(word)).count()
    }

    fn has(&self, word: u64) -> bool {
        self.0.binary_search(&word).is_ok()
    }
}

/// Runs of letters and digits. In a script without spaces, each character counts as a word.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|character: char| !character.is_alphanumeric());
    runs.flat_map(|run| run.split_inclusive(is_unspaced))
}

/// The same in every run. It is never stored.
pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
