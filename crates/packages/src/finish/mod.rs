//! What can be put right in an Office file only once its parts are translated.

mod cross_references;
mod fit;
mod metrics;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use neroli_formats::xml::{self, Element, Namespace, Tree};

use crate::archive::Archive;
use crate::edits::Edits;
use crate::family::PartKind;

/// A part that has changed.
pub(crate) struct Changed {
    /// Its index in the archive.
    pub index: usize,
    pub kind: PartKind,
    pub source: String,
    pub text: String,
}

/// Adds to the `warnings` what it cannot put right.
pub(crate) fn finish(
    parts: &mut [Changed],
    archive: &mut Archive,
    warnings: &mut BTreeSet<String>,
) {
    let mut parts = Vec::from_iter(parts.iter_mut().filter(|own| own.kind == PartKind::Office));
    cross_references::update(&mut parts);
    renumber_tracked_changes(&mut parts);
    fit::fit_slides(&mut parts, archive, warnings);
    for part in parts.iter_mut().filter(|own| own.text.contains("mention ")) {
        part.edit(move_mentions);
    }
}

impl Changed {
    /// Gives `find` the roots of the source and of the translation, and makes its edits to the second.
    fn edit(&mut self, find: impl FnOnce([Element; 2], &mut Edits)) {
        let mut edits = Edits::default();
        // Their size was checked when the source was read.
        if let [Ok(source), Ok(text)] =
            [&self.source, &self.text].map(|own| Tree::parse(own, usize::MAX))
        {
            find([source.root(), text.root()], &mut edits);
        }
        if !edits.is_empty() {
            self.text = edits.apply(&self.text);
        }
    }
}

/// A run that was divided has its tracked change of formatting twice, and Word wants a number for each.
fn renumber_tracked_changes(parts: &mut [&mut Changed]) {
    if !parts.iter().any(|own| own.text.contains("rPrChange")) {
        return;
    }
    let numbers = parts
        .iter()
        .flat_map(|own| own.text.split(":id=\"").skip(1));
    let used: HashSet<u32> = numbers
        .filter_map(|rest| rest.split('"').next()?.parse().ok())
        .collect();
    // Parts that have not changed may have numbers too, but hardly such high ones.
    let mut unused = (0..i32::MAX.cast_unsigned())
        .rev()
        .filter(|own| !used.contains(own));
    for part in parts
        .iter_mut()
        .filter(|own| own.text.contains("rPrChange"))
    {
        part.edit(|[_, root], edits| {
            let mut seen = HashSet::new();
            for change in root
                .descendants()
                .filter(|own| own.kind() == (Namespace::Word, "rPrChange"))
            {
                if !seen.insert(change.value("id")) {
                    edits.change(change, "id", &unused.next().unwrap_or_default().to_string());
                }
            }
        });
    }
}

/// Each with its place in the text of a threaded `comment`, in units of UTF-16.
pub(crate) fn mentions(comment: Element) -> impl Iterator<Item = (Element, Range<usize>)> {
    let all = comment
        .child("mentions")
        .into_iter()
        .flat_map(Element::children);
    all.filter_map(|own| {
        let start: usize = own.value("startIndex").parse().ok()?;
        Some((
            own,
            start..start.checked_add(own.value("length").parse().ok()?)?,
        ))
    })
}

fn move_mentions([source, translation]: [Element; 2], edits: &mut Edits) {
    let units = |comment: Element| {
        let text = comment.child("text").map_or("", Element::raw_text);
        Vec::from_iter(xml::decode(text).encode_utf16())
    };
    for (old, new) in source.children().zip(translation.children()) {
        let (before, after, mut taken) = (units(old), units(new), HashSet::new());
        // A longer name may start with a shorter one.
        let mut all = Vec::from_iter(mentions(new));
        all.sort_by_key(|own| std::cmp::Reverse(own.1.len()));
        for (mention, place) in all.into_iter().filter(|_| before != after) {
            let Some(name) = before.get(place) else {
                continue;
            };
            if let Some(start) =
                (0..after.len()).find(|&at| after[at..].starts_with(name) && taken.insert(at))
            {
                edits.change(mention, "startIndex", &start.to_string());
            }
        }
    }
}
