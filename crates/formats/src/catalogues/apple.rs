//! Apple's `.strings`: `"key" = "value";`.

use neroli_text::placeholders::MessageSyntax;

use super::entry::{Catalogue, Entry};
use crate::error::DocumentError;
use crate::message::{Escapes, Value};

pub(super) fn read(source: &str, start: usize) -> Result<Catalogue, DocumentError> {
    let mut reader = Reader { source, at: start };
    let mut catalogue = Catalogue::default();
    while !reader.rest()?.is_empty() {
        let key = reader
            .string()?
            .map_or_else(|word| word.to_owned(), |key| key.text.text().to_owned());
        // A key with no value is its own.
        if reader.rest()?.starts_with('=') {
            reader.at += 1;
            if let Ok(value) = reader.string()? {
                catalogue
                    .entries
                    .push(Entry::new(key, value.formatted_as(MessageSyntax::Printf)));
            }
        }
        let end = reader.at;
        if !reader.rest()?.starts_with(';') {
            let cause = "an entry must read `\"key\" = \"value\";`; add what is missing, and write an inner quote as \\\"";
            return Err(DocumentError::at(source, end, cause));
        }
        reader.at += 1;
    }
    Ok(catalogue)
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    /// Skips spaces and comments.
    fn rest(&mut self) -> Result<&'a str, DocumentError> {
        loop {
            let rest = self.source[self.at..].trim_start_matches(neroli_text::is_space);
            self.at = self.source.len() - rest.len();
            self.at += match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                [b'/', b'*', ..] => {
                    rest[2..]
                        .find("*/")
                        .ok_or_else(|| self.error("a comment is not closed; end it with */"))?
                        + 4
                }
                _ => return Ok(rest),
            };
        }
    }

    /// A string in quotes, or else a bare word.
    fn string(&mut self) -> Result<Result<Value, &'a str>, DocumentError> {
        let rest = self.rest()?;
        if rest.starts_with('"') {
            let value = Value::quoted(self.source, self.at, Escapes::Apple);
            let value =
                value.ok_or_else(|| self.error("a string is not closed; end it with \""))?;
            self.at = value.source.end;
            return Ok(Ok(value));
        }
        let after = rest.trim_start_matches(|next: char| {
            next.is_ascii_alphanumeric() || "_.-$:/".contains(next)
        });
        self.at += rest.len() - after.len();
        Ok(Err(&rest[..rest.len() - after.len()]))
    }

    fn error(&self, cause: &str) -> DocumentError {
        DocumentError::at(self.source, self.at, cause)
    }
}
