//! A cursor over little-endian bytes.

use crate::FormatError;

/// Reads from the front of a file, and says where the file ended if it is too short.
pub struct Reader<'a> {
    rest: &'a [u8],
    len: usize,
}

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            rest: bytes,
            len: bytes.len(),
        }
    }

    /// The number of bytes read so far.
    pub fn position(&self) -> usize {
        self.len - self.rest.len()
    }

    /// The next `count` items of `size` bytes each, which the file calls `place`.
    pub fn take(&mut self, count: u64, size: u64, place: &str) -> Result<&'a [u8], FormatError> {
        let len = count
            .checked_mul(size)
            .and_then(|len| usize::try_from(len).ok());
        len.and_then(|len| self.rest.split_off(..len))
            .ok_or_else(|| FormatError::Truncated {
                len: self.len,
                place: place.to_owned(),
            })
    }

    /// The next `u64`.
    pub fn u64(&mut self, place: &str) -> Result<u64, FormatError> {
        Ok(u64::from_le(bytemuck::pod_read_unaligned(
            self.take(1, 8, place)?,
        )))
    }

    /// The next `f32`.
    pub fn f32(&mut self, place: &str) -> Result<f32, FormatError> {
        Ok(f32::from_le_bytes(bytemuck::pod_read_unaligned(
            self.take(1, 4, place)?,
        )))
    }
}
