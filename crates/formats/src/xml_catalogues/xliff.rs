//! XLIFF 1.2 and 2. Each `source` that still needs a `target` gets one.

use std::collections::HashMap;

use neroli_text::placeholders::MessageSyntax;

use super::content::{parse_xml, set_attribute, text_of};
use crate::catalogues::entry::{Entry, child_key, line_break_before, shortened};
use crate::catalogues::not_prose::is_skipped;
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::keyed::Review;
use crate::language::LanguageTag;
use crate::message::{Builder, Escapes, Value};
use crate::xml::{Element, Tree};

/// What version 1.2 calls a translation that a person has yet to read.
const UNREVIEWED: &str = "needs-review-translation";

/// A `trans-unit` of version 1.2, or a `segment` of version 2.
struct Unit<'a> {
    element: Element<'a>,
    key: String,
}

pub(super) fn add_units(builder: &mut Builder, hints: Hints) -> Result<(), DocumentError> {
    let tree = parse_xml(builder.source)?;
    for (file, [from, to]) in files(&tree)? {
        let (source_language, declared) = (
            LanguageTag::new(file.value(from)),
            LanguageTag::new(file.value(to)),
        );
        let is_like = |one: &Option<LanguageTag>, other: &Option<LanguageTag>| {
            one.as_ref()
                .zip(other.as_ref())
                .is_some_and(|(one, other)| one.has_language_of(other))
        };
        // The file of a program's own language has its texts as targets, and maybe only keys as sources.
        let is_original = is_like(&declared, &source_language)
            || is_like(
                &declared,
                &hints.languages.source.and_then(LanguageTag::new),
            );
        let target = hints.languages.target.and_then(LanguageTag::new);
        match (&target, file.attribute(to)) {
            (Some(_), _) if is_like(&declared, &target) => {}
            (Some(target), Some(old)) if is_original || declared.is_none() => {
                builder.replace(old.source, target.as_str())
            }
            (Some(target), Some(old)) => {
                let cause = format!(
                    "its targets are in `{}`; translate into that, or set `{to}` to `{}`",
                    old.value,
                    target.as_str()
                );
                return Err(DocumentError::at(builder.source, old.source.start, cause));
            }
            (Some(target), None) if !file.end_tag().is_empty() => {
                let end = file.start_tag().end - 1;
                builder.replace(end..end, &format!(" {to}=\"{}\"", target.as_str()));
            }
            _ => {}
        }
        for unit in units(file)
            .into_iter()
            .filter(|own| !is_skipped(&own.key, hints.skipped_keys))
        {
            add_unit(
                builder,
                unit.element,
                is_original && !is_like(&declared, &target),
                target.as_ref(),
            );
        }
    }
    Ok(())
}

pub(super) fn targets(source: &str) -> Result<Vec<Entry>, DocumentError> {
    let (tree, mut entries) = (parse_xml(source)?, Vec::new());
    for Unit { element, key } in files(&tree)?.into_iter().flat_map(|(file, _)| units(file)) {
        let Some(target) = element.child("target") else {
            continue;
        };
        // In version 2 the state is the segment's.
        let whole_value = if element.name() == "segment" {
            element.whole()
        } else {
            target.whole()
        };
        let review = (element.name() == "trans-unit").then(|| review(element));
        entries.push(Entry {
            whole_value,
            review,
            ..Entry::new(key, value(target))
        });
    }
    Ok(entries)
}

/// The bytes of each unit, and its key.
pub(crate) fn unit_keys(
    source: &str,
) -> Result<Vec<(std::ops::Range<usize>, String)>, DocumentError> {
    let tree = parse_xml(source)?;
    let all = files(&tree)?.into_iter().flat_map(|(file, _)| units(file));
    Ok(all.map(|unit| (unit.element.whole(), unit.key)).collect())
}

fn review(unit: Element) -> Review {
    let tag_end = unit.start_tag().end - ">".len();
    let approval = match unit.attribute("approved") {
        // The value's closing quotation mark follows its `source`.
        Some(attribute) => {
            unit.source()[..attribute.start].trim_end().len()..attribute.source.end + 1
        }
        None => tag_end..tag_end,
    };
    let remarks = unit
        .children()
        .filter(|child| matches!(child.name(), "note" | "alt-trans"));
    Review {
        is_approved: unit.value("approved") == "yes",
        approval,
        remarks: remarks.map(Element::whole).collect(),
    }
}

/// The elements that name the two languages, with the attributes that do.
fn files<'a>(tree: &'a Tree) -> Result<Vec<(Element<'a>, [&'static str; 2])>, DocumentError> {
    let root = tree.root();
    match root.name() {
        "xliff" if root.value("version").starts_with('2') => {
            Ok(vec![(root, ["srcLang", "trgLang"])])
        }
        "xliff" => Ok(root
            .children()
            .map(|file| (file, ["source-language", "target-language"]))
            .collect()),
        _ => Err(DocumentError::at(
            root.source(),
            root.start_tag().start,
            "its root is not `xliff`; give its real format",
        )),
    }
}

