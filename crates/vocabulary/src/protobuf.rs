//! The protobuf wire format, as far as `.spm` files use it.

use std::ops::Range;

use super::VocabularyError;

pub(super) enum Value {
    Integer(u64),
    Float(f32),
    Double,
    /// A string or a nested message, by its place in the file.
    Bytes(Range<usize>),
}

pub(super) struct Field {
    pub offset: usize,
    pub number: u64,
    pub value: Value,
}

impl Field {
    #[inline]
    pub fn integer(&self) -> Result<u64, VocabularyError> {
        if let Value::Integer(value) = self.value {
            Ok(value)
        } else {
            Err(self.mistyped("an integer"))
        }
    }

    pub fn flag(&self) -> Result<bool, VocabularyError> {
        Ok(self.integer()? != 0)
    }

    #[inline]
    pub fn float(&self) -> Result<f32, VocabularyError> {
        if let Value::Float(value) = self.value {
            Ok(value)
        } else {
            Err(self.mistyped("a float"))
        }
    }

    #[inline]
    pub fn bytes(&self) -> Result<Range<usize>, VocabularyError> {
        if let Value::Bytes(range) = &self.value {
            Ok(range.clone())
        } else {
            Err(self.mistyped("a string"))
        }
    }

    pub fn text<'a>(&self, file: &'a [u8]) -> Result<&'a str, VocabularyError> {
        str::from_utf8(&file[self.bytes()?]).map_err(|_| self.mistyped("UTF-8 text"))
    }

    #[inline]
    fn mistyped(&self, expected: &str) -> VocabularyError {
        VocabularyError::damaged(
            self.offset,
            format!("a field that should be {expected} is not"),
        )
    }
}

/// Reads the fields of one message in order.
pub(super) struct Message<'a> {
    /// The file up to the end of this message, so that positions are file offsets.
    bytes: &'a [u8],
    position: usize,
    is_whole_file: bool,
}

impl<'a> Message<'a> {
    pub fn whole(file: &'a [u8]) -> Self {
        Self {
            bytes: file,
            position: 0,
            is_whole_file: true,
        }
    }

    #[inline]
    pub fn nested(file: &'a [u8], range: Range<usize>) -> Self {
        Self {
            bytes: &file[..range.end],
            position: range.start,
            is_whole_file: false,
        }
    }

    // Called for every piece, so a function call here shows in the time to load.
    #[inline(always)]
    pub fn next_field(&mut self) -> Result<Option<Field>, VocabularyError> {
        let offset = self.position;
        if offset == self.bytes.len() {
            return Ok(None);
        }
        let key = self.varint()?;
        let value = match (key >> 3, key & 7) {
            (1.., 0) => Value::Integer(self.varint()?),
            (1.., 1) => self.take(8).map(|_| Value::Double)?,
            (1.., 2) => {
                let length = self.varint()?;
                Value::Bytes(self.take(length)?)
            }
            (1.., 5) => {
                let bytes = &self.bytes[self.take(4)?];
                Value::Float(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
            }
            _ => return Err(VocabularyError::damaged(offset, "not the start of a field")),
        };
        Ok(Some(Field {
            offset,
            number: key >> 3,
            value,
        }))
    }

    #[inline(always)]
    fn varint(&mut self) -> Result<u64, VocabularyError> {
        let mut value = 0;
        for group in 0..10 {
            let Some(&byte) = self.bytes.get(self.position) else {
                return Err(self.overrun());
            };
            self.position += 1;
            value |= u64::from(byte & 0x7F) << (7 * group);
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(VocabularyError::damaged(
            self.position,
            "a number is longer than 64 bits",
        ))
    }

    #[inline(always)]
    fn take(&mut self, length: u64) -> Result<Range<usize>, VocabularyError> {
        let start = self.position;
        if length > (self.bytes.len() - start) as u64 {
            return Err(self.overrun());
        }
        self.position += length as usize;
        Ok(start..self.position)
    }

    #[inline]
    fn overrun(&self) -> VocabularyError {
        if self.is_whole_file {
            VocabularyError::Truncated {
                offset: self.bytes.len(),
                missing: "the rest of its last field",
            }
        } else {
            VocabularyError::damaged(
                self.position,
                "a field is longer than the record that holds it",
            )
        }
    }
}
