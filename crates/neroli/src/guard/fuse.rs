//! Lets hidden atoms take in what belongs to them, so that the model sees few stand-ins and no stumps of words.

use neroli_text::{ATOM, is_word_character};

use super::atoms::{Atom, Rule};

/// Adds to hidden atoms the affixes and names that they touch, and joins those that only spaces separate.
pub(super) fn fuse(text: &str, atoms: Vec<Atom>) -> Vec<Atom> {
    let is_copied =
        |atom: &Atom| atom.hidden && !matches!(atom.rule, Rule::Term(_) | Rule::Figure(_));
    let starts: Vec<usize> = atoms
        .iter()
        .skip(1)
        .map(|atom| atom.range.start)
        .chain([text.len()])
        .collect();
    let mut fused: Vec<Atom> = Vec::with_capacity(atoms.len());
    for (mut atom, next) in atoms.into_iter().zip(starts) {
        let previous = fused.last().map_or(0, |last| last.range.end);
        if is_copied(&atom) && !matches!(atom.rule, Rule::Ornament | Rule::Sign(_)) {
            let own = &text[atom.range.clone()];
            let start = previous
                + text[previous..atom.range.start]
                    .trim_end_matches(is_word_character)
                    .len();
            let end = next
                - text[atom.range.end..next]
                    .trim_start_matches(is_word_character)
                    .len();
            if belongs_to(&text[start..atom.range.start], own) {
                atom.range.start = start;
            }
            if belongs_to(&text[atom.range.end..end], own) {
                atom.range.end = end;
            }
        }
        match fused.last_mut() {
            Some(last)
                if is_copied(last)
                    && is_copied(&atom)
                    && text[previous..atom.range.start]
                        .trim_matches(' ')
                        .is_empty() =>
            {
                last.range.end = atom.range.end;
            }
            _ => fused.push(atom),
        }
    }
    fused
}

/// Whether a word that touches `atom` is part of it.
fn belongs_to(word: &str, atom: &str) -> bool {
    let is_short = word.chars().count() <= 2;
    let is_invisible = |sign: char| matches!(sign, '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}');
    if atom.starts_with(['<', '[', '(', '\\', '&'])
        || atom.starts_with("{%")
        || atom.starts_with(is_invisible)
    {
        // Markup stands between words.
        false
    } else if atom.starts_with(|first: char| first.is_ascii() || first == ATOM) {
        // A placeholder may have an ending or a unit: `{n}th`, `%dMB`.
        let is_capitalised =
            word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
        (is_short && !is_capitalised) || word.contains(|character: char| character.is_ascii_digit())
    } else if word.contains(|letter: char| letter >= 'Ѐ' && !matches!(letter, 'Ḁ'..='῿')) {
        // Beyond the Latin and Greek scripts it is a word to translate, as in `км²`.
        false
    } else {
        // A rare character may be part of a name.
        is_short || !word.starts_with(char::is_lowercase)
    }
}
