//! A translated segment as its format has spelt it.

use std::ops::Range;

use neroli_text::{CompactRange, narrow};

/// The spellings of the translated text, from its start to its end.
#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub parts: Vec<DraftPart>,
}

/// Each stands for `len` bytes of the translated text, which may be none.
#[derive(Clone, Copy)]
pub enum DraftPart {
    /// Bytes of the draft that are those of the translated text.
    Plain(CompactRange),
    /// Bytes of the draft that spell it in another way.
    Spelt { len: u32, text: CompactRange },
    /// Bytes of the document, with any slots among them.
    Source { len: u32, source: CompactRange },
}

impl Draft {
    pub fn plain(&mut self, character: char) {
        let start = self.text.len();
        self.text.push(character);
        match self.parts.last_mut() {
            Some(DraftPart::Plain(text)) => *text = (text.start()..self.text.len()).into(),
            _ => self
                .parts
                .push(DraftPart::Plain((start..self.text.len()).into())),
        }
    }

    pub fn spelt(&mut self, len: usize, spelling: &str) {
        let start = self.text.len();
        self.text += spelling;
        if len > 0 || !spelling.is_empty() {
            self.parts.push(DraftPart::Spelt {
                len: narrow(len),
                text: (start..self.text.len()).into(),
            });
        }
    }

    pub fn source(&mut self, len: usize, source: Range<usize>) {
        self.parts.push(DraftPart::Source {
            len: narrow(len),
            source: source.into(),
        });
    }
}
