//! The fields of the header entry that a translation must keep true.

use std::ops::Range;

use super::entries::Field;
use super::plurals;
use crate::hints::Hints;
use crate::inline::{Inline, one_by_one};
use crate::language::LanguageTag;

pub(crate) const UTF8: &str = "UTF-8";

/// A value in lower case, and its bytes.
type Value = Option<(String, Range<usize>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    charset: Value,
    language: Value,
    plural_forms: Value,
    /// The offset after its last string, and whether that ends a line. A file may have no header at all.
    end: Option<(usize, bool)>,
}

impl Header {
    pub fn read(source: &str, field: &Field) -> Self {
        // One byte for each inline, so that offsets in the text count inlines.
        let inlines = || one_by_one(source, &field.inlines);
        let ascii = |inline: Inline| {
            inline
                .character()
                .filter(char::is_ascii)
                .map_or('?', |it| it.to_ascii_lowercase())
        };
        let text: String = ['\n'].into_iter().chain(inlines().map(ascii)).collect();
        let in_source = |offset: usize| Some(inlines().nth(offset - 2)?.source().end);
        let value = |name: &str| {
            let start = text.find(name)? + name.len();
            let end = start + text[start..].find('\n').unwrap_or(text.len() - start);
            Some((
                text[start..end].trim().to_owned(),
                in_source(start)?..in_source(end)?,
            ))
        };
        Self {
            charset: value("charset="),
            language: value("\nlanguage:"),
            plural_forms: value("\nplural-forms:"),
            end: Some((field.strings.end, text.ends_with('\n'))),
        }
    }

    /// Where it names an encoding other than UTF-8.
    pub fn other_charset(&self) -> Option<Range<usize>> {
        self.charset
            .clone()
            .filter(|(name, _)| name != "utf-8")
            .map(|(_, range)| range)
    }

    /// What to change, and the plural rule that the catalogue then has. `start` is where a new header would go.
    pub fn complete(
        &self,
        hints: Hints,
        line_end: &str,
        start: Option<usize>,
    ) -> (Vec<(Range<usize>, String)>, String) {
        let (language, own) = (
            hints.languages.target.and_then(LanguageTag::new),
            hints.languages.source.and_then(LanguageTag::new),
        );
        let stated = self
            .language
            .as_ref()
            .and_then(|(code, _)| LanguageTag::new(code.split('@').next()?));
        // A catalogue of the source language serves as a template too.
        let is_source = stated
            .as_ref()
            .zip(own.as_ref())
            .is_some_and(|(stated, own)| stated.has_language_of(own));
        let needs_language = is_source
            || stated.is_none_or(|code| matches!(code.as_str(), "language" | "ll" | "ll-CC"));
        let old_rule = self.plural_forms.as_ref().map_or("", |(rule, _)| rule);
        let needs_rule = is_source || old_rule.is_empty() || old_rule.contains("integer");
        let rule = language
            .as_ref()
            .and_then(plurals::rule)
            .filter(|_| needs_rule);

        let mut changes = Vec::from_iter(self.other_charset().zip(Some(UTF8.to_owned())));
        let mut added = String::new();
        let code = language
            .as_ref()
            .map(gettext_code)
            .filter(|_| needs_language);
        for (name, old, new) in [
            ("Language", &self.language, code.as_deref()),
            ("Plural-Forms", &self.plural_forms, rule),
        ] {
            match (old, new) {
                (Some((_, range)), Some(new)) => changes.push((range.clone(), format!(" {new}"))),
                (None, Some(new)) => added += &format!("{line_end}\"{name}: {new}\\n\""),
                (_, None) => {}
            }
        }
        if self.charset.is_none() && !added.is_empty() {
            added = format!("{line_end}\"Content-Type: text/plain; charset={UTF8}\\n\"{added}");
        }
        match (self.end, start) {
            _ if added.is_empty() => {}
            (Some((end, true)), _) => changes.push((end..end, added)),
            (Some((end, false)), _) => {
                changes.push((end..end, format!("{line_end}\"\\n\"{added}")))
            }
            (None, Some(at)) => changes.push((
                at..at,
                format!("msgid \"\"{line_end}msgstr \"\"{added}{line_end}{line_end}"),
            )),
            (None, None) => {}
        }
        // In a damaged header, one value can lie in another.
        changes.sort_by_key(|(range, _)| range.start);
        changes.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
        (changes, rule.unwrap_or(old_rule).to_owned())
    }
}

/// gettext names a script by a region, or after an `@`.
fn gettext_code(language: &LanguageTag) -> String {
    let code = language.as_str();
    match language.language_and_region() {
        (_, region) if code.starts_with("zh") => format!("zh_{}", region.unwrap_or("CN")),
        _ => code
            .replace("-Latn", "@latin")
            .replace("-Cyrl", "")
            .replace('-', "_"),
    }
}
