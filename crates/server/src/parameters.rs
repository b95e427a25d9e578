//! A request's parameters: from a JSON object, or else from the query string and a form.

use std::convert::Infallible;

use axum::body::Bytes;
use http_body_util::{BodyExt, Full};
use serde_json::{Map, Value};

use crate::refusal::Refusal;

/// An array's texts, and a form's fields.
pub const MOST_ITEMS: usize = 10_000;

#[derive(Default)]
pub struct Parameters {
    values: Map<String, Value>,
    /// Its name and its bytes.
    pub file: Option<(String, Bytes)>,
}

impl Parameters {
    pub async fn read(content_type: &str, query: &str, body: Vec<u8>) -> Result<Self, Refusal> {
        let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        if media_type == "application/json" || media_type.ends_with("+json") {
            let json = body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&body);
            return match serde_json::from_slice(json) {
                Ok(Value::Object(values)) => Ok(Self { values, file: None }),
                _ => Err(Refusal::bad("Invalid JSON format")),
            };
        }
        let mut parameters = Self::default();
        parameters.add_encoded(query.as_bytes())?;
        match multer::parse_boundary(content_type) {
            Ok(boundary) => parameters.add_multipart(body, boundary).await?,
            Err(_) => parameters.add_encoded(&body)?,
        }
        if let Some(Value::String(text)) = parameters.values.get_mut("q") {
            let unified = text.replace("\r\n", "\n").replace('\r', "\n");
            unified.strip_suffix('\n').unwrap_or(&unified).clone_into(text);
        }
        Ok(parameters)
    }

    fn add_encoded(&mut self, pairs: &[u8]) -> Result<(), Refusal> {
        for pair in pairs.split(|&byte| byte == b'&').filter(|pair| !pair.is_empty()) {
            let spaced: Vec<u8> = pair.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
            let mut halves = spaced.splitn(2, |&byte| byte == b'=').map(percent_encoding::percent_decode);
            let name = halves.next().map(|name| name.decode_utf8_lossy()).unwrap_or_default();
            self.add(&name, halves.flatten().collect())?;
        }
        Ok(())
    }

    async fn add_multipart(&mut self, body: Vec<u8>, boundary: String) -> Result<(), Refusal> {
        let stream = Full::new(Bytes::from(body)).map_err(|never: Infallible| never).into_data_stream();
        let (mut form, malformed) =
            (multer::Multipart::new(stream, boundary), |_| Refusal::invalid("the form is malformed"));
        while let Some(field) = form.next_field().await.map_err(malformed)? {
            let (name, file_name) = (field.name().unwrap_or_default().to_owned(), field.file_name().map(str::to_owned));
            let bytes = field.bytes().await.map_err(malformed)?;
            match file_name {
                Some(file_name) if name == "file" => self.file = Some((file_name, bytes)),
                _ => self.add(&name, bytes.into())?,
            }
        }
        Ok(())
    }

    /// The first value of a name counts.
    fn add(&mut self, name: &str, value: Vec<u8>) -> Result<(), Refusal> {
        let text = String::from_utf8(value).map_err(|_| Refusal::invalid("a parameter is not UTF-8"))?;
        self.values.entry(name).or_insert(text.into());
        check_items(self.values.len())
    }

    /// An empty text counts as none.
    pub fn text(&self, name: &str) -> Result<Option<&str>, Refusal> {
        match self.values.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.as_str()).filter(|text| !text.is_empty())),
            Some(_) => Err(Refusal::invalid(format!("the {name} parameter is not a string"))),
        }
    }

    pub fn required(&self, name: &str) -> Result<&str, Refusal> {
        self.text(name)?.ok_or_else(|| missing(name))
    }

    /// The texts of `q`, and whether they came as an array.
    pub fn take_texts(&mut self, most_characters: usize) -> Result<(Vec<String>, bool), Refusal> {
        let (items, is_array) = match self.values.remove("q") {
            Some(Value::Array(items)) if !items.is_empty() => (items, true),
            None | Some(Value::Null | Value::Array(_)) => return Err(missing("q")),
            Some(text) if text == "" => return Err(missing("q")),
            Some(text) => (vec![text], false),
        };
        check_items(items.len())?;
        let check = |item: Value| match item {
            Value::String(text) => match text.chars().count() {
                count if count > most_characters => Err(Refusal::too_large(count, "text", most_characters)),
                _ => Ok(text),
            },
            _ => Err(Refusal::invalid("the q parameter is neither a string nor an array of strings")),
        };
        Ok((items.into_iter().map(check).collect::<Result<_, _>>()?, is_array))
    }

    /// A number or a switch, which a form gives as text.
    pub fn parsed<T: std::str::FromStr + Default>(&self, name: &str, expected: &str) -> Result<T, Refusal> {
        let text = match self.values.get(name) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.trim().to_ascii_lowercase(),
            Some(other) => other.to_string(),
        };
        let wrong = |_| Refusal::invalid(format!("{name} parameter is not {expected}"));
        if text.is_empty() { Ok(T::default()) } else { text.parse().map_err(wrong) }
    }
}

pub fn missing(name: &str) -> Refusal {
    Refusal::invalid(format!("missing {name} parameter"))
}

fn check_items(count: usize) -> Result<(), Refusal> {
    if count > MOST_ITEMS { Err(Refusal::too_large(count, "text", MOST_ITEMS)) } else { Ok(()) }
}
