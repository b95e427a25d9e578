//! A translated segment as its format has spelt it.

use std::ops::Range;

/// The spellings of the translated text, from its start to its end.
#[derive(Default)]
pub(crate) struct Draft {
    pub text: String,
    pub strokes: Vec<Stroke>,
}

/// Each stands for `len` bytes of the translated text, which may be none.
pub(crate) enum Stroke {
    /// Bytes of the draft that are those of the translated text.
    Plain(Range<usize>),
    Spelt {
        len: usize,
        text: Range<usize>,
    },
    /// Bytes of the document, with any slots among them.
    Source {
        len: usize,
        source: Range<usize>,
    },
}

impl Draft {
    pub fn plain(&mut self, character: char) {
        let start = self.text.len();
        self.text.push(character);
        match self.strokes.last_mut() {
            Some(Stroke::Plain(text)) => text.end = self.text.len(),
            _ => self.strokes.push(Stroke::Plain(start..self.text.len())),
        }
    }

    pub fn spelt(&mut self, len: usize, spelling: &str) {
        self.strokes.push(Stroke::Spelt { len, text: self.text.len()..self.text.len() + spelling.len() });
        self.text += spelling;
    }

    pub fn source(&mut self, len: usize, source: Range<usize>) {
        self.strokes.push(Stroke::Source { len, source });
    }
}
