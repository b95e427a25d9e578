//! Small measures of text that the rules share. Every length is in bytes.

use icu_properties::CodePointSetData;
use icu_properties::props::EmojiComponent;

use crate::characters::{ZERO_WIDTH_JOINER, is_hangul_syllable, is_name_character};

/// The furthest that a rule which may yet fail looks ahead.
const REACH: usize = 256;

/// A character of a word in a spaced script. Chinese or Japanese next to a span ends it, as a space would.
pub(super) fn is_word(character: char) -> bool {
    // Korean has spaces, but attaches its particles to foreign words.
    is_name_character(character) && !is_hangul_syllable(character) && !is_emoji_part(character)
}

/// A variation selector, keycap, skin tone or tag, which belongs to an emoji.
pub(super) fn is_emoji_part(character: char) -> bool {
    character > ZERO_WIDTH_JOINER
        && (character == '\u{FE0E}'
            || CodePointSetData::new::<EmojiComponent>().contains(character))
}

/// The length of the longest start of `text` that is all `wanted`.
pub(super) fn run(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.find(|character| !wanted(character))
        .unwrap_or(text.len())
}

pub(super) fn word_len(text: &str) -> usize {
    run(text, is_word)
}

pub(super) fn digits_len(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The start of `text` that is within reach.
pub(super) fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH)]
}

/// The start of `text`, within reach, that is made of words and `joiners`.
pub(super) fn joined<'a>(text: &'a str, joiners: &str) -> &'a str {
    &text[..run(near(text), |character| {
        is_word(character) || joiners.contains(character)
    })]
}

/// Whether `word` is one of a list that is separated by spaces.
pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|&byte| byte == b' ')
        .any(|listed| listed == word.as_bytes())
}
