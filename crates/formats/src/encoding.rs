//! Turns bytes into UTF-8, whole or as they arrive.

use std::io::{self, Cursor, ErrorKind, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const BLOCK_BYTES: usize = 8 << 10;

/// An encoding of text, parsed from any name that browsers know. The default is UTF-8.
///
/// A byte-order mark wins over it. That of UTF-8 is kept, like every other byte that is not prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// A name that no encoding has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "give a name that browsers know, such as windows-1252, iso-8859-2, koi8-r, shift_jis, gbk or utf-16le"
)]
#[non_exhaustive]
pub struct UnknownEncoding;

/// Bytes that are not valid in their encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: the text is not {encoding} at byte {offset}; name its encoding")]
#[non_exhaustive]
pub struct DecodeError {
    /// Counted from 1.
    pub line: usize,
    /// Of the first bad byte, from 0.
    pub offset: usize,
    /// The name of the encoding that was tried.
    pub encoding: &'static str,
}

impl Encoding {
    /// The text in `bytes`.
    pub fn decode(self, bytes: &[u8]) -> Result<String, DecodeError> {
        let mut text = String::new();
        Decoding::new(self).push(bytes, true, &mut text)?;
        text.shrink_to_fit();
        Ok(text)
    }

    /// Whether it is UTF-16, whose text has bytes that are controls in the others.
    pub fn is_wide(self) -> bool {
        self.0 == encoding_rs::UTF_16LE || self.0 == encoding_rs::UTF_16BE
    }

    /// Reads `bytes` as UTF-8. Bad bytes give a [`DecodeError`] of kind `InvalidData`, after the text before them.
    pub fn reader(self, bytes: impl Read) -> impl Read {
        Reader {
            bytes,
            decoding: Decoding::new(self),
            ready: Cursor::default(),
            end: None,
        }
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl std::str::FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        // People write cp1252 as cp-1252, and latin1 as latin-1 or latin_1.
        let spellings = [
            label.to_owned(),
            label.replace('_', "-"),
            label.replace(['-', '_'], ""),
        ];
        let find =
            |label: &String| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        spellings
            .iter()
            .find_map(find)
            .map(Self)
            .ok_or(UnknownEncoding)
    }
}

struct Decoding {
    decoder: Decoder,
    /// The first bytes, until there are as many as in a byte-order mark.
    head: Vec<u8>,
    offset: usize,
    line: usize,
}

impl Decoding {
    fn new(encoding: Encoding) -> Self {
        Self {
            decoder: encoding.0.new_decoder(),
            head: Vec::new(),
            offset: 0,
            line: 1,
        }
    }

    /// Fills the empty `text` with the characters that `bytes` complete, up to any bad byte.
    fn push(&mut self, bytes: &[u8], is_last: bool, text: &mut String) -> Result<(), DecodeError> {
        let missing = BYTE_ORDER_MARK.len() - self.head.len();
        self.head.extend(bytes.iter().take(missing));
        if missing > 0 && self.head == BYTE_ORDER_MARK.as_bytes() {
            text.push_str(BYTE_ORDER_MARK);
        }
        let mut rest = bytes;
        let result = loop {
            // The decoder touches all spare room, so it does not get the threefold worst case at once.
            text.reserve(rest.len() + 16);
            let (result, read) = self
                .decoder
                .decode_to_string_without_replacement(rest, text, is_last);
            rest = &rest[read..];
            if result != DecoderResult::OutputFull {
                break result;
            }
        };
        self.offset += bytes.len() - rest.len();
        self.line += text.matches('\n').count();
        let DecoderResult::Malformed(bad, after) = result else {
            return Ok(());
        };
        let offset = self.offset.saturating_sub(usize::from(bad + after));
        Err(DecodeError {
            line: self.line,
            offset,
            encoding: self.decoder.encoding().name(),
        })
    }
}

struct Reader<R> {
    bytes: R,
    decoding: Decoding,
    ready: Cursor<Vec<u8>>,
    /// What to give once `ready` is empty.
    end: Option<io::Result<usize>>,
}

impl<R: Read> Reader<R> {
    fn fill(&mut self) -> io::Result<()> {
        let (mut block, mut text) = ([0; BLOCK_BYTES], String::new());
        let count = self.bytes.read(&mut block)?;
        self.end = match self.decoding.push(&block[..count], count == 0, &mut text) {
            Ok(()) => (count == 0).then_some(Ok(0)),
            Err(error) => Some(Err(io::Error::new(ErrorKind::InvalidData, error))),
        };
        self.ready = Cursor::new(text.into_bytes());
        Ok(())
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 {
            match &mut self.end {
                Some(end) => return std::mem::replace(end, Ok(0)),
                None => self.fill()?,
            }
        }
        self.ready.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_cut_anywhere_decodes_as_the_whole_does() {
        let pieces: [&[u8]; 7] = [
            b"a\n",
            b"\xC3\xA9",
            b"\x80\x80\x80\x80",
            b"\xEF\xBB\xBF",
            b"\xFF\xFE",
            b"b\0",
            b"\x82\xA0",
        ];
        for seed in 0..2000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let bytes: Vec<u8> = (0..rng.usize(..30))
                .flat_map(|_| pieces[rng.usize(..7)].to_vec())
                .collect();
            let encoding: Encoding = ["utf8", "cp-1252", "latin_1", "shift_jis"][rng.usize(..4)]
                .parse()
                .unwrap();
            let ((start, end), mut text) =
                (bytes.split_at(rng.usize(..=bytes.len())), String::new());
            let streamed = encoding
                .reader(start.chain(end))
                .read_to_string(&mut text)
                .map(|_| text);
            let whole = encoding.decode(&bytes);
            assert_eq!(
                streamed.map_err(|error| error.to_string()),
                whole.map_err(|error| error.to_string()),
                "{seed}"
            );
        }
    }

    #[test]
    fn a_mark_wins_and_bad_bytes_have_a_place() {
        let latin: Encoding = "latin1".parse().unwrap();
        assert_eq!(latin.decode(&[0x80; 100]).unwrap(), "€".repeat(100));
        assert_eq!(latin.decode("\u{FEFF}é".as_bytes()).unwrap(), "\u{FEFF}é");
        assert_eq!(latin.decode(b"\xFF\xFE\xE9\0").unwrap(), "é");
        assert_eq!(
            Encoding::default().decode(b"a\nb\xE9 "),
            Err(DecodeError {
                line: 2,
                offset: 3,
                encoding: "UTF-8"
            })
        );
    }
}
