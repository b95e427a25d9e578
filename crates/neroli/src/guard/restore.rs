//! Undoes the masking in a sentence's translation.

use std::ops::Range;

use neroli_text::words;

use super::foreign::Stay;
use super::judge::judge;
use super::mask::Masked;
use super::place_atoms::{Counterparts, place_atoms};
use super::rewrite::{edit, move_boundaries};
use super::{case, typography, wording};
use crate::RepairKind;
use crate::translation::Translation;

/// A finished translation. Its source offsets, and those here, count in the original sentence.
pub(crate) struct Restored {
    pub translation: Translation,
    /// The ranges of the translation that are copies of the source, each with its origin, in order.
    pub copies: Vec<Counterparts>,
    /// The same for a glossary's terms.
    pub terms: Vec<Counterparts>,
    pub repairs: Vec<(RepairKind, Range<usize>)>,
}

pub(super) fn restore(
    sentence: &str,
    masked: &Masked,
    mut translation: Translation,
    mut repairs: Vec<(RepairKind, Range<usize>)>,
    raw: bool,
) -> Restored {
    if !raw && masked.has_words {
        repairs.extend(
            wording::mend(&masked.text, &mut translation)
                .into_iter()
                .map(|kind| (kind, 0..sentence.len())),
        );
        restore_spelling(sentence, masked, &mut translation);
    }
    if masked.stay == Some(Stay::WithParagraph) && sentence.contains(char::is_alphabetic) {
        repairs.push((RepairKind::Untranslated, 0..sentence.len()));
    }
    let verdict = judge(masked, &translation);
    let mut placed = place_atoms(sentence, masked, &mut translation, verdict);
    repairs.append(&mut placed.repairs);
    move_boundaries(
        &mut translation.source_boundaries,
        &masked.origins,
        sentence.len(),
    );
    repairs.dedup();
    Restored {
        translation,
        copies: placed.copies,
        terms: placed.terms,
        repairs,
    }
}

fn restore_spelling(sentence: &str, masked: &Masked, translation: &mut Translation) {
    if masked.simplified {
        edit(
            translation,
            &typography::restore(sentence, &translation.text),
        );
    }
    if !masked.shouted.is_empty() {
        edit(
            translation,
            &case::shout(
                translation,
                (!masked.shouting.is_total).then_some(&masked.shouted),
            ),
        );
    }
    if sentence.starts_with(char::is_uppercase) && masked.text.starts_with(char::is_lowercase) {
        let first = words(&translation.text)
            .next()
            .map(|word| (word.clone(), case::capitalize(&translation.text[word])));
        edit(translation, first.as_slice());
    }
}
