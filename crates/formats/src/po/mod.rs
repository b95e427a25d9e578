//! gettext's catalogues. Each empty `msgstr` gets the translation of its `msgid`.

pub(crate) mod entries;
mod expression;
mod header;
mod plurals;

use std::ops::Range;

use neroli_text::Segment;

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::inline;
use crate::message::{Builder, Escapes, Form, Layout, Value};
use crate::prose::line_end;
use entries::{Entry, Field, Flags};
use header::Header;
pub(crate) use header::UTF8;

/// Translators put their own names there.
const CREDITS: [&str; 4] = [
    "translator-credits",
    "translator_credits",
    "Your names",
    "Your emails",
];

pub(crate) fn parse(source: &str, hints: Hints) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let (mut header, mut has_work, mut has_plurals) = (None, false, false);
    entries::for_each(source, |entry: Entry| {
        has_work |= is_untranslated(source, &entry);
        has_plurals |= entry.plural.is_some();
        if entry.is_header() {
            header.get_or_insert_with(|| Header::read(source, &entry.forms[0]));
        }
    })?;
    let (header, mut builder) = (
        header.unwrap_or_default(),
        Builder::new(source, hints.target_language),
    );
    if !has_work {
        header
            .other_charset()
            .into_iter()
            .for_each(|label| builder.replace(label, UTF8));
        return Ok(builder.finish());
    }
    // Plurals are the one thing that cannot do without a header.
    let start = has_plurals.then(|| source.len() - source.trim_start_matches('\u{FEFF}').len());
    let line_end = line_end(source);
    let (changes, rule) = header.complete(hints, line_end, start);
    changes
        .into_iter()
        .for_each(|(range, text)| builder.replace(range, &text));
    let forms = plurals::forms(&rule);
    entries::for_each(source, |entry: Entry| {
        if is_untranslated(source, &entry) {
            fill(&mut builder, &entry, forms.as_deref(), line_end);
        }
    })?;
    Ok(builder.finish())
}

/// Where a catalogue's header names an encoding other than UTF-8.
pub(crate) fn other_charset(source: &str) -> Option<Range<usize>> {
    let mut header = None;
    // A fault further down does not make the header any truer.
    _ = entries::for_each(source, |entry: Entry| {
        if entry.is_header() {
            header.get_or_insert_with(|| Header::read(source, &entry.forms[0]));
        }
    });
    header?.other_charset()
}

fn is_untranslated(source: &str, entry: &Entry) -> bool {
    let is_credits = CREDITS.contains(&source[entry.id.strings.clone()].trim_matches('"'));
    !entry.id.inlines.is_empty()
        && !is_credits
        && entry.forms.iter().any(|form| form.inlines.is_empty())
}

/// `forms` are those of the catalogue's rule, if it has one.
fn fill(
    builder: &mut Builder,
    entry: &Entry,
    forms: Option<&[Option<Form>]>,
    line_end: &'static str,
) {
    match entry.flags {
        Flags::Fuzzy => {}
        Flags::Others(at) => builder.replace(at..at, " fuzzy,"),
        Flags::None(at) => builder.replace(at..at, &format!("#, fuzzy{line_end}")),
    }
    let source = builder.source;
    let value = |field: &Field| {
        let (text, _) = inline::segment(source, field.inlines.iter().copied());
        Value {
            syntax: entry.syntax,
            ..Value::new(field.strings.clone(), text, Escapes::Po(line_end))
        }
    };
    let Some(plural) = entry.plural.as_ref().map(value) else {
        builder.rewrite(entry.forms[0].strings.clone());
        return builder.message(&value(&entry.id), None);
    };
    let singular = value(&entry.id);
    let shows_number = singular.shows_number(&plural);
    let add = |builder: &mut Builder, index: usize| {
        let form = forms.and_then(|forms| *forms.get(index)?);
        let is_singular = if forms.is_some() {
            form.is_some_and(|form| form.is_singular(shows_number))
        } else {
            index == 0
        };
        builder.message(if is_singular { &singular } else { &plural }, form);
    };
    // A template has two forms, whatever the language needs.
    let is_template = entry.forms.iter().all(|form| form.inlines.is_empty());
    if let Some(forms) = forms.filter(|forms| is_template && forms.len() != entry.forms.len()) {
        builder.rewrite(entry.translation());
        for index in 0..forms.len() {
            builder.literal(&format!(
                "{}msgstr[{index}] ",
                if index > 0 { line_end } else { "" }
            ));
            add(builder, index);
        }
        return;
    }
    for (index, form) in entry
        .forms
        .iter()
        .enumerate()
        .filter(|(_, form)| form.inlines.is_empty())
    {
        builder.rewrite(form.strings.clone());
        add(builder, index);
    }
}
