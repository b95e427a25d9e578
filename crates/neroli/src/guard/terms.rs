//! Checks a translation that was forced to use a glossary's terms against the free one.
//!
//! A model that is made to write words that it finds unlikely may drop their neighbours, say the term twice, or tack
//! it on at the end. A stand-in is better than any of these.

use neroli_text::{reading_length, words};

use super::atoms::Rule;
use super::mask::Masked;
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
        for range in words(&translation.text) {
            let word = translation.text[range.clone()].to_lowercase();
            if let Some(index) = unseen.iter().position(|own| *own == word) {
                unseen.swap_remove(index);
                continue;
            }
            if reading_length(&word) < SHORTEST_CONTENT_WORD {
                continue;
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
    let sentence_ends = |text: &str| text.matches(['.', '!', '?']).count();
    !keeps_own_choice
        && keeps_order(masked, free, forced)
        && after.doubled <= before.doubled
        && (count - slack..=count + slack + 1).contains(&all_after().count())
        && sentence_ends(&forced.text) <= sentence_ends(&free.text).max(sentence_ends(&masked.text))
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
