//! HTML: source → a `tree` of nodes → `runs` of inline content → `segments`.

mod attributes;
mod characters;
mod controls;
mod declarations;
mod elements;
mod escape;
mod not_prose;
mod runs;
mod segments;
mod templates;
mod tokens;
mod tree;

use std::ops::Range;

use neroli_text::languages::Traits;
use neroli_text::placeholders::TemplateRole;
use neroli_text::{Segment, TranslatedSegment, sort_by_numbers};

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::inline::{Inline, InlineKind};
use crate::language::LanguageTag;
use crate::reader::{EncodingLabel, FormatReader, Parsed, count_signs};
use crate::slots::{self, DocumentWriter, Slot, Spelling};
pub use attributes::{Attribute, attributes};
pub use characters::decode_reference;
#[cfg(feature = "documents")]
pub(crate) use characters::reference_at;
use characters::{Reading, characters};
pub(crate) use controls::OptionValue;
use declarations::{Declaration, UTF8};

pub use elements::is_block_element;
pub use escape::Quoting;
pub use not_prose::is_other_language;
use templates::Page;
use tree::{Element, Node};

const TRANSLATED_ATTRIBUTES: [&str; 4] = ["alt", "aria-label", "placeholder", "title"];
/// These are prose on some elements.
const OTHER_ATTRIBUTES: [&str; 3] = ["content", "label", "value"];
/// The `meta` elements that search engines and previews show.
const SHOWN_META: [&str; 5] = [
    "description",
    "og:description",
    "og:title",
    "twitter:description",
    "twitter:title",
];

pub(crate) struct Html;

impl FormatReader for Html {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let (segments, writer) = parse(source, Flavour::WebPage, hints);
        Ok(Parsed::new(segments, writer))
    }

    fn count_parts(&self, source: &str) -> usize {
        let tags = count_signs(source, b"<").max(count_signs(source, b">"));
        tags + count_signs(source, b"&") + count_translated_attributes(source)
    }

    fn other_encodings(&self, source: &str) -> Vec<EncodingLabel> {
        let page = Page::new(source);
        let nodes = tree::parse(&page, Hints::default());
        let mut labels = Vec::new();
        for (place, declaration) in find_declarations(&page, &nodes) {
            if let Declaration::Encoding = declaration {
                labels.push(EncodingLabel { place, utf8: UTF8 });
            }
        }
        labels
    }
}

/// What a text in HTML is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// Whatever a browser accepts.
    WebPage,
    /// A chapter that is well-formed XML, in which any element may end itself.
    BookChapter,
}

/// The parts of a page that are written anew.
#[derive(Clone, Debug)]
pub struct HtmlWriter {
    /// One for each segment.
    pub quotings: Vec<Quoting>,
    pub(crate) options: Vec<OptionValue>,
    declarations: Vec<(Range<usize>, Declaration)>,
}

/// The segments of a page, in order, and what puts their translations back.
pub fn parse(source: &str, flavour: Flavour, hints: Hints) -> (Vec<Segment>, HtmlWriter) {
    let page = match flavour {
        Flavour::WebPage => Page::new(source),
        Flavour::BookChapter => Page::of_xml(source),
    };
    let nodes = tree::parse(&page, hints);
    let declarations = find_declarations(&page, &nodes);
    let options = controls::find_options(&page.text, &nodes);

    let mut found = running_text(&page.text, &nodes, flavour, hints.languages.source);
    for node in nodes {
        if let Node::Element(element) = node
            && element.translate
        {
            add_attributes(&page, &element, &mut found);
        }
    }
    sort_by_numbers(&mut found, |(segment, _)| (segment.extent().start, 0));
    let (segments, quotings) = found.into_iter().unzip();
    let writer = HtmlWriter {
        quotings,
        options,
        declarations,
    };
    (segments, writer)
}

/// The segments between the tags.
fn running_text(
    source: &str,
    nodes: &[Node],
    flavour: Flavour,
    language: Option<&str>,
) -> Vec<(Segment, Quoting)> {
    let traits = match flavour {
        Flavour::WebPage => None,
        Flavour::BookChapter => language.and_then(Traits::of),
    };
    let mut found = Vec::new();
    runs::for_each_run(source, nodes, |run| {
        segments::divide(run, |inlines| {
            // A book breaks lines inside its sentences, where a page mostly does so to lay things out.
            let segment = match flavour {
                Flavour::WebPage => segments::segment(source, inlines),
                Flavour::BookChapter => {
                    let joined = segments::across_line_breaks(source, inlines, traits.as_ref());
                    segments::segment(source, &joined)
                }
            };
            found.extend(segment.map(|segment| (segment, Quoting::BetweenTags)));
        });
    });
    found
}

