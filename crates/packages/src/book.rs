//! EPUB: chapters are read as pages, and the title and the contents as values.

use neroli_formats::language::LanguageTag;
use neroli_formats::xml::{Element, Namespace};
use neroli_formats::{Format, Hints, html};

use super::paragraph::Dialect;
use super::reading::Reading;

/// `root` is missing if the chapter is not well-formed. The writer is missing if it has too many pieces.
pub(super) fn read_chapter(
    root: Option<Element>,
    language: Option<&str>,
    reading: &mut Reading,
) -> Option<html::HtmlWriter> {
    reading.findings.pieces += Format::Html.count_parts(reading.source) / 2;
    if reading.findings.pieces > reading.most_pieces {
        return None;
    }
    let flavour = match root {
        Some(_) => html::Flavour::BookChapter,
        None => html::Flavour::WebPage,
    };
    let (segments, writer) = html::parse(reading.source, flavour, Hints::between(language, None));
    reading.findings.segments.extend(segments);
    if let Some((root, languages)) = root.zip(reading.languages) {
        set_language(root, reading);
        if root.attribute("lang").is_none() {
            reading
                .edits
                .set(root, "xml:lang", languages.target.as_str());
        }
        if let Some(is_right_to_left) = languages.turns_right_to_left() {
            reading.edits.set(root, "dir", direction(is_right_to_left));
            for element in root
                .descendants()
                .filter(|it| it.value("dir") == direction(!is_right_to_left))
            {
                reading
                    .edits
                    .set(element, "dir", direction(is_right_to_left));
            }
        }
    }
    Some(writer)
}

/// Reads the package document, or the older table of contents.
pub(super) fn read_index(root: Element, reading: &mut Reading) {
    for element in root.descendants() {
        match element.kind() {
            (Namespace::DublinCore, "title" | "description") => {
                reading.add_content(element, Dialect::Flowing)
            }
            (_, "docTitle" | "navLabel") => element
                .children()
                .for_each(|it| reading.add_content(it, Dialect::Flowing)),
            (_, "reference") => reading.add_attribute(element, "title", usize::MAX),
            _ => {}
        }
    }
    let Some(languages) = reading.languages else {
        return;
    };
    set_language(root, reading);
    let is_language = |element: &Element| element.kind() == (Namespace::DublinCore, "language");
    if let Some(language) = root
        .descendants()
        .find(is_language)
        .filter(|it| !it.content().is_empty())
    {
        reading
            .edits
            .replace(language.content(), languages.target.as_str());
    }
    if let Some(is_right_to_left) = languages.turns_right_to_left() {
        reading
            .edits
            .change(root, "dir", direction(is_right_to_left));
        if let Some(spine) = root
            .child("spine")
            .filter(|_| root.value("version").starts_with('3'))
        {
            reading.edits.set(
                spine,
                "page-progression-direction",
                direction(is_right_to_left),
            );
        }
    }
}

/// Changes the language of the whole, and of every element that names the source language.
fn set_language(root: Element, reading: &mut Reading) {
    let Some(languages) = reading.languages else {
        return;
    };
    for element in std::iter::once(root).chain(root.descendants()) {
        let is_whole = element.whole() == root.whole() || element.name() == "body";
        for attribute in element
            .attributes()
            .filter(|attribute| attribute.local_name() == "lang")
        {
            let declared = LanguageTag::new(attribute.value);
            if is_whole
                || declared
                    .zip(languages.source.as_ref())
                    .is_some_and(|(own, source)| own.has_language_of(source))
            {
                reading
                    .edits
                    .replace(attribute.source, languages.target.as_str());
            }
        }
    }
}

fn direction(is_right_to_left: bool) -> &'static str {
    if is_right_to_left { "rtl" } else { "ltr" }
}
