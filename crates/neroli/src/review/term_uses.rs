//! Finds, by alignment, what the words and the capitalised phrases of one sentence became.

use std::ops::Range;

use neroli_text::languages::Traits;
use neroli_text::words;

use crate::response::TermUse;
use crate::{Route, WordLink};

/// A shorter word is seldom a term, unless it has a capital.
const SHORTEST_WORD: usize = 4;
/// A longer run of capitalised words is a title.
const MOST_PHRASE_WORDS: usize = 4;
/// A translated word that paid less attention than this to its source word may have come from another.
const LEAST_PROBABILITY: f32 = 0.5;
/// Articles and prepositions may stand between the words that a term became, but not more than this many.
const MOST_WORDS_BETWEEN: usize = 2;

/// An alignment cannot tell apart the words of `non-compete` or of a path. The first joins only to what follows it.
const JOINERS: [char; 5] = ['.', '-', '/', '_', '@'];

/// The `links` count from the starts of the two texts.
pub(crate) fn find_term_uses(
    source: &str,
    translation: &str,
    links: &[WordLink],
    route: &Route,
) -> Vec<TermUse> {
    let target_traits = route.last().parts.target_traits.as_ref();
    let start = words(source).next().map(|word| word.start);
    let mut uses = Vec::new();
    for term in find_terms(source, route.first().parts.source_traits.as_ref()) {
        if let Some(counterpart) = counterpart(&term, translation, links, target_traits) {
            let text = &source[term.clone()];
            let is_phrase = text.contains(' ');
            let has_capital =
                text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
            uses.push(TermUse {
                is_capitalised: is_phrase || (has_capital && Some(term.start) != start),
                source: term,
                translation: counterpart,
            });
        }
    }
    uses.shrink_to_fit();
    uses
}

/// Each run of capitalised words, and each other word that carries a meaning of its own.
fn find_terms(source: &str, traits: Option<&Traits>) -> Vec<Range<usize>> {
    let has_capital = |word: &Range<usize>| source[word.clone()].starts_with(char::is_uppercase);
    let content_words: Vec<Range<usize>> = words(source)
        .filter(|word| is_content(&source[word.clone()], traits))
        .collect();
    let continues_phrase = |one: &Range<usize>, next: &Range<usize>| {
        has_capital(one) && has_capital(next) && &source[one.end..next.start] == " "
    };
    let mut terms = Vec::new();
    for run in content_words.chunk_by(continues_phrase) {
        if (2..=MOST_PHRASE_WORDS).contains(&run.len()) {
            terms.push(run[0].start..run[run.len() - 1].end);
            continue;
        }
        for word in run {
            let letters = source[word.clone()].chars().count();
            let is_joined = source[..word.start].ends_with(JOINERS)
                || source[word.end..].starts_with(&JOINERS[1..]);
            if !is_joined && (letters >= SHORTEST_WORD || (letters > 1 && has_capital(word))) {
                terms.push(word.clone());
            }
        }
    }
    terms
}

/// The words of the translation that came from `term`. There are none if they are scattered, or the links are weak.
fn counterpart(
    term: &Range<usize>,
    translation: &str,
    links: &[WordLink],
    traits: Option<&Traits>,
) -> Option<Range<usize>> {
    let mut found: Option<Range<usize>> = None;
    for link in links {
        let is_from_term = link.source.start < term.end && term.start < link.source.end;
        if !is_from_term || link.probability < LEAST_PROBABILITY {
            continue;
        }
        let word = without_punctuation(translation, link.target.clone());
        if !is_content(&translation[word.clone()], traits) {
            continue;
        }
        let Some(earlier) = &mut found else {
            found = Some(word);
            continue;
        };
        let between = translation.get(earlier.end..word.start)?;
        if words(between).count() > MOST_WORDS_BETWEEN {
            return None;
        }
        earlier.end = word.end;
    }
    found
}

fn without_punctuation(text: &str, word: Range<usize>) -> Range<usize> {
    let is_sign =
        |character: char| !character.is_alphanumeric() && !neroli_text::is_combining(character);
    let rest = text[word.clone()].trim_start_matches(is_sign);
    let start = word.end - rest.len();
    start..start + rest.trim_end_matches(is_sign).len()
}

/// Whether it is neither a number nor one of a language's articles, prepositions and the like.
fn is_content(word: &str, traits: Option<&Traits>) -> bool {
    word.starts_with(char::is_alphabetic)
        && !traits.is_some_and(|traits| traits.has(&word.to_lowercase()))
}
