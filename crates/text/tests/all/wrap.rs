use std::sync::LazyLock;

use neroli_testkit::strings::awkward_text;
use neroli_testkit::vocabulary::{Builder, generate};
use neroli_text::wrap;
use neroli_vocabulary::Vocabulary;
use proptest::prelude::*;

/// A token for each ASCII character and each space, and one for each byte of any other character.
fn spelling_vocabulary() -> Vocabulary {
    Vocabulary::from_sentencepiece(Builder::ascii().byte_fallback().build()).unwrap()
}

fn parts(text: &str, limit: usize) -> Vec<&str> {
    let tokens = spelling_vocabulary().encode(text);
    let text_of = |part: std::ops::Range<usize>| {
        text[tokens.boundaries[part.start]..tokens.boundaries[part.end]].trim()
    };
    wrap(text, &tokens.boundaries, limit)
        .into_iter()
        .map(text_of)
        .collect()
}

#[test]
fn what_fits_is_left_whole() {
    assert_eq!(parts("ab cd", 6), ["ab cd"]);
    assert!(parts("", 6).is_empty());
}

#[test]
fn parts_are_of_similar_length() {
    assert_eq!(parts("aa bb cc dd ee ff", 15), ["aa bb cc", "dd ee ff"]);
}

#[test]
fn a_clause_in_reach_beats_a_word() {
    assert_eq!(parts("aa bb, cc dd ee ff", 15), ["aa bb,", "cc dd ee ff"]);
    assert_eq!(
        parts("a, bb cc dd ee ff gg", 18),
        ["a, bb cc dd", "ee ff gg"]
    );
}

#[test]
fn only_an_over_long_word_is_cut_inside() {
    assert_eq!(parts("a bcdefghij k", 10), ["a", "bcdefghij", "k"]);
    assert_eq!(parts("a bcdefghij k", 9), ["a", "bcdef", "ghij k"]);
    assert_eq!(parts("ééééé", 5), ["éé", "éé", "é"]);
}

#[test]
fn scripts_without_spaces_are_cut_at_punctuation() {
    assert_eq!(
        parts("我来了，他们都走了吧", 24),
        ["我来了，", "他们都走了吧"]
    );
    assert_eq!(parts("我来了他们走", 12), ["我来了", "他们走"]);
}

static SPELLING: LazyLock<Vocabulary> = LazyLock::new(spelling_vocabulary);
static GENERATED: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::from_sentencepiece(generate(500, 5)).unwrap());
const WORDS: [&str; 9] = [
    "banana", "a", "to,", "3.50", "(see)", "don't", "?", "re-do", "1,000",
];

proptest! {
    #![proptest_config(neroli_testkit::property_config(3000))]

    #[test]
    fn parts_tile_the_tokens_within_the_limit(text in awkward_text(), limit in 0..20_usize) {
        let tokens = SPELLING.encode(&text);
        let mut end = 0;
        for part in wrap(&text, &tokens.boundaries, limit) {
            prop_assert!(part.start == end && (1..=limit.max(1)).contains(&part.len()));
            end = part.end;
            if limit > 4 {
                prop_assert!(!SPELLING.decode(&tokens.ids[part]).text.contains(char::REPLACEMENT_CHARACTER));
            }
        }
        prop_assert_eq!(end, tokens.ids.len());
    }

    #[test]
    fn words_that_fit_are_never_cut(
        words in prop::collection::vec(prop::sample::select(&WORDS), 1..40),
        limit in 7..20_usize,
    ) {
        let text = words.join(" ");
        let tokens = GENERATED.encode(&text);
        for part in &wrap(&text, &tokens.boundaries, limit)[1..] {
            prop_assert!(text[tokens.boundaries[part.start]..].starts_with(' '), "{:?}", part);
        }
    }
}
