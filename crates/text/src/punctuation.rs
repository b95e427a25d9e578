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
    matches!(
        character,
        '。' | '｡' | '！' | '？' | '।' | '॥' | '؟' | '۔' | '։' | '።' | '፧' | '။' | '។'
    )
}

/// A mark that may end a sentence.
pub(crate) fn is_terminator(character: char) -> bool {
    matches!(
        character,
        '.' | '?' | '!' | '…' | '．' | '‼' | '‽' | '⁇' | '⁈' | '⁉' | '\u{37E}'
    ) || is_script_stop(character)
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
