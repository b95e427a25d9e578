//! Masks an entry of a memory as a sentence would be, and its translation to match.

use neroli_text::{ATOM, Segment, Tagged};

use super::{Masked, Passage};
use crate::guard::atoms::find_atoms;
use crate::guard::rewrite::{Edit, rewrite};
use crate::{Options, Route};

impl<'a> Passage<'a> {
    pub fn of_entry(source: &'a Tagged, raw: bool) -> Self {
        let mut segment = Segment::default();
        segment.push_text(&source.text, 0);
        Self {
            text: &source.text,
            atoms: find_atoms(
                &segment,
                0..source.text.len(),
                &Options::new().raw(raw),
                None,
                false,
            ),
            has_marks: false,
            target_token: None,
            stay: None,
            names_in_full: Vec::new(),
            is_subtitle: false,
        }
    }
}

impl Masked {
    /// What the model would see of the `source`, and what it would have to write to give the `target`.
    ///
    /// It is `None` if the target lacks something that the model is not shown.
    pub fn of_entry(
        source: &Tagged,
        target: &Tagged,
        route: &Route,
        raw: bool,
    ) -> Option<(Self, String)> {
        let masked = Self::new(&Passage::of_entry(source, raw), route, raw);
        let mut edits: Vec<Edit> = Vec::new();
        for (atom, shown) in masked
            .atoms
            .iter()
            .zip(&masked.shown)
            .filter(|own| own.0.hidden)
        {
            let spelling = &source.text[atom.range.clone()];
            let is_free = |at: &usize| {
                !edits
                    .iter()
                    .any(|(taken, _)| taken.start < at + spelling.len() && *at < taken.end)
            };
            let start = counterpart_of_atom(source, target, atom.range.start)
                .filter(|_| spelling.chars().eq([ATOM]))
                .or_else(|| {
                    target
                        .text
                        .match_indices(spelling)
                        .map(|own| own.0)
                        .find(is_free)
                })?;
            edits.push((
                start..start + spelling.len(),
                masked.text[shown.clone()].to_owned(),
            ));
        }
        let mut written = rewrite(&target.text, &edits).text;
        if masked.shouting.is_total && edits.is_empty() {
            written = crate::guard::dictionary::capitalize(&written.to_lowercase());
        }
        if masked.has_added_colon {
            written.push(':');
        }
        (masked.has_words && !written.contains(ATOM)).then_some((masked, written))
    }
}

/// Where the `target` has the atom that the `source` has at `at`.
fn counterpart_of_atom(source: &Tagged, target: &Tagged, at: usize) -> Option<usize> {
    let own = source
        .tags
        .iter()
        .find(|tag| tag.at == at && tag.kind.is_atom())?;
    let theirs = target
        .tags
        .iter()
        .find(|tag| tag.number == own.number && tag.kind.is_atom())?;
    Some(theirs.at)
}
