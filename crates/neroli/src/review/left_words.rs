//! Finds the ordinary words of the source language that a translation still has.

use std::collections::HashSet;
use std::ops::Range;

use neroli_text::languages::Traits;
use neroli_text::words;

use crate::Route;
use crate::guard::{Habit, Rarity, Restored};

/// A shorter word may well be an abbreviation, or the same in two languages.
const SHORTEST_WORD: usize = 3;
/// The same, for a word in capitals.
const SHORTEST_IN_CAPITALS: usize = 5;
/// A word of more tokens may be a name or a technical term, which is rightly copied.
const MOST_TOKENS: usize = 2;
/// A shortlist offers a token of the target language for many source tokens: `hotel` in Portuguese for 450. It offers
/// one that only the source language has for hardly any: `income` for 2.
const MOST_LISTINGS_OF_FOREIGN_TOKEN: usize = 5;

/// Their bytes in the translation, in order.
pub(crate) fn find_left_words(
    source: &str,
    restored: &Restored,
    route: &Route,
) -> Vec<Range<usize>> {
    // No model was asked, as the sentence is in the target language already or has only what must be copied.
    if restored.translation.coverage.is_empty() {
        return Vec::new();
    }
    let text = restored.translation.text.as_str();
    let source_words: HashSet<String> = words(source)
        .map(|word| source[word].to_lowercase())
        .collect();
    let is_protected = |word: &Range<usize>| {
        let mut spans = restored.copies.iter().chain(&restored.terms);
        spans.any(|(span, _)| span.contains(&word.start))
    };
    let copied: Vec<Range<usize>> = words(text)
        .filter(|word| source_words.contains(&text[word.clone()].to_lowercase()))
        .collect();
    let mut left = Vec::new();
    for phrase in copied.chunk_by(|one, next| matches!(&text[one.end..next.start], " " | "-")) {
        let has_name = phrase
            .iter()
            .any(|word| is_name(&text[word.clone()], route));
        let mut found: Vec<Range<usize>> = Vec::new();
        let mut has_evidence = false;
        for range in phrase.iter().filter(|word| !is_protected(word)) {
            let word = &text[range.clone()];
            let is_small_word = is_among(&route.first().parts.source_traits, &word.to_lowercase());
            // Such as `Bank` and `of`, beside `America`.
            let is_in_name = has_name && (is_small_word || word.starts_with(char::is_uppercase));
            if is_in_name || !is_plain_word(word) {
                continue;
            }
            if is_small_word {
                found.push(range.clone());
            } else if is_only_in_source_language(word, route) {
                found.push(range.clone());
                has_evidence = true;
            }
        }
        // An article or a preposition alone is mostly another word that is spelt alike, as `for` is in Portuguese.
        if has_evidence {
            left.append(&mut found);
        }
    }
    left
}

fn is_name(word: &str, route: &Route) -> bool {
    let vocabulary = route.first().parts.source_vocabulary();
    word.starts_with(char::is_uppercase) && Habit::of(word, vocabulary) != Habit::LowerCase
}

/// Whether it is spelt like a word of prose, and not like an acronym or an identifier.
fn is_plain_word(word: &str) -> bool {
    let letters = word.chars().count();
    if word.chars().all(char::is_uppercase) {
        return letters >= SHORTEST_IN_CAPITALS;
    }
    letters >= SHORTEST_WORD
        && !word.contains(char::is_numeric)
        && !word.chars().skip(1).any(char::is_uppercase)
}

fn is_only_in_source_language(word: &str, route: &Route) -> bool {
    let first = &route.first().parts;
    let last = &route.last().parts;
    let word = word.to_lowercase();
    if is_among(&last.target_traits, &word) {
        return false;
    }
    let in_source = Rarity::of(&word, first.source_vocabulary());
    if in_source.tokens > MOST_TOKENS {
        return false;
    }
    let in_target = Rarity::of(&word, last.target_vocabulary());
    let is_foreign_token = |&token: &u32| {
        let listings = last.engine.count_listings(token);
        listings.is_some_and(|count| count <= MOST_LISTINGS_OF_FOREIGN_TOKEN)
    };
    // Where the two languages share a vocabulary, only the shortlist tells them apart.
    in_target.tokens > in_source.tokens + 1
        || last
            .target_vocabulary()
            .encode(&word)
            .ids
            .iter()
            .any(is_foreign_token)
}

/// Whether it is one of the commonest words of a language.
fn is_among(traits: &Option<Traits>, word: &str) -> bool {
    traits.as_ref().is_some_and(|traits| traits.has(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;
    use crate::translation::Translation;

    #[test]
    #[ignore = "needs the real models: run scripts/test"]
    fn ordinary_words_are_found_but_no_names_code_or_cognates() {
        let route = Route::from(&Model::open(neroli_testkit::real_model("en-pt")).unwrap());
        let left = |source: &str, text: &'static str, copy: Range<usize>| {
            let mut translation = Translation::identity(text);
            translation.coverage = vec![1.0];
            let restored = Restored {
                translation,
                copies: vec![(copy.clone(), copy)],
                terms: Vec::new(),
                repairs: Vec::new(),
                edges: None,
                origin: crate::Origin::Model,
            };
            let found = find_left_words(source, &restored, &route);
            found
                .into_iter()
                .map(|word| &text[word])
                .collect::<Vec<_>>()
        };
        assert_eq!(
            left("The hotel income", "O income do hotel", 0..0),
            ["income"]
        );
        assert_eq!(
            left("Sign the Agreement", "Assine the Agreement", 0..0),
            ["the", "Agreement"]
        );
        for (source, text, copy) in [
            (
                "The total digital material",
                "O material digital total",
                0..0,
            ),
            (
                "Ask Water Street London",
                "Pergunte a Water Street London",
                0..0,
            ),
            ("If it is for you", "Se for para você", 0..0),
            ("`income` is set", "`income` está definido", 0..8),
        ] {
            assert_eq!(left(source, text, copy), [""; 0], "{text}");
        }
    }
}
