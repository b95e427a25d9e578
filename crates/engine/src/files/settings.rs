//! Marian's YAML: keys whose values are scalars or lists of scalars.

use std::collections::BTreeMap;
use std::str::FromStr;

use yaml_rust2::parser::{Event, Parser};

use crate::FormatError;
use crate::error::malformed;

/// The top-level keys of a YAML document. A scalar counts as a list of one, and null as an empty list.
///
/// Values stay text until asked for, as in Marian, where a file may be named `1` and a flag may be `"true"`.
#[derive(Debug, Default)]
pub struct Settings(BTreeMap<String, Vec<String>>);

impl Settings {
    /// Reads the first document of `yaml`, in time and memory linear in its length. Keys may be in any letter case.
    pub fn parse(yaml: &str) -> Result<Self, FormatError> {
        Self::read(yaml, |key| key.to_ascii_lowercase())
    }

    /// The same, with keys as they are written.
    pub fn parse_exact(yaml: &str) -> Result<Self, FormatError> {
        Self::read(yaml, |key| key)
    }

    fn read(yaml: &str, fold: fn(String) -> String) -> Result<Self, FormatError> {
        let mut parser = Parser::new_from_str(yaml.trim_start_matches('\u{FEFF}'));
        let mut settings = Self::default();
        let mut anchors: BTreeMap<usize, String> = BTreeMap::new();
        let (mut depth, mut key, mut values) = (0_usize, None::<String>, Vec::new());
        let mut budget = 16 * yaml.len();
        loop {
            let (event, place) = parser
                .next_token()
                .or_else(|error| malformed!("it is not valid YAML: {error}"))?;
            let scalar = match event {
                Event::StreamEnd | Event::DocumentEnd => return Ok(settings),
                Event::Scalar(..) | Event::SequenceStart(..) if depth == 0 => {
                    malformed!("line {} is not of the form `key: value`", place.line())
                }
                Event::MappingStart(..) | Event::SequenceStart(..) => {
                    depth += 1;
                    continue;
                }
                Event::MappingEnd | Event::SequenceEnd => {
                    depth = depth.saturating_sub(1);
                    None
                }
                Event::Scalar(text, _, anchor, _) => {
                    anchors.insert(anchor, text.clone());
                    Some(text)
                }
                // The budget keeps aliases from multiplying a small file into a large one.
                Event::Alias(anchor) => match anchors.get(&anchor) {
                    Some(text) if text.len() <= budget => {
                        budget -= text.len();
                        Some(text.clone())
                    }
                    _ => malformed!(
                        "the alias on line {} must name one short value; write it out",
                        place.line()
                    ),
                },
                _ => continue,
            };
            if depth == 1 && key.is_none() {
                key = scalar;
                continue;
            }
            values.extend(scalar.filter(|text| !["", "~", "null"].contains(&text.as_str())));
            if let Some(key) = key.take_if(|_| depth == 1) {
                let key = fold(key);
                if settings.0.contains_key(&key) {
                    malformed!("the key `{key}` is given again on line {}", place.line());
                }
                settings.0.insert(key, std::mem::take(&mut values));
            }
        }
    }

    /// All the keys.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The values of `key`; none if it is absent.
    pub fn list(&self, key: &str) -> &[String] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// The first value of `key`.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.list(key).first().map(String::as_str)
    }

    /// The value of `key` at `index`, as a number.
    pub fn number_at<T: FromStr>(&self, key: &str, index: usize) -> Result<Option<T>, FormatError> {
        let parse = |text: &String| {
            text.parse()
                .or_else(|_| malformed!("`{key}` cannot be {text:?}; give a valid number"))
        };
        self.list(key).get(index).map(parse).transpose()
    }

    /// The value of `key` as a number.
    pub fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>, FormatError> {
        self.number_at(key, 0)
    }

    /// Whether `key` is present and neither false, zero nor empty.
    pub fn is_set(&self, key: &str) -> bool {
        self.text(key).is_some_and(|text| {
            !["false", "no", "off", "n"].contains(&text.to_ascii_lowercase().as_str())
                && text.parse() != Ok(0.0)
        })
    }
}
