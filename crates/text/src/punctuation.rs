//! The classes of characters that splitting and wrapping go by.

/// Whitespace, and the byte order mark, which concatenated files leave in the middle of text.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{FEFF}'
}

/// A character that ends a line.
pub fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// A mark that has no use but to end a sentence, in a script without capitals or (Armenian) without need of them.
pub(crate) fn is_script_stop(character: char) -> bool {
    matches!(character, '。' | '｡' | '！' | '？' | '।' | '॥' | '؟' | '۔' | '։' | '።' | '፧' | '။' | '។')
}

/// A mark that may end a sentence.
pub(crate) fn is_terminator(character: char) -> bool {
    matches!(character, '.' | '?' | '!' | '…' | '．' | '‼' | '‽' | '⁇' | '⁈' | '⁉' | '\u{37E}')
        || is_script_stop(character)
}

/// A mark that may end a clause.
pub(crate) fn ends_clause(character: char) -> bool {
    is_terminator(character) || ",;:—–，、；：､،؛՝\u{387}፣၊".contains(character)
}

/// A bracket or quotation mark that only ever closes, in the scripts that put no space after it.
pub(crate) fn is_closer(character: char) -> bool {
    ")]}”’»›」』）］｝】》〉〕〗〞〟｣".contains(character)
}

/// A quotation mark that opens in some languages and closes in others, or a mark of emphasis.
pub(crate) fn is_two_way(character: char) -> bool {
    "\"'“‘«‹＂*_".contains(character)
}

pub(crate) fn is_opener(character: char) -> bool {
    "([{„‚¿¡「『（［｛【《〈〔〖〝｢".contains(character)
}

/// A character of a script that puts no spaces between words: Chinese, Japanese, Thai, Lao, Tibetan, Burmese, Khmer.
pub fn is_unspaced(character: char) -> bool {
    matches!(
        u32::from(character),
        0x0E00..=0x109F | 0x1780..=0x17FF | 0x3001..=0x30FF | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0xFF01..=0xFF0F
            | 0xFF1A..=0xFF1F | 0xFF61..=0xFF9F | 0x20000..=0x3FFFF
    )
}

/// A common accent, vowel sign or joiner, which belongs to the character before it.
pub fn is_combining(character: char) -> bool {
    matches!(
        u32::from(character),
        0x0300..=0x036F | 0x093E..=0x094D | 0x0E31 | 0x0E33..=0x0E3A | 0x0E47..=0x0E4E | 0x200D | 0x3099..=0x309A
            | 0xFE00..=0xFE0F | 0x1F3FB..=0x1F3FF
    )
}
