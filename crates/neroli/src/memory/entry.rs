//! One text of a memory and its translation.

use std::collections::HashMap;
use std::ops::Range;

use neroli_text::placeholders::{MessageSyntax, is_sequential};
use neroli_text::{SplitMode, Splitter, Tag, TagKind, Tagged, is_line_end, is_space};

/// The numbers of placeholders start here, far from those of a file's own tags.
const FIRST_PLACEHOLDER: usize = 1 << 30;

pub(crate) struct Entry {
    /// Both have single spaces, and none at either end.
    pub source: Tagged,
    pub target: Tagged,
    pub is_plural_form: bool,
}

impl Entry {
    pub fn new([source, target]: [&Tagged; 2], is_plural_form: bool) -> Self {
        Self {
            source: squeezed(source),
            target: squeezed(target),
            is_plural_form,
        }
    }

    /// Its sentences, if it has several, and as many in both languages.
    pub fn sentences(texts: [&Tagged; 2], splitters: &[Splitter; 2]) -> Vec<Self> {
        let [source, target] = texts;
        let inside = source
            .text
            .trim_end_matches(|last: char| !last.is_alphanumeric());
        if !inside.contains(|own| is_line_end(own) || ".!?。！？।؟".contains(own)) {
            return Vec::new();
        }
        let own = splitters[0].split(&source.text, SplitMode::Paragraph);
        let theirs = splitters[1].split(&target.text, SplitMode::Paragraph);
        let pairs = Vec::from_iter(own.iter().cloned().zip(theirs.iter().cloned()));
        if own.len() < 2 || own.len() != theirs.len() || !are_in_proportion(&pairs, texts) {
            return Vec::new();
        }
        let entry = |(own, theirs)| Self::new([&source.part(own), &target.part(theirs)], false);
        pairs.into_iter().map(entry).collect()
    }

    /// The same with atoms for its placeholders, as a file of messages has them, if it has any.
    pub fn with_atoms(&self) -> Option<Self> {
        let mut numbers = HashMap::new();
        let source = placeholders_as_atoms(&self.source, &mut numbers);
        (!numbers.is_empty()).then(|| Self {
            source,
            target: placeholders_as_atoms(&self.target, &mut numbers),
            is_plural_form: self.is_plural_form,
        })
    }
}

/// A translator may end a sentence elsewhere, or a full stop may end none. The lengths then show it.
fn are_in_proportion(
    pairs: &[(Range<usize>, Range<usize>)],
    [source, target]: [&Tagged; 2],
) -> bool {
    const SPARE_BYTES: f32 = 10.0;
    let ratio = target.text.len() as f32 / source.text.len() as f32;
    pairs.iter().all(|(own, theirs)| {
        let expected = ratio * own.len() as f32;
        (theirs.len() as f32 - expected).abs() <= 0.35 * expected + SPARE_BYTES
    })
}

/// With one space for each run of them, and none at either end. A space that does not break stays as it is.
pub(super) fn squeezed(tagged: &Tagged) -> Tagged {
    let text = &tagged.text;
    let mut new = Tagged {
        text: String::with_capacity(text.len()),
        tags: Vec::new(),
    };
    let mut tags = tagged.tags.iter().peekable();
    let end = text.trim_end_matches(is_space).len();
    for (at, character) in text[..end].char_indices() {
        while let Some(tag) = tags.next_if(|tag| tag.at <= at) {
            new.tags.push(Tag {
                at: new.text.len(),
                ..*tag
            });
        }
        if !is_space(character) {
            new.text.push(character);
        } else if !new.text.is_empty() && !new.text.ends_with(is_space) {
            let breaks = character.is_ascii() || is_line_end(character);
            new.text.push(if breaks { ' ' } else { character });
        }
    }
    let at = new.text.len();
    new.tags.extend(tags.map(|tag| Tag { at, ..*tag }));
    new
}

fn placeholders_as_atoms(tagged: &Tagged, numbers: &mut HashMap<(String, usize), usize>) -> Tagged {
    let (mut new, mut done) = (Tagged::default(), 0);
    let mut tags = tagged.tags.iter().peekable();
    let (mut sequential, mut seen) = (0, HashMap::new());
    while let Some(next) = tagged.text[done..].chars().next() {
        while let Some(tag) = tags.next_if(|tag| tag.at <= done) {
            new.tags.push(Tag {
                at: new.text.len(),
                ..*tag
            });
        }
        let rest = &tagged.text[done..];
        let starts = matches!(next, '%' | '{');
        let Some(len) = starts
            .then(|| MessageSyntax::Unknown.placeholder_len(rest))
            .flatten()
        else {
            new.text.push(next);
            done += next.len_utf8();
            continue;
        };
        // `%2$s` in a translation is the second `%s` of its source.
        let name = if is_sequential(&rest[..len]) {
            sequential += 1;
            format!("%{sequential}")
        } else {
            rest[..len].split('$').next().unwrap_or_default().to_owned()
        };
        let count: &mut usize = seen.entry(name.clone()).or_default();
        *count += 1;
        let unused = FIRST_PLACEHOLDER + numbers.len();
        new.push_tag(
            TagKind::Atom,
            *numbers.entry((name, *count)).or_insert(unused),
        );
        done += len;
    }
    let at = new.text.len();
    new.tags.extend(tags.map(|tag| Tag { at, ..*tag }));
    new
}
