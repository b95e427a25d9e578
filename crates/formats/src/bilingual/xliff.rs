//! The translated units of XLIFF 1.2 and 2.

use super::Bilingual;
use super::codes::Codes;
use crate::xml::Element;

pub(super) fn read(root: Element) -> Bilingual {
    let mut read = Bilingual::default();
    for file in root.children().filter(|child| child.name() == "file") {
        let named = |own: &str, in_version_2: &str| match file.value(own) {
            "" => root.value(in_version_2),
            code => code,
        };
        let source = read.language(named("source-language", "srcLang"));
        let declared = named("target-language", "trgLang");
        let is_unit = |element: &Element| matches!(element.name(), "trans-unit" | "segment");
        for unit in file.descendants().filter(is_unit) {
            let (Some(text), Some(target)) = (unit.child("source"), unit.child("target")) else {
                continue;
            };
            // Tools fill a unit with its source until someone translates it.
            let is_new = matches!(target.value("state"), "new" | "needs-translation")
                || unit.value("state") == "initial";
            if is_new && target.raw_text() == text.raw_text() {
                continue;
            }
            let code = if declared.is_empty() {
                target.value("lang")
            } else {
                declared
            };
            let languages = [source, read.target_language(source, code)];
            for texts in sentences(unit, text, target) {
                let mut codes = Codes::default();
                read.add_pair(languages, texts.map(|element| codes.read(element)));
            }
        }
    }
    read
}

/// The unit as a whole, unless a tool has divided it into sentences.
fn sentences<'a>(
    unit: Element<'a>,
    source: Element<'a>,
    target: Element<'a>,
) -> Vec<[Element<'a>; 2]> {
    let of = |element: Element<'a>| {
        element
            .descendants()
            .filter(|own| own.value("mtype") == "seg")
    };
    let translated: std::collections::HashMap<_, _> =
        of(target).map(|own| (own.value("mid"), own)).collect();
    match unit.child("seg-source") {
        Some(divided) if !translated.is_empty() => of(divided)
            .filter_map(|own| Some([own, *translated.get(own.value("mid"))?]))
            .collect(),
        _ => vec![[source, target]],
    }
}
