//! Xcode's String Catalog. It holds all languages, so each string that lacks the target's gains a copy of the source's
//! entry, translated, and nothing else changes.

use std::ops::Range;

use jsonc_parser::ast::{Object, ObjectProp};
use jsonc_parser::common::Ranged;
use neroli_text::placeholders::MessageSyntax;
use neroli_text::start_of_text;

use super::entry::{Entry, child_key, line_break_before, shortened};
use super::not_prose::is_skipped;
use super::{count_parts, json, messages};
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::keyed::Message;
use crate::language::LanguageTag;
use crate::message::{Builder, Escapes, Form, Value};
use crate::reader::{FormatReader, Parsed};

pub(crate) struct StringCatalog;

/// The file, for a parser that has not seen its first `skipped` bytes.
#[derive(Clone, Copy)]
struct Text<'a> {
    source: &'a str,
    skipped: usize,
}

struct Writer<'a, 'b> {
    text: Text<'a>,
    builder: &'b mut Builder<'a>,
    /// What starts a line at the current depth.
    new_line: String,
}

impl FormatReader for StringCatalog {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let (text, root) = Text::parse(source)?;
        let own = root
            .get_string("sourceLanguage")
            .map_or("en", |own| &own.value);
        let mut builder = Builder::new(source, hints.languages.target);
        let target = hints.languages.target.and_then(LanguageTag::new);
        let is_other = |wanted: &LanguageTag| {
            LanguageTag::new(own).is_some_and(|own| !own.has_language_of(wanted))
        };
        if hints
            .languages
            .source
            .and_then(LanguageTag::new)
            .is_some_and(|given| is_other(&given))
        {
            let cause = format!("its source language is `{own}`; translate from that");
            return Err(DocumentError { line: 1, cause });
        }
        // Without a target, a text is only read, as for telling its language.
        let code = target.as_ref().map_or("und", LanguageTag::as_str);
        for string in
            strings(&root).filter(|string| !is_skipped(string.name.as_str(), hints.skipped_keys))
        {
            let mut writer = Writer {
                text,
                builder: &mut builder,
                new_line: String::new(),
            };
            writer.add_string(string, own, code);
        }
        Ok(builder.finish())
    }

    fn count_parts(&self, source: &str) -> usize {
        count_parts(source)
    }

    fn messages(&self, file: &str) -> Result<Vec<Message>, DocumentError> {
        let ((text, root), mut entries) = (Text::parse(file)?, Vec::new());
        for string in strings(&root) {
            if let Some(all) = string
                .value
                .as_object()
                .and_then(|own| own.get_object("localizations"))
            {
                text.gather(
                    all,
                    &shortened(string.name.as_str().to_owned()),
                    &mut entries,
                );
            }
        }
        Ok(messages(file, entries))
    }
}

fn strings<'a>(root: &'a Object<'a>) -> impl Iterator<Item = &'a ObjectProp<'a>> {
    root.get_object("strings")
        .into_iter()
        .flat_map(|own| &own.properties)
}

impl<'a> Text<'a> {
    fn parse(source: &'a str) -> Result<(Self, Object<'a>), DocumentError> {
        let skipped = start_of_text(source);
        match json::parse(source, skipped)? {
            Some(jsonc_parser::ast::Value::Object(root))
                if root.get_object("strings").is_some() =>
            {
                Ok((Self { source, skipped }, root))
            }
            _ => Err(DocumentError::at(
                source,
                skipped,
                "it has no object `strings`, so it is no String Catalog; give its real format",
            )),
        }
    }

    fn place(self, node: &impl Ranged) -> Range<usize> {
        self.skipped + node.start()..self.skipped + node.end()
    }

    fn value(self, string: &impl Ranged) -> Option<Value> {
        let value = Value::quoted(self.source, self.place(string).start, Escapes::Json)?;
        Some(value.formatted_as(MessageSyntax::Printf))
    }

    fn unit_value(self, holder: &ObjectProp) -> Option<Value> {
        self.value(
            holder
                .value
                .as_object()?
                .get_object("stringUnit")?
                .get_string("value")?,
        )
    }

    fn gather(self, object: &Object, key: &str, entries: &mut Vec<Entry>) {
        for member in &object.properties {
            match (member.name.as_str(), member.value.as_object()) {
                ("stringUnit", Some(unit)) => {
                    let value = unit.get_string("value").and_then(|own| self.value(own));
                    let entry = |value| Entry {
                        whole_value: self.place(unit),
                        ..Entry::new(key.to_owned(), value)
                    };
                    entries.extend(value.map(entry));
                }
                (name, Some(inner)) => {
                    self.gather(inner, &shortened(child_key(key, name)), entries)
                }
                _ => {}
            }
        }
    }
}

