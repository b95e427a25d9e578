//! XML of any vocabulary, whose reader says which tags divide sentences and which hold no prose.

use std::ops::Range;

use neroli_text::{Segment, is_space};
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::error::DocumentError;
use crate::hints::TagRules;
use crate::html::{Quoting, is_other_language};
use crate::inline::{self, Inline, Kind};
use crate::language::LanguageTag;
use crate::slots::{Spelling, Syntax};
use crate::xml::{MOST_DEPTH, XmlError, characters};

/// For each segment, whether it is a CDATA section.
#[derive(Clone, Debug)]
pub(crate) struct Layout(Vec<bool>);

struct Token {
    kind: TokenKind,
    source: Range<usize>,
}

enum TokenKind {
    Start(Element),
    End,
    Text,
    CData,
    /// A comment, a declaration or an instruction.
    Silent,
}

#[derive(Clone, Copy, Default)]
struct Element {
    /// The index of its last token. That is its start tag, for `<a/>`.
    last: usize,
    /// Whether it has text beside its children, which are then parts of its sentences.
    has_text: bool,
    /// Whether it, or anything in it, must start a new sentence.
    splits: bool,
    never_splits: bool,
    is_ignored: bool,
}

/// A fragment will do: it may have text and several elements at its top.
/// Elements that declare a language other than `language` are left alone.
pub(crate) fn parse(
    source: &str,
    rules: &TagRules,
    language: Option<&str>,
) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let (tokens, top) = tokens(source, rules, language.and_then(LanguageTag::new))
        .map_err(|error| error.in_document(source))?;
    let mut found = Found {
        source,
        run: Vec::new(),
        segments: Vec::new(),
        in_cdata: Vec::new(),
    };
    // Each open element, and whether it is a mark.
    let mut open: Vec<(Element, bool)> = Vec::new();
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let range = token.source.clone();
        match token.kind {
            TokenKind::Start(element) => {
                let (parent, is_in_mark) = open.last().copied().unwrap_or((top, false));
                let is_inline =
                    is_in_mark || parent.has_text || element.never_splits || !rules.detects_outline;
                let is_inline = is_inline && !element.splits;
                let is_whole = element.is_ignored || element.last <= index + 1;
                match (is_inline, is_whole) {
                    (true, true) => {
                        found.push(Kind::Atom, range.start..tokens[element.last].source.end)
                    }
                    (true, false) => found.push(Kind::Open, range),
                    (false, _) => found.end_run(false),
                }
                if is_whole {
                    index = element.last;
                } else {
                    open.push((element, is_inline));
                }
            }
            TokenKind::End if open.pop().is_some_and(|(_, is_mark)| is_mark) => {
                found.push(Kind::Close, range)
            }
            TokenKind::End => found.end_run(false),
            TokenKind::Text => found.push_text(characters(source, range), rules.keeps_lines),
            TokenKind::CData => {
                found.end_run(false);
                found.push_text(characters(source, range), rules.keeps_lines);
                found.end_run(true);
            }
            TokenKind::Silent if found.run.is_empty() => {}
            TokenKind::Silent => found.push(Kind::Silent, range),
        }
        index += 1;
    }
    found.end_run(false);
    Ok((found.segments, Layout(found.in_cdata)))
}

