//! Sets the language and the direction of Word's text. Properties have a fixed order, which Word insists on.

use neroli_formats::language::{LanguageTag, ScriptClass};
use neroli_formats::xml::{Element, Namespace};

use crate::edits::Edits;
use crate::reading::Reading;

#[rustfmt::skip]
const BEFORE_BIDI: [&str; 18] = [
    "pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl", "numPr", "suppressLineNumbers",
    "pBdr", "shd", "tabs", "suppressAutoHyphens", "kinsoku", "wordWrap", "overflowPunct", "topLinePunct",
    "autoSpaceDE", "autoSpaceDN",
];
const FROM_RTL_ON: [&str; 8] = [
    "rtl",
    "cs",
    "em",
    "lang",
    "eastAsianLayout",
    "specVanish",
    "oMath",
    "rPrChange",
];
const FROM_LANG_ON: &[&str] = FROM_RTL_ON.split_at(3).1;

/// Word keeps a language for each class of scripts.
fn attribute_for(language: &LanguageTag) -> &'static str {
    match language.script_class() {
        ScriptClass::Western => "val",
        ScriptClass::EastAsian => "eastAsia",
        ScriptClass::Complex => "bidi",
    }
}

/// Changes a property that is there, in a style or in the text.
pub(super) fn change(property: Element, reading: &mut Reading) {
    let Some(languages) = reading.languages else {
        return;
    };
    match (property.name(), languages.turns_right_to_left()) {
        // An attribute needs a prefix, and the element's is the only one known.
        ("lang", _) if !property.prefix().is_empty() => {
            let name = format!("{}{}", property.prefix(), attribute_for(&languages.target));
            reading
                .edits
                .set(property, &name, &languages.target.with_region());
        }
        ("bidi" | "rtl", Some(false)) => reading.edits.remove(property),
        ("bidi" | "rtl", Some(true)) => _ = reading.edits.change(property, "val", "1"),
        _ => {}
    }
}

/// Adds the properties that a translated paragraph and its `runs` lack.
pub(super) fn set_for_paragraph(paragraph: Element, runs: &[Element], reading: &mut Reading) {
    let (Some(languages), prefix) = (reading.languages, paragraph.prefix()) else {
        return;
    };
    let turns_right_to_left = languages.turns_right_to_left() == Some(true);
    let mut wanted = Vec::new();
    if turns_right_to_left {
        let precedes = |property: Element| BEFORE_BIDI.contains(&property.name());
        match paragraph.child("pPr") {
            Some(properties) if properties.child("bidi").is_some() => {}
            Some(properties) => {
                reading
                    .edits
                    .add_child(properties, &format!("<{prefix}bidi/>"), precedes)
            }
            None => reading.edits.add_child(
                paragraph,
                &format!("<{prefix}pPr><{prefix}bidi/></{prefix}pPr>"),
                |_| false,
            ),
        }
        wanted.push((format!("<{prefix}rtl/>"), &FROM_RTL_ON[..]));
    }
    if !reading.styles.has_default_language && !prefix.is_empty() {
        let (name, value) = (
            attribute_for(&languages.target),
            languages.target.with_region(),
        );
        wanted.push((
            format!("<{prefix}lang {prefix}{name}=\"{value}\"/>"),
            FROM_LANG_ON,
        ));
    }
    for &run in runs {
        if let Some(properties) = run
            .child("rPr")
            .filter(|_| languages.target.script_class() == ScriptClass::Complex)
        {
            add_complex_twins(properties, &mut reading.edits);
        }
        add_properties(run, &wanted, &mut reading.edits);
    }
}

/// Each has its markup, and its own name with those that must follow it.
fn add_properties(run: Element, wanted: &[(String, &[&str])], edits: &mut Edits) {
    if wanted.is_empty() {
        return;
    }
    let (all, prefix) = (
        wanted
            .iter()
            .map(|(markup, _)| markup.as_str())
            .collect::<String>(),
        run.prefix(),
    );
    match run.child("rPr") {
        None => edits.add_child(run, &format!("<{prefix}rPr>{all}</{prefix}rPr>"), |_| false),
        Some(properties) if !properties.has_children() => {
            edits.add_child(properties, &all, |_| false)
        }
        Some(properties) => {
            for (markup, later) in wanted
                .iter()
                .filter(|(_, later)| properties.child(later[0]).is_none())
            {
                let precedes =
                    |it: Element| it.kind().0 == Namespace::Word && !later.contains(&it.name());
                edits.add_child(properties, markup, precedes);
            }
        }
    }
}

/// Complex scripts take bold, italics and their size from properties of their own, which follow the usual ones.
fn add_complex_twins(properties: Element, edits: &mut Edits) {
    for (name, twin) in [("b", "bCs"), ("i", "iCs"), ("sz", "szCs")] {
        if let Some(property) = properties.child(name).filter(|it| it.end_tag().is_empty())
            && properties.child(twin).is_none()
        {
            let prefix = property.prefix();
            let attributes = &property.source()[property.whole()][1 + prefix.len() + name.len()..];
            edits.insert(
                property.whole().end,
                &format!("<{prefix}{twin}{attributes}"),
            );
        }
    }
}
