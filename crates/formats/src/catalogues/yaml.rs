//! YAML, as Rails and others keep messages in it, and as the front matter of a page.

use std::ops::Range;

use neroli_text::Segment;
use neroli_text::languages::KnownLanguage;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::entry::{Catalogue, DeclaredLanguage, Entry, child_key, shortened};
use crate::error::DocumentError;
use crate::inline::push_character;
use crate::language::LanguageTag;
use crate::message::{Escapes, Value, is_yaml_word, unescape};

/// The strings in a `part` of a document.
pub(crate) fn entries(source: &str, part: Range<usize>) -> Result<Vec<Entry>, DocumentError> {
    Ok(Reader::read(source, part)?.entries)
}

pub(super) fn read(source: &str, start: usize) -> Result<Catalogue, DocumentError> {
    let Reader {
        mut entries,
        root_keys,
        ..
    } = Reader::read(source, start..source.len())?;
    let is_locale = |code: &str| {
        let language = code.split(['-', '_']).next().unwrap_or_default();
        language.len() == 2
            && KnownLanguage::find(language).is_some()
            && LanguageTag::new(code).is_some()
    };
    // Rails finds a file's language in its one key, and not in its name.
    let mut language = None;
    if let [(code, key)] = &root_keys[..]
        && is_locale(code)
        && entries.iter().all(|entry| entry.key.len() > code.len())
    {
        for entry in &mut entries {
            entry.key.drain(..=code.len());
        }
        let spell = |tag: &LanguageTag| match tag.as_str() {
            code if is_yaml_word(code) => format!("\"{code}\""),
            "zh-Hans" => "zh-CN".to_owned(),
            "zh-Hant" => "zh-TW".to_owned(),
            code => code.to_owned(),
        };
        language = Some(DeclaredLanguage {
            source: key.clone(),
            spell,
        });
    }
    Ok(Catalogue {
        entries,
        language,
        knows_zero: true,
        ..Catalogue::default()
    })
}

/// A mapping or a sequence that is open.
struct Level {
    key: String,
    is_mapping: bool,
    is_flow: bool,
    /// Nothing within a key is translated.
    is_in_key: bool,
    /// The number of keys and values so far.
    count: usize,
    last_key: (String, Range<usize>),
}

