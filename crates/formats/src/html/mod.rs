//! HTML: source → [`tree`] of nodes → [`runs`] of inline content → [`segments`].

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

use crate::hints::Hints;
use crate::inline::{Inline, Kind};
use crate::language::LanguageTag;
use crate::slots::{self, Slot, Spelling};
#[cfg(feature = "files")]
pub(crate) use attributes::{Attribute, attributes};
#[cfg(feature = "documents")]
pub(crate) use characters::decode_reference;
use characters::{Reading, characters};
pub(crate) use controls::OptionValue;
use declarations::Declaration;
pub(crate) use declarations::UTF8;
#[cfg(feature = "documents")]
pub(crate) use elements::is_block_element;
pub(crate) use escape::Quoting;
#[cfg(feature = "files")]
pub(crate) use not_prose::is_other_language;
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

/// The parts of a page that are written anew.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// One for each segment.
    pub quotings: Vec<Quoting>,
    pub options: Vec<OptionValue>,
    declarations: Vec<(Range<usize>, Declaration)>,
}

pub(crate) fn parse(source: &str, hints: Hints) -> (Vec<Segment>, Layout) {
    let page = if hints.is_xml {
        Page::of_xml(source)
    } else {
        Page::new(source)
    };
    let (source, nodes) = (&*page.text, tree::parse(&page, hints));
    let declarations = find_declarations(&page, &nodes);
    let (mut found, options) = (Vec::new(), controls::find_options(source, &nodes));
    let language = hints.language.filter(|_| hints.is_xml).and_then(Traits::of);
    runs::for_each_run(source, &nodes, |run| {
        segments::divide(run, |inlines| {
            // A book breaks lines inside its sentences, where a page mostly does so to lay things out.
            let segment = match hints.is_xml {
                true => segments::segment(
                    source,
                    &segments::across_line_breaks(source, inlines, language.as_ref()),
                ),
                false => segments::segment(source, inlines),
            };
            found.extend(segment.map(|segment| (segment, Quoting::BetweenTags)));
        });
    });
    for node in nodes {
        let Node::Element(element) = node else {
            continue;
        };
        for attribute in attributes::attributes(source, element.start_tag.range()) {
            let Some(quoting) = attribute.quoting else {
                continue;
            };
            if element.translate && is_prose(source, &element, &attribute) {
                found.extend(
                    value_segments(&page, attribute.source, quoting)
                        .map(|segment| (segment, quoting)),
                );
            }
        }
    }
    sort_by_numbers(&mut found, |(segment, _)| (segment.extent().start, 0));
    let (segments, quotings) = found.into_iter().unzip();
    (
        segments,
        Layout {
            quotings,
            options,
            declarations,
        },
    )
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
            .map(|(it, source)| Inline::new(Kind::Character(it), source))
    };
    let (mut segments, mut part, mut start) = (Vec::new(), Vec::new(), value.start);
    for (tag, role) in page.tags_in(&value) {
        part.extend(inlines(start..tag.start));
        // Quotes can only be added around a whole value.
        if *role == TemplateRole::Control && quoting != Quoting::Unquoted {
            segments.extend(segments::segment(&page.text, &std::mem::take(&mut part)));
        } else {
            part.push(Inline::new(Kind::Atom, tag.clone()));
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

/// Where a page names an encoding other than UTF-8, in order.
pub(crate) fn other_encodings(source: &str) -> Vec<Range<usize>> {
    let page = Page::new(source);
    let declarations = find_declarations(&page, &tree::parse(&page, Hints::default())).into_iter();
    declarations
        .filter(|(_, kind)| matches!(kind, Declaration::Encoding))
        .map(|(label, _)| label)
        .collect()
}

/// The same for any XML.
pub(crate) fn other_xml_encoding(source: &str) -> Option<Range<usize>> {
    declarations::find_in_xml_declaration(source).map(|(label, _)| label)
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

impl Layout {
    pub fn slots(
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

    pub fn spell(&self, index: usize) -> Spelling<'_> {
        Spelling::Escaped(&self.quotings[index])
    }
}
