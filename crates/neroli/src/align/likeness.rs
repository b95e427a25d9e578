//! How alike two texts in one language are, by their runs of three letters.

use crate::guard::folded;

/// So that one endless sentence costs no more than a long one.
const MOST_LETTERS: usize = 2000;

/// Sorted.
#[derive(Default)]
pub(super) struct Trigrams(Vec<u32>);

impl Trigrams {
    pub fn new(text: &str) -> Self {
        let mut letters = vec![u32::from(' ')];
        for word in spellings(text) {
            letters.extend(word.chars().chain([' ']).map(u32::from));
        }
        letters.truncate(MOST_LETTERS);
        let mix = |run: &[u32]| {
            run.iter().fold(0_u32, |sum, &letter| {
                sum.wrapping_mul(2053).wrapping_add(letter)
            })
        };
        let mut runs = Vec::from_iter(letters.windows(3).map(mix));
        runs.sort_unstable();
        Self(runs)
    }

    pub fn joined(parts: &[Self]) -> Self {
        let mut runs = Vec::from_iter(parts.iter().flat_map(|part| &part.0).copied());
        runs.sort_unstable();
        Self(runs)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The share of all their runs that the other has too, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let (mut own, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(one), Some(another)) = (self.0.get(own), other.0.get(theirs)) {
            shared += usize::from(one == another);
            own += usize::from(one <= another);
            theirs += usize::from(one >= another);
        }
        2.0 * shared as f32 / (self.len() + other.len()).max(1) as f32
    }
}

/// Its words and numbers, in lower case and without accents.
pub(super) fn spellings(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|own: char| !own.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(folded)
}
