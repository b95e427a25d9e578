//! What is kept of an office document or a book. Users store it, so a field's name and meaning can never change.

use std::ops::Not;

use neroli::Paragraph;
use neroli_text::{ATOM, TagKind, Tagged};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::merge::SetAside;

/// The text of such a file as Neroli last wrote it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Paragraphs {
    pub(super) written: Vec<RecordedParagraph>,
    /// Those with corrections that the output has no place for.
    pub(super) set_aside: Vec<RecordedParagraph>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RecordedParagraph {
    source: Vec<Piece>,
    translation: Vec<Piece>,
    /// For each of the source's tags, a fingerprint of how the file spells it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    markup: Vec<String>,
    /// The sentences of the translation that are a person's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub settled: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    Text(String),
    Open { open: u32 },
    Close { close: u32 },
    Atom { atom: u32 },
}

impl Paragraphs {
    pub fn has_corrections(&self) -> bool {
        self.written.iter().any(RecordedParagraph::is_corrected)
    }

    pub fn has_set_aside(&self) -> bool {
        !self.set_aside.is_empty()
    }

    pub fn has_unsettled(&self) -> bool {
        self.set_aside.iter().any(|own| !own.settled)
    }

    /// Marks all that is set aside as dealt with.
    pub fn settle(&mut self) {
        self.set_aside.iter_mut().for_each(|own| own.settled = true);
    }

    /// As JSON, with a line for each paragraph.
    pub fn to_json(&self) -> String {
        let lines = |paragraphs: &[RecordedParagraph]| {
            Vec::from_iter(
                paragraphs
                    .iter()
                    .map(|own| serde_json::json!(own).to_string()),
            )
            .join(",\n")
        };
        let (written, set_aside) = (lines(&self.written), lines(&self.set_aside));
        format!("{{\n\"written\": [\n{written}\n],\n\"set_aside\": [\n{set_aside}\n]\n}}")
    }
}

impl RecordedParagraph {
    pub fn new(
        [source, translation]: [&Tagged; 2],
        markup: Vec<String>,
        corrections: Vec<String>,
    ) -> Self {
        Self {
            source: pieces(source),
            translation: pieces(translation),
            markup,
            corrections,
            settled: false,
        }
    }

    pub fn is_corrected(&self) -> bool {
        !self.corrections.is_empty()
    }

    pub fn source(&self) -> Paragraph {
        Paragraph {
            tagged: tagged(&self.source),
            markup: self.markup.clone(),
        }
    }

    pub fn translation(&self) -> Tagged {
        tagged(&self.translation)
    }

    pub fn texts(&self) -> [Tagged; 2] {
        [tagged(&self.source), self.translation()]
    }

    /// For a warning.
    pub fn to_set_aside(&self) -> SetAside {
        SetAside {
            source: tagged(&self.source).text,
            correction: self.corrections.join(" ").replace(ATOM, "…"),
            ..SetAside::default()
        }
    }
}

/// The `paragraph` with its markup as a record has it. One picture's may be longer than all the text.
pub(super) fn fingerprinted(mut paragraph: Paragraph) -> Paragraph {
    for spelling in &mut paragraph.markup {
        *spelling = format!("{:.8x}", Sha256::digest(&spelling));
    }
    paragraph
}

fn pieces(tagged: &Tagged) -> Vec<Piece> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for tag in &tagged.tags {
        if tag.at > done {
            pieces.push(Piece::Text(tagged.text[done..tag.at].to_owned()));
            done = tag.at;
        }
        let number = tag.number as u32;
        pieces.push(match tag.kind {
            TagKind::Open => Piece::Open { open: number },
            TagKind::Close => Piece::Close { close: number },
            TagKind::Atom | TagKind::Count(_) => {
                done += ATOM.len_utf8();
                Piece::Atom { atom: number }
            }
        });
    }
    if done < tagged.text.len() {
        pieces.push(Piece::Text(tagged.text[done..].to_owned()));
    }
    pieces
}

fn tagged(pieces: &[Piece]) -> Tagged {
    let mut tagged = Tagged::default();
    for piece in pieces {
        match *piece {
            Piece::Text(ref text) => tagged.text += text,
            Piece::Open { open } => tagged.push_tag(TagKind::Open, open as usize),
            Piece::Close { close } => tagged.push_tag(TagKind::Close, close as usize),
            Piece::Atom { atom } => tagged.push_tag(TagKind::Atom, atom as usize),
        }
    }
    tagged
}
