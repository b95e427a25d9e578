//! The fields of the header entry that a translation must keep true.

use std::ops::Range;

use super::entries::Field;
use super::plurals;
use crate::language::LanguageTag;
use crate::prose::Kind;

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
    pub fn read(field: &Field) -> Self {
        // One byte for each unit, so that offsets in the text index the units.
        let ascii = |kind| match kind {
            Kind::Character(character) if char::is_ascii(&character) => character.to_ascii_lowercase(),
            _ => '?',
        };
        let text: String = ['\n'].into_iter().chain(field.units.iter().map(|unit| ascii(unit.kind))).collect();
        let value = |name: &str| {
            let start = text.find(name)? + name.len();
            let end = start + text[start..].find('\n').unwrap_or(text.len() - start);
            Some((
                text[start..end].trim().to_owned(),
                field.units[start - 2].source.end..field.units[end - 2].source.end,
            ))
        };
        Self { charset: value("charset="), language: value("\nlanguage:"), plural_forms: value("\nplural-forms:") }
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
            self.charset.clone().filter(|(name, _)| name != "utf-8").zip(Some("UTF-8".to_owned())),
            self.language.clone().filter(|(code, _)| code.is_empty()).zip(code),
            self.plural_forms.clone().zip(rule.map(|rule| format!(" {rule}"))),
        ];
        let mut changes: Vec<_> = changes.into_iter().flatten().map(|((_, range), text)| (range, text)).collect();
        // In a damaged header, one value can lie in another.
        changes.sort_by_key(|(range, _)| range.start);
        changes.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
        (changes, stated.or_else(|| count(rule?)))
    }
}
