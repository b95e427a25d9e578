//! XML of any vocabulary: source → [`tokens`] → segments. Tag rules say which tags divide sentences and which hold no
//! prose. A fragment will do: it may have text and several elements at its top.

mod tokens;

use std::ops::Range;

use neroli_text::{Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::{Hints, TagRules};
use crate::html::{Quoting, other_xml_encoding};
use crate::inline::{self, Inline, InlineKind};
use crate::language::LanguageTag;
use crate::reader::{EncodingLabel, FormatReader, Parsed, count_signs};
use crate::slots::{self, DocumentWriter, Slot, Spelling, Syntax};
use crate::xml::characters;
use tokens::{Element, TokenKind, Tokens};

pub(crate) struct Xml;

impl FormatReader for Xml {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let default_rules = TagRules::default();
        let rules = hints.tags.unwrap_or(&default_rules);
        let language = hints.languages.source.and_then(LanguageTag::new);
        let tokens =
            tokens::read(source, rules, language).map_err(|error| error.in_document(source))?;
        let mut finder = Finder {
            source,
            rules,
            run: Vec::new(),
            segments: Vec::new(),
            places: Vec::new(),
        };
        finder.walk(&tokens);
        let writer = XmlWriter {
            places: finder.places,
            encoding: other_xml_encoding(source),
        };
        Ok(Parsed::new(finder.segments, writer))
    }

    fn count_parts(&self, source: &str) -> usize {
        count_signs(source, b"<&\r\n")
    }

    fn other_encodings(&self, source: &str) -> Vec<EncodingLabel> {
        Vec::from_iter(other_xml_encoding(source))
    }
}

/// Where a segment lies, which decides how it is escaped.
#[derive(Clone, Copy, Debug)]
enum Place {
    BetweenTags,
    InCData,
}

/// What an element is to the text around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is part of a sentence.
    Inline,
    /// It divides sentences.
    Block,
}

struct Finder<'a> {
    source: &'a str,
    rules: &'a TagRules,
    /// The running text since the last tag that divides sentences.
    run: Vec<Inline>,
    segments: Vec<Segment>,
    /// One for each segment.
    places: Vec<Place>,
}

impl Finder<'_> {
    fn walk(&mut self, tokens: &Tokens) {
        let mut open: Vec<(Element, Role)> = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.list.get(index) {
            let range = token.source.clone();
            match token.kind {
                TokenKind::Start(element) => {
                    let (parent, parent_role) =
                        open.last().copied().unwrap_or((tokens.top, Role::Block));
                    let role = self.role(element, parent, parent_role);
                    let is_empty = element.last <= index + 1;
                    if is_empty || element.is_ignored {
                        index = element.last;
                        let whole = range.start..tokens.list[index].source.end;
                        self.add_markup(role, InlineKind::Atom, whole);
                    } else {
                        open.push((element, role));
                        self.add_markup(role, InlineKind::Open, range);
                    }
                }
                TokenKind::End => {
                    let role = open.pop().map_or(Role::Block, |(_, role)| role);
                    self.add_markup(role, InlineKind::Close, range);
                }
                TokenKind::Text => self.add_text(range),
                TokenKind::CData => {
                    self.end_run(Place::BetweenTags);
                    self.add_text(range);
                    self.end_run(Place::InCData);
                }
                TokenKind::Silent if self.run.is_empty() => {}
                TokenKind::Silent => self.run.push(Inline::new(InlineKind::Silent, range)),
            }
            index += 1;
        }
        self.end_run(Place::BetweenTags);
    }

    fn role(&self, element: Element, parent: Element, parent_role: Role) -> Role {
        let is_in_sentence = parent_role == Role::Inline || parent.has_text;
        let may_be_inline = is_in_sentence || element.never_splits || !self.rules.detects_outline;
        if may_be_inline && !element.splits {
            Role::Inline
        } else {
            Role::Block
        }
    }

    fn add_markup(&mut self, role: Role, kind: InlineKind, source: Range<usize>) {
        match role {
            Role::Inline => self.run.push(Inline::new(kind, source)),
            Role::Block => self.end_run(Place::BetweenTags),
        }
    }

    /// A line end and the indentation after it read as one space, unless lines are kept.
    fn add_text(&mut self, text: Range<usize>) {
        for (character, range) in characters(self.source, text) {
            let is_layout = !self.rules.keeps_lines
                && self.source[range.clone()].starts_with([' ', '\t', '\r', '\n']);
            if is_layout
                && let Some(last) = self.run.last_mut()
                && last.kind == InlineKind::Wrap
                && last.source().end == range.start
            {
                *last = Inline::new(InlineKind::Wrap, last.source().start..range.end);
            } else if is_layout && matches!(character, '\r' | '\n') {
                self.run.push(Inline::new(InlineKind::Wrap, range));
            } else {
                let inline = Inline::new(InlineKind::Character(character), range);
                inline::push_joined(self.source, &mut self.run, inline);
            }
        }
    }

    fn end_run(&mut self, place: Place) {
        if inline::has_letters(self.source, &self.run) {
            let (segment, _) = inline::segment(self.source, self.run.iter().copied());
            self.segments.push(segment);
            self.places.push(place);
        }
        self.run.clear();
    }
}

struct InCData;

impl Syntax for InCData {
    /// After `]]` it would end the section, so it starts another.
    fn escape(&self, character: char) -> Option<&'static str> {
        (character == '>').then_some("]]><![CDATA[>")
    }
}

#[derive(Debug)]
struct XmlWriter {
    /// One for each segment.
    places: Vec<Place>,
    encoding: Option<EncodingLabel>,
}

impl DocumentWriter for XmlWriter {
    fn slots(
        &self,
        segments: &[Segment],
        _translated: &[TranslatedSegment],
        _target_language: Option<&str>,
    ) -> Vec<Slot> {
        let mut slots = slots::in_place(segments);
        if let Some(label) = &self.encoding {
            slots.push(Slot::literal(label.place.clone(), label.utf8));
        }
        slots
    }

    fn spell(
        &self,
        index: usize,
        _source: &str,
        _segment: &Segment,
        _translated: &TranslatedSegment,
    ) -> Spelling<'_> {
        match self.places[index] {
            Place::BetweenTags => Spelling::Escaped(&Quoting::BetweenTags),
            Place::InCData => Spelling::Escaped(&InCData),
        }
    }
}
