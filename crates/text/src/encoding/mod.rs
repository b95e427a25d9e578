//! Turns bytes into UTF-8, whole or as they arrive.

mod stream;

use std::io::Read;

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

/// An encoding of text, parsed from any name that browsers know. The default is UTF-8.
///
/// A byte-order mark wins over it. That of UTF-8 is kept, like every other byte that is not prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// A name that no encoding has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "give a name that browsers know, such as windows-1252, latin1, iso-8859-2, koi8-r, shift_jis, gbk or utf-16le"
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
        let (encoding, start) = self.by_mark(bytes);
        encoding
            .decode_part(&bytes[start..])
            .map_err(|error| DecodeError {
                offset: start + error.offset,
                ..error
            })
    }

    /// Reads `bytes` as UTF-8, and holds back no line that has ended. Bad bytes give a [`DecodeError`] of kind
    /// `InvalidData`, after the lines before them. More than `most_word_bytes` without a space is an error too.
    pub fn reader(self, bytes: impl Read, most_word_bytes: usize) -> impl Read {
        stream::Pieces::new(bytes, self, most_word_bytes)
    }

    /// Whether it is UTF-16, whose text has bytes that are controls in the others.
    pub fn is_wide(self) -> bool {
        self.0 == UTF_16LE || self.0 == UTF_16BE
    }

    /// The encoding of a file that starts with `head`, and how many bytes to skip.
    fn by_mark(self, head: &[u8]) -> (Self, usize) {
        match encoding_rs::Encoding::for_bom(head) {
            Some((marked, _)) if marked == UTF_8 => (Self(marked), 0),
            Some((marked, len)) => (Self(marked), len),
            None => (self, 0),
        }
    }

    /// Whole characters, among which a byte-order mark means nothing.
    fn decode_part(self, bytes: &[u8]) -> Result<String, DecodeError> {
        match self
            .0
            .decode_without_bom_handling_and_without_replacement(bytes)
        {
            Some(text) => Ok(text.into_owned()),
            None => Err(self.find_bad_bytes(bytes)),
        }
    }

    /// Decoding says only that there are some, so a second pass looks for the first.
    fn find_bad_bytes(self, bytes: &[u8]) -> DecodeError {
        let mut decoder = self.0.new_decoder_without_bom_handling();
        let mut error = DecodeError {
            line: 1,
            offset: 0,
            encoding: self.0.name(),
        };
        let mut text = [0; 1024];
        loop {
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(&bytes[error.offset..], &mut text, true);
            error.offset += read;
            error.line += text[..written]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
            match result {
                DecoderResult::OutputFull => {}
                DecoderResult::InputEmpty => return error,
                DecoderResult::Malformed(bad, after) => {
                    error.offset = error.offset.saturating_sub(usize::from(bad + after));
                    return error;
                }
            }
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
        let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        found.map(Self).ok_or(UnknownEncoding)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_cut_anywhere_decodes_as_the_whole_does() {
        let pieces: [&[u8]; 13] = [
            b"a\n",
            b"\xC3\xA9",
            b"\x80\x80\x80\x80",
            b"\xEF\xBB\xBF",
            b"\xFF\xFE",
            b"\xFE\xFF",
            b"b\0",
            b"\x82\xA0",
            b"\n\0",
            b" ",
            b"\\",
            b"\x1B(J",
            b"\x1B(B",
        ];
        let labels = ["utf8", "cp1252", "utf-16le", "shift_jis", "iso-2022-jp"];
        for seed in 0..20_000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut bytes = Vec::new();
            for _ in 0..rng.usize(..8) {
                bytes.extend(pieces[rng.usize(..pieces.len())]);
            }
            let encoding: Encoding = labels[rng.usize(..labels.len())].parse().unwrap();
            let (start, end) = bytes.split_at(rng.usize(..=bytes.len()));
            let mut text = String::new();
            let streamed = encoding
                .reader(start.chain(end), 100)
                .read_to_string(&mut text);
            assert_eq!(
                streamed.map(|_| text).map_err(|error| error.to_string()),
                encoding.decode(&bytes).map_err(|error| error.to_string()),
                "{bytes:?}"
            );
        }
    }

    #[test]
    fn a_line_is_given_before_more_is_read() {
        struct Silent;
        impl Read for Silent {
            fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
                panic!("the reader waits for more");
            }
        }
        let lines: [(&str, &[u8]); 4] = [
            ("utf8", b"a\n"),
            ("utf8", b"\xFF\xFEa\0\n\0"),
            ("utf-16be", b"\0a\0\n"),
            ("iso-2022-jp", b"a\n"),
        ];
        for (label, line) in lines {
            let encoding: Encoding = label.parse().unwrap();
            let mut text = [0; 10];
            let len = encoding
                .reader(line.chain(Silent), 100)
                .read(&mut text)
                .unwrap();
            assert_eq!(&text[..len], b"a\n");
        }
    }

    #[test]
    fn an_endless_word_is_refused() {
        let mut reader = Encoding::default().reader(std::io::repeat(b'a'), 1 << 20);
        let error = reader.read(&mut [0; 10]).unwrap_err();
        assert!(error.to_string().contains("1 MiB"), "{error}");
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
