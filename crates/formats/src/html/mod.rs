//! HTML: source → [`tree`] of nodes → [`runs`] of inline content → [`segments`].

mod attributes;
mod characters;
mod declarations;
mod elements;
mod escape;
mod runs;
mod segments;
mod tokens;
mod tree;

use std::ops::Range;

use neroli_text::Segment;

use crate::language::LanguageTag;
use crate::splice::{Content, Slot, extent};
use characters::{Reading, characters};
use declarations::Declaration;
pub(crate) use escape::Place;
use runs::{Kind, Unit};
use tree::Node;

const TRANSLATED_ATTRIBUTES: [&str; 4] = ["alt", "aria-label", "placeholder", "title"];

/// The parts of a page that are written anew.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// One for each segment.
    places: Vec<(Range<usize>, Place)>,
    declarations: Vec<(Range<usize>, Declaration)>,
}

pub(crate) fn parse(source: &str) -> (Vec<Segment>, Layout) {
    let nodes = tree::parse(source);
    let (mut found, mut declarations) = (Vec::new(), Vec::new());
    runs::for_each_run(source, &nodes, |run| {
        segments::divide(source, run, |segment| found.push(((extent(&segment), Place::Text), segment)));
    });
    for node in &nodes {
        let Node::Element(element) = node else { continue };
        if element.name == "meta" {
            declarations.extend(declarations::find_in_content_type(source, element));
        }
        for attribute in attributes::attributes(source, element.start_tag.clone()) {
            let Some(place) = attribute.place else { continue };
            declarations.extend(declarations::find(source, element, &attribute));
            if element.translate && TRANSLATED_ATTRIBUTES.iter().any(|name| attribute.is(name)) {
                let units: Vec<_> = characters(source, attribute.source.clone(), Reading::Attribute)
                    .map(|(character, source)| Unit { kind: Kind::Character(character), source })
                    .collect();
                found.extend(segments::segment(source, &units).map(|segment| ((attribute.source, place), segment)));
            }
        }
    }
    found.sort_by_key(|((range, _), _)| range.start);
    let (places, segments) = found.into_iter().unzip();
    (segments, Layout { places, declarations })
}

impl Layout {
    /// For a fragment within another document: where each segment lies, and how it is spelt there.
    pub fn into_places(self) -> Vec<(Range<usize>, Place)> {
        self.places
    }

    pub fn slots(&self, target_language: Option<&str>, text_changed: bool) -> Vec<Slot<'_>> {
        let language = target_language.and_then(LanguageTag::new);
        let segments = (self.places.iter().enumerate())
            .map(|(index, (range, place))| Slot { source: range.clone(), content: Content::Segment(index, place) });
        let declarations = self.declarations.iter().filter_map(|(range, declaration)| {
            let value = declaration.value(language.as_ref(), text_changed)?;
            Some(Slot { source: range.clone(), content: Content::Literal(value.to_owned()) })
        });
        segments.chain(declarations).collect()
    }
}
