//! JSON: i18next's, flat or nested, Chrome's `messages.json` and Flutter's ARB.

use jsonc_parser::ast::{self, Object, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::entry::{Catalogue, DeclaredLanguage, Entry, child_key, shortened};
use crate::error::DocumentError;
use crate::language::LanguageTag;
use crate::message::{Escapes, Value};

/// Where a file describes each message in an object, these hold the text, and the others are for translators.
const TEXT_KEYS: [&str; 3] = ["message", "defaultMessage", "string"];
const NOTE_KEYS: [&str; 13] = [
    "description",
    "placeholders",
    "context",
    "meaning",
    "comment",
    "developer_comment",
    "character_limit",
    "id",
    "example",
    "hash",
    "file",
    "note",
    "notes",
];

pub(super) fn read(source: &str, start: usize) -> Result<Catalogue, DocumentError> {
    let mut reader = Reader {
        source,
        skipped: start,
        catalogue: Catalogue {
            knows_zero: true,
            ..Catalogue::default()
        },
    };
    match &parse(source, start)? {
        Some(ast::Value::Object(root)) if is_described(root) => reader.add_described(root),
        Some(root) => reader.add(root, String::new()),
        None => {}
    }
    Ok(reader.catalogue)
}

/// Its offsets count from `start`.
pub(super) fn parse(source: &str, start: usize) -> Result<Option<ast::Value<'_>>, DocumentError> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    let parsed = jsonc_parser::parse_to_ast(&source[start..], &CollectOptions::default(), &options)
        .map_err(|error| {
            let cause = format!("it is not valid JSON ({}); mend it there", error.kind());
            DocumentError::at(source, start + error.range().start, cause)
        })?;
    Ok(parsed.value)
}

/// A key whose value is for tools or for translators.
fn is_note(key: &str) -> bool {
    key.starts_with('@')
        || key.starts_with("//")
        || matches!(key, "$schema" | "_comment" | "__comment")
}

fn text_of<'a>(member: &'a ObjectProp) -> Option<&'a ast::Value<'a>> {
    let fields = &member.value.as_object()?.properties;
    let is_known = |field: &ObjectProp| {
        TEXT_KEYS
            .iter()
            .chain(&NOTE_KEYS)
            .any(|key| *key == field.name.as_str())
    };
    let text = fields
        .iter()
        .find(|field| TEXT_KEYS.contains(&field.name.as_str()))?;
    fields.iter().all(is_known).then_some(&text.value)
}

fn is_described(root: &Object) -> bool {
    root.properties
        .iter()
        .all(|member| is_note(member.name.as_str()) || text_of(member).is_some())
        && root
            .properties
            .iter()
            .any(|member| text_of(member).is_some())
}

struct Reader<'a> {
    source: &'a str,
    /// The byte-order mark, which the parser has not seen.
    skipped: usize,
    catalogue: Catalogue,
}

impl Reader<'_> {
    fn add_described(&mut self, root: &Object) {
        for member in root
            .properties
            .iter()
            .filter(|member| !is_note(member.name.as_str()))
        {
            if let Some(text) = text_of(member) {
                self.add(text, member.name.as_str().to_owned());
            }
        }
    }

    fn add(&mut self, value: &ast::Value, key: String) {
        match value {
            ast::Value::StringLit(_) => self.catalogue.entries.extend(self.entry(value, key)),
            ast::Value::Array(array) => {
                let key = shortened(key);
                for (index, element) in array.elements.iter().enumerate() {
                    self.add(element, child_key(&key, &index.to_string()));
                }
            }
            ast::Value::Object(object) => {
                let key = shortened(key);
                object
                    .properties
                    .iter()
                    .for_each(|member| self.add_member(member, &key));
            }
            _ => {}
        }
    }

    fn add_member(&mut self, member: &ObjectProp, parent: &str) {
        let (name, skipped) = (member.name.as_str(), self.skipped);
        match self.entry(&member.value, child_key(parent, name)) {
            Some(entry) if name == "@@locale" => {
                let spell = |tag: &LanguageTag| format!("\"{}\"", tag.as_str().replace('-', "_"));
                self.catalogue.language = Some(DeclaredLanguage {
                    source: entry.value.source,
                    spell,
                });
            }
            _ if is_note(name) => {}
            Some(entry) => {
                let whole = skipped + member.start()..entry.value.source.end;
                self.catalogue.entries.push(entry.with_plural(
                    self.source,
                    skipped + member.name.end() - 1,
                    whole,
                    ",",
                ));
            }
            None => self.add(&member.value, child_key(parent, name)),
        }
    }

    fn entry(&self, string: &ast::Value, key: String) -> Option<Entry> {
        Some(Entry::new(
            key,
            Value::quoted(self.source, self.skipped + string.start(), Escapes::Json)?,
        ))
    }
}
