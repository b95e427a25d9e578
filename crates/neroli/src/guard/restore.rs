//! Undoes the masking in a sentence's translation.

use std::ops::Range;

use neroli_text::Edge;

use super::foreign::Stay;
use super::judge::judge;
use super::mask::Masked;
use super::place_atoms::{Counterparts, place_atoms};
use super::restore_form::{remove_added_colon, restore_first_capital, restore_names};
use super::rewrite::{edit, move_boundaries};
use super::{case, dialogue, names, sounds, typography, wording};
use crate::translation::Translation;
use crate::{Origin, RepairKind};

/// A finished translation. Its source offsets, and those here, count in the original sentence.
pub(crate) struct Restored {
    pub translation: Translation,
    /// The ranges of the translation that are copies of the source, each with its origin, in order.
    pub copies: Vec<Counterparts>,
    /// The same for a glossary's terms.
    pub terms: Vec<Counterparts>,
    pub repairs: Vec<(RepairKind, Range<usize>)>,
    /// Where a person has put the sentence's marks, if one has.
    pub edges: Option<Vec<(usize, Edge)>>,
    pub origin: Origin,
}

pub(super) fn restore(
    sentence: &str,
    masked: &Masked,
    mut translation: Translation,
    mut repairs: Vec<(RepairKind, Range<usize>)>,
    raw: bool,
) -> Restored {
    if !raw && masked.has_words {
        remove_added_colon(masked, &mut translation);
        repairs.extend(
            wording::mend(masked.words(), &mut translation)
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
        edges: None,
        origin: Origin::Model,
    }
}

fn restore_spelling(sentence: &str, masked: &Masked, translation: &mut Translation) {
    restore_names(sentence, masked, translation);
    edit(
        translation,
        &names::restore_accents(sentence, &translation.text),
    );
    dialogue::restore(sentence, masked, translation);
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
    restore_first_capital(sentence, translation);
    if masked.ending_of_sound(sentence).is_some() {
        let edits = sounds::enclose(sentence, &translation.text, masked.target_capitalises_nouns);
        edit(translation, &edits);
    }
}
