//! Android's `strings.xml`: its strings, arrays of strings and plurals.

use neroli_text::Segment;
use neroli_text::placeholders::MessageSyntax;

use super::content::{parse_xml, text_of};
use crate::catalogues::entry::{Catalogue, Entry, child_key, line_break_before, shortened};
use crate::error::DocumentError;
use crate::inline::{push_character, spelling};
use crate::message::{Escapes, Value, unescape};
use crate::xml::Element;

pub(super) fn read(source: &str) -> Result<Catalogue, DocumentError> {
    let (tree, mut catalogue) = (parse_xml(source)?, Catalogue::default());
    if tree.root().name() != "resources" {
        let cause = "it is XML, but not Android's `resources`; give the format \"xml\" to translate all the text between its tags";
        return Err(DocumentError::at(
            source,
            tree.root().start_tag().start,
            cause,
        ));
    }
    let is_translatable = |element: &Element| element.value("translatable") != "false";
    for resource in tree.root().children() {
        // Android's lint refuses these in a translation.
        if !is_translatable(&resource) {
            let whole = resource.whole();
            catalogue
                .unwanted
                .push(whole.start - line_break_before(source, whole.start).len()..whole.end);
            continue;
        }
        let name = shortened(resource.value("name").to_owned() + resource.value("product"));
        match (resource.name(), resource.value("type")) {
            ("string", _) | ("item", "string") => catalogue.entries.extend(entry(resource, name)),
            ("string-array", _) => {
                let items = resource
                    .children()
                    .enumerate()
                    .filter(|(_, item)| is_translatable(item));
                catalogue.entries.extend(
                    items.filter_map(|(at, item)| entry(item, child_key(&name, &at.to_string()))),
                );
            }
            ("plurals", _) => {
                for item in resource.children() {
                    let Some(quantity) = item.attribute("quantity") else {
                        continue;
                    };
                    let entry = entry(item, child_key(&name, quantity.value));
                    catalogue.entries.extend(
                        entry.map(|it| {
                            it.with_plural(source, quantity.source.end, item.whole(), "")
                        }),
                    );
                }
            }
            _ => {}
        }
    }
    Ok(catalogue)
}

fn entry(element: Element, key: String) -> Option<Entry> {
    let (source, mut part) = (element.source(), element.content());
    let mut strip = |start: &str, end: &str| {
        let spelt = source[part.clone()].trim_ascii();
        part.start += source[part.clone()].len() - source[part.clone()].trim_ascii_start().len();
        part.end = part.start + spelt.len();
        let inside = spelt.strip_prefix(start)?.strip_suffix(end)?;
        let is_whole = !inside.replace("\\\\", "").replace("\\\"", "").contains(end)
            && !inside.ends_with('\\');
        is_whole.then(|| part = part.start + start.len()..part.end - end.len())
    };
    let in_cdata = strip("<![CDATA[", "]]>").is_some();
    let is_quoted = strip("\"", "\"").is_some();
    if element.end_tag().is_empty() || (source[part.clone()].starts_with(['@', '?']) && !is_quoted)
    {
        return None;
    }
    let spelt = match in_cdata {
        true => spelling(source, part.clone()),
        false => text_of(element, part.clone(), |child| child.name() == "g"),
    };
    let mut value = Value::new(
        part,
        unescape(&collapsed(&spelt, is_quoted)),
        Escapes::Android { in_cdata },
    );
    if element.value("formatted") != "false" {
        value = value.formatted_as(MessageSyntax::Printf);
    }
    Some(Entry {
        whole_value: element.content(),
        ..Entry::new(key, value)
    })
}

/// Without its bare quotes, outside of which a run of spaces and line ends is one space.
fn collapsed(spelt: &Segment, mut is_quoted: bool) -> Segment {
    let (mut text, mut is_escaped) = (Segment::default(), false);
    for (at, character) in spelt.text().char_indices() {
        let origin = spelt.origins().range(at..at + character.len_utf8());
        match character {
            '"' if !is_escaped => is_quoted = !is_quoted,
            _ if is_escaped || is_quoted || !character.is_ascii_whitespace() => {
                push_character(&mut text, character, origin)
            }
            _ if text.text().ends_with(' ') => {}
            _ => text.push_decoded(' ', origin),
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text
}
