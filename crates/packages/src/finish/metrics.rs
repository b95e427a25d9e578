//! About how much room a text takes, in a common font without serifs.

use neroli_text::{is_combining, is_unspaced};

/// In units of the font's size.
pub(super) fn width(character: char) -> f32 {
    match character {
        'i' | 'j' | 'l' | 'í' | '\'' | '’' | '|' => 0.23,
        ' ' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '/' => 0.28,
        'r' | '-' | '(' | ')' => 0.33,
        'c' | 'ç' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 0.5,
        'm' | 'M' | 'W' | '%' | '—' => 0.86,
        'w' => 0.72,
        _ if is_combining(character) => 0.0,
        _ if is_unspaced(character) => 1.0,
        _ if character.is_uppercase() => 0.69,
        _ => 0.56,
    }
}

/// How many lines some words take, each with its width and that of the space after it.
pub(super) fn count_lines(words: &[[f32; 2]], room: f32) -> f32 {
    let (mut lines, mut used) = (1.0, 0.0);
    for &[word, space] in words {
        if used > 0.0 && used + word > room {
            (lines, used) = (lines + 1.0, 0.0);
        }
        // A word that is wider than the box is broken.
        let whole_lines = ((used + word) / room).ceil().max(1.0) - 1.0;
        lines += whole_lines;
        used += word + space - whole_lines * room;
    }
    lines
}
