//! Turns a stream of bytes into UTF-8, as they arrive.

use std::io::{self, Cursor, ErrorKind, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

/// Gives whole, valid characters. Bad bytes are an `InvalidData` error, after the text before them.
pub struct Decoded<R> {
    reader: R,
    decoder: Decoder,
    ready: Cursor<Vec<u8>>,
    /// The first bytes, until there are three.
    head: Vec<u8>,
    offset: usize,
    line: usize,
    /// What to give once `ready` is empty.
    end: Option<io::Result<usize>>,
}

impl<R: Read> Decoded<R> {
    /// A byte-order mark wins over `encoding`. That of UTF-8 is kept, like every other byte that is not prose.
    pub fn new(reader: R, encoding: Option<&'static Encoding>) -> Self {
        let decoder = encoding.unwrap_or(UTF_8).new_decoder();
        Self { reader, decoder, ready: Cursor::default(), head: Vec::new(), offset: 0, line: 1, end: None }
    }

    fn fill(&mut self) -> io::Result<()> {
        let mut bytes = [0; 8 << 10];
        let count = self.reader.read(&mut bytes)?;
        let (bytes, missing) = (&bytes[..count], 3 - self.head.len());
        self.head.extend(bytes.iter().take(missing));
        let mut text = String::from(if missing > 0 && self.head == "\u{FEFF}".as_bytes() { "\u{FEFF}" } else { "" });
        text.reserve(self.decoder.max_utf8_buffer_length_without_replacement(count).unwrap_or(0));
        let (result, read) = self.decoder.decode_to_string_without_replacement(bytes, &mut text, count == 0);
        self.offset += read;
        self.line += text.matches('\n').count();
        self.end = match result {
            DecoderResult::Malformed(bad, after) => Some(Err(self.malformed(usize::from(bad + after)))),
            _ => (count == 0).then_some(Ok(0)),
        };
        self.ready = Cursor::new(text.into_bytes());
        Ok(())
    }

    fn malformed(&self, bytes_back: usize) -> io::Error {
        let (line, name, offset) = (self.line, self.decoder.encoding().name(), self.offset.saturating_sub(bytes_back));
        let remedy = "name its encoding, as in --encoding windows-1252";
        io::Error::new(
            ErrorKind::InvalidData,
            format!("line {line}: the text is not {name} at byte {offset}; {remedy}"),
        )
    }
}

impl<R: Read> Read for Decoded<R> {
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
