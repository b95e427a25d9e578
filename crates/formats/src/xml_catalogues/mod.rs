//! The files that keep a program's messages in XML.

mod android;
mod content;
mod xliff;

pub(crate) use self::xliff::unit_keys;
use crate::catalogues;
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::html::other_xml_encoding;
use crate::keyed::Message;
use crate::message::Builder;
use crate::reader::{EncodingLabel, FormatReader, Parsed};

pub(crate) struct Android;

impl FormatReader for Android {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let mut builder = builder_in_utf8(source, hints);
        catalogues::add_catalogue(&mut builder, android::read(source)?, hints);
        Ok(builder.finish())
    }

    fn count_parts(&self, source: &str) -> usize {
        catalogues::count_parts(source)
    }

    fn other_encodings(&self, source: &str) -> Vec<EncodingLabel> {
        Vec::from_iter(other_xml_encoding(source))
    }

    fn messages(&self, file: &str) -> Result<Vec<Message>, DocumentError> {
        Ok(catalogues::messages(file, android::read(file)?.entries))
    }
}

pub(crate) struct Xliff;

impl FormatReader for Xliff {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let mut builder = builder_in_utf8(source, hints);
        xliff::add_units(&mut builder, hints)?;
        Ok(builder.finish())
    }

    fn count_parts(&self, source: &str) -> usize {
        catalogues::count_parts(source)
    }

    fn other_encodings(&self, source: &str) -> Vec<EncodingLabel> {
        Vec::from_iter(other_xml_encoding(source))
    }

    fn messages(&self, file: &str) -> Result<Vec<Message>, DocumentError> {
        Ok(catalogues::messages(file, xliff::targets(file)?))
    }
}

/// A builder for a file that will declare UTF-8, whatever it declares now.
fn builder_in_utf8<'a>(source: &'a str, hints: Hints) -> Builder<'a> {
    let mut builder = Builder::new(source, hints.languages.target);
    if let Some(label) = other_xml_encoding(source) {
        builder.replace(label.place, label.utf8);
    }
    builder
}
