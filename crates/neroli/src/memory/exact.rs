//! Finds a sentence in a memory, and gives its translation the sentence's own marks and atoms.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use neroli_text::{ATOM, Edge, Tag, TagKind, Tagged};

use super::entries::Entries;
use super::entry::{Entry, squeezed};

/// Looks up the sentences of a text, in order.
pub(crate) struct Recaller {
    entries: Arc<Entries>,
    /// The key of the last sentence that had letters.
    before: Option<u64>,
}

pub(crate) enum Recall {
    Nothing,
    Found(Recalled),
    /// The translation has lost or doubled an atom, so it cannot be written.
    Unusable,
}

/// A person's translation of a sentence.
pub(crate) struct Recalled {
    pub text: String,
    /// The range of each atom in `text`, and in the sentence.
    pub atoms: Vec<(Range<usize>, Range<usize>)>,
    /// Each at its offset in `text`. There are none if the entry has other marks than the sentence.
    pub edges: Option<Vec<(usize, Edge)>>,
}

impl Recaller {
    pub fn new(entries: Arc<Entries>) -> Self {
        Self {
            entries,
            before: None,
        }
    }

    /// Goes on after a sentence.
    pub fn pass(&mut self, sentence: &str) {
        if sentence.contains(char::is_alphabetic) {
            self.before = Some(self.entries.key(sentence));
        }
    }

    /// Goes on with another text.
    pub fn restart(&mut self) {
        self.before = None;
    }

    /// `tagged` gives the same `text` with its tags.
    pub fn recall(&self, text: &str, tagged: impl FnOnce() -> Tagged) -> Recall {
        let mut found = self.entries.exact(text, self.before).peekable();
        if found.peek().is_none() {
            return Recall::Nothing;
        }
        let sentence = tagged();
        let mut outcome = Recall::Nothing;
        for entry in found.map(|index| self.entries.get(index)) {
            if !entry.is_plural_form
                && !atoms(&entry.source)
                    .map(kind)
                    .eq(atoms(&sentence).map(kind))
            {
                continue;
            }
            match place_atoms(entry, &sentence) {
                Some(atoms) => {
                    let edges = place_edges(entry, &sentence);
                    return Recall::Found(Recalled {
                        text: entry.target.text.clone(),
                        atoms,
                        edges,
                    });
                }
                None => outcome = Recall::Unusable,
            }
        }
        outcome
    }
}

fn atoms(tagged: &Tagged) -> impl Iterator<Item = &Tag> {
    tagged.tags.iter().filter(|tag| tag.kind.is_atom())
}

fn edges(tagged: &Tagged) -> Vec<Tag> {
    tagged
        .tags
        .iter()
        .copied()
        .filter(|tag| !tag.kind.is_atom())
        .collect()
}

fn kind(tag: &Tag) -> TagKind {
    tag.kind
}

/// It is `None` unless the translation has each atom once.
fn place_atoms(entry: &Entry, sentence: &Tagged) -> Option<Vec<(Range<usize>, Range<usize>)>> {
    let range = |tag: &Tag| tag.at..tag.at + ATOM.len_utf8();
    let mut origins: HashMap<usize, Range<usize>> = HashMap::new();
    for (own, in_sentence) in atoms(&entry.source).zip(atoms(sentence)) {
        origins.insert(own.number, range(in_sentence));
    }
    let mut placed = Vec::new();
    for tag in atoms(&entry.target) {
        placed.push((range(tag), origins.remove(&tag.number)?));
    }
    // A table can hold that character, but cannot say which atom it stands for.
    let is_complete = [sentence, &entry.target]
        .iter()
        .all(|own| own.text.matches(ATOM).count() == placed.len());
    is_complete.then_some(placed)
}

/// It is `None` unless the entry has the sentence's marks on the same words, and its translation nests them alike.
fn place_edges(entry: &Entry, sentence: &Tagged) -> Option<Vec<(usize, Edge)>> {
    let wanted = edges(&squeezed(sentence));
    if wanted.is_empty() {
        return Some(Vec::new());
    }
    let (own, translated) = (edges(&entry.source), edges(&entry.target));
    // Kinds of space differ in length, so places are compared in characters.
    let places = |text: &str, tags: &[Tag]| {
        let (mut count, mut done) = (0, 0);
        let place = |tag: &Tag| {
            count += text[std::mem::replace(&mut done, tag.at)..tag.at]
                .chars()
                .count();
            (count, tag.kind)
        };
        Vec::from_iter(tags.iter().map(place))
    };
    if places(&entry.source.text, &own) != places(&squeezed(sentence).text, &wanted) {
        return None;
    }
    let counterparts: HashMap<_, _> = own
        .iter()
        .zip(&wanted)
        .map(|(own, theirs)| ((own.kind, own.number), *theirs))
        .collect();
    let mut placed = Vec::new();
    for tag in translated {
        placed.push(Tag {
            at: tag.at,
            ..*counterparts.get(&(tag.kind, tag.number))?
        });
    }
    if placed.len() != wanted.len() || nesting(&placed)? != nesting(&wanted)? {
        return None;
    }
    placed
        .iter()
        .map(|tag| Some((tag.at, tag.edge()?)))
        .collect()
}

/// For each edge, the mark that it lies in, and how many marks from earlier sentences have closed before it.
type Nesting = HashMap<(TagKind, usize), (Option<usize>, usize)>;

/// It is `None` if an edge comes twice, or marks overlap.
fn nesting(edges: &[Tag]) -> Option<Nesting> {
    let (mut found, mut open, mut closed) = (HashMap::new(), Vec::new(), 0);
    for tag in edges {
        if tag.kind == TagKind::Close {
            match open.pop() {
                Some(innermost) if innermost != tag.number => return None,
                Some(_) => {}
                None => closed += 1,
            }
        }
        if found
            .insert((tag.kind, tag.number), (open.last().copied(), closed))
            .is_some()
        {
            return None;
        }
        if tag.kind == TagKind::Open {
            open.push(tag.number);
        }
    }
    Some(found)
}
