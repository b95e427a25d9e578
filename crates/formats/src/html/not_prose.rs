//! Elements whose attributes show that their text is not prose in the source language.

use std::ops::Range;

use super::attributes::attributes;
use crate::language::LanguageTag;

/// How the classes of icon fonts start.
const ICON_FONTS: [&str; 3] = ["material-icons", "material-symbols", "google-symbols"];
/// How the classes that highlighters give to code, or to the element around it, start.
#[rustfmt::skip]
const HIGHLIGHTERS: [&str; 14] = [
    "brush:", "chroma", "code", "highlight", "hljs", "lang-", "language-", "literal-block", "prettyprint",
    "programlisting", "screen", "shiki", "sourceCode", "wp-block-code",
];

fn classes<'a>(source: &'a str, tag: &Range<usize>) -> impl Iterator<Item = &'a str> {
    attributes(source, tag.clone())
        .filter(|it| it.is("class"))
        .flat_map(|it| it.value.split_ascii_whitespace())
}

/// Whether the element holds the name of a picture, which a font draws in its place.
pub(super) fn is_icon(source: &str, name: &str, tag: &Range<usize>) -> bool {
    let holds_name = || {
        let content = source[tag.end..].trim_ascii_start();
        let rest = content.trim_start_matches(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-'));
        rest.len() < content.len() && rest.trim_ascii_start().starts_with("</")
    };
    let says_icon = |class: &str| match name {
        "i" => class
            .split(['-', '_'])
            .any(|part| matches!(part, "icon" | "icons")),
        _ => name == "span" && matches!(class, "icon" | "icons"),
    };
    classes(source, tag).any(|class| ICON_FONTS.iter().any(|font| class.starts_with(font)))
        || ((name.ends_with("-icon") || classes(source, tag).any(says_icon)) && holds_name())
}

/// Whether a class says that the `pre` in this element, or this `pre`, holds code.
pub(super) fn is_highlighter(source: &str, tag: &Range<usize>) -> bool {
    classes(source, tag).any(|class| HIGHLIGHTERS.iter().any(|name| class.starts_with(name)))
}

/// Whether the `pre` that `content` starts in has spans with attributes, which is how code is coloured.
pub(super) fn has_coloured_spans(content: &str) -> bool {
    let starts_with = |text: &str, name: &str| {
        text.get(..name.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    let mut tags = content
        .split('<')
        .skip(1)
        .take_while(|tag| !starts_with(tag, "/pre") && !starts_with(tag, "pre"));
    tags.any(|tag| starts_with(tag, "span class") || starts_with(tag, "span style"))
}

/// Whether the element declares a language other than `own`, if it declares any.
pub fn is_other_language(source: &str, tag: &Range<usize>, own: &LanguageTag) -> Option<bool> {
    let declared = attributes(source, tag.clone()).find(|it| it.is("lang") || it.is("xml:lang"))?;
    // These two stand for an unknown language and for several.
    let declared = LanguageTag::new(declared.value.trim())
        .filter(|tag| !matches!(tag.as_str(), "und" | "mul"))?;
    Some(!declared.has_language_of(own))
}

/// Whether a book says that the element holds the number of a note or of a printed page.
pub(super) fn is_reference_mark(source: &str, tag: &Range<usize>) -> bool {
    let roles = attributes(source, tag.clone()).filter(|it| it.is("epub:type") || it.is("role"));
    let mut roles = roles.flat_map(|it| it.value.split_ascii_whitespace());
    roles.any(|role| matches!(role.trim_start_matches("doc-"), "noteref" | "pagebreak"))
}

/// Whether this is an `option` that submits its text.
pub(super) fn submits_its_text(source: &str, name: &str, tag: &Range<usize>) -> bool {
    name == "option" && !attributes(source, tag.clone()).any(|attribute| attribute.is("value"))
}
