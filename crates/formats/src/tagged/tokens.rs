//! The tags and the text of XML in a flat list, where each start tag knows what its element holds.

use std::ops::Range;

use neroli_text::{is_space, start_of_text};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::hints::TagRules;
use crate::html::is_other_language;
use crate::language::LanguageTag;
use crate::xml::{MOST_DEPTH, XmlError};

pub(super) struct Tokens {
    pub list: Vec<Token>,
    /// What stands for an element around them all.
    pub top: Element,
}

pub(super) struct Token {
    pub kind: TokenKind,
    pub source: Range<usize>,
}

pub(super) enum TokenKind {
    Start(Element),
    End,
    Text,
    CData,
    /// A comment, a declaration or an instruction.
    Silent,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Element {
    /// The index of its start tag.
    first: usize,
    /// The index of its last token. That is its start tag, for `<a/>`.
    pub last: usize,
    /// Whether it has text beside its children, which are then parts of its sentences.
    pub has_text: bool,
    /// Whether it, or anything in it, must start a new sentence.
    pub splits: bool,
    pub never_splits: bool,
    pub is_ignored: bool,
}

/// Elements that declare a language other than `language` are ignored.
pub(super) fn read(
    source: &str,
    rules: &TagRules,
    language: Option<LanguageTag>,
) -> Result<Tokens, XmlError> {
    let skipped = start_of_text(source);
    let mut reader = Reader::from_str(&source[skipped..]);
    // "R&D" is common in what people call XML, and can mean only one thing.
    reader.config_mut().allow_dangling_amp = true;
    let mut scanner = Scanner {
        source,
        rules,
        language,
        tokens: Vec::new(),
        current: Element::default(),
        outer: Vec::new(),
    };
    loop {
        let start = skipped + reader.buffer_position() as usize;
        let event = reader
            .read_event()
            .map_err(|error| malformed(start, &error.to_string()))?;
        let range = start..skipped + reader.buffer_position() as usize;
        let kind = match &event {
            Event::Start(_) if scanner.outer.len() == MOST_DEPTH => {
                return Err(XmlError::TooDeep(MOST_DEPTH));
            }
            Event::Start(tag) => {
                let element = scanner.element(tag.name().0, &range)?;
                scanner.enter(element);
                TokenKind::Start(element)
            }
            Event::Empty(tag) => TokenKind::Start(scanner.element(tag.name().0, &range)?),
            Event::End(_) => {
                scanner.leave(start)?;
                TokenKind::End
            }
            Event::Text(_) | Event::GeneralRef(_) => {
                scanner.current.has_text |= !source[range.clone()].chars().all(is_space);
                TokenKind::Text
            }
            Event::CData(_) => {
                scanner.note_split();
                TokenKind::CData
            }
            Event::Eof => return scanner.finish(),
            _ => TokenKind::Silent,
        };
        scanner.tokens.push(Token {
            kind,
            source: range,
        });
    }
}

fn malformed(offset: usize, cause: &str) -> XmlError {
    XmlError::Malformed {
        offset,
        cause: cause.to_owned(),
    }
}

struct Scanner<'a> {
    source: &'a str,
    rules: &'a TagRules,
    language: Option<LanguageTag>,
    tokens: Vec<Token>,
    /// The innermost open element.
    current: Element,
    /// The elements around it, outermost first.
    outer: Vec<Element>,
}

impl Scanner<'_> {
    /// A child of the current element, as far as its start `tag` tells.
    fn element(&mut self, name: &str, tag: &Range<usize>) -> Result<Element, XmlError> {
        // Otherwise "a < b, c > d" would pass for a tag.
        if !name.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | ':')) {
            return Err(malformed(tag.start, "a < in text must be written as &lt;"));
        }
        let is_in = |names: &[String]| names.iter().any(|listed| listed == name);
        let element = Element {
            first: self.tokens.len(),
            last: self.tokens.len(),
            has_text: false,
            splits: is_in(&self.rules.splitting),
            never_splits: is_in(&self.rules.non_splitting),
            is_ignored: is_in(&self.rules.ignored) || self.is_foreign(tag),
        };
        if element.splits {
            self.note_split();
        }
        Ok(element)
    }

    fn is_foreign(&self, tag: &Range<usize>) -> bool {
        // The caller says what language the text as a whole is in.
        let is_root = self.outer.is_empty() && !self.current.has_text;
        match &self.language {
            Some(own) if !is_root => is_other_language(self.source, tag, own) == Some(true),
            _ => false,
        }
    }

    /// Something in the current element starts a new sentence. That does not count where nothing is translated.
    fn note_split(&mut self) {
        self.current.splits |= !self.current.is_ignored;
    }

    fn enter(&mut self, element: Element) {
        self.outer.push(self.current);
        self.current = element;
    }

    /// Ends the current element with the end tag at `offset`, and tells its start tag what it held.
    fn leave(&mut self, offset: usize) -> Result<(), XmlError> {
        let Some(parent) = self.outer.pop() else {
            return Err(malformed(offset, "a tag has no start"));
        };
        let mut ended = std::mem::replace(&mut self.current, parent);
        ended.last = self.tokens.len();
        self.tokens[ended.first].kind = TokenKind::Start(ended);
        if ended.splits {
            self.note_split();
        }
        Ok(())
    }

    fn finish(self) -> Result<Tokens, XmlError> {
        if !self.outer.is_empty() {
            let start_tag = &self.tokens[self.current.first];
            return Err(malformed(start_tag.source.start, "a tag is never closed"));
        }
        Ok(Tokens {
            list: self.tokens,
            top: self.current,
        })
    }
}
