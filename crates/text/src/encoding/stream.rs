//! Cuts a stream after its spaces and line ends, into pieces that can each be decoded as a whole text is.
//!
//! The crates that decode streams either replace bad bytes, or wait for more input after a short line.

use std::io::{self, Cursor, ErrorKind, Read};

use encoding_rs::{ISO_2022_JP, UTF_16BE};

use super::{DecodeError, Encoding};

const BLOCK_BYTES: usize = 8 << 10;

pub(super) struct Pieces<R> {
    bytes: R,
    encoding: Encoding,
    most_word_bytes: usize,
    /// Read, but not yet decoded.
    pending: Vec<u8>,
    /// How many bytes and how many line ends came before those.
    bytes_done: usize,
    lines_done: usize,
    /// Decoded, but not yet taken.
    ready: Cursor<String>,
    /// What comes after that.
    next: Next,
}

enum Next {
    More,
    BadBytes(DecodeError),
    End,
}

impl<R: Read> Pieces<R> {
    pub fn new(bytes: R, encoding: Encoding, most_word_bytes: usize) -> Self {
        Self {
            bytes,
            encoding,
            most_word_bytes,
            pending: Vec::new(),
            bytes_done: 0,
            lines_done: 0,
            ready: Cursor::default(),
            next: Next::More,
        }
    }

    fn read_block(&mut self) -> io::Result<()> {
        if self.pending.len() > self.most_word_bytes {
            let limit = self.most_word_bytes >> 20;
            return Err(io::Error::other(format!(
                "a word passes the limit of {limit} MiB for one piece of text; split it"
            )));
        }
        let mut block = [0; BLOCK_BYTES];
        let count = self.bytes.read(&mut block)?;
        self.pending.extend(&block[..count]);
        if self.bytes_done == 0 {
            (self.encoding, self.bytes_done) = self.encoding.by_mark(&self.pending);
            self.pending.drain(..self.bytes_done);
        }
        if count == 0 {
            self.next = Next::End;
            self.decode(self.pending.len());
        } else if let Some(len) = last_cut(self.encoding, &self.pending, count) {
            self.decode(len);
        }
        Ok(())
    }

    /// Makes the first `len` pending bytes ready, or as many as come before a bad one.
    fn decode(&mut self, len: usize) {
        let text = match self.encoding.decode_part(&self.pending[..len]) {
            Ok(text) => text,
            Err(mut error) => {
                let sound = self.encoding.decode_part(&self.pending[..error.offset]);
                error.offset += self.bytes_done;
                error.line += self.lines_done;
                self.next = Next::BadBytes(error);
                sound.unwrap_or_default()
            }
        };
        self.pending.drain(..len);
        self.bytes_done += len;
        self.lines_done += text.matches('\n').count();
        self.ready = Cursor::new(text);
    }
}

impl<R: Read> Read for Pieces<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 {
            match &self.next {
                Next::More => self.read_block()?,
                Next::BadBytes(error) => {
                    return Err(io::Error::new(ErrorKind::InvalidData, error.clone()));
                }
                Next::End => return Ok(0),
            }
        }
        self.ready.read(buffer)
    }
}

/// The offset after the last space or line end that is among the `new` bytes at the end of `bytes`.
fn last_cut(encoding: Encoding, bytes: &[u8], new: usize) -> Option<usize> {
    // No encoding with single bytes has these inside another character.
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || byte == 0;
    let follows_gap = |&end: &usize| match bytes[..end] {
        [.., last] if !encoding.is_wide() => is_gap(last),
        _ if !end.is_multiple_of(2) => false,
        [.., high, low] if encoding.0 == UTF_16BE => high == 0 && is_gap(low),
        [.., low, high] => high == 0 && is_gap(low),
        _ => false,
    };
    let cut = (bytes.len().saturating_sub(new)..=bytes.len()).rfind(follows_gap)?;
    if encoding.0 == ISO_2022_JP && !ends_in_ascii(&bytes[..cut]) {
        return None;
    }
    Some(cut)
}

/// ISO-2022-JP switches between sets of characters, and the next piece would be read as starting in ASCII.
fn ends_in_ascii(bytes: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1B;
    let last_switch = bytes.iter().rposition(|&byte| byte == ESCAPE);
    last_switch.is_none_or(|at| bytes[at + 1..].starts_with(b"(B"))
}
