//! The files that programs keep their messages in. Only their values change, and the language that they name.

mod apple;
pub(crate) mod entry;
mod fluent;
mod json;
pub(crate) mod not_prose;
mod properties;
mod string_catalog;
pub(crate) mod yaml;

use std::collections::HashMap;

use neroli_text::start_of_text;

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::keyed::{Message, PluralItem};
use crate::language::LanguageTag;
use crate::message::{self, Builder};
use crate::reader::{FormatReader, Parsed, count_lines, count_signs};
use entry::{Catalogue, Entry};
pub(crate) use string_catalog::StringCatalog;

/// A format that only has to find its entries. Its function gets the file, and the offset after any byte-order mark.
pub(crate) struct CatalogueReader(fn(&str, usize) -> Result<Catalogue, DocumentError>);

pub(crate) const APPLE: CatalogueReader = CatalogueReader(apple::read);
pub(crate) const FLUENT: CatalogueReader = CatalogueReader(fluent::read);
pub(crate) const JSON: CatalogueReader = CatalogueReader(json::read);
pub(crate) const PROPERTIES: CatalogueReader = CatalogueReader(properties::read);
pub(crate) const YAML: CatalogueReader = CatalogueReader(yaml::read);

impl CatalogueReader {
    fn catalogue(&self, source: &str) -> Result<Catalogue, DocumentError> {
        (self.0)(source, start_of_text(source))
    }
}

impl FormatReader for CatalogueReader {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let mut builder = Builder::new(source, hints.languages.target);
        add_catalogue(&mut builder, self.catalogue(source)?, hints);
        Ok(builder.finish())
    }

    fn count_parts(&self, source: &str) -> usize {
        count_parts(source)
    }

    fn messages(&self, file: &str) -> Result<Vec<Message>, DocumentError> {
        Ok(messages(file, self.catalogue(file)?.entries))
    }
}

pub(crate) fn count_parts(source: &str) -> usize {
    let entries = 2 * count_lines(source) + count_signs(source, b"\"',");
    entries + message::count_parts(source)
}

pub(crate) fn messages(file: &str, entries: Vec<Entry>) -> Vec<Message> {
    entries
        .into_iter()
        .map(|entry| entry.into_message(file))
        .collect()
}

/// Translates each value where it stands, and names the target language where the file names one.
pub(crate) fn add_catalogue(builder: &mut Builder, catalogue: Catalogue, hints: Hints) {
    let Catalogue {
        mut entries,
        language,
        unwanted,
        knows_zero,
    } = catalogue;
    entries.retain(|entry| !not_prose::is_left_alone(entry, hints.skipped_keys));
    for place in unwanted
        .into_iter()
        .filter(|_| hints.languages.target.is_some())
    {
        builder.rewrite(place);
    }
    if let Some((declared, target)) =
        language.zip(hints.languages.target.and_then(LanguageTag::new))
    {
        builder.replace(declared.source, &(declared.spell)(&target));
    }
    let mut groups: HashMap<(&str, &str), &Entry> = HashMap::new();
    for entry in &entries {
        groups.extend(
            entry
                .plural
                .as_ref()
                .map(|item| ((item.group.as_str(), item.category), entry)),
        );
    }
    for entry in &entries {
        match &entry.plural {
            Some(item) => add_plural(builder, entry, item, knows_zero, |name| {
                groups.get(&(&item.group, name)).copied()
            }),
            None => builder.in_place(&entry.value, None),
        }
    }
}

/// Adds one form of a plural. Those that the target has and the file lacks go before `other`, and none is removed.
fn add_plural<'a>(
    builder: &mut Builder,
    entry: &Entry,
    item: &PluralItem,
    knows_zero: bool,
    find: impl Fn(&str) -> Option<&'a Entry>,
) {
    let (Some(plurals), Some(other)) = (&builder.plurals, find("other")) else {
        return builder.in_place(&entry.value, None);
    };
    let source = builder.source;
    let shows_number =
        item.is_ordinal || find("one").is_none_or(|one| one.value.shows_number(&other.value));
    let forms = if item.is_ordinal {
        plurals.ordinal.clone()
    } else {
        plurals.for_keys(knows_zero, find("one").map(|one| &one.value), shows_number)
    };
    let form = forms
        .iter()
        .find(|(name, _)| *name == item.category)
        .or(forms.last().filter(|_| item.is_ordinal))
        .and_then(|&(_, form)| form);
    let Some(others) = &other.plural else { return };
    let add_other = |builder: &mut Builder, form| {
        builder.literal(&source[others.keyword.end..other.value.source.start]);
        builder.message(&other.value, form);
        builder.literal(&source[other.value.source.end..others.whole.end]);
    };
    if item.category == "other" && (item.is_ordinal || find("one").is_some()) {
        for (name, form) in forms.into_iter().filter(|(name, _)| find(name).is_none()) {
            builder.rewrite(item.whole.start..item.whole.start);
            builder.literal(&format!(
                "{}{name}",
                &source[item.whole.start..item.keyword.start]
            ));
            add_other(builder, form);
            builder.literal(&item.separator);
        }
    }
    if item.category == "one"
        && !item.is_ordinal
        && form.is_some_and(|form| !form.is_singular(shows_number))
    {
        builder.rewrite(item.keyword.end..item.whole.end);
        return add_other(builder, form);
    }
    builder.in_place(&entry.value, form);
}