struct Reader<'a> {
    source: &'a str,
    /// The line and the column of the last event, and its offset.
    position: (usize, usize, usize),
    levels: Vec<Level>,
    entries: Vec<Entry>,
    root_keys: Vec<(String, Range<usize>)>,
    line_starts: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn read(source: &'a str, part: Range<usize>) -> Result<Self, DocumentError> {
        let text = &source[part.clone()];
        let ends = text
            .match_indices(['\n', '\r'])
            .filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let line_starts = [0]
            .into_iter()
            .chain(ends.map(|(at, _)| at + 1))
            .map(|at| part.start + at)
            .collect();
        let (levels, entries, root_keys) = Default::default();
        let mut reader = Self {
            source: &source[..part.end],
            position: (0, 0, 0),
            levels,
            entries,
            root_keys,
            line_starts,
        };
        if let Some(at) = text.find('\0') {
            return Err(DocumentError::at(
                source,
                part.start + at,
                "YAML cannot hold a null character; remove it",
            ));
        }
        let mut parser = Parser::new_from_str(text);
        loop {
            let (event, marker) = parser.next_token().map_err(|error| {
                let cause = format!("it is not valid YAML ({}); mend it there", error.info());
                DocumentError::at(source, reader.offset(*error.marker()), cause)
            })?;
            match event {
                Event::StreamEnd => return Ok(reader),
                Event::Scalar(text, style, _, tag) => {
                    let is_string =
                        tag.is_none_or(|tag| matches!(tag.suffix.as_str(), "" | "!" | "str"));
                    let start = reader.offset(marker);
                    reader.add_scalar(text, style, start, is_string)?;
                }
                Event::MappingStart(..) | Event::SequenceStart(..) => {
                    let start = reader.offset(marker);
                    reader.open(matches!(event, Event::MappingStart(..)), start);
                }
                Event::MappingEnd | Event::SequenceEnd => _ = reader.levels.pop(),
                Event::Alias(_) => _ = reader.next_key(),
                _ => {}
            }
        }
    }

    /// The parser's own index counts now bytes and now characters.
    fn offset(&mut self, marker: Marker) -> usize {
        let (line, column) = (marker.line(), marker.col());
        if line != self.position.0 {
            let start = self
                .line_starts
                .get(line.saturating_sub(1))
                .copied()
                .unwrap_or(self.source.len());
            self.position = (line, 0, start);
        }
        let (_, known, at) = self.position;
        let offset = match column.checked_sub(known) {
            Some(ahead) => self.source[at..]
                .char_indices()
                .nth(ahead)
                .map_or(self.source.len(), |(own, _)| at + own),
            None => self.source[..at]
                .char_indices()
                .nth_back(known - column - 1)
                .map_or(0, |(own, _)| own),
        };
        self.position = (line, column, offset);
        offset
    }

    /// The key of the node that comes next, unless that is a key itself or within one.
    fn next_key(&mut self) -> Option<String> {
        let Some(level) = self.levels.last_mut() else {
            return Some(String::new());
        };
        level.count += 1;
        match level.is_mapping {
            _ if level.is_in_key => None,
            true if level.count % 2 == 1 => {
                level.last_key = Default::default();
                None
            }
            true => Some(child_key(&level.key, &level.last_key.0)),
            false => Some(child_key(&level.key, &(level.count - 1).to_string())),
        }
    }

    fn open(&mut self, is_mapping: bool, start: usize) {
        let is_flow = self.levels.last().is_some_and(|level| level.is_flow)
            || self.source[start..].starts_with(['[', '{']);
        let key = self.next_key().map(shortened);
        let (is_in_key, key) = (key.is_none(), key.unwrap_or_default());
        self.levels.push(Level {
            key,
            is_mapping,
            is_flow,
            is_in_key,
            count: 0,
            last_key: Default::default(),
        });
    }

    fn add_scalar(
        &mut self,
        text: String,
        style: TScalarStyle,
        start: usize,
        is_string: bool,
    ) -> Result<(), DocumentError> {
        let (source, key) = (self.source, self.next_key());
        if text.trim().is_empty() {
            return Ok(());
        }
        let unread = || {
            DocumentError::at(
                source,
                start,
                "this value is spelt in a rare way; put it in double quotes",
            )
        };
        let place = start..start + scalar_len(&source[start..], &text, style).ok_or_else(unread)?;
        let is_root = self.levels.len() == 1;
        let Some(level) = self.levels.last_mut() else {
            return Ok(());
        };
        let Some(key) = key else {
            level.last_key = (text, place);
            self.root_keys
                .extend(is_root.then(|| level.last_key.clone()));
            return Ok(());
        };
        if !is_string || (style == TScalarStyle::Plain && !is_plain_string(&text)) {
            return Ok(());
        }
        let mut entry = Entry::new(key, value(source, place.clone(), style, level.is_flow));
        if matches!(style, TScalarStyle::Literal | TScalarStyle::Folded) {
            let header = source[..start].trim_end();
            let line = header
                .rfind(['\n', '\r'])
                .map_or(0, |at| at + 1)
                .max(level.last_key.1.end.min(header.len()));
            entry.whole_value.start = header[line..]
                .find(['|', '>'])
                .map_or(start, |at| line + at);
        }
        if level.is_mapping {
            let name = level.last_key.1.clone();
            let keyword_end = name.start + source[name.clone()].trim_end_matches(['"', '\'']).len();
            let before = source[..name.start].trim_end_matches(' ');
            // A new entry needs a place before this one's key.
            if level.is_flow || before.ends_with(['\n', '\r']) {
                entry = entry.with_plural(
                    source,
                    keyword_end,
                    name.start..place.end,
                    if level.is_flow { "," } else { "" },
                );
            }
        }
        self.entries.push(entry);
        Ok(())
    }
}

