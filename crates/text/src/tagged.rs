//! A sentence with its marks and atoms, apart from any document. Translation memories hold these.

use std::ops::Range;

use crate::pieces::Edge;
use crate::segment::{ATOM, Segment};

/// Text in which U+FFFC stands for each atom.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tagged {
    pub text: String,
    /// In the order in which they are read.
    pub tags: Vec<Tag>,
}

/// An atom, or an edge of a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    /// Its offset in the text.
    pub at: usize,
    pub kind: TagKind,
    /// A mark's two edges share one, and a translation's tags have those of its source.
    pub number: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TagKind {
    Open,
    Close,
    Atom,
    /// An atom for a count. The words around it agree with this sample, as in one form of a plural.
    Count(u8),
}

impl TagKind {
    pub fn is_atom(self) -> bool {
        matches!(self, Self::Atom | Self::Count(_))
    }
}

impl From<&str> for Tagged {
    fn from(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            tags: Vec::new(),
        }
    }
}

impl Tagged {
    /// A `range` of a segment, with those `edges` that belong to it.
    ///
    /// A mark's number is its index in the segment, and an atom's is its offset there.
    pub fn of_segment(segment: &Segment, range: Range<usize>, edges: &[Edge]) -> Self {
        let text = &segment.text()[range.clone()];
        let mut tags = Vec::new();
        for &edge in edges {
            tags.push(Tag::of_edge(edge, segment.position(edge) - range.start));
        }
        for (at, _) in text.match_indices(ATOM) {
            tags.push(Tag::of_atom(segment, range.start + at, at));
        }
        // An edge at an atom's offset comes before it.
        tags.sort_by_key(|tag| (tag.at, tag.kind.is_atom()));
        Self {
            text: text.to_owned(),
            tags,
        }
    }

    /// Adds a tag at the end, and its character if it is an atom.
    pub fn push_tag(&mut self, kind: TagKind, number: usize) {
        self.tags.push(Tag {
            at: self.text.len(),
            kind,
            number,
        });
        if kind.is_atom() {
            self.text.push(ATOM);
        }
    }

    /// A `range` of it, with the tags inside that and the marks that open or close at its ends.
    pub fn part(&self, range: Range<usize>) -> Self {
        let is_inside = |tag: &&Tag| match tag.kind {
            TagKind::Close => range.start < tag.at && tag.at <= range.end,
            _ => range.contains(&tag.at),
        };
        let moved = |tag: &Tag| Tag {
            at: tag.at - range.start,
            ..*tag
        };
        Self {
            text: self.text[range.clone()].to_owned(),
            tags: self.tags.iter().filter(is_inside).map(moved).collect(),
        }
    }

    /// Numbers the tags of a `source` from 1 in their order, and those of its `target` alike.
    pub fn renumber(source: &mut Self, target: &mut Self) {
        let mut numbers = std::collections::HashMap::new();
        for tag in source.tags.iter_mut().chain(&mut target.tags) {
            let next = numbers.len() + 1;
            tag.number = *numbers
                .entry((tag.kind.is_atom(), tag.number))
                .or_insert(next);
        }
    }
}

impl Tag {
    pub fn of_edge(edge: Edge, at: usize) -> Self {
        let (kind, number) = match edge {
            Edge::Open(mark) => (TagKind::Open, mark),
            Edge::Close(mark) => (TagKind::Close, mark),
        };
        Self { at, kind, number }
    }

    /// For the atom that a `segment` has at `origin`, which is then its number.
    pub fn of_atom(segment: &Segment, origin: usize, at: usize) -> Self {
        let kind = segment
            .number(origin)
            .flatten()
            .map_or(TagKind::Atom, TagKind::Count);
        Self {
            at,
            kind,
            number: origin,
        }
    }

    pub fn edge(self) -> Option<Edge> {
        match self.kind {
            TagKind::Open => Some(Edge::Open(self.number)),
            TagKind::Close => Some(Edge::Close(self.number)),
            TagKind::Atom | TagKind::Count(_) => None,
        }
    }
}