/// Adds the segments of the attributes that people read.
fn add_attributes(page: &Page, element: &Element, found: &mut Vec<(Segment, Quoting)>) {
    for attribute in attributes::attributes(&page.text, element.start_tag.range()) {
        if let Some(quoting) = attribute.quoting
            && is_prose(&page.text, element, &attribute)
        {
            let segments = value_segments(page, attribute.source, quoting);
            found.extend(segments.map(|segment| (segment, quoting)));
        }
    }
}

fn is_prose(source: &str, element: &Element, attribute: &attributes::Attribute) -> bool {
    let is_shown = |own: attributes::Attribute| {
        (own.is("name") || own.is("property"))
            && SHOWN_META
                .iter()
                .any(|name| own.value.eq_ignore_ascii_case(name))
    };
    if attribute.is("content") {
        element.is(source, "meta")
            && attributes::attributes(source, element.start_tag.range()).any(is_shown)
    } else if attribute.is("label") {
        element.is(source, "optgroup") || element.is(source, "option")
    } else if attribute.is("value") {
        element.is(source, "input") && controls::value_is_label(source, element)
    } else {
        TRANSLATED_ATTRIBUTES.iter().any(|name| attribute.is(name))
    }
}

/// The segments of an attribute's value, which a template's statements divide.
fn value_segments(
    page: &Page,
    value: Range<usize>,
    quoting: Quoting,
) -> impl Iterator<Item = Segment> {
    let inlines = |range| {
        characters(&page.text, range, Reading::Attribute)
            .map(|(it, source)| Inline::new(InlineKind::Character(it), source))
    };
    let (mut segments, mut part, mut start) = (Vec::new(), Vec::new(), value.start);
    for (tag, role) in page.tags_in(&value) {
        part.extend(inlines(start..tag.start));
        // Quotes can only be added around a whole value.
        if *role == TemplateRole::Control && quoting != Quoting::Unquoted {
            segments.extend(segments::segment(&page.text, &std::mem::take(&mut part)));
        } else {
            part.push(Inline::new(InlineKind::Atom, tag.clone()));
        }
        start = tag.end;
    }
    part.extend(inlines(start..value.end));
    segments
        .into_iter()
        .chain(segments::segment(&page.text, &part))
}

/// Those that a template does not fill in.
fn find_declarations(page: &Page, nodes: &[Node]) -> Vec<(Range<usize>, Declaration)> {
    let mut declarations = declarations::find_all(&page.text, nodes);
    declarations.retain(|(range, _)| page.tags_in(range).is_empty());
    declarations
}

/// Where the declaration that opens any XML names an encoding other than UTF-8.
pub(crate) fn other_xml_encoding(source: &str) -> Option<EncodingLabel> {
    let (place, _) = declarations::find_in_xml_declaration(source)?;
    Some(EncodingLabel { place, utf8: UTF8 })
}

/// At least the number of attributes that are translated.
pub(crate) fn count_translated_attributes(source: &str) -> usize {
    let ends_with_name = |before: &&str| {
        let before = before.as_bytes().trim_ascii_end();
        let end = |len: usize| &before[before.len().saturating_sub(len)..];
        TRANSLATED_ATTRIBUTES
            .iter()
            .chain(&OTHER_ATTRIBUTES)
            .any(|name| end(name.len()).eq_ignore_ascii_case(name.as_bytes()))
    };
    source.split('=').filter(ends_with_name).count()
}

impl DocumentWriter for HtmlWriter {
    fn slots(
        &self,
        segments: &[Segment],
        translated: &[TranslatedSegment],
        target_language: Option<&str>,
    ) -> Vec<Slot> {
        let language = target_language.and_then(LanguageTag::new);
        let mut slots = slots::in_place(segments);
        slots.extend(
            self.options
                .iter()
                .filter_map(|option| option.slot(segments, translated)),
        );
        for (range, declaration) in &self.declarations {
            slots.extend(
                declaration
                    .value(language.as_ref())
                    .map(|value| Slot::literal(range.clone(), value.to_owned())),
            );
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
        Spelling::Escaped(&self.quotings[index])
    }
}