/// As opposed to a number, a date, a truth value or one of Ruby's symbols.
fn is_plain_string(text: &str) -> bool {
    let is_number = text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        && !text.contains(' ');
    let is_symbol = text.starts_with(':') && !text.contains(' ');
    !(is_number || is_symbol || is_yaml_word(text) || text == "~")
}

/// The length of the scalar that starts `spelt`, which the parser does not give.
fn scalar_len(spelt: &str, text: &str, style: TScalarStyle) -> Option<usize> {
    match style {
        TScalarStyle::DoubleQuoted => Some(Value::quoted(spelt, 0, Escapes::Json)?.source.end),
        TScalarStyle::SingleQuoted => {
            let quotes = text.matches('\'').count();
            spelt
                .strip_prefix('\'')?
                .match_indices('\'')
                .nth(2 * quotes)
                .map(|(at, _)| at + 2)
        }
        // The other styles change nothing but spaces and line ends.
        _ => {
            let is_visible = |character: &char| !matches!(character, ' ' | '\t' | '\n' | '\r');
            let (mut own, mut end) = (
                spelt
                    .char_indices()
                    .filter(|(_, character)| is_visible(character)),
                0,
            );
            for expected in text.chars().filter(is_visible) {
                end = own.next().filter(|&(_, found)| found == expected)?.0 + expected.len_utf8();
            }
            Some(end)
        }
    }
}

fn value(source: &str, place: Range<usize>, style: TScalarStyle, is_in_flow: bool) -> Value {
    let is_quoted = matches!(
        style,
        TScalarStyle::SingleQuoted | TScalarStyle::DoubleQuoted
    );
    let inside = if is_quoted {
        place.start + 1..place.end - 1
    } else {
        place.clone()
    };
    let (mut text, mut at) = (Segment::default(), inside.start);
    while let Some(first) = source[at..inside.end].chars().next() {
        let rest = &source[at..inside.end];
        let gap = &rest[..rest.len() - rest.trim_start_matches([' ', '\t', '\n', '\r']).len()];
        let line_ends = gap.matches(['\n', '\r']).count() - gap.matches("\r\n").count();
        let mut len = gap.len().max(first.len_utf8());
        match style {
            TScalarStyle::DoubleQuoted if first == '\\' => {
                // An escaped line end takes the indent with it.
                let after = rest[1..].trim_start_matches(['\r', '\n']);
                len = if after.len() + 1 < rest.len() {
                    rest.len() - after.len()
                } else {
                    rest.ceil_char_boundary(2)
                };
                text.push_text(&rest[..len], at);
            }
            TScalarStyle::SingleQuoted if first == '\'' => {
                len = rest.ceil_char_boundary(2);
                text.push_decoded(first, at..at + len);
            }
            // A block is written as it is read, so its line ends keep their indents.
            TScalarStyle::Literal => text.push_text(&rest[..len], at),
            TScalarStyle::Folded if line_ends > 1 => text.push_text(gap, at),
            _ if line_ends == 1 => push_character(&mut text, ' ', at..at + len),
            _ if line_ends > 1 => {
                (1..line_ends).for_each(|_| text.push_decoded('\n', at..at + len))
            }
            _ => text.push_text(&rest[..len], at),
        }
        at += len;
    }
    match style {
        TScalarStyle::DoubleQuoted => Value::new(place, unescape(&text), Escapes::Json),
        TScalarStyle::Literal | TScalarStyle::Folded => Value::new(place, text, Escapes::YamlBlock),
        _ if text.text().contains('\n') => Value::new(place, text, Escapes::Json),
        TScalarStyle::SingleQuoted => Value::new(place, text, Escapes::YamlSingleQuoted),
        _ => Value::new(
            place,
            text,
            if is_in_flow {
                Escapes::Json
            } else {
                Escapes::YamlPlain
            },
        ),
    }
}
