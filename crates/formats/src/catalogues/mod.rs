//! The files that programs keep their messages in. Only their values change, and the language that they name.

#[cfg(feature = "files")]
mod android;
mod apple;
#[cfg(feature = "files")]
mod content;
mod entry;
mod json;
mod properties;
#[cfg(feature = "files")]
mod xliff;
pub(crate) mod yaml;

use std::collections::HashMap;

use neroli_text::Segment;

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::language::LanguageTag;
use crate::message::{Builder, Layout};
use crate::{Format, html};
pub(crate) use entry::Entry;
#[cfg(feature = "files")]
pub use entry::Review;
use entry::{Catalogue, PluralItem};

pub(crate) fn parse(
    source: &str,
    format: Format,
    hints: Hints,
) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let mut builder = Builder::new(source, hints.target_language);
    if let Some(label) = html::other_xml_encoding(source)
        .filter(|_| matches!(format, Format::Android | Format::Xliff))
    {
        builder.replace(label, html::UTF8);
    }
    #[cfg(feature = "files")]
    if format == Format::Xliff {
        xliff::add_units(&mut builder, hints)?;
        return Ok(builder.finish());
    }
    let Catalogue { entries, language } = read(source, format)?;
    if let Some((declared, target)) = language.zip(hints.target_language.and_then(LanguageTag::new))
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
            Some(item) => add_plural(&mut builder, entry, item, |name| {
                groups.get(&(&item.group, name)).copied()
            }),
            None => builder.in_place(&entry.value, None),
        }
    }
    Ok(builder.finish())
}

/// The messages of a file that is translated already.
#[cfg(feature = "files")]
pub(crate) fn translations(source: &str, format: Format) -> Result<Vec<Entry>, DocumentError> {
    if format == Format::Xliff {
        xliff::targets(source)
    } else {
        Ok(read(source, format)?.entries)
    }
}

fn read(source: &str, format: Format) -> Result<Catalogue, DocumentError> {
    match format {
        Format::Json => json::read(source),
        Format::Yaml => yaml::read(source),
        Format::Properties => Ok(properties::read(source)),
        Format::Strings => apple::read(source),
        #[cfg(feature = "files")]
        Format::Android => android::read(source),
        _ => Err(DocumentError {
            line: 1,
            cause: format!("this build does not read {}", format.name()),
        }),
    }
}

/// Adds one form of a plural. Those that the target has and the file lacks go before `other`, and none is removed.
fn add_plural<'a>(
    builder: &mut Builder,
    entry: &Entry,
    item: &PluralItem,
    find: impl Fn(&str) -> Option<&'a Entry>,
) {
    let (Some(plurals), Some(other), false) = (&builder.plurals, find("other"), item.is_ordinal)
    else {
        return builder.in_place(&entry.value, None);
    };
    let (source, forms) = (builder.source, plurals.cardinal.clone());
    let form = forms
        .iter()
        .find(|(name, _)| *name == item.category)
        .and_then(|&(_, form)| form);
    let Some(others) = &other.plural else { return };
    let add_other = |builder: &mut Builder, form| {
        builder.literal(&source[others.keyword.end..other.value.source.start]);
        builder.message(&other.value, form);
        builder.literal(&source[other.value.source.end..others.whole.end]);
    };
    if item.category == "other" && find("one").is_some() {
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
        && form.is_some_and(|form| !form.is_singular(entry.value.shows_number(&other.value)))
    {
        builder.rewrite(item.keyword.end..item.whole.end);
        return add_other(builder, form);
    }
    builder.in_place(&entry.value, form);
}
