//! Qt Linguist's `.ts`. Each empty translation is filled, and stays marked as unfinished.

use std::ops::Range;

use super::content::{check_root, parse_xml, set_attribute, text_of};
use crate::catalogues::entry::{Entry, child_key, line_break_before, shortened};
use crate::catalogues::not_prose::is_skipped;
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::language::LanguageTag;
use crate::message::{Builder, Escapes, Form, Value};
use crate::po::plurals;
use crate::xml::{self, Element};

/// Qt counts one form for these, where gettext has two.
const WITH_ONE_FORM: [&str; 3] = ["fa", "hu", "tr"];

/// Each message that is in use, with its key.
fn messages(root: Element<'_>) -> Result<Vec<(Element<'_>, String)>, DocumentError> {
    check_root(root, "TS")?;
    let text = |parent: Element, name| parent.child(name).map(|own| xml::decode(own.raw_text()));
    let mut all = Vec::new();
    for context in root.children() {
        let name = shortened(text(context, "name").unwrap_or_default());
        for message in context.children().filter(|own| own.name() == "message") {
            let state = message
                .child("translation")
                .map_or("", |own| own.value("type"));
            let parts = [
                Some(message.value("id").to_owned()),
                text(message, "source"),
                text(message, "comment"),
            ];
            let parts = parts.into_iter().flatten().filter(|own| !own.is_empty());
            if !matches!(state, "obsolete" | "vanished") {
                all.push((
                    message,
                    parts.fold(name.clone(), |key, own| child_key(&key, &own)),
                ));
            }
        }
    }
    Ok(all)
}

pub(crate) fn keys(source: &str) -> Result<Vec<(Range<usize>, String)>, DocumentError> {
    let tree = parse_xml(source)?;
    Ok(messages(tree.root())?
        .into_iter()
        .map(|(own, key)| (own.whole(), key))
        .collect())
}

fn value(element: Element) -> Value {
    Value::new(
        element.content(),
        text_of(element, element.content(), |_| true),
        Escapes::Xml,
    )
}

pub(super) fn translations(source: &str) -> Result<Vec<Entry>, DocumentError> {
    let (tree, mut entries) = (parse_xml(source)?, Vec::new());
    for (message, key) in messages(tree.root())? {
        if let Some(translation) = message.child("translation") {
            let text = translation.children().last().unwrap_or(translation);
            entries.push(Entry {
                whole_value: translation.whole(),
                ..Entry::new(key, value(text))
            });
        }
    }
    Ok(entries)
}

pub(super) fn add_messages(builder: &mut Builder, hints: Hints) -> Result<(), DocumentError> {
    let tree = parse_xml(builder.source)?;
    let (root, target) = (
        tree.root(),
        hints.languages.target.and_then(LanguageTag::new),
    );
    let all = messages(root)?;
    let declared = LanguageTag::new(root.value("language"));
    let is_declared = |code: Option<&str>| {
        let both = declared.as_ref().zip(code.and_then(LanguageTag::new));
        both.is_some_and(|(own, other)| own.has_language_of(&other))
    };
    let is_own = is_declared(hints.languages.target);
    // The file of a program's own language may have better texts than the sources, such as its plurals.
    let is_original = !is_own
        && (is_declared(hints.languages.source) || is_declared(Some(root.value("sourcelanguage"))));
    if let Some(target) = target.as_ref().filter(|_| !is_own) {
        if declared.is_some() && !is_original {
            let cause = format!(
                "its translations are in `{}`; translate into that, or set `language`",
                root.value("language")
            );
            return Err(DocumentError::at(
                builder.source,
                root.start_tag().start,
                cause,
            ));
        }
        set_attribute(
            builder,
            root,
            "language",
            &target.as_str().replace('-', "_"),
        );
    }
    let forms = forms(declared.as_ref().filter(|_| is_own).or(target.as_ref()));
    for (message, _) in all
        .iter()
        .filter(|own| !is_skipped(&own.1, hints.skipped_keys))
    {
        add_message(builder, *message, &forms, is_original);
    }
    Ok(())
}

fn forms(language: Option<&LanguageTag>) -> Vec<Option<Form>> {
    match language {
        Some(own) if WITH_ONE_FORM.contains(&own.language_and_region().0) => {
            vec![Form::of(|_| true)]
        }
        _ => language
            .and_then(plurals::rule)
            .and_then(plurals::forms)
            .unwrap_or_else(|| vec![None; 2]),
    }
}

fn add_message(
    builder: &mut Builder,
    message: Element,
    forms: &[Option<Form>],
    is_original: bool,
) -> Option<()> {
    let (source, translation) = (message.child("source")?, message.child("translation")?);
    let own_texts = translation
        .children()
        .chain((!translation.has_children()).then_some(translation));
    let mut texts = Vec::from_iter(
        own_texts
            .filter(|own| !own.raw_text().trim().is_empty())
            .map(value),
    );
    if !texts.is_empty() && !is_original {
        return None;
    }
    if texts.is_empty() {
        texts.extend((!source.content().is_empty()).then(|| value(source)));
    }
    let (singular, plural) = (texts.first()?, texts.last()?);
    builder.replace(translation.whole(), "<translation type=\"unfinished\">");
    if message.value("numerus") == "yes" {
        let new_line = line_break_before(builder.source, translation.whole().start);
        for &form in forms {
            let is_singular =
                form.is_some_and(|own| own.is_singular(singular.shows_number(plural)));
            builder.literal(&format!("{new_line}    <numerusform>"));
            builder.message(if is_singular { singular } else { plural }, form);
            builder.literal("</numerusform>");
        }
        builder.literal(new_line);
    } else {
        builder.message(singular, None);
    }
    builder.literal("</translation>");
    Some(())
}
