//! Finds pairs of sentences that surely belong together, so that the search for the others stays near them.

use std::collections::HashMap;

use neroli_text::longest_rising_chain;

use super::likeness::{Trigrams, spellings};

/// A word in more sentences than this does not point to one.
const MOST_MENTIONS: usize = 8;
const LEAST_LIKENESS: f32 = 0.55;

/// Pairs of an index in each of the two `texts`. Both indices rise.
pub(super) fn find(texts: [&[&str]; 2], trigrams: [&[Trigrams]; 2]) -> Vec<(usize, usize)> {
    let mut mentions: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, text) in texts[1].iter().enumerate() {
        for word in spellings(text) {
            mentions.entry(word).or_default().push(index);
        }
    }
    let mut pairs = Vec::new();
    for (index, text) in texts[0].iter().enumerate() {
        let rare = spellings(text)
            .filter_map(|word| mentions.get(&word))
            .filter(|own| own.len() <= MOST_MENTIONS);
        let mut candidates = Vec::from_iter(rare.flatten().copied());
        // Later ones come first, so that a rising chain takes at most one of them.
        candidates.sort_unstable_by_key(|&candidate| std::cmp::Reverse(candidate));
        candidates.dedup();
        candidates
            .retain(|&other| trigrams[0][index].likeness(&trigrams[1][other]) >= LEAST_LIKENESS);
        pairs.extend(candidates.into_iter().map(|other| (index, other)));
    }
    longest_rising_chain(&pairs)
}
