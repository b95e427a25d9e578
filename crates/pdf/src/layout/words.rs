//! The words of a line, and the markers of lists.

use std::ops::Range;

use crate::glyph::{Glyph, text_of};

pub(super) fn words(glyphs: &[Glyph]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    glyphs
        .chunk_by(|_, next| !next.follows_space)
        .map(move |word| {
            end += word.len();
            end - word.len()..end
        })
}

/// A lone character without Unicode counts as one.
pub(super) fn is_bullet(word: &[Glyph]) -> bool {
    matches!(word, [own] if "•◦▪▫■□●○‣⁃►▶➢✓✔☐☑☒❑".contains(own.text.as_str()))
}

/// Whether it may start an item of a list or a heading, as `•`, `(a)` and `2.1` do.
pub(super) fn is_marker(word: &[Glyph]) -> bool {
    let text = text_of(word);
    let bare = text
        .trim_start_matches(['(', '['])
        .trim_end_matches(['.', ')', ']']);
    let is_number = bare
        .split('.')
        .all(|own| (1..=2).contains(&own.len()) && own.bytes().all(|byte| byte.is_ascii_digit()));
    let is_letter =
        bare.len() == 1 || (bare.len() < 5 && bare.chars().all(|own| "ivx".contains(own)));
    let is_closed = !text.ends_with(bare);
    is_bullet(word)
        || matches!(text.as_str(), "-" | "–" | "*" | "·")
        || (is_number && (is_closed || bare.contains('.')))
        || (is_letter && is_closed)
}
