//! A request's parameters: from a JSON object, or else from the query string and a form.

mod json;

use std::collections::HashMap;
use std::convert::Infallible;

use axum::body::Bytes;
use http_body_util::{BodyExt, Full};

use self::json::{MOST_ITEMS, Object, Parameter};
use crate::refusal::Refusal;

#[derive(Default)]
pub struct Parameters {
    values: HashMap<String, Parameter>,
    /// Its name and its bytes.
    pub file: Option<(String, Bytes)>,
}

impl Parameters {
    pub async fn read(content_type: &str, query: &str, body: Vec<u8>) -> Result<Self, Refusal> {
        let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        if media_type == "application/json" || media_type.ends_with("+json") {
            let json = body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&body);
            let Object(values) = serde_json::from_slice(json).map_err(|_| Refusal::bad("Invalid JSON format"))?;
            check_items(values.len())?;
            return Ok(Self { values, file: None });
        }
        let mut parameters = Self::default();
        parameters.add_encoded(query.as_bytes())?;
        match multer::parse_boundary(content_type) {
            Ok(boundary) => parameters.add_multipart(body, boundary).await?,
            Err(_) => parameters.add_encoded(&body)?,
        }
        if let Some(Parameter::Text(text)) = parameters.values.get_mut("q") {
            let unified = text.replace("\r\n", "\n").replace('\r', "\n");
            unified.strip_suffix('\n').unwrap_or(&unified).clone_into(text);
        }
        Ok(parameters)
    }

    fn add_encoded(&mut self, pairs: &[u8]) -> Result<(), Refusal> {
        // The parser would replace bad bytes in silence.
        percent_encoding::percent_decode(pairs).decode_utf8().map_err(|_| not_utf8())?;
        for (name, text) in form_urlencoded::parse(pairs) {
            self.add(&name, text.into_owned())?;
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
                _ => self.add(&name, String::from_utf8(bytes.into()).map_err(|_| not_utf8())?)?,
            }
        }
        Ok(())
    }

    /// The first value of a name counts.
    fn add(&mut self, name: &str, text: String) -> Result<(), Refusal> {
        self.values.entry(name.to_owned()).or_insert(Parameter::Text(text));
        check_items(self.values.len())
    }

    /// An empty text counts as none.
    pub fn text(&self, name: &str) -> Result<Option<&str>, Refusal> {
        match self.values.get(name) {
            None | Some(Parameter::Null) => Ok(None),
            Some(Parameter::Text(text)) => Ok(Some(text.as_str()).filter(|text| !text.is_empty())),
            Some(_) => Err(Refusal::invalid(format!("the {name} parameter is not a string"))),
        }
    }

    pub fn required(&self, name: &str) -> Result<&str, Refusal> {
        self.text(name)?.ok_or_else(|| missing(name))
    }

    /// The texts of `q`, and whether they came as an array.
    pub fn take_texts(&mut self, most_characters: usize) -> Result<(Vec<String>, bool), Refusal> {
        let wrong = || Refusal::invalid("the q parameter is neither a string nor an array of strings");
        let (texts, is_array) = match self.values.remove("q") {
            None | Some(Parameter::Null | Parameter::Array(0, _)) => return Err(missing("q")),
            Some(Parameter::Text(text)) if text.is_empty() => return Err(missing("q")),
            Some(Parameter::Text(text)) => (vec![text], false),
            Some(Parameter::Array(len, texts)) if len == texts.len() => (texts, true),
            Some(Parameter::Array(len, _)) => return check_items(len).and(Err(wrong())),
            Some(Parameter::Scalar(_) | Parameter::Object) => return Err(wrong()),
        };
        match texts.iter().map(|text| text.chars().count()).find(|&count| count > most_characters) {
            Some(count) => Err(Refusal::too_large(count, "text", most_characters)),
            None => Ok((texts, is_array)),
        }
    }

    pub fn switch(&self, name: &str, default: bool) -> Result<bool, Refusal> {
        Ok(self.parsed(name, "true or false")?.unwrap_or(default))
    }

    /// A number or a switch, which a form gives as text.
    pub fn parsed<T: std::str::FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>, Refusal> {
        let wrong = || Refusal::invalid(format!("{name} parameter is not {expected}"));
        let text = match self.values.get(name) {
            None | Some(Parameter::Null) => "",
            Some(Parameter::Text(text) | Parameter::Scalar(text)) => text.trim(),
            Some(Parameter::Array(..) | Parameter::Object) => return Err(wrong()),
        };
        if text.is_empty() { Ok(None) } else { text.to_ascii_lowercase().parse().map(Some).map_err(|_| wrong()) }
    }
}

pub fn missing(name: &str) -> Refusal {
    Refusal::invalid(format!("missing {name} parameter"))
}

fn not_utf8() -> Refusal {
    Refusal::invalid("a parameter is not UTF-8")
}

fn check_items(count: usize) -> Result<(), Refusal> {
    if count > MOST_ITEMS { Err(Refusal::too_large(count, "text", MOST_ITEMS)) } else { Ok(()) }
}
