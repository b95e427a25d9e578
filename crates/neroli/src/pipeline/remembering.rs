//! Sentences with a memory: what it has is used as it is, and what it nearly has steers the model.

use std::sync::Arc;

use neroli_text::ATOM;

use super::context::Context;
use super::{leg, steering};
use crate::guard::{Passage, Restored};
use crate::memory::{Entries, Recall, Recalled};
use crate::translation::Translation;
use crate::{Origin, RepairKind, Result};

/// A word that a model copies, of the length of an atom's character.
const STAND_IN: &str = "XYZ";

/// As [`super::attempts::translate`]. There is one of the `recalls` for each passage.
pub(super) async fn translate<'a>(
    context: &Context<'a>,
    entries: &Arc<Entries>,
    passages: Vec<Passage<'a>>,
    recalls: Vec<Recall>,
) -> Result<Vec<Vec<Restored>>> {
    let is_found = Vec::from_iter(recalls.iter().map(|own| matches!(own, Recall::Found(_))));
    let (mut exact, mut others, mut are_unusable) = (Vec::new(), Vec::new(), Vec::new());
    for (passage, recall) in passages.into_iter().zip(recalls) {
        if let Recall::Found(recalled) = recall {
            exact.push((passage.text, recalled));
        } else {
            are_unusable.push(matches!(recall, Recall::Unusable));
            others.push(passage);
        }
    }
    let mut translated = steering::translate(context, entries, &others).await?;
    for ((ranked, passage), is_unusable) in translated.iter_mut().zip(&others).zip(are_unusable) {
        if is_unusable {
            ranked[0]
                .repairs
                .push((RepairKind::Unmatched, 0..passage.text.len()));
        }
    }
    let mut exact = restore_exact(context, exact)
        .await
        .into_iter()
        .map(|own| vec![own]);
    let mut translated = translated.into_iter();
    let next = |is_found| {
        if is_found {
            exact.next()
        } else {
            translated.next()
        }
    };
    Ok(is_found.into_iter().filter_map(next).collect())
}

/// The model is asked only where an alignment is needed: for marks that the entry lacks, or by the options.
async fn restore_exact(context: &Context<'_>, found: Vec<(&str, Recalled)>) -> Vec<Restored> {
    let can_align = !context.route.is_pivot() && !context.route.first().is_missing();
    let needs_model = |recalled: &Recalled| {
        can_align && (recalled.edges.is_none() || context.options.wants_alignment())
    };
    let mut shown = Vec::new();
    for (sentence, recalled) in found.iter().filter(|own| needs_model(&own.1)) {
        shown.push([*sentence, &recalled.text].map(|text| text.replace(ATOM, STAND_IN)));
    }
    let pairs = Vec::from_iter(
        shown
            .iter()
            .map(|texts| texts.each_ref().map(String::as_str)),
    );
    let mut forced = leg::force(&context.dispatcher, context.route.first(), &pairs)
        .await
        .into_iter();

    let mut restored = Vec::with_capacity(found.len());
    for (sentence, recalled) in found {
        context.dispatcher.pace(sentence.len()).await;
        let aligned = if needs_model(&recalled) {
            forced.next().flatten()
        } else {
            None
        };
        let translation = match aligned {
            Some((translation, _)) => Translation {
                source_boundaries: keep_atoms_whole(translation.source_boundaries, sentence),
                boundaries: keep_atoms_whole(translation.boundaries, &recalled.text),
                text: recalled.text,
                ..translation
            },
            None => Translation::in_proportion(sentence, &recalled.text),
        };
        restored.push(Restored {
            translation,
            copies: recalled.atoms,
            terms: Vec::new(),
            repairs: Vec::new(),
            edges: recalled.edges,
            origin: Origin::Memory,
        });
    }
    restored
}

/// A stand-in may be several tokens, but its atom is one character. The first of them gets all of it.
fn keep_atoms_whole(mut boundaries: Vec<usize>, text: &str) -> Vec<usize> {
    for boundary in &mut boundaries {
        *boundary = text.ceil_char_boundary(*boundary);
    }
    boundaries
}
