//! The elements of a well-formed document, in a flat list.

use std::ops::Range;

use neroli_text::{CompactRange, narrow, start_of_text};
use quick_xml::NsReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;

use super::namespace::Namespace;
use crate::error::DocumentError;
use crate::html::{Attribute, attributes};

/// Readers recurse, so this bounds their stacks. Tables in text boxes in tables reach about 40.
pub const MOST_DEPTH: usize = 200;
const LONGEST_NAME: usize = u8::MAX as usize;

pub struct Tree<'a> {
    source: &'a str,
    records: Vec<Record>,
}

struct Record {
    start_tag: CompactRange,
    /// It is empty, and follows the start tag, for `<a/>`.
    end_tag: CompactRange,
    /// The index of the record after its last descendant.
    after: u32,
    /// With its colon.
    prefix_len: u8,
    name_len: u8,
    namespace: Namespace,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

#[derive(Debug)]
pub enum XmlError {
    Malformed { offset: usize, cause: String },
    TooDeep(usize),
    TooManyElements(usize),
}

impl XmlError {
    pub fn in_document(self, source: &str) -> DocumentError {
        match self {
            Self::Malformed { offset, cause } => DocumentError::at(
                source,
                offset,
                format!("it is not well-formed XML ({cause}); mend it there"),
            ),
            Self::TooDeep(limit) | Self::TooManyElements(limit) => DocumentError::at(
                source,
                0,
                format!("it passes the limit of {limit} nested elements; flatten it"),
            ),
        }
    }
}

impl<'a> Tree<'a> {
    /// Entities that the document defines are never expanded, and nothing outside it is read.
    pub fn parse(source: &'a str, most_elements: usize) -> Result<Self, XmlError> {
        let skipped = start_of_text(source);
        let mut reader = NsReader::from_str(&source[skipped..]);
        let mut records: Vec<Record> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        loop {
            let start = skipped + reader.buffer_position() as usize;
            let malformed = |cause: String| XmlError::Malformed {
                offset: start,
                cause,
            };
            let event = reader
                .read_event()
                .map_err(|error| malformed(error.to_string()))?;
            let tag = start..skipped + reader.buffer_position() as usize;
            match &event {
                Event::Start(_) | Event::Empty(_) if open.is_empty() && !records.is_empty() => {
                    return Err(malformed("there is a second root element".to_owned()));
                }
                Event::Start(_) if open.len() == MOST_DEPTH => {
                    return Err(XmlError::TooDeep(MOST_DEPTH));
                }
                Event::Start(_) | Event::Empty(_) if records.len() == most_elements => {
                    return Err(XmlError::TooManyElements(most_elements));
                }
                Event::Start(element) | Event::Empty(element) => {
                    if matches!(event, Event::Start(_)) {
                        open.push(records.len());
                    }
                    let namespace = match reader.resolver().resolve_element(element.name()).0 {
                        ResolveResult::Bound(name) => Namespace::of(name.0),
                        _ => Namespace::Other,
                    };
                    records.push(
                        Record::new(element, tag, namespace, records.len()).map_err(malformed)?,
                    );
                }
                Event::End(_) => {
                    if let Some(index) = open.pop() {
                        (records[index].end_tag, records[index].after) =
                            (tag.into(), narrow(records.len()));
                    }
                }
                Event::Eof if open.is_empty() && !records.is_empty() => {
                    return Ok(Self { source, records });
                }
                Event::Eof => return Err(malformed("it ends early".to_owned())),
                _ => {}
            }
        }
    }

    pub fn root(&'a self) -> Element<'a> {
        Element {
            tree: self,
            index: 0,
        }
    }
}

impl Record {
    fn new(
        element: &BytesStart,
        tag: Range<usize>,
        namespace: Namespace,
        index: usize,
    ) -> Result<Self, String> {
        if let Some(error) = element
            .attributes()
            .with_checks(false)
            .find_map(Result::err)
        {
            return Err(error.to_string());
        }
        let name = element.name().0;
        if name.is_empty()
            || name.len() > LONGEST_NAME
            || name.contains(['<', '"', '\'', '&', '/', '='])
        {
            return Err("an element has no valid name".to_owned());
        }
        Ok(Self {
            end_tag: (tag.end..tag.end).into(),
            start_tag: tag.into(),
            after: narrow(index + 1),
            prefix_len: name.find(':').map_or(0, |colon| colon + 1) as u8,
            name_len: name.len() as u8,
            namespace,
        })
    }
}

impl<'a> Element<'a> {
    fn record(self) -> &'a Record {
        &self.tree.records[self.index]
    }

    /// The whole document.
    pub fn source(self) -> &'a str {
        self.tree.source
    }

    fn qualified_name(self) -> &'a str {
        &self.source()[self.record().start_tag.start() + 1..][..self.record().name_len.into()]
    }

    /// Such as `w:`, or nothing.
    pub fn prefix(self) -> &'a str {
        &self.qualified_name()[..self.record().prefix_len.into()]
    }

    /// Without its prefix.
    pub fn name(self) -> &'a str {
        &self.qualified_name()[self.record().prefix_len.into()..]
    }

    /// Its namespace and its name, to match on.
    pub fn kind(self) -> (Namespace, &'a str) {
        (self.record().namespace, self.name())
    }

    pub fn start_tag(self) -> Range<usize> {
        self.record().start_tag.range()
    }

    /// It is empty for `<a/>`.
    pub fn end_tag(self) -> Range<usize> {
        self.record().end_tag.range()
    }

    pub fn content(self) -> Range<usize> {
        self.start_tag().end..self.end_tag().start
    }

    pub fn whole(self) -> Range<usize> {
        self.start_tag().start..self.end_tag().end
    }

    /// Its content as it is spelt, with any tags.
    pub fn raw_text(self) -> &'a str {
        &self.source()[self.content()]
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let at = move |index: usize| {
            (index < self.record().after as usize).then_some(Self { index, ..self })
        };
        std::iter::successors(at(self.index + 1), move |child| {
            at(child.record().after as usize)
        })
    }

    /// The element that starts right after its end, with nothing but spaces between.
    pub fn next_sibling(self) -> Option<Self> {
        let index = self.record().after as usize;
        let start = self.tree.records.get(index)?.start_tag.start();
        let between = self.source().get(self.whole().end..start)?;
        between.trim().is_empty().then_some(Self { index, ..self })
    }

    pub fn has_children(self) -> bool {
        self.record().after as usize > self.index + 1
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.record().after as usize).map(move |index| Self { index, ..self })
    }

    /// The first with this name, in any namespace.
    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    /// A child of a child, and so on.
    pub fn find(self, path: &[&str]) -> Option<Self> {
        path.iter()
            .try_fold(self, |element, name| element.child(name))
    }

    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        attributes(self.source(), self.start_tag())
            .filter(|attribute| !attribute.name.starts_with("xmlns"))
    }

    /// The first with this name, under any prefix.
    pub fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        self.attributes()
            .find(|attribute| attribute.local_name() == name)
    }

    /// That attribute's value as it is spelt, or nothing.
    pub fn value(self, name: &str) -> &'a str {
        self.attribute(name).map_or("", |attribute| attribute.value)
    }
}
