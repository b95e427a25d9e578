use neroli_testkit::vocabulary::{Builder, generate};
use neroli_text::{Vocabulary, wrap};

/// A token for each ASCII character and each space, and one for each byte of any other character.
fn spelling_vocabulary() -> Vocabulary {
    Vocabulary::from_sentencepiece(Builder::ascii().byte_fallback().build()).unwrap()
}

fn parts(text: &str, limit: usize) -> Vec<&str> {
    let tokens = spelling_vocabulary().encode(text);
    let text_of =
        |part: std::ops::Range<usize>| text[tokens.boundaries[part.start]..tokens.boundaries[part.end]].trim();
    wrap(text, &tokens, limit).into_iter().map(text_of).collect()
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
    assert_eq!(parts("a, bb cc dd ee ff gg", 18), ["a, bb cc dd", "ee ff gg"]);
}

#[test]
fn only_an_over_long_word_is_cut_inside() {
    assert_eq!(parts("a bcdefghij k", 10), ["a", "bcdefghij", "k"]);
    assert_eq!(parts("a bcdefghij k", 9), ["a", "bcdef", "ghij k"]);
    assert_eq!(parts("ééééé", 5), ["éé", "éé", "é"]);
}

#[test]
fn scripts_without_spaces_are_cut_at_punctuation() {
    assert_eq!(parts("我来了，他们都走了吧", 24), ["我来了，", "他们都走了吧"]);
    assert_eq!(parts("我来了他们走", 12), ["我来了", "他们走"]);
}

#[test]
fn parts_tile_the_tokens_within_the_limit() {
    let mut random = fastrand::Rng::with_seed(4);
    let vocabulary = spelling_vocabulary();
    for _ in 0..3000 {
        let text = crate::common::awkward_text(&mut random);
        let (tokens, limit) = (vocabulary.encode(&text), random.usize(..20));
        let mut end = 0;
        for part in wrap(&text, &tokens, limit) {
            assert!(part.start == end && (1..=limit.max(1)).contains(&part.len()), "{text:?} {limit}");
            end = part.end;
            if limit > 4 {
                assert!(!vocabulary.decode(&tokens.ids[part]).text.contains('\u{FFFD}'), "{text:?} {limit}");
            }
        }
        assert_eq!(end, tokens.ids.len());
    }
}

#[test]
fn words_that_fit_are_never_cut() {
    let mut random = fastrand::Rng::with_seed(5);
    let vocabulary = Vocabulary::from_sentencepiece(generate(500, 5)).unwrap();
    let words = ["banana", "a", "to,", "3.50", "(see)", "don't", "?", "re-do", "1,000"];
    for _ in 0..1000 {
        let text = (0..30).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ");
        let tokens = vocabulary.encode(&text);
        for part in &wrap(&text, &tokens, random.usize(7..20))[1..] {
            assert!(text[tokens.boundaries[part.start]..].starts_with(' '), "{text:?} {part:?}");
        }
    }
}
