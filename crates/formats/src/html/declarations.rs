//! What a page says about its own language and encoding, which translation makes untrue.

use std::ops::Range;

use super::attributes::{Attribute, attributes};
use super::tree::Element;
use crate::language::LanguageTag;

#[derive(Clone, Copy, Debug)]
pub(super) enum Declaration {
    Language,
    Direction,
    Encoding,
}

impl Declaration {
    /// The new value, if there is to be one.
    pub fn value(self, language: Option<&LanguageTag>, text_changed: bool) -> Option<&str> {
        match self {
            Self::Language => language.map(LanguageTag::as_str),
            Self::Direction => language.map(|language| if language.is_right_to_left() { "rtl" } else { "ltr" }),
            Self::Encoding => (text_changed || language.is_some()).then_some("utf-8"),
        }
    }
}

/// What `attribute` of `element` declares, and where.
pub(super) fn find(source: &str, element: &Element, attribute: &Attribute) -> Option<(Range<usize>, Declaration)> {
    let whole = attribute.source.clone();
    match element.name.as_str() {
        "html" if !element.translate => None,
        "html" if attribute.is("lang") || attribute.is("xml:lang") => Some((whole, Declaration::Language)),
        "html" if attribute.is("dir") && !attribute.value.eq_ignore_ascii_case("auto") => {
            Some((whole, Declaration::Direction))
        }
        "meta" if attribute.is("charset") => other_encoding(source, whole),
        _ => None,
    }
}

/// The encoding in a `<meta http-equiv="content-type">`.
pub(super) fn find_in_content_type(source: &str, meta: &Element) -> Option<(Range<usize>, Declaration)> {
    let attribute = |name| attributes(source, meta.start_tag.clone()).find(|attribute| attribute.is(name));
    attribute("http-equiv").filter(|header| header.value.eq_ignore_ascii_case("content-type"))?;
    let content = attribute("content")?;
    let after = &content.value[content.value.to_ascii_lowercase().find("charset")? + "charset".len()..];
    let label = after.trim_start().strip_prefix('=')?.trim_start().trim_start_matches(['"', '\'']);
    let start = content.source.end - label.len();
    other_encoding(source, start..start + label.find([';', ' ', '"', '\'']).unwrap_or(label.len()))
}

fn other_encoding(source: &str, label: Range<usize>) -> Option<(Range<usize>, Declaration)> {
    let is_utf8 = ["utf-8", "utf8"].iter().any(|name| source[label.clone()].eq_ignore_ascii_case(name));
    (!is_utf8).then_some((label, Declaration::Encoding))
}
