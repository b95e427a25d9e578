//! Runs the guards on a translation that no model wrote, so that they can be tested in any language.

use std::sync::Arc;

use neroli_text::Segment;
use neroli_text::figures::Conventions;

use super::atoms::{Rule, find_atoms};
use super::attempt::Attempt;
use super::fact::Languages;
use super::mask::{Masked, Passage};
use super::stand_in::Style;
use crate::translation::Translation;
use crate::{Options, RepairKind, Route};

/// What the guards would do if a model had written a translation.
#[derive(Debug)]
pub struct Review {
    /// The translation after their cuts and rewritten figures.
    pub text: String,
    /// Whether they would have the sentence translated again.
    pub is_retried: bool,
    /// Each with the part of the source that it concerns.
    pub repairs: Vec<(RepairKind, String)>,
}

/// `languages` are the codes of the source and the target.
pub fn review(source: &str, target: &str, languages: [&str; 2]) -> Review {
    let mut segment = Segment::default();
    segment.push_text(source, 0);
    let atoms = find_atoms(&segment, 0..source.len(), &Options::new(), None, true);
    let [from, to] = languages.map(|code| Conventions::of(code).map(Arc::new));
    let masked = Masked::as_typed(
        source,
        atoms,
        Languages {
            source: from,
            target: to,
        },
    );

    let mut translation = Translation::identity(target);
    translation.source_boundaries = vec![0, source.len(), source.len()];
    translation.alignment = crate::Alignment::default();
    let attempt = Attempt::new(source, masked, vec![translation]);
    let is_retried =
        attempt.hiding_lost_atoms(Style::Framed).is_some() || attempt.wording_fault().is_some();
    let restored = attempt.restore(false).swap_remove(0);
    let repairs = restored
        .repairs
        .into_iter()
        .map(|(kind, range)| (kind, source[range].to_owned()))
        .collect();
    Review {
        text: restored.translation.text,
        is_retried,
        repairs,
    }
}

/// The parts of a sentence that must be copied for their rare characters, each with whether it gets a stand-in at once.
pub fn rare_parts<'a>(sentence: &'a str, route: &Route) -> Vec<(&'a str, bool)> {
    let passage = Passage {
        text: sentence,
        atoms: Vec::new(),
        has_marks: false,
        target_token: None,
        stay: None,
        names_in_full: Vec::new(),
        is_subtitle: false,
    };
    let atoms = Masked::new(&passage, route, false)
        .atoms
        .into_iter()
        .filter(|atom| atom.rule == Rule::Exact);
    atoms
        .map(|atom| (&sentence[atom.range], atom.hidden))
        .collect()
}
