//! What a page says about its own language and encoding, which translation makes untrue.

use std::ops::Range;

use neroli_text::sort_by_numbers;

use super::attributes::{Attribute, attributes};
use super::tree::{Element, Node};
use crate::language::LanguageTag;

pub(super) const UTF8: &str = "utf-8";

#[derive(Clone, Copy, Debug)]
pub(super) enum Declaration {
    Language,
    Direction,
    Encoding,
}

impl Declaration {
    /// The new value, if there is to be one.
    pub fn value(self, language: Option<&LanguageTag>) -> Option<&str> {
        match self {
            Self::Language => language.map(LanguageTag::as_str),
            Self::Direction => language.map(|language| {
                if language.is_right_to_left() {
                    "rtl"
                } else {
                    "ltr"
                }
            }),
            Self::Encoding => Some(UTF8),
        }
    }
}

/// What a page declares, and where, in order.
pub(super) fn find_all(source: &str, nodes: &[Node]) -> Vec<(Range<usize>, Declaration)> {
    let mut found = Vec::from_iter(find_in_xml_declaration(source));
    for node in nodes {
        let Node::Element(element) = node else {
            continue;
        };
        let (is_meta, is_root) = (
            element.is(source, "meta"),
            element.is(source, "html") && element.translate,
        );
        if is_meta {
            found.extend(find_in_content_type(source, element));
        } else if !is_root {
            continue;
        }
        for attribute in
            attributes(source, element.start_tag.range()).filter(|it| it.quoting.is_some())
        {
            if is_root {
                found
                    .extend(of_root(&attribute).map(|declaration| (attribute.source, declaration)));
            } else if attribute.is("charset") {
                found.extend(other_encoding(source, attribute.source));
            }
        }
    }
    sort_by_numbers(&mut found, |(range, _)| (range.start, 0));
    found
}

/// What an attribute of `<html>` declares.
fn of_root(attribute: &Attribute) -> Option<Declaration> {
    if attribute.is("lang") || attribute.is("xml:lang") {
        return Some(Declaration::Language);
    }
    (attribute.is("dir") && !attribute.value.eq_ignore_ascii_case("auto"))
        .then_some(Declaration::Direction)
}

/// The encoding in an opening `<?xml version="1.0" encoding="…"?>`.
pub(super) fn find_in_xml_declaration(source: &str) -> Option<(Range<usize>, Declaration)> {
    let text = source.trim_start_matches(neroli_text::is_space);
    text.strip_prefix("<?xml")
        .filter(|rest| rest.starts_with(char::is_whitespace))?;
    let start = source.len() - text.len();
    let encoding =
        attributes(source, start..start + text.find('>')? + 1).find(|it| it.is("encoding"))?;
    other_encoding(source, encoding.quoting.and(Some(encoding.source))?)
}

/// The encoding in a `<meta http-equiv="content-type">`.
fn find_in_content_type(source: &str, meta: &Element) -> Option<(Range<usize>, Declaration)> {
    let attribute =
        |name| attributes(source, meta.start_tag.range()).find(|attribute| attribute.is(name));
    attribute("http-equiv").filter(|header| header.value.eq_ignore_ascii_case("content-type"))?;
    let content = attribute("content")?;
    let after =
        &content.value[content.value.to_ascii_lowercase().find("charset")? + "charset".len()..];
    let label = after
        .trim_start()
        .strip_prefix('=')?
        .trim_start()
        .trim_start_matches(['"', '\'']);
    let start = content.source.end - label.len();
    other_encoding(
        source,
        start..start + label.find([';', ' ', '"', '\'']).unwrap_or(label.len()),
    )
}

fn other_encoding(source: &str, label: Range<usize>) -> Option<(Range<usize>, Declaration)> {
    let is_utf8 = ["utf-8", "utf8"]
        .iter()
        .any(|name| source[label.clone()].eq_ignore_ascii_case(name));
    (!is_utf8).then_some((label, Declaration::Encoding))
}
