//! Checks a translation that was forced to use a glossary's terms against the free one.
//!
//! A model that is made to write words that it finds unlikely may drop their neighbours, say the term twice, or tack
//! it on at the end. A stand-in is better than any of these.

use std::ops::Range;

use neroli_text::{Plurals, reading_length, words};

use super::atoms::Rule;
use super::mask::Masked;
use super::stems::is_same_word;
use crate::translation::Translation;

/// Shorter words are mostly articles and prepositions, which are meant to change with the term.
const SHORTEST_CONTENT_WORD: usize = 4;
/// A word translates a term if it pays this share of its attention to it.
const TERM_SHARE: f32 = 0.5;

/// A translation's longer words, in lower case, other than those that the glossary asks for.
#[derive(Default)]
struct Content {
    for_terms: Vec<String>,
    others: Vec<String>,
    /// How many are a term's words once more.
    doubled: usize,
    /// Those that stand right before or after a term, unless they are as short as a preposition.
    neighbours: Vec<String>,
}

impl Content {
    fn new(masked: &Masked, translation: &Translation) -> Self {
        let (mut sources, mut wanted) = (Vec::new(), Vec::new());
        for (atom, shown) in masked.atoms.iter().zip(&masked.shown) {
            if let Rule::Term(term) = &atom.rule {
                sources.push(shown);
                wanted.extend(
                    words(&term.translation).map(|word| term.translation[word].to_lowercase()),
                );
            }
        }
        let (mut content, mut unseen) = (Self::default(), wanted.clone());
        let spelt = |range: Range<usize>| (translation.text[range.clone()].to_lowercase(), range);
        let all = Vec::from_iter(words(&translation.text).map(spelt));
        for (place, (word, range)) in all.iter().cloned().enumerate() {
            if let Some(index) = unseen.iter().position(|own| *own == word) {
                unseen.swap_remove(index);
                continue;
            }
            if reading_length(&word) < SHORTEST_CONTENT_WORD {
                continue;
            }
            let around = &all[place.saturating_sub(1)..all.len().min(place + 2)];
            if reading_length(&word) > SHORTEST_CONTENT_WORD
                && around.iter().any(|own| wanted.contains(&own.0))
            {
                content.neighbours.push(word.clone());
            }
            content.doubled += usize::from(wanted.contains(&word));
            let attention = translation.attention(&range);
            if sources
                .iter()
                .any(|source| attention.share(source) >= TERM_SHARE)
            {
                content.for_terms.push(word);
            } else {
                content.others.push(word);
            }
        }
        content
    }

    /// Whether a word beside a term is no form of one in the `free` translation, and so may say the term again.
    fn has_new_neighbour(&self, free: &Self) -> bool {
        let is_known = |word: &String| free.others.iter().any(|own| is_same_word(own, word));
        !self.neighbours.iter().all(is_known)
    }
}

/// Whether `forced` says what `free` says, but for the terms.
pub(super) fn says_the_same(masked: &Masked, free: &Translation, forced: &Translation) -> bool {
    let (before, after) = (Content::new(masked, free), Content::new(masked, forced));
    let all_after = || after.for_terms.iter().chain(&after.others);
    let times =
        |words: &[String], word: &String| words.iter().filter(|&other| other == word).count();
    let keeps_own_choice = before.for_terms.iter().any(|word| {
        all_after().filter(|&other| other == word).count() > times(&before.others, word)
    });
    // The longer a sentence, the more may be worded otherwise.
    let (count, slack) = (before.others.len(), before.others.len() / 8);
    let says_term_again = all_after().count() > count && after.has_new_neighbour(&before);
    let sentence_ends = |text: &str| text.matches(['.', '!', '?']).count();
    !keeps_own_choice
        && !says_term_again
        && keeps_order(masked, free, forced)
        && after.doubled <= before.doubled
        && (count - slack..=count + slack + 1).contains(&all_after().count())
        && sentence_ends(&forced.text) <= sentence_ends(&free.text).max(sentence_ends(&masked.text))
}

/// Whether the model has made no plural of what is `shown`, and so has read it as a verb.
pub(super) fn is_read_as_verb(free: &Translation, shown: &Range<usize>) -> bool {
    let is_its_own = |word: &Range<usize>| free.attention(word).share(shown) >= TERM_SHARE;
    let own_words = Vec::from_iter(words(&free.text).filter(is_its_own));
    !own_words.is_empty()
        && !own_words
            .into_iter()
            .any(|word| Plurals::has_ending(&free.text[word]))
}

/// Whether the terms come in the order of the words that the model chose for them. The search asks only that each be
/// there, so two may have changed places.
fn keeps_order(masked: &Masked, free: &Translation, forced: &Translation) -> bool {
    let written = forced.text.to_lowercase();
    let mut places: Vec<(usize, usize)> = Vec::new();
    for (atom, shown) in masked.atoms.iter().zip(&masked.shown) {
        let Rule::Term(term) = &atom.rule else {
            continue;
        };
        let wanted = term.translation.to_lowercase();
        let own = words(&free.text).find(|word| free.attention(word).share(shown) >= TERM_SHARE);
        // A term that is there twice could be either.
        let only = written
            .find(&wanted)
            .filter(|&at| !written[at + wanted.len()..].contains(&wanted));
        let (Some(own), Some(only)) = (own, only) else {
            continue;
        };
        if places
            .iter()
            .any(|&(before, after)| (before < own.start) != (after < only))
        {
            return false;
        }
        places.push((own.start, only));
    }
    true
}
