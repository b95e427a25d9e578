//! What is no prose within a line.

use std::ops::Range;

use super::Line;
use super::words::words;
use crate::glyph::{Family, Glyph, Origin};
use crate::typefaces::is_built_in;

/// A formula may break across lines in parts of this width, in units of its letters' size.
const WIDEST_ATOM: f64 = 7.0;
/// In letters.
const LONGEST_NAME: usize = 64;

/// The parts of a line that stay as they are drawn, and move with their sentence: formulas, code, indices and icons.
pub(super) fn atoms(line: &Line) -> Vec<Range<usize>> {
    let glyphs = &line.glyphs;
    let is_foreign = |own: &Glyph| !own.text.chars().all(is_built_in);
    let are_few_foreign = 4 * glyphs.iter().filter(|own| is_foreign(own)).count() < glyphs.len();
    let is_special = |own: &Glyph| {
        matches!(own.look.style.family, Family::Monospaced | Family::Symbols)
            || matches!(own.origin, Origin::Rule { .. })
            || ((own.y - line.baseline).abs() > 0.12 * line.size && own.size < 0.9 * line.size)
            || own
                .text
                .starts_with(|first| matches!(first, '\u{1D400}'..='\u{1D7FF}'))
            || (is_foreign(own) && (are_few_foreign || !own.is_letter()))
    };
    // A scan's letters are part of its picture, and cannot move. They are written anew.
    let is_fixed = |own: &Glyph| own.text.is_empty() || (!own.is_invisible && is_special(own));
    let mut atoms = Vec::<Range<usize>>::new();
    // The end of the last word that was prose.
    let mut prose_end = 0;
    for word in words(glyphs) {
        let Some(mut start) = word.clone().find(|&at| is_fixed(&glyphs[at])) else {
            if !glyphs[word.clone()]
                .iter()
                .all(|own| "=+<>:".contains(own.text.as_str()))
            {
                prose_end = word.end;
            }
            continue;
        };
        let mut end = word
            .clone()
            .rfind(|&at| is_fixed(&glyphs[at]))
            .unwrap_or(start)
            + 1;
        // A name such as `x₁` or `f(x)` is all formula, while a word only carries its footnote's mark.
        let is_name = |part: &[Glyph]| {
            part.iter().filter(|own| own.is_letter()).count() < 2
                && !part
                    .iter()
                    .any(|own| ",.;“”‘’(".contains(own.text.as_str()))
        };
        if is_name(&glyphs[word.start..start])
            || matches!(glyphs[start].origin, Origin::Rule { .. })
        {
            start = word.start;
        }
        let is_open = |end: usize| {
            glyphs[start..end].iter().fold(0, |depth, own| {
                depth + i32::from("([{".contains(&*own.text))
                    - i32::from(")]}".contains(&*own.text))
            }) > 0
        };
        while end < word.end.min(start + LONGEST_NAME)
            && (is_open(end)
                || glyphs[end].text.starts_with(char::is_numeric)
                || glyphs[end - 1].text == "_"
                || (glyphs[end].is_letter()
                    && glyphs[start..end].iter().any(|own| own.text == "_")))
        {
            end += 1;
        }
        let is_joined = |last: &&mut Range<usize>| {
            last.end >= prose_end
                && start == word.start
                && glyphs[end - 1].right() - glyphs[last.start].x < WIDEST_ATOM * line.size
        };
        match atoms.last_mut().filter(is_joined) {
            Some(last) => last.end = end,
            None => atoms.push(start..end),
        }
        if end < word.end {
            prose_end = word.end;
        }
    }
    atoms
}
