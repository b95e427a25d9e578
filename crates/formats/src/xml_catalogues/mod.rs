//! The files that keep a program's messages in XML.

mod android;
mod content;
mod qt;
mod resx;
mod xliff;

pub(crate) use self::qt::keys as qt_keys;
pub(crate) use self::xliff::unit_keys;
use crate::catalogues::entry::Entry;
use crate::catalogues::{self, add_catalogue};
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::html::other_xml_encoding;
use crate::keyed::Message;
use crate::message::Builder;
use crate::reader::{EncodingLabel, FormatReader, Parsed};

/// A format that only has to add its messages to a builder, and to find them in a translated file.
pub(crate) struct XmlCatalogue {
    add: fn(&mut Builder, Hints) -> Result<(), DocumentError>,
    entries: fn(&str) -> Result<Vec<Entry>, DocumentError>,
}

pub(crate) const ANDROID: XmlCatalogue = XmlCatalogue {
    add: |builder, hints| {
        android::read(builder.source).map(|own| add_catalogue(builder, own, hints))
    },
    entries: |file| Ok(android::read(file)?.entries),
};
pub(crate) const QT: XmlCatalogue = XmlCatalogue {
    add: qt::add_messages,
    entries: qt::translations,
};
pub(crate) const RESX: XmlCatalogue = XmlCatalogue {
    add: |builder, hints| resx::read(builder.source).map(|own| add_catalogue(builder, own, hints)),
    entries: |file| Ok(resx::read(file)?.entries),
};
pub(crate) const XLIFF: XmlCatalogue = XmlCatalogue {
    add: xliff::add_units,
    entries: xliff::targets,
};

impl FormatReader for XmlCatalogue {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let mut builder = Builder::new(source, hints.languages.target);
        if let Some(label) = other_xml_encoding(source) {
            builder.replace(label.place, label.utf8);
        }
        (self.add)(&mut builder, hints)?;
        Ok(builder.finish())
    }

    fn count_parts(&self, source: &str) -> usize {
        catalogues::count_parts(source)
    }

    fn other_encodings(&self, source: &str) -> Vec<EncodingLabel> {
        Vec::from_iter(other_xml_encoding(source))
    }

    fn messages(&self, file: &str) -> Result<Vec<Message>, DocumentError> {
        Ok(catalogues::messages(file, (self.entries)(file)?))
    }
}
