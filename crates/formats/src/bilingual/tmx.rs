//! TMX and TBX, in which a unit has any number of languages.

use neroli_text::Tagged;

use super::codes::Codes;
use super::{Bilingual, Unit, is_blank, is_unnamed};
use crate::xml::{Element, decode};

pub(super) fn read(root: Element) -> Bilingual {
    let mut file = Bilingual::default();
    let source = root
        .child("header")
        .map_or("", |header| header.value("srclang"));
    if !matches!(source, "" | "*all*") {
        file.language(source);
    }
    for unit in root.descendants().filter(|element| element.name() == "tu") {
        let mut codes = Codes::default();
        let versions = unit.children().filter(|child| child.name() == "tuv");
        let texts =
            versions.filter_map(|own| Some((own.value("lang"), codes.read(own.child("seg")?))));
        add_unit(&mut file, texts);
    }
    file
}

/// A concept may have several terms in a language. Each is a version, and those that it prefers come first.
pub(super) fn read_terms(root: Element) -> Bilingual {
    let mut file = Bilingual::default();
    if !root.value("lang").is_empty() {
        file.language(root.value("lang"));
    }
    let is_concept = |element: &Element| matches!(element.name(), "termEntry" | "conceptEntry");
    for concept in root.descendants().filter(is_concept) {
        let mut terms = Vec::new();
        for section in concept
            .children()
            .filter(|own| matches!(own.name(), "langSet" | "langSec"))
        {
            for group in section.children() {
                let Some(term) = group.descendants().find(|own| own.name() == "term") else {
                    continue;
                };
                let has_status = |status: &str| {
                    let mut notes = group.descendants().filter(|own| own.name() != "term");
                    notes.any(|note| note.raw_text().trim_start().starts_with(status))
                };
                if !has_status("deprecated") && !has_status("superseded") {
                    terms.push((!has_status("preferred"), section.value("lang"), term));
                }
            }
        }
        terms.sort_by_key(|&(is_second_choice, ..)| is_second_choice);
        let text = |term: Element| {
            let plain = if term.has_children() {
                Codes::default().read(term).text
            } else {
                decode(term.raw_text())
            };
            Tagged::from(plain.trim())
        };
        add_unit(
            &mut file,
            terms.into_iter().map(|(_, code, term)| (code, text(term))),
        );
    }
    file
}

fn add_unit<'a>(file: &mut Bilingual, texts: impl Iterator<Item = (&'a str, Tagged)>) {
    let mut versions = Vec::with_capacity(2);
    for (code, text) in texts.filter(|(_, text)| !is_blank(text)) {
        let language = match versions.first() {
            Some(&(source, _)) if is_unnamed(code) => file.target_language(source, code),
            _ => file.language(code),
        };
        versions.push((language, text));
    }
    if versions.len() > 1 {
        file.units.push(Unit {
            versions,
            ..Unit::default()
        });
    }
}
