//! Cuts a stream of plain text into chunks that translate as they would within the whole.

use std::io::{ErrorKind, Read};

use neroli::SplitMode;

use crate::failure::Failure;
use crate::input::{Input, MAX_PIECE_BYTES};

/// About a tenth of a second's work. A read returns less when no more input waits, so a lone line is not held back.
const READ_BYTES: usize = 8 << 10;

pub struct Chunks {
    input: Input,
    mode: SplitMode,
    pending: Vec<u8>,
    /// The offset in the input of the first pending byte.
    offset: u64,
    /// Whether the line that `pending` ends in is blank so far.
    blank: bool,
    ended: bool,
}

impl Chunks {
    pub fn new(input: Input, mode: SplitMode) -> Self {
        Self {
            offset: 0,
            input,
            mode,
            pending: Vec::new(),
            blank: true,
            ended: false,
        }
    }

    /// Reads until `pending` holds a place where no sentence can continue, and returns the last such place.
    fn fill(&mut self) -> Result<usize, Failure> {
        let mut buffer = [0; READ_BYTES];
        loop {
            let count = match self.input.reader.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.map_err(Failure::read(&self.input.name))?,
            };
            self.ended = count == 0;
            let mut cut = self.ended.then_some(self.pending.len());
            for &byte in &buffer[..count] {
                let completes_crlf = byte == b'\n' && self.pending.last() == Some(&b'\r');
                self.pending.push(byte);
                if matches!(byte, b'\n' | b'\r') {
                    let at_cut = cut == Some(self.pending.len() - 1);
                    if self.mode != SplitMode::Wrapped
                        || if completes_crlf { at_cut } else { self.blank }
                    {
                        cut = Some(self.pending.len());
                    }
                    self.blank = true;
                } else {
                    self.blank &= matches!(byte, b' ' | b'\t');
                }
            }
            match cut {
                Some(cut) => return Ok(cut),
                None if self.pending.len() > MAX_PIECE_BYTES => {
                    return Err(self
                        .input
                        .too_long(&format!("the paragraph at byte {}", self.offset)));
                }
                None => {}
            }
        }
    }

    fn cut(&mut self) -> Result<String, Failure> {
        let cut = self.fill()?;
        let rest = self.pending.split_off(cut);
        let chunk = std::mem::replace(&mut self.pending, rest);
        self.offset += cut as u64;
        self.input.text(chunk)
    }
}

impl Iterator for Chunks {
    type Item = Result<String, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        let result = (!self.ended).then(|| self.cut())?;
        self.ended |= result.is_err();
        Some(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives a few bytes at a time, as a slow pipe does.
    struct Trickle(std::io::Cursor<Vec<u8>>, fastrand::Rng);

    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..self.1.usize(1..9)])
        }
    }

    fn chunks(bytes: &[u8], mode: SplitMode, seed: u64) -> Chunks {
        let reader = Trickle(
            std::io::Cursor::new(bytes.to_vec()),
            fastrand::Rng::with_seed(seed),
        );
        Chunks::new(Input::new("test", reader).decoded(None), mode)
    }

    #[test]
    fn chunks_tile_the_text_and_never_divide_a_paragraph() {
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let end = ["\n", "\r\n", "\r"][rng.usize(..3)];
            let paragraph = format!("é one{end} two猫{end}{}{end}", [" ", ""][rng.usize(..2)]);
            let text = paragraph.repeat(rng.usize(..5)) + "last";
            for mode in [SplitMode::Paragraph, SplitMode::Wrapped] {
                let chunks: Vec<String> = chunks(text.as_bytes(), mode, seed)
                    .map(Result::unwrap)
                    .collect();
                assert_eq!(chunks.concat(), text);
                for chunk in &chunks {
                    assert_eq!(chunk.matches("é").count(), chunk.matches("é one").count());
                    assert!(
                        mode != SplitMode::Wrapped
                            || chunk.matches("one").count() == chunk.matches("two").count()
                    );
                }
            }
        }
    }

    #[test]
    fn a_byte_order_mark_is_honoured_however_it_arrives() {
        let text = "\u{FEFF}é 🦀\r\n猫";
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for seed in 0..50 {
            let read = |bytes| {
                chunks(bytes, SplitMode::Paragraph, seed)
                    .map(Result::unwrap)
                    .collect::<String>()
            };
            assert_eq!(
                (read(text.as_bytes()), read(&wide)),
                (text.to_owned(), text[3..].to_owned())
            );
        }
    }

    #[test]
    fn bad_bytes_are_reported_at_their_offset_after_the_lines_before_them() {
        for seed in 0..50 {
            let mut all: Vec<_> =
                chunks(b"one\ntwo\nthr\xFFee\nfour\n", SplitMode::Paragraph, seed).collect();
            assert!(
                all.pop()
                    .unwrap()
                    .unwrap_err()
                    .to_string()
                    .contains("line 3: the text is not UTF-8 at byte 11;")
            );
            assert_eq!(
                all.into_iter().map(Result::unwrap).collect::<String>(),
                "one\ntwo\n"
            );
        }
    }
}
