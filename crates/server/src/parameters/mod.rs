//! A request's parameters: from the query string, and from a JSON object or a form.

mod json;

use std::collections::HashMap;
use std::convert::Infallible;

use axum::body::Bytes;
use http_body_util::{BodyExt, Full};

use self::json::{MOST_ITEMS, Object, Parameter};
use crate::refusal::Refusal;

/// The parameters that a form may repeat.
const LISTS: [&str; 7] = [
    "q",
    "text",
    "glossary_ids",
    "ignore_tags",
    "splitting_tags",
    "non_splitting_tags",
    "custom_instructions",
];
/// In a list of tags or of glossaries.
const MOST_LISTED: usize = 1000;

#[derive(Default)]
pub struct Parameters {
    values: HashMap<String, Parameter>,
    /// Its name and its bytes.
    pub file: Option<(String, Bytes)>,
}

impl Parameters {
    pub async fn read(content_type: &str, query: &str, body: Vec<u8>) -> Result<Self, Refusal> {
        let media_type = content_type
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_ascii_lowercase();
        let mut in_query = Self::default();
        in_query.add_encoded(query.as_bytes())?;
        let is_json = media_type == "application/json" || media_type.ends_with("+json");
        // Some clients name this type for every request, with a body or not.
        if is_json && !body.trim_ascii().is_empty() {
            let json = body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&body);
            let Object(values) =
                serde_json::from_slice(json).map_err(|_| Refusal::bad("Invalid JSON format"))?;
            check_items(values.len())?;
            in_query.values.extend(values);
            return Ok(in_query);
        }
        let mut parameters = Self::default();
        match multer::parse_boundary(content_type) {
            Ok(boundary) => parameters.add_multipart(body, boundary).await?,
            Err(_) => parameters.add_encoded(&body)?,
        }
        // What both say is said once.
        parameters
            .values
            .retain(|name, value| in_query.values.get(name) != Some(value));
        for (name, value) in parameters.values {
            match value {
                Parameter::Array(_, texts) => texts
                    .into_iter()
                    .try_for_each(|text| in_query.add(&format!("{name}[]"), text))?,
                Parameter::Text(text) => in_query.add(&name, text)?,
                _ => {}
            }
        }
        match in_query.values.get_mut("q") {
            Some(Parameter::Text(text)) => unify_line_ends(text),
            Some(Parameter::Array(_, texts)) => texts.iter_mut().for_each(unify_line_ends),
            _ => {}
        }
        Ok(Self {
            file: parameters.file,
            ..in_query
        })
    }

    fn add_encoded(&mut self, pairs: &[u8]) -> Result<(), Refusal> {
        // The parser would replace bad bytes in silence.
        percent_encoding::percent_decode(pairs)
            .decode_utf8()
            .map_err(|_| not_utf8())?;
        for (name, text) in form_urlencoded::parse(pairs) {
            self.add(&name, text.into_owned())?;
        }
        Ok(())
    }

    async fn add_multipart(&mut self, body: Vec<u8>, boundary: String) -> Result<(), Refusal> {
        let stream = Full::new(Bytes::from(body))
            .map_err(|never: Infallible| never)
            .into_data_stream();
        let (mut form, malformed) = (multer::Multipart::new(stream, boundary), |_| {
            Refusal::invalid("the form is malformed")
        });
        while let Some(field) = form.next_field().await.map_err(malformed)? {
            let (name, file_name) = (
                field.name().unwrap_or_default().to_owned(),
                field.file_name().map(str::to_owned),
            );
            let bytes = field.bytes().await.map_err(malformed)?;
            match file_name {
                Some(_) if name == "file" && self.file.is_some() => {
                    return Err(Refusal::invalid("send one file at a time"));
                }
                Some(file_name) if name == "file" => self.file = Some((file_name, bytes)),
                _ => self.add(
                    &name,
                    String::from_utf8(bytes.into()).map_err(|_| not_utf8())?,
                )?,
            }
        }
        Ok(())
    }

    /// A list gets all the values of its name. Of any other name, the first value counts.
    fn add(&mut self, name: &str, text: String) -> Result<(), Refusal> {
        let (name, is_array) = name
            .strip_suffix("[]")
            .map_or((name, false), |name| (name, true));
        let value = match self.values.remove(name) {
            None if is_array => Parameter::Array(1, vec![text]),
            None => Parameter::Text(text),
            Some(Parameter::Text(first)) if LISTS.contains(&name) => {
                Parameter::Array(2, vec![first, text])
            }
            Some(Parameter::Array(len, mut texts)) => {
                check_items(len + 1)?;
                texts.push(text);
                Parameter::Array(len + 1, texts)
            }
            Some(first) => first,
        };
        self.values.insert(name.to_owned(), value);
        check_items(self.values.len())
    }

    /// Those that have a value.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_empty = |value: &Parameter| match value {
            Parameter::Null | Parameter::Array(0, _) => true,
            Parameter::Text(text) => text.is_empty(),
            _ => false,
        };
        self.values
            .iter()
            .filter(move |(_, value)| !is_empty(value))
            .map(|(name, _)| name.as_str())
    }

    /// The items of an array, or of a text with commas.
    pub fn list(&self, name: &str) -> Result<Vec<String>, Refusal> {
        let texts = match self.values.get(name) {
            None | Some(Parameter::Null) => &[],
            Some(Parameter::Text(text)) => std::slice::from_ref(text),
            Some(Parameter::Array(len, texts)) if *len == texts.len() => texts,
            Some(_) => return Err(not_texts(name)),
        };
        let items = || {
            texts
                .iter()
                .flat_map(|text| text.split(','))
                .map(str::trim)
                .filter(|item| !item.is_empty())
        };
        match items().count() {
            count if count > MOST_LISTED => Err(Refusal::too_large(count, name, MOST_LISTED)),
            _ => Ok(items().map(str::to_owned).collect()),
        }
    }

    /// An empty text counts as none.
    pub fn text(&self, name: &str) -> Result<Option<&str>, Refusal> {
        match self.values.get(name) {
            None | Some(Parameter::Null) => Ok(None),
            Some(Parameter::Text(text)) => Ok(Some(text.as_str()).filter(|text| !text.is_empty())),
            Some(_) => Err(Refusal::invalid(format!(
                "the {name} parameter is not a string"
            ))),
        }
    }

    pub fn required(&self, name: &str) -> Result<&str, Refusal> {
        self.text(name)?.ok_or_else(|| missing(name))
    }

    /// The texts of `name`, and whether they came as an array.
    pub fn take_texts(
        &mut self,
        name: &str,
        most_characters: usize,
    ) -> Result<(Vec<String>, bool), Refusal> {
        let (texts, is_array) = match self.values.remove(name) {
            None | Some(Parameter::Null | Parameter::Array(0, _)) => return Err(missing(name)),
            Some(Parameter::Text(text)) if text.is_empty() && name == "q" => {
                return Err(missing(name));
            }
            Some(Parameter::Text(text)) => (vec![text], false),
            Some(Parameter::Array(len, texts)) if len == texts.len() => (texts, true),
            Some(Parameter::Array(len, _)) => return check_items(len).and(Err(not_texts(name))),
            Some(Parameter::Scalar(_) | Parameter::Object) => return Err(not_texts(name)),
        };
        match texts
            .iter()
            .map(|text| text.chars().count())
            .find(|&count| count > most_characters)
        {
            Some(count) => Err(Refusal::too_large(count, "text", most_characters)),
            None => Ok((texts, is_array)),
        }
    }

    pub fn switch(&self, name: &str, default: bool) -> Result<bool, Refusal> {
        match self.parsed::<String>(name, "true or false")?.as_deref() {
            None => Ok(default),
            Some("true" | "1") => Ok(true),
            Some("false" | "0") => Ok(false),
            Some(_) => Err(Refusal::invalid(format!(
                "{name} parameter is not true or false"
            ))),
        }
    }

    /// A number or a switch, which a form gives as text.
    pub fn parsed<T: std::str::FromStr>(
        &self,
        name: &str,
        expected: &str,
    ) -> Result<Option<T>, Refusal> {
        let wrong = || Refusal::invalid(format!("{name} parameter is not {expected}"));
        let text = match self.values.get(name) {
            None | Some(Parameter::Null) => "",
            Some(Parameter::Text(text) | Parameter::Scalar(text)) => text.trim(),
            Some(Parameter::Array(..) | Parameter::Object) => return Err(wrong()),
        };
        if text.is_empty() {
            Ok(None)
        } else {
            text.to_ascii_lowercase()
                .parse()
                .map(Some)
                .map_err(|_| wrong())
        }
    }
}

/// As LibreTranslate does to the text of a form.
fn unify_line_ends(text: &mut String) {
    let unified = text.replace("\r\n", "\n").replace('\r', "\n");
    unified
        .strip_suffix('\n')
        .unwrap_or(&unified)
        .clone_into(text);
}

fn not_texts(name: &str) -> Refusal {
    Refusal::invalid(format!(
        "the {name} parameter is neither a string nor an array of strings"
    ))
}

pub fn missing(name: &str) -> Refusal {
    Refusal::invalid(format!("missing {name} parameter"))
}

fn not_utf8() -> Refusal {
    Refusal::invalid("a parameter is not UTF-8")
}

fn check_items(count: usize) -> Result<(), Refusal> {
    if count > MOST_ITEMS {
        Err(Refusal::too_large(count, "text", MOST_ITEMS))
    } else {
        Ok(())
    }
}
