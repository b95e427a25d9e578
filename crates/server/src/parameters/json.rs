//! Reads a JSON object of parameters. What no parameter could be is passed over, so memory follows the text alone.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// An array's texts, and the fields of a form or an object.
pub const MOST_ITEMS: usize = 10_000;

#[derive(PartialEq)]
pub enum Parameter {
    Null,
    Text(String),
    /// A number or a switch, as a form would spell it.
    Scalar(String),
    /// Its length, and its items if they are all texts and within the limit.
    Array(usize, Vec<String>),
    Object,
}

/// It holds one field more than the limit, at most.
pub struct Object(pub HashMap<String, Parameter>);

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor)
    }
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Object;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object, A::Error> {
        let mut fields = HashMap::new();
        while let Some(name) = map.next_key::<String>()? {
            if name == "dictionaries" {
                fields.extend(
                    map.next_value::<Option<Dictionaries>>()?
                        .unwrap_or_default()
                        .0,
                );
                continue;
            }
            let value = map.next_value()?;
            if fields.len() <= MOST_ITEMS {
                fields.insert(name, value);
            }
        }
        Ok(Object(fields))
    }
}

/// DeepL's one array of objects, with its fields named as in a form: `dictionaries[0].entries`.
#[derive(Default)]
struct Dictionaries(Vec<(String, Parameter)>);

#[derive(serde::Deserialize)]
struct Dictionary {
    source_lang: Option<String>,
    target_lang: Option<String>,
    entries: Option<String>,
    entries_format: Option<String>,
}

impl<'de> Deserialize<'de> for Dictionaries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Dictionaries {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of dictionaries")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        let mut index = 0;
        while let Some(Dictionary {
            source_lang,
            target_lang,
            entries,
            entries_format,
        }) = items.next_element()?
        {
            let fields = [
                ("source_lang", source_lang),
                ("target_lang", target_lang),
                ("entries", entries),
                ("entries_format", entries_format),
            ];
            if self.0.len() <= MOST_ITEMS {
                let field = |(name, text): (&str, Option<String>)| {
                    (
                        format!("dictionaries[{index}].{name}"),
                        Parameter::Text(text.unwrap_or_default()),
                    )
                };
                self.0.extend(fields.map(field));
            }
            index += 1;
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Parameter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ParameterVisitor)
    }
}

struct ParameterVisitor;

impl<'de> Visitor<'de> for ParameterVisitor {
    type Value = Parameter;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<Parameter, E> {
        Ok(Parameter::Null)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Parameter, E> {
        Ok(Parameter::Text(text.to_owned()))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Parameter, E> {
        Ok(Parameter::Scalar(value.to_string()))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Parameter, E> {
        Ok(Parameter::Scalar(value.to_string()))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Parameter, E> {
        Ok(Parameter::Scalar(value.to_string()))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Parameter, E> {
        Ok(Parameter::Scalar(format!("{value:?}")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Parameter, A::Error> {
        let (mut len, mut texts) = (0, Vec::new());
        while let Some(item) = items.next_element()? {
            len += 1;
            match item {
                Parameter::Text(text) if len <= MOST_ITEMS => texts.push(text),
                _ => {}
            }
        }
        Ok(Parameter::Array(
            len,
            if texts.len() == len {
                texts
            } else {
                Vec::new()
            },
        ))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Parameter, A::Error> {
        IgnoredAny.visit_map(map).map(|_| Parameter::Object)
    }
}
