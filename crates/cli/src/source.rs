//! Detects the language of the input without using it up.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use neroli::Format;
use neroli_hub::{Detection, Translator};

use crate::failure::Failure;
use crate::input::Input;

/// A stream is judged once this much has come, or it ends, or its writer pauses after a line.
const SAMPLE_BYTES: usize = 4 << 10;
const PAUSE: Duration = Duration::from_millis(100);
/// How much longer a doubtful start waits for more text before it is refused.
const GRACE: Duration = Duration::from_secs(2);

type Block = io::Result<Vec<u8>>;

/// The language of the start of plain text. Lines without words that come first are handed to `pass_on`.
pub fn of_stream(
    translator: &Translator,
    input: &mut Input,
    mut pass_on: impl FnMut(&[u8]) -> Result<(), Failure>,
) -> Result<Option<Detection>, Failure> {
    let blocks = read_ahead(std::mem::replace(&mut input.reader, Box::new(io::empty())))?;
    let (mut held, mut patience) = (Vec::new(), PAUSE);
    let detected = loop {
        let next = match held.iter().any(is_line_end) {
            true => blocks.recv_timeout(patience),
            false => blocks.recv().map_err(RecvTimeoutError::from),
        };
        let ended = matches!(next, Err(RecvTimeoutError::Disconnected));
        let is_last_try = ended || next.is_ok() || patience == GRACE;
        if let Ok(block) = next {
            held.extend(block.map_err(Failure::read(&input.name))?);
            patience = PAUSE;
            if held.len() < SAMPLE_BYTES {
                continue;
            }
        }
        let text = held.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        // The sample starts at the first line with a word, so that a table of numbers cannot crowd the words out.
        let first_word = text.find(char::is_alphabetic);
        let wordless = match first_word {
            None if ended => break None,
            None => text.len(),
            Some(at) => held[..at]
                .iter()
                .rposition(is_line_end)
                .map_or(0, |end| end + 1),
        };
        if first_word.is_none() || (wordless > 0 && held.len() >= SAMPLE_BYTES) {
            pass_on(&held[..wordless])?;
            held.drain(..wordless);
            continue;
        }
        match translator.detect(text, Format::Text) {
            Err(_) if !is_last_try => patience = GRACE,
            verdict => break Some(verdict?),
        }
    };
    input.reader = Box::new(Replay {
        current: Cursor::new(held),
        blocks,
    });
    Ok(detected)
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Reads on a thread, since a read cannot be given a time limit.
fn read_ahead(mut reader: Box<dyn Read + Send>) -> Result<Receiver<Block>, Failure> {
    let (sender, receiver) = mpsc::sync_channel(1);
    let read = move || {
        let mut buffer = [0; 8 << 10];
        loop {
            let block = match reader.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.map(|count| buffer[..count].to_vec()),
            };
            let failed = block.is_err();
            if sender.send(block).is_err() || failed {
                return;
            }
        }
    };
    thread::Builder::new()
        .name("read-ahead".to_owned())
        .spawn(read)
        .map_err(neroli::Error::Spawn)?;
    Ok(receiver)
}

/// What was held for detection, and then the rest.
struct Replay {
    current: Cursor<Vec<u8>>,
    blocks: Receiver<Block>,
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let Ok(block) = self.blocks.recv() else {
                return Ok(0);
            };
            self.current = Cursor::new(block?);
        }
        self.current.read(buffer)
    }
}
