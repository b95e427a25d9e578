//! A translation as words that are ready to be drawn, between which a line may break.

use std::rc::Rc;

use neroli_text::{ATOM, Edge, Piece, TranslatedSegment};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo};

use super::fonts::{Fonts, Shaped};
use crate::glyph::{Glyph, Look, bounds, commonest};
use crate::layout::{Atom, Block, Paragraph};

/// Stands for an atom where breaks and directions are found. It is a letter, with as many bytes.
const LETTER: &str = "\u{1E01}";

#[derive(Clone)]
pub enum Body<'a> {
    Text(Rc<Shaped>),
    Atom(&'a Atom),
}

/// It has one look, one font and one direction.
#[derive(Clone)]
pub struct Run<'a> {
    pub body: Body<'a>,
    pub look: Look,
    pub level: Level,
    /// In points, before it shrinks.
    pub width: f64,
    pub is_space: bool,
}

pub struct Text<'a> {
    /// Each with the space after it.
    pub words: Vec<Vec<Run<'a>>>,
    /// The height and the width of its font, in points.
    pub size: [f64; 2],
    pub is_right_to_left: bool,
}

pub fn width(runs: &[Run]) -> f64 {
    runs.iter().map(|own| own.width).sum()
}

pub fn without_last_space<'a, 'b>(runs: &'a [Run<'b>]) -> &'a [Run<'b>] {
    &runs[..runs
        .iter()
        .rposition(|own| !own.is_space)
        .map_or(0, |at| at + 1)]
}

impl<'a> Text<'a> {
    /// It fails with a character that no font has.
    pub fn shape(
        paragraph: &'a Paragraph,
        block: &Block,
        translated: &TranslatedSegment,
        fonts: &mut Fonts,
    ) -> Result<Self, char> {
        let [scale, narrowing] = fonts.scales(commonest(block.glyphs().map(|own| own.font)));
        let size = [block.size * scale, block.size * scale * narrowing];
        let plain = translated
            .text
            .replace(ATOM, LETTER)
            .replace(|own: char| own.is_ascii_control(), " ");
        let count = |wanted: &[BidiClass]| {
            plain
                .chars()
                .filter(|&own| wanted.contains(&unicode_bidi::bidi_class(own)))
                .count()
        };
        let is_right_to_left = 2 * count(&[BidiClass::R, BidiClass::AL]) > count(&[BidiClass::L]);
        let levels = ParagraphBidiInfo::new(
            &plain,
            Some(if is_right_to_left {
                Level::rtl()
            } else {
                Level::ltr()
            }),
        )
        .levels;
        let mut breaks = unicode_linebreak::linebreaks(&plain)
            .map(|own| own.0)
            .peekable();

        let mut letters = Vec::<Letter>::new();
        let (mut open, mut word) = (Vec::new(), 0);
        for piece in translated.pieces.iter() {
            let (text, original) = match piece {
                Piece::Edge(Edge::Open(mark)) => {
                    open.extend(paragraph.marks.get(mark));
                    continue;
                }
                Piece::Edge(Edge::Close(_)) => {
                    open.pop();
                    continue;
                }
                Piece::Text { text } => (text, None),
                Piece::Copy { text, original } => (text, Some(original.start)),
            };
            let look = open.last().copied().unwrap_or(paragraph.look);
            for (offset, character) in plain[text.clone()].char_indices() {
                let at = text.start + offset;
                word += usize::from(breaks.next_if(|&own| own <= at).is_some());
                let atom = original.and_then(|start| {
                    paragraph
                        .atoms
                        .binary_search_by_key(&(start + offset), |own| own.0)
                        .ok()
                });
                let drawn = match atom {
                    Some(index) => Drawn::Atom(index),
                    None => {
                        let before = letters.last().and_then(|own| {
                            if let Drawn::Font(font) = own.kind.0 {
                                Some(font)
                            } else {
                                None
                            }
                        });
                        Drawn::Font(
                            fonts
                                .choose(character, look.style, before)
                                .ok_or(character)?,
                        )
                    }
                };
                letters.push(Letter {
                    character,
                    word,
                    kind: (drawn, look, levels[at], character == ' '),
                });
            }
        }

        let mut run = |same: &[Letter]| {
            let (drawn, mut look, level, is_space) = same[0].kind;
            let (body, width) = match drawn {
                Drawn::Atom(index) => {
                    let atom = &paragraph.atoms[index].1;
                    look.link = atom.glyphs.iter().find_map(|own| own.look.link);
                    look.highlight = atom.glyphs[0].look.highlight;
                    look.is_underlined = atom.glyphs[0].look.is_underlined;
                    (
                        Body::Atom(atom),
                        bounds(atom.glyphs.iter().map(Glyph::rect)).width(),
                    )
                }
                Drawn::Font(font) => {
                    let shaped = fonts.shape(
                        font,
                        &String::from_iter(same.iter().map(|own| own.character)),
                        level.is_rtl(),
                    );
                    let width = shaped.width * size[1];
                    (Body::Text(shaped), width)
                }
            };
            Run {
                body,
                look,
                level,
                width,
                is_space,
            }
        };
        let words = letters.chunk_by(|one, next| one.word == next.word);
        let words = words
            .map(|own| {
                own.chunk_by(|one, next| one.kind == next.kind)
                    .map(&mut run)
                    .collect()
            })
            .collect();
        Ok(Self {
            words,
            size,
            is_right_to_left,
        })
    }

    /// Gives each of the `blocks` the share of the words that it had of the source.
    pub fn divide(mut self, blocks: &[&Block]) -> Vec<Self> {
        let had = |block: &&Block| block.lines.iter().map(|own| own.rect.width()).sum::<f64>();
        let share = self.words.iter().map(|own| width(own)).sum::<f64>()
            / blocks.iter().map(had).sum::<f64>();
        let (mut parts, mut due) = (Vec::new(), 0.0);
        for block in &blocks[..blocks.len() - 1] {
            due += share * had(block);
            let fits = |word: &&Vec<Run>| {
                let is_due = width(word) < 2.0 * due;
                due -= if is_due { width(word) } else { 0.0 };
                is_due
            };
            let count = self.words.iter().take_while(fits).count();
            parts.push(Self {
                words: self.words.drain(..count).collect(),
                ..self
            });
        }
        parts.push(self);
        parts
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Drawn {
    Font(usize),
    Atom(usize),
}

struct Letter {
    character: char,
    word: usize,
    /// What the letters of a run share. The last is whether it is a space.
    kind: (Drawn, Look, Level, bool),
}