impl Writer<'_, '_> {
    fn add_string(&mut self, string: &ObjectProp, from: &str, to: &str) -> Option<()> {
        let fields = string.value.as_object()?;
        let is_stale = fields
            .get_string("extractionState")
            .is_some_and(|own| own.value == "stale");
        if is_stale
            || fields
                .get_boolean("shouldTranslate")
                .is_some_and(|own| !own.value)
        {
            return None;
        }
        let all = fields.get_object("localizations");
        let original = all.and_then(|own| own.get_object(from));
        // A string with no entry for the source language is its own key.
        let key = self
            .text
            .value(&string.name)
            .filter(|own| original.is_some() || own.text.text().contains(char::is_alphabetic))?;
        let write = |writer: &mut Self| match original {
            Some(original) => writer.copy(original, None),
            None => writer.object(|writer| {
                writer.member(true, "stringUnit", |writer| writer.unit(&key, None))
            }),
        };
        match (all, all.and_then(|own| own.get(to))) {
            (_, Some(old))
                if self
                    .text
                    .unit_value(old)
                    .is_some_and(|own| own.text.text().is_empty()) =>
            {
                self.start_line_like(old);
                self.builder.rewrite(self.text.place(&old.value));
                write(self);
            }
            (_, Some(_)) => {}
            (Some(all), None) => self.insert(fields.get("localizations")?, all, to, write),
            (None, _) => self.insert(string, fields, "localizations", |writer| {
                writer.object(|writer| writer.member(true, to, write));
            }),
        }
        Some(())
    }

    fn start_line_like(&mut self, member: &ObjectProp) {
        line_break_before(self.text.source, self.text.place(member).start)
            .clone_into(&mut self.new_line);
    }

    /// Adds a member to the `object` of an `owner`, in the order of their names, as Xcode keeps them.
    fn insert(
        &mut self,
        owner: &ObjectProp,
        object: &Object,
        name: &str,
        write: impl FnOnce(&mut Self),
    ) {
        let Some(first) = object.properties.first() else {
            self.start_line_like(owner);
            self.builder.rewrite(self.text.place(object));
            return self.object(|writer| writer.member(true, name, write));
        };
        self.start_line_like(first);
        let before = object
            .properties
            .iter()
            .take_while(|own| own.name.as_str() < name)
            .last();
        let at = before.map_or(self.text.place(object).start + 1, |own| {
            self.text.place(own).end
        });
        self.builder.rewrite(at..at);
        self.member(before.is_none(), name, write);
        if before.is_none() {
            self.builder.literal(",");
        }
    }

    fn object(&mut self, write_members: impl FnOnce(&mut Self)) {
        let outer = self.new_line.clone();
        if outer.contains(['\n', '\r']) {
            self.new_line += "  ";
        }
        self.builder.literal("{");
        write_members(self);
        self.builder.literal(&format!("{outer}}}"));
        self.new_line = outer;
    }

    /// The `name` is as JSON spells it.
    fn member(&mut self, is_first: bool, name: &str, write_value: impl FnOnce(&mut Self)) {
        let comma = if is_first { "" } else { "," };
        self.builder
            .literal(&format!("{comma}{}\"{name}\" : ", self.new_line));
        write_value(self);
    }

    fn unit(&mut self, value: &Value, form: Option<Form>) {
        self.object(|writer| {
            writer.member(true, "state", |writer| {
                writer.builder.literal("\"needs_review\"")
            });
            writer.member(false, "value", |writer| writer.builder.message(value, form));
        });
    }

    /// Writes an `original` again, with its texts translated.
    fn copy(&mut self, original: &Object, form: Option<Form>) {
        let text = self.text;
        self.object(|writer| {
            for (index, member) in original.properties.iter().enumerate() {
                let name = text.source[text.place(&member.name)].trim_matches('"');
                let value = member
                    .value
                    .as_object()
                    .and_then(|own| text.value(own.get_string("value")?));
                writer.member(index == 0, name, |writer| {
                    match (name, member.value.as_object(), value) {
                        ("stringUnit", _, Some(value)) => writer.unit(&value, form),
                        ("plural", Some(forms), _) => writer.plural(forms),
                        (_, Some(inner), _) => writer.copy(inner, form),
                        _ => writer
                            .builder
                            .literal(&text.source[text.place(&member.value)]),
                    }
                });
            }
        });
    }

    fn plural(&mut self, originals: &Object) {
        let (Some(plurals), Some(other)) = (&self.builder.plurals, originals.get_object("other"))
        else {
            return self.copy(originals, None);
        };
        let value = |name: &str| self.text.unit_value(originals.get(name)?);
        let singular = value("one");
        let shows_number = singular
            .as_ref()
            .zip(value("other"))
            .is_none_or(|(one, other)| one.shows_number(&other));
        let mut forms = plurals.for_keys(true, singular.as_ref(), shows_number);
        if originals.get("zero").is_some() && forms.iter().all(|own| own.0 != "zero") {
            forms.push(("zero", None));
        }
        forms.sort_by_key(|own| own.0);
        self.object(|writer| {
            for (index, (name, form)) in forms.into_iter().enumerate() {
                let is_singular = form.is_some_and(|own| own.is_singular(shows_number));
                let wanted = if is_singular {
                    "one"
                } else if name == "zero" {
                    name
                } else {
                    "other"
                };
                writer.member(index == 0, name, |writer| {
                    writer.copy(originals.get_object(wanted).unwrap_or(other), form)
                });
            }
        });
    }
}