/// With what stands for the element around them all.
fn tokens(
    source: &str,
    rules: &TagRules,
    language: Option<LanguageTag>,
) -> Result<(Vec<Token>, Element), XmlError> {
    let malformed = |offset, cause: &str| XmlError::Malformed {
        offset,
        cause: cause.to_owned(),
    };
    let body = source.trim_start_matches('\u{FEFF}');
    let (mut reader, skipped) = (Reader::from_str(body), source.len() - body.len());
    // "R&D" is common in what people call XML, and can mean only one thing.
    reader.config_mut().allow_dangling_amp = true;
    let mut tokens: Vec<Token> = Vec::new();
    // The innermost open element, and the others, each with the index of its child's start tag.
    let (mut current, mut outer) = (Element::default(), Vec::new());
    loop {
        let start = skipped + reader.buffer_position() as usize;
        let event = reader
            .read_event()
            .map_err(|error| malformed(start, &error.to_string()))?;
        let range = start..skipped + reader.buffer_position() as usize;
        let kind =
            match &event {
                Event::Start(_) if outer.len() == MOST_DEPTH => {
                    return Err(XmlError::TooDeep(MOST_DEPTH));
                }
                Event::Start(tag) | Event::Empty(tag) => {
                    // Otherwise "a < b, c > d" would pass for a tag.
                    if !tag.name().0.starts_with(|first: char| {
                        first.is_alphabetic() || matches!(first, '_' | ':')
                    }) {
                        return Err(malformed(start, "a < in text must be written as &lt;"));
                    }
                    let is_in = |names: &[String]| names.iter().any(|name| name == tag.name().0);
                    // The caller says what language the text as a whole is in.
                    let own = language
                        .as_ref()
                        .filter(|_| !outer.is_empty() || current.has_text);
                    let is_foreign =
                        own.and_then(|own| is_other_language(source, &range, own)) == Some(true);
                    let element = Element {
                        last: tokens.len(),
                        has_text: false,
                        splits: is_in(&rules.splitting),
                        never_splits: is_in(&rules.non_splitting),
                        is_ignored: is_in(&rules.ignored) || is_foreign,
                    };
                    current.splits |= element.splits && !current.is_ignored;
                    if matches!(event, Event::Start(_)) {
                        outer.push((std::mem::replace(&mut current, element), tokens.len()));
                    }
                    TokenKind::Start(element)
                }
                Event::End(_) => {
                    let (parent, first) = outer
                        .pop()
                        .ok_or_else(|| malformed(start, "a tag has no start"))?;
                    tokens[first].kind = TokenKind::Start(Element {
                        last: tokens.len(),
                        ..current
                    });
                    current = Element {
                        splits: parent.splits || (current.splits && !parent.is_ignored),
                        ..parent
                    };
                    TokenKind::End
                }
                Event::Text(_) | Event::GeneralRef(_) => {
                    current.has_text |=
                        source[range.clone()].contains(|character| !is_space(character));
                    TokenKind::Text
                }
                Event::CData(_) => {
                    current.splits |= !current.is_ignored;
                    TokenKind::CData
                }
                Event::Eof => match outer.last() {
                    Some(&(_, first)) => {
                        return Err(malformed(
                            tokens[first].source.start,
                            "a tag is never closed",
                        ));
                    }
                    None => return Ok((tokens, current)),
                },
                _ => TokenKind::Silent,
            };
        tokens.push(Token {
            kind,
            source: range,
        });
    }
}

struct Found<'a> {
    source: &'a str,
    run: Vec<Inline>,
    segments: Vec<Segment>,
    in_cdata: Vec<bool>,
}

impl Found<'_> {
    fn push(&mut self, kind: Kind, source: Range<usize>) {
        self.run.push(Inline::new(kind, source));
    }

    /// A line end and the indentation after it read as one space, unless lines are kept.
    fn push_text(
        &mut self,
        characters: impl Iterator<Item = (char, Range<usize>)>,
        keeps_lines: bool,
    ) {
        for (character, range) in characters {
            let is_layout =
                !keeps_lines && self.source[range.clone()].starts_with([' ', '\t', '\r', '\n']);
            match self.run.last_mut() {
                Some(last)
                    if is_layout && last.kind == Kind::Wrap && last.source().end == range.start =>
                {
                    *last = Inline::new(Kind::Wrap, last.source().start..range.end);
                }
                _ if is_layout && matches!(character, '\r' | '\n') => self.push(Kind::Wrap, range),
                _ => inline::push_joined(
                    self.source,
                    &mut self.run,
                    Inline::new(Kind::Character(character), range),
                ),
            }
        }
    }

    fn end_run(&mut self, is_cdata: bool) {
        if inline::has_letters(self.source, &self.run) {
            self.segments
                .push(inline::segment(self.source, self.run.iter().copied()).0);
            self.in_cdata.push(is_cdata);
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

impl Layout {
    pub fn spell(&self, index: usize) -> Spelling<'_> {
        Spelling::Escaped(if self.0[index] {
            &InCData
        } else {
            &Quoting::BetweenTags
        })
    }
}
