//! Text with its marks and atoms, apart from its file, and which of those are the same in a translation.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use neroli_text::{ATOM, Piece, Segment, Tag, Tagged, TranslatedSegment};

/// A paragraph of a document, or some of its sentences.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paragraph {
    /// Its tags are numbered from 0.
    pub tagged: Tagged,
    /// How the file spells each tag, by its number.
    pub markup: Vec<String>,
}

/// A paragraph of an office document or a book, and what the translated file has for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TranslatedParagraph {
    /// What was read.
    pub source: Paragraph,
    /// Its tags have the numbers of the source's.
    pub translation: Tagged,
}

/// From a tag of a segment, told by whether it is an atom and by its number there, to its number in a paragraph.
type Numbers = HashMap<(bool, usize), usize>;

impl Paragraph {
    /// All of a `segment` that was parsed from the `source`.
    pub fn new(segment: &Segment, source: &str) -> Self {
        Self::numbered(whole(segment), segment, source).0
    }

    /// A `range` of it, with the marks that cover only part of that.
    pub(super) fn of_part(segment: &Segment, range: Range<usize>, source: &str) -> Self {
        let edges = &segment.edges()[segment.inner_edges(&range)];
        Self::numbered(Tagged::of_segment(segment, range, edges), segment, source).0
    }

    fn numbered(mut tagged: Tagged, segment: &Segment, source: &str) -> (Self, Numbers) {
        let (mut markup, mut numbers) = (Vec::new(), Numbers::new());
        for tag in &mut tagged.tags {
            let key = (tag.kind.is_atom(), tag.number);
            tag.number = *numbers.entry(key).or_insert_with(|| {
                let spelling = source.get(markup_range(segment, *tag));
                markup.push(spelling.unwrap_or_default().to_owned());
                markup.len() - 1
            });
        }
        (Self { tagged, markup }, numbers)
    }

    /// One text of them all, with a space between each two.
    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            if !all.tagged.text.is_empty() {
                all.tagged.text.push(' ');
            }
            let (offset, earlier) = (all.tagged.text.len(), all.markup.len());
            all.tagged
                .tags
                .extend(part.tagged.tags.iter().map(|tag| Tag {
                    at: offset + tag.at,
                    number: earlier + tag.number,
                    ..*tag
                }));
            all.tagged.text += &part.tagged.text;
            all.markup.extend_from_slice(&part.markup);
        }
        all
    }

    /// Both texts, where the tags of the `translation` have the numbers that they have in this one.
    ///
    /// It is `None` unless both have the same atoms. Marks that differ are dropped, and the model will place them.
    pub fn paired_with(&self, translation: &Self) -> Option<[Tagged; 2]> {
        let mut numbers = self.counterparts(translation, true)?;
        let mut texts = [self.tagged.clone(), translation.tagged.clone()];
        match self.counterparts(translation, false) {
            Some(marks) => numbers.extend(marks),
            None => texts
                .iter_mut()
                .for_each(|own| own.tags.retain(|tag| tag.kind.is_atom())),
        }
        for tag in &mut texts[1].tags {
            tag.number = *numbers.get(&tag.number)?;
        }
        Some(texts)
    }

    /// For each atom of the `translation`, or each of its marks, this one's. They go by their spelling, but for a last
    /// one.
    fn counterparts(&self, translation: &Self, are_atoms: bool) -> Option<HashMap<usize, usize>> {
        let mut unclaimed: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (number, spelling) in self.spellings(are_atoms) {
            unclaimed.entry(spelling).or_default().push_back(number);
        }
        let (mut found, mut others) = (HashMap::new(), Vec::new());
        for (number, spelling) in translation.spellings(are_atoms) {
            match unclaimed.get_mut(spelling).and_then(VecDeque::pop_front) {
                Some(counterpart) => _ = found.insert(number, counterpart),
                None => others.push(number),
            }
        }
        let left = Vec::from_iter(unclaimed.into_values().flatten());
        match (&others[..], &left[..]) {
            ([], []) => {}
            (&[number], &[counterpart]) => _ = found.insert(number, counterpart),
            _ => return None,
        }
        Some(found)
    }

    /// The number and the spelling of each atom, or of each mark.
    fn spellings(&self, are_atoms: bool) -> impl Iterator<Item = (usize, &str)> {
        let tags = self.tagged.tags.iter();
        let wanted = tags.filter(|tag| tag.kind.is_atom() == are_atoms);
        let mut numbers = Vec::from_iter(wanted.map(|tag| tag.number));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
            .into_iter()
            .filter_map(|number| Some((number, self.markup.get(number)?.as_str())))
    }
}

impl TranslatedParagraph {
    pub(crate) fn new(segment: &Segment, translated: &TranslatedSegment, source: &str) -> Self {
        let (source, numbers) = Paragraph::numbered(whole(segment), segment, source);
        let mut translation = Tagged::from(translated.text.as_str());
        let mut done = 0;
        for piece in translated.pieces.iter() {
            match piece {
                Piece::Edge(edge) => translation.tags.push(Tag::of_edge(edge, done)),
                Piece::Text { text } => done = text.end,
                Piece::Copy { text, original } => {
                    for (at, _) in translated.text[text.clone()].match_indices(ATOM) {
                        let atom = Tag::of_atom(segment, original.start + at, text.start + at);
                        translation.tags.push(atom);
                    }
                    done = text.end;
                }
            }
        }
        // A mark around all of the source has no number.
        translation.tags.retain_mut(|tag| {
            let number = numbers.get(&(tag.kind.is_atom(), tag.number));
            number.inspect(|&&own| tag.number = own).is_some()
        });
        Self {
            source,
            translation,
        }
    }
}

fn whole(segment: &Segment) -> Tagged {
    let range = 0..segment.text().len();
    let edges = &segment.edges()[segment.inner_edges(&range)];
    Tagged::of_segment(segment, range, edges)
}

/// A link in Markdown has its address at its end, and one in HTML at its start.
fn markup_range(segment: &Segment, tag: Tag) -> Range<usize> {
    if tag.kind.is_atom() {
        return segment
            .origins()
            .range(tag.number..tag.number + ATOM.len_utf8());
    }
    let mark = &segment.marks()[tag.number];
    if mark.closing.len() > mark.opening.len() + 1 {
        mark.closing.clone()
    } else {
        mark.opening.clone()
    }
}
