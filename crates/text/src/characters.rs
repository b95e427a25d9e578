//! What a word is made of, by Unicode's properties.

use std::ops::Range;

use icu_properties::props::{
    EmojiModifier, GeneralCategory, GeneralCategoryGroup, QuotationMark, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};

/// An invisible place where a word may be hyphenated.
pub const SOFT_HYPHEN: char = '\u{AD}';
pub(crate) const ZERO_WIDTH_JOINER: char = '\u{200D}';
const ZERO_WIDTH_NON_JOINER: char = '\u{200C}';
const ZERO_WIDTH_SPACE: char = '\u{200B}';
const WORD_JOINER: char = '\u{2060}';

/// A letter or digit of a script with spaces, or something invisible that belongs to one.
#[inline]
pub fn is_word_character(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric();
    }
    !is_unspaced(character)
        && !is_raised(character)
        && (character.is_alphanumeric()
            || is_combining(character)
            || matches!(
                character,
                SOFT_HYPHEN | ZERO_WIDTH_SPACE | ZERO_WIDTH_NON_JOINER | WORD_JOINER
            ))
}

/// The runs of word characters.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_word_character)?;
        end = text[start..]
            .find(|character| !is_word_character(character))
            .map_or(text.len(), |len| start + len);
        Some(start..end)
    })
}

/// The length of the words in letters, such that texts that say the same are about as long in any script.
pub fn reading_length(text: &str) -> usize {
    let half_letters = |character: char| match character {
        _ if character.is_ascii() => 2 * usize::from(character.is_ascii_alphanumeric()),
        'ぁ'..='ヺ' | 'ー' => 3,
        _ if is_hangul_syllable(character) => 5,
        _ if CodePointMapData::<Script>::new().get(character) == Script::Han => 6,
        _ => 2 * usize::from(character.is_alphanumeric() || is_combining(character)),
    };
    text.chars().map(half_letters).sum::<usize>().div_ceil(2)
}

/// A character of a name or a term. Unlike a word, one may hold `_` and raised signs (`max_size`, `m²`), and an
/// invisible space ends it.
#[inline]
pub(crate) fn is_name_character(character: char) -> bool {
    match character {
        '_' => true,
        ZERO_WIDTH_SPACE | WORD_JOINER => false,
        _ => is_word_character(character) || (is_raised(character) && character.is_alphanumeric()),
    }
}

/// A raised, lowered or composed sign, which normalisation would flatten into plain letters or digits.
#[inline]
pub fn is_raised(character: char) -> bool {
    matches!(character, '²' | '³' | '¹' | '¼'..='¾' | 'µ' | '⁰'..='₟' | '℀'..='↋' | '①'..='⓿' | '𝐀'..='𝟿')
}

/// The offset after any byte-order mark, for a reader whose offsets count in the whole file.
pub fn start_of_text(file: &str) -> usize {
    file.len() - without_byte_order_mark(file).len()
}

/// The text after the byte-order mark that some editors start a file with.
pub fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}')
}

/// A character of a script that puts no spaces between words: Chinese, Japanese, Thai, Lao, Tibetan, Burmese, Khmer.
#[inline]
pub fn is_unspaced(character: char) -> bool {
    const SCRIPTS: [Script; 8] = [
        Script::Han,
        Script::Hiragana,
        Script::Katakana,
        Script::Thai,
        Script::Lao,
        Script::Tibetan,
        Script::Myanmar,
        Script::Khmer,
    ];
    match character {
        // Thai is the first of them.
        ..'\u{E00}' => false,
        // Unicode gives no script to the punctuation and the length marks that Chinese and Japanese share.
        '、'..='ヿ' | '！'..='／' | '：'..='？' | '｡'..='ﾟ' => true,
        _ => SCRIPTS.contains(&CodePointMapData::<Script>::new().get(character)),
    }
}

/// An accent, vowel sign, virama, joiner or skin tone, which belongs to the character before it.
#[inline]
pub fn is_combining(character: char) -> bool {
    match character {
        ..'\u{300}' => false,
        // The vowel "am" of Thai and Lao is filed as a letter.
        ZERO_WIDTH_JOINER | '\u{E33}' | '\u{EB3}' => true,
        _ => {
            GeneralCategoryGroup::Mark.contains(category(character))
                || CodePointSetData::new::<EmojiModifier>().contains(character)
        }
    }
}

/// An invisible mark, embedding or isolate that sets the direction of writing.
pub fn is_direction_mark(character: char) -> bool {
    matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The sign of a currency. `¤` stands for any.
pub(crate) fn is_currency(character: char) -> bool {
    character == '$'
        || (!character.is_ascii() && category(character) == GeneralCategory::CurrencySymbol)
}

/// Which end of a pair a bracket is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// `(`, `[`, `【`
    Opening,
    /// `)`, `]`, `】`
    Closing,
}

/// Unicode files a few quotation marks as brackets. They are none here.
pub fn bracket(character: char) -> Option<Bracket> {
    match category(character) {
        _ if is_quotation_mark(character) => None,
        GeneralCategory::OpenPunctuation => Some(Bracket::Opening),
        GeneralCategory::ClosePunctuation => Some(Bracket::Closing),
        _ => None,
    }
}

/// A quotation mark of any language, or an apostrophe.
pub fn is_quotation_mark(character: char) -> bool {
    CodePointSetData::new::<QuotationMark>().contains(character)
}

/// A syllable of Korean.
pub(crate) fn is_hangul_syllable(character: char) -> bool {
    matches!(character, '가'..='힣')
}

fn category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_whole_across_viramas_vowel_signs_and_joiners() {
        for text in [
            "தமிழ்நாடு பள்ளிக்கூடம்",
            "বিশ্ববিদ্যালয় স্কুল",
            "ज़िन्दगी ಕನ್ನಡ",
            "ශ්\u{200D}රී తెలుగు",
            "می\u{200C}روم cafe\u{301}",
        ] {
            let found: Vec<&str> = words(text).map(|word| &text[word]).collect();
            assert_eq!(found, text.split(' ').collect::<Vec<_>>());
        }
    }

    #[test]
    fn unspaced_scripts_and_raised_signs_end_a_word() {
        let text = "5m² 東京Tower、コーヒーshopที่";
        assert_eq!(
            words(text).map(|word| &text[word]).collect::<Vec<_>>(),
            ["5m", "Tower", "shop"]
        );
    }
}