fn units(file: Element<'_>) -> Vec<Unit<'_>> {
    let mut units = Vec::new();
    gather(file, file.value("original"), true, &mut units);
    units
}

fn gather<'a>(parent: Element<'a>, key: &str, is_translated: bool, units: &mut Vec<Unit<'a>>) {
    let key = shortened(key.to_owned());
    for (index, element) in parent.children().enumerate() {
        let is_translated = element
            .attribute("translate")
            .map_or(is_translated, |switch| switch.value != "no");
        let key = match element.value("id") {
            "" if element.name() == "segment" => child_key(&key, &index.to_string()),
            "" => key.clone(),
            id => child_key(&key, id),
        };
        match element.name() {
            "trans-unit" | "segment" if is_translated => units.push(Unit { element, key }),
            "file" | "body" | "group" | "unit" => gather(element, &key, is_translated, units),
            _ => {}
        }
    }
}

fn add_unit(
    builder: &mut Builder,
    unit: Element,
    is_original: bool,
    language: Option<&LanguageTag>,
) {
    let Some(text) = unit.child("seg-source").or(unit.child("source")) else {
        return;
    };
    let Some(target) = unit
        .child("target")
        .filter(|own| !own.raw_text().trim().is_empty())
    else {
        if !text.raw_text().trim().is_empty() {
            write_target(builder, unit, text, language);
        }
        return;
    };
    let is_new = matches!(target.value("state"), "new" | "needs-translation")
        || (unit.value("state") == "initial" && target.raw_text() == text.raw_text());
    let is_segment = |own: &Element| own.name() == "mrk" && own.value("mtype") == "seg";
    let empty = Vec::from_iter(
        target
            .descendants()
            .filter(is_segment)
            .filter(|own| own.content().is_empty()),
    );
    if !empty.is_empty() {
        // Trados writes an empty marker for each sentence that is yet to be translated.
        mark_for_review(builder, unit);
        set_attribute(builder, target, "state", UNREVIEWED);
        let sources: HashMap<_, _> = text
            .descendants()
            .filter(is_segment)
            .map(|own| (own.value("mid"), own))
            .collect();
        for marker in empty {
            if let Some(&source) = sources.get(marker.value("mid")) {
                builder.replace(marker.whole(), &builder.source[source.start_tag()]);
                builder.message(&value(source), None);
                builder.literal(&builder.source[source.end_tag()]);
            }
        }
    } else if is_original {
        write_target(builder, unit, target, language);
    } else if is_new {
        write_target(builder, unit, text, language);
    }
}

fn mark_for_review(builder: &mut Builder, unit: Element) {
    if let Some(state) = unit.attribute("state").filter(|_| unit.name() == "segment") {
        builder.replace(state.source, "translated");
    }
    if let Some(approval) = unit.attribute("approved").filter(|own| own.value == "yes") {
        builder.replace(approval.source, "no");
    }
}

/// Gives the `unit` the translation of one of its elements as its target.
fn write_target(
    builder: &mut Builder,
    unit: Element,
    text: Element,
    language: Option<&LanguageTag>,
) {
    let (source, target) = (builder.source, unit.child("target"));
    mark_for_review(builder, unit);
    match target {
        Some(target) => builder.rewrite(target.whole()),
        None => builder.replace(
            text.whole().end..text.whole().end,
            line_break_before(source, text.whole().start),
        ),
    }
    let mut start_tag = format!("<{}target", text.prefix());
    for old in target.iter().flat_map(|target| target.attributes()) {
        match (old.name, language) {
            ("state", _) | ("xml:lang", None) => {}
            ("xml:lang", Some(language)) => {
                start_tag += &format!(" xml:lang=\"{}\"", language.as_str())
            }
            _ => start_tag += &format!(" {}", &source[old.start..=old.source.end]),
        }
    }
    if unit.name() != "segment" {
        start_tag += &format!(" state=\"{UNREVIEWED}\"");
    }
    builder.literal(&(start_tag + ">"));
    builder.message(&value(text), None);
    builder.literal(&format!("</{}target>", text.prefix()));
}

fn value(element: Element) -> Value {
    let is_code = |child: Element| match child.name() {
        "mrk" => child.value("translate") == "no" || child.value("mtype") == "protected",
        name => !matches!(name, "g" | "pc"),
    };
    let text = text_of(element, element.content(), is_code);
    Value::new(element.content(), text, Escapes::Xml).formatted_as(MessageSyntax::Printf)
}
