//! The attributes of a start tag, with the exact bytes of their values, which the tokenizer does not give.

use std::ops::Range;

use super::escape::Quoting;

pub struct Attribute<'a> {
    pub name: &'a str,
    /// Where its name starts.
    pub start: usize,
    /// Not decoded, and without its quotes.
    pub value: &'a str,
    pub source: Range<usize>,
    /// `None` if it has only a name.
    pub quoting: Option<Quoting>,
}

impl<'a> Attribute<'a> {
    /// Its name in XML, without any prefix.
    pub fn local_name(&self) -> &'a str {
        self.name
            .split_once(':')
            .map_or(self.name, |(_, name)| name)
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

pub fn attributes(source: &str, tag: Range<usize>) -> impl Iterator<Item = Attribute<'_>> {
    let bytes = &source.as_bytes()[..tag.end - 1];
    let skip = move |from: usize, skipped: &dyn Fn(u8) -> bool| {
        (from..bytes.len())
            .find(|&at| !skipped(bytes[at]))
            .unwrap_or(bytes.len())
    };
    let separates = |byte: u8| byte.is_ascii_whitespace() || byte == b'/';
    let mut at = skip(tag.start, &|byte| !separates(byte));
    std::iter::from_fn(move || {
        let start = skip(at, &separates);
        bytes.get(start)?;
        at = skip(start + 1, &|byte| !separates(byte) && byte != b'=');
        let name = &source[start..at];
        at = skip(at, &|byte| byte.is_ascii_whitespace());
        if bytes.get(at) != Some(&b'=') {
            return Some(Attribute {
                name,
                start,
                value: "",
                source: at..at,
                quoting: None,
            });
        }
        at = skip(at + 1, &|byte| byte.is_ascii_whitespace());
        let (value, quoting) = match bytes.get(at) {
            Some(b'"') => (
                at + 1..skip(at + 1, &|byte| byte != b'"'),
                Quoting::DoubleQuoted,
            ),
            Some(b'\'') => (
                at + 1..skip(at + 1, &|byte| byte != b'\''),
                Quoting::SingleQuoted,
            ),
            _ => (
                at..skip(at, &|byte| !byte.is_ascii_whitespace()),
                Quoting::Unquoted,
            ),
        };
        at = value.end + 1;
        Some(Attribute {
            name,
            start,
            value: &source[value.clone()],
            source: value,
            quoting: Some(quoting),
        })
    })
}

/// Whether a start tag turns translation on or off.
pub(super) fn translation_switch(source: &str, tag: Range<usize>) -> Option<bool> {
    let mut switch = None;
    for attribute in attributes(source, tag) {
        let value = attribute.value;
        if attribute.is("translate") && value.eq_ignore_ascii_case("no") {
            return Some(false);
        } else if attribute.is("translate")
            && (value.is_empty() || value.eq_ignore_ascii_case("yes"))
        {
            return Some(true);
        } else if attribute.is("class")
            && value
                .split_ascii_whitespace()
                .any(|class| class == "notranslate")
        {
            switch = Some(false);
        }
    }
    switch
}
