//! The fields of the header entry that a translation must keep true.

use std::ops::Range;

use super::entries::Field;
use super::plurals;
use crate::inline::{Inline, one_by_one};
use crate::language::LanguageTag;

pub(crate) const UTF8: &str = "UTF-8";

/// No language has more.
const MOST_FORMS: usize = 6;

/// A value and its bytes.
type Value = Option<(String, Range<usize>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    charset: Value,
    language: Value,
    plural_forms: Value,
}

impl Header {
    pub fn read(source: &str, field: &Field) -> Self {
        // One byte for each inline, so that offsets in the text count inlines.
        let inlines = || one_by_one(source, &field.inlines);
        let ascii =
            |inline: Inline| inline.character().filter(char::is_ascii).map_or('?', |it| it.to_ascii_lowercase());
        let text: String = ['\n'].into_iter().chain(inlines().map(ascii)).collect();
        let in_source = |offset: usize| Some(inlines().nth(offset - 2)?.source().end);
        let value = |name: &str| {
            let start = text.find(name)? + name.len();
            let end = start + text[start..].find('\n').unwrap_or(text.len() - start);
            Some((text[start..end].trim().to_owned(), in_source(start)?..in_source(end)?))
        };
        Self { charset: value("charset="), language: value("\nlanguage:"), plural_forms: value("\nplural-forms:") }
    }

    /// Where it names an encoding other than UTF-8.
    pub fn other_charset(&self) -> Option<Range<usize>> {
        self.charset.clone().filter(|(name, _)| name != "utf-8").map(|(_, range)| range)
    }

    /// What to change, and how many plural forms the catalogue then has.
    pub fn complete(&self, language: Option<&LanguageTag>) -> (Vec<(Range<usize>, String)>, Option<usize>) {
        let count = |rule: &str| {
            let digits = rule.split_once("nplurals")?.1.trim_start_matches([' ', '=']).split([';', ' ']).next()?;
            digits.parse().ok().filter(|count| (1..=MOST_FORMS).contains(count))
        };
        let stated = self.plural_forms.as_ref().and_then(|(rule, _)| count(rule));
        let is_blank = |rule: &str| rule.is_empty() || rule.contains("integer");
        let rule = language
            .and_then(plurals::rule)
            .filter(|_| self.plural_forms.as_ref().is_some_and(|(old, _)| is_blank(old)));
        let code = language.map(|tag| format!(" {}", tag.as_str().replace('-', "_")));
        let changes = [
            self.other_charset().zip(Some(UTF8.to_owned())),
            self.language.clone().filter(|(code, _)| code.is_empty()).map(|(_, range)| range).zip(code),
            self.plural_forms.clone().map(|(_, range)| range).zip(rule.map(|rule| format!(" {rule}"))),
        ];
        let mut changes: Vec<_> = changes.into_iter().flatten().collect();
        // In a damaged header, one value can lie in another.
        changes.sort_by_key(|(range, _)| range.start);
        changes.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
        (changes, stated.or_else(|| count(rule?)))
    }
}
