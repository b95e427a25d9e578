//! Running text as every format's reader finds it, and the segment that it makes.

use std::ops::Range;

use neroli_text::{ATOM, CompactRange, Segment};

/// A part of running text, and the bytes of the document that spell it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inline {
    pub kind: InlineKind,
    source: CompactRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InlineKind {
    /// Any number of characters, each spelt as itself.
    Text,
    /// One character, in any spelling.
    Character(char),
    /// A line end inside a sentence, which reads as a space.
    Wrap,
    /// It stands for a word, as inline code does.
    Atom,
    /// An atom that is no part of a sentence that it begins or ends, such as a picture.
    Object,
    Open,
    Close,
    /// Markup without text, which stays beside its neighbouring word.
    Silent,
}

impl Inline {
    pub fn new(kind: InlineKind, source: Range<usize>) -> Self {
        Self {
            kind,
            source: source.into(),
        }
    }

    pub fn source(self) -> Range<usize> {
        self.source.range()
    }

    pub fn character(self) -> Option<char> {
        if let InlineKind::Character(character) = self.kind {
            Some(character)
        } else {
            None
        }
    }
}

/// The characters of a part of `source` that spells each as itself.
pub(crate) fn characters(source: &str, part: Range<usize>) -> impl Iterator<Item = Inline> {
    source[part.clone()]
        .char_indices()
        .map(move |(offset, character)| {
            Inline::new(
                InlineKind::Character(character),
                part.start + offset..part.start + offset + character.len_utf8(),
            )
        })
}

/// The `inlines`, with each `Text` taken apart into its characters.
pub(crate) fn one_by_one(source: &str, inlines: &[Inline]) -> impl Iterator<Item = Inline> {
    inlines.iter().flat_map(|&inline| {
        let is_text = inline.kind == InlineKind::Text;
        characters(source, if is_text { inline.source() } else { 0..0 })
            .chain((!is_text).then_some(inline))
    })
}

/// Adds `inline`, joining characters into `Text` where it can.
pub(crate) fn push_joined(source: &str, inlines: &mut Vec<Inline>, inline: Inline) {
    let range = inline.source();
    let is_bare = inline
        .character()
        .is_some_and(|character| source[range.clone()].chars().eq([character]));
    match inlines.last_mut() {
        _ if !is_bare => inlines.push(inline),
        Some(last) if last.kind == InlineKind::Text && last.source().end == range.start => {
            *last = Inline::new(InlineKind::Text, last.source().start..range.end)
        }
        _ => inlines.push(Inline::new(InlineKind::Text, range)),
    }
}

pub(crate) fn has_letters(source: &str, inlines: &[Inline]) -> bool {
    one_by_one(source, inlines)
        .filter_map(Inline::character)
        .any(char::is_alphabetic)
}

/// The segment of `inlines`, and the offsets in its text of their wraps.
pub(crate) fn segment(
    source: &str,
    inlines: impl IntoIterator<Item = Inline>,
) -> (Segment, Vec<usize>) {
    let (mut segment, mut wraps) = (Segment::default(), Vec::new());
    for inline in inlines {
        let range = inline.source();
        match inline.kind {
            InlineKind::Text => segment.push_text(&source[range.clone()], range.start),
            InlineKind::Character(ATOM) | InlineKind::Atom | InlineKind::Object => {
                segment.push_atom(range)
            }
            InlineKind::Character(character) => push_character(&mut segment, character, range),
            InlineKind::Wrap => {
                wraps.push(segment.text().len());
                push_character(&mut segment, ' ', range);
            }
            InlineKind::Open => {
                if may_hold_initial(&source[range.clone()], segment.text()) {
                    segment.set_initial();
                }
                segment.open(range);
            }
            InlineKind::Close => segment.close(range),
            InlineKind::Silent => {
                segment.open(range.clone());
                segment.close(range.end..range.end);
            }
        }
    }
    segment.shrink_to_fit();
    (segment, wraps)
}

/// Whether a `tag` only sets a look, and has at most a quotation mark or a dash `before` it.
fn may_hold_initial(tag: &str, before: &str) -> bool {
    const MOST_SIGNS: usize = 3;
    let is_for_looks = ["<span", "<big", "<font"]
        .iter()
        .any(|name| tag.starts_with(name));
    is_for_looks
        && before.chars().nth(MOST_SIGNS).is_none()
        && !before.contains(char::is_alphanumeric)
}

/// Adds a character that these bytes of the document spell, as itself or in another way.
pub fn push_character(segment: &mut Segment, character: char, source: Range<usize>) {
    if source.len() == character.len_utf8() {
        segment.push_text(character.encode_utf8(&mut [0; 4]), source.start);
    } else {
        segment.push_decoded(character, source);
    }
}

/// A part of the document as it is spelt.
pub(crate) fn spelling(source: &str, part: Range<usize>) -> Segment {
    let mut segment = Segment::default();
    segment.push_text(&source[part.clone()], part.start);
    segment
}
