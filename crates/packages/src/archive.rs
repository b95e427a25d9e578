//! The zip container of every package. Parts that do not change are copied without being unpacked.

use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor, Read, Write};

use neroli_formats::{Format, declare_utf8};
use neroli_text::Encoding;
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::error::PackageError;

const MOST_PARTS: usize = 20_000;
/// For all parts, with the pictures, which are only checked.
const MOST_UNPACKED_BYTES: u64 = 1 << 30;
/// A reader of EPUB or OpenDocument knows the file by this part, which must be first and stored.
pub(super) const MIMETYPE: &str = "mimetype";

pub(super) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    /// By index.
    pub names: Vec<String>,
    /// By name in lower case, as packages ignore case.
    indices: HashMap<String, usize>,
    was_read: HashSet<usize>,
    most_markup: usize,
    markup_left: usize,
}

impl Archive {
    /// At most `most_markup` bytes may be read as text.
    pub fn open(bytes: Vec<u8>, most_markup: usize) -> Result<Self, PackageError> {
        let packed = bytes.len() as u64;
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| match error {
            ZipError::UnsupportedArchive(_) => PackageError::damaged(error),
            _ => PackageError::damaged("its list of parts is missing or broken"),
        })?;
        if zip.len() > MOST_PARTS {
            return Err(PackageError::TooLarge(format!(
                "it has {} parts, past the limit of {MOST_PARTS}",
                zip.len()
            )));
        }
        let (mut names, mut unpacked, mut stored) = (Vec::new(), 0_u64, 0_u64);
        for index in 0..zip.len() {
            let part = zip.by_index_raw(index).map_err(PackageError::damaged)?;
            if part.encrypted() {
                return Err(PackageError::encrypted());
            }
            (unpacked, stored) = (
                unpacked.saturating_add(part.size()),
                stored.saturating_add(part.compressed_size()),
            );
            names.push(
                part.name()
                    .map_err(PackageError::damaged)?
                    .replace('\\', "/"),
            );
        }
        if unpacked > MOST_UNPACKED_BYTES {
            return Err(PackageError::TooLarge(format!(
                "it unpacks to {} MiB, past the limit of 1 GiB",
                unpacked >> 20
            )));
        }
        if zip.has_duplicate_names() || stored > packed {
            return Err(PackageError::damaged(
                "two of its parts have the same name or the same bytes",
            ));
        }
        let indices = names
            .iter()
            .enumerate()
            .map(|(index, name)| (name.to_lowercase(), index))
            .collect();
        Ok(Self {
            zip,
            names,
            indices,
            was_read: HashSet::new(),
            most_markup,
            markup_left: most_markup,
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(&name.to_lowercase()).copied()
    }

    /// The index of a part that must be there.
    pub fn require(&self, name: &str) -> Result<usize, PackageError> {
        self.find(name)
            .ok_or_else(|| PackageError::damaged(format_args!("it lacks its part {name}")))
    }

    /// In bytes, once it is unpacked.
    pub fn size(&mut self, index: usize) -> Result<usize, PackageError> {
        Ok(self
            .zip
            .by_index_raw(index)
            .map_err(PackageError::damaged)?
            .size() as usize)
    }

    /// A part as UTF-8, which it then declares.
    pub fn text(&mut self, index: usize) -> Result<String, PackageError> {
        let size = self.size(index)?;
        if !self.was_read.contains(&index) {
            let limit = self.most_markup >> 20;
            let too_large = || {
                PackageError::TooLarge(format!("its text and markup pass the limit of {limit} MiB"))
            };
            self.markup_left = self.markup_left.checked_sub(size).ok_or_else(too_large)?;
        }
        let mut bytes = Vec::with_capacity(size);
        self.unpack(index, &mut bytes)?;
        let declared = declared_encoding(&bytes);
        // A declaration that could be read without decoding is not in UTF-16, whatever it says.
        let encoding = declared
            .filter(|encoding| !encoding.is_wide())
            .unwrap_or_default();
        let text = encoding.decode(&bytes).map_err(|error| {
            PackageError::damaged(format_args!(
                "{} is not {} at byte {}",
                self.names[index], error.encoding, error.offset
            ))
        })?;
        let is_as_declared =
            declared.unwrap_or_default() == Encoding::default() && text.len() == bytes.len();
        Ok(if is_as_declared {
            text
        } else {
            declare_utf8(&text, Format::Html).into_owned()
        })
    }

    /// Checks the parts that were not read against their sums, so that no damage is passed on.
    pub fn check_the_rest(&mut self) -> Result<(), PackageError> {
        for index in 0..self.names.len() {
            if !self.was_read.contains(&index) {
                self.unpack(index, &mut io::sink())?;
            }
        }
        Ok(())
    }

    fn unpack(&mut self, index: usize, output: &mut impl Write) -> Result<(), PackageError> {
        let mut copy = || -> ZipResult<()> {
            let part = self.zip.by_index(index)?;
            let size = part.size();
            // The limits rest on the sizes in the list of parts.
            if io::copy(&mut part.take(size + 1), output)? != size {
                return Err(ZipError::InvalidArchive("its size is wrong".into()));
            }
            Ok(())
        };
        let name = &self.names[index];
        copy().map_err(|error| {
            PackageError::damaged(format_args!("{name} cannot be unpacked ({error})"))
        })?;
        self.was_read.insert(index);
        Ok(())
    }

    /// The archive again, with the text that `changed` gives for a part's index in that part's place.
    pub fn write(
        mut self,
        mut changed: impl FnMut(usize) -> Option<String>,
    ) -> Result<Vec<u8>, PackageError> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        let mimetype = self.find(MIMETYPE);
        for index in mimetype
            .into_iter()
            .chain((0..self.names.len()).filter(|&index| Some(index) != mimetype))
        {
            let (text, method) = match Some(index) == mimetype {
                true => (Some(self.text(index)?), CompressionMethod::Stored),
                false => (changed(index), CompressionMethod::Deflated),
            };
            let mut add = || -> ZipResult<()> {
                let part = self.zip.by_index_raw(index)?;
                let Some(text) = &text else {
                    return writer.raw_copy_file(part);
                };
                let time = part
                    .last_modified()
                    .filter(|time| time.is_valid())
                    .unwrap_or_default();
                let options = SimpleFileOptions::DEFAULT
                    .compression_method(method)
                    .last_modified_time(time);
                writer.start_file(part.name()?, options)?;
                Ok(writer.write_all(text.as_bytes())?)
            };
            add().map_err(PackageError::damaged)?;
        }
        writer
            .set_raw_comment(self.zip.comment().into())
            .map_err(PackageError::damaged)?;
        Ok(writer.finish().map_err(PackageError::damaged)?.into_inner())
    }
}

fn declared_encoding(part: &[u8]) -> Option<Encoding> {
    match quick_xml::Reader::from_reader(part).read_event().ok()? {
        quick_xml::events::Event::Decl(declaration) => declaration.encoding()?.ok()?.parse().ok(),
        _ => None,
    }
}
