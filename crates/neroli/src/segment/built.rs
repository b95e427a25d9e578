//! Running text with marks and atoms, for callers that have a document model of their own.

use neroli_text::{ATOM, Edge};

use super::sealed::Convert;
use super::{ParsedTranslation, Translatable};
use crate::Repair;

/// A paragraph, a heading or a label: running text with *marks* (spans such as bold or a link, which follow their
/// words) and *atoms* (things that stay as they are, such as an image or inline code).
///
/// Marks and atoms are each numbered from 0, in the order in which they are added.
///
/// ```
/// use neroli::{Model, Options, Piece, Segment, Service};
/// # let model = Model::open(&neroli_testkit::small_model_folder())?;
///
/// let segment = Segment::from("Press ").atom().text(" to ").open().text("save").close().text(".");
/// for translated in Service::new()?.translate_segments(&model, [segment], &Options::new()) {
///     for piece in translated?.pieces {
///         match piece {
///             Piece::Text(text) => print!("{text}"),
///             Piece::Atom(_) => print!("[Ctrl+S]"),
///             Piece::Open(_) | Piece::Close(_) => print!("**"),
///         }
///     }
/// }
/// # Ok::<(), neroli::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Segment {
    /// Its own text serves as its document.
    inner: neroli_text::Segment,
    /// Where its atoms lie in that text.
    atoms: Vec<usize>,
    open_marks: usize,
}

/// A [`Segment`] after translation. It has each atom once, and each mark opens and closes once, inside the same marks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TranslatedSegment {
    /// In reading order.
    pub pieces: Vec<Piece>,
    /// What had to be put right. The ranges count bytes of the source's text, in which an atom takes three.
    pub repairs: Vec<Repair>,
}

/// One step in writing a [`TranslatedSegment`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Text, in which nothing is markup.
    Text(String),
    /// The atom with this number.
    Atom(usize),
    /// The start of the mark with this number.
    Open(usize),
    /// The end of the mark with this number.
    Close(usize),
}

impl Segment {
    /// An empty segment.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds text. No sentence goes on past a line end, unless [`Options::split`](crate::Options::split) says so.
    pub fn text(mut self, text: &str) -> Self {
        self.inner.push_text(text, self.len());
        self
    }

    /// Adds an atom.
    pub fn atom(mut self) -> Self {
        let at = self.len();
        self.atoms.push(at);
        self.inner.push_atom(at..at + ATOM.len_utf8());
        self
    }

    /// Starts a mark. One that is not closed runs to the end.
    pub fn open(mut self) -> Self {
        self.inner.open(self.len()..self.len());
        self.open_marks += 1;
        self
    }

    /// Ends the innermost open mark, if there is one.
    pub fn close(mut self) -> Self {
        self.inner.close(self.len()..self.len());
        self.open_marks = self.open_marks.saturating_sub(1);
        self
    }

    fn len(&self) -> usize {
        self.inner.text().len()
    }
}

impl Translatable for Segment {
    type Translation = TranslatedSegment;
}

impl Convert<TranslatedSegment> for Segment {
    const HAS_FORMAT: bool = false;

    /// Where its atoms lie.
    type Kept = Vec<usize>;

    fn enter(mut self) -> (neroli_text::Segment, Vec<usize>) {
        while self.open_marks > 0 {
            self = self.close();
        }
        (self.inner, self.atoms)
    }

    fn leave(translation: ParsedTranslation, atoms: Vec<usize>) -> TranslatedSegment {
        TranslatedSegment::new(&translation.segment, &atoms, translation.repairs)
    }
}

impl From<&str> for Segment {
    fn from(text: &str) -> Self {
        Self::new().text(text)
    }
}

impl TranslatedSegment {
    fn new(
        translated: &neroli_text::TranslatedSegment,
        atoms: &[usize],
        repairs: Vec<Repair>,
    ) -> Self {
        let mut new = Self {
            pieces: Vec::new(),
            repairs,
        };
        for piece in translated.pieces.iter() {
            match piece {
                neroli_text::Piece::Text { text } => new.push_text(&translated.text[text]),
                neroli_text::Piece::Copy { text, original } => {
                    let (copy, mut done) = (&translated.text[text], 0);
                    for (at, _) in copy.match_indices(ATOM) {
                        // The caller's own text may hold that character too.
                        let Ok(number) = atoms.binary_search(&(original.start + at)) else {
                            continue;
                        };
                        new.push_text(&copy[done..at]);
                        new.pieces.push(Piece::Atom(number));
                        done = at + ATOM.len_utf8();
                    }
                    new.push_text(&copy[done..]);
                }
                neroli_text::Piece::Edge(Edge::Open(mark)) => new.pieces.push(Piece::Open(mark)),
                neroli_text::Piece::Edge(Edge::Close(mark)) => new.pieces.push(Piece::Close(mark)),
            }
        }
        new
    }

    fn push_text(&mut self, text: &str) {
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.pieces.push(Piece::Text(text.to_owned())),
        }
    }
}
