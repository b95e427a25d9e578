//! Makes blocks of lines: paragraphs, headings, items and cells.

use kurbo::Rect;

use super::atoms::atoms;
use super::joint::{WIDE, marker_len};
use super::words::words;
use super::{Line, groups};
use crate::glyph::{Family, Glyph, Look, bounds, commonest};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Prose,
    /// Numbers, code or a formula.
    Fixed,
    /// The bullet or the number of the next block.
    Marker,
    Leader,
}

pub struct Block {
    /// At least one.
    pub lines: Vec<Line>,
    pub kind: Kind,
    pub rect: Rect,
    pub size: f64,
    /// That of most of its letters.
    pub look: Look,
}

pub(super) fn gather(mut lines: Vec<Line>, walls: &[Rect]) -> Vec<Block> {
    lines.sort_by(|one, other| other.baseline.total_cmp(&one.baseline));
    let mut blocks = Vec::new();
    for group in groups::find(&lines, walls) {
        let mut own = Vec::from_iter(group.into_iter().map(|at| std::mem::take(&mut lines[at])));
        if let Some(len) = marker_len(&own[0]) {
            let marker = Line::new(own[0].glyphs.drain(..len).collect(), own[0].order);
            own[0].measure();
            blocks.push(Block {
                kind: Kind::Marker,
                ..Block::new(vec![marker])
            });
        }
        blocks.push(Block::new(own));
    }
    blocks.sort_by_key(|own| own.lines[0].order);
    blocks
}

impl Block {
    fn new(lines: Vec<Line>) -> Self {
        let glyphs = || lines.iter().flat_map(|own| &own.glyphs);
        let (mut looks, mut longest) = (Vec::new(), 0);
        for line in &lines {
            let mut start = 0;
            for atom in atoms(line)
                .into_iter()
                .chain(std::iter::once(line.glyphs.len()..0))
            {
                for word in line.glyphs[start..atom.start].chunk_by(|one, next| {
                    one.is_letter() && next.is_letter() && !next.follows_space
                }) {
                    let letters = word.iter().filter(|own| own.is_letter());
                    longest = longest.max(letters.clone().count());
                    looks.extend(letters.map(|own| own.look));
                }
                start = atom.end;
            }
        }
        let fixed: usize = lines.iter().flat_map(atoms).map(|own| own.len()).sum();
        let is_prose = !is_equation(&lines)
            && longest > 1
            && (fixed == 0
                || (longest > 2
                    && (2 * looks.len() > fixed || 4 * looks.len() > glyphs().count())));
        Self {
            kind: if lines[0].is_leader {
                Kind::Leader
            } else if is_prose {
                Kind::Prose
            } else {
                Kind::Fixed
            },
            rect: bounds(lines.iter().map(|own| own.rect)),
            size: lines
                .iter()
                .max_by_key(|own| own.glyphs.len())
                .map_or(1.0, |own| own.size),
            look: commonest(looks),
            lines,
        }
    }

    pub fn glyphs(&self) -> impl Iterator<Item = &Glyph> {
        self.lines.iter().flat_map(|own| &own.glyphs)
    }

    pub fn last_line(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn is_wide(&self) -> bool {
        self.rect.width() > WIDE * self.size
    }
}

/// Names in a formula may be set in the text's own font, but no three follow each other as words do.
fn is_equation(lines: &[Line]) -> bool {
    let glyphs = || lines.iter().flat_map(|own| &own.glyphs);
    let has_phrase = |line: &Line| {
        let is_word = |word: &[Glyph]| {
            word.len() > 1
                && word[..word.len() - 1]
                    .iter()
                    .all(|own| own.is_letter() && own.look.style.family != Family::Symbols)
        };
        let styles = Vec::from_iter(words(&line.glyphs).map(|own| {
            is_word(&line.glyphs[own.clone()]).then_some(line.glyphs[own.start].look.style)
        }));
        styles
            .chunk_by(PartialEq::eq)
            .any(|same| same.len() > 2 && same[0].is_some())
    };
    glyphs().any(|own| {
        own.look.style.family == Family::Symbols
            && "=≜⊢|≤≥∈".contains(own.text.as_str())
            && !own.text.is_empty()
    }) && !lines.iter().any(has_phrase)
}
