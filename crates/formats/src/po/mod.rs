//! gettext's catalogues. Each empty `msgstr` gets the translation of its `msgid`.

pub(crate) mod entries;
mod expression;
mod header;
pub(crate) mod plurals;

use neroli_text::start_of_text;

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::inline;
use crate::message::{self, Builder, Escapes, Form, Value};
use crate::prose::line_end;
use crate::reader::{EncodingLabel, FormatReader, Parsed, count_lines, count_signs};
use entries::{Entry, Field, Flags};
use header::{Header, UTF8};

/// Translators put their own names there.
const CREDITS: [&str; 4] = [
    "translator-credits",
    "translator_credits",
    "Your names",
    "Your emails",
];

pub(crate) struct Gettext;

impl FormatReader for Gettext {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let mut survey = Survey::default();
        entries::for_each(source, |entry| survey.note(source, &entry))?;
        let header = survey.header.unwrap_or_default();
        let mut builder = Builder::new(source, hints.languages.target);
        if !survey.has_work {
            if let Some(label) = header.other_charset() {
                builder.replace(label, UTF8);
            }
            return Ok(builder.finish());
        }

        // Plurals are the one thing that cannot do without a header.
        let place_for_header = survey.has_plurals.then(|| start_of_text(source));
        let line_end = line_end(source);
        let (changes, rule) = header.complete(hints, line_end, place_for_header);
        for (range, text) in changes {
            builder.replace(range, &text);
        }
        let forms = plurals::forms(&rule);
        entries::for_each(source, |entry| {
            if is_untranslated(source, &entry) {
                fill(&mut builder, &entry, forms.as_deref(), line_end);
            }
        })?;
        Ok(builder.finish())
    }

    fn count_parts(&self, source: &str) -> usize {
        count_lines(source) + count_signs(source, b"\"") / 2 + message::count_parts(source)
    }

    fn other_encodings(&self, source: &str) -> Vec<EncodingLabel> {
        let mut survey = Survey::default();
        // A fault further down does not make the header any truer.
        _ = entries::for_each(source, |entry| survey.note(source, &entry));
        let place = survey.header.and_then(|header| header.other_charset());
        Vec::from_iter(place.map(|place| EncodingLabel { place, utf8: UTF8 }))
    }
}

/// What a first pass over the entries finds.
#[derive(Default)]
struct Survey {
    header: Option<Header>,
    has_work: bool,
    has_plurals: bool,
}

impl Survey {
    fn note(&mut self, source: &str, entry: &Entry) {
        self.has_work |= is_untranslated(source, entry);
        self.has_plurals |= entry.plural.is_some();
        if self.header.is_none() && entry.is_header() {
            self.header = Some(Header::read(source, &entry.forms[0]));
        }
    }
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
